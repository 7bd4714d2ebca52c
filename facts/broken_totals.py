"""Totals that are not the sum of their parts."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from facts.discrepancies import Discrepancy, is_firm
from facts.sums import MAX_PARTS, Amount, sums_in
from language import units
from store.facts import Fact
from store.grids import TOTAL

MAX_COLUMNS = 12
LONE_GAP = 0.1  # with no other column to go by, a wider gap may be parts that are not listed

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
        cells = [rows[at].get(column) for at in (total, *parts)]
        whole = [cell for cell in cells if cell and (_is_a_level(cell) or cell.is_blank)]
        reach = range(min(total, min(parts) - 1), max(total, max(parts) + 1) + 1)
        is_known = len(whole) == len(cells) and unplaced.isdisjoint(reach)
        if is_known and _is_broken(whole, rows[total], bool(others)):
            yield Discrepancy("does_not_add_up", [fact for fact in whole if not fact.is_blank])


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


def _is_broken(cells: list[Fact], total_row: _Row, is_borne_out: bool) -> bool:
    total, *parts = cells
    numbers = [fact for fact in cells if not fact.is_blank]
    if total.is_blank or len(numbers) < 3 or len({fact.unit for fact in numbers}) > 1:
        return False
    gap = abs((total.value or 0) - sum(part.value or 0 for part in parts))
    if gap <= sum(fact.step for fact in numbers) / 2 * 1.001 or not TOTAL.search(total.label.row):
        return False
    if not is_borne_out:
        return gap <= LONE_GAP * abs(total.value or 0) and not any(fact.notes for fact in cells)
    # A column of averages or shares does not add up as the others do.
    alike = (other for other in total_row.values() if other is not total)
    return any((o.unit, o.label.column) == (total.unit, total.label.column) for o in alike)
