from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language.quantities import agree, decimal_mark, find_numbers, header_scale, parse_number


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("1,234,567.5", 1234567.5, ""),
        ("1.234.567,5", 1234567.5, ""),
        ("12,5 %", 12.5, "%"),
        ("1 234 567", 1234567, ""),
        ("1'234", 1234, ""),
        ("12,34,567", 1234567, ""),
        ("0.125", 0.125, ""),
        (".5", 0.5, ""),
        ("$ (1,577)", -1577, "$"),
        ("($1,577)", -1577, "$"),
        ("(3.2)%", -3.2, "%"),
        ("(3.2%)", -3.2, "%"),
        ("−4.1", -4.1, ""),
        ("-$4", -4, "$"),
        ("$1.2 billion", 1.2e9, "$"),
        ("€5m", 5e6, "EUR"),
        ("8.9 M€", 8.9e6, "EUR"),
        ("USD 3bn", 3e9, "USD"),
        ("3 million euros", 3e6, "EUR"),
        ("5m", 5, "m"),
        ("5 m³", 5, "m3"),
        ("5 mm", 5, "mm"),
        ("40k", 40000, ""),
        ("331Nm", 331, "Nm"),
        ("12 per cent", 12, "%"),
        ("7 tCO2e", 7, "t CO2e"),
        ("7 tonnes of CO2", 7, "t CO2"),
        ("174M MT CO2e", 174e6, "t CO2e"),
        ("32.6Mt CO2-e", 32.6, "Mt CO2e"),
        ("730 litres per minute", 730, "l/min"),
        ("$75/t CO2e", 75, "$/t CO2e"),
        ("HK$5m", 5e6, "HKD"),
        ("A$5m", 5e6, "AUD"),
        ("US$5m", 5e6, "USD"),
        ("SEK 12 million", 12e6, "SEK"),
        ("9 GWh", 9, "GWh"),
        ("(2023)", 2023, ""),
    ],
)
def test_spellings(text, value, unit):
    number = parse_number(text)
    assert (number.value, number.unit) == (pytest.approx(value), unit)


@pytest.mark.parametrize(
    "text", ["CO2e", "HX-4471-B", "AB-12-34", "M8x1.25", "FY2018", "Form 10-K", "v1.2", "3.1.4"]
)
def test_digits_inside_codes_are_not_numbers(text):
    assert find_numbers(text) == []


def test_spans_ranges_and_asides():
    text = "From 2019-2021 sales rose 10%-12% (to $5 million, see 3) and 40 000 left."
    found = find_numbers(text)
    assert [n.value for n in found] == [2019, 2021, 10, 12, 5e6, 3, 40000]
    assert [text[slice(*n.span)] for n in found] == [n.text for n in found]
    assert [n.is_year for n in found][:3] == [True, True, False]


def test_ambiguity_is_kept_until_the_text_settles_it():
    assert parse_number("1.234").readings == (Decimal("1.234"), Decimal(1234))
    assert parse_number("1.234", decimal_mark("1.234 | 12,5")).readings == (1234,)
    assert parse_number("1,234", decimal_mark("1,234 | 12.5")).readings == (1234,)
    assert decimal_mark("1,234") == decimal_mark("1,5 and 1.5") == ""


@pytest.mark.parametrize(
    ("header", "scale"),
    [
        ("(Dollars in millions, except per share)", 10**6),
        ("Revenue (€m)", 10**6),
        ("$'000", 1000),
        ("KRW trillion", 10**12),
        ("1,000 tonnes CO2e", 1000),
        ("Sales passed $5 million", 1),
        ("Length (m)", 1),
    ],
)
def test_header_scale(header, scale):
    assert header_scale(header) == scale


@pytest.mark.parametrize(
    ("claim", "source", "options", "same"),
    [
        ("$1,577 million", "(1,577)", {"scale": 10**6}, True),
        ("1577", "1,577", {"scale": 10**6}, True),
        ("$1.577 billion", "1,577", {"scale": 10**6}, True),
        ("$1,577 billion", "1,577.0", {"scale": 10**6}, False),
        ("$1.6 billion", "1,577", {"scale": 10**6}, False),
        ("$1.6 billion", "1,577", {"scale": 10**6, "rounded": True}, True),
        ("12.5%", "12,5", {}, True),
        ("12%", "$12", {}, False),
        ("5", "-5", {}, False),
        ("5", "-5", {"signed": False}, True),
        ("-5", "5", {}, False),
        ("31 Nm", "331 Nm", {}, False),
    ],
)
def test_agreement(claim, source, options, same):
    assert agree(parse_number(claim, "."), parse_number(source), **options) is same


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", "\u202f,", "'."]))
def test_any_amount_is_read_back(cents, marks):
    amount = Decimal(cents).scaleb(-2)
    spelled = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert [n.readings for n in find_numbers(f"It came to {spelled} in all.")] == [(amount,)]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0129.,()-−$%€ mMkB'x", max_size=16))
def test_any_text_gives_spans_that_hold_their_spelling(text):
    for number in find_numbers(text):
        assert text[slice(*number.span)] == number.text
        assert agree(number, number)
