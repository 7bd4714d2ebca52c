"""Where a company's reports disagree with themselves or with each other."""

from collections.abc import Iterator
from functools import lru_cache

from app.exhibit import Exhibit
from app.use_cases.facts import FactQuery, Listed, asked_period, asked_unit, converts, is_of, lister
from facts.broken_totals import broken_totals
from facts.building import refresh_facts
from facts.discrepancies import Discrepancy, Kind, differing_facts
from language.companies import name_words
from language.words import stems_of
from store.documents import Document, Scope
from store.store import Store

COMPANIES_KEPT = 2000


def find_discrepancies(exhibit: Exhibit, query: FactQuery) -> Iterator[tuple[Kind, list[Listed]]]:
    """Company by company. Both places of each are within the scope."""
    store, period, unit = exhibit.store, asked_period(query.period), asked_unit(query.unit)
    words, listed = set(stems_of(query.words)), lister(exhibit, unit)
    made_from = refresh_facts(store, query.scope)
    for documents in _by_company(store.documents.find(query.scope)):
        company = documents[0].metadata.get("company", "")
        state = tuple((each.id, made_from.get(each.id), _hidden(store, each)) for each in documents)
        for found in _among(store, state):
            said = " | ".join([company, *(part for f in found.facts for part in f.label.path)])
            is_asked = words <= set(stems_of(said)) and is_of(found.facts[0], period)
            if is_asked and all(converts(fact, unit) for fact in found.facts):
                yield found.kind, list(map(listed, found.facts))


def _by_company(documents: list[Document]) -> list[list[Document]]:
    """Each one's earliest first. A document that is nobody's is compared with itself alone."""
    owned: dict[tuple[str, str], list[Document]] = {}
    for each in documents:
        if each.status == "ready":
            company = "".join(name_words(each.metadata.get("company", "")))
            owned.setdefault((company, "" if company else each.id), []).append(each)
    return [
        sorted(owned[key], key=lambda each: (each.metadata.get("year", ""), each.id))
        for key in sorted(owned, key=lambda key: (not key[0], key))
    ]


def _hidden(store: Store, document: Document) -> frozenset[str]:
    corrections = store.elements.corrections(document.id)
    return frozenset(each for each, correction in corrections.items() if correction.hidden)


@lru_cache(maxsize=COMPANIES_KEPT)
def _among(
    store: Store, state: tuple[tuple[str, str | None, frozenset[str]], ...]
) -> list[Discrepancy]:
    """`state` has each document's id, with all that its facts depend on."""
    reports = []
    for document_id, *_ in state:
        facts = list(store.facts.listed(Scope(documents=[document_id])))
        reports.append((store.documents.get(document_id).metadata.get("year", ""), facts))
    return [
        *differing_facts(reports),
        *(each for _, facts in reports for each in broken_totals(facts)),
    ]
