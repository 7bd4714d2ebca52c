"""Facts from a table's cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from facts.cells import LONGEST_VALUE, Content, read_cell
from facts.conventions import Conventions
from facts.headings import Heading, notes_for, read_heading, section_of, standing_of, support_of
from facts.measures import Measure, measure_of
from facts.sums import Amount, sums_in
from language import standing
from language.periods import Period
from language.units import is_money
from store.elements import Cell, Element, Location, Table
from store.facts import Fact, Label, Support
from store.grids import Row, body_rows, cell_markdown, grid

_UNIT_COLUMN = re.compile(r"(?i)\b(?:units?(?: of measure\w*)?|uom|einheit|unité)$")
_REFERENCES = re.compile(r"(?i)notes?|pages?|ref\w*\.?")
_OF_WHICH = re.compile(r"(?i)\W*(?:of which|thereof|from which|davon|dont)\b")
MOSTLY = 0.5
AS_DISTINCT = 0.7  # of label columns, one that repeats itself more than this heads groups of rows


@dataclass
class _Line:
    """A row that holds values."""

    row: Row
    name: Heading
    groups: list[Heading]
    unit: Heading
    columns: list[Heading]
    contents: dict[int, tuple[Cell, Content]]
    is_total: bool = False
    adds_up: bool = False


def table_facts(element: Element, table: Table, doc: Conventions) -> Iterator[Fact]:
    return _Reader(element, table, doc).facts()


class _Reader:
    def __init__(self, element: Element, table: Table, doc: Conventions) -> None:
        self._element, self._doc = element, doc
        cells = grid(table)
        self._rows = body_rows(table)
        self._header = [
            read_heading(" ".join(dict.fromkeys(cell_markdown(c) for c in column if c and c.text)))
            for column in zip(*cells[: table.header_rows] or [[None] * len(cells[0])], strict=True)
        ]
        self._unit_column, self._label_columns = self._roles()
        corner = self._header[0]
        self._caption = read_heading(element.caption)
        self._around = [corner, read_heading(table.unit_line), self._caption]
        self._title = " – ".join(dict.fromkeys(filter(None, [self._caption.text, corner.name])))
        years = {y for h in self._header if not standing.AIM.search(h.text) for y in h.years}
        self._latest = max(years, default=doc.year)
        self._lines = list(self._read_lines())
        self._find_sums()
        self._signs = self._column_signs()

    def facts(self) -> Iterator[Fact]:
        for line in self._lines:
            for at, (cell, content) in line.contents.items():
                if len(content.text) <= LONGEST_VALUE and (content.text or cell.marks):
                    yield self._fact(line, at, cell, content)

    def _content(self, cell: Cell) -> Content:
        return read_cell(cell.text, self._doc.mark)

    def _roles(self) -> tuple[int | None, list[int]]:
        """The column of units, and those that name the rows: all before the first of numbers."""
        unit_column, worded = None, []
        for at, heading in enumerate(self._header):
            cells = (row.cells[at] for row in self._rows if not row.is_heading)
            filled = [c for cell in cells if cell and not (c := self._content(cell)).is_blank]
            units = sum(not c.number and not read_heading(c.text).text for c in filled)
            if (
                at
                and unit_column is None
                and (
                    units > MOSTLY * len(filled)
                    or (_UNIT_COLUMN.search(heading.text) and not any(c.number for c in filled))
                )
            ):
                unit_column = at
            else:
                numbers = sum(bool(c.number) and not c.is_period for c in filled)
                worded.append((at, numbers <= MOSTLY * len(filled) and not heading.years))
        first = next((index for index, (_, words) in enumerate(worded) if index and not words), 1)
        return unit_column, [at for at, _ in worded[:first]] if len(worded) > 1 else []

    def _read_lines(self) -> Iterator[_Line]:
        distinct = {
            at: len({cell.text for row in self._rows if (cell := row.cells[at]) and cell.text})
            for at in self._label_columns
        }
        naming = [
            at for at, count in distinct.items() if count >= AS_DISTINCT * max(distinct.values())
        ]
        columns = self._header
        for row in self._rows:
            contents = {
                at: (cell, self._content(cell))
                for at, cell in enumerate(row.cells)
                if cell
                and cell.column == at
                and at not in (*self._label_columns[:1], self._unit_column)
                and not _REFERENCES.fullmatch(columns[at].text)
            }
            filled = {at: c for at, (_, c) in contents.items() if not c.is_blank}
            if len(filled) > 1 and _heads_again(list(filled.values())):
                columns = [
                    read_heading(filled[at].text) if at in filled else heading
                    for at, heading in enumerate(columns)
                ]
            elif filled:
                texts = {at: cell_markdown(cell) for at in distinct if (cell := row.cells[at])}
                name = " – ".join(dict.fromkeys(t for at, t in texts.items() if t and at in naming))
                groups = [*row.groups, *(t for at, t in texts.items() if t and at not in naming)]
                unit = row.cells[self._unit_column] if self._unit_column else None
                yield _Line(
                    row,
                    read_heading(name or (groups.pop() if len(groups) > len(row.groups) else "")),
                    list(map(read_heading, dict.fromkeys(g for g in groups if g != name))),
                    read_heading(unit.text if unit else ""),
                    columns,
                    contents,
                    row.is_total,
                )

    def _find_sums(self) -> None:
        """A row that is the sum of those after it is their group, however they are set."""
        lines = self._lines
        levels = [at for at, h in enumerate(self._header) if not standing.CHANGE.search(h.text)]
        rows = [[_amount(line.contents.get(at)) for at in levels] for line in lines]
        for total, parts in sums_in(rows, range(len(rows))).items():
            lines[total].is_total = True
            for at in (total, *parts):
                lines[at].adds_up = True
        units = [c.number.unit for line in lines for _, c in line.contents.values() if c.number]
        headings = [heading.stated for heading in (*self._header, *self._around)]
        in_accounts = any(map(is_money, units + [stated.unit for stated in headings]))
        in_accounts |= any(stated.scale > 1 and not stated.unit for stated in headings)
        for total, parts in sums_in(rows, range(len(rows))[::-1]).items():
            parent = lines[total]
            if in_accounts and not parent.row.is_total:
                continue  # income less costs is profit, which does not make them its parts
            parent.is_total = parent.adds_up = True
            for line in lines[total + 1 : max(parts) + 1]:
                line.adds_up = True
                if parent.name not in line.groups:
                    line.groups.insert(len(parent.groups), parent.name)
        whole = None
        for line in lines:
            if not _OF_WHICH.match(line.name.text):
                whole = line.name
            elif whole and whole not in line.groups:
                line.groups.append(whole)

    def _column_signs(self) -> dict[int, str]:
        """Accounts print "$" or "%" beside a column's first number only."""
        signs: dict[int, str] = {}
        for line in self._lines:
            for at, (_, content) in line.contents.items():
                if content.number and not is_money(signs.get(at, "")):
                    unit = content.number.unit
                    first = unit if unit == "%" and line.is_total == line.adds_up else ""
                    signs[at] = unit if is_money(unit) else signs.get(at, first)
        return signs

    def _fact(self, line: _Line, at: int, cell: Cell, content: Content) -> Fact:
        column, doc = line.columns[at], self._doc
        period, dating = self._period(line, column)
        is_change = bool(standing.CHANGE_HEADING.search(column.text))
        if is_change and not period and self._latest:
            period = Period(self._latest)

        def name(heading: Heading) -> str:
            return heading.name if heading is dating or heading is column else heading.text

        row = name(line.name)
        if at in self._label_columns:
            row = read_heading(line.row.label).text
        elif not line.unit.stated.unit or line.unit.text:
            row = f"{row} ({line.unit.text})" if re.search(r"\w{3}", line.unit.text) else row
        groups = tuple(filter(None, map(name, line.groups)))
        label = Label(section_of(self._element), self._title, groups, row, column.name)
        marks = [*cell.marks, *content.marks, *column.marks, *line.name.marks]
        notes = notes_for(marks, self._element)
        own = " ".join([*groups[-1:], line.name.text, column.text])
        dated_notes = notes_for([*cell.marks, *content.marks, *column.marks], self._element)
        measure = self._measure(line, at, content)
        support: dict[Support, object] = {"adds_up": line.adds_up, "analyst": cell.repaired}
        checked = () if cell.repaired else support_of(self._element)
        return measure.fact(
            Fact(
                "cell",
                label,
                content.text,
                Location(cell.page, cell.box, self._element.locations[0].label),
                period=period,
                standing="struck_out"
                if cell.struck
                else standing_of(own, dated_notes, period, doc),
                basis=standing.basis_in(f"{own} {self._title}"),
                is_total=line.is_total or bool(re.match(r"(?i)total\b", column.name)),
                is_change=is_change,
                notes=notes + notes_for(self._caption.marks, self._element),
                support=(*checked, *(name for name, holds in support.items() if holds)),
                headings=tuple(filter(None, [line.row.label, column.printed])),
            ),
            doc,
        )

    def _period(self, line: _Line, column: Heading) -> tuple[Period | None, Heading | None]:
        """From the nearest heading that gives a year, and the heading that gave it."""
        period, dating = None, None
        section = [read_heading(text) for text in section_of(self._element)[-1:]]
        for heading in [column, line.name, *reversed(line.groups), *self._around, *section]:
            found = (
                heading.period(self._latest)
                if len(heading.years) < 2 or heading is column
                else None
            )
            shared = heading in self._around or heading in section
            if not found or (
                period
                and period.year
                and (found.year not in (0, period.year) or not (found.month or found.part))
            ):
                continue
            if period and period.year and not shared and heading is not column and found.year:
                continue
            if heading in section and period:
                continue
            period = period.filled_from(found) if period else found
            dating = heading if found.year and not dating else dating
        if period and not period.year and self._doc.year:
            period = replace(period, year=self._doc.year)
        return period, dating

    def _measure(self, line: _Line, at: int, content: Content) -> Measure:
        if not content.number:
            return Measure()
        near = [line.columns[at], line.unit, line.name, *reversed(line.groups)]
        far = [*self._around, *_introduction(self._element)]
        return measure_of(content.number, near, far, self._signs.get(at, ""))


def _introduction(element: Element) -> list[Heading]:
    """ "The table shows sales (in millions):" may stand in the prose above."""
    asides = re.findall(r"\([^()]{3,80}\)", " ".join([*element.section[-1:], element.neighbours]))
    return [
        h
        for aside in asides
        if (h := read_heading(aside)).stated.scale > 1 and not re.search(r"\d[\d.,]* ?[mb]", aside)
    ][:1]


def _heads_again(contents: Sequence[Content]) -> bool:
    texts = {content.text for content in contents}
    return (
        len(texts) == len(contents) and all(c.is_period for c in contents) and _run_of_years(texts)
    )


def _run_of_years(texts: set[str]) -> bool:
    years = {year for text in texts for year in read_heading(text).years}
    return len(years) > 1 and max(years) - min(years) == len(years) - 1


def _amount(found: tuple[Cell, Content] | None) -> Amount | None:
    number = found[1].number if found else None
    return Amount(number.value, number.step) if number else None
