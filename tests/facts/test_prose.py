from dataclasses import replace

import pytest

from facts.conventions import Conventions
from facts.extract import facts_of
from generation.plans.values import Value
from store.documents import Document
from tests.generation.elements import facts, figure, passage

REPORT = Document("r", "r.pdf", metadata={"year": "2023"})


def stated(text, make=passage):
    return facts(make(*text.split("\n"), document=REPORT))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Sales were $5m in 2023, up from $4m in 2021.", [(5e6, 2023), (4e6, 2021)]),
        ("Emissions were 40 kt in 2023, down from 55 kt.", [(40, 2023), (55, 2022)]),
        ("Costs were $3 and $2 in 2019 and 2018, respectively.", [(3, 2019), (2, 2018)]),
        ("Sales rose 5% compared to a rise of 9% in 2022.", [(5, None), (9, 2022)]),
        ("In 2021 we audited 61 suppliers.", [(61, 2021)]),
        ("The board has eleven directors.", [(11, None)]),
        ("We cut waste in 2021. Scope 3 emissions represent 96", []),
        ("See Note 7, ISO 14001 and Scope 1 and 2 on page 12.", []),
    ],
)
def test_each_value_has_its_own_year(text, values):
    assert [(each.value, each.year) for each in stated(text)] == values


@pytest.mark.parametrize(
    ("text", "standing", "is_change"),
    [
        ("We aim for 100% renewable electricity.", "target", False),
        ("We will reach 100% renewable electricity by 2035.", "target", False),
        ("We expect revenue of $6 billion in 2025.", "forecast", False),
        ("Revenue increased by $31 million.", "actual", True),
        ("Revenue increased to $31 million.", "actual", False),
    ],
)
def test_aims_and_changes_are_told_from_levels(text, standing, is_change):
    (fact,) = stated(text)
    assert (fact.standing, fact.is_change) == (standing, is_change)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Fuel makes up ~40% of our emissions.", "about 40%"),
        ("The pump moves 730 litres per minute.", "730 l/min"),
        ("We plan to spend $5-6bn on it.", "$5-6bn"),
        ("The fine was HK$5m.", "HKD 5 million"),
    ],
)
def test_a_value_keeps_its_hedge_its_range_and_its_unit(text, shown):
    assert [Value.of(fact).text for fact in stated(text)] == [shown]


def test_a_headline_number_is_of_the_year_after_the_one_beside_it():
    now, before = stated("$425m\nTotal spend\n(2022: $299m)", figure)
    assert (now.year, before.year, before.label) == (2023, 2022, now.label)


def test_a_fact_is_cited_on_the_lines_of_its_sentence():
    (fact,) = stated(
        "Keep the work area dry and tidy at all times.\n"
        "Under continuous duty the rotor must be ser-\n"
        "viced after 805 hours whatever the load is.\n"
        "Keep a record of each service with the unit."
    )
    assert (fact.place.box.y0, fact.place.box.y1) == pytest.approx((0.12, 0.155))
    assert fact.citation().quote.startswith("Under continuous duty the rotor must be serviced")


def test_a_telephone_number_is_one_value_beside_others():
    found = facts(passage("Within 5 days call 1-800-555-0142 or (651) 555-0143."))
    assert [each.printed for each in found] == ["5 days", "1-800-555-0142", "(651) 555-0143"]


def test_what_is_said_of_a_part_is_not_said_of_its_whole():
    part, whole = facts(passage("Five of the eight trustees are independent."))
    assert (part.label.column, whole.label.column) == ("trustees are independent", "trustees")


def test_what_is_due_in_a_decade_is_a_target():
    (found,) = facts(passage("We will have 100 per cent renewable supply by the mid-2020s."))
    assert found.standing == "target"
    assert str(found.period) == "2020 to 2029"


def test_in_a_list_without_bullets_a_name_goes_with_the_value_after_it():
    energy, water = stated("Total energy use 32 PJ Total water use 578 ML")
    assert (energy.label.row, energy.label.column) == ("Total energy use", "")
    assert (water.label.row, water.value) == ("Total water use", 578)


def test_each_entry_of_a_run_has_its_own_name():
    found = stated("Computers: 63.1% Mobile phones: 95.7% Displays: 24.9%")
    names = [f"{each.label.row} {each.label.column}".strip() for each in found]
    assert names == ["Computers", "Mobile phones", "Displays"]


def test_a_companys_name_is_no_amount():
    own = Document("r", "r.pdf", metadata={"company": "3M"})
    found = facts(passage("In Appendix 1, 3M reports 61 plants.", document=own))
    assert [each.value for each in found] == [61]


def test_a_count_on_the_day_of_signing_is_no_forecast():
    (holders,) = stated("As of February 20, 2024, there were 1,574 holders of record.")
    assert holders.standing == "actual"


@pytest.mark.parametrize(
    ("heading", "text", "period"),
    [
        ("For the fourth quarter of 2023", "Sales were $5m.", "Q4 2023"),
        ("Q3 financial highlights", "Sales were $5m.", "Q3 2023"),
        ("Q3 financial highlights", "Sales were $5m in 2021.", "2021"),
        ("Q4 highlights", "Full-year sales were $5m.", "None"),
        ("Fourth quarter and full year 2023", "Sales were $5m.", "None"),
    ],
)
def test_a_quarters_heading_dates_what_is_under_it(heading, text, period):
    element = replace(passage(text, document=REPORT).element, section=[heading])
    (fact,) = facts_of(element, Conventions(2023))
    assert str(fact.period) == period
