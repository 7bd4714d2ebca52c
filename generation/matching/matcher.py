"""A selector's candidates, each with a fitted probability."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generation.evidence import Evidence
from generation.fitted.models import Models, WordWeights
from generation.library import Library
from generation.matching.candidates import Candidate, Found, shortlist, without_other_measures
from generation.matching.features import Describer, sort_cues
from generation.matching.finding import find
from generation.matching.label_features import LabelFit
from generation.matching.overlap import Overlap, overlap_of
from generation.matching.series import Series, row_sets, sentence_series, value_series, year_series
from generation.plans.plan import Selector, Sought
from generation.plans.question import Question
from language import questions
from language.words import Word

LEAST_SHARE = 0.03  # a question less likely than this to want a percentage is never given one
SHARED_WORTH = 0.4  # of a word that belongs to another operand too, in the rough score


@dataclass(frozen=True)
class Matches:
    candidates: list[Candidate]  # likeliest first
    barred: list[Candidate]

    @property
    def distinct(self) -> list[Candidate]:
        """The likeliest for each value."""
        listed = self.candidates
        return [c for at, c in enumerate(listed) if set(c.agreeing).isdisjoint(listed[:at])]


class Matcher:
    """For one question. Selectors share its searches."""

    def __init__(
        self,
        question: Question,
        library: Library,
        models: Models,
        evidence: dict[str, list[Evidence]],
    ) -> None:
        self.question, self.library, self.models = question, library, models
        self.entities = list(evidence)
        self.chances = _chances(question, models)
        self.searches = {(entity, ""): found for entity, found in evidence.items()}
        self._found: dict[tuple[str, str, Sought], Found] = {}
        self._overlaps: dict[tuple[int, tuple[Word, ...]], Overlap] = {}
        self._matches: dict[Selector, Matches] = {}

    def match(self, selector: Selector) -> Matches:
        if selector not in self._matches:
            matches = self._matches[selector] = self.described(selector, self.shortlist(selector))
            trees = self.models.sentences if selector.quotes else self.models.facts
            candidates = matches.candidates
            for each, probability in zip(
                candidates, trees([c.features for c in candidates]), strict=True
            ):
                each.probability = probability
            for each in candidates:
                each.pooled = sum(other.probability for other in each.agreeing)
            candidates.sort(key=lambda each: -each.probability)
        return self._matches[selector]

    def shortlist(self, selector: Selector) -> list[Candidate]:
        weight = self.weights_for(selector)
        worth = [
            weight(w.stem) * (1 if at in selector.own else SHARED_WORTH)
            for at, w in enumerate(selector.words)
        ]
        found, overlap = self.found(selector), self.overlap(selector)
        listed = shortlist(selector, self.question, found, overlap, np.array(worth))
        if not (selector.is_operand or selector.quotes):
            wants_share = (
                self.models.sorts(sort_cues(selector, self.question))["share"] >= LEAST_SHARE
            )
            for each in listed:
                if not (each.bar or wants_share) and each.facts[0].unit == "%":
                    each.bar = "sort"
        return without_other_measures(listed, selector, self.library.glossary)

    def described(self, selector: Selector, listed: Sequence[Candidate]) -> Matches:
        matches = Matches([c for c in listed if not c.bar], [c for c in listed if c.bar])
        if matches.candidates:
            weights = np.array([self.weights_for(selector)(word.stem) for word in selector.words])
            phrase = (
                self.question.search_words
                if selector.quotes
                else selector.naming(self.weights_for(selector))
            )
            found, overlap = self.found(selector), self.overlap(selector)
            glossary, embed = self.library.glossary, self.library.embed
            labels = LabelFit(
                selector, phrase, found, overlap, weights, self.models, glossary, embed
            )
            Describer(selector, self.question, labels).describe(matches.candidates, matches.barred)
        return matches

    def weights_for(self, selector: Selector) -> WordWeights:
        if selector.quotes:
            return self.models.quoted
        return self.models.computed if selector.is_operand else self.models.asked

    def overlap(self, selector: Selector) -> Overlap:
        found = self.found(selector)
        key = id(found), selector.words
        if key not in self._overlaps:
            self._overlaps[key] = overlap_of(selector.words, found.series, self.library.glossary)
        return self._overlaps[key]

    def found(self, selector: Selector) -> Found:
        sought: Sought = "value" if selector.sought == "change" else selector.sought
        key = selector.entity, selector.query, sought
        if key not in self._found:
            evidence = self._search(selector.entity, selector.query)
            ranked = [
                (rank, s) for rank, each in enumerate(evidence) for s in series_of(each, sought)
            ]
            self._found[key] = Found([s for _, s in ranked], [rank for rank, _ in ranked], evidence)
        return self._found[key]

    def _search(self, entity: str, query: str) -> list[Evidence]:
        if (entity, query) not in self.searches:
            documents = {each.document.id for each in self.searches[entity, ""]}
            self.searches[entity, query] = find(self.library, query, query, sorted(documents))
        return self.searches[entity, query]


def _chances(question: Question, models: Models) -> dict[str, float]:
    """A change that is wanted in dollars, in thousands or in points is no percentage."""
    chances, stated = models.operations(question.cues), question.stated
    in_a_unit = stated and stated.unit != "%" and not questions.A_SHARE.search(question.text)
    if in_a_unit or questions.IN_POINTS.search(question.text):
        chances["difference"] += chances["percent_change"]
        chances["percent_change"] = 0.0
    elif stated and stated.unit == "%":  # the difference, if it is of shares
        chances["percent_change"] = max(chances["percent_change"], chances["difference"])
    if question.opening == "which":  # "Does A or B have more?"
        chances["rank"] += chances["compare"]
        chances["compare"] = 0.0
    return chances


def series_of(evidence: Evidence, sought: Sought) -> list[Series]:
    """Kept with the element for as long as that is, since many questions find the same ones."""
    if sought not in (made := evidence.derived):
        if sought == "rows":
            made[sought] = list(row_sets(series_of(evidence, "value")))
        elif sought == "year":
            made[sought] = list(year_series(series_of(evidence, "sentence")))
        else:
            made[sought] = (sentence_series if sought == "sentence" else value_series)(evidence)
    series: list[Series] = made[sought]
    return series
