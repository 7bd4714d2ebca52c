"""The facts that some words name, across reports. It lists, and claims nothing."""

from collections.abc import Iterator

import numpy as np

from generation.evidence import Evidence
from generation.fitted.models import Models
from generation.gathering import owner_of, read_in
from generation.library import Library
from generation.matching.matcher import Matcher
from generation.plans.plan import Selector
from store.facts import Fact

HITS = 100
WORDS_HELD = 0.8  # by weight, in the label
LIKELY = 0.1  # or as likely as this in other words


def facts_named(words: str, library: Library, models: Models) -> Iterator[tuple[Evidence, Fact]]:
    """Each company's likeliest row first, with all its periods."""
    question, reports = read_in(words, library, models)
    documents = [document for ids in reports.values() for document in ids] or None
    if not question.words:
        return
    by_owner: dict[str, list[Evidence]] = {}
    for hit in library.search(question.search_words, documents, HITS):
        by_owner.setdefault(str(owner_of(hit)), []).append(hit)
    matcher = Matcher(question, library, models, by_owner)
    weights = np.array([models.asked(word.stem) for word in question.words])
    years = {period.year for period in question.periods}
    rows = []
    for owner in by_owner:
        selector = Selector(question.words, tuple(range(len(weights))), owner)
        found, likely = matcher.found(selector), matcher.match(selector).candidates
        chances = {each.at: each.probability for each in likely}
        held = matcher.overlap(selector).strength[:, :4].max(axis=1) @ weights / weights.sum()
        rows += [
            ((chances.get(at, 0.0), held[at]), found.evidence[found.ranks[at]], series)
            for at, series in enumerate(found.series)
            if held[at] >= WORDS_HELD or chances.get(at, 0.0) >= LIKELY
        ]
    for _, evidence, series in sorted(rows, key=lambda row: row[0], reverse=True):
        given = (fact for fact in series.facts if not fact.is_blank)
        yield from ((evidence, fact) for fact in given if not years or fact.year in years)
