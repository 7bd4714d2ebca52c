"""A selector and a candidate, as the two short texts that the verifier reads."""

import re

from generation.matching.candidates import Candidate
from generation.plans.plan import Selector
from generation.plans.question import Question

Pair = tuple[str, str]

# In words. The verifier's time goes by length.
HEADING, ROW, SENTENCE, BEFORE, AFTER, MEMBER = 9, 22, 55, 26, 16, 3
MEMBERS_SHOWN = 4


def pair_of(question: Question, selector: Selector, candidate: Candidate) -> Pair:
    is_a_part = selector.query or len(selector.own) < len(selector.words)
    asked = f"{selector.query or selector.text} | " * bool(is_a_part) + question.search_words
    if not candidate.facts[-1].sentence:
        return asked, _label(candidate)
    return asked, _sentence(candidate, marked=selector.sought != "sentence")


def _label(candidate: Candidate) -> str:
    label, unit = candidate.series.label, candidate.facts[-1].unit
    headings = [label.title or "".join(label.section[-1:]), *label.groups[-2:]]
    path = [
        *(_first(HEADING, each) for each in headings),
        _first(ROW, label.row),
        _first(HEADING, label.column),
    ]
    members = ", ".join(_first(MEMBER, name) for name, _ in candidate.members[:MEMBERS_SHOWN])
    return (
        " > ".join(filter(None, path)) + f": {members}" * bool(members) + f" ({unit})" * bool(unit)
    )


def _sentence(candidate: Candidate, marked: bool) -> str:
    fact = candidate.facts[-1]
    text, heading = fact.sentence, "".join(fact.label.groups[-1:])
    above = "" if heading in text else f"{_first(HEADING, heading)} > "
    if not marked:
        return above + _first(SENTENCE, text)
    # A sentence may print the same digits twice, so look after the last word of the value's label.
    word, printed = "".join(fact.label.row.split()[-1:]), re.escape(fact.printed)
    found = re.search(rf"{re.escape(word)}.{{0,24}}?({printed})", text) or re.search(
        f"({printed})", text
    )
    start, end = found.span(1) if found else (len(text), len(text))
    before = " ".join(text[:start].split()[-BEFORE:])
    return f"{above}{before} [{fact.printed}] {_first(AFTER, text[end:])}"


def _first(count: int, text: str) -> str:
    return " ".join(text.split()[:count])
