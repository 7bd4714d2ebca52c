"""A plan: a small tree of operations, whose leaves say what to find."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from language.glossary import Formula
from language.periods import Period
from language.words import Word
from store.answers import PlanStep

Operation = Literal[
    "get", "difference", "percent_change", "sum", "mean", "share", "ratio", "formula",
    "highest", "lowest", "rank", "count", "compare", "list", "text", "confirm",
]  # fmt: skip
# A value or its change over time; the rows under a heading; a sentence, or a year in one.
Sought = Literal["value", "change", "rows", "sentence", "year"]

EVERY_YEAR = 0
NAMING = 0.3  # the weight from which a word is more likely of a label than of the asking


def naming(words: Sequence[Word], weight: Callable[[str], float]) -> str:
    kept = [word for word in words if weight(word.stem) >= NAMING] or words
    return " ".join(word.text for word in kept)


@dataclass(frozen=True)
class When:
    periods: tuple[Period, ...] = ()
    through: bool = False  # and every year between the two
    latest: int = 1  # with no period named, so many of the latest
    years_back: tuple[int, ...] = ()  # or these, counted back from the latest
    latest_goes: Literal["", "first", "last"] = ""  # beside the one period, which is a base

    def __str__(self) -> str:
        if self.latest_goes:
            return f"{self.periods[0]}, latest"
        if self.periods:
            return (" to " if self.through else ", ").join(map(str, self.periods))
        if self.years_back:
            return ", ".join("prior year" if back else "latest" for back in self.years_back)
        return {EVERY_YEAR: "every year", 1: "latest"}.get(self.latest, f"latest {self.latest}")


@dataclass(frozen=True)
class Selector:
    words: tuple[Word, ...]
    own: tuple[int, ...]  # which of the words are its own. The rest it may share with others
    entity: str = ""
    when: When = When()
    sought: Sought = "value"
    is_operand: bool = False
    query: str = ""  # what is searched for, if not the question

    def __hash__(self) -> int:
        return hash((self.own, self.entity, self.sought, self.query))

    @property
    def quotes(self) -> bool:
        return self.sought in ("sentence", "year")

    def naming(self, weight: Callable[[str], float]) -> str:
        return naming([self.words[at] for at in self.own], weight)

    @cached_property
    def text(self) -> str:
        return " ".join(dict.fromkeys(self.words[at].text for at in self.own))


@dataclass(frozen=True)
class Plan:
    operation: Operation
    operands: tuple["Plan | Selector", ...]
    names: bool = False  # it gives who or when, and not how much
    formula: Formula | None = None

    def selectors(self) -> Iterator[Selector]:
        for operand in self.operands:
            yield from operand.selectors() if isinstance(operand, Plan) else [operand]

    def shown(self, unit: str) -> PlanStep:
        operands = [
            each.shown("")
            if isinstance(each, Plan)
            else PlanStep("select", [], each.text, each.entity, str(each.when))
            for each in self.operands
        ]
        return PlanStep(
            self.operation, operands, self.formula.name if self.formula else "", unit=unit
        )
