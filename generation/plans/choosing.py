"""Each reading is run on its likeliest facts, and fitted models weigh the results."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest
from itertools import islice, product

from generation.fitted.models import Features, Linear, Trees
from generation.fitted.verifier import Verifier, shipped_verifier
from generation.matching.candidates import AS_LIKELY, Candidate
from generation.matching.exclusions import is_about_the_opposite, is_ruled_out
from generation.matching.matcher import Matcher
from generation.matching.pairs import Pair, pair_of
from generation.plans.executor import Binding, Outcome, Unfit, execute
from generation.plans.plan import Plan
from generation.plans.plan_features import has_formula, in_one_table, plan_features
from generation.plans.question import Question
from generation.plans.readings import Reading, readings_of
from generation.plans.values import Incomparable

TRIED = {1: 4, 2: 5, 3: 4, 4: 3, 5: 2, 6: 2}  # candidates for each selector, by their count
BINDINGS = 4  # for each reading
LEAST_PROBABILITY = 0.003
ONE_TABLE_ODDS = 5  # in picking bindings to try: operands mostly stand side by side
SETTLED = 0.7  # once one row gives all the years this surely, they are not sought apart
PRINTED = 0.8  # a measure that a report gives this surely is not worked out by a formula
LEAST_NAMED = 0.4  # of the question's words, by weight
VERIFIED = 6
WORTH_VERIFYING = 0.015
LEAST_OF_NONE = 1e-4
OPPOSITE = "The closest sentence may be about the opposite of what was asked."
RELATIVE = {"joint": max, "least_pooled": max, "words_left": min}


@dataclass(eq=False)
class Option:
    reading: Reading
    binding: Binding
    outcome: Outcome
    features: Features = field(default_factory=dict)
    probability: float = 0.0
    pooled: float = 0.0  # with the others that give the same result

    def agrees_with(self, other: "Option") -> bool:
        mine, theirs = self.outcome, other.outcome
        if mine.words or theirs.words or len(mine.values) != len(theirs.values):
            return bool(mine.words) and mine.words == theirs.words
        return all(a.same_as(b) for a, b in zip(mine.values, theirs.values, strict=True))

    @property
    def digits(self) -> int:
        return min(fact.digits for fact in self.outcome.facts)

    def backs(self, other: "Option") -> bool:
        """A sentence and a value in it back the likelier of the two: either answer quotes it."""
        if self.probability <= other.probability and (self._quotes(other) or other._quotes(self)):
            return True
        return self.agrees_with(other)

    def _quotes(self, value: "Option") -> bool:
        fact, *others = value.outcome.facts
        is_one_value = fact.sentence and not (others or value.outcome.words)
        return (
            bool(is_one_value)
            and self.reading.plan.operation == "text"
            and fact.sentence in self.outcome.words[0]
        )


@dataclass(frozen=True)
class Proposal:
    """An option, as it goes to the verifier."""

    log_odds: float  # by the trees
    pairs: list[Pair]  # one for each operand
    quotes: bool

    def features(self, verifier: Verifier) -> Features:
        scores = [verifier.score(*pair) for pair in self.pairs]
        kind = "sentence" if self.quotes else "facts" if scores[1:] else "fact"
        return {"trees": self.log_odds, kind: 1, f"verified_{kind}": min(scores)}


@dataclass(frozen=True)
class Choice:
    options: list[Option]  # the likeliest result first, by its likeliest reading
    refusals: list[tuple[float, str]]  # why sound matches gave no result, with how sound they were

    @property
    def confidence(self) -> float:
        return self.options[0].pooled if self.options else 0.0


def choose(matcher: Matcher) -> Choice:
    choice = options_of(matcher)
    options = weighed(choice.options, matcher.models.answers)
    if not (proposals := proposals_of(options, matcher.question)):
        return Choice(options, choice.refusals)
    for option, proposal in proposals.items():
        option.features = proposal.features(shipped_verifier())
    return Choice(weighed(list(proposals), matcher.models.blend), choice.refusals)


def proposals_of(options: Sequence[Option], question: Question) -> dict[Option, Proposal]:
    """The few that are worth the verifier's time."""
    of_none = max(1 - sum(each.probability for each in options), LEAST_OF_NONE)
    return {
        each: Proposal(
            math.log(each.probability / of_none),
            [pair_of(question, *bound) for bound in each.binding.items()],
            next(iter(each.binding)).quotes,
        )
        for each in nlargest(VERIFIED, options, lambda each: each.probability)
        if each.probability >= WORTH_VERIFYING
    }


def weighed(options: Sequence[Option], model: Trees | Linear) -> list[Option]:
    """The likeliest result first, by its most exact facts, and as printed if a formula agrees."""
    for option, probability in zip(options, model([o.features for o in options]), strict=True):
        option.probability = probability
    for option in options:
        option.pooled = sum(other.probability for other in options if other.backs(option))
    best = max(options, key=lambda option: option.pooled, default=None)
    agreeing = [each for each in options if best and each.agrees_with(best)]
    least = AS_LIKELY * max((each.probability for each in agreeing), default=0.0)
    first = max(
        (each for each in agreeing if each.probability >= least),
        key=lambda o: (
            not has_formula(o.reading.plan),
            all(each.is_in_unit_asked for each in o.binding.values()),
            o.digits * bool(o.outcome.values),
            o.probability,
        ),
        default=None,
    )
    if first and best:
        first.pooled = best.pooled
    return sorted(
        options, key=lambda each: (each is not first, each not in agreeing, -each.probability)
    )


def readings_for(matcher: Matcher, chances: Mapping[str, float]) -> list[Reading]:
    glossary, weight = matcher.library.glossary, matcher.models.computed
    return readings_of(matcher.question, matcher.entities, chances, glossary, weight)


def options_of(matcher: Matcher) -> Choice:
    choice, settled = Choice([], []), set()
    printed: set[str] = set()
    for reading in readings_for(matcher, matcher.chances):
        if reading.shape == "years_apart" and reading.asked in settled:
            continue
        if has_formula(reading.plan) and reading.asked in printed:
            continue
        for binding in _bindings(reading.plan, matcher):
            soundness = _soundness(binding)
            try:
                outcome = execute(reading.plan, binding, matcher.question)
            except Incomparable as error:
                choice.refusals.append((reading.chance * soundness, str(error)))
            except Unfit:
                pass
            else:
                choice.options.append(Option(reading, binding, outcome))
                if soundness >= SETTLED and reading.shape in ("plain", "years"):
                    settled.add(reading.asked)
                if soundness >= PRINTED and all(
                    c.features["in_name"] > PRINTED for c in binding.values()
                ):
                    printed |= {reading.asked} if _is_whole_and_printed(reading) else set()
    rows = [plan_features(o.reading, o.binding, o.outcome, matcher) for o in choice.options]
    best = {name: pick((row[name] for row in rows), default=0.0) for name, pick in RELATIVE.items()}
    for option, row in zip(choice.options, rows, strict=True):
        option.features = row | {f"{name}_less_best": row[name] - best[name] for name in best}
    fitting = [
        each
        for each in choice.options
        if _does_what_is_asked(each, matcher.question)
        and not any(is_ruled_out(fact, matcher.question) for fact in each.outcome.facts)
    ]
    opposed = [o for o in fitting if is_about_the_opposite(o.outcome.facts[0], matcher.question)]
    for each in opposed:
        choice.refusals.append((each.reading.chance * _soundness(each.binding), OPPOSITE))
    return replace(choice, options=[each for each in fitting if each not in opposed])


def _soundness(binding: Binding) -> float:
    return min(candidate.pooled for candidate in binding.values())


def _does_what_is_asked(option: Option, question: Question) -> bool:
    """One year's value is no average, and no paraphrase leaves most of a question unexplained."""
    outcome = option.outcome
    if question.opening == "why" and not outcome.words and outcome.values[0].amount is not None:
        return False
    is_named = option.features["its_in_any"] >= LEAST_NAMED or next(iter(option.binding)).quotes
    wants_no_level = option.reading.asked == "mean" or question.names_only_a_base
    is_of_levels = wants_no_level and option.features["difference_left"]
    return is_named and not (option.features["mean_left"] or is_of_levels)


def _is_whole_and_printed(reading: Reading) -> bool:
    return reading.shape in ("plain", "years", "companies") and not has_formula(reading.plan)


def _bindings(plan: Plan, matcher: Matcher) -> Iterator[Binding]:
    selectors = list(dict.fromkeys(plan.selectors()))
    one_each = len({selector.entity for selector in selectors}) == len(selectors)
    ranked: list[list[Candidate]] = []
    for selector in selectors:
        matches = matcher.match(selector)
        # With no other operand to stand beside, a second place for the same value adds nothing.
        listed = [each.most_exact for each in matches.distinct] if one_each else matches.candidates
        if not (likely := [each for each in listed if each.pooled >= LEAST_PROBABILITY]):
            return
        ranked.append(likely[: TRIED.get(len(selectors), 1)])

    def promise(binding: Sequence[Candidate]) -> float:
        odds = math.prod(each.pooled if one_each else each.probability for each in binding)
        return odds * (ONE_TABLE_ODDS if in_one_table(binding) else 1)

    joint = sorted(product(*ranked), key=promise, reverse=True)
    apart = (each for each in joint if len({id(c.facts[0]) for c in each}) == len(each))
    for each in islice(apart, BINDINGS):
        yield dict(zip(selectors, each, strict=True))
