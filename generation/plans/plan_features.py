"""What the fitted model that weighs results is told of each."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from generation.fitted.models import PRIOR
from generation.matching.candidates import Candidate
from generation.matching.dating import of_one_period
from generation.matching.matcher import Matcher
from generation.plans.executor import Binding, Outcome
from generation.plans.operation_features import chance_it_is_printed, operations_left
from generation.plans.plan import Plan, Selector, Sought, When
from generation.plans.readings import LEAST_CHANCE, Reading
from generation.plans.timing import when_asked
from language import questions, standing, units

Row = dict[str, float]

# Of the operand that is least sure, the model sees these too.
PASSED_ON = """in_name in_label in_any missing missing_most missing_from_label missing_codes
missing_names missing_but_beside name_met name_left_most heading_left_most meaning lead
lead_over_barred rank elements from_sentence from_cell undated is_change is_share share_as_asked
is_words aim_as_asked other_year_said denies row_words sort_chance_less_best opposed numbered_less
numbered_more is_measured cause_as_asked members_meaning near_in_label places_left names_another
under_changes is_fractional narrowed replaced per_as_asked group_left members_lacking says_change
names_what_is_counted missing_from_label_most least_near is_total
of_something_else gas_unasked"""
_LINKS = {
    "and": r"\b(?:and|or)\b|,",
    "than": r"than|exceed",
    "against": r"\b(?:to|versus|vs|compar|over|against|per|relat|divid)\b|/",
    "share": r"percentag|proport|share",
    "verb": r"\b(?:is|was|were|are|did|does|do|from|by|account|repres)\b",
    "within": r"\b(?:in|of|within)\b",
    "percent_change": "percent_change",
}


def in_one_table(candidates: Sequence[Candidate]) -> bool:
    return len({each.evidence.element.id for each in candidates}) == 1


def plan_features(reading: Reading, binding: Binding, outcome: Outcome, matcher: Matcher) -> Row:
    chance = reading.chance + chance_it_is_printed(reading, outcome, matcher)
    return (
        _of_the_reading(reading, matcher)
        | _of_the_operands(chance, list(binding.values()))
        | operations_left(reading, binding, outcome, matcher)
        | _of_the_outcome(outcome, matcher)
        | _words_left(binding, outcome, matcher)
        | _of_its_sentence(reading, binding, matcher)
    )


def _of_the_reading(reading: Reading, matcher: Matcher) -> Row:
    question, chances, plan = matcher.question, matcher.chances, reading.plan
    first = plan.operands[0]
    telling = first if plan.operation == "get" and isinstance(first, Plan) else plan
    return {
        **{f"link_{name}": bool(re.search(words, reading.link)) for name, words in _LINKS.items()},
        f"does_{telling.operation}": 1,
        f"shape_{reading.shape}": 1,
        f"opens_{question.opening}": 1,
        "by_formula": has_formula(plan),
        "gives_names": plan.names,
        "names_as_asked": plan.names == question.wants_names
        or reading.asked not in ("rank", "count"),
        "years_as_asked": (question.opening == "when") == (reading.shape == "years"),
        "chance": reading.chance,
        "chance_less_best": reading.chance - max(chances.values()),
        "chance_of_get": chances["get"],
        "chance_of_text": chances["text"],
        "as_printed": min(_as_printed(entity, matcher) for entity in matcher.entities),
        "companies": len(matcher.entities),
        "periods_asked": len(question.mentions),
        "asks_share": bool(questions.A_SHARE.search(question.text)),
        "asks_change": bool(standing.CHANGE.search(question.text)),
        "has_limit": question.limit is not None,
        "has_than": any("than" in question.gap_before(at) for at in range(1, len(question.words))),
    }


def _as_printed(entity: str, matcher: Matcher) -> float:
    """How surely one fact is what the whole question names, so that nothing need be worked out."""
    words = matcher.question.words
    whole = Selector(words, tuple(range(len(words))), entity, when_asked(matcher.question))
    return max((each.pooled for each in matcher.match(whole).candidates), default=0.0)


def _of_the_operands(chance: float, candidates: Sequence[Candidate]) -> Row:
    weakest = min(candidates, key=lambda each: each.pooled)
    series = [each.series for each in candidates]
    return {
        **{f"its_{name}": weakest.features.get(name, 0.0) for name in PASSED_ON.split()},
        "least_pooled": weakest.pooled,
        "least_probability": min(each.probability for each in candidates),
        "mean_pooled": sum(each.pooled for each in candidates) / len(candidates),
        "joint": math.log(max(chance, LEAST_CHANCE) * weakest.pooled),
        "chance_or_printed": chance,
        PRIOR: _prior(chance, weakest.pooled),
        "selectors": len(candidates),
        "one_table": in_one_table(candidates),
        "one_column": len({each.label.column for each in series}) == 1,
        "one_row": len({each.stems[0] for each in series}) == 1,
        "one_group": len({each.label.groups for each in series}) == 1,
        "first_is_total": series[0].first.is_total,
        "last_is_total": series[-1].first.is_total,
        "part_of_the_last": series[0].whole is series[-1],
    }


def _prior(chance: float, pooled: float) -> float:
    """Trees level off beyond what they have seen. This keeps an unlikely reading unlikely."""
    odds = (pooled + 0.003) / (1.003 - pooled)
    return 0.6 * math.log(odds) + 0.4 * math.log(chance + LEAST_CHANCE) + 2


def _of_the_outcome(outcome: Outcome, matcher: Matcher) -> Row:
    question, facts = matcher.question, outcome.facts
    first = outcome.values[0] if outcome.values else outcome.operands[0]
    sizes = [abs(part.amount or 0) for part in first.parts]
    years = {fact.year for fact in facts}
    return {
        "facts": len(facts),
        "items": len(outcome.words or outcome.values),
        "periods_unused": len({period.year for period in question.periods} - years),
        "periods_used": len(years),
        "one_period": of_one_period(facts),
        "one_unit": len({units.kind_of(fact.unit) for fact in facts}) == 1,
        "one_basis": len({fact.basis for fact in facts}) == 1,
        "all_scaled": len({fact.scale > 1 for fact in facts}) == 1,
        "of_shares": facts[0].unit == "%",
        "gives_share": first.unit == "%",
        "share_in_range": first.operation not in ("share", "formula")
        or first.unit != "%"
        or 0 <= (first.amount or 0) < 100,
        "first_is_smaller": bool(sizes) and sizes[0] <= sizes[1],
    }


def _of_its_sentence(reading: Reading, binding: Binding, matcher: Matcher) -> Row:
    """A value or a year is likelier if its sentence is, and is then the better answer."""
    (selector, candidate), *_ = binding.items()
    sentence = candidate.facts[0].sentence
    if not sentence or matcher.chances["text"] < LEAST_CHANCE:
        return {}
    is_sentence = selector.sought == "sentence"
    other: Sought = "year" if matcher.question.opening == "when" else "value"
    when = when_asked(matcher.question) if is_sentence and other == "value" else When()
    twin = replace(
        selector,
        sought=other if is_sentence else "sentence",
        when=when,
        is_operand=not is_sentence or other == "year",
    )
    alike = [
        c
        for c in matcher.match(twin).candidates
        if (s := c.facts[0].sentence) and (s in sentence or sentence in s)
    ]
    return {
        "holds_a_value" if is_sentence else "its_sentence": sum(each.probability for each in alike)
    }


def _words_left(binding: Binding, outcome: Outcome, matcher: Matcher) -> Row:
    """The weight of the question's words that no operand accounts for."""
    left: dict[str, dict[object, float]] = {}
    not_in_whole, alone = 0.0, []
    for selector, candidate in binding.items():
        strength = matcher.overlap(selector).strength
        met = strength[candidate.at].max(axis=0)
        weight = matcher.models.computed if selector.query else matcher.weights_for(selector)
        weights = [weight(word.stem) for word in selector.words]
        whole = candidate.series.whole_named(selector.words)
        if whole and len(outcome.found) > len(binding) == 1:
            # "Its share of the group" is not of the grand total, and the reverse.
            of_whole = strength[matcher.found(selector).series.index(whole), :4].max(axis=0)
            not_in_whole = (
                (of_whole == 0) & (strength[candidate.at, :2].max(axis=0) == 0)
            ) @ weights
        alone.append((1 - strength[candidate.at, :4].max(axis=0)) @ weights)
        words = left.setdefault(selector.entity, {})
        for word, worth, found in zip(selector.words, weights, met.tolist(), strict=True):
            words[word] = min(words.get(word, 1.0), worth * (1 - found))
    return {
        "words_left": max(sum(each.values()) for each in left.values()),
        "words_left_most": max(max(each.values()) for each in left.values()),
        "words_not_in_whole": not_in_whole,
        # "Transport and storage" may be one row's name, which then leaves no word to the other.
        "words_left_by_one": min(alone) if len(binding) > len(left) else -1,
    }


def has_formula(node: Plan | Selector) -> bool:
    return isinstance(node, Plan) and (bool(node.formula) or any(map(has_formula, node.operands)))
