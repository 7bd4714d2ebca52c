from store.elements import Cell, Table
from store.geometry import WHOLE_PAGE
from store.grids import body_rows, column_labels, table_markdown


def cell(row, column, text, **spans):
    return Cell(row, column, text, WHOLE_PAGE, 1, **spans)


TABLE = Table(
    [
        cell(0, 0, "Item", row_span=2),
        cell(0, 1, "Year", column_span=2),
        *(cell(1, 1, "2023"), cell(1, 2, "2024")),
        cell(2, 0, "Assets:"),
        *(cell(3, 0, "Cash | bank"), cell(3, 1, "(12)"), cell(3, 2, "15")),
        *(cell(4, 0, "Total assets"), cell(4, 1, "1"), cell(4, 2, "2")),
        *(cell(5, 0, "Debt"), cell(5, 2, "9")),
    ],
    header_rows=2,
)


def test_spanning_headers_reach_each_column():
    assert column_labels(TABLE) == ["Item", "Year 2023", "Year 2024"]


def test_a_group_ends_with_its_total():
    assert [row.groups for row in body_rows(TABLE)] == [(), ("Assets:",), ("Assets:",), ()]


def test_markdown_keeps_values_in_their_columns():
    lines = table_markdown(TABLE).splitlines()
    assert (lines[3], lines[5]) == ("| Cash \\| bank | (12) | 15 |", "| Debt |  | 9 |")
