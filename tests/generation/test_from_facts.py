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
        ("What is the percentage change between 2023 and 2022 in revenue from sales?", [10.98]),
        ("How many employees were there in total at the end of 2022?", [7050]),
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
