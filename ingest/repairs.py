"""Laying analysts' repairs over an element as it was read."""

from collections.abc import Sequence
from dataclasses import replace

from ingest.charts.markdown import chart_markdown
from store.elements import Cell, Chart, Element, Point, Table
from store.geometry import Box
from store.grids import grid, table_markdown
from store.repairs import Repair

SAME_PLACE = 0.6  # of the smaller box


def apply_repairs(element: Element, repairs: Sequence[Repair]) -> tuple[Element, list[Repair]]:
    """The element with each repair that has a place in it, in their order, and those repairs."""
    applied = []
    for repair in repairs:
        places = (place.box for place in element.locations if place.page == repair.page)
        is_here = repair.kind == element.kind and any(_meet(box, repair.box) for box in places)
        if is_here and (repaired := _applied(element, repair)):
            element = repaired
            applied.append(repair)
    return element, applied


def cell_at(table: Table, row: int, column: int) -> Cell | None:
    """An empty place gives a cell with no text, boxed where its row and its column cross."""
    rows = grid(table)
    if not (0 <= row < len(rows) and 0 <= column < len(rows[0])):
        return None
    if found := rows[row][column]:
        return found
    beside = [cell for cell in rows[row] if cell]
    over = [line[column] for line in rows]
    above = [cell for cell in over if cell]
    if not (beside and above):
        return None
    across, down = min(beside, key=lambda c: c.row_span), min(above, key=lambda c: c.column_span)
    box = Box(down.box.x0, across.box.y0, down.box.x1, across.box.y1)
    return Cell(row, column, "", box, across.page)


def _applied(element: Element, repair: Repair) -> Element | None:
    if repair.target == "title":
        return replace(element, caption=repair.now)
    if element.table:
        table = _repaired_table(element.table, repair)
        return replace(element, table=table, markdown=table_markdown(table)) if table else None
    old = element.chart or Chart("infographic", [])
    if not (chart := _repaired_chart(old, repair)):
        return None
    words = element.markdown.removeprefix(chart_markdown(old)).strip()
    markdown = "\n\n".join(filter(None, [chart_markdown(chart), words]))
    no_data = "" if chart.points else element.no_data
    return replace(element, chart=chart, markdown=markdown, no_data=no_data)


def _repaired_table(table: Table, repair: Repair) -> Table | None:
    if repair.target == "unit":
        return replace(table, unit_line=repair.now)
    if not (old := _cell_of(table, repair)):
        return None
    new = replace(old, text=repair.now, struck=False, repaired=True)
    others = (cell for cell in table.cells if (cell.row, cell.column) != (old.row, old.column))
    return replace(table, cells=sorted([*others, new], key=lambda c: (c.row, c.column)))


def _cell_of(table: Table, repair: Repair) -> Cell | None:
    """None if the cell is gone, or has been parted from or joined with another."""

    def is_there(cell: Cell) -> bool:
        return cell.page == repair.page and _meet(cell.box, repair.box)

    numbered = cell_at(table, *repair.position) if repair.position else None
    if numbered and is_there(numbered) and numbered.text in (repair.was, repair.now):
        return numbered
    there = list(filter(is_there, table.cells))
    if not there:  # perhaps an empty place, in a table that has gained or lost rows
        rows = {c.row for c in table.cells if c.page == repair.page and _level(c.box, repair.box)}
        width = max((cell.column + cell.column_span for cell in table.cells), default=0)
        places = (cell_at(table, row, column) for row in rows for column in range(width))
        there = [cell for cell in places if cell and is_there(cell)]
    alike = [cell for cell in there if cell.text in (repair.was, repair.now)]
    if len(there) == 1 and not alike and len(there[0].text.split()) <= len(repair.was.split()):
        return there[0]
    return alike[0] if len(alike) == 1 else None


def _repaired_chart(chart: Chart, repair: Repair) -> Chart | None:
    if repair.target == "unit":
        points = [
            replace(point, unit=repair.now, repaired=True)
            if repair.series in (None, point.series)
            else point
            for point in chart.points
        ]
        return replace(chart, points=points) if any(p.repaired for p in points) else None
    new, at = repair.new_point, _point_of(chart, repair.old_point)
    if at is None and new:  # what a new reader finds of its own gives way to the analyst's
        same = (n for n, point in enumerate(chart.points) if _names(point) == _names(new))
        at = next(same, len(chart.points))
    if at is None:
        return None
    return replace(
        chart, points=[*chart.points[:at], *filter(None, [new]), *chart.points[at + 1 :]]
    )


def _point_of(chart: Chart, old: Point | None) -> int | None:
    if old is None:
        return None
    named = {at for at, point in enumerate(chart.points) if _names(point) == _names(old)}
    there = {at for at, point in enumerate(chart.points) if _meet(point.box, old.box)}
    valued = {at for at in there if chart.points[at].value == old.value}
    return next((min(found) for found in (named & there, valued, named) if len(found) == 1), None)


def _names(point: Point) -> tuple[str, str]:
    return point.series, point.category


def _meet(first: Box, second: Box) -> bool:
    shared = first.overlap(second)
    return first == second or (shared > 0 and shared >= SAME_PLACE * min(first.area, second.area))


def _level(first: Box, second: Box) -> bool:
    return first.y0 <= second.centre[1] <= first.y1
