"""What counts as a discrepancy, and the near misses that must not."""

import pytest

from facts.broken_totals import broken_totals
from facts.conventions import conventions_of
from facts.discrepancies import differing_facts
from facts.extract import facts_of
from store.elements import Cell, Element, Location, Table
from store.geometry import WHOLE_PAGE, Box


def table(caption, *rows):
    cells = [
        Cell(y, x, text, Box(x / 5, y / 20, (x + 1) / 5, (y + 1) / 20), 1)
        for y, row in enumerate(rows)
        for x, text in enumerate(row.split("|"))
    ]
    return Element("table", [Location(1, WHOLE_PAGE)], "", caption=caption, table=Table(cells))


def prose(text):
    return Element("text", [Location(1, WHOLE_PAGE)], text)


def facts_in(elements, year):
    for at, element in enumerate(elements):
        element.id = f"{year}-{at}"
    conventions = conventions_of(elements, {"year": year})
    return [fact for element in elements for fact in facts_of(element, conventions)]


def found(*elements, earlier=()):
    facts = facts_in(elements, "2024")
    reports = [("2023", facts_in(earlier, "2023")), ("2024", facts)]
    discrepancies = [*differing_facts(reports), *broken_totals(facts)]
    return [(each.kind, [fact.value for fact in each.facts]) for each in discrepancies]


@pytest.mark.parametrize(
    ("sentence", "values"),
    [
        ("Water withdrawal was 4,120 ML in 2024.", [4210, 4120]),
        ("Water withdrawal was 4.2 million m3 in 2024.", None),
        ("Water withdrawal was about 4,100 ML in 2024.", None),
        ("Water withdrawal at Corve was 4,120 ML in 2024.", None),
        ("Water withdrawal was 4,120 ML in 2022.", None),
        ("In 2024 we ran six dry inland mines that had water withdrawal of 4,120 ML.", None),
    ],
)
def test_prose_disagrees_with_a_table_only_beyond_rounding_and_on_the_same_thing(sentence, values):
    water = table("Water", "ML|2023|2024", "Water withdrawal|4,388|4,210")
    assert found(water, prose(sentence)) == ([("disagrees", values)] if values else [])


def test_two_segments_tables_do_not_disagree():
    north = table("North", "USD million|2023|2024", "Net sales|410|432", "Operating income|51|55")
    south = table("South", "USD million|2023|2024", "Net sales|398|455", "Operating income|48|60")
    assert found(north, south) == []


@pytest.mark.parametrize(
    ("rows", "values"),
    [
        (["Gas|412|380", "Oil|133|120", "Total|545|530"], [530, 380, 120]),
        (["Gas|412|380", "Oil|133|120", "Total|545|501"], None),
        (["Gas|412|380", "Coal|–|30", "Oil|133|120", "Total|545|530"], None),
        (["Gas|412|380", "Oil|133|120", "Total|600|530"], None),
        (
            ["Coal|–|30", "Gas|412|380", "Oil|133|120", "Sum|545|500", "Sun|5|6", "Total|550|536"],
            None,
        ),
        (["Gas|412|380", "Oil|133|–", "Total|545|395"], [395, 380]),
        (["Gas|412|380", "Less: sold on|33|20", "Total|379|375"], [375, 380, 20]),
        (["Gas|412|380", "Less: sold on|33|20", "Total|379|360"], None),
        (["Gas|–|380", "Oil|–|120", "Total|–|530"], [530, 380, 120]),
        (["of which gas|412|80", "of which oil|133|120", "Total|545|530"], None),
    ],
)
def test_a_total_is_broken_where_its_other_columns_add_up(rows, values):
    energy = table("Energy", "GWh|2023|2024", *rows)
    assert found(energy) == ([("does_not_add_up", values)] if values else [])


def test_a_part_too_small_to_show_in_the_shares_is_no_gap():
    rows = ["Funds|1,125|0.0", "Banks|218,659|41.0", "Insurers|314,467|59.0", "Total|534,251|100.0"]
    assert found(table("Holders in 2024", "Holder|Shares|Weight", *rows)) == []


def test_a_footnote_explains_a_difference():
    summary = table("Water", "ML|2023|2024", "Water withdrawal|4,388|4,210")
    detail = table("Water", "ML|2023|2024", "Water withdrawal [1]|4,388|4,227")
    assert found(summary, detail) == [("disagrees", [4210, 4227])]
    detail.notes = ["(1) Includes 17 ML at sites held for sale."]
    assert found(summary, detail) == []


def test_a_statement_that_is_recast_under_another_title_is_restated_row_by_row():
    old = ["Sales|9,494", "Cost of sales|3,108", "Research|1,460", "Tax|378"]
    new = ["Sales|7,999", "Cost of sales|2,459", "Research|1,413", "Tax|298"]
    before = table("Statement of earnings", "EUR|2023", *old)
    after = table("Continuing business, unaudited", "EUR|Full year 2023 amount", *new)
    assert [values for _, values in found(after, earlier=[before])] == [
        [9494, 7999],
        [3108, 2459],
        [1460, 1413],
        [378, 298],
    ]


def test_payments_foreseen_in_two_reports_are_not_restated():
    before = table("Benefit payments", "EUR|2026", "Pension benefits|1,130")
    after = table("Benefit payments", "EUR|2026", "Pension benefits|1,057")
    assert found(after, earlier=[before]) == []


def test_a_column_with_no_total_does_not_say_which_rows_are_parts():
    rows = ["Bonds|2|–|660", "Funds|1|337|257", "Swaps|2|188|72", "Total||525|989"]
    assert found(table("Fair value", "EUR|Level|2023|2024", *rows)) == []


def test_changes_in_working_capital_are_parts_of_a_cash_flow():
    rows = ["Net earnings|1,419|2,454", "Changes in operating assets:||", "Receivables|103|17"]
    rows += ["Inventories|809|328", "Total cash provided|2,331|2,900"]
    flows = table("Cash flows", "EUR|2023|2024", *rows)
    assert found(flows) == [("does_not_add_up", [2900, 2454, 17, 328])]


def test_a_tables_own_restatement_is_listed_however_large():
    both = table("Emissions", "t CO2e|2023 as reported|2023 restated", "Scope 2|1,193|7,386")
    assert found(both) == [("restated", [1193, 7386])]
