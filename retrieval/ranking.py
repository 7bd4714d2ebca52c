"""Reranking on text: a weighted sum of features."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from retrieval.candidates import Candidates
from retrieval.features import features
from retrieval.query import Query

# Fitted by `benchmarks/answering/ranking.py`.
WEIGHTS: Mapping[str, float] = {
    "meaning": 0.96,
    "words": 0.43,
    "numbers": 0.65,
    "page_meaning": 0.84,
    "page_words": 0.55,
    "page_word_pairs": 1.03,
    "other_words": 0.2,
    "quotation": 0.52,
    "page_reference": 1.18,
    "kind_asked": 0.3,
    "first_page": 0.27,
}
# Taken off for each better hit on the same page, so that the first hits cover several pages.
CROWDING = 0.1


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
    terms = np.column_stack([columns[name] for name in WEIGHTS]) * list(WEIGHTS.values())
    scored = zip(terms.sum(axis=1).tolist(), terms.tolist(), found.parts, strict=True)
    ranked: dict[str, Ranked] = {}
    on_page: Counter[str] = Counter()
    for score, own, (_, _, part) in sorted(scored, key=lambda each: (-each[0], each[2][0])):
        if part["element"] in ranked:
            continue
        document_id, page = part["page"].split("/")
        crowding, steered = -CROWDING * on_page[part["page"]], bonus.get(document_id, 0.0)
        on_page[part["page"]] += 1
        because = dict(zip(WEIGHTS, own, strict=True), crowding=crowding, company_and_year=steered)
        ranked[part["element"]] = Ranked(
            part["element"],
            part["part"],
            document_id,
            int(page),
            score + crowding + steered,
            because,
        )
    return list(ranked.values())
