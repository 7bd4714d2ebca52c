"""What a table's parts mean: titles, header trees, row groups, and where one table ends."""

import random

import pytest

from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Region, Token
from ingest.tables.read import read_table
from ingest.tables.split import split_table
from store.geometry import Rect
from store.grids import body_rows, column_paths, row_texts
from tests.ingest.pages import (
    all_text,
    new_page,
    of_kind,
    paragraph,
    read,
    right_aligned,
    ruled_table,
    scan_of,
)

SIZE, PITCH = 8, 16
YEARS = ["", "2023", "2024"]


def set_rows(page, top, body, left=60, edges=(330, 400), ruled=True):
    """A label that starts with spaces is set in, and a row whose label starts with * is bold."""
    for at, (label, *values) in enumerate(body):
        y, font = top + PITCH * at, "hebo" if label.startswith("*") else "helv"
        indent = 5 * (len(label) - len(label.lstrip()))
        page.insert_text((left + indent, y), label.lstrip("* "), fontname=font, fontsize=SIZE)
        for edge, value in zip(edges, values, strict=False):
            right_aligned(page, edge, y, value, font, SIZE)
        if ruled:
            page.draw_line((left, y + 5), (edges[-1], y + 5), width=0.3)


def figures(*labels):
    return [[label, f"{1200 + 37 * at:,}", f"{940 + 11 * at}"] for at, label in enumerate(labels)]


def tables_of(document, folder):
    return of_kind(read(document, folder)[1], "table")


def rows(element):
    return [row_texts(row) for row in body_rows(element.table)]


def groups(element):
    return {row.label: row.groups for row in body_rows(element.table) if not row.is_heading}


@pytest.mark.parametrize("scanned", [False, True])
def test_a_title_within_the_frame_is_no_heading_and_a_note_is_no_row(tmp_path, scanned):
    document, page = new_page(height=420)
    paragraph(page, 60)
    title = "Greenhouse gas emissions by scope in absolute terms for all regions"
    page.insert_text((60, 184), title, fontname="hebo", fontsize=9)
    page.draw_line((60, 189), (400, 189), width=0.8)
    body = figures("Direct", "Indirect", "Value chain")
    set_rows(page, 200, [["*Metric", "FY23", "FY24"], *body])
    page.insert_text((60, 263), "Note: leased sites were left out for lack of data.", fontsize=7)
    (table,) = tables_of(scan_of(page, dpi=200)[0] if scanned else document, tmp_path)
    assert table.caption == title and rows(table) == body
    assert column_paths(table.table) == [("Metric",), ("FY23",), ("FY24",)]
    assert table.notes[0].startswith("Note: leased sites")


def test_the_caption_is_the_heading_without_the_paragraph_under_it(tmp_path):
    document, page = new_page()
    page.insert_text((60, 100), "Key figures", fontname="hebo", fontsize=16)
    paragraph(page, 112, "These figures cover all sites. They were reviewed by the board.")
    page.insert_text((60, 152), "(in thousands)", fontsize=SIZE)
    set_rows(page, 170, [YEARS, *figures("Sales", "Costs", "Tax")])
    elements = read(document, tmp_path)[1]
    (table,) = of_kind(elements, "table")
    assert (table.caption, table.table.unit_line) == ("Key figures", "(in thousands)")
    assert "reviewed by the board" in all_text(of_kind(elements, "text"))


@pytest.mark.parametrize("column", [0, 1, 2], ids=["left", "centred", "right"])
@pytest.mark.parametrize("ruled", [False, True])
def test_years_cover_their_columns_and_a_cut_word_stays_in_its_own(tmp_path, page, column, ruled):
    edges = [240 + 55 * at for at in range(6)]
    for at, year in enumerate(("2023", "2024")):
        right_aligned(page, edges[3 * at + column], 166, year, "hebo", SIZE)
        right_aligned(page, edges[3 * at + 1], 180, "Non-", "hebo", SIZE)
        if ruled:
            page.draw_line((edges[3 * at] - 45, 170), (edges[3 * at + 2], 170), width=0.4)
    set_rows(page, 190, [["*", *["Owner", "Owner", ""] * 2]], edges=edges, ruled=False)
    body = [[name, *(f"{at + 3}{n}.5" for n in range(6))] for at, name in enumerate("ABCD")]
    set_rows(page, 200, [["*Site", *["Run", "Run", "Total"] * 2], *body], edges=edges)
    (table,) = tables_of(page.parent, tmp_path)
    leaves = ["Owner Run", "Non-Owner Run", "Total"]
    assert column_paths(table.table)[1:] == [(y, leaf) for y in ("2023", "2024") for leaf in leaves]


def test_two_lines_of_periods_are_one_header(tmp_path, page):
    edges, body = (300, 370, 450), [[name, "410", "380", "8%"] for name in ("Oil", "Gas", "Coal")]
    set_rows(page, 190, [["*", "Fiscal", "Fiscal", "% Change"]], edges=edges, ruled=False)
    set_rows(page, 200, [["*", "2024", "2023", "2024-2023"], *body], edges=edges)
    (table,) = tables_of(page.parent, tmp_path)
    assert rows(table) == body
    assert column_paths(table.table)[1] == ("Fiscal 2024",)


def test_groups_follow_indent_and_wording_and_end_where_they_should(tmp_path, page):
    body = [
        *figures("Scope 1"),
        ["Scope 2"],
        *figures("  Market", "  Location", "Scope 3", "Fuel sold", "of which diesel"),
        *figures("    Total emissions"),
    ]
    set_rows(page, 200, [YEARS, *body])
    (table,) = tables_of(page.parent, tmp_path)
    assert groups(table) == {
        **dict.fromkeys(["Scope 1", "Scope 3", "Fuel sold"], ()),
        **dict.fromkeys(["Market", "Location"], ("Scope 2",)),
        "of which diesel": ("Fuel sold",),
        "Total emissions": (),
    }
    assert [row.label for row in body_rows(table.table) if row.is_total] == ["Total emissions"]


def test_bold_rows_head_the_plain_ones_after_them(tmp_path, page):
    set_rows(page, 200, [YEARS, *figures("*Europe", "Lund", "Graz", "*Asia", "Pune")])
    (table,) = tables_of(page.parent, tmp_path)
    assert (groups(table)["Graz"], groups(table)["Pune"]) == (("Europe",), ("Asia",))


@pytest.mark.parametrize(
    ("labels", "parent"),
    [(("Intake", "Rivers", "Wells"), ("Intake",)), (("Revenue", "Costs", "Gross profit"), ())],
)
def test_a_sum_heads_its_parts_but_not_what_is_left_of_it(tmp_path, page, labels, parent):
    values = [("5,412", "4,980"), ("3,200", "2,870"), ("2,212", "2,110"), ("77", "81")]
    body = [[label, *row] for label, row in zip((*labels, "Sites"), values, strict=True)]
    set_rows(page, 200, [YEARS, *body])
    (table,) = tables_of(page.parent, tmp_path)
    assert list(groups(table).values()) == [(), parent, parent, ()]


def test_a_label_centred_beside_two_rows_names_both(tmp_path, page):
    set_rows(page, 200, [["Measure", "2023", "2024"]])
    set_rows(page, 216, figures("Women", "Men", "Women", "Men"), left=180, ruled=False)
    for y, label in ((200, "Gender"), (224, "Hires"), (256, "Leavers")):
        page.insert_text((180 if y == 200 else 60, y), label, fontsize=SIZE)
    (table,) = tables_of(page.parent, tmp_path)
    pairs = [[label, gender] for label in ("Hires", "Leavers") for gender in ("Women", "Men")]
    assert [row[:2] for row in rows(table)] == pairs


def test_figures_with_spaces_and_a_row_of_years_are_rows(tmp_path, page):
    body = [["Energy", "1 052 310", "7 885 626"], ["Base year", "2019", "2019"], *figures("Water")]
    set_rows(page, 200, [YEARS, *body])
    assert [rows(table) for table in tables_of(page.parent, tmp_path)] == [body]


def test_a_list_of_terms_has_no_header_and_leaves_out_the_tabs_beside_it(tmp_path, page):
    body = [["Population", "As forecast"], ["Carbon price", "Rises"], ["Coal", "Peaks early"]]
    for at, (term, meaning) in enumerate(body):
        page.insert_text((380, 200 + 20 * at), term, fontname="hebo", fontsize=SIZE)
        page.insert_text((480, 200 + 20 * at), meaning, fontsize=SIZE)
        page.draw_line((380, 207 + 20 * at), (560, 207 + 20 * at), width=0.4)
    page.insert_text((580, 190), "Risk management", fontsize=SIZE, rotate=270)
    (table,) = tables_of(page.parent, tmp_path)
    assert table.table.header_rows == 0 and rows(table) == body


def test_twin_tables_part_and_keep_their_titles(tmp_path, page):
    body = figures("Lund", "Graz", "Pune", "Oslo")
    for left, title in ((60, "Water use (ML)"), (290, "Energy use (GWh)")):
        page.insert_text((left, 182), title, fontsize=9)
        set_rows(page, 200, [YEARS, *body], left, edges=(left + 140, left + 205))
    tables = tables_of(page.parent, tmp_path)
    assert [(t.caption, rows(t)) for t in tables] == [
        ("Water use (ML)", body),
        ("Energy use (GWh)", body),
    ]


def test_each_banner_starts_a_table_and_is_its_first_row(tmp_path, page):
    parts = [["Rail", "9.3"], ["Road", "7.1"], ["Ships", "2.5"]]
    for top, name in ((200, "Upstream"), (292, "Downstream")):
        page.draw_rect((58, top - 10, 402, top + 5), color=None, fill=(0.7, 0.8, 1))
        set_rows(page, top, [[name, "18.9 Mt"], ["*Source", "Mt"], *parts], edges=(400,))
    tables = tables_of(page.parent, tmp_path)
    assert [rows(t) for t in tables] == [
        [[n, "18.9 Mt"], *parts] for n in ("Upstream", "Downstream")
    ]
    assert column_paths(tables[1].table) == [("Source",), ("Mt",)]


def test_pages_whose_titles_differ_by_a_year_are_two_tables(tmp_path):
    document = None
    for year in (2023, 2024):
        document, page = new_page(document)
        page.insert_text((60, 70), f"Results for {year}", fontname="hebo", fontsize=15)
        set_rows(page, 100, [["Site", "In", "Out"], *figures("Lund", "Graz", "Pune")])
    captions = [table.caption for table in tables_of(document, tmp_path)]
    assert captions == ["Results for 2023", "Results for 2024"]


def test_a_title_may_end_the_page_before_and_a_unit_line_is_every_years(tmp_path, page):
    paragraph(page, 600)
    page.insert_text((60, 690), "Northern Europe", fontname="hebo", fontsize=13)
    _, page = new_page(page.parent)
    edges, body = (300, 370, 450), [[name, "410", "380", "8%"] for name in ("Oil", "Gas", "Coal")]
    set_rows(
        page, 100, [["*", "2024", "2023", "Change"], ["", "", "(in thousands)"], *body], edges=edges
    )
    (table,) = tables_of(page.parent, tmp_path)
    assert (table.caption, table.table.unit_line) == ("Northern Europe", "(in thousands)")


def test_a_row_cut_by_the_page_is_one_row(tmp_path):
    document, page = new_page()
    first = [["Part", "Task", "Hours"], ["Fan", "Oil it", "70"], ["Pump", "Drain it and", "58"]]
    ruled_table(page, 740, first)
    rest = [["Valve", "Turn it", "41"], ["Belt", "Test it", "12"]]
    ruled_table(new_page(document)[1], 60, [["", "change the seal", ""], *rest])
    (table,) = tables_of(document, tmp_path)
    assert rows(table) == [first[1], ["Pump", "Drain it and change the seal", "58"], *rest]


def test_justified_words_in_a_box_are_one_cell(tmp_path, page):
    body = [["Sites of group", "21"], ["Share of sales", "34"], ["Plants", "8"]]
    ruled_table(page, 200, [["Measure", "2024"], *(["", value] for _, value in body)])
    for at, (label, _) in enumerate(body):
        for x, word in zip((64, 108, 142), label.split(), strict=False):
            page.insert_text((x, 234 + 20 * at), word, fontsize=10)
    assert [rows(table) for table in tables_of(page.parent, tmp_path)] == [body]


def test_a_typed_table_is_a_table(tmp_path, page):
    body = [[f"Grade {n}", f"{n * 131:,}", f"{n * 17}", f"{n * 9}"] for n in range(5, 12)]
    texts = [["Class", "Made", "Sold", "Lost"], *body]
    lines = [f"{label:<14}" + "".join(f"{v:>7}" for v in values) for label, *values in texts]
    page.insert_text((60, 200), [lines[0], "-" * 35, *lines[1:]], fontname="cour", fontsize=9)
    assert [rows(table) for table in tables_of(page.parent, tmp_path)] == [body]


@pytest.mark.parametrize("seed", range(40))
def test_any_words_keep_their_lines_and_no_two_cells_share_a_place(seed):
    chance = random.Random(seed)
    _, page = new_page(width=400, height=250)
    texts = [
        "2023",
        "Total",
        "of which",
        "1,204",
        "(61)",
        "n/a",
        "Year ended",
        "%",
        "Sales and",
        "-",
    ]
    lines = []
    for y in range(20, 220, chance.choice([11, 16])):
        if chance.random() < 0.3:
            page.draw_line((chance.choice([20, 150]), y + 9.5), (380, y + 9.5))
        for x in (x for x in range(20, 340, 70) if chance.random() < 0.7):
            left = x + chance.choice([0, 0, 8, 25])
            box = Rect(left, y, left + chance.uniform(8, 40), y + 8)
            lines.append(Line([Token(chance.choice(texts), box)], 8))
    canvas = Canvas(page.get_displaylist())
    parts = list(split_table(canvas, Region.of("table", lines)))
    assert sorted(id(line) for part in parts for line in part.lines) == sorted(map(id, lines))
    for found in filter(None, (read_table(canvas, p, 1) for p in parts if p.role == "table")):
        places = [
            (cell.row + down, cell.column + across)
            for cell in found.table.cells
            for down in range(cell.row_span)
            for across in range(cell.column_span)
        ]
        assert len(places) == len(set(places))
