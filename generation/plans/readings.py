"""Every plan that a question might mean. Which one it does mean is for the fitted models."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from generation.fitted.models import WordWeights
from generation.plans import splitting
from generation.plans.plan import EVERY_YEAR, Operation, Plan, Selector, Sought, When
from generation.plans.question import Question
from generation.plans.splitting import Split
from generation.plans.timing import each_its_own, two_years, when_asked
from language.glossary import Glossary
from language.words import Word, stems_of, words_of

# What the operands differ in, or how else the plan departs from the plain one.
Shape = Literal[
    "plain", "years", "years_apart", "one_year", "parts", "swapped", "rows", "companies",
    "changes", "printed", "whole",
]  # fmt: skip
Operand = Plan | Selector

LEAST_CHANCE = 0.02
_IN_ORDER = re.compile(r"(?i)\bratio of .{1,200} to |\bdivided by\b")
_QUALIFIES = re.compile(r"\W*(?:(?:from|for|of|in|by|the)\W*)*")
_SUMMED = re.compile(r"(?i)\b(?:sum\w*|combined|cumulative|together)\b")
_WHAT_SHARE = re.compile(r"(?i)\bwhat (?:share|percent|proportion|fraction|%)")


@dataclass(frozen=True)
class Reading:
    plan: Plan
    shape: Shape
    link: str = ""  # the words between its parts
    asked: str = ""  # the operation that the question is taken to ask for
    chance: float = 0.0  # that it does


def readings_of(
    question: Question,
    entities: Sequence[str],
    chances: Mapping[str, float],
    glossary: Glossary,
    weight: WordWeights,
) -> list[Reading]:
    reader = _Reader(question, entities, glossary, weight)
    ways: dict[Operation, Callable[[Operation], Iterator[Reading]]] = {
        "get": reader.look_ups,
        "text": reader.quotations,
        "list": reader.lists,
        **dict.fromkeys(("difference", "percent_change"), reader.changes),
        **dict.fromkeys(("sum", "mean"), reader.totals),
        **dict.fromkeys(("share", "ratio"), reader.quotients),
        **dict.fromkeys(("rank", "count", "compare"), reader.comparisons),
    }
    return [
        replace(reading, asked=operation, chance=chances.get(operation, 0.0))
        for operation, way in ways.items()
        if question.words and (operation == "get" or chances.get(operation, 0.0) >= LEAST_CHANCE)
        for reading in way(operation)
    ]


@dataclass
class _Reader:
    question: Question
    entities: Sequence[str]
    glossary: Glossary
    weight: WordWeights

    def __post_init__(self) -> None:
        self.all = tuple(range(len(self.question.words)))
        self.alone = len(self.entities) == 1
        self.when = when_asked(self.question)

    def look_ups(self, operation: Operation) -> Iterator[Reading]:
        for operands in self._measures(self.when, self.all, is_operand=False):
            yield _reading("get", operands, "plain")
        if len(self.question.periods) > 1:
            yield _reading("get", self._each_year(self.when, is_operand=False), "years_apart")
        if len(self.question.periods) > 1 and not self.question.lists_periods:
            for period in self.question.periods:  # the other is a base year, or part of a name
                yield _reading(
                    "get", self._each(When((period,)), self.all, is_operand=False), "one_year"
                )
        yield from self._in_parts("get", splitting.lists)

    def quotations(self, operation: Operation) -> Iterator[Reading]:
        opening = self.question.opening
        sentences = self._each(When(), self.all, "sentence")
        if opening not in ("how_many", "how_much") and not _WHAT_SHARE.search(self.question.text):
            yield _reading(
                "confirm" if self.question.wants_yes_or_no else "text", sentences, "plain"
            )
        if opening == "when":
            yield _reading("text", self._each(When(), self.all, "year"), "years")

    def lists(self, operation: Operation) -> Iterator[Reading]:
        if self.alone and self.question.opening == "when":
            yield _reading("list", self._each(When(latest=EVERY_YEAR), self.all), "years")
        elif self.alone:
            yield _reading("list", self._each(self.when, self.all, "rows"), "rows")

    def changes(self, operation: Operation) -> Iterator[Reading]:
        yield from self._of_two_companies(operation)
        for reading in self._in_parts(operation, splitting.pairs):
            # "The change in energy from renewables between 2022 and 2023" is of one thing.
            is_over_time = all(len(each.when.periods) > 1 for each in reading.plan.selectors())
            if not (is_over_time and _QUALIFIES.fullmatch(reading.link)):
                yield reading
        if self.question.sets_things_apart:
            return
        ends = two_years(self.question)
        for operands in self._measures(ends, self.all):
            yield _reading("get", [Plan(operation, (each,)) for each in operands], "years")
        years = [period.year for period in ends.periods]
        is_yearly = not years or years[-1] - years[0] <= 1
        until = () if ends.latest_goes else ends.periods[-1:]
        printed = self._each(When(until), self.all, "change")
        shape: Shape = "printed" if is_yearly and not ends.latest_goes else "one_year"
        yield _reading("get", printed, shape, operation)
        if self.alone and len(ends.periods) > 1:
            yield _reading(operation, self._each_year(ends)[::-1], "years_apart")

    def totals(self, operation: Operation) -> Iterator[Reading]:
        when = when_asked(self.question, EVERY_YEAR if self.alone else 1)
        for operands in self._measures(when, self.all):
            yield _reading(operation, operands, "years" if self.alone else "companies")
        if self.alone:
            yield _reading(operation, self._each(self.when, self.all, "rows"), "rows")
        if self.alone and len(when.periods) > 1 and not when.through:
            yield _reading(operation, self._each_year(when), "years_apart")
        yield from self._in_parts(operation, splitting.lists)

    def quotients(self, operation: Operation) -> Iterator[Reading]:
        if self.alone and len(self.when.periods) == 2:
            for operands in self._measures(replace(self.when, through=False), self.all):
                yield _reading(operation, operands, "years")
        yield from self._of_two_companies(operation)
        if operation == "share":
            of_wholes = [Plan("share", (each,)) for each in self._each(self.when, self.all)]
            yield _reading("get", of_wholes, "whole")
            for listed in self._in_parts(operation, splitting.lists):
                shares = [Plan("share", (each,)) for each in listed.plan.operands]
                yield _reading("sum", shares, "whole", listed.link)
        for reading in self._in_parts(operation, splitting.pairs):
            yield reading
            if not (_IN_ORDER.search(self.question.text) and operation == "ratio"):
                yield _reading(operation, reading.plan.operands[::-1], "swapped", reading.link)

    def comparisons(self, operation: Operation) -> Iterator[Reading]:
        question = self.question
        if operation == "compare" and question.opening not in ("whether", "what"):
            return
        if operation == "rank" and not question.wants_order:
            operation = "lowest" if question.wants_more is False else "highest"
        start, end = question.limit.number.span if question.limit else (0, 0)
        own = tuple(at for at in self.all if not start <= question.words[at].span[0] < end)
        for reading in self._compared(operation, own):
            yield reading
            if operation != "compare":
                yield replace(reading, plan=replace(reading.plan, names=True))

    def _compared(self, operation: Operation, own: tuple[int, ...]) -> Iterator[Reading]:
        question, is_of_two = self.question, operation == "compare"
        if not self.alone:
            for operands in self._measures(self.when, own):
                totals = [Plan("sum", (each,)) for each in operands]
                is_of_totals = is_of_two or question.wants_names or _SUMMED.search(question.text)
                yield _reading(operation, totals if is_of_totals else operands, "companies")
        else:
            years = self.when if is_of_two else when_asked(question, EVERY_YEAR)
            if is_of_two and not question.limit:
                years = two_years(question, earlier_first=question.wants_more is None)
            of_things = question.opening in ("which", "who") and len(question.periods) < 2
            if not (question.sets_things_apart if is_of_two else of_things):
                for operands in self._measures(years, own):
                    yield _reading(operation, operands, "years")
            if not is_of_two and question.opening != "when" and len(self.when.periods) < 2:
                yield _reading(operation, self._each(self.when, own, "rows"), "rows")
            yield from self._in_parts(
                operation, splitting.pairs if is_of_two else splitting.lists, own
            )
        if question.compares_changes and not (is_of_two and self.alone):
            moving = self._each(two_years(question), own, "rows" if self.alone else "value")
            changes: tuple[Operation, ...] = ("percent_change", "difference")
            for change in changes:
                yield _reading(operation, [Plan(change, (s,)) for s in moving], "changes", change)

    def _of_two_companies(self, operation: Operation) -> Iterator[Reading]:
        if len(self.entities) == 2:
            # "How many times Acme's sales did Bolt make?" names the divisor first.
            order = (
                -1
                if operation == "ratio"
                and "times COMPANY" in self.question.cues
                and "^ how" in self.question.cues
                else 1
            )
            for operands in self._measures(replace(self.when, through=False), self.all):
                yield _reading(operation, operands[::order], "companies")

    def _in_parts(
        self,
        operation: Operation,
        split: Callable[[Question, Sequence[int], WordWeights], list[Split]],
        own: tuple[int, ...] = (),
    ) -> Iterator[Reading]:
        words = self.question.words
        for each in split(self.question, own or self.all, self.weight) if self.alone else ():
            whens = each_its_own(
                self.question, [words[p[0]].span[0] for p in each.parts], self.when
            )
            parts = [
                Selector(words, part, self.entities[0], when, is_operand=True)
                for part, when in zip(each.parts, whens, strict=True)
            ]
            yield _reading(operation, parts, "parts", each.link)

    def _whens(self, when: When) -> list[tuple[str, When]]:
        starts = list(dict.fromkeys(named.span[0] for named in self.question.companies))
        apart = len(starts) == len(self.entities) and len(when.periods) > 1
        whens = each_its_own(self.question, starts, when) if apart else [when] * len(self.entities)
        return list(zip(self.entities, whens, strict=True))

    def _each(
        self, when: When, own: tuple[int, ...], sought: Sought = "value", is_operand: bool = True
    ) -> list[Selector]:
        words = self.question.words
        return [Selector(words, own, *each, sought, is_operand) for each in self._whens(when)]

    def _each_year(self, when: When, is_operand: bool = True) -> list[Selector]:
        """A report may give each year in a table of its own."""
        return [
            Selector(self.question.words, self.all, entity, When((period,)), is_operand=is_operand)
            for entity in self.entities
            for period in when.periods
        ]

    def _measures(
        self, when: When, own: tuple[int, ...], is_operand: bool = True
    ) -> Iterator[Sequence[Operand]]:
        """For each company the measure as it is printed, or else by a formula of the glossary."""
        yield self._each(when, own, is_operand=is_operand)
        words = self.question.words
        named = [known for known in self.glossary.known([w.stem for w in words]) if known.formulas]
        longest = max((len(known.at) for known in named), default=0)
        # "Total debt to equity" has two as long, and ends in what it asks for.
        for known in [each for each in named if len(each.at) == longest][-1:]:
            for formula in known.formulas:
                names = [name for _, name in (*formula.above, *formula.below)]
                spelt_out = {stem for name in names for stem in stems_of(name)}
                rest = tuple(
                    words[at]
                    for at in own
                    if at not in known.at and words[at].stem not in spelt_out
                )
                yield [
                    Plan("formula", tuple(_named(n, rest, *each) for n in names), formula=formula)
                    for each in self._whens(when)
                ]


def _named(name: str, shared: tuple[Word, ...], entity: str, when: When) -> Selector:
    words = (*words_of(name), *shared)
    return Selector(words, tuple(range(len(words))), entity, when, is_operand=True, query=name)


def _reading(
    operation: Operation, operands: Sequence[Operand], shape: Shape, link: str = ""
) -> Reading:
    return Reading(Plan(operation, tuple(operands)), shape, link)
