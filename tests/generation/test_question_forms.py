"""What a question's form allows its answer to be."""

import pytest

from generation.matching.exclusions import is_ruled_out
from generation.matching.series import sentence_series
from generation.plans.question import read_question
from tests.generation.elements import look_up, passage, table
from tests.generation.test_from_facts import OTHER, REPORT, result

BOTH = [*REPORT, *OTHER]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Did net sales rise or fall in 2023?", ["Rise"]),
        ("Did total debt increase or decrease from 2022 to 2023?", ["Decrease"]),
        ("Were Scope 1 emissions higher or lower in 2023 than in 2021?", ["Lower"]),
        ("Did Acme or Bolt have higher Scope 1 emissions in 2023?", ["Bolt"]),
        ("Acme vs Bolt: whose Scope 1 emissions were higher in 2023?", ["Bolt"]),
    ],
)
def test_a_choice_is_answered_by_what_is_chosen(question, expected):
    assert result(question, BOTH if "Bolt" in question else REPORT) == expected


@pytest.mark.parametrize(
    ("question", "evidence"),
    [
        ("Why did revenue grow in 2023?", [passage("Revenue grew 14% in 2023.")]),
        ("Who is the auditor?", [table("| 2023", "Auditor firm ID | 185")]),
        ("How many employees volunteered?", [table("hours | 2023", "Employees volunteered | 673")]),
        ("What is the operating income ratio?", REPORT[1:2]),
        ("What was the change in average net sales from 2022 to 2023?", REPORT[1:2]),
        ("What were net sales in 2021 and 2023?", REPORT[1:2]),
    ],
)
def test_a_figure_of_the_wrong_sort_is_no_answer(question, evidence):
    amounts = [item.value for item in look_up(question, evidence).result if item.unit != "%"]
    assert not any(amounts)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("By how much have Scope 1 emissions changed since 2021?", [-200]),
        ("By what percentage did net sales grow compared with 2022?", [10.98]),
        ("Are Scope 1 emissions lower than in 2021?", ["Yes"]),
        ("How much have Scope 1 emissions changed since 2023?", []),
    ],
)
def test_a_base_year_alone_is_set_against_the_latest(question, expected):
    assert result(question) == expected


def test_contributing_most_to_something_is_no_order():
    assert result("Which region contributes most to employees in 2023?") == ["Europe"]


def test_the_figure_in_the_unit_asked_goes_before_its_conversion():
    manual = [passage("The wireless range is about 2 m (7 ft).")]
    assert result("What is the wireless range in metres?", manual) == [2]


def test_corporate_costs_are_no_segment():
    rows = "Paper | 310", "Glass | 120", "Metals | 95", "Corporate and unallocated | 12"
    segments = table("Operating income by segment ($m) | 2023", *rows)
    assert result("Which segment had the lowest operating income in 2023?", [segments]) == [
        "Metals"
    ]


def test_a_loss_that_shrinks_has_fallen():
    losses = table("$m | 2023 | 2022", "Loss from operations | (25) | (40)", "Revenue | 90 | 70")
    answer = look_up("How did the loss from operations change from 2022 to 2023?", [losses])
    assert "fell by" in answer.text


def test_a_years_flow_is_not_dated_as_a_balance_is():
    flows = table("$m | Year ended June 30, 2023", "Revenue | 900", "Tax | 31")
    balances = table("$m | June 30, 2023", "Inventories | 75", "Goodwill | 18")
    assert look_up("What was revenue?", [flows]).text.endswith("in the year ended 30 June 2023.")
    assert look_up("What were inventories?", [balances]).text.endswith("as of 30 June 2023.")


def test_both_bases_are_given_under_a_title_that_names_every_scope():
    rows = "Scope 2 emissions | ", "Market based | 600", "Location based | 810"
    scopes = table("t CO2e | 2023", *rows, caption="Scope 1, 2 and 3 emissions")
    answer = look_up("What were Scope 2 emissions?", [scopes])
    shown = [*answer.result, *(each.item for each in answer.alternatives)]
    assert {item.value for item in shown} == {600, 810}


def test_what_a_row_leaves_out_is_not_what_it_gives():
    paid = [table("$m | 2023", "Interest, net of amounts capitalized | 331", "Income taxes | 27")]
    assert result("How much interest was capitalized in 2023?", paid) == []
    assert result("What was interest, net of amounts capitalized, in 2023?", paid) == [331e6]


def test_a_size_is_no_price():
    depots = [table("ft² | 2023", "Leeds distribution centre | 35,000", "York store | 4,100")]
    assert result("How much did the Leeds distribution centre cost?", depots) == []


def test_a_total_to_date_is_not_one_years():
    bought = [passage("As of December 31, 2023, the Company has repurchased 41,200 shares.")]
    assert result("How many shares did the Company repurchase in 2023?", bought) == []
    assert result("How many shares has the Company repurchased?", bought) == [41200]


def test_which_of_the_three_years_names_no_row():
    assert result("In which of the three years were Scope 1 emissions highest?") == ["2021"]


def test_outside_a_place_is_not_in_it():
    rows = "United States | 470", "Foreign | 60", "Total | 530"
    income = [table("Income before taxes ($m) | 2023", *rows)]
    assert result("What was income before taxes outside the US in 2023?", income) == [60e6]


def test_a_year_in_a_name_is_no_period():
    question = read_question("What did the 2019 Savings Plan cost in 2022?", [], ())
    assert [period.year for period in question.periods] == [2022]


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("Name the tablet devices used by hospitals.", "Hospitals are using tablet devices."),
        (
            "What does the audit committee review?",
            "The audit committee reviews the following items.",
        ),
    ],
)
def test_a_sentence_that_only_announces_the_answer_is_none(question, sentence):
    (series,) = sentence_series(passage(sentence))
    assert is_ruled_out(series.first, read_question(question, [], ()))
    (series,) = sentence_series(passage(f"{sentence[:-1]}: pens, forms and scanners."))
    assert not is_ruled_out(series.first, read_question(question, [], ()))
