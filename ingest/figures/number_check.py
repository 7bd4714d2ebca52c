"""Hold every number that a model wrote against the element itself, and drop those not there."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from ingest.figures.replies import Draft
from language.periods import YEAR
from language.quantities import (
    Number,
    agree,
    decimal_mark,
    find_numbers,
    header_scale,
    parse_number,
)
from store.described import Datum, Described
from store.elements import Element, Point, Word
from store.geometry import Box

MEASURED_TOLERANCE = 0.02
ALIGNED = 0.006  # of the page: tick labels stand this near to one line
MIN_TICKS = 3
GAP = "…"  # stands where a number was taken out


def verified(draft: Draft, element: Element) -> Described:
    check = NumberCheck(element)
    prose = [draft.figure_type, draft.title, draft.units, draft.summary]
    figure_type, title, units, summary = map(check.prose, prose)
    data = [datum for datum in draft.data if check.datum(datum)]
    rows = "; ".join(f"{datum.label}: {datum.value}" for datum in data)
    text = "\n".join(filter(None, [title, figure_type, summary, units, rows]))
    return Described(
        "described", "", text, figure_type, title, units, summary, data, check.kept, check.rejected
    )


@dataclass(frozen=True)
class _Printed:
    numbers: list[Number]
    scale: int

    def states(self, claim: Number, signed: bool = True) -> bool:
        return any(agree(claim, number, self.scale, signed=signed) for number in self.numbers)


class NumberCheck:
    """A data value must be in the element. Prose and labels may also draw on the text around it."""

    def __init__(self, element: Element) -> None:
        self.kept = self.rejected = 0
        self._points = element.chart.points if element.chart else []
        own = _own_text(element)
        around = "\n".join([element.caption, *element.section, element.neighbours, *element.notes])
        years = re.findall(YEAR, f"{own} {around}")  # as in "FY2018"
        mark, scale = decimal_mark(own), header_scale(f"{own}\n{element.caption}")
        self._own = _Printed(find_numbers(own, mark), scale)
        self._around = _Printed(find_numbers("\n".join([own, around, *years]), mark), scale)

    def prose(self, text: str) -> str:
        for number in reversed(find_numbers(text, ".")):
            if not self._count(self._mentioned(number)):
                text = text[: number.span[0]] + GAP + text[number.span[1] :]
        return text

    def datum(self, datum: Datum) -> bool:
        labelled = all(map(self._mentioned, find_numbers(datum.label, ".")))
        values = find_numbers(datum.value, ".")
        found = [self._count(labelled and self._is_value(n, datum.label)) for n in values]
        return bool(found) and all(found)

    def _mentioned(self, claim: Number) -> bool:
        plotted = (_is_point(claim, point) for point in self._points)
        return self._around.states(claim, signed=False) or any(plotted)

    def _is_value(self, claim: Number, label: str) -> bool:
        if named := _points_named(label, self._points):
            return any(_is_point(claim, point) for point in named)
        return self._own.states(claim) or any(_is_point(claim, point) for point in self._points)

    def _count(self, found: bool) -> bool:
        self.kept += found
        self.rejected += not found
        return found


def _is_point(claim: Number, point: Point) -> bool:
    if printed := parse_number(point.printed):
        return agree(claim, printed)
    return abs(claim.value - point.value) <= MEASURED_TOLERANCE * abs(point.value)


def _points_named(label: str, points: list[Point]) -> list[Point]:
    """Where the chart was read, a true value under another bar's name is caught too."""
    terms = set(re.findall(r"\w+", label.casefold()))

    def names(text: str) -> bool:
        wanted = re.findall(r"\w+", text.casefold())
        return bool(wanted) and terms.issuperset(wanted)

    in_category = [point for point in points if names(point.category)]
    return [point for point in in_category if names(point.series)] or in_category


def _own_text(element: Element) -> str:
    if element.table:
        return "\n|\n".join(cell.text for cell in element.table.cells)
    # A model that guesses tends to guess a round number, which the axis would then bear out.
    ticks = set(_axis_ticks(element.words))
    lines = groupby((word for word in element.words if word not in ticks), lambda word: word.line)
    return "\n|\n".join(" ".join(word.text for word in words) for _, words in lines)


def _axis_ticks(words: list[Word]) -> Iterator[Word]:
    """Numbers that stand in one row or column and rise in even steps."""
    numbers = {word: number for word in words if (number := parse_number(word.text))}
    values = {word: number.value for word, number in numbers.items() if not number.is_year}
    edges: list[Callable[[Box], float]] = [lambda b: b.x0, lambda b: b.x1, lambda b: b.y1]
    for edge in edges:
        for line in _aligned(list(values), edge):
            steps = {round(b - a, 9) for a, b in pairwise(sorted(values[word] for word in line))}
            from_zero = any(values[word] == 0 for word in line)
            if len(line) >= MIN_TICKS + (not from_zero) and len(steps) == 1 and 0 not in steps:
                yield from line


def _aligned(words: list[Word], edge: Callable[[Box], float]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: edge(word.box)):
        if not lines or edge(word.box) - edge(lines[-1][-1].box) > ALIGNED:
            lines.append([])
        lines[-1].append(word)
    return lines
