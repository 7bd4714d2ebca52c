"""The evidence that a part answers a query: its own, and that of its page."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from retrieval.candidates import Candidates
from retrieval.points import unpack_terms
from retrieval.query import Query
from retrieval.references import STATEMENT_MARKS
from retrieval.statements import LINES, Phrase

Column = NDArray[np.float64]
Present = NDArray[np.bool_]

# Keeps a few parts that are all about as near from being told far apart.
LEAST_SPREAD = 0.02
_STATEMENT_LINES = [name for lines in LINES.values() for line in lines for name in line]


class _Parts:
    """Which parts hold a phrase, and which pages they stand on."""

    def __init__(self, found: Candidates, phrases: Iterable[Phrase]) -> None:
        payloads = [payload for _, _, payload in found.parts]
        pages = {page: at for at, page in enumerate(dict.fromkeys(p["page"] for p in payloads))}
        self.pages = list(pages)
        self.page_of = np.array([pages[payload["page"]] for payload in payloads])
        self.kinds = np.array([payload["kind"] for payload in payloads])
        each = [unpack_terms(payload["terms"]) for payload in payloads]
        self.lengths = np.array([len(terms) for terms in each])
        wanted = sorted({key for phrase in phrases for key in _keys(phrase)})
        self._row = {key: at for at, key in enumerate(wanted)}
        terms = np.concatenate(each).astype(np.uint64)
        part_of = np.repeat(np.arange(len(each)), self.lengths)
        self._held = np.zeros((len(wanted), len(each)), bool)
        known = np.array(wanted, np.uint64)
        for keys in (terms, terms[:-1] << 32 | terms[1:]):
            rows = np.searchsorted(known[:-1], keys)
            hits = np.flatnonzero(known[rows] == keys)
            self._held[rows[hits], part_of[hits]] = True

    def holding(self, phrases: Sequence[Phrase]) -> Present:
        """A row for each part, and a column for each phrase."""
        present = np.ones((len(phrases), len(self.page_of)), bool)
        for row, phrase in zip(present, phrases, strict=True):
            for key in _keys(phrase):
                row &= self._held[self._row[key]]
        return present.T

    def on_pages(self, present: Present) -> Present:
        on_page = np.zeros((len(self.pages), present.shape[1]), bool)
        parts, columns = np.nonzero(present)
        on_page[self.page_of[parts], columns] = True
        return on_page

    def best_on_page(self, values: Column | Present) -> Column:
        best = np.zeros(len(self.pages))
        np.maximum.at(best, self.page_of, np.asarray(values, float))
        return best

    def mean_on_page(self, values: Column) -> Column:
        totals = np.bincount(self.page_of, values * self.lengths)
        return np.asarray(totals / (1 + np.bincount(self.page_of, self.lengths)))


def _keys(phrase: Phrase) -> list[int]:
    """A longer phrase is held where each of its pairs of terms is."""
    return [a << 32 | b for a, b in pairwise(phrase)] or [phrase[0]]


def features(query: Query, found: Candidates) -> dict[str, Column]:
    """A value for each part, mostly between 0 and 1."""
    own: list[Phrase] = [(term,) for term in query.own]
    years: list[Phrase] = [(term,) for term in query.years]
    other_names = [name for name, _ in query.other_names]
    phrases = (own, years, query.pairs, other_names, query.quotations, _STATEMENT_LINES)
    parts = _Parts(found, chain(*phrases))
    meaning = np.array([score for _, score, _ in found.parts])
    pairs, dated = parts.holding(query.pairs), parts.holding(years)
    own_pairs = pairs[:, [query.own.keys() >= set(pair) for pair in query.pairs]]
    page_words = _of_best([found.page_bm25.get(page, 0.0) for page in parts.pages])
    page_pairs = parts.on_pages(pairs)
    printed = np.count_nonzero(parts.holding(own).any(axis=0))
    is_table = parts.kinds == "table"
    of_pages = {
        "page_meaning": parts.best_on_page(meaning),
        "page_topic": parts.mean_on_page(meaning),
        # Where the pages lack many of the question's words, the rest say little.
        "page_words": page_words * (1 + printed) / (1 + len(own)),
        "page_word_pairs": _share(page_pairs, _rarity(page_pairs)),
        "quotation": _share(
            parts.on_pages(parts.holding(query.quotations)), np.ones(len(query.quotations))
        ),
        "page_reference": np.array(
            [
                sum(query.references.get(mark, 0.0) for mark in found.marks.get(page, ()))
                for page in parts.pages
            ]
        ),
        "kind_asked": parts.best_on_page(np.isin(parts.kinds, query.kinds)),
        "first_page": np.array([page.endswith("/1") for page in parts.pages], float),
        **_statements(query, found, parts, is_table),
    }
    if found.page_image:
        least = min(found.page_image.values())
        of_pages["page_image"] = _of_best(
            [found.page_image.get(p, least) - least for p in parts.pages]
        )
    return {
        "meaning": meaning,
        "meaning_lead": (meaning - meaning.mean()) / (meaning.std() + LEAST_SPREAD) / 4,
        "words": _of_best([found.bm25.get(point, 0.0) for point, _, _ in found.parts]),
        "word_pairs": _share(own_pairs, _rarity(own_pairs) * own_pairs.any(axis=0)),
        "table_words": _covered(query, parts) * is_table * query.wants_number,
        "years": _share(dated, _rarity(dated)) * query.wants_number,
        "numbers": np.array([payload["numeric"] for _, _, payload in found.parts])
        * query.wants_number,
        **{name: column[parts.page_of] for name, column in of_pages.items()},
    }


def _covered(query: Query, parts: _Parts) -> Column:
    """The share of the question's words that a part has, as they are or by another name."""
    weights = {term: weight for term, weight in query.own.items() if term not in query.years}
    present = parts.holding([(term,) for term in weights])
    by_name = parts.holding([name for name, _ in query.other_names])
    for (_, asked), has_name in zip(query.other_names, by_name.T, strict=True):
        present[np.ix_(has_name, [term in asked for term in weights])] = True
    return _share(present, _rarity(present) * present.any(axis=0) * list(weights.values()))


def _statements(
    query: Query, found: Candidates, parts: _Parts, is_table: Present
) -> dict[str, Column]:
    """A page is a statement if its tables have all the lines, or its title and all but one."""
    is_statement = {}
    for name, lines in LINES.items():
        in_tables = np.column_stack([parts.holding(line).any(axis=1) & is_table for line in lines])
        titled = np.array([STATEMENT_MARKS[name] in found.marks.get(p, ()) for p in parts.pages])
        lacking = len(lines) - parts.on_pages(in_tables).sum(axis=1)
        # Either sign alone is half as sure.
        is_statement[name] = ((lacking == 0) * 1.0 + titled * np.where(lacking <= 1, 1, 0.3)) / 2
    none = np.zeros(len(parts.pages))
    return {
        "statement": np.max(list(is_statement.values()), axis=0) * query.wants_number,
        "statement_asked": np.max(
            [none, *(is_statement[name] for name in query.statements)], axis=0
        ),
    }


def _of_best(scores: list[float]) -> Column:
    return np.asarray(np.array(scores) / (max(scores) or 1.0))


def _rarity(present: Present) -> Column:
    """Among the candidates, which are those that have to be told apart."""
    return np.asarray(np.log1p(len(present) / (1 + present.sum(axis=0))))


def _share(present: Present, weights: Column) -> Column:
    return np.asarray(present @ weights / (weights.sum() or 1.0))
