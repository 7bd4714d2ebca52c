"""A heading, taken apart into its name, period, unit and footnote marks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from facts.conventions import Conventions
from language import standing
from language.marks import mark_of_note, split_marks
from language.periods import Period, find_periods
from language.text import tidy, without
from language.units import Stated, unit_stated
from store.elements import Element
from store.facts import Standing, Support

SECTIONS_KEPT = 2
_AT_A_DATE = re.compile(
    r"(?i)\b(?:as (?:of|at)|at|for the|in|on)(?=\W*$|  )|\b(?:(?:fiscal"
    r"|financial) )?years?(?: end(?:ed)?)?\b"
)
_EXCEPTED = re.compile(r"(?i)\(?[,; ]*\bexcept\b[^()]{0,80}\)?")


@dataclass(frozen=True)
class Heading:
    printed: str = ""  # without marks
    text: str = ""  # without its unit too
    name: str = ""  # without its period too
    periods: tuple[Period, ...] = ()
    years_back: int | None = None
    stated: Stated = field(default_factory=Stated)
    marks: tuple[str, ...] = ()

    @property
    def years(self) -> set[int]:
        return {period.year for period in self.periods if period.year}

    def period(self, latest: int | None) -> Period | None:
        """Of two years, a change is the later one's, and otherwise the lower heading counts."""
        if not self.periods:
            return (
                Period(latest - self.years_back) if latest and self.years_back is not None else None
            )
        is_change = len(self.years) > 1 and standing.CHANGE.search(self.text)
        period = max(self.periods) if is_change else self.periods[-1]
        for other in self.periods:
            period = period.filled_from(other)
        return period


@lru_cache(maxsize=20_000)
def read_heading(printed: str) -> Heading:
    text, marks = split_marks(" ".join(printed.split()))
    printed, stated = text, unit_stated(text)
    start, end = stated.span
    if stated.unit != "%" or not text[end:].strip(" )"):  # "% of revenue" is a name
        text = tidy(
            re.sub(r"(?i)\b(?:(?:amounts |figures )?in|unit:) $", "", text[:start]) + text[end:]
        )
    text = tidy(_EXCEPTED.sub("", text)) if stated.scale > 1 else text
    text = text.replace("(, ", "(")
    mentions = find_periods(text)
    back = next((m.years_back for m in mentions if m.years_back is not None), None)
    name = (
        tidy(_AT_A_DATE.sub(" ", without(text, [m.span for m in mentions]))) if mentions else text
    )
    periods = tuple(m.period for m in mentions if m.years_back is None)
    return Heading(printed, text, name, periods, back, stated, marks)


def standing_of(
    own: str, notes: Sequence[str], period: Period | None, doc: Conventions
) -> Standing:
    """`own` is what heads this value alone. A title may speak of targets over actual figures."""
    if standing.FIRST_REPORTED.search(own):
        return "first_reported"
    if standing.RESTATED.search(own) or any(standing.RESTATED.search(n[:80]) for n in notes):
        return "restated"
    if standing.BASELINE.search(own) and not standing.CHANGE.search(own):
        return "baseline"
    ahead = period and doc.year and doc.fiscal.year_of(period) > doc.year
    if standing.TARGET.search(own) or (ahead and standing.AIM.search(own)):
        return "target"
    return "forecast" if standing.OUTLOOK.search(own) else "actual"


def notes_for(marks: Iterable[str], element: Element) -> tuple[str, ...]:
    wanted = set(marks)
    notes = {mark_of_note(note): note for note in reversed(element.notes)} if wanted else {}
    return tuple(note for mark, note in reversed(notes.items()) if mark in wanted)


def section_of(element: Element) -> tuple[str, ...]:
    return tuple(element.section[-SECTIONS_KEPT:])


def support_of(element: Element) -> tuple[Support, ...]:
    found: dict[Support, object] = {"ocr": element.raster, "in_doubt": element.doubt}
    return tuple(name for name, holds in found.items() if holds)
