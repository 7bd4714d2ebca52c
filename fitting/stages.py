"""The fit, in order. Each stage sees how those before do on a company that they never met."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitting.alignment import UNSEEN_WORD, Aligned, Alignment, align, word_weights
from fitting.contests import Contest
from fitting.examples import FOLDS, OPERATIONS, Example
from fitting.learning import Boosting, Group, fit_classifier, fit_trees
from generation.fitted.models import Claims, Classifier, Models, Trees
from generation.gathering import Gathered
from generation.library import Library
from generation.matching.features import SORTS, sort_cues, sort_of
from generation.matching.matcher import Matcher
from generation.matching.pairs import Pair, pair_of
from generation.plans.choosing import Proposal, options_of, proposals_of, readings_for, weighed
from generation.plans.readings import LEAST_CHANCE
from language import questions, standing
from language.words import stems_of

SINGLE_TABLES = ("gri", "tat")  # their questions all have answers, and few near misses
MADE_UP_REPORTS = "made-up"
SINGLE_TABLE_WEIGHT = 0.6
UNMATCHED_WEIGHT = 0.6
UNSEEN_HEADING = 0.35
CLOSE_RIVAL = 0.15
TAKEN_AWAY = 0.12  # of answerable questions, which are then asked again without their fact

# Too rare in the questions to be learnt, and hardly ever part of a label.
OF_ASKING = stems_of(
    """versus vs minus plus compared together combined separately altogether faster slower quicker
    terms bigger smaller larger fewer fewest biggest smallest grew grown rose fell shrank dropped
    climbed moved far roughly approximately exactly overall according disclosed stated
    calculate compute determine derive post posted booked sitting stand stood came went"""
)
ASKING_VOTES = 8

MAY_BE_PRINTED = {"share": questions.A_SHARE, "sum": re.compile(r"(?i)\bcombined|together|plus\b")}

# Of the trees alone. In reports the verifier, which comes after them, takes it past 95%.
PRECISION_IN_REPORTS, PRECISION_IN_SHORT_DOCUMENTS = 0.935, 0.95

FACTS = Boosting(rounds=600, leaves=32)
SENTENCES = Boosting(rounds=350, leaves=12)
ANSWERS = Boosting(rounds=500, leaves=20)


@dataclass(frozen=True)
class Case:
    example: Example
    library: Library
    gathered: Gathered
    served: tuple[str, ...] = ()  # the operations that were found to give its answer

    @property
    def operations(self) -> tuple[str, ...]:
        """A change that a report prints is labelled as a look-up."""
        labelled, text = self.example.operations, self.example.question
        printed = ("difference", "percent_change") * bool(standing.CHANGE.search(text))
        return labelled + printed * ("get" in labelled and bool(self.example.answer))

    @property
    def asked(self) -> "Asked":
        """Whether a share or a total is printed or must be worked out, its question cannot tell."""
        operations, text = set(self.served or self.example.operations), self.example.question
        if "get" in operations:
            operations |= {name for name, words in MAY_BE_PRINTED.items() if words.search(text)}
        return Asked(self.gathered.question.cues, operations, self.example.fold)

    def matcher(self, models: Models) -> Matcher:
        return Matcher(self.gathered.question, self.library, models, self.gathered.by_entity)

    @property
    def weight(self) -> float:
        return SINGLE_TABLE_WEIGHT if self.example.source in SINGLE_TABLES else 1.0


@dataclass(frozen=True)
class Asked:
    cues: Sequence[str]
    right: Collection[str]
    fold: int


@dataclass(frozen=True)
class Trial:
    """How a case went, with models that were fitted without its fold."""

    case: Case
    confidence: float
    right: bool
    proposals: list[Proposal]
    verdicts: list[bool]  # whether each of those is right


def fit_operations(asked: Sequence[Asked]) -> list[Classifier]:
    """One without each fold, then one on all."""
    return _classifiers(asked, OPERATIONS)


def fit_words(cases: Sequence[Case], models: Models) -> tuple[list[Models], list[Case]]:
    """All that is learnt of words, by fold, and the cases with the operations that serve."""
    seen: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
    sorts, served = [], []
    for case in cases:
        example = case.example
        matcher, alignment = _aligned(case, models, most_selectors=2)
        operations = alignment.served & set(case.operations)
        served.append(replace(case, served=tuple(sorted(operations))))
        for each in filter(lambda each: each.right, alignment.selectors):
            for table, stem, strength in _words_seen(each, matcher):
                seen[table].append((example.owner[:6], stem, strength))
            if not each.selector.quotes:
                cues = sort_cues(each.selector, matcher.question)
                sorts.append(Asked(cues, {sort_of(c.facts[0]) for c in each.right}, example.fold))
    for table in ("asked", "computed"):
        seen[table] += [
            (str(vote), stem, 0.0) for stem in OF_ASKING for vote in range(ASKING_VOTES)
        ]
    unseen = {
        "headed": UNSEEN_HEADING,
        "favoured": float(np.mean([s for *_, s in seen["favoured"]])),
    }
    weights: dict[str, Any] = {
        name: word_weights(seen[name], unseen.get(name, UNSEEN_WORD)) for name in seen
    }
    return [replace(models, **weights, sorts=each) for each in _classifiers(sorts, SORTS)], served


def _words_seen(aligned: Aligned, matcher: Matcher) -> Iterator[tuple[str, str, float]]:
    selector, right = aligned.selector, aligned.right[0]
    overlap = matcher.overlap(selector)
    table = "quoted" if selector.quotes else "computed" if selector.is_operand else "asked"
    if not selector.query:
        strength = overlap.strength[right.at].max(axis=0)
        yield from ((table, selector.words[at].stem, strength[at]) for at in selector.own)
    if selector.quotes:
        return
    row, column, groups, title, _, _ = right.series.stems
    yield from (("labelled", stem, stem in overlap.met[right.at]) for stem in {*row, *column})
    yield from (("headed", stem, stem in overlap.met[right.at]) for stem in {*groups, *title})
    close = [c for c in aligned.listed if not c.bar and c.score >= right.score - CLOSE_RIVAL]
    for each in close if not set(close) <= set(aligned.right) else ():
        unasked = {stem for stems in each.series.stems[:5] for stem in stems} - overlap.met[
            each.at
        ].keys()
        yield from (("favoured", stem, each in aligned.right) for stem in unasked)


def _classifiers(asked: Sequence[Asked], classes: Sequence[str]) -> list[Classifier]:
    kept = ([each for each in asked if each.fold != fold] for fold in range(FOLDS + 1))
    return [
        fit_classifier([a.cues for a in each], [a.right for a in each], classes) for each in kept
    ]


def fit_matchers(
    cases: Sequence[Case], by_fold: Sequence[Models]
) -> tuple[list[Trees], list[Trees], list[Contest]]:
    """For facts, for sentences, and how those judge the candidates that they have not seen."""
    chance = random.Random(0)
    groups: dict[bool, list[Group]] = {False: [], True: []}
    judged: list[tuple[bool, Group, list[Pair]]] = []
    for case in cases:
        matcher, alignment = _aligned(case, by_fold[case.example.fold], most_selectors=4)
        for each in alignment.selectors:
            # An answer that no fact gives may be a fault in the label as well as in the reading.
            weight = case.weight * (
                1 if each.right or not case.example.answer else UNMATCHED_WEIGHT
            )
            lists = [each.listed]
            if each.right and chance.random() < TAKEN_AWAY:
                lists.append(
                    [c for c in each.listed if c.bar or not any(map(c.agrees_with, each.right))]
                )
            for listed in lists:
                candidates = matcher.described(each.selector, listed).candidates
                rows, right = (
                    [c.features for c in candidates],
                    [c in each.right for c in candidates],
                )
                group = Group(rows, right, case.example.fold, weight)
                groups[each.selector.quotes].append(group)
                if candidates and (each.right or not case.example.answer):
                    pairs = [pair_of(matcher.question, each.selector, c) for c in candidates]
                    judged.append((each.selector.quotes, group, pairs))
    trees = fit_trees(groups[False], FACTS, FOLDS), fit_trees(groups[True], SENTENCES, FOLDS)
    return *trees, [
        Contest.of(pairs, group, trees[quotes][group.fold](group.rows))
        for quotes, group, pairs in judged
    ]


def fit_answers(cases: Sequence[Case], by_fold: Sequence[Models]) -> tuple[Trees, list[Trial]]:
    groups, choices = [], []
    for case in cases:
        options = options_of(case.matcher(by_fold[case.example.fold])).options
        right = [case.example.is_right(option.outcome) for option in options]
        groups.append(Group([o.features for o in options], right, case.example.fold, case.weight))
        choices.append(options)
    *fitted, whole = fit_trees(groups, ANSWERS, FOLDS)
    trials = []
    for case, options in zip(cases, choices, strict=True):
        best = next(iter(weighed(options, fitted[case.example.fold])), None)
        is_right = best is not None and case.example.is_right(best.outcome)
        proposals = proposals_of(options, case.gathered.question)
        verdicts = [case.example.is_right(each.outcome) for each in proposals]
        trials.append(
            Trial(case, best.pooled if best else 0.0, is_right, list(proposals.values()), verdicts)
        )
    return whole, trials


def thresholds_for(trials: Sequence[Trial]) -> Claims:
    """The lowest at which answers are still precise enough."""

    def lowest(is_short: bool, precision: float) -> Any:
        own = [each for each in trials if each.case.gathered.is_all_there_is == is_short]
        # Made-up reports are easier than real ones, and would set it too low for those.
        own = [each for each in own if is_short or each.case.example.source != MADE_UP_REPORTS]
        own.sort(key=lambda each: -each.confidence)
        share_right = np.cumsum([each.right for each in own]) / np.arange(1, len(own) + 1)
        return np.array(round(own[np.flatnonzero(share_right >= precision)[-1]].confidence, 3))

    return Claims(lowest(False, PRECISION_IN_REPORTS), lowest(True, PRECISION_IN_SHORT_DOCUMENTS))


def _aligned(case: Case, models: Models, most_selectors: int) -> tuple[Matcher, Alignment]:
    matcher = case.matcher(models)
    allowed = case.served or case.operations
    total = sum(matcher.chances[name] for name in allowed) or 1
    chances = {name: matcher.chances[name] / total for name in allowed}
    # Early on the classifier is unsure, so an operation is tried on less than it takes later.
    chances = {name: max(c, LEAST_CHANCE * (c > LEAST_CHANCE / 20)) for name, c in chances.items()}
    return matcher, align(case.example, readings_for(matcher, chances), matcher, most_selectors)
