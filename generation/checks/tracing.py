"""Each number of a statement is traced to a cited fact, or worked out again from such."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import permutations

from generation.arithmetic import Expression, evaluate, expressions_in
from generation.checks.claims import Claim, direction, values_in
from generation.checks.found import (
    BARE,
    as_stated,
    contradiction,
    is_meant,
    same_digits,
    states,
    words_shared,
)
from generation.checks.reply import Statement, Unsupported
from generation.checks.sources import Source
from generation.plans.values import Incomparable, Value
from language import units
from language.periods import years_in
from language.quantities import Number
from language.standing import CHANGE
from language.words import stems_of
from store.answers import Citation, Origin

LARGEST_COUNT = 200
FEWEST_TICKS = 3
UNMISTAKABLE = 1000  # digits this large do not match by chance
RECENT_VALUES = 6  # of the reply; a number given with no working may follow from two of them
_IMPLIED = ("x0 - x1", "x0 + x1", "x0 / x1", "(x0 - x1) / x1")
_TWO_YEARS = re.compile(
    rf"(?i){CHANGE.pattern}|\b(?:average|mean|than|compare|prior|previous|before|earlier|turnover)"
)
_TIMES = ("day", "week", "month", "year")
_A_WORD = re.compile(r" [^\W\d]")
_A_RATE = re.compile(r"(?i)\b(?:growth|increase)\b")  # which can be negative
_COUNTING = re.compile(r"(?i)\bhow many\b|\bnumber of\b|\bcount\b")


@dataclass(frozen=True)
class Trace:
    number: Number
    origin: Origin
    value: Value
    citations: tuple[Citation, ...]
    expression: str = ""


@dataclass
class Tracer:
    question: str
    sent: Sequence[Source]
    traced: list[Trace] = field(default_factory=list)  # in the statements that stand so far

    def trace(self, statement: Statement, claims: list[Claim], cited: list[Source]) -> list[Trace]:
        if claims and not self.traced:
            claims = [self._as_asked(claims[0], alone=len(claims) == 1), *claims[1:]]
        by_number = {claim.number: claim for claim in claims}
        expressions = expressions_in(statement.text, list(by_number))
        worked = {n for each in expressions for n in (*each.operands, each.result)}
        traces: list[Trace] = []
        unfound: list[tuple[Claim, Unsupported]] = []
        for claim in (claim for claim in claims if claim.number not in worked):
            try:
                traces += self._given(claim, statement, cited)
            except Unsupported as fault:
                unfound.append((claim, fault))
        for expression in expressions:
            traces += self._worked(expression, by_number, statement, cited, self.traced + traces)
        for claim, reason in unfound:
            if not (trace := self._following(claim, self.traced + traces, cited)):
                raise reason
            traces.append(trace)
        return sorted({t.number: t for t in traces}.values(), key=lambda trace: trace.number.span)

    def _as_asked(self, claim: Claim, alone: bool) -> Claim:
        """A reply's first number is of the year and the row asked for, unless it says otherwise."""
        asked, both = years_in(self.question), f"{self.question} {claim.statement}"
        if asked and not years_in(claim.statement) and not _TWO_YEARS.search(both):
            claim = replace(claim, years=frozenset(range(min(asked), max(asked) + 1)))
        return (
            replace(claim, clause=both) if alone and len(stems_of(claim.clause)) <= BARE else claim
        )

    def _given(self, claim: Claim, statement: Statement, cited: list[Source]) -> list[Trace]:
        """No trace, for a number that needs no source."""
        number, counting = claim.number, _COUNTING.search(self.question)
        in_passing = number.text.isalpha() or (number.text[0].isalpha() and number.unit in _TIMES)
        needs_none = (in_passing and not counting) or any(
            states(number, _plain(each)) for each in values_in(self.question)
        )
        is_count = statement.marks and not number.unit and number.value in range(LARGEST_COUNT + 1)
        places = (replace(s.citation(), from_picture=bool(s.excerpt.picture)) for s in cited)
        counted = Trace(number, "counted", _plain(number), tuple(places))
        of_things = counting or _A_WORD.match(statement.text, number.span[1])
        if is_count and statement.seen and of_things and not needs_none:
            return [counted]
        try:
            return [self._found(claim, statement, cited)]
        except Unsupported:
            if needs_none:
                return []
            # A day of the month or the number of a step is printed, but not read as a value.
            in_a_name = any(
                re.search(rf"\b0?{number.value:.0f}\b", source.text) for source in cited
            )
            if is_count and statement.seen and in_a_name and not _is_value(number, cited):
                return [counted]
            if statement.marks and (trace := _estimated(number, cited) or _gap(claim, cited[0])):
                return [trace]
            listed = re.split(r",(?: and)? | and |; ", statement.text.partition(": ")[2])
            if is_count and number.value == len(listed) > 1:
                return [counted]
            raise

    def _found(self, claim: Claim, statement: Statement, cited: list[Source]) -> Trace:
        """Of the facts that bear it out, the one whose label has most of the statement's words."""
        number, said = claim.number, set(stems_of(f"{self.question} {claim.statement}"))
        cites = bool(statement.marks) or claim.is_operand
        fault, ranked = "", []
        for source in self.with_their_pages(cited):
            page = self.with_their_pages([source])
            # A chart may have been misread, and the model has seen it.
            overrules = (
                statement.seen and source.element.kind == "figure" and source.excerpt.picture
            )
            for fact in source.facts:
                exact = same_digits(number, fact)
                if not (value := as_stated(claim, fact, source, page)):
                    fault = fault or (f"is given as {Value.of(fact).text}" if exact else "")
                    continue
                problem = contradiction(claim, fact, source, page)
                shared = words_shared(said, fact)
                fault = problem or fault
                if (overrules or not problem) and (cites or is_meant(claim, said, fact, source)):
                    named = f"{source.excerpt.number}.{fact.position + 1}" in statement.marks
                    rank = not problem, named, exact, source in cited, fact.position >= 0, shared
                    ranked.append((rank, value, fact, source))
        if not ranked:
            raise Unsupported(f"{number.text} {fault or 'is not in the sources that it cites'}.")
        (agrees, *_), value, fact, source = max(ranked, key=lambda each: each[0])
        # Nothing but the picture says what a loose number in a figure stands for.
        loose = fact.source == "callout" and fact.position < 0
        crowded = fact.source == "callout" and len(values_in(fact.sentence)) >= FEWEST_TICKS
        unchecked = not agrees or loose or crowded or "in_doubt" in fact.support
        citation = replace(fact.citation(), kind=source.element.kind, from_picture=unchecked)
        origin: Origin = "estimated" if "measured" in fact.support else "found"
        return Trace(number, origin, replace(value, entity=source.company), (citation,))

    def with_their_pages(self, sources: list[Source]) -> list[Source]:
        pages = {page for source in sources for page in source.pages}
        return [source for source in self.sent if source.pages & pages]

    def _worked(
        self,
        expression: Expression,
        claims: dict[Number, Claim],
        statement: Statement,
        cited: list[Source],
        earlier: list[Trace],
    ) -> list[Trace]:
        assert expression.result
        years = years_in(statement.text) or years_in(self.question)
        since = bool(_TWO_YEARS.search(f"{self.question} {statement.text}"))
        span = frozenset(range(min(years) - since, max(years) + 1) if years else ())
        traces: list[Trace] = []
        values = []
        for at, number in enumerate(expression.operands):
            known = [t for t in traces + earlier if _restates(number, t)]
            claim = claims[number]
            stated = claim.years if claim.dated else span
            operand = Claim(number, claim.statement, stated, claim.dated, is_operand=True)
            if known:
                found = [replace(known[0], number=number)]
            elif expression.may_be_constant(at):
                found = []
            else:
                try:
                    found = self._given(operand, statement, cited)
                except Unsupported:
                    if not (trace := self._following(operand, earlier + traces, cited)):
                        raise
                    found = [trace]
            traces += found
            value = found[0].value if found else _plain(number)
            values.append(
                replace(value, amount=abs(value.number) * (-1 if number.value < 0 else 1))
            )
        claim = claims[expression.result]
        for value in _outcomes(expression, values) if traces else ():
            if result := _as_result(claim, value, expression.formula):
                cites = tuple(citation for trace in traces for citation in trace.citations)
                return [*traces, Trace(claim.number, "computed", result, cites, str(expression))]
        raise Unsupported(f"{expression} does not come to {claim.number.text}, as it is stated.")

    def _following(self, claim: Claim, earlier: list[Trace], cited: list[Source]) -> Trace | None:
        """A number that the reply has already traced, or that plainly follows from such."""
        for trace in earlier:
            if trace.origin in ("computed", "counted") and _as_result(claim, trace.value, "/"):
                return replace(trace, number=claim.number)
        size = abs(claim.number.readings[0])
        printed = size >= UNMISTAKABLE and _is_value(claim.number, cited)
        if printed or any(abs(trace.number.readings[0]) == size for trace in earlier):
            return None  # it is a cited number that failed, however it may be reached again
        recent = list({trace.value.amount: trace for trace in earlier}.values())[-RECENT_VALUES:]
        ways: list[tuple[str, tuple[Trace, ...]]]
        ways = [(formula, pair) for pair in permutations(recent, 2) for formula in _IMPLIED]
        added = " + ".join(f"x{at}" for at in range(len(recent)))
        ways += [(added, tuple(recent))] * (len(recent) > 2)
        for formula, operands in ways:
            with suppress(Incomparable):
                value = evaluate(formula, [trace.value for trace in operands])
                if result := _as_result(claim, value, formula):
                    shown = str(Expression(formula, tuple(trace.number for trace in operands)))
                    cites = tuple(citation for trace in operands for citation in trace.citations)
                    return Trace(claim.number, "computed", result, cites, shown)
        return None


def _plain(number: Number) -> Value:
    return Value(number.value, number.unit, (), number.scale, number.step)


def _is_value(number: Number, sources: list[Source]) -> bool:
    return any(same_digits(number, fact) for source in sources for fact in source.facts)


def _restates(number: Number, trace: Trace) -> bool:
    same = abs(number.readings[0]) == abs(trace.number.readings[0])
    return same and ((not number.unit and number.scale == 1) or states(number, trace.value))


def _outcomes(expression: Expression, values: list[Value]) -> Iterator[Value]:
    """In the facts' own units; then as written, unless that mixes two units of one kind."""
    unit = ""
    with suppress(Incomparable):
        yield (worked := evaluate(expression.formula, values, rescale=False))
        unit = worked.unit
    measures = {(value.unit, value.scale) for value in values if value.unit}
    if len(measures) == len({units.kind_of(unit) for unit, _ in measures}):
        written = [
            replace(value, amount=number.value, unit="%" * (number.unit == "%"), scale=1)
            for number, value in zip(expression.operands, values, strict=True)
        ]
        with suppress(Incomparable):
            value = evaluate(expression.formula, written)
            in_percent = any(not v.facts and v.amount == 100 for v in values)
            if {v.scale for v in values} == {1} or not unit:
                yield replace(value, unit=unit or value.unit or "%" * in_percent)


def _as_result(claim: Claim, value: Value, formula: str) -> Value | None:
    number = claim.number
    if not value.unit and ("/" in formula or "**" in formula) and not states(number, value):
        value = replace(value, amount=100 * value.number, unit="%")
    elif not value.unit and number.unit == "%" and "/" in formula and abs(value.number) < 1:
        return None
    said = direction(claim.lead[: claim.lead.rfind(" of ") + 1] or claim.lead)
    dated = {fact.year: fact for fact in value.facts if fact.year}
    if len(dated) == 2 and "-" in formula and number.value > 0:
        old, new = (dated[year] for year in sorted(dated))
        comparable = old.label == new.label and max(old.value or 0, new.value or 0) > 0
        if comparable and said * ((new.value or 0) - (old.value or 0)) < 0:
            return None
    if said > 0 > number.value and not _A_RATE.search(claim.lead):
        return None
    signed = (number.value < 0) == (value.number < 0) or number.bracketed
    fits = states(number, replace(value, step=0.0)) and (signed or (said < 0 < number.value))
    return value if fits else None


def _gap(claim: Claim, source: Source) -> Trace | None:
    """Between two years that the statement gives."""
    number = claim.number
    for later, year in permutations(years_in(claim.statement), 2):
        if number.unit in ("", "year") and number.value == later - year > 0:
            return Trace(
                number, "computed", _plain(number), (source.citation(),), f"{later} - {year}"
            )
    return None


def _estimated(number: Number, cited: list[Source]) -> Trace | None:
    """Read off the axis of a chart that gave no data. Only its range can be checked."""
    for source in cited:
        chart = source.element.chart
        ticks = [f.value or 0 for f in source.facts if f.source == "callout"]
        axis = chart.axis if chart and chart.axis else ticks if len(ticks) >= FEWEST_TICKS else ()
        unread = source.element.kind == "figure" and not (chart and chart.points)
        pictured = unread and source.excerpt.picture and number.bound == "about"
        if pictured and axis and min(axis) <= number.readings[0] <= max(axis):
            citation = replace(source.citation(), from_picture=True)
            return Trace(number, "estimated", _plain(number), (citation,))
    return None
