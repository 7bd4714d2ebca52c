"""A plan and the facts that were matched to it give a result."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from generation.matching.candidates import Candidate
from generation.matching.dating import facts_for, of_one_period
from generation.matching.series import Series
from generation.plans import values as arithmetic
from generation.plans.plan import Operation, Plan, Selector, When
from generation.plans.question import Limit, Question
from generation.plans.values import Incomparable, Value
from language import questions, standing, units
from language.companies import short_name
from language.words import stems_of
from store.facts import Fact

Binding = Mapping[Selector, Candidate]

LONGEST_TITLE = 16  # words, that an answer repeats
_PAIRWISE: dict[Operation, Callable[[Value, Value], Value]] = {
    "difference": arithmetic.difference,
    "percent_change": arithmetic.percent_change,
    "share": arithmetic.share,
    "ratio": arithmetic.ratio,
}
_CASH_USED = re.compile(r"(?i)(?:investing|financing) activities")
_OF_SEGMENTS = re.compile(r"(?i)^(?!.*corporate).*\b(?:segment|division|business)(?:e?s)?\b")
_NO_SEGMENT = re.compile(
    r"(?i)(?:general )?corporate(?:\W+(?:and )?(?:other|items|expenses?))?"
    r"|.*\b(?:unallocated|eliminations?|reconciling)\b.*"
)
_A_LOSS = re.compile(r"(?i)(?!.*\b(?:income|profit|gain|earnings)s?\b).*\bloss(?:es)?\b")
_NUMBER_OR_YEAR = re.compile(
    r"(?i)^(?:fig(?:ure)?|tab(?:le)?|chart|exhibit)\.? ?[A-Z]?\d[\d.]*[.:]? |(?<=[a-z]), 20\d\d$"
)


class Unfit(Exception):
    """The plan does not fit these facts: it has too few operands, or too many."""


@dataclass(frozen=True)
class Outcome:
    values: Sequence[Value]  # the result, or those that it names
    operands: Sequence[Value] = ()  # all that were compared
    words: Sequence[str] = ()  # the result, where it is names, a count or a yes or no
    count: int | None = None
    found: Sequence[Value] = ()  # the facts that went into it, as they are printed

    @property
    def facts(self) -> list[Fact]:
        return [value.facts[0] for value in self.found]


def execute(plan: Plan, binding: Binding, question: Question) -> Outcome:
    """Raises `Incomparable` or `Unfit`."""
    run = _Run(binding, question)
    outcome = _outcome(plan, run, question)
    return replace(outcome, found=list({id(v.facts[0]): v for v in run.found}.values()))


def _outcome(plan: Plan, run: "_Run", question: Question) -> Outcome:
    if plan.operation in ("text", "confirm"):
        quoted = run.operands(plan)
        words = [value.facts[0].printed for value in quoted]
        if plan.operation == "confirm":
            words = [_verdict(sentence, question) for sentence in words]
        return Outcome(quoted, words=words)
    if plan.operation == "list" and any(
        len(c.members) < len(c.series.members) for c in run.binding.values()
    ):
        raise Unfit  # a row that is blank that year would be left out
    if plan.operation in ("highest", "lowest", "rank", "count", "compare", "list"):
        return _compared(plan, [run.in_unit_asked(v) for v in run.operands(plan)], question)
    return Outcome([run.in_unit_asked(value) for value in run.values(plan)])


def _verdict(sentence: str, question: Question) -> str:
    """ "Does not tolerate child labour" has a denial, and is no "No" to having a policy on it."""
    denied = [
        stems_of(sentence[found.end() :])[:1] for found in questions.A_DENIAL.finditer(sentence)
    ]
    asked = question.stems
    is_excepted = any(f"non{stem}" in stems_of(sentence) for stem in asked)
    if len(denied) > 1 or (denied and asked.isdisjoint(denied[0])) or is_excepted:
        raise Unfit
    return "No" if denied else "Yes"


def names_of(values: Sequence[Value], among: Sequence[Value]) -> list[str]:
    """What tells each from the others: its company, its row or its period."""
    for name in (
        lambda value: short_name(value.entity),
        attrgetter("subject"),
        _year,
        attrgetter("period"),
    ):
        if len(set(map(name, among))) == len(among):
            return list(map(name, values))
    raise Unfit


def _year(value: Value) -> str:
    fact = value.facts[0]
    is_a_day = fact.period and fact.period.month and not fact.period.part
    return str(fact.year) if is_a_day else value.period


@dataclass(frozen=True)
class _Run:
    binding: Binding
    question: Question
    found: list[Value] = field(default_factory=list)

    def operands(self, plan: Plan) -> list[Value]:
        return [value for operand in plan.operands for value in self.values(operand)]

    def values(self, node: Plan | Selector) -> list[Value]:
        if isinstance(node, Selector):
            return [value for row in self._rows(node) for value in row]
        operation, operands = node.operation, node.operands
        if node.formula:
            by_period = _side_by_side([self.values(operand) for operand in operands])
            return [_by_formula(node, values) for values in by_period]
        if operation in _PAIRWISE:
            return [self._worked(operation, *pair) for pair in self._pairs(node)]
        values = self.operands(node)
        if operation == "get" or (
            operation == "sum" and len(values) == 1 and len(self.binding) > 1
        ):
            return values
        if len(values) < 2:
            raise Unfit
        worked = arithmetic.total(values) if operation == "sum" else arithmetic.mean(values)
        return [replace(worked, operation=operation)]

    def in_unit_asked(self, value: Value) -> Value:
        stated = self.question.stated
        if not stated or value.amount is None:
            return value
        is_relative = value.operation in ("percent_change", "share", "ratio")
        if is_relative and stated.unit != "%" and questions.A_SHARE.search(self.question.text):
            return value  # "the percentage fall in energy use (MWh)" gives the operands' unit
        if stated.unit and value.unit and units.factor(value.unit, stated.unit):
            return arithmetic.converted(value, stated.unit, stated.scale)
        if units.differ_in_wording(value.unit, stated.unit):
            return value
        unlike = units.kind_of(stated.unit) != units.kind_of(value.unit)
        if stated.unit and value.unit and (unlike or not units.alike(stated.unit, value.unit)):
            raise Incomparable(f"It is given in {value.unit}, which is not {stated.unit}.")
        return replace(value, scale=stated.scale) if stated.scale > 1 < value.scale else value

    def _rows(self, selector: Selector) -> list[list[Value]]:
        """For each row that the selector took, a value for each period."""
        candidate = self.binding[selector]
        company = candidate.evidence.document.metadata.get("company", "")
        rows = candidate.members or [(subject_of(candidate, selector), candidate.facts)]
        values = [[Value.of(fact, name, company) for fact in facts] for name, facts in rows]
        self.found.extend(value for row in values for value in row)
        if selector.is_operand and not candidate.members and _is_paid_out(candidate.series):
            return [[replace(v, amount=v.amount and -v.amount) for v in row] for row in values]
        return values

    def _pairs(self, plan: Plan) -> list[Sequence[Value]]:
        first, *others = plan.operands
        if others:
            return _side_by_side([self.values(operand) for operand in plan.operands])
        rows = self._rows(first) if isinstance(first, Selector) else [self.values(first)]
        if plan.operation == "share" and isinstance(first, Selector) and len(rows[0]) == 1:
            return [(rows[0][0], self._whole(first))]
        if len(rows[0]) < 2:
            raise Unfit
        is_change = plan.operation in ("difference", "percent_change")
        return [(row[-1], row[0]) if is_change else (row[0], row[-1]) for row in rows]

    def _whole(self, selector: Selector) -> Value:
        candidate = self.binding[selector]
        whole, period = candidate.series.whole_named(selector.words), candidate.facts[0].period
        facts = (
            facts_for(whole, When((period,) if period else ()), candidate.report_year)
            if whole
            else []
        )
        if not (whole and facts):
            raise Unfit
        self.found.append(Value.of(facts[0], whole.label.row, self.found[-1].entity))
        return self.found[-1]

    def _worked(self, operation: Operation, first: Value, second: Value) -> Value:
        if first.facts == second.facts:
            raise Unfit
        worked = _PAIRWISE[operation](first, second)
        value = replace(worked, operation=operation, parts=(first, second))
        if operation in ("share", "ratio") or not value.is_over_time:
            return value
        # Asked how far something fell, the result is the size of the fall.
        sign = -1 if self.question.wants_rise is False else 1
        period = f"{second.period} to {first.period}"
        return replace(value, amount=sign * value.number or 0.0, period=period)


def subject_of(candidate: Candidate, selector: Selector) -> str:
    """The row and column, with the heading above them where the question leans on it."""
    series = candidate.series
    if series.first.sentence:
        return selector.text
    label, asked = series.label, {word.stem for word in selector.words}
    name = [series.short_row, label.column]
    named = {*series.stems[0], *series.stems[1]}
    if label.groups and (asked & set(series.stems[2]) - named or len(named) < 2):
        name.insert(0, label.groups[-1].rstrip(":"))
    elif not named - {"total"} or (
        len(named) < 3 and len(asked & set(series.stems[3]) - named) > 0
    ):
        title = max(label.title.split(" – ")[::-1], key=lambda part: len(asked & {*stems_of(part)}))
        name.insert(0, title if len(title.split()) < LONGEST_TITLE else "")
    name = [_NUMBER_OR_YEAR.sub("", part) for part in name]
    return ", ".join(dict.fromkeys(filter(None, name))) or selector.text


def _side_by_side(columns: Sequence[Sequence[Value]]) -> list[Sequence[Value]]:
    if len({len(column) for column in columns}) > 1:
        raise Unfit
    return list(zip(*columns, strict=True))


def _by_formula(plan: Plan, values: Sequence[Value]) -> Value:
    formula = plan.formula
    assert formula
    if not of_one_period([v.facts[0] for v in values]) or len({v.facts for v in values}) < len(
        values
    ):
        raise Unfit
    terms = list(zip((*formula.above, *formula.below), values, strict=True))

    def side(part: Sequence[tuple[tuple[int, str], Value]]) -> Value:
        sizes = [
            replace(v, amount=abs(v.number)) if standing.OUTGOING.search(name) else v
            for (_, name), v in part
        ]
        return arithmetic.total(sizes, [sign for (sign, _), _ in part]) if part[1:] else sizes[0]

    value = side(terms[: len(formula.above)])
    if formula.below:
        value = (arithmetic.share if formula.percent else arithmetic.ratio)(
            value, side(terms[len(formula.above) :])
        )
    period = next((each.period for each in values if each.period), "")
    return replace(
        value,
        operation="formula",
        subject=formula.name,
        period=period,
        working=f"{formula} = {value.working}",
    )


def _is_paid_out(series: Series) -> bool:
    """Statements bracket what is paid out or lost. Capex of (9) is more than capex of (7)."""
    is_negative = all((fact.value or 0) <= 0 and not fact.is_change for fact in series.facts)
    under = "".join(series.label.groups[-1:])
    is_a_payment = _CASH_USED.search(under) and not series.own_words.lower().startswith(
        ("net", "total")
    )
    is_a_size = standing.OUTGOING.search(series.own_words) or _A_LOSS.match(series.own_words)
    return is_negative and bool(is_a_payment or is_a_size)


def _compared(plan: Plan, values: list[Value], question: Question) -> Outcome:
    operation, limit = plan.operation, question.limit
    if len({value.facts for value in values}) < len(values) or len(values) < (1 if limit else 2):
        raise Unfit
    if limit and any(limit.number.text in value.facts[0].label.row for value in values):
        raise Unfit  # "Sites that use over 50 GWh" is a row's name, and no test
    if operation in ("highest", "lowest", "rank") and _OF_SEGMENTS.search(question.text):
        segments = [value for value in values if not _NO_SEGMENT.fullmatch(value.subject)]
        values = segments if len(segments) > 1 else values
    if operation == "list":
        return Outcome(values, words=names_of(values, values))
    if operation == "compare":
        if question.either_way and not _differ(values):
            raise Unfit
        if_so, if_not = question.either_way or ("Yes", "No")
        return Outcome([], values, [if_so if _holds(values, question) else if_not])
    if operation == "count" or (limit and plan.names):
        passing = [value for value in values if not limit or _passes(value, limit)]
        if len(values) < 2 or (plan.names and not (limit and passing)):
            raise Unfit
        if plan.names:
            return Outcome(passing, values, names_of(passing, values))
        return Outcome(passing, values, [str(len(passing))], len(passing))
    more = question.wants_more
    ordered = arithmetic.ranked(
        values,
        descending=operation != "lowest" and (not question.ascending if more is None else more),
    )
    if operation == "rank":
        chosen = ordered[: question.top or None]
        if question.ascending is not None:
            chosen = arithmetic.ranked(chosen, descending=not question.ascending)
    else:
        if not (chosen := ordered[question.place - 1 : question.place]):
            raise Unfit
        amounts = [value.amount for value in arithmetic.in_one_unit(ordered)]
        if plan.names and amounts.count(amounts[question.place - 1]) > 1:
            raise Incomparable("Two of them are equal.")
    return Outcome(chosen, values, names_of(chosen, values) if plan.names else ())


def _holds(values: Sequence[Value], question: Question) -> bool:
    if question.limit and len(values) == 1:
        return _passes(values[0], question.limit)
    more, rise = question.wants_more, question.wants_rise
    if question.either_way:
        rise = bool(standing.RISE.match(question.either_way[0]))
    if len(values) != 2 or (more is None and rise is None):
        raise Unfit
    ordered = values if more is not None else values[::-1]
    descending = bool(rise if more is None else more)
    return _differ(values) and arithmetic.ranked(ordered, descending=descending)[0] is ordered[0]


def _differ(values: Sequence[Value]) -> bool:
    first, last = (replace(each, bound="") for each in (values[0], values[-1]))
    return values[0].bound != values[-1].bound or bool(arithmetic.difference(first, last).amount)


def _passes(value: Value, limit: Limit) -> bool:
    number = limit.number
    times = units.factor(number.unit, value.unit) if number.unit and value.unit else 1.0
    if not (times or units.alike(number.unit, value.unit)):
        raise Incomparable(f"It is given in {value.unit}, which is not {number.unit}.")
    bounds = [number.value * (times or 1)]
    if (number.scale > 1) != (value.scale > 1):  # one of the two leaves its scale unsaid
        bounds.append(bounds[0] / number.scale * value.scale)
    bound = min(bounds, key=lambda each: abs(math.log((abs(each) or 1) / (abs(value.number) or 1))))
    return limit.inclusive if value.number == bound else (value.number > bound) == limit.above
