"""Values that a person may pick for a cell: those on a page, and those worded as earlier picks."""

from app.exhibit import Exhibit
from facts.building import refresh_facts
from facts.sentences import Sentence, sentences_of
from generation.plans.values import Value
from generation.wording import item_of
from language.companies import same_company
from language.periods import years_in
from language.text import terms
from store.answers import Alternative, Citation, ResultItem
from store.documents import Document, Scope, Visible
from store.elements import Element
from store.facts import Fact
from store.questionnaires import Entry
from store.sql.facts import Sort

MAX_PROPOSED = 3
SHARED_WORDS = 0.6  # of a row's, for another company's wording to count


def values_on(exhibit: Exhibit, document_id: str, page: int, visible: Visible) -> list[Alternative]:
    store = exhibit.store
    store.documents.get(document_id, visible)
    refresh_facts(store, Scope(documents=[document_id]))
    elements = list(store.elements.of(document_id, range(page, page + 1)))
    found = store.facts.of([element.id for element in elements])
    offered = [_offered(fact) for facts in found.values() for fact in facts]
    offered += [
        _quoted(element, sentence)
        for element in elements
        if element.kind == "text"
        for sentence in sentences_of(element)
    ]
    return [each for each in offered if each.citation.page == page]


def proposed(exhibit: Exhibit, key: str, entry: Entry) -> list[Alternative]:
    """Rows worded as those that were picked for the question elsewhere in the collection."""
    store = exhibit.store
    document = store.documents.get(entry.document_id)
    wordings = _picked_wordings(exhibit, key, entry, document)
    if entry.verdict != "open" or not wordings:
        return []
    scope = Scope(documents=[document.id])
    refresh_facts(store, scope)
    years = years_in(store.questionnaires.get(key).questions[entry.question - 1].text)
    ranked = []
    for fact in store.facts.listed(scope, Sort(years or None)):
        row = frozenset(terms(_row_of(fact)))
        fits = [
            (is_own and shared == 1, shared)
            for words, is_own in wordings
            if (shared := len(row & words) / len(row | words)) >= SHARED_WORDS
        ]
        if fits and fact.standing in ("actual", "restated") and not fact.is_change:
            ranked.append(((*max(fits), fact.year or 0), fact))
    best: dict[tuple[str, str, str], Fact] = {}
    for _, fact in sorted(ranked, key=lambda each: each[0], reverse=True):
        best.setdefault((_row_of(fact), fact.label.column, fact.unit), fact)
    return [_offered(fact) for fact in list(best.values())[:MAX_PROPOSED]]


def _picked_wordings(
    exhibit: Exhibit, key: str, entry: Entry, document: Document
) -> set[tuple[frozenset[str], bool]]:
    """Each with whether it is the same company's."""
    corrected = exhibit.store.questionnaires.corrected(key, entry.question)
    rows = {each.document_id: terms(each.amendment.row) for each in corrected if each.amendment}
    company = document.metadata.get("company", "")
    return {
        (frozenset(rows[other.id]), same_company(company, other.metadata.get("company", "")))
        for other in exhibit.store.documents.find(Scope([document.collection], list(rows)))
        if rows[other.id]
    }


def _row_of(fact: Fact) -> str:
    return fact.headings[0] if fact.headings else ""


def _quoted(element: Element, sentence: Sentence) -> Alternative:
    text, place = sentence.text, sentence.place
    cited = Citation(
        element.id, element.document_id, place.page, place.box, quote=text, place=place.label
    )
    return Alternative(ResultItem(text), cited)


def _offered(fact: Fact) -> Alternative:
    return Alternative(item_of(Value.of(fact)), fact.citation())
