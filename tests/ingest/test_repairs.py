"""A repair finds its place in a new reading, or says that it has none."""

from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.repairs import apply_repairs, cell_at
from store.elements import Cell, Chart, Element, Location, Point, Table
from store.geometry import WHOLE_PAGE, Box
from store.repairs import Repair

NOW = datetime.now(UTC)
ROWS = [["Site", "2023", "2024"], ["Corve", "15", "I7"], ["Aldmoor", "", "40"]]


def table(rows, skipped=0, shift=0.0):
    """The same print, of which a reader takes all but the first rows, a little to one side."""
    cells = [
        Cell(y - skipped, x, text, Box(x / 4 + shift, y / 8, (x + 1) / 4 + shift, (y + 1) / 8), 1)
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
        if text and y >= skipped
    ]
    return Element("table", [Location(1, WHOLE_PAGE)], "", table=Table(cells))


def of_cell(element, row, column, text):
    cell = cell_at(element.table, row, column)
    return Repair("cell", "table", 1, cell.box, cell.text, text, "", NOW, (row, column))


@settings(derandomize=True, max_examples=60)
@given(st.integers(1, 2), st.integers(0, 2), st.floats(-0.05, 0.05))
def test_a_repair_follows_its_cell_when_rows_are_numbered_otherwise(row, column, shift):
    repair = of_cell(table(ROWS), row, column, "mended")
    repaired, applied = apply_repairs(table(ROWS, 1, shift), [repair])
    changed = [(c.row, c.column, c.text) for c in repaired.table.cells if c.repaired]
    assert (changed, applied) == ([(row - 1, column, "mended")], [repair])


def test_a_repair_is_not_laid_over_a_cell_that_has_been_joined_with_another():
    joined = table(ROWS)
    joined.table.cells[4:6] = [Cell(1, 1, "15 17", Box(0.25, 0.125, 0.75, 0.25), 1, 1, 2)]
    assert apply_repairs(joined, [of_cell(table(ROWS), 1, 2, "17")]) == (joined, [])


def test_an_added_point_takes_the_place_of_one_that_a_new_reader_finds():
    added = Point("Water", "2024", 17, WHOLE_PAGE, repaired=True)
    repair = Repair("point", "figure", 1, WHOLE_PAGE, "", "17", "", NOW, new_point=added)
    found = [Point("Water", year, 16, Box(0.1, 0.1, 0.2, 0.2)) for year in ("2023", "2024")]
    figure = Element("figure", [Location(1, WHOLE_PAGE)], "", chart=Chart("bar", found))
    assert apply_repairs(figure, [repair])[0].chart.points == [found[0], added]
