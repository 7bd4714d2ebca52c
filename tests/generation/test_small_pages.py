"""Answers with no model from one small table, chart or passage, and the near misses there."""

import pytest

from tests.generation.elements import chart, figure, passage, table
from tests.generation.test_from_facts import result

PARTS = table(
    "Part number | Rating (psi) | Mass (kg)",
    "FLG-9030-C | 574 | 37.8",
    "FLG-9033-C | 830 | 28.0",
    "FLG-9036-A | 120 | 11.5",
)
BOLTS = passage("Tighten the flange bolts to 45 Nm.", "Tighten the cover screws to 12 Nm.")


@pytest.mark.parametrize(
    ("evidence", "question", "expected"),
    [
        (PARTS, "What is the rating of FLG-9030-C?", [574]),
        (PARTS, "What is the rating of FLG-9030-A?", []),
        (BOLTS, "To what torque are the flange bolts tightened?", [45]),
        (BOLTS, "How many flange bolts are there?", []),
        (
            passage("The list price of the pump is $940."),
            "What was the list price of the pump?",
            [940],
        ),
        (passage("The board has eight trustees."), "How many trustees are on the board?", [8]),
        (passage("Deferred revenue was $310 million in 2023."), "What was revenue in 2023?", []),
        (passage("Revenue increased $31 million in 2023."), "What was revenue in 2023?", []),
        (table(" | Output", "Plant A | 5", "Plant B | 7"), "What is the output of Plant A?", [5]),
        (
            chart({"sites": 422, "suppliers audited": 697}, "", ""),
            "How many suppliers were audited?",
            [697],
        ),
        (
            passage("Our telephone number is (651) 555-0142."),
            "What is the telephone number?",
            ["(651) 555-0142"],
        ),
        (
            passage("The accounts were audited by Harlow Finch LLP."),
            "Who audited the accounts?",
            ["The accounts were audited by Harlow Finch LLP."],
        ),
        (
            table("Site | ISO 14001 | ISO 50001", "Ardley | ✓ | ✓", "Belmont | ✓ | "),
            "Which site has ISO 50001?",
            ["Ardley"],
        ),
        (
            passage(
                "The fan is sealed. It must be serviced after 434 hours.",
                "The pump is open. It must be serviced after 805 hours.",
            ),
            "After how many hours must the pump be serviced?",
            [805],
        ),
        (
            passage("Our target is to cut water withdrawal to 1,500 ML by 2030."),
            "What was water withdrawal?",
            [],
        ),
        (
            table("% | 2023 | 2022", "Renewable share of electricity | 40 | 32"),
            "What was the percentage-point change in the renewable share from 2022 to 2023?",
            [8],
        ),
        (
            table(" | 2023 | 2022", "Sites that use more than 50 GWh | 46 | 42"),
            "How many sites used more than 50 GWh in 2022?",
            [42],
        ),
        (
            table("$m | 2023 | 2022", "Investment in NBS | 46 | 42", "Investment in R&D | 9 | 7"),
            "What was the investment in nature-based solutions in 2023?",
            [46e6],
        ),
        (
            table("Brand | Water use (m3)", "Grand | 4,112", "Shores | 5,307", "Portfolio | 9,419"),
            "Which brand had the highest water use?",
            ["Shores"],
        ),
        (
            table(
                "$m | 2023 | 2022",
                "Americas | | ",
                "United States | 531 | 502",
                "Canada | 70 | 61",
                "Total Americas | 601 | 563",
                "Europe | 399 | 377",
                "Total revenue | 1,000 | 940",
            ),
            "What share of revenue came from the United States in 2023?",
            [53.1],
        ),
        (
            table("Field | Entry", "Company | Acme", "Level of assurance | Limited"),
            "What is the level of assurance?",
            ["Limited"],
        ),
        (figure("697", "suppliers audited"), "How many suppliers were audited?", [697]),
        (
            table(
                "Kennzahl der Gruppe | 2023 | 2024",
                "Wasserverbrauch (m³) | 4.120 | 4.003",
                "Abfall in der Produktion und im Lager (t) | 88 | 71",
            ),
            "Wie hoch war der Wasserverbrauch 2024?",
            [4003],
        ),
    ],
)
def test_small_pages(evidence, question, expected):
    assert result(question, [evidence]) == expected


def test_with_no_definition_the_value_is_given():
    assert result("What is EBITDA?", [table("$m | 2023", "EBITDA | 310")]) == [310e6]


CASH_FLOWS = table(
    "($ in millions) | 2023 | 2022",
    "Net cash provided by operating activities | 900 | 800",
    "Capital expenditures | (250) | (200)",
    "Dividends to shareholders | (120) | (110)",
    "Repurchase of common stock | (60) | (25)",
    caption="Statement of cash flows",
)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Were capital expenditures higher in 2023 than in 2022?", ["Yes"]),
        ("By how much did capital expenditures rise from 2022 to 2023?", [50e6]),
        ("What was free cash flow in 2023?", [650e6]),
        ("What is the sum of dividends and share repurchases in 2023?", [180e6]),
    ],
)
def test_what_is_paid_out_counts_by_its_size(question, expected):
    assert result(question, [CASH_FLOWS]) == expected


@pytest.mark.parametrize(
    ("evidence", "question"),
    [
        (
            passage("Our child labour policy does not tolerate any hiring of minors."),
            "Does the company have a child labour policy?",
        ),
        (
            table("t CO2e | 2023", "Scope 2 emissions (location-based) | 810"),
            "What were market-based Scope 2 emissions in 2023?",
        ),
        (
            table("Mt CO2e | 2023", "Iron ore | 399.9", caption="Processing of sold products"),
            "How many tonnes of iron ore were sold in 2023?",
        ),
        (
            passage("UK energy consumption of 222,368 kWh is included."),
            "What was total energy consumption?",
        ),
        (
            table(
                "Statement of cash flows ($m) | 2023 | 2022",
                "Changes in assets and liabilities | | ",
                "Inventories | (62) | (90)",
                "Accounts payable | 11 | 51",
            ),
            "How much inventory was held at the end of 2023?",
        ),
        (table(" | 2023", "Offsets retired (t) | 500"), "Are offsets counted in the target?"),
        (
            passage("Our Scope 3 target covers all categories, excluding fuel."),
            "Does the Scope 3 target cover fuel?",
        ),
        (passage("Keep the front tyres at 2.2 bar."), "What pressure do the rear tyres need?"),
        (table(" | 2024", "Water per guest night (l) | 265"), "How much water was used in total?"),
        (chart({"Scope 1": 45, "Scope 2": 11}, "%", "Emissions"), "What were Scope 2 emissions?"),
        (
            table("$m | 2019 | 2018", "Pension costs | 166 | 178"),
            "What is the 2019 average pension cost?",
        ),
        (
            table("t CO2e | 2023", "Like-for-like emissions | 643"),
            "What were emissions in 2023, not like-for-like?",
        ),
        (
            table("Measure | 2019 baseline | 2030 target", "Water use (ML) | 865 | 550"),
            "What was water use this year?",
        ),
        (passage("The new plant will reuse 5 million m3 of water."), "How much water was reused?"),
        (
            passage("Customising the down button 1 Press the up button to open the list."),
            "How many steps are needed to customise the down button?",
        ),
        (
            table("Debit card users (million) | 2015 | 2016", "India | 490 | 584"),
            "How many used a debit card when online sales of groceries and clothing reached a "
            "peak?",
        ),
        (table(" | MAX", "Supply voltage (V) | 18"), "What is the minimum supply voltage?"),
        (
            passage("We had 12,800 full-time employees in 2023."),
            "How many full-time employees were there in Asia in 2023?",
        ),
        (
            passage("We use 50% renewable electricity at the Ardley refinery."),
            "What share of electricity was renewable?",
        ),
    ],
)
def test_a_near_miss_is_not_claimed(evidence, question):
    assert result(question, [evidence]) == []


def test_net_zero_is_no_denial():
    aim = passage("Our long-term goal is to achieve net zero operational emissions by 2050.")
    assert result("Is there a goal of net zero operational emissions?", [aim]) == ["Yes"]
