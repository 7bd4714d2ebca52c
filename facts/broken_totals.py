"""Totals that are not the sum of their parts."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

from facts.discrepancies import Discrepancy, is_firm
from facts.sums import MAX_PARTS, Amount, sums_in
from language import units
from store.facts import Fact
from store.grids import TOTAL

MAX_COLUMNS = 12
MAX_UNSURE = 6
NEAR = 0.1  # of the total; a wider gap may mean an average, or parts that are not listed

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
    # The other columns cannot tell whether a row that they leave blank is one of the parts.
    unplaced = {
        at
        for at, row in enumerate(rows)
        if others and _amount(row.get(column)) and not any(_amount(row.get(o)) for o in others)
    }
    for total, parts in (_by_other_columns(rows, others) if others else _by_name(rows)).items():
        reach = range(min(total, min(parts) - 1), max(total, max(parts) + 1) + 1)
        unsure = sorted(unplaced.intersection(reach))
        cells = [rows[at].get(column) for at in (total, *sorted([*parts, *unsure]))]
        whole = [cell for cell in cells if cell and (_is_a_level(cell) or cell.is_blank)]
        if len(whole) < len(cells) or whole[0].is_blank or len(unsure) > MAX_UNSURE:
            continue
        numbers = [fact for fact in whole if not fact.is_blank]
        gap = _least_gap(numbers, [rows[at][column] for at in unsure])
        if _is_broken(numbers, gap, rows[total], bool(others)):
            yield Discrepancy("does_not_add_up", numbers)


def _least_gap(numbers: list[Fact], unsure: list[Fact]) -> float:
    """Between the total and its parts, with or without each that may not be one."""
    total, *parts = (fact.value or 0 for fact in numbers)
    left_out = (some for n in range(len(unsure) + 1) for some in combinations(unsure, n))
    return min(abs(total - sum(parts) + sum(f.value or 0 for f in some)) for some in left_out)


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
    return is_firm(fact) and not units.is_rate(fact.unit)


def _by_other_columns(rows: list[_Row], columns: list[_Column]) -> dict[int, list[int]]:
    """Which rows are the sums of which, above them or below, as these columns have it."""
    amounts = [[_amount(row.get(column)) for column in columns] for row in rows]
    order = range(len(rows))
    return sums_in(amounts, order[::-1]) | sums_in(amounts, order)


def _amount(fact: Fact | None) -> Amount | None:
    return Amount(fact.value or 0, fact.step) if fact and _is_a_level(fact) else None


def _by_name(rows: list[_Row]) -> dict[int, list[int]]:
    """A plain list that ends in its one total."""
    facts = [fact for row in rows for fact in row.values()]
    totals = [fact for fact in facts if fact.is_total]
    is_plain = len({fact.label.groups for fact in facts}) == 1 and 2 < len(rows) <= MAX_PARTS
    is_open = is_plain and totals == facts[-1:] and "adds_up" not in totals[0].support
    return {len(rows) - 1: list(range(len(rows) - 1))} if is_open else {}


def _is_broken(numbers: list[Fact], gap: float, total_row: _Row, is_borne_out: bool) -> bool:
    total = numbers[0]
    if len(numbers) < 3 or len({fact.unit for fact in numbers}) > 1:
        return False
    if gap <= sum(fact.step for fact in numbers) * 0.501 or not TOTAL.search(total.label.row):
        return False
    if not total.unit and any(abs(f.value or 0) > abs(total.value or 0) for f in numbers):
        return False  # as in a column of changes whose "%" stands far off
    is_near = gap <= NEAR * abs(total.value or 0)
    if not is_borne_out:
        return is_near and not any(fact.notes for fact in numbers)
    # A column of averages or shares does not add up as the others do.
    alike = [
        other for other in total_row.values() if other is not total and other.unit == total.unit
    ]
    return any(is_near or other.label.column == total.label.column for other in alike)
