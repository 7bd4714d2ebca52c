"""How deep each row's label stands: by its indent, its wording, its weight, and what adds up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from facts.sums import Amount, Amounts, sums_in
from ingest.layout.prose import BULLET
from ingest.tables.grid import Grid
from ingest.tables.phrases import Phrase
from ingest.tables.ruling import same_fill
from ingest.tables.spans import Placed
from ingest.tables.wrapping import PART
from language.marks import split_marks
from language.quantities import parse_number
from store.grids import TOTAL

INDENT = 0.35  # ems
SCANNED_INDENT = 0.55
MAX_INDENT = 6
# A row that follows from those above it. It is no part of them, however far it is set in.
RESULT = re.compile(
    r"(?i)(net|gross|operating|adjusted|less|balance|(closing|ending) balance|ebit(da)?)\b"
    r"|(income|earnings|profit|loss|margin)\b"
)


@dataclass(eq=False)
class Label:
    cell: Placed
    others: list[Placed]
    level: int = 0
    sums_from: int | None = None  # the first of the rows before it that add up to it

    @property
    def phrase(self) -> Phrase:
        return self.cell.phrases[0]

    @property
    def is_total(self) -> bool:
        return bool(self.others and TOTAL.search(self.phrase.text))

    @property
    def closes(self) -> bool:
        worded = self.is_total or bool(self.others and RESULT.match(self.phrase.text))
        return worded or self.sums_from is not None

    def amount(self, column: int) -> Amount | None:
        phrase = next((cell.phrases[0] for cell in self.others if cell.first == column), None)
        number = parse_number(split_marks(phrase.text)[0]) if phrase and phrase.is_value else None
        return Amount(number.value, number.step) if number else None


def label_levels(grid: Grid, cells: list[Placed]) -> dict[Placed, int]:
    rows: dict[int, list[Placed]] = {}
    for cell in sorted(cells, key=lambda cell: cell.first):
        rows.setdefault(cell.row, []).append(cell)
    labels = [Label(row[0], row[1:]) for _, row in sorted(rows.items()) if row[0].first == 0]
    if not labels:
        return {}
    amounts = [[label.amount(column) for column in grid.valued] for label in labels]
    for at, parts in _sums(amounts, range(len(labels))):
        start = labels[parts[0]].sums_from
        labels[at].sums_from = parts[0] if start is None else start
    _by_indent(grid, labels)
    _by_wording(labels)
    _by_heading_style(grid, labels)
    _by_weight(labels)
    for at, parts in _sums(amounts, range(len(labels))[::-1]):
        _put_under(labels, at, max(parts) + 1)
    _take_out_grand_totals(labels)
    return {label.cell: label.level for label in labels}


def _sums(amounts: Sequence[Amounts], order: range) -> Iterator[tuple[int, list[int]]]:
    """A figure that is printed again beyond a row of noughts is no sum."""
    for at, parts in sums_in(amounts, order).items():
        if sum(any(each and each.value for each in amounts[part]) for part in parts) > 1:
            yield at, parts


def _by_indent(grid: Grid, labels: list[Label]) -> None:
    tolerance = (INDENT if labels[0].phrase.style.size else SCANNED_INDENT) * grid.em
    boxes = [label.phrase.box for label in labels]
    lefts, middles, rights = (
        len({round(edge / tolerance / 2) for edge in edges})
        for edges in zip(*((b.x0, b.centre[0], b.x1) for b in boxes), strict=True)
    )
    if min(middles, rights) < lefts:  # centred, or set flush right
        return
    stops: list[float] = []
    before: Label | None = None
    for at, label in enumerate(labels):
        left = label.phrase.box.x0
        far_in = not label.others and left - grid.columns[0].left > MAX_INDENT * grid.em
        if far_in or (label.cell.last == len(grid.columns) - 1 and label.phrase.first > 0):
            continue  # a centred heading
        following = labels[at + 1] if at + 1 < len(labels) else None
        set_in = bool(stops) and left > stops[-1] + tolerance
        has_sibling = (
            following and not following.closes and following.phrase.box.x0 > left - tolerance
        )
        if (
            set_in
            and before
            and before.others
            and (label.is_total or (label.closes and not has_sibling))
        ):
            label.level = before.level
            continue
        while stops and left < stops[-1] + tolerance:
            stops.pop()
        label.level, before = len(stops), label
        stops.append(left)


def _by_wording(labels: list[Label]) -> None:
    """ "Of which" and a dash put a row under the last one that has neither."""
    parent = None
    for label in labels:
        if not (PART.match(label.phrase.text) or BULLET.match(label.phrase.text)):
            parent = label
        elif parent:
            label.level = max(label.level, parent.level + 1)


def _by_heading_style(grid: Grid, labels: list[Label]) -> None:
    """Headings set as the first one is stand over those that are set otherwise."""
    headings = [label for label in labels if not label.others]
    if len(headings) < 2:
        return
    first = headings[0].phrase

    def is_outer(heading: Label) -> bool:
        phrase = heading.phrase
        typed = (
            phrase.style[:2] == first.style[:2] and phrase.text.isupper() == first.text.isupper()
        )
        return typed and heading.level == headings[0].level

    outer = {heading for heading in headings if is_outer(heading)}
    banded = {h for h in headings if same_fill(grid.fill(h.phrase), grid.fill(first))}
    rows = [label.phrase for label in labels if label.others]
    if first.is_period:
        outer = {heading for heading in headings if heading.phrase.is_period}
    elif not any(same_fill(grid.fill(row), grid.fill(first)) for row in rows[:8]):
        alike = {heading for heading in outer if heading.phrase.style == first.style}
        ranked = any(a in banded and not (b.others or b in banded) for a, b in pairwise(labels))
        outer = banded if ranked else banded | alike
    elif not _shows_two_ranks(labels, outer):
        return
    if len(outer) == len(headings):
        return
    inside = False
    for label in labels:
        if label in outer:
            inside = True
        elif inside and label.level >= headings[0].level:
            label.level += 1
        else:
            inside = False


def _shows_two_ranks(labels: list[Label], outer: set[Label]) -> bool:
    """One heading set otherwise may be a slip, unless it follows another or sets its rows in."""
    inner = [label for label in labels if not label.others and label not in outer]
    weight = min(heading.phrase.style.weight for heading in outer)
    lighter = [heading for heading in inner if heading.phrase.style.weight < weight]
    adjacent = any(a in outer and b in inner for a, b in pairwise(labels))
    indents = any(a in lighter and b.level > a.level for a, b in pairwise(labels))
    listing = any(heading.cell.phrases[-1].text.endswith(":") for heading in lighter)
    return adjacent or indents or listing or len(lighter) > 1


def _by_weight(labels: list[Label]) -> None:
    """Bold rows head the plain ones after them, unless they sum up those before them."""
    rows = [label for label in labels if label.others]
    weights = [label.phrase.style.weight for label in rows]
    plain = min(weights, default=0)
    if not rows or weights[0] == plain or (rows[0].closes and not rows[0].is_total):
        return
    if weights[-1] > plain and not rows[-1].is_total:
        return
    parent = None
    for at, label in enumerate(labels):
        indents = any(other.level > label.level for other in labels[at + 1 : at + 2])
        if not (label.others or indents) or label.phrase.style.weight > plain:
            heads = label.others and (not label.is_total or label is rows[0])
            parent = label if heads and labels[at + 1 :] else None
            flat = bool(parent) and labels[at + 1].level == label.level
        elif parent and flat:
            label.level += 1


def _put_under(labels: list[Label], at: int, end: int) -> None:
    """A row that is the sum of those after it is their parent, though nothing else shows it."""
    parent, parts = labels[at], labels[at + 1 : end]
    level = [part for part in parts if part.level <= parent.level]
    if parts[0] in level and all(
        p.level == parent.level and p.others and not p.closes for p in level
    ):
        for part in [*parts, *takewhile(lambda row: row.level > parent.level, labels[end:])]:
            part.level += 1


def _take_out_grand_totals(labels: list[Label]) -> None:
    """A sum that takes in rows from before a heading does not stand under that heading."""
    for at, total in enumerate(labels):
        start = at if total.sums_from is None else total.sums_from
        passed = [label.level for label in labels[start:at] if not label.others]
        own = list(takewhile(lambda label: label.others, reversed(labels[:at]))) if passed else []
        if own and not any(label.is_total for label in own):
            total.level = min(total.level, *passed)
            for label in labels[:at] if total.level == min(passed) else ():
                label.level += 1
