"""Values that a reply worked out: each operand is found, and our code does the sum again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from generation.checks.arithmetic import Expression, evaluate, written
from generation.checks.claims import Claim, Trace, Unsupported
from generation.checks.fit import (
    TOTALS,
    Setting,
    beats,
    lacks_date_or_code,
    misfit,
    named,
    relevance,
    wrong_year,
)
from generation.checks.found import found, places_of
from generation.checks.language import DOWN, HEDGE, UP, values
from generation.checks.sources import Source
from generation.lookup.matching import LOOSE
from generation.lookup.terms import years_in
from language.quantities import Number, agree

MOST_OPERANDS = 6  # to try sums over; with more, some would match by chance
CONVERSIONS = (1e3, 1e6, 1e9)
PERIODS = (4, 12, 24, 52, 60, 360, 365)
SUM = re.compile(r"(?i)\b(?:total\w*|sum|combined|together|altogether|in all|plus)\b")
AVERAGE = re.compile(r"(?i)\b(?:average|mean)\b")
DIFFERENCE = re.compile(
    rf"{UP.pattern}|{DOWN.pattern[4:]}|\b(?:differen\w+|gap|chang\w+|more|less|fewer|higher|lower"
    r"|greater|larger|smaller|exceed\w*|minus)\b"
)
RATIO = re.compile(r"(?i)\b(?:ratio|times|multiple|share|percent\w*|proportion|margin|per)\b|%")


@dataclass(frozen=True)
class Operand:
    digits: float  # as printed
    value: float  # with its scale
    source: Source | None = None  # None for a constant, or a number that the question gives
    unit: str = ""

    @property
    def is_share(self) -> bool:
        return self.unit == "%" and abs(self.value) < 100


def check_expression(
    expression: Expression, results: list[Claim], earlier: list[Trace], setting: Setting
) -> list[Trace]:
    """The traces of its operands, and of whichever of the results it comes to."""
    operands, traces = _operands(expression, earlier, setting)
    sources = tuple(source for trace in traces for source in trace.sources)
    if not sources:
        raise Unsupported(f"{expression.shown()} uses no value from the evidence.")
    matching = [
        claim
        for claim in results
        if _comes_to(expression.formula, operands, claim, setting.question)
    ]
    if expression.result and expression.result not in matching:
        raise Unsupported(f"{expression.shown()} does not come to {expression.result.number.text}.")
    _check_direction(matching, sources, expression.formula)
    return traces + [_computed(claim, sources, expression.shown()) for claim in matching]


def infer(claim: Claim, stated: list[Source], setting: Setting) -> Trace | None:
    """Prose gives a total or a change with no expression. Its wording says which to try."""
    groups = [stated, *([s for s in setting.named if s.sent is sent] for sent in setting.sent)]
    for group in groups:
        usable = [source for source in group if source.fact.value is not None]
        for formula, sources in _formulas(usable, f"{setting.question} {claim.statement}"):
            if not _comes_to(formula, list(map(_printed, sources)), claim, setting.question):
                continue
            if group is stated or not unfit_operand(sources, setting):
                _check_direction([claim], sources, formula)
                return _computed(claim, sources, written(formula, list(map(_text, sources))))
    return None


def unfit_operand(sources: tuple[Source, ...], setting: Setting) -> str:
    """Why a calculation over these is not the one that the question asks for."""
    faults = ((source, _unfit(source, sources, setting)) for source in sources)
    return next((f"rests on {_text(s)}, which {fault}" for s, fault in faults if fault), "")


def other_sum(trace: Trace, setting: Setting) -> str:
    """Why sound arithmetic is not the arithmetic that was asked for."""
    question = setting.question
    signs = set(re.findall(r" ([-+*/]) ", trace.expression))
    adds, subtracts = bool(SUM.search(question)), bool(DIFFERENCE.search(question))
    all_found = len(trace.sources) == len(re.findall(r" [-+*/] ", trace.expression)) + 1
    if adds != subtracts and all_found and signs == {"-" if adds else "+"}:
        return (
            f"is {trace.expression}, and the question asks for a {'sum' if adds else 'difference'}"
        )
    used = {axis.own for source in trace.sources for axis in source.axes}
    for source in setting.named if adds and signs == {"+"} else ():
        beside = source.sent is trace.sources[0].sent and not source.terms & TOTALS
        if beside and any(axis.own not in used for axis in source.axes):
            return f"leaves out {source.name}"
    return ""


def _formulas(sources: list[Source], cues: str) -> Iterator[tuple[str, tuple[Source, ...]]]:
    if not 1 < len(sources) <= MOST_OPERANDS:
        return
    whole = " + ".join(f"x{at}" for at in range(len(sources)))
    if SUM.search(cues):
        yield whole, tuple(sources)
    if AVERAGE.search(cues):
        yield f"({whole}) / {len(sources)}", tuple(sources)
    if DIFFERENCE.search(cues):
        for pair in combinations(sources, 2):
            old, new = sorted(pair, key=lambda s: (max(s.fact.years, default=0), s.fact.value))
            yield "x0 - x1", (new, old)
            yield "(x0 - x1) / x1", (new, old)
    if RATIO.search(cues):
        yield from (("x0 / x1", pair) for pair in permutations(sources, 2))


def _operands(
    expression: Expression, earlier: list[Trace], setting: Setting
) -> tuple[list[Operand], list[Trace]]:
    places = {claim: places_of(claim, setting) for claim in expression.operands}
    everyone = tuple(source for sources in places.values() for source in sources)
    operands, traces, used = [], [], set()
    for at, claim in enumerate(expression.operands):
        number = claim.number
        digits = float(number.readings[0])
        worked = [t for t in earlier if t.origin == "computed" and agree(number, t.claim.number)]
        faults = {id(s): _unfit(s, everyone, setting) for s in places[claim]}
        fitting = [source for source in places[claim] if not faults[id(source)]] or [
            source for source in places[claim] if not misfit(source, [claim.statement])
        ]
        if _is_constant(expression, at) or _is_given(number, setting.question):
            operands.append(Operand(digits, number.value, None, number.unit))
        elif worked:
            operands.append(Operand(digits, worked[0].value, None, number.unit))
            traces.append(_computed(claim, worked[0].sources, worked[0].expression))
        elif fitting:
            # Two equal operands are two cells, where there are two.
            source = next((s for s in fitting if id(s) not in used), fitting[0])
            used.add(id(source))
            traces.append(found(claim, source))
            size = traces[-1].value
            signed = abs(digits) if number.bracketed and size > 0 else digits
            operands.append(Operand(signed, size, source, traces[-1].unit))
        else:
            fault = next(iter(faults.values()), "is not in the evidence")
            raise Unsupported(f"The operand {number.text} {fault}.", missing=not faults)
    return operands, traces


def _unfit(source: Source, operands: Sequence[Source], setting: Setting) -> str:
    """A ratio may need rows that the question never names, but none in place of one it does."""
    question = setting.question
    others = [other for other in operands if other is not source]
    if fault := wrong_year(source, _years_needed(source, others, question)):
        return fault
    in_view = source.labels or source.sent.element.kind == "figure" or source.sent in setting.cited
    if not in_view and not relevance(source, setting):
        return f"comes from {source.name}, which is not about what was asked"
    said = setting.asked
    used = [axis.own for operand in operands for axis in operand.axes]
    for axis in source.axes:
        for rival in axis.every if named(axis.own, said) < 1 else ():
            left_out = not any(set(rival.names) & set(heading.names) for heading in used)
            is_meant = named(rival, said) == 1 and beats(rival, axis.own, said)
            loosely = rival.terms & (TOTALS | (LOOSE - said))
            if left_out and is_meant and not years_in(rival.text) and not loosely:
                return f"stands under “{axis.own.text}”, not “{rival.text}”"
    return lacks_date_or_code(source, setting)


def _years_needed(source: Source, others: list[Source], question: str) -> list[int]:
    """ "Growth in 2023" takes the year before, and "from 2019 to 2023" may take those between."""
    years = years_in(question)
    if len(set(years)) == 1:
        same_row = (o for o in others if {a.own for a in o.axes} & {a.own for a in source.axes})
        paired = any(years[0] in other.fact.years for other in same_row)
        return [years[0], years[0] - 1] if paired and not SUM.search(question) else years
    spanned = re.search(r"\d ?(?:to|through|-|–) ?(?:FY ?)?\d", question)
    if years and spanned and (SUM.search(question) or AVERAGE.search(question)):
        return list(range(min(years), max(years) + 1))
    return years


def _is_constant(expression: Expression, at: int) -> bool:
    """Only where it converts, averages or makes a percentage: "169 + 100" has no constant."""
    number, formula = expression.operands[at].number, expression.formula
    factor = re.search(rf"[*/] \(*x{at}\b|\bx{at} \*", formula)
    if number.value == 100:
        return bool(factor) and ("/" in formula or number.unit == "%")
    if number.unit:
        return False
    if number.value == 1:
        return "/" in formula
    divides = re.search(rf"/ x{at}\b", formula)
    count = divides and (number.value == formula.count("+") + 1 or "**" in formula)
    return bool(count or (factor and number.value in (*CONVERSIONS, *PERIODS) and "/" in formula))


def _is_given(number: Number, question: str) -> bool:
    return any(abs(number.value) == abs(given.value) for given in values(question, "."))


def _comes_to(formula: str, operands: list[Operand], claim: Claim, question: str) -> bool:
    number = claim.number
    units = {operand.unit for operand in operands if operand.unit}
    additive = not re.search(r"[*/]", formula)
    if additive and (len(units | {number.unit}) - (not number.unit) > 1) and units - {"%", "pp"}:
        return False
    true = [1.0 if o.source is None and o.value in CONVERSIONS else o.value for o in operands]
    outcomes = [evaluate(formula, true)]
    if number.scale == 1:
        scales = {round(o.value / o.digits) for o in operands if o.source and o.digits}
        # A table may give its scale where ingest did not see it.
        if len(scales if additive else scales - {1}) <= 1:
            outcomes.append(evaluate(formula, [operand.digits for operand in operands]))
    if "*" in formula:
        shares = [o.value / 100 if o.is_share else o.value for o in operands]
        outcomes.append(evaluate(formula, shares))
    if number.unit == "%" and "/" in formula and "%" not in units:
        in_percent = any(operand.value == 100 and not operand.source for operand in operands)
        outcomes = [o if in_percent or o is None else o * 100 for o in outcomes]
    elif "/ " in formula and (number.unit == "%" or re.search(r"(?i)%|per ?cent", question)):
        outcomes += [o * 100 for o in outcomes if o is not None]
    worded = DIFFERENCE.search(claim.statement) or number.bracketed or "=" not in claim.statement
    coarse = HEDGE.search(claim.clause) or re.search(r"(?i)\bnearest\b", question)
    return any(_rounds_to(o, number, bool(worded), bool(coarse)) for o in outcomes if o is not None)


def _rounds_to(outcome: float, number: Number, either_sign: bool, coarse: bool) -> bool:
    """`coarse` takes the zeros of "about 300" for rounding."""
    digits = number.readings[0].normalize() if coarse else number.readings[0]
    slack = 10.0 ** min(20, int(digits.as_tuple().exponent)) * number.scale / 2
    slack = min(slack, 0.1 * abs(outcome)) * (1 + 1e-9)
    same_sign = (number.value < 0) == (outcome < 0) or (either_sign and number.value >= 0)
    return abs(abs(number.value) - abs(outcome)) <= slack + 1e-9 and (same_sign or number.bracketed)


def _check_direction(results: list[Claim], sources: tuple[Source, ...], formula: str) -> None:
    dated = {max(s.fact.years): s.fact.value or 0.0 for s in sources if s.fact.years}
    if len(dated) != 2 or "-" not in formula:
        return
    rose = dated[max(dated)] > dated[min(dated)]
    for claim in results:
        says_rose, says_fell = UP.search(claim.statement), DOWN.search(claim.statement)
        one_way = bool(says_rose) != bool(says_fell) and claim.number.value > 0
        if one_way and bool(says_rose) != rose and min(dated.values()) >= 0:
            raise Unsupported(f"The value {'rose' if rose else 'fell'}, and the reply says not.")


def _printed(source: Source) -> Operand:
    assert source.fact.number and source.fact.value is not None
    digits = float(source.fact.number.readings[0])
    return Operand(digits, source.fact.value, source, source.fact.unit)


def _text(source: Source) -> str:
    assert source.fact.number
    return source.fact.number.text


def _computed(claim: Claim, sources: tuple[Source, ...], expression: str) -> Trace:
    number = claim.number
    value = abs(number.value) if number.bracketed else number.value
    rough = any(source.fact.estimated for source in sources)
    return Trace(
        claim, "estimated" if rough else "computed", sources, value, number.unit, expression
    )
