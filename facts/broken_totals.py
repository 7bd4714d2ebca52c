"""Totals that are not the sum of their parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby

from facts.discrepancies import Discrepancy, is_firm
from facts.sums import MAX_PARTS, Amount, sums_in
from language import units
from language.standing import CHANGE_HEADING
from store.facts import Fact
from store.grids import TOTAL

MAX_COLUMNS = 24
MAX_UNSURE = 6
NEAR = 0.1  # of the total; a wider gap may mean an average, or parts that are not listed

_SOME_OF = re.compile(r"(?i)\W*(?:of which|thereof|including)\b")
_TAKEN_OFF = re.compile(r"(?i)less\b")

_Column = tuple[str, str, str]
_Row = dict[_Column, Fact]


def broken_totals(facts: Sequence[Fact]) -> Iterator[Discrepancy]:
    """In one document's facts, in reading order."""
    for _, of_table in groupby((f for f in facts if f.source == "cell"), lambda f: f.element_id):
        rows = _rows(list(of_table))
        columns = list(dict.fromkeys(c for row in rows for c, f in row.items() if _is_a_level(f)))
        for column in columns if len(columns) <= MAX_COLUMNS else []:
            yield from _in_column(rows, column, [other for other in columns if other != column])


def _in_column(rows: list[_Row], column: _Column, others: list[_Column]) -> Iterator[Discrepancy]:
    sums = _by_other_columns(rows, others) if others else {}
    # Shares are rounded, and may hide a small part that this column's own sum takes in.
    sound = sums_in([[_amount(row.get(column))] for row in rows], range(len(rows)))
    for total, parts in (_by_name(rows, column, others) | sums).items():
        unplaced = _unplaced(rows, column, [o for o in others if _amount(rows[total].get(o))])
        reach = range(min(total, min(parts) - 1), max(total, max(parts) + 1) + 1)
        unsure = sorted(unplaced.intersection(reach) - {total, *parts})
        cells = [rows[at].get(column) for at in (total, *sorted([*parts, *unsure]))]
        whole = [cell for cell in cells if cell and (_is_a_level(cell) or cell.is_blank)]
        if total in sound or len(whole) < len(cells) or len(unsure) > MAX_UNSURE:
            continue
        numbers = [fact for fact in whole if not fact.is_blank]
        if whole[0].is_blank or len(numbers) < 2:
            continue
        # A part may be a subtotal, so a row that is new this year can stand well above it.
        further = sorted(at for at in unplaced if at < reach.start)[-MAX_UNSURE:]
        spare = [rows[at][column] for at in (*further, *unsure)][-MAX_UNSURE:]
        gap = _least_gap(numbers[0], [rows[at][column] for at in parts], spare)
        if _is_broken(numbers, gap, rows[total], total in sums):
            yield Discrepancy("does_not_add_up", numbers)


def _unplaced(rows: list[_Row], column: _Column, others: list[_Column]) -> set[int]:
    """The other columns cannot tell whether a row that they leave blank is one of the parts."""
    return {
        at
        for at, row in enumerate(rows)
        if others and _amount(row.get(column)) and not any(_amount(row.get(o)) for o in others)
    }


def _least_gap(total: Fact, parts: list[Fact], unsure: list[Fact]) -> float:
    """Between the total and its parts, with or without each that may not be one."""
    gap = _printed(total).value - sum(_printed(fact).value for fact in parts)
    added = (some for n in range(len(unsure) + 1) for some in combinations(unsure, n))
    return min(abs(gap - sum(_printed(fact).value for fact in some)) for some in added)


def _rows(facts: list[Fact]) -> list[_Row]:
    rows: list[_Row] = []
    last = None
    for fact in facts:
        if not last or fact.place.box.x0 <= last.place.box.x0 or fact.label.row != last.label.row:
            rows.append({})
        heading = fact.headings[-1] if len(fact.headings) > 1 else ""
        rows[-1].setdefault((heading, fact.label.column, fact.standing), fact)
        last = fact
    return rows


def _is_a_level(fact: Fact) -> bool:
    """Or a row of changes in a column of levels, as in a statement of cash flows."""
    is_flow = fact.is_change and units.is_money(fact.unit)
    if is_flow and not CHANGE_HEADING.search(fact.headings[-1] if fact.headings else ""):
        fact = replace(fact, is_change=False)
    return is_firm(fact) and not units.is_rate(fact.unit)


def _by_other_columns(rows: list[_Row], columns: list[_Column]) -> dict[int, list[int]]:
    """Which rows are the sums of which, above them or below, as these columns have it."""
    amounts = [[_amount(row.get(column)) for column in columns] for row in rows]
    order = range(len(rows))
    return sums_in(amounts, order[::-1]) | sums_in(amounts, order)


def _amount(fact: Fact | None) -> Amount | None:
    return _printed(fact) if fact and _is_a_level(fact) else None


def _printed(fact: Fact) -> Amount:
    """As it is added. A column's digits add up, whatever scale a row's words were read to have."""
    scale = 1 if re.search(r"[^\W\d]", fact.printed) else fact.scale
    value = (fact.value or 0) / scale
    return Amount(-abs(value) if _TAKEN_OFF.match(fact.label.row) else value, fact.step / scale)


def _by_name(rows: list[_Row], column: _Column, others: list[_Column]) -> dict[int, list[int]]:
    """A plain list that ends in its one total, where no other column has a value."""
    sums = {}
    alone = [
        at
        for at, row in enumerate(rows)
        if column in row and not any(_amount(row.get(other)) for other in others)
    ]
    for _, run in groupby(enumerate(alone), lambda each: each[1] - each[0]):
        *parts, last = (at for _, at in run)
        facts = [rows[at][column] for at in (*parts, last)]
        is_plain = len({fact.label.groups for fact in facts}) == 1 and 1 < len(parts) < MAX_PARTS
        is_open = [f for f in facts if f.is_total] == facts[-1:]
        if is_plain and is_open and "adds_up" not in facts[-1].support:
            sums[last] = parts
    return sums


def _is_broken(numbers: list[Fact], gap: float, total_row: _Row, is_borne_out: bool) -> bool:
    total, size = numbers[0], abs(_printed(numbers[0]).value)
    rounding = sum(_printed(fact).step for fact in numbers) * 0.501
    if gap <= rounding or not TOTAL.search(total.label.row):
        return False
    if len({fact.unit for fact in numbers if fact.unit or not is_borne_out}) > 1:
        return False
    if not total.unit and any(abs(_printed(fact).value) > size for fact in numbers):
        return False  # as in a column of changes whose "%" stands far off
    is_near = gap <= NEAR * size
    if not is_borne_out:
        return is_near and len(numbers) > 2 and not any(fact.notes for fact in numbers)
    # A column of averages or shares does not add up as the others do.
    alike = [
        other for other in total_row.values() if other is not total and other.unit == total.unit
    ]
    # With one part, or parts "of which", a wide gap is something that is not listed.
    if len(numbers) == 2 or any(_SOME_OF.match(fact.label.row) for fact in numbers):
        return is_near and bool(alike)
    return any(is_near or other.label.column == total.label.column for other in alike)
