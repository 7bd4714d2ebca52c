"""Reranking on text: a weighted sum of features."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from retrieval.candidates import Candidates
from retrieval.features import features
from retrieval.points import page_of
from retrieval.query import Query

# Fitted by `benchmarks/answering/ranking.py`.
WEIGHTS: Mapping[str, float] = {
    "meaning": 0.53,
    "meaning_lead": 0.92,
    "words": 0.11,
    "word_pairs": 0.2,
    "table_words": 0.57,
    "years": 0.58,
    "numbers": 0.95,
    "page_meaning": 0.41,
    "page_topic": 0.32,
    "page_words": 1.12,
    "page_word_pairs": 0.87,
    "quotation": 0.39,
    "page_reference": 1.29,
    "kind_asked": 0.39,
    "first_page": 0.19,
    "statement": 0.83,
    "statement_asked": 0.48,
}
# Not fitted, since no trained page model could be had. It counts as much as a page's words.
PAGE_IMAGE_WEIGHT = 1.1
# Taken off for each better hit on the same page, so that the first hits cover several pages.
CROWDING = 0.05
# The best element of the page after the first hit's makes up this share of its gap to that hit.
CONTINUES = 0.35


class Ranked(NamedTuple):
    element_id: str
    part: int
    document_id: str
    page: int
    score: float
    because: dict[str, float]  # the terms of the score


def rank(query: Query, found: Candidates, bonus: Mapping[str, float]) -> list[Ranked]:
    """Each element once, by its best part."""
    if not found.parts:
        return []
    columns = features(query, found)
    weights = {**WEIGHTS, "page_image": PAGE_IMAGE_WEIGHT} if found.page_image else WEIGHTS
    terms = np.column_stack([columns[name] for name in weights]) * list(weights.values())
    scored = zip(terms.sum(axis=1).tolist(), terms.tolist(), found.parts, strict=True)
    ranked: dict[str, Ranked] = {}
    on_page: Counter[str] = Counter()
    for score, own, (_, _, part) in sorted(scored, key=lambda each: (-each[0], each[2][0])):
        if part["element"] in ranked:
            continue
        document_id, page = page_of(part["page"])
        crowding, steered = -CROWDING * on_page[part["page"]], bonus.get(document_id, 0.0)
        on_page[part["page"]] += 1
        because = dict(zip(weights, own, strict=True), crowding=crowding, company_and_year=steered)
        ranked[part["element"]] = Ranked(
            part["element"],
            part["part"],
            document_id,
            page,
            score + crowding + steered,
            because,
        )
    return _continued(list(ranked.values()))


def _continued(ranked: list[Ranked]) -> list[Ranked]:
    """What runs on to the next page seldom repeats the words that it was found by."""
    first = max(ranked, key=lambda each: each.score)
    for at, each in enumerate(ranked):
        if (each.document_id, each.page) == (first.document_id, first.page + 1):
            gain = CONTINUES * (first.score - each.score)
            because = {**each.because, "continues": gain}
            ranked[at] = each._replace(score=each.score + gain, because=because)
            break
    return ranked
