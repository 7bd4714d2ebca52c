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


def found(*elements):
    for at, element in enumerate(elements):
        element.id = str(at)
    conventions = conventions_of(elements, {"year": "2024"})
    facts = [fact for element in elements for fact in facts_of(element, conventions)]
    discrepancies = [*differing_facts([("2024", facts)]), *broken_totals(facts)]
    return [(each.kind, [fact.value for fact in each.facts]) for each in discrepancies]


@pytest.mark.parametrize(
    ("sentence", "values"),
    [
        ("Water withdrawal was 4,120 ML in 2024.", [4210, 4120]),
        ("Water withdrawal was 4.2 million m3 in 2024.", None),
        ("Water withdrawal was about 4,100 ML in 2024.", None),
        ("Water withdrawal at Corve was 4,120 ML in 2024.", None),
        ("Water withdrawal was 4,120 ML in 2022.", None),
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
    ],
    ids=["broken", "rounded", "a-new-part", "parts-not-listed"],
)
def test_a_total_is_broken_where_its_other_columns_add_up(rows, values):
    energy = table("Energy", "GWh|2023|2024", *rows)
    assert found(energy) == ([("does_not_add_up", values)] if values else [])
