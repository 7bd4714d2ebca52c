"""Which facts a labelled question is about: those from which some plan gets its answer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from fitting.examples import Example, holds
from generation.fitted.models import WordWeights
from generation.matching.candidates import Candidate
from generation.matching.matcher import Matcher
from generation.plans.executor import Outcome, Unfit, execute
from generation.plans.plan import Selector
from generation.plans.readings import Reading
from generation.plans.values import Incomparable

TRIED = {1: 18, 2: 7, 3: 4, 4: 3}  # candidates for each selector, by the count of selectors
TELLING_DIGITS = 3  # a value with fewer may be on another page by chance
LEAST_OWNERS = 3  # a word that fewer companies' questions have gets no weight of its own
PRIOR_OWNERS = 1.5
UNSEEN_WORD = 0.9


@dataclass(frozen=True)
class Aligned:
    selector: Selector
    listed: list[Candidate]
    right: list[Candidate]  # empty where none is


@dataclass(frozen=True)
class Alignment:
    selectors: list[Aligned]
    served: set[str]  # the operations that give the answer


def align(
    example: Example, readings: Iterable[Reading], matcher: Matcher, most_selectors: int
) -> Alignment:
    listed: dict[Selector, list[Candidate]] = {}
    best: tuple[float, list[Aligned]] = (0.0, [])
    without: list[Aligned] = []
    quotations: list[Aligned] = []
    served = set()
    for reading in readings:
        selectors = list(dict.fromkeys(reading.plan.selectors()))
        if len(selectors) > most_selectors or (reading.shape == "years_apart" and best[1]):
            continue
        listed |= {each: matcher.shortlist(each) for each in selectors if each not in listed}
        if selectors[0].quotes:
            quotations += _quotation(example, selectors[0], listed[selectors[0]]) * (
                not selectors[1:]
            )
            served |= {"text"} if any(each.right for each in quotations) else set()
        elif example.answer and (right := list(_right_bindings(example, reading, listed, matcher))):
            served.add(reading.asked)
            if found := [
                each for each, outcome in right if _is_no_accident(example, reading, outcome)
            ]:
                score = max(float(np.mean([each.score for each in binding])) for binding in found)
                columns = zip(selectors, zip(*found, strict=True), strict=True)
                aligned = [Aligned(s, listed[s], list(dict.fromkeys(own))) for s, own in columns]
                best = max(best, (score + 0.1 * reading.chance, aligned), key=lambda each: each[0])
        elif len(selectors) == 1 and _would_be_wrong(example, reading):
            without.append(Aligned(selectors[0], listed[selectors[0]], []))
    return Alignment((best[1] or without * (not served)) + quotations, served)


def word_weights(
    seen: Iterable[tuple[str, str, float]], unseen: float = UNSEEN_WORD
) -> WordWeights:
    """From (company, stem, how well it was matched). Each company has one vote on a word."""
    by_stem: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for owner, stem, strength in seen:
        by_stem[stem][owner].append(strength)
    votes = {stem: [np.mean(each) for each in owners.values()] for stem, owners in by_stem.items()}
    weights = {
        stem: (sum(each) + PRIOR_OWNERS * unseen) / (len(each) + PRIOR_OWNERS)
        for stem, each in sorted(votes.items())
        if len(each) >= LEAST_OWNERS
    }
    return WordWeights(
        np.array(list(weights)), np.round(list(weights.values()), 3), np.array(unseen)
    )


def _would_be_wrong(example: Example, reading: Reading) -> bool:
    """No fact gives the answer, and this is the reading that would be taken for it."""
    if example.answer and example.operations[0] != "get":
        return False
    is_the_plain_one = reading.shape == "plain" or (
        not example.answer and reading.shape in ("years", "rows") and not reading.plan.names
    )
    return is_the_plain_one and reading.chance > 0.4


def _right_bindings(
    example: Example, reading: Reading, listed: Mapping[Selector, list[Candidate]], matcher: Matcher
) -> Iterator[tuple[tuple[Candidate, ...], Outcome]]:
    selectors = list(dict.fromkeys(reading.plan.selectors()))
    open_ones = ([c for c in listed[s] if not c.bar][: TRIED[len(selectors)]] for s in selectors)
    for binding in product(*open_ones):
        try:
            outcome = execute(
                reading.plan, dict(zip(selectors, binding, strict=True)), matcher.question
            )
        except (Incomparable, Unfit):
            continue
        if example.is_right(outcome, rounded=True):
            yield binding, outcome


def _is_no_accident(example: Example, reading: Reading, outcome: Outcome) -> bool:
    if example.operands:
        return example.has_operands_of(outcome)
    if outcome.words:  # a yes, a count or a year comes out right from many wrong rows
        return reading.shape == "rows" and reading.plan.operation != "count"
    digits = re.sub(r"\D", "", "".join(example.answer or ())).strip("0")
    on_its_pages = not example.pages or outcome.facts[0].place.page in example.pages
    return on_its_pages or len(digits) >= TELLING_DIGITS


def _quotation(example: Example, selector: Selector, listed: list[Candidate]) -> list[Aligned]:
    label = example.key_words or " ".join(example.answer or ())
    if "text" not in example.operations or label.lower() in ("yes", "no"):
        return []
    right = [
        each
        for each in listed
        if not each.bar
        and holds(label, each.facts[0].printed)
        and (
            not example.pages or each.facts[0].place.page in example.pages or len(label.split()) > 2
        )
    ]
    is_of_text = example.operations[0] == "text"
    return [Aligned(selector, listed, right)] if right or is_of_text else []
