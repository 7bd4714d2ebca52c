"""Facts from a table's cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from facts.cells import LONGEST_VALUE, Content
from facts.columns import read_columns
from facts.conventions import Conventions
from facts.headings import Heading, notes_for, read_heading, section_of, standing_of, support_of
from facts.measures import Measure, measure_of
from facts.rows import Line, read_lines, relate, under_the_corner
from language import standing
from language.marks import TICK
from language.periods import Period
from language.units import SCALE, is_money
from store.elements import Cell, Element, Location, Table
from store.facts import Fact, Label, Support
from store.geometry import Box
from store.grids import body_rows

LEAST_CONTENTS = 5
_SCALE_IN_PROSE = re.compile(rf"(?i)(?:\S+ )?\bin {SCALE}\b(?: of (?:U\.S\. )?\w+)?")


def table_facts(element: Element, table: Table, doc: Conventions) -> Iterator[Fact]:
    reader = _Reader(element, table, doc)
    if _is_a_list_of_contents(reader.lines):
        return
    for line in reader.lines:
        for at, (cell, content) in line.contents.items():
            words = len(read_heading(content.text).text.split())
            is_a_remark = at in reader.numeric and words > 3
            is_a_value = content.number or content.is_blank or (words and not is_a_remark)
            if is_a_value and 0 < len(content.text) <= LONGEST_VALUE:
                yield reader.fact(line, at, cell, content)
    yield from reader.ticked()


class _Reader:
    def __init__(self, element: Element, table: Table, doc: Conventions) -> None:
        self._element, self._doc = element, doc
        rows = body_rows(table)
        self._columns = columns = read_columns(table, rows, doc.mark)
        self.lines = list(read_lines(rows, columns, doc.mark))
        corner = columns.headings[0] if columns.of_labels else Heading()
        self._caption = read_heading(element.caption)
        self._over_all = [corner, read_heading(table.unit_line), self._caption]
        of_all = "" if under_the_corner(self.lines, corner) else corner.name
        self._title = " – ".join(
            dict.fromkeys(filter(None, [self._caption.text, of_all, columns.stray]))
        )
        # "Basic and diluted earnings" is the basis of some rows each, and they say which.
        own = standing.basis_in(" ".join(line.name.text for line in self.lines))
        mixed = not set(own).isdisjoint(standing.basis_in(self._title))
        self._title_of_all = "" if mixed else re.sub(r"\(including .*\)", "", self._title)
        actual = (heading for heading in columns.headings if not standing.AIM.search(heading.text))
        self._latest = max((year for heading in actual for year in heading.years), default=doc.year)
        # "The table shows sales (in millions):" may stand in the prose above.
        above = _SCALE_IN_PROSE.search(" ".join([*element.section[-1:], element.neighbours]))
        self._far = [*self._over_all, read_heading(above[0] if above else "")]
        self._signs = _column_signs(self.lines)
        self._far += [read_heading(doc.of_tables)] * any(map(is_money, self._signs.values()))
        stated = [heading.stated for heading in (*columns.headings, *self._far)]
        in_accounts = any(map(is_money, self._signs.values())) or any(
            is_money(each.unit) or (each.scale > 1 and not each.unit) for each in stated
        )
        relate(self.lines, in_accounts)
        self.numeric = columns.of_numbers
        # A total may leave out the unit that all the other rows give.
        of_rows = {line.name.stated.unit: line.name for line in self.lines if line.name.stated.unit}
        self._of_totals = list(of_rows.values()) if len(of_rows) == 1 else []

    def fact(self, line: Line, at: int, cell: Cell, content: Content) -> Fact:
        element, column = self._element, line.columns[at]
        period, dating = self._period(line, column)
        is_change = bool(standing.CHANGE_HEADING.search(column.text))
        if is_change and not period and self._latest:
            period = Period(self._latest)
        label = self._label(line, at, dating)
        own = " ".join([*label.groups[-1:], line.name.text, column.text])
        notes = notes_for([*cell.marks, *content.marks, *column.marks], element)
        support: dict[Support, bool] = {"adds_up": line.adds_up, "analyst": cell.repaired}
        fact = Fact(
            "cell",
            label,
            content.text,
            Location(cell.page, cell.box, element.locations[0].label),
            period=period,
            standing="struck_out" if cell.struck else standing_of(own, notes, period, self._doc),
            basis=standing.basis_in(f"{own} {self._title_of_all}"),
            is_total=line.is_total or column.name.lower().startswith("total"),
            is_change=is_change or _is_a_movement(line),
            notes=notes + notes_for([*line.name.marks, *self._caption.marks], element),
            support=(
                *(() if cell.repaired else support_of(element)),
                *(name for name, holds in support.items() if holds),
            ),
            headings=tuple(filter(None, [line.row.label, column.printed])),
        )
        near = [column, line.unit, line.name, *reversed(line.groups)]
        far = [*self._far, *self._of_totals * line.is_total]
        number, sign = content.number, self._signs.get(at, "")
        if number and not number.unit and (unit := _unit_of_other_years(line, at)):
            number = replace(number, unit=unit)
        measure = measure_of(number, near, far, sign) if number else Measure()
        return measure.fact(fact, self._doc)

    def ticked(self) -> Iterator[Fact]:
        """For each column of ticks, the rows that have one: "which sites have ISO 50001"."""
        for at in self._columns.of_values:
            lines = [each for each in self.lines if at in each.contents]
            ticked = [each for each in lines if each.contents[at][1].text == TICK]
            if ticked and all(len(each.contents[at][1].text) < 2 for each in lines):
                fact = self.fact(ticked[0], at, *ticked[0].contents[at])
                cells = [each.contents[at][0] for each in ticked]
                box = Box.around([cell.box for cell in cells if cell.page == fact.place.page])
                yield replace(
                    fact,
                    label=replace(fact.label, groups=(), row=self._columns.headings[0].name),
                    printed=", ".join(each.name.text for each in ticked),
                    place=replace(fact.place, box=box),
                    headings=fact.headings[1:],
                )

    def _label(self, line: Line, at: int, dating: Heading | None) -> Label:
        def name(heading: Heading) -> str:
            return heading.name if heading is dating else heading.text

        row = name(line.name) or "Total" * (line.is_total and not line.name.text)
        if at in self._columns.of_labels:
            row = read_heading(line.row.label).text
        elif re.search(r"\w{3}", line.unit.text):  # such as "employees" or "vs 2015"
            row = f"{row} ({line.unit.text})"
        groups = tuple(filter(None, map(name, line.groups)))
        return Label(section_of(self._element), self._title, groups, row, line.columns[at].name)

    def _period(self, line: Line, column: Heading) -> tuple[Period | None, Heading | None]:
        """From the nearest heading that gives a year. Others may add its quarter or its day."""
        section = map(read_heading, section_of(self._element)[-1:])
        others = [line.name, *reversed(line.groups), *self._over_all]
        headings = [column, *(each for each in (*others, *section) if len(each.years) < 2)]
        found = [(each, period) for each in headings if (period := each.period(self._latest))]
        dating, period = next(
            ((h, p) for h, p in found if p.year), (None, Period(self._doc.year or 0))
        )
        for heading, other in found:
            if not other.year or (other.year == period.year and heading in self._over_all):
                period = period.filled_from(other)
                dating = dating or heading
        return (period if found else None), dating


def _is_a_movement(line: Line) -> bool:
    under = not line.is_total and any(
        standing.MOVEMENTS.match(each.text) for each in line.groups[-1:]
    )
    return under or bool(standing.CHANGE_ROW.fullmatch(line.name.name))


def _is_a_list_of_contents(lines: Sequence[Line]) -> bool:
    """Page numbers: one unnamed column of small whole numbers that never fall."""
    cells = [
        (line.columns[at], c) for line in lines for at, (_, c) in line.contents.items() if c.number
    ]
    if (
        len(lines) < LEAST_CONTENTS
        or len(cells) > len(lines)
        or any(heading.years for heading, _ in cells)
    ):
        return False
    pages = [int(c.text) if re.fullmatch(r"\d{1,3}", c.text) else -1 for _, c in cells]
    return (
        bool(pages)
        and pages[0] >= 0
        and pages == sorted(pages)
        and not any(h.name for h, _ in cells)
    )


def _unit_of_other_years(line: Line, at: int) -> str:
    """A row may print its unit once, beside its first or its last year."""
    column = line.columns[at]
    alike = [
        (line.columns[other].periods, content.number.unit)
        for other, (_, content) in line.contents.items()
        if content.number and line.columns[other].years and line.columns[other].name == column.name
    ]
    if len(dict(alike)) < len(alike):  # such as an amount, and its share of sales beside it
        return ""
    units = {unit for _, unit in alike if unit}
    return min(units) if column.years and len(units) == 1 and not is_money(min(units)) else ""


def _column_signs(lines: Sequence[Line]) -> dict[int, str]:
    """Accounts print "$" beside some of a column's numbers only, and "%" beside its first."""
    signs: dict[int, str] = {}
    for line in lines:
        for at, (_, content) in line.contents.items():
            if content.number and not is_money(signs.get(at, "")):
                unit = content.number.unit
                signs[at] = unit if is_money(unit) else signs.get(at, unit * (unit == "%"))
    return signs
