"""A result, put as a colleague would put it, with each number tied to its citation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from generation.matching.candidates import Candidate
from generation.matching.dating import versions_of
from generation.matching.matcher import Matcher
from generation.plans.choosing import Option
from generation.plans.executor import Outcome
from generation.plans.plan import Plan, Selector
from generation.plans.question import LATER_PLACES, Question
from generation.plans.values import Value
from language.companies import short_name
from store.answers import Alternative, Answer, Citation, PlanStep, ResultItem, TracedNumber
from store.facts import Fact

ALTERNATIVES = 4
LEAST_ALTERNATIVE = 0.02
NOTE_WORDS = 40
_NOUNS = {"sum": "total", "mean": "average", "percent_change": "difference"}
_PLURAL = re.compile(r"(?i)[a-z]{2}[^su\W]s$")
_SPEAKS_OF = re.compile(r"(?i),|\(| [–-] | (?:of|from|in|for|per|by|on|to) ")


def answer_of(question: Question, chosen: Sequence[tuple[Matcher, Option]]) -> Answer:
    """Several are the same question's answers from several companies."""
    writer = _Writer(question)
    for _, option in chosen:
        writer.tell(option, name_report=len(chosen) > 1)
    unit = question.stated.unit if question.stated else ""
    plans = [option.reading.plan.shown(unit) for _, option in chosen]
    return Answer(
        question.text,
        "answered",
        writer.text.strip(),
        writer.citations,
        writer.numbers,
        [item for _, option in chosen for item in _result(option.outcome)],
        [each for matcher, option in chosen for each in _alternatives(matcher, option)][
            :ALTERNATIVES
        ],
        plans[0] if len(plans) == 1 else PlanStep("get", plans),
        confidence=round(min(option.pooled for _, option in chosen), 3),
    )


def item_of(value: Value) -> ResultItem:
    bases = [_basis(fact) for fact in value.facts]
    basis = ", ".join(each for each in bases[0] if all(each in others for others in bases))
    return ResultItem(
        value.text,
        value.amount,
        value.unit or None,
        value.period or None,
        value.entity or None,
        basis or None,
    )


def alternative_of(candidate: Candidate, fact: Fact) -> Alternative:
    company = candidate.evidence.document.metadata.get("company", "")
    return Alternative(item_of(Value.of(fact, entity=company)), fact.citation())


def _basis(fact: Fact) -> list[str]:
    return [*fact.basis, *[fact.standing.replace("_", " ")] * (fact.standing != "actual")]


def _result(outcome: Outcome) -> list[ResultItem]:
    if not outcome.words:
        return [item_of(value) for value in outcome.values]
    return [ResultItem(text, outcome.count) for text in outcome.words]


def _alternatives(matcher: Matcher, option: Option) -> Iterator[Alternative]:
    """Other versions of what was taken, and other facts that fit nearly as well."""
    shown = option.outcome.facts
    for selector, taken in option.binding.items():
        if selector.quotes:
            selector = Selector(selector.words, selector.own, selector.entity)
        matches = matcher.match(selector)
        others = [
            (taken, other) for fact in taken.facts for other in versions_of(fact, taken.series)
        ]
        for each in [*matches.candidates, *(c for c in matches.barred if c.bar == "superseded")]:
            as_close = each.score >= taken.score - 0.1 and (
                each.bar or each.facts[-1].basis != taken.facts[-1].basis
            )
            if (each.probability >= LEAST_ALTERNATIVE or as_close) and not each.members:
                others.append((each, each.facts[-1]))
        for candidate, fact in others:
            if not any(map(fact.same_value, shown)):
                shown.append(fact)
                yield alternative_of(candidate, fact)


@dataclass
class _Writer:
    question: Question
    text: str = ""
    citations: list[Citation] = field(default_factory=list)
    numbers: list[TracedNumber] = field(default_factory=list)

    def tell(self, option: Option, name_report: bool) -> None:
        outcome, plan = option.outcome, option.reading.plan
        document = next(iter(option.binding.values())).evidence.document
        if name_report and not outcome.found[0].entity:
            self._say(f"In {document.name}, page {outcome.facts[0].place.page}: ")
        if plan.operation in ("text", "confirm"):
            for word, value in zip(outcome.words, outcome.values, strict=True):
                fact = value.facts[0]
                self._cite(fact)
                self._say(
                    f"{short_name(value.entity)}: "
                    * (bool(value.entity) and (name_report or len(outcome.values) > 1))
                )
                self._say(f"{word}. " * (word != fact.label.row) + f"“{fact.sentence}” ")
            return
        if outcome.words:
            self._say(f"{_listed(outcome.words)}. ")
        worked = [value for value in outcome.operands or outcome.values if value.working]
        if outcome.operands and not outcome.words:
            self._headline(plan, outcome.values)
        for value in worked:
            self._worked(value)
        printed = outcome.values if not (worked or outcome.operands) else outcome.found
        if plan.operation == "list":
            self.citations += [value.facts[0].citation() for value in printed]
        else:
            self._facts(printed)
            self._caveats(outcome)

    def _say(self, words: str) -> None:
        self.text += words

    def _cite(self, fact: Fact) -> int:
        if (citation := fact.citation()) not in self.citations:
            self.citations.append(citation)
        return self.citations.index(citation)

    def _number(self, value: Value) -> None:
        cited = [self._cite(fact) for fact in value.facts]
        start = len(self.text) + len(f"{value.bound} ".lstrip())
        self._say(value.text)
        if value.amount is not None:
            measured = any("measured" in fact.support for fact in value.facts)
            span = start, len(self.text)
            self.numbers.append(
                TracedNumber(
                    self.text[start:],
                    span,
                    value.amount,
                    "computed" if value.working else "estimated" if measured else "found",
                    cited,
                    value.unit,
                    value.working,
                )
            )

    def _headline(self, plan: Plan, values: Sequence[Value]) -> None:
        place = f"{LATER_PLACES[self.question.place - 2]} " * (self.question.place > 1)
        self._say("In order: " if plan.operation == "rank" else f"The {place}{plan.operation} is ")
        for at, value in enumerate(values):
            self._say(", " * bool(at))
            self._number(value)
        self._say(". ")

    def _worked(self, value: Value) -> None:
        operation = value.operation
        if operation in ("difference", "percent_change") and value.is_over_time:
            new, old = value.parts
            self._say(f"{_whose(value)} {'fell' if new.number < old.number else 'rose'} by ")
            self._number(replace(value, amount=abs(value.number)))
            self._say(f" from {value.period}")
        else:
            noun = _NOUNS.get(operation, operation)
            self._say(
                f"{_whose(value)} {_was(value)} " if operation == "formula" else f"The {noun} is "
            )
            self._number(value)
            self._say(_when(value))
        self._say(f" ({value.working}). ")

    def _facts(self, values: Sequence[Value]) -> None:
        for _, run in groupby(values, lambda v: (v.entity, v.subject, v.facts[0].sentence)):
            same = list(run)
            fact = same[0].facts[0]
            if fact.sentence:
                self._say(f"{short_name(same[0].entity)}: " * bool(same[0].entity))
            else:
                self._say(f"{_whose(same[0])} {_was(same[0])} ")
            for at, value in enumerate(same):
                self._say("" if not at else ", " if at < len(same) - 1 else " and ")
                self._number(value)
                self._say(_when(value))
            unsaid = [
                each
                for each in _basis(fact)
                if each.replace("-", " ") not in same[0].subject.lower().replace("-", " ")
            ]
            self._say(f" ({', '.join(unsaid)})" * bool(unsaid))
            self._say(f". “{fact.sentence}” " if fact.sentence else ". ")

    def _caveats(self, outcome: Outcome) -> None:
        found = outcome.found
        by_entity = {value.entity: value for value in found}
        if len({value.facts[0].year for value in by_entity.values()}) > 1:
            self._say("The periods differ. ")
        if len(by_entity) > 1 and len({value.facts[0].basis for value in by_entity.values()}) > 1:
            self._say("The bases differ. ")
        if any("analyst" in value.facts[0].support for value in found):
            self._say("An analyst corrected this reading. ")
        notes = {note: None for value in found[:2] for note in value.facts[0].notes[:1]}
        for note in notes if len(found) <= 2 else ():
            words = note.split()
            self._say(f"Note: “{' '.join(words[:NOTE_WORDS])}{' …' * bool(words[NOTE_WORDS:])}” ")


def _whose(value: Value) -> str:
    subject = value.subject
    if subject.startswith("of "):  # a tile's words follow its number
        subject = f"{'share' if value.unit == '%' else 'amount'} {subject}"
    if not value.entity:
        return subject[:1].upper() + subject[1:]
    name = short_name(value.entity)
    if ", " in subject and not value.working:  # a path of labels is no phrase
        return f"{name}: {subject}"
    is_plain = subject[1:].islower() and not re.match(r"\w+ \d", subject)
    owner = f"{name}'" if name.endswith("s") else f"{name}'s"
    return f"{owner} {subject.lower() if is_plain else subject}"


def _was(value: Value) -> str:
    plural = bool(_PLURAL.search(_SPEAKS_OF.split(value.subject)[0].strip()))
    is_past = value.period and value.facts[0].standing not in ("target", "forecast")
    return ("were" if plural else "was") if is_past else "are" if plural else "is"


def _when(value: Value) -> str:
    fact = value.facts[0]
    if not value.period:
        return ""
    is_a_day = fact.period and fact.period.is_a_day
    is_ahead = fact.standing in ("target", "forecast")
    return f" {'for' if is_ahead else 'as of' if is_a_day else 'in'} {value.period}"


def _listed(words: Sequence[str]) -> str:
    return "; ".join(words) if any("," in each for each in words) else ", ".join(words)
