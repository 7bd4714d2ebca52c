"""How deep each row's label stands: by its indent, its wording, its weight, and what adds up."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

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
MAX_PARTS = 20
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

    @property
    def phrase(self) -> Phrase:
        return self.cell.phrases[0]

    @property
    def is_total(self) -> bool:
        return bool(self.others and TOTAL.search(self.phrase.text))

    @property
    def closes(self) -> bool:
        return self.is_total or bool(self.others and RESULT.match(self.phrase.text))

    @cached_property
    def values(self) -> dict[int, tuple[float, float]]:
        """For each column of figures, the value and the last digit's worth."""
        found = {}
        for cell in self.others:
            phrase = cell.phrases[0]
            number = parse_number(split_marks(phrase.text)[0]) if phrase.is_value else None
            if number and not number.bracketed:
                reading = number.readings[0]
                found[cell.first] = float(reading), 10.0 ** int(reading.as_tuple().exponent)
        return found


def label_levels(grid: Grid, cells: list[Placed]) -> dict[Placed, int]:
    rows: dict[int, list[Placed]] = {}
    for cell in sorted(cells, key=lambda cell: cell.first):
        rows.setdefault(cell.row, []).append(cell)
    labels = [Label(row[0], row[1:]) for _, row in sorted(rows.items()) if row[0].first == 0]
    if not labels:
        return {}
    _by_indent(grid, labels)
    _by_wording(labels)
    _by_heading_style(grid, labels)
    _by_weight(labels)
    _by_sums(labels)
    return {label.cell: label.level for label in labels}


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
        if label.cell.last == len(grid.columns) - 1 and label.phrase.first > 0:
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
    if not any(same_fill(grid.fill(row), grid.fill(first)) for row in rows[:8]):
        outer = banded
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
    """One heading set otherwise may be a slip, unless it comes straight after another."""
    inner = [label for label in labels if not label.others and label not in outer]
    weight = min(heading.phrase.style.weight for heading in outer)
    lighter = [heading for heading in inner if heading.phrase.style.weight < weight]
    adjacent = any(a in outer and b in inner for a, b in pairwise(labels))
    return adjacent or len(lighter) > 1 or any(h.cell.phrases[-1].text[-1:] == ":" for h in lighter)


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
        if not label.others or label.phrase.style.weight > plain:
            heads = label.others and (not label.is_total or label is rows[0])
            parent = label if heads and labels[at + 1 :] else None
            flat = bool(parent) and labels[at + 1].level == label.level
        elif parent and flat:
            label.level += 1


def _by_sums(labels: list[Label]) -> None:
    """A row that is the sum of those after it is their parent, though nothing else shows it."""
    for at, parent in enumerate(labels):
        parts: list[Label] = []
        sums: Counter[int] = Counter()
        for end, label in enumerate(labels[at + 1 : at + 1 + MAX_PARTS], at + 2):
            if label.level < parent.level or not (parts or label.level == parent.level):
                break
            if label.level > parent.level:
                continue
            if label.closes or not label.others or not parent.values:
                break
            parts.append(label)
            sums.update({column: value for column, (value, _) in label.values.items()})
            counted = sum(any(value for value, _ in part.values.values()) for part in parts)
            if counted > 1 and _add_up(parent, sums, len(parts)):
                rest = labels[end:]
                deeper = next((n for n, r in enumerate(rest) if r.level <= parent.level), len(rest))
                for part in labels[at + 1 : end + deeper]:
                    part.level += 1
                break


def _add_up(parent: Label, sums: Counter[int], count: int) -> bool:
    """In every column, and with digits enough that it is no chance."""
    steps = sum(abs(value) / step for value, step in parent.values.values())
    return steps >= 100 * count / len(parent.values) ** 2 and all(
        abs(sums[column] - value) <= min(step * (count + 1) / 2, 0.03 * abs(value))
        for column, (value, step) in parent.values.items()
    )
