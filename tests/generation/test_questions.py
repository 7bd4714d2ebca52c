"""Taking questions apart, and putting follow-ups together."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.fitted.models import shipped_models
from generation.follow_ups import standing_alone
from generation.plans.question import read_question
from generation.plans.timing import when_asked
from language.periods import find_periods
from language.quantities import find_numbers
from language.units import unit_stated
from store.errors import TooLarge
from tests.generation.elements import look_up, passage, table

COMPANIES = ["Lark & Finch Inc.", "Norvale AG", "Target Corp"]


def read(text):
    return read_question(text, COMPANIES, shipped_models().asked.known)


def test_the_parts_of_a_question():
    question = read("In how many of the years 2019 to 2023 was Norvale's Scope 1 above 10 Mt?")
    assert [each.company for each in question.companies] == ["Norvale AG"]
    assert str(when_asked(question)) == "2019 to 2023"
    assert (question.limit.number.value, question.limit.above) == (10, True)
    assert "scope1" in [word.stem for word in question.words]


@pytest.mark.parametrize(
    ("text", "unit", "scale"),
    [
        ("What were emissions, in million tonnes?", "t", 10**6),
        ("What was revenue? Answer in USD millions.", "USD", 10**6),
        ("What were emissions per tonne of steel?", None, None),
    ],
)
def test_the_unit_asked_for(text, unit, scale):
    stated = read(text).stated
    assert (stated and stated.unit, stated and stated.scale) == (unit, scale)


def test_quarters_may_share_their_word():
    question = read("What was the change between the first and second quarters of 2023?")
    assert [str(each) for each in question.periods] == ["Q1 2023", "Q2 2023"]


def test_a_common_word_names_a_company_only_with_a_capital():
    assert read("What is the emissions target?").companies == ()
    assert read("what were norvale's emissions").companies[0].company == "Norvale AG"


@pytest.mark.parametrize(
    ("follow_up", "alone"),
    [
        ("And in 2021?", "What were Norvale's Scope 1 emissions in 2021?"),
        ("And the year before?", "What were Norvale's Scope 1 emissions in 2022?"),
        ("What about L&F?", "What were Lark & Finch's Scope 1 emissions in 2023?"),
        ("And Scope 2?", "What were Norvale's Scope 2 emissions in 2023?"),
        ("What about water use?", "What were Norvale's water use in 2023?"),
        ("What about Asia?", "What were Norvale's Scope 1 emissions in 2023 in Asia?"),
        ("In kilotonnes?", "What were Norvale's Scope 1 emissions in 2023 in kilotonnes?"),
        ("Who is the auditor?", "Who is the auditor for Norvale in 2023?"),
    ],
)
def test_a_follow_up_keeps_the_rest_of_the_earlier_question(follow_up, alone):
    earlier = read("What were Norvale's Scope 1 emissions in 2023?")
    assert standing_alone(read(follow_up), earlier, shipped_models().computed) == alone


def test_a_plan_that_is_too_large_is_refused_with_the_limit():
    things = ", ".join(f"site {number}" for number in range(100, 120))
    with pytest.raises(TooLarge, match="600 values"):
        look_up(f"What is the sum of {things} from 1960 to 2020?", [])


PIECES = """what which who how many is was the of and , to than from between in 2023 2021 FY22 Q2
H1 June 30 % $ 5 0 ten million t GWh per share sum average change ratio highest rank top above
prior year last Scope 1 non- Norvale Norvale's revenue energy total net debt margin ( ) " ? - /
员工"""
SCRAPS = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=14).map(" ".join)
EVIDENCE = [
    table("GWh | 2023 | 2022", "Energy | 0 | 5", "Revenue | – | <1", "Total | 0 | 1-2"),
    passage("Net debt was $5m in 2023."),
]


@settings(derandomize=True, max_examples=120, deadline=None)
@given(SCRAPS, SCRAPS)
def test_any_question_gets_a_reply_whose_numbers_stand_where_it_says(question, earlier):
    answer = look_up(question, EVIDENCE)
    assert bool(answer.result) == (answer.status == "answered")
    assert all(answer.text[slice(*number.span)] == number.text for number in answer.numbers)
    assert all(citation.quote for citation in answer.citations)
    assert standing_alone(read(question), read(earlier), shipped_models().computed)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", ".", "'"]), max_size=12).map("".join))
def test_spans_lie_within_the_text(text):
    spans = [each.span for each in (*find_periods(text), *find_numbers(text), unit_stated(text))]
    assert all(0 <= start <= end <= len(text) for start, end in spans)
