"""Answers with no model, by the shipped weights. None of these pages was fitted on."""

import pytest

from generation.declining import Searched
from store.documents import Document
from tests.generation.elements import cell_box, chart, figure, look_up, passage, table

ACME = Document("acme", "acme.pdf", metadata={"company": "Acme Corporation", "year": "2023"})
BOLT = Document("bolt", "bolt.pdf", metadata={"company": "Bolt Inc.", "year": "2023"})

REPORT = [
    table(
        "Emissions (t CO2e) | 2023 | 2022 | 2021",
        "Scope 1 emissions | 1,400 | 1,200 | 1,600",
        "Scope 2 emissions, market-based | 600 | 700 | 750",
        "Scope 2 emissions, location-based | 810 | 835 | 845",
        document=ACME,
    ),
    table(
        "(US$ in millions) | 2023 | 2022",
        "Net sales | $9,100 | $8,200",
        "Operating income | 1,820 | 1,500",
        "Cash and cash equivalents | 900 | 750",
        "Total debt | 2,400 | 2,600",
        "Current liabilities | 1,000 | 950",
        "Total liabilities | 4,000 | 4,100",
        caption="Consolidated financial statements",
        document=ACME,
    ),
    table(
        "Employees by region | 2023 | 2022",
        "Europe | 4,300 | 4,100",
        "North America | 2,150 | 2,050",
        "Asia | 1,550 | 900",
        "Total employees | 8,000 | 7,050",
        document=ACME,
    ),
    passage("We aim to source 100% renewable electricity by 2035.", document=ACME),
    passage("Our emissions data was assured by Harlow Finch LLP.", document=ACME),
    passage("The Leeds office used 222,368 kWh of energy in 2023.", document=ACME),
]
OTHER = [
    table("kt CO2e | 2023 | 2022", "Scope 1 emissions | 2.5 | 2.4", document=BOLT),
    table("€m | 2023 | 2022", "Revenue | 700 | 650", document=BOLT),
    table("m3 | 2023 | 2022", "Water consumption | 5,100 | 5,300", document=BOLT),
]


def result(question, evidence=REPORT):
    return [
        item.text if item.value is None else pytest.approx(item.value, abs=0.01)
        for item in look_up(question, evidence).result
    ]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What were Acme's direct emissions in 2022?", [1200]),
        ("What were Scope 1 emissions?", [1400]),
        ("What were Scope 1 emissions in the prior year?", [1200]),
        ("What were Scope 1 emissions in 2021 and 2023?", [1600, 1400]),
        ("What were Scope 1 emissions in 2023, in kilotonnes?", [1.4]),
        ("What was revenue in FY22?", [8.2e9]),
        ("By how much did Scope 1 emissions change from 2021 to 2023?", [-200]),
        ("By how much did Scope 1 emissions fall from 2021 to 2023?", [200]),
        ("What was the percentage change in net sales from 2022 to 2023?", [10.98]),
        ("What were average Scope 1 emissions from 2021 to 2023?", [1400]),
        ("What is the sum of Scope 1 and market-based Scope 2 emissions in 2023?", [2000]),
        ("What share of total employees were in Europe in 2023?", [53.75]),
        ("What is the ratio of current liabilities to total liabilities in 2023?", [0.25]),
        ("What was net debt in 2023?", [1.5e9]),
        ("What was the operating margin in 2023?", [20]),
        ("In which year were Scope 1 emissions highest?", ["2021"]),
        ("Which region had the fewest employees in 2023?", ["Asia"]),
        ("Which region had the second most employees in 2023?", ["North America"]),
        ("What were average Scope 1 emissions across the 3 year period?", [1400]),
        ("What were average Scope 1 emissions over the two years to 2022?", [1400]),
        ("Rank the years by Scope 1 emissions, lowest first.", ["2022", "2023", "2021"]),
        ("In how many years were Scope 1 emissions above 1,300 t?", [2]),
        ("Were Scope 1 emissions higher in 2023 than in 2022?", ["Yes"]),
        ("Did net sales fall in 2023?", ["No"]),
        ("Who assured the emissions data?", [REPORT[4].element.markdown]),
        ("By when does Acme aim to source 100% renewable electricity?", ["2035"]),
    ],
)
def test_what_analysts_ask(question, expected):
    assert result(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What were Bolt's Scope 1 emissions in 2023?", [2.5]),
        ("What were Scope 1 emissions in 2023 for Bolt and Acme, in tonnes?", [2500, 1400]),
        ("Who had higher Scope 1 emissions in 2023, Acme or Bolt?", ["Bolt"]),
        ("What is the sum of Acme's and Bolt's Scope 1 emissions in 2023, in tonnes?", [3900]),
        ("What were Scope 1 emissions in 2023?", [1400, 2.5]),
        ("What is the highest Scope 1 value in 2022 and 2023 among Acme and Bolt, in kt?", [2.5]),
    ],
)
def test_across_companies(question, expected):
    assert result(question, REPORT + OTHER) == expected


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("What were Acme's Scope 1 emissions in 2024?", "for 2021 to 2023, not 2024"),
        ("What were Acme's Scope 3 emissions in 2023?", ""),
        ("What share of Acme's electricity is renewable?", "Only a target"),
        ("What was Acme's total energy consumption?", ""),
        ("What were Acme's net sales in Brazil in 2023?", ""),
        ("What was Acme's water consumption in 2023?", "9 pages, all of which were read"),
        ("What were Corvin's Scope 1 emissions in 2023?", "a report of Corvin"),
        ("What is the sum of Acme's and Bolt's revenue in 2023?", "in EUR cannot be compared"),
    ],
)
def test_a_refusal_says_what_is_known(question, reason):
    answer = look_up(question, REPORT + OTHER)
    assert (answer.status == "answered", answer.result) == (False, [])
    assert reason in answer.reason
    assert all(citation.quote for citation in answer.citations)


@pytest.mark.parametrize("gap", [{"unreadable_pages": 1}, {"partial_pages": 1}, {"pending": 1}])
def test_silence_is_not_claimed_of_what_was_not_read(gap):
    answer = look_up("What was water consumption?", REPORT[:2], Searched(1, 9, **gap))
    assert "all of which" not in answer.reason
    assert "Every page" not in answer.text


def test_both_bases_are_shown_whether_or_not_one_is_claimed():
    answer = look_up("What were Scope 2 emissions in 2023?", REPORT)
    items = [*answer.result, *(other.item for other in answer.alternatives)]
    assert {(600, "market-based"), (810, "location-based")} <= {(i.value, i.basis) for i in items}


def test_an_answer_reads_like_a_colleagues_and_cites_its_cell():
    answer = look_up("What were Acme's Scope 1 emissions in 2023?", REPORT)
    assert answer.text == "Acme's Scope 1 emissions were 1,400 t CO2e in 2023."
    [citation], [item], [selector] = answer.citations, answer.result, answer.plan.operands
    assert (citation.box, citation.quote) == (cell_box(1, 1), "1,400")
    assert (item.unit, item.period, item.entity) == ("t CO2e", "2023", "Acme Corporation")
    assert (selector.words, selector.period) == ("Scope 1 emissions", "2023")


def test_the_working_is_shown_and_each_operand_is_cited():
    answer = look_up("What was net debt in 2023?", REPORT)
    assert "total debt − cash and cash equivalents = USD 2,400 million − USD 900" in answer.text
    assert [answer.citations[at].quote for at in answer.numbers[0].citations] == ["2,400", "900"]


def test_the_restated_figure_is_given_with_the_first_reported_beside_it():
    head = "t CO2e | 2024 | 2023 (restated) | 2023 (as previously reported)"
    answer = look_up(
        "What were Scope 1 emissions in 2023?", [table(head, "Scope 1 | 90 | 86 | 81")]
    )
    assert [(item.value, item.basis) for item in answer.result] == [(86, "restated")]
    assert [(a.item.value, a.item.basis) for a in answer.alternatives] == [(81, "first reported")]


def test_a_companys_later_report_goes_before_its_earlier():
    earlier = Document("old", "old.pdf", metadata=ACME.metadata | {"year": "2022"})
    first = table("Emissions (t CO2e) | 2022", "Scope 1 emissions | 1,150", document=earlier)
    answer = look_up("What were Scope 1 emissions in 2022?", [first, REPORT[0]])
    assert (answer.result[0].value, answer.alternatives[0].item.value) == (1200, 1150)


def test_a_users_glossary_reaches_answers():
    own = "zorb, net sales\nheadroom = [cash and cash equivalents] - [current liabilities]"
    assert look_up("What was zorb in 2023?", REPORT).result == []
    assert look_up("What was zorb in 2023?", REPORT, glossary=own).result[0].value == 9.1e9
    assert look_up("What was headroom in 2023?", REPORT, glossary=own).result[0].value == -1e8


def test_a_definition_is_given_with_the_value_as_an_alternative():
    meaning = "EBITDA is defined as earnings before interest, tax, depreciation and amortisation."
    answer = look_up("What is EBITDA?", [passage(meaning), table("$m | 2023", "EBITDA | 310")])
    assert ([item.text for item in answer.result], answer.alternatives[0].item.value) == (
        [meaning],
        310e6,
    )


def test_a_measured_point_is_an_estimate():
    bars = chart({"2022": 300, "2023": 371}, "megalitres", "Water withdrawn", printed=False)
    answer = look_up("How much water was withdrawn in 2022?", [bars])
    assert (answer.result[0].text, answer.numbers[0].origin) == ("about 300 ML", "estimated")


def test_a_reading_in_doubt_is_never_claimed():
    doubted = table("GWh | 2023", "Energy use | 395", doubt="Its total does not add up.")
    answer = look_up("What was energy use in 2023?", [doubted])
    assert (answer.status, "in doubt" in answer.reason) == ("evidence_only", True)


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


def test_a_refusal_shows_the_figure_that_search_put_first():
    drawing = figure("A", "B", caption="Plant layout")
    prose = passage(*(f"The cooling loop has a part named {name} in it." for name in "UVWXYZ"))
    answer = look_up("Explain the cooling loop pressure", [drawing, prose])
    assert (answer.status, answer.citations[-1].kind) == ("evidence_only", "figure")


def test_each_revision_of_a_drawing_is_given_with_its_page():
    first = figure("Bore 58 mm", caption="Pump housing")
    revised = figure("Bore 59 mm", caption="Pump housing")
    revised.element.words[:] = [word._replace(page=4) for word in revised.element.words]
    answer = look_up("What is the bore of the pump housing?", [first, revised])
    assert sorted(item.value for item in answer.result) == [58, 59]
    assert "page 4: " in answer.text


def test_a_captions_number_and_year_are_left_out_of_the_wording():
    bars = chart({"2022": 300, "2023": 371}, "megalitres", "Figure 4. Water withdrawal")
    answer = look_up("What was water withdrawal in 2023?", [bars])
    assert answer.text == "Water withdrawal was 371 ML in 2023."


def test_of_two_tables_that_agree_the_more_exact_gives_the_result():
    rounded = table("$ million | 2023", "Marketing | 1,620.5", "Research | 826.6")
    exact = table("$ thousand | 2023", "Marketing | 1,620,454", "Research | 826,631")
    question = "What is the difference between marketing and research in 2023?"
    assert result(question, [rounded, exact]) == [793_823_000]


def test_a_sentence_that_is_not_sure_is_offered():
    sentences = "Harlow Finch LLP gave assurance on water.", "Marsh Vane gave assurance on waste."
    answer = look_up("Who is the assurance provider?", [passage(*sentences)])
    offered = [item.text for item in (*answer.result, *(a.item for a in answer.alternatives))]
    assert offered and set(offered) <= set(sentences)
