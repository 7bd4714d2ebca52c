"""Where the row that is asked for is absent, its counterpart is no answer."""

import pytest

from tests.generation.elements import table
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
