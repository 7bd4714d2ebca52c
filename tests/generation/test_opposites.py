"""Where the row or sentence that is asked for is absent, its counterpart is no answer."""

import pytest

from generation.matching.exclusions import is_about_the_opposite
from generation.matching.series import sentence_series
from generation.plans.question import read_question
from language.opposites import says_the_opposite
from tests.generation.elements import look_up, passage, table
from tests.generation.test_from_facts import result


def answer(question, *rows):
    return result(question, [table("Item | 2023", *rows, "Spare parts | 300")])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("inside diameter", "outer diameter"),
        ("horizontal resolution", "vertical resolution"),
        ("full-time employees", "part-time employees"),
        ("employer contributions", "employee contributions"),
        ("upload speed", "download speed"),
        ("treated water", "untreated water"),
        ("profit before tax", "profit after tax"),
        ("Class I recalls", "Class II recalls"),
    ],
)
def test_each_of_a_pair_is_given_only_for_itself(one, other):
    for asked, counterpart in ((one, other), (other, one)):
        question = f"What was the {asked} in 2023?"
        assert answer(question, f"{counterpart} | 60") == []
        assert answer(question, f"{counterpart} | 60", f"{asked} | 52") == [52]


def test_what_a_question_denies_is_no_answer():
    question = "How much waste was not recycled in 2023?"
    assert answer(question, "Waste recycled | 60") == []
    assert answer(question, "Waste recycled | 60", "Waste not recycled | 52") == [52]


def test_a_synonym_is_no_opposite():
    assert answer("What is the inner diameter?", "Inside diameter | 52") == [52]
    assert answer(
        "What was Tier 2 capital in 2023?", "Tier I capital | 60", "Tier II capital | 52"
    ) == [52]


def test_outside_is_a_side_where_no_place_follows():
    rows = "Inside temperature | 21", "Outside temperature | 12"
    assert answer("What was the temperature outside in 2023?", *rows) == [12]
    assert answer("What is the diameter?", "Outside diameter | 60", "Inside diameter | 52") == []


@pytest.mark.parametrize(
    ("question", "sentence", "one", "other"),
    [
        (
            "Why did emissions rise in 2023?",
            "Emissions {} in 2023 because of two furnaces.",
            "rose",
            "fell",
        ),
        (
            "Why was gross margin lower in 2023?",
            "Gross margin was {} in 2023 due to the product mix.",
            "lower",
            "higher",
        ),
        (
            "What drove the decline in net sales?",
            "The {} in net sales was primarily due to our stores.",
            "decrease",
            "increase",
        ),
        (
            "Who is the external auditor?",
            "The {} auditor of the company is Harlow Finch LLP.",
            "external",
            "internal",
        ),
        (
            "When was the subsidiary sold?",
            "The subsidiary was {} on 3 March 2021.",
            "sold",
            "purchased",
        ),
        (
            "How do I unlock the door?",
            "To {} the door, turn the key clockwise until it clicks.",
            "unlock",
            "lock",
        ),
    ],
)
def test_a_sentence_on_the_opposite_is_shown_but_not_claimed(question, sentence, one, other):
    assert look_up(question, [passage(sentence.format(one))]).status == "answered"
    declined = look_up(question, [passage(sentence.format(other))])
    assert declined.status == "evidence_only"
    assert "may be about the opposite" in declined.text
    assert declined.citations[0].quote == sentence.format(other)


@pytest.mark.parametrize(
    ("question", "sentence", "is_opposite"),
    [
        (
            "Why did costs fall?",
            "Despite our growth, costs decreased as freight got cheaper.",
            False,
        ),
        (
            "Who is the external auditor?",
            "Our auditor, Harlow Finch LLP, reviews every internal report.",
            False,
        ),
        (
            "How are secured loans repaid?",
            "Secured loans are repaid before unsecured loans.",
            False,
        ),
        ("How are secured loans repaid?", "Unsecured loans are repaid after secured loans.", True),
        ("How do secured and unsecured loans differ?", "Unsecured loans cost more.", False),
    ],
)
def test_an_opposite_counts_only_in_the_place_of_what_is_asked(question, sentence, is_opposite):
    assert says_the_opposite(sentence, question) is is_opposite


def test_the_opposite_may_answer_no():
    [series] = sentence_series(passage("Emissions fell in 2023 because two furnaces closed."))
    assert is_about_the_opposite(series.first, read_question("Why did emissions rise?", [], ()))
    assert not is_about_the_opposite(series.first, read_question("Did emissions rise?", [], ()))
