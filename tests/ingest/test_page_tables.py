"""Tables: headers, spans, signs, scans, and those that run over pages."""

import random

import pymupdf
import pytest

from store.grids import body_rows, column_labels, row_texts
from tests.ingest.pages import (
    PROSE,
    all_text,
    box_of,
    lands_on,
    new_page,
    of_kind,
    paragraph,
    read,
    right_aligned,
    ruled_table,
    scan_of,
)

HEADER = ["Part", "Description", "Rating (psi)", "Mass (kg)"]
STATEMENT = [
    ["Current assets:", "", "", "", ""],
    ["Cash and equivalents", "$3,655", "$4,564", "$1,204", "$987"],
    ["Receivables", "4,532", "4,660", "2,310", "2,145"],
    ["Allowance for losses", "(174)", "(189)", "(52)", "(61)"],
    ["Inventories", "5,372", "4,985", "1,877", "1,650"],
    ["Total current assets", "$13,385", "$14,020", "$5,339", "$4,721"],
]


def parts(count, seed=0):
    chance = random.Random(seed)
    return [
        [
            f"FLG-{seed}{at:03}",
            chance.choice(["Elbow", "Tee", "Reducer"]),
            str(chance.randint(100, 999)),
            f"{chance.uniform(1, 60):.1f}",
        ]
        for at in range(count)
    ]


def rows(element):
    return [row_texts(row) for row in body_rows(element.table)]


def statement(font, size):
    """Borderless, with the currency sign set apart from its figure as filings set it."""
    document, page = new_page()
    paragraph(page, 60)
    edges, pitch = [300, 375, 460, 535], 1.6 * size
    for name, left, right in (("Europe", 245, 375), ("Americas", 405, 535)):
        page.insert_text(((left + right) / 2 - 20, 200), name, fontname=font, fontsize=size)
        page.draw_line((left, 204), (right, 204), width=0.5)
    page.insert_text((60, 200 + pitch), "(Millions)", fontname=font, fontsize=size)
    for edge, year in zip(edges, ["2024", "2023"] * 2, strict=True):
        right_aligned(page, edge, 200 + pitch, year, font, size)
    page.draw_line((60, 204 + pitch), (535, 204 + pitch), width=0.5)
    for at, (label, *values) in enumerate(STATEMENT):
        y = 200 + (at + 2) * pitch
        page.insert_text((60 if at == 0 else 70, y), label, fontname=font, fontsize=size)
        for edge, value in zip(edges, values, strict=True):
            right_aligned(page, edge, y, value.lstrip("$"), font, size)
            if value.startswith("$"):
                page.insert_text((edge - 55, y), "$", fontname=font, fontsize=size)
    paragraph(page, 400)
    return document, page


@pytest.mark.parametrize(
    ("font", "size", "scanned_at"),
    [("helv", 10, None), ("tiro", 8, None), ("helv", 10, 0), ("tiro", 11, 91.5)],
)
def test_a_borderless_statement_keeps_headers_groups_and_signs(tmp_path, font, size, scanned_at):
    document, page = statement(font, size)
    if scanned_at is not None:
        document = scan_of(page, scanned_at, dpi=200)[0]
    (table,) = of_kind(read(document, tmp_path)[1], "table")
    assert column_labels(table.table) == [
        "(Millions)",
        "Europe 2024",
        "Europe 2023",
        "Americas 2024",
        "Americas 2023",
    ]
    assert rows(table) == STATEMENT
    assert body_rows(table.table)[3].groups == ("Current assets:",)
    if not scanned_at:
        cell = next(cell for cell in table.table.cells if cell.text == "(189)")
        assert lands_on(cell.box, box_of(page, "(189)"))


@pytest.mark.parametrize("repeat_header", [False, True])
def test_a_table_over_three_pages_is_one_table(tmp_path, repeat_header):
    document, page = new_page()
    page.insert_text((60, 190), "Table 4. Ratings of pipe fittings", fontname="hebo", fontsize=10)
    ruled_table(page, 200, [HEADER, *parts(28, 1)])
    for seed, count in ((2, 35), (3, 6)):
        ruled_table(new_page(document)[1], 60, [HEADER] * repeat_header + parts(count, seed))
    (table,) = read(document, tmp_path)[1]
    assert [place.page for place in table.locations] == [1, 2, 3]
    assert table.caption == "Table 4. Ratings of pipe fittings"
    assert column_labels(table.table) == HEADER
    assert rows(table) == parts(28, 1) + parts(35, 2) + parts(6, 3)
    assert {cell.page for cell in table.table.cells if cell.text == "FLG-3002"} == {3}


def test_a_new_table_on_the_next_page_stays_apart(tmp_path):
    document, page = new_page()
    ruled_table(page, 560, [HEADER, *parts(10, 1)])
    ruled_table(
        new_page(document)[1], 60, [["Part", "Description", "Price", "Stock"], *parts(8, 2)]
    )
    assert [rows(table) for table in read(document, tmp_path)[1]] == [parts(10, 1), parts(8, 2)]


def test_a_second_header_starts_a_second_table(tmp_path):
    document, page = new_page()
    body = [[name, str(10 + at), str(40 + at)] for at, name in enumerate(["Coal", "Gas", "Wind"])]
    ruled_table(page, 200, [["Fuel", "2024", "2023"], *body, ["Fuel", "2022", "2021"], *body])
    labels = [column_labels(table.table) for table in read(document, tmp_path)[1]]
    assert labels == [["Fuel", "2024", "2023"], ["Fuel", "2022", "2021"]]


@pytest.mark.parametrize(("angle", "upright_paragraphs"), [(90, 0), (270, 0), (90, 4)])
def test_a_sideways_table_is_read_by_its_rows(tmp_path, angle, upright_paragraphs):
    source, level = new_page(width=480, height=160)
    ruled_table(level, 10, [HEADER, *parts(6)], left=10)
    document, page = new_page()
    for at in range(upright_paragraphs):
        paragraph(page, 60 + 60 * at)
    page.show_pdf_page(pymupdf.Rect(200, 320, 360, 800), source, rotate=angle)
    elements = read(document, tmp_path)[1]
    (table,) = of_kind(elements, "table")
    assert column_labels(table.table) == HEADER and rows(table) == parts(6)
    assert table.turn == angle and table.locations[0].box.holds_centre_of(box_of(page, "FLG-0005"))
    assert all_text(elements).count(PROSE) == upright_paragraphs and not of_kind(elements, "figure")


def test_wrapped_text_and_cells_that_span_rows(tmp_path):
    document, page = new_page()
    cell = '<td style="border: 0.5px solid black; padding: 4px" {}>{}</td>'.format
    advice = "Switch off, wait until it has cooled and then clean the filter under running water"
    body = [
        [cell("", "Area"), cell("", "Code"), cell("", "Remedy")],
        [cell("", "Pump"), cell("", "E10"), cell("", advice)],
        [cell("", "Boiler"), cell("", "E20"), cell("", "Call the service desk")],
        [cell("", "Motor"), cell("", "E30"), cell("", advice)],
    ]
    html = "".join(f"<tr>{''.join(row)}</tr>" for row in body)
    page.insert_htmlbox(
        (60, 200, 420, 600), f'<table style="border-collapse: collapse">{html}</table>'
    )
    _, page = new_page(document)
    paragraph(page, 60)
    ruled_table(
        page, 200, [["Site", "Share"], ["Lund", "12%"], ["Graz", "31%"], ["Pune", "57%"]], left=175
    )
    for top, bottom, text in ((200, 220, "Region"), (220, 260, "Europe"), (260, 280, "Asia")):
        page.draw_rect((60, top, 175, bottom), width=0.5)
        page.insert_text((64, top + 14), text, fontsize=10)
    wrapped, spanned = of_kind(read(document, tmp_path)[1], "table")
    assert rows(wrapped) == [
        ["Pump", "E10", advice],
        ["Boiler", "E20", "Call the service desk"],
        ["Motor", "E30", advice],
    ]
    assert rows(spanned) == [
        ["Europe", "Lund", "12%"],
        ["Europe", "Graz", "31%"],
        ["Asia", "Pune", "57%"],
    ]


def set_rows(page, top, body, left=60, edges=(230, 280), ruled=True):
    """A label and figures set flush right, each row over a rule."""
    for at, (label, *values) in enumerate(body):
        y = top + 16 * at
        page.insert_text((left, y), label, fontsize=8)
        for edge, value in zip(edges, values, strict=True):
            right_aligned(page, edge, y, value, size=8)
        if ruled:
            page.draw_line((left, y + 5), (edges[-1], y + 5), width=0.2)


def figures(*labels):
    return [[label, f"{1200 + 37 * at:,}", f"{940 + 11 * at}"] for at, label in enumerate(labels)]


def whole(table):
    return [column_labels(table.table), *rows(table)]


def test_tables_side_by_side_stay_apart_and_leave_their_notes_out(tmp_path):
    water = [["Water", "2024", "2023"], *figures("Intake", "Discharge", "Reused")]
    waste = [["Waste", "2024", "2023"], *figures("Paper", "Metal", "Glass", "Oil", "Other")]
    document, page = new_page()
    set_rows(page, 200, water)
    set_rows(page, 200, waste, left=300, edges=(480, 530))
    page.insert_text((60, 264), "1) Restated after the sale of the Lund site", fontsize=7)
    elements = read(document, tmp_path)[1]
    assert [whole(table) for table in of_kind(elements, "table")] == [water, waste]
    assert "Restated" in all_text(of_kind(elements, "text"))


@pytest.mark.parametrize(
    ("title", "tables"), [("Statement of Cash Flows", 2), ("Statement of Income (continued)", 1)]
)
def test_a_statement_runs_on_only_under_its_own_title(tmp_path, title, tables):
    document = None
    for heading in ("Statement of Income", title):
        document, page = new_page(document)
        page.insert_text((60, 40), heading, fontname="hebo", fontsize=9)
        set_rows(page, 70, [["(Millions)", "2024", "2023"], *figures("Sales", "Costs", "Tax")])
    found = of_kind(read(document, tmp_path)[1], "table")
    assert [table.caption for table in found] == ["Statement of Income", title][:tables]


def test_periods_cover_their_years_and_the_unit_line_is_known(tmp_path):
    document, page = new_page()
    paragraph(page, 60)
    right_aligned(page, 530, 176, "(dollars in millions)", size=8)
    right_aligned(page, 450, 188, "Year Ended June 30,", size=8)
    body = [[label, "1,204", "987", "(61)"] for label in ("Sales", "Costs", "Tax", "Profit")]
    set_rows(page, 200, [["", "2024", "2023", "2022"], *body], edges=(350, 440, 530))
    (table,) = of_kind(read(document, tmp_path)[1], "table")
    years = [f"Year Ended June 30, {year}" for year in (2024, 2023, 2022)]
    assert whole(table) == [["", *years], *body]
    assert table.table.unit_line == "(dollars in millions)"
    assert table.markdown.startswith("| (dollars in millions) | Year Ended")


def test_signs_after_their_figures_stay_with_them(tmp_path):
    body = [
        ["Item", "2024", "2023"],
        *([item, "1,246 £", "820 £"] for item in ("Oil", "Gas", "Tax")),
    ]
    document, page = new_page()
    paragraph(page, 60)
    set_rows(page, 200, body)
    assert [whole(table) for table in of_kind(read(document, tmp_path)[1], "table")] == [body]


def test_wrapped_cells_centred_on_pale_stripes_are_one_row(tmp_path):
    body = [
        [["Target"], ["Indicator"], ["Baseline"], ["Result"]],
        [
            ["Use more", "clean power"],
            ["Share of", "renewable and", "recycled power"],
            ["28%"],
            ["31%"],
        ],
        [["Waste less"], ["Tonnes sent", "to landfill", "by our sites"], ["1,023"], ["969"]],
    ]
    document, page = new_page()
    paragraph(page, 60)
    page.draw_rect((55, 222, 540, 268), color=None, fill=(0.96, 0.97, 0.99))
    for middle, row in zip((212, 245, 291), body, strict=True):
        for column, lines in enumerate(row):
            for at, line in enumerate(lines):
                y = middle + 3 + 11 * (at - (len(lines) - 1) / 2)
                page.insert_text((60 + 125 * column, y), line, fontsize=9)
    (table,) = of_kind(read(document, tmp_path)[1], "table")
    assert whole(table) == [[" ".join(lines) for lines in row] for row in body]


def test_crowded_figures_with_their_spreads_keep_their_columns(tmp_path):
    body = [[name, "53.8(0.5)", "54.0(1.4)", "55.9(0.5)"] for name in ("Oak", "Ash", "Elm", "Fir")]
    body = [["Timber", "Dry", "Damp", "Wet"], *body]
    document, page = new_page()
    paragraph(page, 60)
    set_rows(page, 200, body, edges=(200, 235, 270))
    assert [whole(table) for table in of_kind(read(document, tmp_path)[1], "table")] == [body]
