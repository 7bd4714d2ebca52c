"""Whether a fact bears out a claim: the same amount, and nothing that contradicts it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from generation.checks.claims import Claim, claims_in, direction
from generation.checks.sources import Source
from generation.plans.values import Value
from language import units
from language.periods import years_in
from language.quantities import Number
from language.standing import FALL
from language.words import stems_of
from store.facts import Fact

ROUNDING = 0.5 + 1e-6  # of the claim's last digit
BARE = 2  # words; a reply of no more says what its number is only through the question
ROUGHLY = 0.05  # how far off "about" or "over" may be
AXIS_SLACK = 0.005  # of the axis's range, for a point that was measured on it
_LAST_YEARS = re.compile(r"(?:FY ?)?\d{2,4}: ?\S*\d\S*")  # as in "$130m (2022: $128m)"
_NEGATIVE = re.compile(
    r"(?i)\b(?:loss\w*|negative|minus|deficit|outflows?|expens\w+|costs?|purchases?|pa(?:id|yments?)"
    rf"|spen[dt]\w*|used|less|lower|below|fewer|behind)\b|{FALL.pattern}"
)


def states(number: Number, value: Value, slack: float = 0.0) -> bool:
    """Whether the number gives this amount, in any unit, and leaving the sign aside."""
    times = _factor(value.unit, number.unit) if number.unit and value.unit else 1.0
    if times is None or value.amount is None:
        return False
    said, amounts = abs(number.value), [abs(value.amount) * times]
    if number.scale == 1 and not number.unit:  # the digits as they are printed
        amounts.append(abs(value.amount) / value.scale)
    digits = re.sub(r"\D", "", str(number.readings[0])).lstrip("0")
    rounded = len(digits) > 1 or number.bound or not value.step
    slack = max(slack * times, number.step * ROUNDING if rounded else said * 1e-9)
    if number.bound:
        round_to = number.step * 10 ** (len(digits) - len(digits.rstrip("0")))
        slack = max(slack, min(round_to / (2 if number.bound == "about" else 1), said * ROUGHLY))
    return any(abs(said - amount) <= slack for amount in amounts)


def as_stated(claim: Claim, fact: Fact, source: Source, page: Sequence[Source]) -> Value | None:
    """The fact's value, if it is the claim's. `page` is all that was sent of the fact's page."""
    if claim.number.text.isalpha() and fact.unit:  # "seven" is not "7%"
        return None
    chart = source.element.chart
    slack = 0.0
    if "measured" in fact.support and chart and chart.axis:
        slack = abs(chart.axis[1] - chart.axis[0]) * AXIS_SLACK * fact.scale
    for value in _readings(claim.number, fact, source, page):
        if states(claim.number, value, slack) or claim.number.text == fact.printed:
            return replace(value, unit=value.unit or claim.number.unit, bound="")
    return None


def same_digits(number: Number, fact: Fact) -> bool:
    return abs(abs(fact.value or 0) / fact.scale - abs(float(number.readings[0]))) < 1e-9


def contradiction(claim: Claim, fact: Fact, source: Source, page: Sequence[Source]) -> str:
    """What the fact is, where the claim says otherwise."""
    if claim.companies and not any(map(source.is_about, claim.companies)):
        return f"is from a report of {source.company}"
    around = page if source.element.kind == "figure" else [source]
    years = _years(claim, fact, source, {year for each in around for year in each.years})
    if claim.years and years and not years & claim.years:
        return f"is not given for {' or '.join(map(str, sorted(claim.years)))}"
    if neighbour := _measured_closer(claim.number, fact, source):
        return f"is that of “{neighbour.headings[0]}”"
    if _names_another_row(claim, fact, source):
        return f"is that of “{fact.label.row}”"
    return "" if _sign_fits(claim, fact, source) else f"has the other sign: “{fact.printed}”"


def words_shared(said: set[str], fact: Fact) -> int:
    return len(said.intersection(stems_of(" ".join(fact.label.path[-3:]))))


def is_meant(claim: Claim, said: set[str], fact: Fact, source: Source) -> bool:
    """With no citation, only its label ties a number to the question. A bare one must fit best."""
    shared = words_shared(said, fact)
    if len(stems_of(claim.statement)) > BARE:
        return shared > 0
    codes = {stem for stem in said if re.fullmatch(r"(?!fy)[a-z]+\d{3}\w*", stem)}
    best = max(words_shared(said, other) for other in source.facts)
    return 0 < shared == best and codes <= source.stems


def _readings(
    number: Number, fact: Fact, source: Source, page: Sequence[Source]
) -> Iterator[Value]:
    """A unit or scale that was not read with the fact may stand elsewhere on its page."""
    value = Value.of(fact)
    # A table of accounts need not name its currency, nor a figure's label its unit.
    around = [each for each in page if each is source or each.element.kind == "text"]
    measures = {measure for each in around for measure in each.measures}
    unstated = units.kind_of(number.unit) in ("money", "time") or not source.measures
    implied = unstated and fact.source != "sentence"
    if fact.unit or not number.unit or implied or source.element.kind == "figure":
        yield value
    if fact.source == "sentence":
        return
    for unit, scale in sorted(measures) if same_digits(number, fact) else ():
        unit_fits = not (unit and fact.unit) or units.alike(unit, fact.unit)
        if unit_fits and (fact.unit or unit or not number.unit or implied):
            scale = fact.scale if fact.scale > 1 else scale
            amount = (fact.value or 0) / fact.scale * scale
            yield replace(value, amount=amount, unit=fact.unit or unit, scale=scale)


def _factor(unit: str, wanted: str) -> float | None:
    above, wanted_above = (each.partition("/")[0] for each in (unit, wanted))
    if {unit, wanted} == {"%", "pp"} or (above != wanted_above and units.alike(unit, wanted)):
        return 1.0
    return units.factor(unit, wanted) or units.factor(above, wanted_above)


def _years(claim: Claim, fact: Fact, source: Source, nearby: set[int]) -> set[int]:
    """Those that the fact may be said to be of. Empty if nothing tells."""
    sentence = _LAST_YEARS.sub(lambda aside: aside[0] * (fact.printed in aside[0]), fact.sentence)
    printed = [each for each in claims_in(sentence, (), ()) if same_digits(each.number, fact)]
    if claim.dated and printed and all(each.dated for each in printed) and fact.source != "callout":
        return {year for each in printed for year in each.years} | {fact.year or 0}
    period = fact.period
    if not (period and period.year):
        if source.element.kind == "text":
            return source.years_at(fact.sentence)
        return set() if source.element.kind == "figure" and not fact.headings else nearby
    around = " | ".join([sentence, *(fact.headings if fact.source == "cell" else ())])
    years = {period.year, fact.year or 0, *range(period.year, period.until + 1), *years_in(around)}
    years |= set(map(int, re.findall(r"\b(\d{4})[/–-]\d", " ".join([around, *fact.headings]))))
    return years if fact.standing == "actual" or claim.dated else years | nearby


def _measured_closer(number: Number, fact: Fact, source: Source) -> Fact | None:
    """The slack of an estimate does not reach to where another point of its series stands."""
    if "measured" not in fact.support or states(number, Value.of(fact)):
        return None
    series = (f for f in source.facts if f.headings and f.headings[1:] == fact.headings[1:])
    return next((other for other in series if states(number, Value.of(other))), None)


def _names_another_row(claim: Claim, fact: Fact, source: Source) -> bool:
    """The claim gives the whole label of another row, and none of the words that mark this one."""
    said, label = set(stems_of(claim.clause)), fact.label
    own = set(stems_of(" ".join([*label.groups, label.row, label.column])))
    if fact.source not in ("cell", "point") or fact.position < 0 or fact.is_total:
        return False
    rows = {other.label.row for other in source.facts if other.position >= 0 and not other.is_total}
    named = [set(stems) for row in rows if (stems := stems_of(row)) and said.issuperset(stems)]
    return bool(named) and all(row - own and not (own - row) & said for row in named)


def _sign_fits(claim: Claim, fact: Fact, source: Source) -> bool:
    number, negative = claim.number, (fact.value or 0) < 0
    at = fact.sentence.find(fact.printed)
    moved = direction(fact.sentence[:at]) if fact.is_change and at > 0 else 0
    if claim.is_operand and number.value >= 0:
        return True
    if number.value < 0:
        return negative or number.bracketed or (moved < 0 and direction(claim.lead) == 0)
    if not negative:
        return moved * direction(claim.lead) >= 0
    # Accounts print what is paid out in brackets, in every year.
    row = [other for other in source.facts if other.label.row == fact.label.row]
    outgoing = len(row) > 1 and all((other.value or 0) <= 0 for other in row)
    label = re.sub(r"\(.*?\)", "", fact.label.row)
    near = claim.lead[-80:] + claim.statement[number.span[1] :][:25]
    return bool(
        _NEGATIVE.search(near) or (not fact.is_change and (outgoing or _NEGATIVE.search(label)))
    )
