"""Questions made from a report's stored facts, each with the pages that answer it."""

import random
from collections import defaultdict

from evaluation.questions import Question
from language.glossary import glossary_with
from language.words import stems_of
from retrieval.statements import statement_titled
from store.documents import Scope

LOOK_UPS = ("What was {name} in {year}?", "{name}, FY{year}", "How did {name} change in FY{year}?")
RATIOS = ("What is the FY{year} {name}?", "Did the {name} improve in {year}?")
ROWS = 15  # of each report
ROW_WORDS = range(2, 8)
LEAST_DIGITS = 3  # a shorter number stands on other pages by chance


def fact_questions(store, document):
    """Each with whether one of its pages is enough."""
    facts = [f for f in store.facts.listed(Scope(documents=[document.id])) if f.source == "cell"]
    chance = random.Random(document.name)
    return [
        *_look_ups(document, facts, chance),
        *_ratios(document, facts, chance, _statement_pages(store, document)),
    ]


def _look_ups(document, facts, chance):
    pages = defaultdict(set)
    for fact in facts:
        pages[fact.printed, fact.year].add(fact.place.page)
    rows = {
        fact.label.row: fact
        for fact in facts
        if fact.year and fact.digits >= LEAST_DIGITS and len(fact.label.row.split()) in ROW_WORDS
    }
    for row in chance.sample(sorted(rows), min(ROWS, len(rows))):
        fact = rows[row]
        name = f"{fact.label.column} {row}".strip().lower()
        text = chance.choice(LOOK_UPS).format(name=name, year=fact.year)
        yield Question("", text, document.name, pages=sorted(pages[fact.printed, fact.year])), True


def _statement_pages(store, document):
    return {
        element.locations[0].page
        for element in store.elements.of(document.id)
        if element.table and statement_titled(element.caption)
    }


def _ratios(document, facts, chance, statement_pages):
    """Those whose operands are all lines of the statements."""
    glossary, lines = glossary_with(), {}
    for fact in facts:
        if fact.place.page in statement_pages:
            lines.setdefault(_line(fact.label.row), fact.place.page)
    for formula in glossary.formulas():
        pages = [
            next((lines[line] for line in map(_line, names) if line in lines), None)
            for _, operand in (*formula.above, *formula.below)
            for names in [[operand, *glossary.names(stems_of(operand))]]
        ]
        if all(pages):
            text = chance.choice(RATIOS).format(name=formula.name, year=document.metadata["year"])
            yield Question("", text, document.name, pages=sorted(set(pages))), False


def _line(name):
    return tuple(stem for stem in stems_of(name) if stem not in ("total", "net"))
