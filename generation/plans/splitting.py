"""The ways in which a question's words may name several things."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from generation.plans.question import Question
from language.words import stems_of

MAX_SPLITS = 6
LEAST_WEIGHT = 0.45  # a part needs a word that labels often have
_JOINS = re.compile(r",|\b(?:and|or)\b|[&+]")
_SETS_AGAINST = re.compile(r"\b(?:than|to|over|with|from)\b|/")
_ANY_LINK = re.compile(r"\w|[,/]")
_LINK_WORDS = stems_of(
    "versus vs compared plus minus less against exceed per relative divided percentage "
    "proportion share"
    " times account represent cover"
)
_QUOTED = re.compile(r"[\"“][^\"“”]+[\"”]")


@dataclass(frozen=True)
class Split:
    parts: tuple[tuple[int, ...], ...]  # positions of words
    link: str  # what stands between the first two


def lists(question: Question, own: Sequence[int], weight: Callable[[str], float]) -> list[Split]:
    """At "and" or a comma. Labels have those too, so each one alone is tried, and all together."""
    joins = [
        at
        for at in own[1:]
        if _JOINS.search(question.gap_before(at))
        or question.words[at - 1].stem in ("versus", "vs", "plus")
    ]
    commas = [at for at in joins if "," in question.gap_before(at)]
    cuts = [joins, commas, [*commas, *joins[-1:]], joins[-2:], *([at] for at in reversed(joins))]
    splits = [*_in_quotes(question, own), *(_cut(question, own, each) for each in cuts if each)]
    return _worthwhile(question, splits, weight)


def pairs(question: Question, own: Sequence[int], weight: Callable[[str], float]) -> list[Split]:
    """In two, at any small word: "A as a share of B", "B that came from A"."""

    def promise(at: int) -> int:
        gap = question.gap_before(at)
        strong = question.words[at - 1].stem in _LINK_WORDS or "than" in gap
        return (
            3 * strong
            + bool(_JOINS.search(gap) or _SETS_AGAINST.search(gap))
            + bool(_ANY_LINK.search(gap))
        )

    cuts = sorted(filter(promise, own[1:]), key=promise, reverse=True)
    return _worthwhile(question, [_cut(question, own, [at]) for at in cuts], weight)


def _cut(question: Question, own: Sequence[int], cuts: Sequence[int]) -> Split:
    edges = pairwise([0, *sorted(set(cuts)), len(question.words)])
    parts = tuple(tuple(at for at in own if start <= at < end) for start, end in edges)
    first = min(cuts)
    before = question.words[first - 1].stem
    return Split(parts, f"{before * (before in _LINK_WORDS)} {question.gap_before(first)}")


def _in_quotes(question: Question, own: Sequence[int]) -> Iterator[Split]:
    parts = [
        tuple(at for at in own if found.start() <= question.words[at].span[0] < found.end())
        for found in _QUOTED.finditer(question.text)
    ]
    if len(parts) > 1:
        yield Split(tuple(parts), '"')


def _worthwhile(
    question: Question, splits: Sequence[Split], weight: Callable[[str], float]
) -> list[Split]:
    """Without the parts that name nothing, such as "ranked in descending order"."""
    kept: dict[tuple[tuple[int, ...], ...], Split] = {}
    for split in splits:
        naming = [
            tuple(
                at
                for at in part
                if weight(question.words[at].stem) >= LEAST_WEIGHT
                or question.words[at].stem == "total"
            )
            for part in split.parts
        ]
        parts = tuple(part for part, names in zip(split.parts, naming, strict=True) if names)
        if len(parts) > 1:
            kept.setdefault(tuple(filter(None, naming)), Split(parts, split.link))
    return list(kept.values())[:MAX_SPLITS]
