import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.plans import values
from generation.plans.values import Incomparable, Value
from tests.generation.elements import facts, table


def value(printed):
    (fact,) = facts(table(" | 2023", f"Amount | {printed}"))
    return Value.of(fact)


@pytest.mark.parametrize(
    ("operation", "operands", "text"),
    [
        (values.difference, ("2 TJ", "500 GJ"), "1.5 TJ"),
        (values.difference, ("21%", "19%"), "2 pp"),
        (values.percent_change, ("$425m", "$299m"), "42.14%"),
        (values.percent_change, ("-5", "-10"), "50%"),
        (values.share, ("250 kt", "1 Mt"), "25%"),
        (values.ratio, ("583.9 Mt", "171,274,463 t"), "3.41"),
        (values.ratio, ("900 t", "€3 million"), "300 t/million EUR"),
        (lambda *both: values.total(both), ("about 3 t", "4 t"), "about 7 t"),
    ],
)
def test_arithmetic_converts_units(operation, operands, text):
    assert operation(*map(value, operands)).text == text


@pytest.mark.parametrize(
    "operands",
    [("US$5m", "A$5m"), ("€5m", "SEK 5m"), ("5 t", "5 GJ"), ("5 t", "5"), ("5 t", "<1 t")],
)
def test_what_cannot_be_compared_is_not_added(operands):
    with pytest.raises(Incomparable):
        values.total(list(map(value, operands)))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 999), st.integers(0, 2)), min_size=2, max_size=5))
def test_ranks_and_totals_do_not_depend_on_the_unit(amounts):
    given_as = [value(f"{amount} {('t', 'kt', 'Mt')[power]}") for amount, power in amounts]
    tonnes = [amount * 1000**power for amount, power in amounts]
    ranked = values.ranked(given_as, descending=True)
    assert [values.converted(each, "t").amount for each in ranked] == sorted(tonnes, reverse=True)
    assert values.converted(values.total(given_as), "t").amount == pytest.approx(sum(tonnes))
