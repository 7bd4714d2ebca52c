"""Two ways of searching, on the same questions: what got better, and whether it is noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evaluation.intervals import Estimate, estimate
from evaluation.recall import MEASURES, Retrieval


@dataclass(frozen=True)
class Comparison:
    measure: str
    before: Estimate
    after: Estimate
    change: Estimate  # paired by question
    better: list[str]  # question ids
    worse: list[str]
    unchanged: list[str]


def compare_scores(
    measure: str, before: Mapping[str, float | None], after: Mapping[str, float | None]
) -> Comparison | None:
    """Scores from 0 to 1, by question id. None when no question has a score on both sides."""
    pairs = {
        name: (old, new)
        for name, old in before.items()
        if old is not None and (new := after.get(name)) is not None
    }
    changes = {name: new - old for name, (old, new) in pairs.items()}
    was, now = (estimate(pair[side] for pair in pairs.values()) for side in (0, 1))
    change = estimate(changes.values(), least=-1)
    if not (was and now and change):
        return None
    return Comparison(
        measure,
        was,
        now,
        change,
        better=[name for name, by in changes.items() if by > 0],
        worse=[name for name, by in changes.items() if by < 0],
        unchanged=[name for name, by in changes.items() if by == 0],
    )


def compare(
    before: Sequence[Retrieval], after: Sequence[Retrieval], measure: str = "page@5"
) -> Comparison | None:
    old, new = ({r.question.id: MEASURES[measure](r) for r in side} for side in (before, after))
    return compare_scores(measure, old, new)
