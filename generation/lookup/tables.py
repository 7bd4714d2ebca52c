"""The facts in a table: each cell with its row, its column and the headings above them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import isclose

from generation.evidence import Evidence
from generation.lookup.facts import (
    Fact,
    Label,
    Measure,
    first_measure,
    first_years,
    is_measure,
    label,
    measure_in,
    title_of,
)
from generation.lookup.rows import Block, blocks_of, headings_of, text_at, value_in
from language.quantities import DecimalMark, Number, decimal_mark, find_numbers
from store.elements import Location, Table
from store.grids import Row

LONGEST_TEXT_CELL = 30  # words
SIGNS = ("$", "€", "£", "¥")
_UNSCALED = re.compile(r"(?i)\bper\b|\bEPS\b|\bratio\b|\bnumber of\b|\brate\b|\bmargin\b|\bprice\b")
_NOT_MONEY = re.compile(r"(?i)\bshares\b|\bnumber of\b|\bratio\b|\bemployees\b|\bstores\b")
_COUNTED = re.compile(r"(?i)(?:\w+ )?(?:employees|headcount|stores)")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents\b")
# The columns of an index, which say where a thing is and not what it comes to.
_POINTS = re.compile(r"(?i)no\.|pages?(?: no\.?)?|ref(?:\.|erence)?|notes?|GRI(?: \w+)?")
_PERIOD = re.compile(r"(?i)\b(?:three|six|nine|twelve|\d\d?) (?:months|weeks) ended\b")


def table_facts(evidence: Evidence, table: Table) -> Iterator[Fact]:
    if _CONTENTS.match(title_of(evidence.element)):
        return
    mark = decimal_mark(" | ".join(cell.text for cell in table.cells))
    for block in blocks_of(table, mark):
        reader = _Reader(evidence, block, mark, title_of(evidence.element))
        for row, headings in zip(
            block.rows, headings_of(evidence.element, block, mark), strict=True
        ):
            for at in range(1, len(block.headers)):
                if at not in block.units and (fact := reader.fact(row, headings, at)):
                    yield fact


@dataclass(frozen=True)
class _Reader:
    evidence: Evidence
    block: Block
    mark: DecimalMark
    title: str

    def fact(self, row: Row, headings: list[str], at: int) -> Fact | None:
        block, cell = self.block, row.cells[at]
        columns = block.named_by(at)
        names = [text for column in columns if (text := text_at(row, column))]
        if not names and self._sums_up(row, at):
            names, headings = ["Total"], []
        units = [name for name in names[1:] if is_measure(name)]
        names = [name for name in names if name not in units]
        units += [
            unit.text for column in block.units if column < at and (unit := row.cells[column])
        ]
        if not (cell and text_at(row, at) and names) or _POINTS.fullmatch(block.headers[at]):
            return None
        printed, number = self._with_split_signs(row, at)
        if number is None and not _is_plain_text(printed):
            return None
        if number is None and not self._headers[at] and len(block.headers) > 2:
            return None  # nothing says what this column holds
        groups = headings if 0 in columns else []
        if len(names) > 1 and self._uses[names[0]] > 1:  # it stands beside several rows
            groups, names = [*groups, names[0]], names[1:]
        header, corner = self._headers[at], " ".join(block.headers[column] for column in columns)
        # The header of the only column of values tells it from nothing.
        alone = len(self._numeric if number and self._numeric else self._valued) == 1
        as_heading = alone and bool(label(header).core)
        return Fact(
            self.evidence,
            Location(cell.page, cell.box),
            printed,
            number,
            first_measure(measure_in("".join(units[-1:]), True), self._measure(at, names, groups)),
            first_years(" ".join([*names, header]), *groups[::-1], corner, self.title),
            names=tuple(map(label, names)),
            keys=() if as_heading else (label(header),),
            groups=tuple(map(label, [*groups, *([header] if as_heading else [])])),
            title=self.title,
            corner=corner,
            rivals=self._rivals,
        )

    def _sums_up(self, row: Row, at: int) -> bool:
        """Accounts often leave the last row, which is the total, with no name."""
        if row is not self.block.rows[-1]:
            return False
        *parts, last = (value_in(text_at(one, at), self.mark) for one in self.block.rows)
        amounts = [part.value for part in parts if part]
        return bool(last and len(amounts) > 1 and isclose(sum(amounts), last.value))

    @cached_property
    def _valued(self) -> list[int]:
        columns = (at for at in range(1, len(self.block.headers)) if at not in self.block.units)
        return [at for at in columns if any(text_at(row, at) for row in self.block.rows)]

    @cached_property
    def _numeric(self) -> list[int]:
        return [at for at in self._valued if at not in self.block.naming]

    @cached_property
    def _uses(self) -> Counter[str]:
        uses, carried = Counter[str](), ""
        for row in self.block.rows:
            carried = text_at(row, 0) or carried
            uses[carried] += 1
        return uses

    @cached_property
    def _headers(self) -> list[str]:
        """A lone "Three months ended", centred over the columns, speaks for all of them."""
        periods = {p.casefold(): p for p in _PERIOD.findall(" ".join(self.block.headers))}
        period = next(iter(periods.values())) if len(periods) == 1 else ""
        return [
            header if _PERIOD.search(header) or not header else f"{period} {header}".strip()
            for header in self.block.headers
        ]

    @cached_property
    def _rivals(self) -> tuple[Label, ...]:
        names = (text_at(row, at) for row in self.block.rows for at in self.block.naming)
        return tuple(map(label, {*self.block.headers[1:], *names}))

    @cached_property
    def _shared(self) -> Measure:
        """What the corner, the title or a line such as "(in millions)" says of all the values."""
        element = self.evidence.element
        near = " ".join([*self.block.headers, *element.section[-1:], *element.notes])
        scales = (
            r"(?i)(?:(?:[$€£]|dollars|euros) (?:and shares )?in |\(in |\(|\bin (?=\w+, except))"
        )
        said = re.findall(
            rf"{scales}(?:millions|thousands|billions)\b", f"{near} {element.neighbours}"
        )
        shared = first_measure(*map(measure_in, [self.block.headers[0], self.title, *said[:1]]))
        mixed = shared.unit == "%" and any(sign in element.markdown for sign in SIGNS)
        return Measure("", shared.scale) if mixed else shared

    @cached_property
    def _column_units(self) -> dict[int, str]:
        """Accounts print "$" or "%" on a column's first value and its totals only."""
        units = {}
        for at in self._numeric:
            numbers = [n for row in self.block.rows if (n := self._with_split_signs(row, at)[1])]
            signs = {number.unit for number in numbers} - {""}
            if numbers and (numbers[0].unit in SIGNS or (signs == {"%"} and numbers[0].unit)):
                units[at] = numbers[0].unit
        return units

    def _measure(self, at: int, names: list[str], groups: list[str]) -> Measure:
        header = measure_in(self.block.headers[at])
        shared = first_measure(header, self._shared, Measure(self._column_units.get(at, "")))
        what = " ".join([*names, *groups[-1:], self.block.headers[at]])
        if not shared.text and _UNSCALED.search(what):  # "in millions, except per share"
            shared = replace(shared, scale=1)
        if shared.unit in SIGNS and _COUNTED.fullmatch(names[0]):
            shared = Measure()  # "in thousands" is said of the money
        if shared.unit in SIGNS and _NOT_MONEY.search(" ".join([*names, *groups[-1:]])):
            shared = Measure("", shared.scale)
        by_group = [] if header.unit else map(measure_in, groups[::-1])
        return first_measure(*map(measure_in, names), *by_group, shared)

    def _with_split_signs(self, row: Row, at: int) -> tuple[str, Number | None]:
        """Accounts set "$", ")" and "%" in columns of their own."""
        text = " ".join(text_at(row, at).split())
        if (number := value_in(text, self.mark)) is None:
            return text, None
        before, after = (
            cell.text.strip() if column < len(row.cells) and (cell := row.cells[column]) else ""
            for column in (at - 1, at + 1)
        )
        printed = (before if before in SIGNS else "") + text.rstrip("$ ")
        printed += (
            after if after in ("%", ")", ")%", "%)") and at + 1 not in self.block.units else ""
        )
        return printed, value_in(printed, self.mark) or number


def _is_plain_text(text: str) -> bool:
    """Not a paragraph, and not several values that layout ran together."""
    run_together = len(find_numbers(text)) > 1 and not re.search(r"[^\W\d]|\d ?[-–~/] ?\d", text)
    return len(text.split()) <= LONGEST_TEXT_CELL and not (run_together or is_measure(text))
