"""Tables with no rules, and what stands beside, over and under them."""

import pytest

from store.grids import column_labels
from tests.ingest.pages import PROSE, holding, new_page, paragraph, right_aligned, scan_of
from tests.ingest.test_table_structure import figures, groups, rows, set_rows, tables_of

YEARS = ["*", "2023", "2024"]
REGIONS = figures("Europe", "Americas", "Asia", "Africa")
INJURIES = figures("Falls", "Cuts", "Burns")


def page_with(*bodies, gap=14, **setting):
    """A paragraph, and under it one table after another."""
    document, page = new_page(height=500)
    paragraph(page, 60)
    top = 170
    for body in bodies:
        set_rows(page, top, body, ruled=False, **setting)
        top += 16 * len(body) + gap
    return document, page


def headings(table):
    return column_labels(table.table)[1:]


@pytest.mark.parametrize(
    ("header", "scanned"), [(["Staff", "Others"], False), (["2021", "2022"], True)]
)
def test_unruled_tables_side_by_side_are_parted(tmp_path, header, scanned):
    document, page = page_with([YEARS, *REGIONS], edges=(190, 240))
    set_rows(page, 170, [["*", *header], *INJURIES], left=262, edges=(390, 440), ruled=False)
    left, right = tables_of(scan_of(page)[0] if scanned else document, tmp_path)
    assert (rows(left), rows(right), headings(right)) == (REGIONS, INJURIES, header)


def test_a_column_of_words_between_figures_parts_no_table(tmp_path):
    document, page = page_with()
    body = [[*row, "Interest expense", *row[1:]] for row in REGIONS]
    set_rows(page, 170, [[*YEARS, "Line", "2021", "2022"], *body], edges=(170, 220, 320, 380, 430))
    assert [rows(table) for table in tables_of(document, tmp_path)] == [body]


def test_running_text_beside_a_table_is_no_column_of_it(tmp_path):
    document, page = page_with([YEARS, *REGIONS], edges=(190, 240))
    paragraph(page, 162, PROSE, left=258, right=440, size=8)
    assert [rows(table) for table in tables_of(document, tmp_path)] == [REGIONS]


@pytest.mark.parametrize(
    ("first", "second", "gap"),
    [
        (YEARS, ["*", "Staff", "Others"], 14),
        (["*2024", "Own", "Leased"], ["2023", "Own", "Leased"], 0),
    ],
)
def test_a_new_header_starts_a_new_table(tmp_path, first, second, gap):
    document, _ = page_with([first, *REGIONS], [second, *INJURIES], gap=gap)
    upper, lower = tables_of(document, tmp_path)
    assert (rows(upper), rows(lower), headings(lower)) == (REGIONS, INJURIES, second[1:])


def test_figures_in_wrapped_headings_are_no_row(tmp_path):
    document, page = page_with()
    for y, line in ((161, ["Less than", "1-3", "3-5"]), (170, ["1 year", "years", "years"])):
        for edge, text in zip((260, 330, 400), line, strict=True):
            right_aligned(page, edge, y, text, "hebo", 8)
    set_rows(page, 186, [[*row, "12"] for row in REGIONS], edges=(260, 330, 400))
    (table,) = tables_of(document, tmp_path)
    assert headings(table) == ["Less than 1 year", "1-3 years", "3-5 years"]


@pytest.mark.parametrize(
    "header", [["*in millions of $", "2023", "2024"], ["*Question", "Yes", "No", "N/A"]]
)
def test_a_sign_or_an_abbreviation_in_the_header_is_no_figure(tmp_path, header):
    body = [[*row, "12"][: len(header)] for row in REGIONS]
    (table,) = tables_of(page_with([header, *body], edges=(260, 330, 400))[0], tmp_path)
    assert (headings(table), rows(table)) == (header[1:], body)


@pytest.mark.parametrize("unit", ["Megalitres", "US$ million"])
def test_a_bare_unit_under_the_title_is_the_unit_line(tmp_path, unit):
    document, page = page_with([YEARS, *REGIONS])
    page.insert_text((60, 140), "Water by region", fontname="hebo", fontsize=11)
    page.insert_text((60, 154), unit, fontsize=8)
    (table,) = tables_of(document, tmp_path)
    assert (table.caption, table.table.unit_line) == ("Water by region", unit)


def test_a_unit_line_under_a_table_is_its_note(tmp_path):
    document, page = page_with([YEARS, *REGIONS])
    page.insert_text((60, 254), "All figures in thousands of tonnes.", fontsize=7)
    assert tables_of(document, tmp_path)[0].notes == ["All figures in thousands of tonnes."]


def test_a_spaced_minus_and_raised_letters_leave_plain_figures(tmp_path):
    document, page = page_with([YEARS, ["Margin", "- 85,0", "412"], *REGIONS])
    page.insert_text((400, 183), "R", fontsize=5)
    page.insert_text((400, 199), "bc", fontsize=5)
    table = holding(tables_of(document, tmp_path), "Margin")
    assert [(c.text, c.marks) for c in table.table.cells if c.marks or c.text[0] == "-"] == [
        ("-85,0", ()),
        ("412", ("r",)),
        ("940", ("b", "c")),
    ]


def test_headings_on_a_band_stand_over_those_in_the_same_type(tmp_path):
    document, page = page_with()
    body = [["*Planet"], ["*Energy"], *REGIONS[:2], ["*People"], ["*Safety"], *INJURIES]
    for y in (186, 250):
        page.draw_rect((58, y - 11, 402, y + 5), fill=(0.8, 0.87, 0.93), color=None)
    set_rows(page, 170, [YEARS, *body])
    assert list(groups(tables_of(document, tmp_path)[0])["Cuts"]) == ["People", "Safety"]


def test_a_table_of_one_row_is_parted_from_the_next(tmp_path):
    document, page = page_with()
    set_rows(page, 170, [YEARS, REGIONS[0]])
    sentence = "The expected expense for the intangible assets that were recorded is as follows:"
    page.insert_text((60, 202), sentence, fontsize=8)
    set_rows(page, 218, [["*", "2025", "2026"], *INJURIES])
    assert [rows(table) for table in tables_of(document, tmp_path)] == [REGIONS[:1], INJURIES]
