"""A question set drafted from a user's own tables and charts. A fifth of it has no answer."""

import random
import re
from collections.abc import Iterable
from dataclasses import replace

from evaluation.questions import Question
from facts.conventions import conventions_of
from facts.extract import facts_of
from language.periods import years_in
from store.documents import Document
from store.elements import Element
from store.facts import Fact

UNANSWERABLE_ONE_IN = 5
LONGEST_QUESTION = 30  # words


def draft_questions(
    documents: Iterable[tuple[Document, list[Element]]], count: int, seed: int = 0
) -> list[Question]:
    """Up to `count`, spread over the tables and charts. Fewer if they do not hold so many."""
    chance = random.Random(seed)
    answerable: list[tuple[float, Question]] = []
    unanswerable: list[tuple[float, Question]] = []
    for document, elements in documents:
        text = " ".join(f"{e.caption} {' '.join(e.section)} {e.markdown}" for e in elements)
        text += f" {document.name} {' '.join(document.metadata.values())}"
        drafted = sorted(_from_document(document, elements, chance), key=_turn)[:count]
        altered = [(turn, _made_unanswerable(question, text)) for turn, question in drafted]
        answerable = sorted(answerable + drafted, key=_turn)[:count]
        unanswerable += [(turn, question) for turn, question in altered if question]
        unanswerable = sorted(unanswerable, key=_turn)[:count]
    others = list({(q.document, q.text): q for _, q in unanswerable}.values())
    fifth = min(count // UNANSWERABLE_ONE_IN, len(answerable) // (UNANSWERABLE_ONE_IN - 1))
    others = others[:fifth]
    questions = [question for _, question in answerable[: count - len(others)]] + others
    chance.shuffle(questions)
    return [replace(q, id=f"draft-{at}", made_by="machine") for at, q in enumerate(questions, 1)]


def _turn(drafted: tuple[float, Question]) -> float:
    return drafted[0]


def _from_document(
    document: Document, elements: list[Element], chance: random.Random
) -> list[tuple[float, Question]]:
    """Each with its turn: every element gives one question before any gives a second."""
    by_text: dict[str, list[tuple[float, Question]]] = {}
    conventions = conventions_of(elements, document.metadata)
    for element in filter(lambda each: each.table or each.chart, elements):
        facts = [fact for fact in facts_of(element, conventions) if not fact.sentence]
        chance.shuffle(facts)
        drafted = (_question(fact, element, document) for fact in facts)
        for turn, question in enumerate(filter(None, drafted)):
            by_text.setdefault(question.text, []).append((turn + chance.random(), question))
    # Words that fit two cells have no one labelled place.
    return [found[0] for found in by_text.values() if len(found) == 1]


def _question(fact: Fact, element: Element, document: Document) -> Question | None:
    if fact.value is None or years_in(fact.printed) or "measured" in fact.support:
        return None
    label = fact.label
    subject = ", ".join(dict.fromkeys(filter(None, [*label.groups[-1:], label.row, label.column])))
    if element.chart and label.title and label.title != subject:
        subject = f"{subject} in “{label.title}”" if subject else label.title
    text = (
        f"What was {subject} in {fact.period}?"
        if fact.period
        else f"What is the value of {subject}?"
    )
    if not re.search(r"[^\W\d]{3}", subject) or len(text.split()) > LONGEST_QUESTION:
        return None
    return Question(
        "",
        text,
        document.name,
        fact.printed,
        [fact.place.page],
        ["table" if element.table else "chart"],
        [next(place for place in element.locations if place.page == fact.place.page)],
    )


def _made_unanswerable(question: Question, document_text: str) -> Question | None:
    """The same question about the nearest year, or the next code, that the document never names."""
    code = re.search(r"\b[A-Z]+-?(\d{3,})", question.text)
    year = re.search(r"\b((?:19|20)\d\d)\?$", question.text)
    if not (found := year or code):
        return None
    near = (str(int(found[1]) + step * (-1 if year else 1)) for step in range(1, 60))
    absent = next((number for number in near if number not in document_text), None)
    if absent is None:
        return None
    text = question.text[: found.start(1)] + absent + question.text[found.end(1) :]
    return Question("", text, question.document)
