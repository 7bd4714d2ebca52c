"""The fitted models: word weights, a classifier of operations, boosted trees and a blend."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Features = Mapping[str, float]

PRIOR = "prior"  # the feature that holds log odds for the trees to start from
FOLDER = Path(__file__).parent


class _Arrays:
    """A dataclass of arrays, kept as one file."""

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        record: Any = self
        np.savez_compressed(
            path, **{each.name: getattr(self, each.name) for each in fields(record)}
        )


@dataclass(frozen=True)
class WordWeights(_Arrays):
    """How often a word on one side of a right match is also on the other."""

    stems: NDArray[np.str_]
    weights: Floats
    unseen: Floats  # the weight of any other word

    @cached_property
    def known(self) -> dict[str, float]:
        return dict(zip(self.stems.tolist(), self.weights.tolist(), strict=True))

    def __call__(self, stem: str) -> float:
        weight = self.known.get(stem)
        return float(self.unseen) if weight is None else weight


@dataclass(frozen=True)
class Classifier(_Arrays):
    classes: NDArray[np.str_]
    cues: NDArray[np.str_]
    weights: Floats  # a row for each cue

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {cue: at for at, cue in enumerate(self.cues.tolist())}

    def __call__(self, cues: Iterable[str]) -> dict[str, float]:
        rows = [self._rows[cue] for cue in cues if cue in self._rows]
        odds = np.exp(self.weights[rows].astype(np.float64).sum(axis=0))
        return dict(zip(self.classes.tolist(), (odds / odds.sum()).tolist(), strict=True))


@dataclass(frozen=True)
class Trees(_Arrays):
    """The nodes of all trees in one list. A leaf leads to itself."""

    names: NDArray[np.str_]
    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: Floats
    children: NDArray[np.int32]
    leaf: Floats
    depth: NDArray[np.int32]

    def __call__(self, candidates: Sequence[Features]) -> list[float]:
        """The probability of each. What they leave of 1 is that of "none of these"."""
        rows = rows_of(candidates, self.names.tolist())
        nodes = np.tile(self.roots, (len(rows), 1))
        for _ in range(int(self.depth)):
            values = np.take_along_axis(rows, self.feature[nodes], axis=1)
            nodes = self.children[nodes, (values > self.threshold[nodes]).astype(np.intp)]
        priors = [each.get(PRIOR, 0.0) for each in candidates]
        return _with_none(self.leaf[nodes].sum(axis=1, dtype=np.float64) + priors)


@dataclass(frozen=True)
class Linear(_Arrays):
    names: NDArray[np.str_]
    weights: Floats

    def __call__(self, candidates: Sequence[Features]) -> list[float]:
        return _with_none(rows_of(candidates, self.names.tolist()) @ self.weights)


@dataclass(frozen=True)
class Claims(_Arrays):
    """The least probability at which an answer is claimed."""

    in_reports: Floats
    in_short_documents: Floats  # of which search gives all, so that no rival fact goes unseen

    def threshold(self, is_short: bool) -> float:
        return float(self.in_short_documents if is_short else self.in_reports)


@dataclass(frozen=True)
class Models:
    asked: WordWeights  # of a question that looks a value up
    computed: WordWeights  # of one that works a value out, where "average" is no part of a label
    quoted: WordWeights  # of one that a sentence answers
    labelled: WordWeights  # of a row or column
    headed: WordWeights  # of a title or a group of rows
    favoured: WordWeights  # how often a close candidate is right that has this word unasked
    sorts: Classifier  # what sort of value a selector is after
    operations: Classifier
    facts: Trees
    sentences: Trees
    answers: Trees
    blend: Linear  # of those trees with the verifier
    claims: Claims

    def save(self) -> None:
        for each in fields(self):
            getattr(self, each.name).save(FOLDER / f"{each.name}.npz")


def rows_of(candidates: Sequence[Features], names: Sequence[str]) -> NDArray[np.float32]:
    rows = [[each.get(name, 0.0) for name in names] for each in candidates]
    return np.array(rows, np.float32).reshape(-1, len(names))


def _with_none(log_odds: Floats) -> list[float]:
    odds = np.exp(log_odds)
    return list((odds / (1 + odds.sum())).tolist())


@cache
def shipped_models() -> Models:
    kinds: Any = fields(Models)
    return Models(*(each.type.load(FOLDER / f"{each.name}.npz") for each in kinds))
