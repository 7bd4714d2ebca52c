"""Whether an answer is right, and how complete it is, with no model."""

import re
from dataclasses import replace

from evaluation.questions import Question
from generation.lookup.mentions import values_in
from generation.lookup.terms import terms_of
from language.quantities import Number, agree, find_numbers, header_scale
from store.answers import Answer

LONGEST_ANSWER = 100  # words; more is a dump of the evidence, whatever it holds
SHORT_LABEL = 4  # terms besides its numbers; a longer label is prose, and may be put in other words


def is_right(question: Question, answer: Answer) -> bool | None:
    """None where the question has no labelled answer to hold it against."""
    if not question.answer:
        return None
    if answer.status != "answered" or len(answer.text.split()) > LONGEST_ANSWER:
        return False
    written = find_numbers(answer.text, ".")
    for wrong in question.wrong:
        if _states(wrong, written, answer.text, replace(question, tolerance=0)):
            return False
    # A quoted sentence may hold other numbers, so only those that the answer puts forward count.
    spans = [number.span for number in answer.numbers]
    claimed = [n for n in written if any(a < n.span[1] and n.span[0] < b for a, b in spans)]
    years = [number for number in written if number.is_year]
    return _states(question.answer, claimed + years if spans else written, _claim(answer), question)


def _claim(answer: Answer) -> str:
    """The text without the labels and the sentence that look-up sets round its value."""
    text = re.sub(r"(?<=\S): “.*?”(?= |$)", "", answer.text)
    return re.sub(r"^“[^”]*” is |, in the (?:table|chart) (?:under )?“[^”]*”", "", text)


def completeness(question: Question, answer: Answer) -> int:
    """20 for each data number up to three, 20 for a unit, 20 for three or more distinct values."""
    if answer.status != "answered":
        return 0
    data = _data_numbers(answer.text, question)
    has_unit = any(n.unit for n in data) or any(n.unit for n in answer.numbers)
    values = {number.value for number in data}
    return min(60, 20 * len(data)) + 20 * has_unit + 20 * (len(values) >= 3)


def _data_numbers(text: str, question: Question) -> list[Number]:
    asked = {number.text for number in find_numbers(question.text)}
    return [n for n in values_in(text) if not n.is_year and n.text not in asked]


def _states(label: str, numbers: list[Number], text: str, question: Question) -> bool:
    if verdict := re.match(r"(?i)(yes|no)(?:[,.]|$)", label):
        return bool(re.match(rf"(?i)\W*{verdict[1]}\b", text))
    words = {term for term in terms_of(label) - terms_of(question.text) if not term[0].isdigit()}
    values = _data_numbers(label, question) or ([] if words else find_numbers(label))
    if values and not re.search(r"\d[ -]\d{3}", label):
        found = [any(_equal(value, n, question) for n in numbers) for value in values]
        return all(found) if len(words) <= SHORT_LABEL else found[0]
    wanted = words or terms_of(label)
    share = len(wanted & terms_of(text)) / len(wanted) if wanted else label in text
    return share >= (1 if len(wanted) <= SHORT_LABEL else 0.7)


def _equal(label: Number, stated: Number, question: Question) -> bool:
    """A label may be rounded, a fraction for a percentage, or in the question's scale."""
    label = replace(label, readings=label.readings[:1])
    forms = [label]
    if label.scale == 1 and not label.unit:
        forms.append(replace(label, scale=header_scale(question.text)))
        if stated.unit == "%" and abs(label.value) < 1:
            forms.append(replace(label, readings=(label.readings[0].scaleb(2),)))
    precise = len(label.readings[0].as_tuple().digits) > 1
    return any(
        agree(form, stated, rounded=precise)
        or abs(form.value - stated.value) <= question.tolerance * abs(form.value)
        for form in forms
    )
