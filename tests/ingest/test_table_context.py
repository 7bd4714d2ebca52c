"""What a table takes from round it: a lead sentence, later notes, its rest in the next column."""

from itertools import pairwise

import pytest

from facts.conventions import Conventions
from facts.extract import facts_of
from ingest.layout.graphics import are_bars
from ingest.layout.leads import lead_in
from ingest.layout.parts import Mark, Region
from store.geometry import Rect
from store.grids import column_paths
from tests.ingest.pages import PROSE, new_page, of_kind, paragraph, read, right_aligned
from tests.ingest.test_table_structure import SIZE, YEARS, figures, groups, set_rows, tables_of

SITES = figures("Ardley", "Belmont", "Corvale", "Dunmore")


@pytest.mark.parametrize(
    ("sentence", "lead"),
    [
        ("Our debt consisted of the following (in millions):", ("Debt", "(in millions)")),
        ("It rose. The following table sets forth the cost of sales:", ("Cost of sales", "")),
        ("The following is a summary of leases for the periods presented:", ("Leases", "")),
        ("Stores were as follows at June 30, 2024:", ("Stores at June 30, 2024", "")),
        ("Water use by site is shown below. Figures are rounded.", ("Water use by site", "")),
        ("The table below does not include taxes.", None),
        ("We paid $2.3 million in fees, as follows:", None),
        ("Costs include rent and wages.", None),
    ],
)
def test_the_subject_of_a_lead_sentence(sentence, lead):
    assert lead_in(sentence) == lead


@pytest.mark.parametrize("on_the_page_before", [False, True])
def test_a_lead_sentence_gives_title_and_unit(page, tmp_path, on_the_page_before):
    document = page.parent
    paragraph(page, 115)
    paragraph(page, 170, "Basic and diluted earnings were as follows (in thousands):", size=9)
    if on_the_page_before:
        page = new_page(document)[1]
    set_rows(page, 205, [YEARS, *figures("Basic earnings", "Options", "Diluted earnings")])
    (table,) = tables_of(document, tmp_path)
    assert (table.caption, table.table.unit_line) == (
        "Basic and diluted earnings",
        "(in thousands)",
    )
    bases = {fact.label.row: fact.basis for fact in facts_of(table, Conventions())}
    assert bases == {"Basic earnings": ("basic",), "Options": (), "Diluted earnings": ("diluted",)}


@pytest.mark.parametrize(("between", "attached"), [("", True), ("Sales fell. [1]", False)])
def test_a_note_on_a_later_page_is_attached_unless_it_is_anothers(
    page, tmp_path, between, attached
):
    document = page.parent
    set_rows(page, 200, [YEARS, *figures("Ardley (1)", "Belmont", "Corvale")])
    paragraph(page, 300)
    paragraph(new_page(document)[1], 60)
    last = new_page(document)[1]
    paragraph(last, 60, f"{PROSE} {between}")
    paragraph(last, 700, "(1) Leaves out the depot that was sold in March.", size=7)
    (table,) = tables_of(document, tmp_path)
    assert table.notes == ["1 Leaves out the depot that was sold in March."] * attached


@pytest.mark.parametrize("corner", ["", "Water use"])
def test_a_table_runs_on_into_the_next_column_unless_it_has_another_title(tmp_path, corner):
    document, page = new_page(width=842, height=400)
    parts = figures(*(f"  Plant {name}" for name in "ABCDEFGHJKLMNP"))
    set_rows(page, 60, [["*Energy use", "2023", "2024"], ["*Europe"], *parts], edges=(300, 370))
    rest = [[f"*{corner}", "2023", "2024"], *figures("  Plant X", "  Plant Y", "  Plant Z")]
    set_rows(page, 60, rest, left=470, edges=(710, 780))
    tables = tables_of(document, tmp_path)
    assert [table.caption for table in tables] == list(filter(None, ["Energy use", corner]))
    assert groups(tables[-1])["Plant Y"] == (() if corner else ("Europe",))


def test_two_columns_of_prose_are_not_left_as_a_table(tmp_path, taken_for):
    taken_for("table")
    document, page = new_page()
    paragraph(page, 60, " ".join([PROSE] * 5), right=290, size=9)
    paragraph(page, 60, " ".join([PROSE.upper()] * 3), left=310, right=570, size=9)
    elements = read(document, tmp_path)[1]
    assert not of_kind(elements, "table") and "ONLY" not in elements[0].markdown


def test_a_unit_under_each_pair_of_dates_leaves_the_dates_apart(page, tmp_path):
    edges = (250, 320, 460, 530)
    for left, name in ((200, "Principal"), (410, "Fair value")):
        page.insert_text((left + 40, 160), name, fontsize=SIZE)
        page.draw_line((left, 163), (left + 120, 163), width=0.5)
        page.draw_line((left, 186), (left + 120, 186), width=0.5)
        page.insert_text((left + 38, 195), "(in millions)", fontsize=SIZE)
    for edge, year in zip(edges, ["2024", "2023"] * 2, strict=True):
        right_aligned(page, edge, 173, "December 31,", size=SIZE)
        right_aligned(page, edge, 183, year, size=SIZE)
    body = [[name, *[f"${a}", f"${b}"] * 2] for name, a, b in SITES]
    set_rows(page, 210, body, edges=edges)
    (table,) = tables_of(page.parent, tmp_path)
    first = facts_of(table, Conventions())[:4]
    read_as = [(fact.label.column, fact.period.year, fact.scale) for fact in first]
    assert read_as == [
        (n, year, 10**6) for n in ("Principal", "Fair value") for year in (2024, 2023)
    ]


def test_a_scale_for_shares_is_not_that_of_money(page, tmp_path):
    paragraph(page, 170, "Earnings were as follows (shares in thousands):", size=9)
    body = [["Net income", "$1,887", "$1,236"], *figures("Shares outstanding", "Diluted shares")]
    set_rows(page, 205, [YEARS, *body])
    found = facts_of(tables_of(page.parent, tmp_path)[0], Conventions(of_tables="in millions"))
    assert [fact.scale for fact in found[:4]] == [10**6, 10**6, 1000, 1000]


def test_a_heading_centred_on_the_middle_year_heads_all_three(page, tmp_path):
    edges = (220, 270, 320, 370, 420, 470, 530)
    for edge, name in ((270, "Home"), (420, "Away")):
        right_aligned(page, edge, 190, name, size=SIZE)
    years = ["", *["2024", "2023", "2022"] * 2, "Share"]
    set_rows(page, 200, [years, *([n, *[a, b] * 3, "4%"] for n, a, b in SITES)], edges=edges)
    paths = column_paths(tables_of(page.parent, tmp_path)[0].table)
    assert paths[1:7] == [(name, year) for name in ("Home", "Away") for year in years[1:4]]


def row(label, value):
    return [label, f"{value:,}", f"{3 * value:,}"]


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        (  # a total of two groups is in neither
            [
                ["Home"],
                row("  Rail", 411),
                row("  Road", 127),
                ["Away"],
                row("  Sea", 253),
                row("  Air", 119),
                row("  Total", 910),
            ],
            {"Air": ("Away",), "Total": ()},
        ),
        (  # a result that is set in is no part of the row before it
            [row("Plant", 4113), row("Stock", 1271), row("    Carrying amount", 5384)],
            {"Carrying amount": ()},
        ),
        (
            [row("Balance at June 30, 2023", 411), row("  Granted", 127), row("  Lapsed", 31)],
            {"Granted": ()},
        ),
        (  # a plain heading is within a bold one
            [
                ["*Downstream"],
                row("Shipping", 411),
                ["Processing"],
                row("  Ore", 127),
                row("  Salt", 31),
                row("Leases", 77),
            ],
            {"Salt": ("Downstream", "Processing"), "Leases": ("Downstream",)},
        ),
        (  # a year stands over the headings after it
            [
                ["2024"],
                ["Owned"],
                row("Mills", 411),
                row("Pits", 127),
                row("Total", 538),
                ["Leased"],
                row("Ships", 253),
            ],
            {"Ships": ("2024", "Leased")},
        ),
        (  # a subtotal does not end its year
            [
                ["2024"],
                row("Rebates", 411),
                row("Returns", 127),
                row("Subtotal", 538),
                row("Discounts", 31),
            ],
            {"Discounts": ("2024",)},
        ),
        (
            [
                row("Loans", 411),
                row("Leases", 77),
                ["Commitments and contingencies"],
                ["Equity:"],
                row("  Reserves", 31),
            ],
            {"Reserves": ("Equity:",)},
        ),
        (  # centred headings
            [
                [" " * 20 + "Assets"],
                row("Cash", 411),
                [" " * 19 + "Liabilities"],
                row("Loans", 31),
                row("Leases", 77),
            ],
            {"Cash": ("Assets",), "Loans": ("Liabilities",)},
        ),
        (  # round numbers add up by chance
            [["Trucks", "700"], ["Dozers", "250"], ["Diggers", "150"], ["Graders", "100"]],
            {"Graders": ()},
        ),
    ],
)
def test_row_groups(page, tmp_path, body, wanted):
    set_rows(page, 200, [["*Item", "Gross", "Net"][: len(body[-1])], *body])
    found = groups(tables_of(page.parent, tmp_path)[0])
    assert {label: found[label] for label in wanted} == wanted


def test_each_of_two_tables_has_the_caption_under_it(page, tmp_path):
    captions = ["Table A: Water use by site", "Table B: Energy use by site"]
    for top, caption in zip((200, 312), captions, strict=True):
        set_rows(page, top, [["*Site", "2023", "2024"], *SITES])
        page.insert_text((60, top + 90), caption, fontname="hebo", fontsize=9)
    assert [table.caption for table in tables_of(page.parent, tmp_path)] == captions


def test_a_new_year_among_the_rows_starts_a_table_with_the_same_title(page, tmp_path):
    paragraph(page, 160, "Sales by site were as follows (in millions):", size=9)
    for top, year in ((195, 2024), (291, 2023)):
        right_aligned(page, 400, top, f"Year ended June 30, {year}", "hebo", SIZE)
        set_rows(page, top + 16, [["", "Goods", "Services"], *SITES])
    tables = tables_of(page.parent, tmp_path)
    assert [(t.caption, t.table.unit_line) for t in tables] == [
        ("Sales by site", "(in millions)")
    ] * 2
    years = [{fact.period.year for fact in facts_of(table, Conventions())} for table in tables]
    assert years == [{2024}, {2023}]


def test_a_date_that_wraps_does_not_head_the_date_beside_it(page, tmp_path):
    right_aligned(page, 330, 190, "July 2,", size=SIZE)
    set_rows(page, 200, [["", "2024", "December 31, 2023"], *SITES], edges=(330, 420))
    paths = column_paths(tables_of(page.parent, tmp_path)[0].table)
    assert paths[1:] == [("July 2, 2024",), ("December 31, 2023",)]


@pytest.fixture
def taken_for(monkeypatch):
    """Makes the layout network take all of a page for one region."""

    def take(role):
        monkeypatch.setattr(
            "ingest.layout.regions.label_lines", lambda _, lines, __: [Region.of(role, lines)]
        )

    return take


def test_a_page_number_under_a_table_is_no_row(tmp_path, taken_for):
    taken_for("table")
    document, page = new_page()
    set_rows(page, 720, [YEARS, *SITES], ruled=False)
    page.insert_text((290, 800), "13", fontsize=SIZE)
    assert list(groups(tables_of(document, tmp_path)[0])) == [name for name, *_ in SITES]


def test_a_bold_first_line_heads_its_paragraph(tmp_path, taken_for):
    taken_for("text")
    document, page = new_page()
    page.insert_text((60, 298), "Low carbon case", fontname="hebo", fontsize=11)
    paragraph(page, 300)
    assert read(document, tmp_path)[1][0].section == ["Low carbon case"]


def test_an_unlabelled_total_of_two_groups_is_in_neither(page, tmp_path):
    body = [
        ["Level 1:"],
        row("  Funds", 4113),
        ["Level 2:"],
        row("  Deposits", 1271),
        row("", 5384),
    ]
    set_rows(page, 200, [["*Item", "Gross", "Net"], *body])
    total = facts_of(tables_of(page.parent, tmp_path)[0], Conventions())[-1]
    assert total.is_total and total.label.groups == ()


def test_cells_shaded_one_by_one_are_no_bars():
    edges = [[315, 405, 409, 500], [18, 315, 320, 404, 409, 415, 499], [18, 315, 404, 409, 499]]
    cells = [
        Mark("rectangle", Rect(left, 12 * at, right, 12 * at + 6))
        for at, row in enumerate(edges)
        for left, right in pairwise(row)
    ]
    bars = [Mark("rectangle", Rect(18, 12 * at, 90 + 40 * at, 12 * at + 6)) for at in range(3)]
    assert are_bars(bars) and not are_bars(cells)
