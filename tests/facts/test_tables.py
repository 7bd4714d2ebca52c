"""How a table's layout gives its cells their labels, periods, units and standing."""

from dataclasses import replace

import pytest

from store.documents import Document
from tests.generation.elements import cell_box, chart, facts, passage, table

REPORT = Document("r", "r.pdf", metadata={"year": "2023"})


def fact(evidence, printed):
    (found,) = [each for each in facts(evidence) if each.printed == printed]
    return found


def test_a_cell_carries_all_that_says_what_it_is():
    evidence = table(
        "Indicator | Unit | 2022 (1) | 2023 | 2030 target",
        "Indirect emissions | | | | ",
        "Market-based | 1,000 tonnes CO2e | 88 | 81 | 40",
        "Location-based | 1,000 tonnes CO2e | 95 | 93 | 60",
        caption="Emissions",
        notes=["1 Restated for the sale of a plant."],
        document=REPORT,
    )
    earlier = fact(evidence, "88")
    assert earlier.label.path == ["Emissions – Indicator", "Indirect emissions", "Market-based"]
    assert (earlier.value, earlier.unit, earlier.year) == (88_000, "t CO2e", 2022)
    assert (earlier.standing, earlier.basis) == ("restated", ("market-based",))
    assert earlier.notes == ("1 Restated for the sale of a plant.",)
    assert earlier.citation().box == cell_box(2, 2)
    assert [fact(evidence, each).standing for each in ("81", "40")] == ["actual", "target"]


ACCOUNTS = table(
    "(Dollars in millions, except per share amounts) | 2023 | 2022",
    "Net sales | $9,100 | $8,200",
    "Other expense, net | (44) | (31)",
    "Earnings per share | $3.10 | $2.80",
    "Diluted shares | 412 | 418",
    "Employees | 812 | 790",
    "Common stock, $0.001 par value per share; 900 shares authorized | 63 | 61",
    "Connections (in thousands) | 373 | 356",
    "Gross margin | 44.5% | 40.2%",
    "Training (KRW 100 million) | 17 | 14",
)


@pytest.mark.parametrize(
    ("printed", "value", "unit"),
    [
        ("$9,100", 9.1e9, "$"),
        ("(44)", -44e6, "$"),
        ("63", 63e6, "$"),
        ("373", 373e3, ""),
        ("$3.10", 3.1, "$"),
        ("412", 412e6, ""),
        ("812", 812, ""),
        ("44.5%", 44.5, "%"),
        ("17", 17e8, "KRW"),
    ],
)
def test_the_scale_of_accounts_reaches_only_what_it_is_meant_for(printed, value, unit):
    found = fact(ACCOUNTS, printed)
    assert (found.value, found.unit) == (value, unit)


def test_a_line_that_stands_over_one_year_is_of_them_all():
    evidence = table(" | Absolute figures (in millions) 2023 | 2022", "Sales | $680 | $774")
    later, earlier = facts(evidence)
    assert later.label == earlier.label
    assert (later.value, earlier.value) == (680e6, 774e6)


def test_a_header_part_way_down_gives_the_rows_under_it_their_years():
    stacked = table(" | 2022 | 2023", "Waste | 5 | 6", "Water | 2019 | 2020", "Intake | 70 | 80")
    assert [(each.value, each.year) for each in facts(stacked)][2:] == [(70, 2019), (80, 2020)]


def test_a_column_of_years_dates_its_rows():
    rows = ["North | 2022 | 410", "North | 2023 | 455", "South | 2022 | 385", "South | 2023 | 372"]
    found = fact(table("Region | Year | Revenue", *rows), "385")
    assert (found.label.row, found.label.column, found.year) == ("South", "Revenue", 2022)


def test_rows_that_add_up_to_the_one_above_belong_to_it():
    evidence = table(
        "t CO2e | 2022 | 2023",
        "Emissions (market based) | 150 | 130",
        "Scope 1 | 60 | 40",
        "Scope 2 | 90 | 90",
        "Emissions (location based) | 200 | 185",
        "Scope 1 | 60 | 40",
        "Scope 2 | 140 | 145",
    )
    part, whole = fact(evidence, "145"), fact(evidence, "185")
    assert (part.label.groups, part.basis) == ((whole.label.row,), ("location-based",))
    assert (whole.is_total, part.is_total, part.support) == (True, False, ("adds_up",))


def test_profit_is_no_part_of_income():
    rows = "Income | 6,539 | 7,369", "Interest | 147 | 165", "Profit | 6,392 | 7,204"
    assert fact(table("$m | 2023 | 2022", *rows), "147").label.groups == ()


@pytest.mark.parametrize(("last", "row"), [("420", "Total"), ("430", "")])
def test_a_last_row_with_no_name_is_the_total_if_it_adds_up(last, row):
    claims = table(" | Count", "Fire | 300", "Flood | 120", f" | {last}", caption="Claims")
    assert fact(claims, last).label.row == row


def test_the_number_format_is_decided_for_the_whole_document():
    assert fact(table("Property | Value", "Flow | 1.250", "Head | 12,5"), "1.250").value == 1250
    assert fact(table("t | 2023", "Direct | 3,733", "Intensity [2,3] | 6"), "3,733").value == 3733


@pytest.mark.parametrize(
    "rows",
    [
        ["Disclosure | Page", "NOx emissions | 64"],
        [" | ", "Letter | 2", "Strategy | 4", "Energy | 9", "Water | 9", "Assurance | 40"],
    ],
)
def test_an_index_gives_no_values(rows):
    assert facts(table(*rows)) == []


def test_what_is_struck_out_or_in_doubt_says_so():
    evidence = table("Term | Days", "Notice | 38", doubt="Its total does not add up.")
    cells = evidence.element.table.cells
    cells[-1] = replace(cells[-1], struck=True)
    found = fact(evidence, "38")
    assert (found.standing, found.support) == ("struck_out", ("in_doubt",))


def test_a_point_takes_its_name_and_unit_from_the_chart():
    bars = chart({"2022": 299.7}, "megalitres", "Water withdrawn", printed=False)
    (point,) = facts(bars)
    assert (point.label.row, point.year, point.unit) == ("Water withdrawn", 2022, "ML")
    assert (point.bound, point.support) == ("about", ("measured",))


def test_a_unit_that_a_row_prints_once_is_of_all_its_years():
    evidence = table(" | 2022 | 2023 | Change", "Coal | 37.3 | 34.5% | 2.8", "Sites | 14 | 15 | 1")
    assert [fact(evidence, each).unit for each in ("37.3", "14", "2.8")] == ["%", "", ""]


def test_a_column_of_names_under_a_year_still_names_its_rows():
    evidence = table(
        "Scope | 2023 Source | 2023 t CO2e",
        "Scope 3 | Travel by air and rail | 194",
        "Scope 3 | Paper bought for offices | 102",
    )
    assert fact(evidence, "102").label.row == "Paper bought for offices"


def test_a_rate_in_a_rows_name_is_not_its_unit():
    evidence = table("($ in millions) | 2023", "5.875% notes | 800", "% of debt | 12")
    assert [fact(evidence, each).unit for each in ("800", "12")] == ["$", "%"]


def test_a_scale_that_is_said_once_for_all_tables_spares_amounts_per_customer():
    sales = table(" | 2023", "Revenue | $5,472", "Revenue per paying member | $8.48")
    found = facts(sales, [passage("Tabular dollars are presented in millions."), sales])
    assert [each.value for each in found] == [5_472e6, 8.48]


def test_a_list_says_of_which_once():
    energy = table(
        "| Unit | 2022 | 2023 | +/-%",
        "Total energy | GWh | 3,449 | 3,505 | 1.6",
        "From fossil sources | GWh | 3,222 | 3,199 | -0.7",
        "of which air | | 2,664 | 2,685 | 0.8",
        "road | | 423 | 389 | -8.0",
        "From renewables | GWh | 227 | 306 | 34.8",
        "of which air | | 34 | 88 | 158.8",
        "road | | 24 | 39 | 62.5",
        "of which vans | | 5 | 8 | 60.0",
    )
    assert fact(energy, "389").label.groups == ("Total energy", "From fossil sources")
    assert fact(energy, "8").label.groups == ("Total energy", "From renewables", "road")
    assert (fact(energy, "389").unit, fact(energy, "62.5").is_change) == ("GWh", True)


def test_the_corner_may_head_the_first_rows_alone():
    energy = table(
        "Direct consumption in GJ | 2023", "Diesel | 545", "Indirect consumption |", "Power | 691"
    )
    assert fact(energy, "545").label.path == ["Direct consumption", "Diesel"]
    assert fact(energy, "691").label.path == ["Indirect consumption", "Power"]


def test_debt_is_not_labelled_as_equity():
    sheet = table("$m | 2023", "Liabilities and Shareholders’ Equity |", "Long-term debt | 116")
    assert fact(sheet, "116").label.path == ["Long-term debt"]


def test_shares_under_earnings_per_share_are_no_dollars():
    rows = "Earnings per share |", "Diluted | $3.85", "Weighted-average shares | 5,708"
    shares = fact(table("($ in millions, except per share data) | 2023", *rows), "5,708")
    assert (shares.value, shares.unit, shares.label.title) == (5708e6, "", "")


def test_a_change_beside_a_value_is_left_aside():
    emissions = table("kt | 2021 | 2023", "Waste | 2,113 | 1,875 or -11%", "Water | 99 | 103 +4%")
    assert [each.value for each in facts(emissions)] == [2113, 1875, 99, 103]


def test_an_amount_takes_no_unit_from_its_share_beside_it():
    evidence = table(
        "In thousands | 2023 | 2023 | 2022 | 2022",
        "Net sales | $3,200 | 100.0% | $2,500 | 100.0%",
        "Cost of sales | 2,000 | 62.5% | 1,700 | 68.0%",
    )
    cost = fact(evidence, "2,000")
    assert (cost.value, cost.unit) == (2_000_000, "$")
