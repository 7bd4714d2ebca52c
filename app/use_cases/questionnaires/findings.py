"""An answer becomes a cell."""

import re
from dataclasses import replace

from store.answers import Answer, TracedNumber
from store.questionnaires import Entry, Finding


def finding_of(answer: Answer) -> Finding:
    return Finding(
        answer.status,
        answer.text,
        answer.citations,
        answer.numbers,
        _figure(answer) if answer.status == "answered" else None,
        answer.reason,
        answer.id,
    )


def refilled(entry: Entry | None, fresh: Entry) -> Entry:
    """The cell after another run, with its review as it was."""
    if entry is None:
        return fresh
    same = fresh.finding.says_the_same_as(entry.finding)
    return replace(entry, finding=fresh.finding, before=None if same else entry.finding)


def _figure(answer: Answer) -> TracedNumber | None:
    """The number for the Value column. Of several, none is picked: that would be a guess."""
    numbers = sorted(answer.numbers, key=lambda each: each.span)
    numbers = [each for each in numbers if not re.fullmatch(r"(19|20)\d\d", each.text)] or numbers
    results = [each for each in numbers if each.origin == "computed"]
    if results and _is_the_point(results[0], numbers[0], answer.text):
        operands = set(results[0].citations)
        numbers = [n for n in numbers if n in results or not operands.issuperset(n.citations)]
    return numbers[0] if len({(each.value, each.unit) for each in numbers}) == 1 else None


def _is_the_point(result: TracedNumber, first: TracedNumber, text: str) -> bool:
    """It leads, or ends a sum that does. Elsewhere it may be an aside: "344 kt, or 7% less"."""
    workings = text[first.span[0] : result.span[0]]
    return result == first or ("=" in workings and not re.search(r"[.;]\s", workings))
