"""The columns that a table's phrases stand in."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ingest.layout.parts import Token, shared_width
from ingest.tables.phrases import SIGN_BEFORE, Phrase, Phrases, has_values
from store.geometry import Rect

ALIGNED = 0.3  # ems between two edges, or middles, that line up
MIN_TAB_STOP = 3  # rows
GUTTER = 0.45  # ems between words that a column's edge may part


@dataclass(eq=False)
class Column:
    left: float
    right: float
    rows: set[int]

    def shares(self, box: Rect) -> float:
        return min(self.right, box.x1) - max(self.left, box.x0)

    def lines_up_with(self, box: Rect, em: float) -> bool:
        left, right = box.x0 - self.left, box.x1 - self.right
        return min(abs(left), abs(right), abs(left + right) / 2) < ALIGNED * em


def find_columns(rows: list[Phrases]) -> list[Column]:
    """Figures, then narrow phrases, found columns. A wider one widens its column or spans some."""
    _part_at_tab_stops(rows)
    columns: list[Column] = []
    together = [phrase for row in rows if len(row) > 1 for phrase in row]
    for phrase in sorted(together, key=lambda phrase: (not phrase.is_value, phrase.box.width)):
        met = [column for column in columns if column.shares(phrase.box) > 0]
        if len(met) > 1 and not any(_side_by_side(a, b) for a, b in pairwise(met)):
            columns = [column for column in columns if column not in met[1:]]
            met = [_absorb(met[0], met[1:])]
        if not met:
            columns.append(Column(phrase.box.x0, phrase.box.x1, {phrase.line}))
            columns.sort(key=lambda column: column.left)
        elif len(met) == 1 and phrase.line not in met[0].rows:
            _absorb(met[0], [Column(phrase.box.x0, phrase.box.x1, {phrase.line})])
    _join_stragglers(columns)
    for row in rows if columns else ():
        row[:] = [part for phrase in row for part in _parts(phrase, columns)]
    for line, other in [*pairwise(rows), *pairwise(rows[::-1])] if columns else ():
        _place_under(line, other, columns)
    valued = valued_columns(rows)
    for row in rows if valued else ():
        _uncrowd([phrase for phrase in row if phrase.last >= valued[0]], valued)
    return _in_use(columns, [phrase for row in rows for phrase in row])


def _part_at_tab_stops(rows: list[Phrases]) -> None:
    """A narrow gap parts two cells if it ends where other rows start one."""
    starts = Counter(round(p.box.x0) for row in rows for p in row[1:] if not p.is_amount)
    stops = {x for x, count in starts.items() if count >= MIN_TAB_STOP}
    for row in rows if stops else ():
        parts = []
        for phrase in row:
            runs = [[phrase.tokens[0]]]
            for before, token in pairwise(phrase.tokens):
                apart = token.box.x0 - before.box.x1 > GUTTER * phrase.em and len(before.text) > 1
                if apart and any(abs(token.box.x0 - x) <= 1 for x in stops):
                    runs.append([])
                runs[-1].append(token)
            parts += [replace(phrase, tokens=run) for run in runs] if runs[1:] else [phrase]
        row[:] = parts


def valued_columns(lines: list[Phrases]) -> list[int]:
    """Those, after the first, that hold figures more than words."""
    # Alone on its line in row after row, "1,000" starts a wrapped unit.
    figures = Counter(p.first for ln in lines for p in ln if p.is_value and p.text != "1,000")
    words = Counter(p.first for ln in lines if has_values(ln) for p in ln if not p.is_amount)
    return sorted(at for at in figures if at > 0 and figures[at] > words[at])


def _in_use(columns: list[Column], phrases: Phrases) -> list[Column]:
    """Without those that only a heading founded, which has since moved over its figures."""
    used = sorted({p.first for p in phrases if p.first == p.last} | {0}) if columns else []
    for phrase in phrases if used else ():
        phrase.last = max(0, bisect_right(used, phrase.last) - 1)
        phrase.first = min(bisect_left(used, phrase.first), phrase.last)
    return [columns[at] for at in used]


def _place_under(line: Phrases, other: Phrases, columns: list[Column]) -> None:
    """The short end of a wrapped heading may stand clear of the figures that it heads."""
    for phrase in other:
        if not phrase.is_value and columns[phrase.first].shares(phrase.box) <= 0:
            over = [p for p in line if shared_width(p.box, phrase.box) > 0.9 * phrase.box.width]
            if over and over[0].first == over[0].last:
                phrase.first = phrase.last = over[0].first


def _uncrowd(phrases: Phrases, valued: list[int]) -> None:
    """Headings that are wider than their figures reach into the next column."""
    crowded = any(a.last >= b.first for a, b in pairwise(phrases))
    if crowded and len(phrases) == len(valued) and phrases[0].first > 0:
        for phrase, column in zip(phrases, valued, strict=True):
            phrase.first = phrase.last = column


def _parts(phrase: Phrase, columns: list[Column]) -> Phrases:
    """Crowded headings come as one phrase. They part at gaps that are wide and in a gutter."""
    _place(phrase, columns)
    if phrase.first == phrase.last:
        return [phrase]
    gutters = [(a.right, b.left) for a, b in pairwise(columns)]
    runs = [[phrase.tokens[0]]]
    for before, token in pairwise(phrase.tokens):
        left, right = before.box.x1, token.box.x0
        parted = any(left < end and start < right for start, end in gutters)
        if parted and right - left > GUTTER * phrase.em and not SIGN_BEFORE.fullmatch(before.text):
            runs.append([])
        runs[-1].append(token)
    if len(runs) <= phrase.last - phrase.first:
        runs = _lined_up(phrase, columns[phrase.first : phrase.last + 1]) or runs
    if len(runs) == 1:
        runs = _like_headings(phrase.tokens, phrase.last - phrase.first + 1)
    parts = [replace(phrase, tokens=run) for run in runs]
    for part in parts:
        _place(part, columns)
    return parts if all(a.last < b.first for a, b in pairwise(parts)) else [phrase]


def _lined_up(phrase: Phrase, columns: list[Column]) -> list[list[Token]]:
    """Its words in runs, if each run ends just where a column does, or is centred on one."""
    runs, rest = [], phrase.tokens
    for column in columns:
        boxes = (Rect.around(t.box for t in rest[:end]) for end in range(1, len(rest) + 1))
        ends = [
            end
            for end, box in enumerate(boxes, 1)
            if abs(box.x0 - column.left) > ALIGNED * phrase.em or box.x1 > column.right - 1
            if column.lines_up_with(box, phrase.em / 2) and box.x1 < column.right + phrase.em
        ]
        if not ends or (len(columns) == 2 and len(phrase.tokens) > 2):
            return []
        runs.append(rest[: ends[-1]])
        rest = rest[ends[-1] :]
    return [] if rest else runs


def _like_headings(tokens: list[Token], count: int) -> list[list[Token]]:
    """ "July 29, 2023 July 30, 2022" is two headings, however small the gap between them."""
    size, spare = divmod(len(tokens), count)
    if spare or size < 2:
        return [tokens]
    shapes = [re.sub(r"\d+", "0", token.text) for token in tokens]
    alike = sum(len(set(shapes[at::size])) == 1 for at in range(size)) >= size / 2
    return [tokens[at : at + size] for at in range(0, len(tokens), size)] if alike else [tokens]


def _side_by_side(a: Column, b: Column) -> bool:
    """One row in many may hold a gap that is no gutter, as justified text does."""
    both = len(a.rows & b.rows)
    return both > 1 or (both == 1 and max(len(a.rows), len(b.rows)) < 5)


def _absorb(column: Column, others: Sequence[Column]) -> Column:
    for other in others:
        column.left, column.right = min(column.left, other.left), max(column.right, other.right)
        column.rows |= other.rows
    return column


def _join_stragglers(columns: list[Column]) -> None:
    """A heading set off from its figures makes a column that shares no row with theirs."""
    while pairs := [
        (a, b)
        for a, b in pairwise(columns)
        if not a.rows & b.rows and min(len(a.rows), len(b.rows)) <= 3
    ]:
        a, b = min(pairs, key=lambda pair: pair[1].left - pair[0].right)
        columns.remove(b)
        _absorb(a, [b])


def _place(phrase: Phrase, columns: list[Column]) -> None:
    if phrase.is_value:  # it stands where its digits do, however far off its currency sign is
        digits = max(reversed(phrase.tokens), key=lambda token: len(token.text.strip("$€£()%")))
        shares = [column.shares(digits.box) for column in columns]
        phrase.first = phrase.last = shares.index(max(shares))
        return
    shares = [column.shares(phrase.box) for column in columns]
    met = [
        index
        for index, (column, share) in enumerate(zip(columns, shares, strict=True))
        if share > 0.15 * min(column.right - column.left, phrase.box.width)
    ]
    met = met or [shares.index(max(shares))]
    phrase.first, phrase.last = met[0], met[-1]
