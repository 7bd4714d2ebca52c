"""A questionnaire: questions by documents, with what was found and what a person made of it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from language import units
from language.periods import years_in
from store.answers import Alternative, Citation, TracedNumber
from store.geometry import Box

FindingStatus = Literal["answered", "evidence_only", "not_found", "failed"]
Verdict = Literal["open", "accepted", "corrected"]
Action = Literal["accepted", "corrected", "noted", "reopened", "undone"]
SIGNIFICANT_DIGITS = 12  # beyond them is the noise of binary fractions


@dataclass(frozen=True)
class Question:
    text: str
    reference: str = ""  # the analyst's own number, or a disclosure such as "GRI 305-1"
    topic: str = ""
    unit: str = ""  # to convert its values to; if empty, the one that most of them have


@dataclass(frozen=True)
class Questionnaire:
    id: str
    name: str
    questions: list[Question]
    created_at: datetime


@dataclass(frozen=True)
class Finding:
    """What one run found for one cell."""

    status: FindingStatus
    answer: str
    citations: list[Citation] = field(default_factory=list)
    numbers: list[TracedNumber] = field(default_factory=list)
    figure: TracedNumber | None = None  # the one number that is the answer, if there is one
    reason: str = ""
    answer_id: str = ""
    period: str = ""
    basis: str = ""
    candidates: list[Alternative] = field(default_factory=list)  # other values that may be meant

    @property
    def cited(self) -> Citation | None:
        """Where its figure stands, or else the best place to look."""
        at = self.figure.citations[0] if self.figure and self.figure.citations else 0
        return self.citations[at] if self.citations else None

    def says_the_same_as(self, other: "Finding") -> bool:
        """Other wording, or another page with the same figure, is no change."""
        return self._gist() == other._gist()

    def _gist(self) -> tuple[object, ...]:
        if self.status != "answered":
            return (self.status,)
        return (self.figure.value, self.figure.unit) if self.figure else (self.status, self.answer)


@dataclass(frozen=True)
class Measure:
    """A cell's value, with all that says whether it can be compared with another's."""

    value: float | None = None
    unit: str = ""
    period: str = ""
    basis: str = ""

    @property
    def year(self) -> int | None:
        return max(years_in(self.period), default=None)

    def in_unit(self, unit: str) -> "Measure":
        """Unchanged if it cannot be given in that unit."""
        times = units.factor(self.unit, unit) if self.unit and unit else None
        if times is None or self.value is None:
            return self
        if times == 1:
            return replace(self, unit=unit)
        return replace(self, value=float(f"{self.value * times:.{SIGNIFICANT_DIGITS}g}"), unit=unit)


@dataclass(frozen=True)
class Norm:
    """What most of a question's values have."""

    unit: str = ""
    year: int | None = None
    basis: str = ""


def norm_of(question: Question, groups: Iterable[tuple[str, int | None, str, int]]) -> Norm:
    """From the count of cells with each unit, year and basis. A tie goes to the later year."""
    in_units, in_years, on_bases = Counter[str](), Counter[int](), Counter[str]()
    for unit, year, basis, count in groups:
        in_units[unit] += count
        in_years[year or 0] += count * bool(year)
        on_bases[basis] += count

    def reach(unit: str) -> tuple[int, ...]:
        """How many can be given in it, then how many are, and then "t CO2e" before "t" or "Mt"."""
        alike = (n for other, n in in_units.items() if other and units.factor(other, unit))
        return sum(alike) if unit else in_units[unit], in_units[unit], " " in unit, -len(unit)

    return Norm(
        question.unit or max(sorted(in_units), key=reach, default=""),
        max(in_years, key=lambda year: (in_years[year], year), default=0) or None,
        max(sorted(on_bases), key=on_bases.__getitem__, default=""),
    )


def typed_unit(text: str) -> tuple[int, str]:
    """The scale and the one spelling of "thousand tonnes". An unknown unit stays as it is typed."""
    stated = units.unit_stated(f"({text})")
    return (stated.scale, stated.unit) if stated.span == (1, len(text) + 1) else (1, text)


@dataclass(frozen=True)
class Amendment:
    """A person's own answer."""

    answer: str = ""
    value: float | None = None
    unit: str = ""
    page: int | None = None
    note: str = ""
    period: str = ""
    basis: str = ""
    # Where the value was picked on the page or among the candidates:
    box: Box | None = None
    printed: str = ""
    row: str = ""  # its label, which is then looked for in the other documents


@dataclass(frozen=True)
class Review:
    """One step in a cell's history, with how it left the cell."""

    action: Action
    by: str = ""
    at: datetime | None = None
    accepted: Finding | None = None
    amendment: Amendment | None = None
    note: str = ""


@dataclass(frozen=True)
class Entry:
    """One cell of the grid. A run replaces `finding`, and never the review."""

    document_id: str
    question: int  # its place in the questionnaire, from 1
    finding: Finding
    before: Finding | None = None  # what runs found until it changed; a review clears it
    accepted: Finding | None = None
    amendment: Amendment | None = None
    revision: int = 0  # rises with each write to the questionnaire
    note: str = ""  # on a cell that is not corrected
    history: list[Review] = field(default_factory=list)
    reviewed: int = 0  # the revision of its last review
    earlier_answers: list[str] = field(default_factory=list)  # kept, since people share their links

    @property
    def verdict(self) -> Verdict:
        return "corrected" if self.amendment else "accepted" if self.accepted else "open"

    @property
    def standing(self) -> Finding:
        return self.accepted or self.finding

    @property
    def changed_from(self) -> Finding | None:
        """An accepted cell stays marked for as long as runs find something else."""
        if self.accepted:
            return None if self.finding.says_the_same_as(self.accepted) else self.accepted
        return self.before

    @property
    def measure(self) -> Measure:
        if mine := self.amendment:
            if mine.value is None:
                return Measure(period=mine.period)
            scale, unit = typed_unit(mine.unit)
            return Measure(mine.value * scale, unit, mine.period, mine.basis)
        found = self.standing
        if not found.figure:
            return Measure()
        return Measure(found.figure.value, found.figure.unit, found.period, found.basis)

    @property
    def steps(self) -> list[Review]:
        """Its history, less what has been undone."""
        kept: list[Review] = []
        for review in self.history:
            kept = kept[:-1] if review.action == "undone" else [*kept, review]
        return kept

    def reworded(self, old: str, new: str) -> "Entry":
        """A review of one year's figure is none of another's. It is reopened, and can be undone."""
        years = set(years_in(new))
        if self.verdict == "open" or years == set(years_in(old)) or self.measure.year in years:
            return self
        step = Review("reopened", at=datetime.now(UTC), note=(self.amendment or self).note)
        return replace(
            self,
            accepted=None,
            amendment=None,
            note=step.note,
            history=[*self.history, step],
            earlier_answers=sorted(self.answer_ids),
        )

    @property
    def answer_ids(self) -> set[str]:
        findings = (self.finding, self.before, self.accepted)
        return {each.answer_id for each in findings if each} | set(self.earlier_answers)


@dataclass
class Tally:
    filled: int = 0
    answered: int = 0
    evidence_only: int = 0
    not_found: int = 0
    failed: int = 0
    accepted: int = 0
    corrected: int = 0
    changed: int = 0
