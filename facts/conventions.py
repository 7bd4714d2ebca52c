"""What is decided once for a whole document: its number format, fiscal year and dollar."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from language.periods import FiscalYear, find_periods, years_in
from language.quantities import DecimalMark, decimal_mark, decimal_mark_of_language
from language.units import DOLLARS, SOME_DOLLAR, currencies_in
from store.elements import Element
from store.grids import column_labels

_FILED_IN_THE_US = re.compile(r"(?i)securities and exchange commission")
_TABULAR = re.compile(r"(?i)\btabular (?:dollar|amount)[\w ]{0,30}? (in (?:millions|thousands))")
# A report that says "$" throughout may still give an amount or two in another country's dollars.
DOLLAR_LEAD = 2


@dataclass(frozen=True)
class Conventions:
    year: int | None = None  # that the document reports on
    mark: DecimalMark = ""
    fiscal: FiscalYear = field(default_factory=FiscalYear)
    dollar: str = SOME_DOLLAR
    of_tables: str = ""  # "in millions", where it is said once for all tables of dollars
    company: str = ""  # "3M" is no three million

    def unit(self, unit: str) -> str:
        return unit.replace(SOME_DOLLAR, self.dollar)


def conventions_of(elements: Iterable[Element], metadata: Mapping[str, str]) -> Conventions:
    texts = []
    headings: list[str] = []
    for element in elements:
        texts.append(element.markdown)
        headings.extend(column_labels(element.table) if element.table else ())
    text = "\n".join(texts)
    year = max(years_in(metadata.get("year", "")), default=None)
    mark = decimal_mark(text) or decimal_mark_of_language(text)
    tabular = _TABULAR.search(text)
    fiscal = _fiscal_year(metadata, year, headings)
    of_tables = tabular[1] if tabular else ""
    return Conventions(year, mark, fiscal, _dollar(text), of_tables, metadata.get("company", ""))


def _fiscal_year(metadata: Mapping[str, str], year: int | None, headings: list[str]) -> FiscalYear:
    fiscal = FiscalYear.ending_on(metadata.get("fiscal_year_end", ""))
    dates = [m.period for h in headings for m in find_periods(h) if m.period.day and m.period.year]
    uses = Counter(map(fiscal.year_of, dates))
    # Its own year heads many tables. A later one heads a few, of what falls due.
    latest = max((y for y in uses if uses[y] * 2 >= max(uses.values())), default=0)
    return FiscalYear(fiscal.last_month, fiscal.last_month <= 3 and latest - 1 == year)


def _dollar(text: str) -> str:
    if SOME_DOLLAR not in text:
        return SOME_DOLLAR
    named = Counter(code for code in currencies_in(text) if code in DOLLARS - {SOME_DOLLAR})
    if _FILED_IN_THE_US.search(text[:2000]):
        return "USD"
    (first, most), (_, second) = [*named.most_common(2), ("", 0), ("", 0)][:2]
    return first if most >= DOLLAR_LEAD * max(1, second) else SOME_DOLLAR
