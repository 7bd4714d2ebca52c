"""An answer becomes a cell."""

import re
from dataclasses import replace

from language.periods import years_in
from store.answers import Answer, TracedNumber
from store.questionnaires import Entry, Finding

MAX_CANDIDATES = 5
LONGEST_PERIOD = len("Year ended September 30, 2023")


def finding_of(answer: Answer) -> Finding:
    figure = _figure(answer) if answer.status == "answered" else None
    item = answer.result[0] if len(answer.result) == 1 else None
    return Finding(
        answer.status,
        answer.text,
        answer.citations,
        answer.numbers,
        figure,
        answer.reason,
        answer.id,
        (item and item.period) or _period_cited(answer, figure),
        (item and item.basis) or "",
        answer.alternatives[:MAX_CANDIDATES],
    )


def refilled(entry: Entry | None, fresh: Entry) -> Entry:
    """The cell after another run, with its review as it was."""
    if entry is None:
        return fresh
    old, new = entry.finding, fresh.finding
    if old.answer_id and replace(new, answer_id=old.answer_id) == old:
        return entry
    last_seen = entry.before or old
    return replace(
        entry,
        finding=new,
        before=None if new.says_the_same_as(last_seen) else last_seen,
        earlier_answers=[*entry.earlier_answers, old.answer_id],
    )


def _period_cited(answer: Answer, figure: TracedNumber | None) -> str:
    """For a model's answer that names no period. The report's own year would mislead."""
    labels = (
        label
        for at in (figure.citations if figure else [])
        for label in answer.citations[at].labels
    )
    dated = (label for label in labels if len(label) <= LONGEST_PERIOD and years_in(label))
    asked = years_in(answer.question) if figure else []
    return ", ".join(dict.fromkeys(dated)) or (str(asked[0]) if len(asked) == 1 else "")


def _figure(answer: Answer) -> TracedNumber | None:
    """The number for the Value column. Of several, none is picked: that would be a guess."""
    numbers = sorted(answer.numbers, key=lambda each: each.span)
    if answer.result:
        values = [item.value for item in answer.result]
        found = next((each for each in numbers if [each.value] == values), None)
        return found and replace(found, unit=answer.result[0].unit or "")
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
