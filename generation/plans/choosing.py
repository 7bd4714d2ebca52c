"""Each reading is run on its likeliest facts, and a fitted model weighs the results."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product

from generation.fitted.models import Features, Trees
from generation.matching.candidates import Candidate
from generation.matching.matcher import Matcher
from generation.plans.executor import Binding, Outcome, Unfit, execute
from generation.plans.plan import Plan
from generation.plans.plan_features import has_formula, in_one_table, plan_features
from generation.plans.readings import Reading, readings_of
from generation.plans.values import Incomparable

TRIED = {1: 3, 2: 5, 3: 4, 4: 3, 5: 2, 6: 2}  # candidates for each selector, by their count
BINDINGS = 4  # for each reading
LEAST_PROBABILITY = 0.003
ONE_TABLE_ODDS = 5  # in picking bindings to try: operands mostly stand side by side
SETTLED = 0.7  # once one row gives all the years this surely, they are not sought apart
PRINTED = 0.9  # a measure that a report gives this surely is not worked out by a formula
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

    def backs(self, other: "Option") -> bool:
        """A quotation backs a likelier value from the same sentence, whose answer quotes it too."""
        sentences = [fact.sentence for fact in other.outcome.facts]
        quotes_it = self.reading.plan.operation == "text" and len(sentences) == 1 and sentences[0]
        if quotes_it and not other.outcome.words and self.probability <= other.probability:
            return sentences[0] in self.outcome.words[0]
        return self.agrees_with(other)


@dataclass(frozen=True)
class Choice:
    options: list[Option]  # the likeliest result first, by its likeliest reading
    refusals: list[tuple[float, str]]  # why sound matches gave no result, with how sound they were

    @property
    def confidence(self) -> float:
        return self.options[0].pooled if self.options else 0.0


def choose(matcher: Matcher) -> Choice:
    choice = options_of(matcher)
    return Choice(weighed(choice.options, matcher.models.answers), choice.refusals)


def weighed(options: Sequence[Option], trees: Trees) -> list[Option]:
    """The likeliest result first."""
    for option, probability in zip(options, trees([o.features for o in options]), strict=True):
        option.probability = probability
    for option in options:
        option.pooled = sum(other.probability for other in options if other.backs(option))
    best = max(options, key=lambda option: option.pooled, default=None)
    return sorted(options, key=lambda o: (not (best and o.agrees_with(best)), -o.probability))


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
            soundness = min(candidate.pooled for candidate in binding.values())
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
    return choice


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
