"""Facts as an answer: the value with its scale, unit and labels, traced to where it stands."""

import re
from dataclasses import replace
from textwrap import shorten
from typing import Literal

from generation.lookup.facts import Fact, Label
from generation.lookup.matching import PERIODS
from generation.lookup.terms import NEUTRAL, years_in
from language.quantities import find_numbers
from language.units import CURRENCIES, SCALE_WORDS
from store.answers import Answer, Citation, TracedNumber

LONGEST_TITLE = 160
LONGEST_SECOND_NAME = 5  # words; a longer cell beside a name is a remark
_COUNTS_IN_TENS = re.compile(r"(?:\S+ )?1[0,]* ?")


def answer_from(question: str, facts: list[Fact], disagree: bool = False) -> Answer:
    answer = Answer(question, "answered", "The sources differ. " if disagree else "")
    for at, fact in enumerate(facts):
        before, value, after = _statement(fact)
        source = f"{fact.evidence.document.name}, {_where(fact)}: " if disagree else ""
        answer.numbers += _traced(fact, value, len(answer.text + source + before), at)
        answer.text += f"{source}{before}{value}{after} "
        answer.citations.append(_citation(fact))
    answer.text = answer.text.strip()
    return answer


def _traced(fact: Fact, value: str, start: int, citation: int) -> list[TracedNumber]:
    if fact.value is not None and len(find_numbers(fact.printed)) <= 1:
        span = (start, start + len(value))
        origin: Literal["found", "estimated"] = "estimated" if fact.estimated else "found"
        return [TracedNumber(value, span, fact.value, origin, [citation], _unit(fact))]
    if fact.number is None and fact.sentence:
        return []  # a telephone number is no quantity
    return [  # the ends of a range, or the numbers in a cell of text
        TracedNumber(
            n.text, (start + n.span[0], start + n.span[1]), n.value, "found", [citation], n.unit
        )
        for n in find_numbers(value)
    ]


def _unit(fact: Fact) -> str:
    is_carbon = re.search(r"CO[2₂]-?e", f"{fact.measure.text} {fact.printed}")
    return f"{fact.unit} CO2e" if is_carbon and "CO" not in fact.unit else fact.unit


def _statement(fact: Fact) -> tuple[str, str, str]:
    """The words before the value, the value, and the words after it."""
    if fact.is_statement:
        return "“", fact.sentence, "”"
    if fact.sentence:
        return "", fact.printed, f": “{fact.sentence}”"
    element = fact.evidence.element
    # A section's heading may be pages back, and about something else.
    heading = "".join(name for name in element.section[-1:] if name in element.neighbours)
    title = fact.title or heading
    title = shorten(title, LONGEST_TITLE, placeholder="…").rstrip(":. ")
    remarks = [name for name in fact.names[1:] if len(name.text.split()) > LONGEST_SECOND_NAME]
    own = [one for one in (*fact.names, *fact.keys) if one.text and one not in remarks]
    periods = [one.text for one in (*own, *fact.groups) if _is_period(one)]
    parts = [one.text for one in (*fact.groups[-2:], *own) if not _is_period(one)]
    parts = [part for part in dict.fromkeys(parts) if not _is_within_another(part, parts)]
    subject = f"“{' › '.join(parts)}”" if parts else f"“{title}”" if title else "The value"
    after = f" for {', '.join(periods)}" if periods else ""
    if parts and title:
        form = "table" if element.table else "chart"
        after += f", in the {form} {'' if fact.title else 'under '}“{title}”"
    if fact.estimated:
        return f"{subject} is about ", _value(fact), f"{after} (estimated from the chart's axis)."
    return f"{subject} is ", _value(fact).rstrip("."), f"{after}."


def _is_period(one: Label) -> bool:
    return bool(years_in(one.text)) and not one.core - NEUTRAL - PERIODS


def _is_within_another(part: str, parts: list[str]) -> bool:
    return any(part != other and part.casefold() in other.casefold() for other in parts)


def _value(fact: Fact) -> str:
    number, measure = fact.number, fact.measure
    if number is None:
        return fact.printed
    text = re.sub(r"(?<=[$€£(]) | (?=[%)])", "", number.text)
    scale = next((f" {word}" for word, size in SCALE_WORDS.items() if size == fact.scale), "")
    is_sign = len(fact.unit) == 1 and fact.unit in CURRENCIES
    plain_money = is_sign and (scale or fact.scale == 1)
    if measure.text and not number.unit and measure.unit != "%" and not plain_money:
        return f"{text}{' × ' if _COUNTS_IN_TENS.match(measure.text) else ' '}{measure.text}"
    if number.unit or not fact.unit:
        return text + scale
    if is_sign:
        return fact.unit + text + scale
    return text + scale + ("%" if fact.unit == "%" else f" {fact.unit}")


def _where(fact: Fact) -> str:
    return fact.evidence.element.locations[0].label or f"page {fact.place.page}"


def _citation(fact: Fact) -> Citation:
    return replace(
        fact.evidence.citation(),
        page=fact.place.page,
        box=fact.place.box.on_page(),
        quote=fact.sentence or ("" if fact.estimated else fact.printed),
        labels=[one.text for one in fact.labels],
    )
