"""The phrases of a table and the columns that they stand in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np

from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Token, rows_of
from store.geometry import Rect

CURRENCY = re.compile(r"[(\-−]?([A-Z]{0,2}[$€£¥₹₩]\(?|\()")
SIGN_AFTER = re.compile(r"[kKM]?[$€£]")
CLOSING = re.compile(r"\)?%\)?|\)|pts?|bps|\[[\w,]+\]")
AMOUNT = re.compile(
    r"[(\[<>~≈+\-−–]*([A-Z]{0,2}[$€£¥₹₩])?\s?[(\-−]*\.?\d[\d.,]*\s?[)%x*\]]*"
    r"( [kKM]?[$€£]| ?\([+\-−]?[\d.]*%?\)| ?[±↑↓] ?[\d.]+%?)?"  # a sign, a spread or a change
    r"|[$€£]?[—–-]+%?"
)
YEAR = re.compile(r"(19|20)\d\d\W*( ?\[[\w,]+\])*")
DATE = re.compile(r"\d\d?\.\d\d?\.(19|20)\d\d")
DECIMAL = re.compile(r"[+\-−]?[\d,]+\.\d+%?(\(.*\))?")
LEADER = re.compile(r"[.·…_]{3,}$|^[.·…]$")


@dataclass(eq=False)
class Phrase:
    """Words of one line that belong to one cell."""

    tokens: list[Token]
    row: int
    bold: bool
    em: float
    first: int = 0  # columns
    last: int = 0
    box: Rect = field(init=False)

    def __post_init__(self) -> None:
        self.box = Rect.around(token.box for token in self.tokens)

    @cached_property
    def text(self) -> str:
        text = " ".join(LEADER.sub("", token.text) for token in self.tokens)
        text = re.sub(r"(?<=[$€£¥₹₩(]) (?=[\d(—–.-])|(?<=[\d)—]) (?=[)%])", "", text)
        return " ".join(text.split())

    @cached_property
    def is_amount(self) -> bool:
        return bool(AMOUNT.fullmatch(re.sub(r" ?\[[\w,]+\]", "", self.text)))

    @property
    def is_value(self) -> bool:
        return self.is_amount and not (YEAR.fullmatch(self.text) or DATE.fullmatch(self.text))


@dataclass(eq=False)
class Column:
    left: float
    right: float
    rows: set[int]

    def shares(self, box: Rect) -> float:
        return min(self.right, box.x1) - max(self.left, box.x0)


def phrases_by_row(canvas: Canvas, lines: Sequence[Line]) -> list[list[Phrase]]:
    return [_phrases(canvas, row, number) for number, row in enumerate(rows_of(lines))]


def _phrases(canvas: Canvas, row: list[Line], number: int) -> list[Phrase]:
    placed = [(token, line) for line in row for token in line.tokens]
    runs = [([placed[0][0]], placed[0][1])]
    trailing = bool(SIGN_AFTER.fullmatch(placed[-1][0].text))  # as in "820 €"
    signs = set()
    for (before, before_line), (token, line) in pairwise(placed):
        small = line.size < 0.85 * before_line.size and token.box.x0 - before.box.x1 < 3 * line.size
        if small and (mark := re.fullmatch(r"\(?(\d{1,2}|[a-z])\)", token.text)):
            token = token._replace(text=f"[{mark[1]}]")  # a note's mark, not a negative
        elif trailing and SIGN_AFTER.fullmatch(token.text) and AMOUNT.fullmatch(before.text):
            signs.add(token)
        elif before in signs or _parted(canvas, before, token, line.size, line is before_line):
            runs.append(([], line))
        runs[-1][0].append(token)
    return [Phrase(tokens, number, line.bold, line.size) for tokens, line in runs]


def _parted(canvas: Canvas, before: Token, token: Token, em: float, one_line: bool) -> bool:
    space = max(token.box.x0 - before.box.x1, before.box.x0 - token.box.x1) / em
    if CURRENCY.fullmatch(before.text) and re.match(r"[\d(—–.\-−]", token.text):
        return False
    if CLOSING.fullmatch(token.text) and space < 4 and AMOUNT.fullmatch(before.text):
        return False
    if LEADER.fullmatch(token.text):
        return False
    if DECIMAL.fullmatch(before.text) and DECIMAL.fullmatch(token.text):
        return True
    after_amount = any(kind.fullmatch(before.text) for kind in (AMOUNT, CLOSING))
    after_amount &= not before.text.endswith(",")
    after_amount |= bool(LEADER.search(before.text))
    if after_amount and (AMOUNT.fullmatch(token.text) or CURRENCY.fullmatch(token.text)):
        return space > (0.1 if token.text[0] in "$€£¥₹₩" else 0.5)
    if space > (0.95 if one_line else 0.7):
        return True
    between = Rect(before.box.x1, token.box.y0 - 0.3 * em, token.box.x0, token.box.y1 + 0.3 * em)
    return space > 0.45 and ruled_down(canvas, between)


def ruled_down(canvas: Canvas, channel: Rect) -> bool:
    part = canvas.edges[canvas.window(channel)][:, 2:-2]
    return bool(part.size and (part.mean(axis=0) > 0.93).any())


def ruled_across(canvas: Canvas, channel: Rect) -> bool:
    part = canvas.edges[canvas.window(channel)]
    return bool(part.size and (part.mean(axis=1) > 0.93).any())


def find_columns(rows: list[list[Phrase]]) -> list[Column]:
    """Figures, then narrow phrases, found columns. A wider one widens its column or spans some."""
    columns: list[Column] = []
    together = [phrase for row in rows if len(row) > 1 for phrase in row]
    for phrase in sorted(together, key=lambda phrase: (not phrase.is_value, phrase.box.width)):
        met = [column for column in columns if column.shares(phrase.box) > 0]
        if len(met) > 1 and not any(_side_by_side(a, b) for a, b in pairwise(met)):
            columns = [column for column in columns if column not in met[1:]]
            met = [_absorb(met[0], met[1:])]
        if not met:
            columns.append(Column(phrase.box.x0, phrase.box.x1, {phrase.row}))
            columns.sort(key=lambda column: column.left)
        elif len(met) == 1 and phrase.row not in met[0].rows:
            _absorb(met[0], [Column(phrase.box.x0, phrase.box.x1, {phrase.row})])
    _join_stragglers(columns)
    for row in rows if columns else ():
        row[:] = [part for phrase in row for part in _parts(phrase, columns)]
    valued = sorted({p.first for row in rows for p in row if p.is_value and p.first > 0})
    for row in rows if valued else ():
        _uncrowd([phrase for phrase in row if phrase.last >= valued[0]], valued)
    return columns


def _uncrowd(phrases: list[Phrase], valued: list[int]) -> None:
    """Headings that are wider than their figures reach into the next column."""
    crowded = any(a.last >= b.first for a, b in pairwise(phrases))
    if crowded and len(phrases) == len(valued) and phrases[0].first > 0:
        for phrase, column in zip(phrases, valued, strict=True):
            phrase.first = phrase.last = column


def _parts(phrase: Phrase, columns: list[Column]) -> list[Phrase]:
    """Crowded headings come as one phrase. They part at gaps that are wide and in a gutter."""
    _place(phrase, columns)
    if phrase.first == phrase.last:
        return [phrase]
    gutters = [(a.right, b.left) for a, b in pairwise(columns)]
    runs = [[phrase.tokens[0]]]
    for before, token in pairwise(phrase.tokens):
        left, right = before.box.x1, token.box.x0
        parted = any(left < end and start < right for start, end in gutters)
        if parted and right - left > 0.45 * phrase.em and not CURRENCY.fullmatch(before.text):
            runs.append([])
        runs[-1].append(token)
    if len(runs) == 1:
        runs = _like_headings(phrase.tokens, phrase.last - phrase.first + 1)
    parts = [replace(phrase, tokens=run) for run in runs]
    for part in parts:
        _place(part, columns)
    return parts if all(a.last < b.first for a, b in pairwise(parts)) else [phrase]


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


Row = list[Phrase]


@dataclass
class Grid:
    canvas: Canvas
    lines: list[Row]
    columns: list[Column]
    em: float

    def ruled(self, above: Row, below: Row, column: Column) -> bool:
        top, bottom = max(p.box.y1 for p in above), min(p.box.y0 for p in below)
        reach = 0.15 * self.em
        channel = Rect(
            column.left, min(top, bottom) - reach, column.right, max(top, bottom) + reach
        )
        channel = channel._replace(x1=max(channel.x1, channel.x0 + self.em))
        return ruled_across(self.canvas, channel) or self.shaded(above, below, column)

    def shaded(self, above: Row, below: Row, column: Column) -> bool:
        """Whether the shade changes the same way all along, as at a rule or the palest stripe."""
        top, bottom = (median(phrase.box.centre[1] for phrase in row) for row in (above, below))
        channel = Rect(column.left - 1, top, max(column.right, column.left + self.em) + 1, bottom)
        part = self.canvas.grey[self.canvas.window(channel)].astype(np.int16)
        steps = part[2:] - part[:-2]
        return bool(steps.size) and any(((way * steps > 3).mean(1) > 0.97).any() for way in (1, -1))

    def divided(self, above: Row, below: Row) -> bool:
        """Whether a rule or a change of shade runs between two lines, under most columns."""
        ruled = sum(self.ruled(above, below, column) for column in self.columns)
        return ruled > len(self.columns) / 2


def has_values(row: Row) -> bool:
    return any(phrase.is_value and phrase.first > 0 for phrase in row)
