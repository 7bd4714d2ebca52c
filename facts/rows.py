"""A table's rows of values, each with its name and the rows that it stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from facts.cells import Content, read_cell
from facts.columns import Columns
from facts.headings import Heading, read_heading
from facts.sums import Amount, sums_in
from language import standing
from language.quantities import DecimalMark
from language.words import stems_of
from store.elements import Cell
from store.grids import Row, cell_markdown

AS_DISTINCT = 0.7  # of label columns, one that repeats itself more than this heads groups of rows
_OF_WHICH = re.compile(r"(?i)\W*(?:(?:out )?of which|thereof|from which|including|davon|dont)\b")
# It heads half a balance sheet, and would make every debt a kind of equity.
_BOTH_SIDES = re.compile(r"(?i)\W*(?:liabilities\W.{0,60}equity|equity and liabilities)\W*")


@dataclass
class Line:
    row: Row
    name: Heading
    groups: list[Heading]
    unit: Heading
    columns: list[Heading]
    contents: dict[int, tuple[Cell, Content]]
    is_total: bool = False
    adds_up: bool = False


def read_lines(rows: Sequence[Row], columns: Columns, mark: DecimalMark) -> Iterator[Line]:
    distinct = {
        at: len({cell.text for row in rows if (cell := row.cells[at]) and cell.text})
        for at in columns.of_labels
    }
    naming = [at for at, count in distinct.items() if count >= AS_DISTINCT * max(distinct.values())]
    headings = columns.headings
    for row in rows:
        own = ((at, row.cells[at]) for at in columns.of_values)
        contents = {at: (c, read_cell(c.text, mark)) for at, c in own if c and c.column == at}
        filled = {at: content for at, (_, content) in contents.items() if not content.is_blank}
        if _is_a_run_of_years(list(filled.values())):  # the header again, for the rows below
            headings = [
                read_heading(filled[at].text) if at in filled else h
                for at, h in enumerate(headings)
            ]
        elif filled:
            texts = {at: cell_markdown(c) for at in distinct if (c := row.cells[at]) and c.text}
            names = [text for at, text in texts.items() if at in naming] or [*texts.values()][-1:]
            groups = [text for text in (*row.groups, *texts.values()) if text not in names]
            groups = [text for text in groups if not _BOTH_SIDES.fullmatch(text)]
            unit = row.cells[columns.of_units] if columns.of_units else None
            yield Line(
                row,
                read_heading(" – ".join(dict.fromkeys(names))),
                list(map(read_heading, dict.fromkeys(groups))),
                read_heading(unit.text if unit else ""),
                headings,
                contents,
                row.is_total,
            )


def relate(lines: Sequence[Line], in_accounts: bool) -> None:
    """Finds totals by their sums, and puts parts under their whole however the rows are set."""
    headings = lines[0].columns if lines else []
    levels = [at for at, heading in enumerate(headings) if not _is_of_changes(heading)]
    amounts = [[_amount(line.contents.get(at)) for at in levels] for line in lines]
    of_which = dict(_of_which(lines))
    every_line = range(len(lines))
    main_lines = [at for at in every_line if at not in of_which]
    for total, parts in (sums_in(amounts, main_lines) | sums_in(amounts, every_line)).items():
        lines[total].is_total = True
        if not lines[total].row.stub:  # with no label, only its parts say what it is the total of
            lines[total].groups = [g for g in lines[total].groups if g in lines[parts[0]].groups]
        for at in (total, *parts):
            lines[at].adds_up = True
    from_above = sums_in(amounts, main_lines[::-1]) | sums_in(amounts, every_line[::-1])
    for total, parts in from_above.items():
        whole = lines[total]
        # Income less costs is profit, which does not make them its parts.
        if whole.row.is_total or not in_accounts:
            whole.is_total = whole.adds_up = True
            for line in lines[total + 1 : max(parts) + 1]:
                line.adds_up = True
                _put_under(line, whole)
    for part, whole_at in of_which.items():
        line, whole = lines[part], lines[whole_at]
        line.groups = [*whole.groups, *(each for each in line.groups if each not in whole.groups)]
        _put_under(line, whole)
        if not (line.unit.printed or line.name.stated.unit):
            line.unit = replace(whole.unit, text="")


def under_the_corner(lines: Sequence[Line], corner: Heading) -> bool:
    """ "Scope 1" in the corner heads only the first rows, if "Scope 2" heads the next."""

    def family(heading: Heading) -> set[str]:
        return {stem.rstrip("0123456789") for stem in stems_of(heading.name)}

    first = list(takewhile(lambda line: not line.groups, lines))
    if not 0 < len(first) < len(lines):
        return False
    peer = lines[len(first)].groups[0]
    is_within = set(stems_of(corner.name)) <= set(stems_of(peer.name))
    if is_within or 2 * len(family(corner) & family(peer)) < len(family(corner)):
        return False
    for line in first:
        line.groups.append(corner)
    return True


def _of_which(lines: Sequence[Line]) -> Iterator[tuple[int, int]]:
    """Each part with its whole. A list says "of which" once, and goes on in lower case."""
    main = above = None
    is_listing = False
    for at, line in enumerate(lines):
        name = line.name.text
        if _OF_WHICH.match(name):
            is_listing = above is not None
            yield from [(at, above)] if above is not None else []
        elif is_listing and main is not None and name[:1].islower() and not name[1:2].isupper():
            above = at
            yield at, main
        else:
            main, above, is_listing = None if name[:1].islower() else at, at, False


def _is_of_changes(heading: Heading) -> bool:
    return any(words.search(heading.text) for words in (standing.CHANGE, standing.CHANGE_HEADING))


def _put_under(line: Line, whole: Line) -> None:
    if all(group.text != whole.name.text for group in line.groups):
        line.groups.insert(len(whole.groups), whole.name)


def _is_a_run_of_years(contents: Sequence[Content]) -> bool:
    if not all(each.is_period for each in contents):
        return False
    years = {year for each in contents for year in read_heading(each.text).years}
    return len(years) == len(contents) > 1 and max(years) - min(years) == len(years) - 1


def _amount(found: tuple[Cell, Content] | None) -> Amount | None:
    number = found[1].number if found else None
    return Amount(number.value, number.step) if number else None
