"""Finding a stated value in the sent elements, or within the range of a chart's axis."""

import re
from dataclasses import replace

from generation.checks.claims import Claim, Trace, Unsupported
from generation.checks.fit import Setting, lacks_date_or_code, misfit, relevance
from generation.checks.language import DOWN, HEDGE, NEGATIVE, UP, wording
from generation.checks.sources import Sent, Source
from generation.checks.ticks import axis_ranges
from generation.lookup.facts import Fact, measure_in
from generation.lookup.terms import FILLER, names_in, word_set
from language.quantities import Number, agree, in_unit
from language.units import UNIT, unit_name

ESTIMATE_SLACK = 0.01  # of the axis range, round a value that ingest measured
# Accounts print these as negatives, and people say them as plain amounts.
OUTFLOWS = word_set(
    "expense capex buy pay repurchase dividend depreciation amortization tax less outflow "
    "acquisition repayment treasury allowance cogs impairment additions"
)


def places_of(claim: Claim, setting: Setting) -> list[Source]:
    """Where the sent elements print the value, the likeliest first."""
    places = [source for source in setting.sources if _states(claim, source, setting)]
    said = wording(claim.clause) | setting.asked
    return sorted(
        places,
        key=lambda source: (
            source.sent not in setting.cited,
            source.is_label,
            -len(relevance(source, setting)),
            -len(source.terms & said),
            not source.labels,
        ),
    )


def fitting_places(claim: Claim, setting: Setting) -> list[Source]:
    """Those whose labels agree with what the reply says of the value."""
    places = places_of(claim, setting)
    if not places:
        raise Unsupported(f"{claim.number.text} is not in the evidence.", missing=True)
    said = claim.said(setting.question)
    faults = [misfit(source, said) or _turned(claim, source) for source in places]
    if all(faults):
        raise Unsupported(f"{claim.number.text} {faults[0]}.")
    return [source for source, fault in zip(places, faults, strict=True) if not fault]


def found(claim: Claim, source: Source) -> Trace:
    fact = source.fact
    assert fact.number
    unit = claim.number.unit or fact.unit
    if fact.estimated:
        return Trace(claim, "estimated", (source,), _scaled(claim.number, fact), unit)
    value = claim.number.value if claim.number.scale > 1 else _scaled(claim.number, fact)
    if claim.number.bracketed and fact.number.value > 0:
        value = abs(value)
    return Trace(claim, "found", (source,), value, unit)


def estimate_from_axis(claim: Claim, setting: Setting) -> Trace | None:
    """For a chart whose points ingest could not read: only the model's eye vouches for it."""
    if not HEDGE.search(claim.clause) or claim.number.is_year:
        return None
    for sent in setting.cited or setting.sent:
        element = sent.element
        read = element.chart and element.chart.points
        if element.kind != "figure" or read or not sent.excerpt.picture:
            continue
        place = element.locations[0]
        measure = measure_in(sent.text)
        fact = Fact(sent.evidence, place, "", claim.number, measure, estimated=True)
        source = Source(sent, fact, sent.terms)
        value = claim.number.value / (measure.scale if claim.number.scale > 1 else 1)
        inside = any(low <= value <= high for low, high in axis_ranges(element))
        lacking = names_in(setting.question) - FILLER - setting.present
        fits = _has_unit(claim.number.unit, sent) and not lacks_date_or_code(source, setting)
        if inside and fits and not lacking and not _prints_its_values(sent):
            return found(claim, source)
    return None


def _prints_its_values(sent: Sent) -> bool:
    numbers = [(s, s.fact.number) for s in sent.sources if s.fact.number]
    return sum(s.fact.printed == n.text and not n.is_year for s, n in numbers) > 2


def _scaled(number: Number, fact: Fact) -> float:
    """A claim may repeat the digits as printed and leave the scale to the header."""
    assert fact.number
    scale = fact.scale * fact.number.scale
    as_printed = abs(number.value) < abs(fact.number.value * fact.scale) / 30
    return number.value * (scale if as_printed else 1)


def _states(claim: Claim, source: Source, setting: Setting) -> bool:
    printed = source.fact.number
    if printed is None:
        return False
    stated = in_unit(claim.number, source.fact.unit)
    claim = claim if stated is claim.number else replace(claim, number=stated)
    dates = printed.is_year and (len(source.fact.sentence) > 4 or source.labels == [])
    if dates and not stated.is_year:
        return False
    return (
        (_is_near(stated, source) if source.fact.estimated else _same_size(claim, source))
        and _same_sign(claim, source, setting.question)
        and _same_unit(stated.unit, source)
        and (not source.is_label or _says_the_label(claim, source, setting))
    )


def _same_size(claim: Claim, source: Source) -> bool:
    stated, fact = replace(claim.number, unit=""), source.fact
    assert fact.number
    digits = len(stated.readings[0].as_tuple().digits)
    rounded = digits > 1 and (stated.scale > 1 or bool(HEDGE.search(claim.clause)))
    rounded = rounded or (digits > 2 and not stated.is_year)
    scale = fact.scale
    if scale == 1 and stated.scale > 1 and "per " not in source.name.lower():
        scale = 1 if fact.measure.text else source.sent.scale
    # "$5" for "$5 million" drops a scale that stands right beside the digits.
    if fact.number.scale > 1 and stated.scale == 1 and claim.number.unit not in ("", "%"):
        return abs(stated.value) == abs(fact.number.value)
    # "8,452" might be 8.452, but that doubt must not excuse "thousand" for "million".
    rescaled = stated.scale not in (1, scale * fact.number.scale)
    printed = replace(fact.number, readings=fact.number.readings[: 1 if rescaled else None])
    return agree(stated, printed, scale, rounded=rounded, signed=False)


def _is_near(stated: Number, source: Source) -> bool:
    fact = source.fact
    assert fact.number
    ranges = axis_ranges(source.sent.element) or [(0.0, fact.number.value)]
    value = stated.value / (fact.scale if stated.scale > 1 else 1)
    low, high = ranges[0]
    slack = ESTIMATE_SLACK * abs(high - low)
    return (
        abs(value - fact.number.value) <= slack and min(low, high) - slack <= value <= high + slack
    )


def _same_sign(claim: Claim, source: Source, question: str) -> bool:
    assert source.fact.number
    stated, printed = claim.number.value, source.fact.number.value
    if (stated < 0) == (printed < 0) or claim.number.bracketed:
        return True
    if stated < 0:
        return bool(NEGATIVE.search(source.clause))
    outflow = (wording(" | ".join(source.labels[-2:])) | wording(question)) & OUTFLOWS
    earnings = re.search(r"(?i)\b(?:income|earnings|profit|gain)s?\b(?! tax)", source.name)
    return bool(NEGATIVE.search(f"{claim.clause} {question}") or (outflow and not earnings))


def _turned(claim: Claim, source: Source) -> str:
    assert source.fact.number
    negative = source.fact.number.value < 0
    rose, fell = bool(UP.search(source.clause)), bool(DOWN.search(source.clause)) or negative
    says_rose, says_fell = bool(UP.search(claim.clause)), bool(DOWN.search(claim.clause))
    opposite = rose != fell and says_rose != says_fell and rose != says_rose
    return "goes the other way in its source" if opposite and claim.number.value > 0 else ""


def _same_unit(unit: str, source: Source) -> bool:
    fact = source.fact
    assert fact.number
    if not unit or unit == fact.unit or {unit, fact.unit} == {"%", "pp"}:
        return True
    if fact.number.unit or (fact.unit and re.fullmatch(UNIT, fact.measure.text)):
        return False
    if unit == "%" and fact.sentence and source.sent.element.kind == "text":
        return False
    if unit == "%" and not fact.unit and not re.search(r"(?i)number of|\bno\.|#", source.name):
        return abs(fact.number.value) <= 100  # shares and scores print the sign once, or never
    return _has_unit(unit, source.sent) or not (fact.unit or unit == "%")


def _has_unit(unit: str, sent: Sent) -> bool:
    spellings = re.findall(
        rf"[$€£¥₩₹%]|(?<![^\W\d])(?:{UNIT}|(?i:usd|eur|dollars|euros))(?!\w)", sent.text
    )
    return not unit or unit in map(unit_name, set(spellings))


def _says_the_label(claim: Claim, source: Source, setting: Setting) -> bool:
    """The 29 of "Aged 18-29" is no answer unless the reply means that label."""
    assert source.fact.number
    rest = wording(source.fact.printed) - wording(source.fact.number.text) - FILLER
    return len(rest & (wording(claim.statement) | setting.asked)) >= len(rest) / 2
