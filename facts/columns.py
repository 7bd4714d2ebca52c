"""What each column of a table is for, and what its heading says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from facts.cells import Content, read_cell
from facts.headings import Heading, read_heading
from language import standing
from language.quantities import DecimalMark
from store.elements import Table
from store.grids import Row, cell_markdown, grid

MOSTLY = 0.5
_OF_UNITS = re.compile(r"(?i)\b(?:units?(?: of measure\w*)?|uom|einheit|unité)$")
_OF_REFERENCES = re.compile(r"(?i)notes?|pages?|ref(?:erence)?s?\.?")
_A_MULTIPLE = re.compile(r"\D{0,4}1(?:0|00)?(?:[, ]000 ?\D| (?:m|b|tr)illion)")
_SAYS_NOTHING = re.compile(r"(?i)(?:\W|\d{1,2}\b|results?|actuals?|values?|amounts?|pro forma)*")


@dataclass(frozen=True)
class Columns:
    headings: list[Heading]
    of_labels: list[int]  # those that name the rows
    of_units: int | None
    of_values: list[int]
    of_numbers: set[int]
    stray: str = ""  # words of the title that stand over one year's column


def read_columns(table: Table, rows: Sequence[Row], mark: DecimalMark) -> Columns:
    cells = grid(table)
    headings = [
        read_heading(" ".join(dict.fromkeys(cell_markdown(c) for c in column if c and c.text)))
        for column in zip(*cells[: table.header_rows] or [[None] * len(cells[0])], strict=True)
    ]
    contents = [_filled(rows, at, mark) for at in range(len(headings))]
    units = next(
        (at for at in range(1, len(headings)) if _holds_units(headings[at], contents[at])), None
    )
    others = [at for at in range(len(headings)) if at != units]
    numbers = {at for at in others if _holds_numbers(contents[at])}
    # A year may be spread over the column of names beside its own.
    worded = {
        at for at in others if at < min(numbers - {0}, default=0) and _holds_words(contents[at])
    }
    numeric = (
        at for at in others[1:] if at in numbers or (headings[at].years and at not in worded)
    )
    labels = others[: others.index(next(numeric, others[1]))] if others[1:] else []
    values = [
        at
        for at in others[bool(labels) :]
        if not _OF_REFERENCES.fullmatch(headings[at].text)
        and (at not in labels or headings[at].name)
    ]
    return _years_alike(Columns(headings, labels, units, values, numbers))


def _filled(rows: Sequence[Row], at: int, mark: DecimalMark) -> list[Content]:
    cells = (row.cells[at] for row in rows if not row.is_heading)
    contents = (read_cell(cell.text, mark) for cell in cells if cell)
    return [content for content in contents if not content.is_blank]


def _holds_numbers(contents: Sequence[Content]) -> bool:
    return sum(bool(c.number) and not c.is_period for c in contents) > MOSTLY * len(contents)


def _holds_words(contents: Sequence[Content]) -> bool:
    return sum(not c.number and len(c.text.split()) > 2 for c in contents) > MOSTLY * len(contents)


def _holds_units(heading: Heading, contents: Sequence[Content]) -> bool:
    """ "1,000 tonnes" is a unit in a column that has no year and repeats itself."""
    repeats = not heading.years and len({each.text for each in contents}) < len(contents)
    worded = [c for c in contents if not c.number or (repeats and _A_MULTIPLE.match(c.text))]
    if _OF_UNITS.search(heading.text) or not heading.text:
        return len(worded) == len(contents) > 0 and (bool(heading.text) or _are_units(worded, 0))
    return _are_units(worded, MOSTLY * len(contents))


def _are_units(contents: Sequence[Content], more_than: float) -> bool:
    headings = (read_heading(content.text) for content in contents)
    return (
        sum(not h.text or (bool(h.stated.unit) and len(h.text.split()) < 2) for h in headings)
        > more_than
    )


def _years_alike(columns: Columns) -> Columns:
    """One column for each year is one measure, though a line above may have been given to one."""
    headings = list(columns.headings)
    years = [
        at
        for at in columns.of_values
        if len(headings[at].years) == 1 and not standing.SETS_APART.search(headings[at].text)
    ]
    names = {
        at: headings[at].name for at in years if not _SAYS_NOTHING.fullmatch(headings[at].name)
    }
    one_each = len({headings[at].period(None) for at in years}) == len(years) > 1
    stray = ""
    if one_each and len(names) < len(years):
        stray = " ".join(dict.fromkeys(names.values()))
        names = {}
    for at in years:
        alike = [headings[other].stated for other in years if names.get(other) == names.get(at)]
        stated = {(each.unit, each.scale): each for each in alike if each.unit or each.scale > 1}
        shared = (
            next(iter(stated.values())) if len(stated) == 1 and one_each else headings[at].stated
        )
        headings[at] = replace(headings[at], name=names.get(at, ""), stated=shared)
    return replace(columns, headings=headings, stray=stray)
