"""What the verifier learns from: a question, with right and wrong labels or sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fitting.learning import Group
from generation.matching.pairs import Pair

WRITTEN = Path(__file__).parent / "paraphrases"
NO_FOLD = -1
NONE_IS_RIGHT = "-"


@dataclass(frozen=True)
class Contest:
    asked: str
    right: dict[str, float]  # each with the probability that the trees gave it
    wrong: dict[str, float]
    fold: int = NO_FOLD
    weight: float = 1.0

    @classmethod
    def of(cls, pairs: Sequence[Pair], group: Group, probabilities: Sequence[float]) -> "Contest":
        sides: dict[bool, dict[str, float]] = {True: {}, False: {}}
        for (_, shown), is_right, probability in zip(
            pairs, group.right, probabilities, strict=True
        ):
            sides[is_right][shown] = sides[is_right].get(shown, 0.0) + probability
        wrong = {shown: p for shown, p in sides[False].items() if shown not in sides[True]}
        return cls(pairs[0][0], sides[True], wrong, group.fold, group.weight)


def written_contests() -> Iterator[Contest]:
    """From lines of `question || right || wrong || wrong`, which belong to no document."""
    for file in sorted(WRITTEN.glob("*.txt")):
        for line in file.read_text("utf-8").splitlines():
            asked, right, *wrong = (part.strip() for part in line.split("||"))
            yield Contest(
                asked, {} if right == NONE_IS_RIGHT else {right: 0.3}, dict.fromkeys(wrong, 0.3)
            )
