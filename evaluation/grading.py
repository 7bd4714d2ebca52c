"""Whether an answer is right, and how complete it is, with no model."""

import re
from dataclasses import replace
from decimal import Decimal

from evaluation.questions import Question
from generation.checks.claims import values_in
from language.quantities import Number, agree, find_numbers, header_scale, in_unit
from language.text import terms
from language.units import unit_stated
from store.answers import Answer, ResultItem

LONGEST_ANSWER = 100  # words; more is a dump of the evidence, whatever it holds
SHORT_LABEL = 4  # terms besides its numbers; a longer label is prose, and may be put in other words


def is_right(question: Question, answer: Answer, loosely: bool = False) -> bool | None:
    """None where there is no label. `loosely` forgives the sign, and powers of a thousand."""
    if not question.answer:
        return None
    claim = "; ".join(item.text for item in answer.result) or answer.text
    if answer.status != "answered" or len(claim.split()) > LONGEST_ANSWER:
        return False
    numbers = [n for item in answer.result for n in _numbers_of(item)] or _put_forward(answer)
    exact = replace(question, tolerance=0)
    if any(_states(wrong, numbers, claim, exact) for wrong in question.wrong):
        return False
    if loosely:
        times = [sign * Decimal(1000) ** power for sign in (1, -1) for power in range(-3, 4)]
        numbers = [replace(n, readings=(n.readings[0] * each,)) for n in numbers for each in times]
    return _states(question.answer, numbers, claim, question)


def completeness(question: Question, answer: Answer) -> int:
    """20 for each data number up to three, 20 for a unit, 20 for three or more distinct values."""
    if answer.status != "answered":
        return 0
    data = _data_numbers(answer.text, question)
    has_unit = any(n.unit for n in data) or any(n.unit for n in answer.numbers)
    values = {number.value for number in data}
    return min(60, 20 * len(data)) + 20 * has_unit + 20 * (len(values) >= 3)


def _numbers_of(item: ResultItem) -> list[Number]:
    written = find_numbers(item.text, ".")
    if item.value is None or not written:
        return written
    # The text is rounded, and tells in what scale the value is printed.
    digits = Decimal(str(item.value)) / written[0].scale
    return [replace(written[0], readings=(digits,), unit=item.unit or "")]


def _put_forward(answer: Answer) -> list[Number]:
    """A quoted sentence may hold other numbers than those that the answer claims."""
    spans = [number.span for number in answer.numbers]
    return [
        number
        for number in find_numbers(answer.text, ".")
        if not spans
        or number.is_year
        or any(a < number.span[1] and number.span[0] < b for a, b in spans)
    ]


def _data_numbers(text: str, question: Question) -> list[Number]:
    asked = {number.text for number in find_numbers(question.text)}
    return [n for n in values_in(text) if not n.is_year and n.text not in asked]


def _states(label: str, numbers: list[Number], text: str, question: Question) -> bool:
    if verdict := re.match(r"(?i)\W*(yes|no)(?:[,.]|\W*$)", label):
        return bool(re.match(rf"(?i)\W*{verdict[1]}\b", text))
    words = {
        term for term in set(terms(label)) - set(terms(question.text)) if not term[0].isdigit()
    }
    values = _data_numbers(label, question) or ([] if words else find_numbers(label))
    if values and not re.search(r"\d[ -]\d{3}", label):
        found = [any(_equal(value, n, question) for n in numbers) for value in values]
        return all(found) if len(words) <= SHORT_LABEL else found[0]
    wanted = words or set(terms(label))
    share = len(wanted & set(terms(text))) / len(wanted) if wanted else label in text
    return share >= (1 if len(wanted) <= SHORT_LABEL else 0.7)


def _equal(label: Number, stated: Number, question: Question) -> bool:
    """A label may be rounded, a fraction for a percentage, or in the question's scale. One with
    its own unit or scale must be met in that."""
    label = replace(label, readings=label.readings[:1])
    forms = [label]
    if question.unit and label.scale == 1:
        given = unit_stated(question.unit)
        forms = [replace(label, scale=given.scale)]
        stated = in_unit(stated, given.unit)
        stated = replace(stated, readings=(stated.readings[0] * stated.scale,), scale=1)
    elif label.scale == 1 and not label.unit:
        forms.append(replace(label, scale=header_scale(question.text)))
        if stated.unit == "%" and abs(label.value) < 1:
            forms.append(replace(label, readings=(label.readings[0].scaleb(2),)))
    precise = len(label.readings[0].as_tuple().digits) > 1
    return any(
        agree(form, stated, rounded=precise)
        or abs(form.value - stated.value) <= question.tolerance * abs(form.value)
        for form in forms
    )
