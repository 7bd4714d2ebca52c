"""A fact: one value, with all that says what it is."""

from dataclasses import dataclass, field
from typing import Literal

from language.periods import FiscalYear, Period
from language.quantities import Bound
from language.text import says_nothing
from language.units import alike, factor
from store.answers import Citation
from store.elements import Kind, Location

Source = Literal["cell", "point", "callout", "sentence"]
Standing = Literal[
    "actual", "target", "forecast", "baseline", "restated", "first_reported", "struck_out"
]
Support = Literal["adds_up", "does_not_add_up", "ocr", "measured", "in_doubt", "analyst"]

_KINDS: dict[Source, Kind] = {"cell": "table", "point": "figure", "callout": "figure"}


@dataclass(frozen=True)
class Label:
    """Outermost first. Period and unit are left out, so a row has one label for all years."""

    section: tuple[str, ...] = ()
    title: str = ""
    groups: tuple[str, ...] = ()
    row: str = ""  # in prose, the words that lead up to the value
    column: str = ""  # in prose, those that follow it

    @property
    def path(self) -> list[str]:
        parts = [*self.section, self.title, *self.groups, self.row, self.column]
        return list(dict.fromkeys(filter(None, parts)))


@dataclass(frozen=True)
class Fact:
    source: Source
    label: Label
    printed: str
    place: Location
    value: float | None = None  # with its scale multiplied out; None for a word, a tick or a range
    unit: str = ""  # as `language.units` writes it
    scale: int = 1  # in which it is printed
    step: float = 1.0  # what its last printed digit is worth
    bound: Bound = ""
    period: Period | None = None
    standing: Standing = "actual"
    basis: tuple[str, ...] = ()
    is_total: bool = False
    is_change: bool = False  # a rise or fall, and not a level
    notes: tuple[str, ...] = ()
    support: tuple[Support, ...] = ()
    sentence: str = ""  # that it stands in
    headings: tuple[str, ...] = ()  # its row and column, as printed
    fiscal: FiscalYear = field(default_factory=FiscalYear)
    element_id: str = ""
    document_id: str = ""
    position: int = 0  # among its element's facts

    @property
    def id(self) -> str:
        return f"{self.element_id}-{self.position}"

    @property
    def year(self) -> int | None:
        return self.fiscal.year_of(self.period) if self.period and self.period.year else None

    @property
    def is_blank(self) -> bool:
        return self.value is None and says_nothing(self.printed)

    @property
    def digits(self) -> int:
        """How many are printed."""
        is_printed = self.value and "measured" not in self.support
        return len(str(round(abs(self.value or 0) / self.step))) if is_printed else 0

    def same_value(self, other: "Fact") -> bool:
        """But for the sign, and as far as the less exact of the two tells."""
        if self.value is None or other.value is None:
            return self.printed.casefold() == other.printed.casefold()
        both = self.unit and other.unit and self.unit != other.unit
        times = (factor(other.unit, self.unit) or alike(other.unit, self.unit)) if both else 1
        gap = abs(abs(self.value) - abs(other.value) * times)
        return bool(times) and gap <= max(self.step, other.step * times) * 0.501

    def citation(self) -> Citation:
        return Citation(
            self.element_id,
            self.document_id,
            self.place.page,
            self.place.box,
            _KINDS.get(self.source, "table" if self.headings else "text"),
            self.sentence or self.printed,
            list(self.headings),
            self.place.label,
        )
