"""Facts as a data set: listed, searched, converted and exported."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Literal

from app.exhibit import Exhibit
from app.use_cases.index_versions import active_version
from app.use_cases.scoped_library import ScopedLibrary
from app.use_cases.searching import check_query
from app.use_cases.viewing import view_url
from facts.building import refresh_facts
from generation.fitted.models import shipped_models
from generation.listing import facts_named
from generation.plans.values import Value, converted
from language import units
from language.periods import Period, find_periods, meets
from store.documents import Document, Scope
from store.errors import BadInput, TooLarge
from store.facts import Fact
from store.questionnaires import typed_unit
from store.spreadsheets import writing
from store.sql.facts import Sort

MAX_EXPORTED = 60_000  # a worksheet holds 65,530 links
WIDTHS = {
    "Entity": 22, "Label": 60, "Period": 18, "Value": 18, "Unit": 12, "Printed": 16,
    "Standing": 14, "Basis": 18, "Notes": 40, "Document": 34, "Page": 8, "Link": 30,
}  # fmt: skip


@dataclass(frozen=True)
class FactQuery:
    scope: Scope
    words: str = ""
    period: str = ""
    unit: str = ""  # facts that cannot be given in it are left out


@dataclass(frozen=True)
class Listed:
    fact: Fact
    document: Document
    value: Value  # in the unit asked for

    @property
    def url(self) -> str:
        return view_url(self.document.id, self.fact.place.page, self.fact.place.box)


def find_facts(exhibit: Exhibit, query: FactQuery, offset: int = 0) -> Iterator[Listed]:
    """With words, the best match first. Without, each document's in reading order."""
    period, unit = asked_period(query.period), asked_unit(query.unit)
    facts: Iterable[Fact]
    if query.words.strip():
        check_query(query.words)
        library = ScopedLibrary(exhibit, query.scope, active_version(exhibit))
        facts = (fact for _, fact in facts_named(query.words, library, shipped_models()))
    else:
        refresh_facts(exhibit.store, query.scope, only_stale=True)
        # A day or a quarter is only narrowed down by SQL.
        skipped = 0 if period and not _whole_years(period) else offset
        sort = _sort_of(exhibit, period, unit)
        facts, offset = exhibit.store.facts.listed(query.scope, sort, skipped), offset - skipped
    kept = (fact for fact in facts if is_of(fact, period) and converts(fact, unit))
    return map(lister(exhibit, unit), islice(kept, offset, None))


def export(listed: Iterable[Listed], form: Literal["csv", "xlsx"], base_url: str) -> bytes:
    rows = [_row(each, base_url) for each in islice(listed, MAX_EXPORTED + 1)]
    if len(rows) > MAX_EXPORTED:
        raise TooLarge(
            f"An export is limited to {MAX_EXPORTED:,} facts.",
            "Name a measure, or fewer documents.",
        )
    if form == "csv":
        return writing.to_csv([list(WIDTHS), *rows])
    return writing.to_xlsx([writing.Worksheet("Facts", list(WIDTHS), list(WIDTHS.values()), rows)])


def lister(exhibit: Exhibit, unit: str) -> Callable[[Fact], Listed]:
    document = cache(exhibit.store.documents.get)

    def listed(fact: Fact) -> Listed:
        owner = document(fact.document_id)
        value = Value.of(fact, entity=owner.metadata.get("company", ""))
        return Listed(fact, owner, converted(value, unit) if unit else value)

    return listed


def asked_period(text: str) -> Period | None:
    if not text.strip():
        return None
    found = [mention.period for mention in find_periods(text) if mention.period.year]
    if len(found) == 2 and all(map(_whole_years, found)):
        return Period(min(each.year for each in found), until=max(each.year for each in found))
    if len(found) != 1:
        raise BadInput(
            f"{text[:100]!r} is not a period.", "Give one like 2024, Q2 2024 or 2022-2024."
        )
    return found[0]


def asked_unit(text: str) -> str:
    scale, unit = typed_unit(text.strip())
    if unit and not units.is_known(unit):
        raise BadInput(f"{text[:100]!r} is not a known unit.", "Give one like t, MWh, m3 or USD.")
    if scale != 1:
        raise BadInput("Values have their scale multiplied out.", f"Ask for {unit}.")
    return unit


def is_of(fact: Fact, period: Period | None) -> bool:
    if period is None:
        return True
    if years := _whole_years(period):
        return fact.year in years
    return fact.period is not None and meets(period, fact.period, fact.fiscal)


def converts(fact: Fact, unit: str) -> bool:
    return not unit or (fact.value is not None and units.factor(fact.unit, unit) is not None)


def _sort_of(exhibit: Exhibit, period: Period | None, unit: str) -> Sort:
    held = exhibit.store.facts.units() if unit else ()
    sort = Sort(unit=[each for each in held if units.factor(each, unit)] if unit else None)
    if not period:
        return sort
    is_named = period.part[:1] in ("Q", "H") and not period.month
    fiscal_years = range(period.year - 1, period.year + 2)  # in which a date can fall
    years = _whole_years(period) or list(fiscal_years)
    return replace(sort, year=years, part=[period.part] if is_named else None)


def _whole_years(period: Period) -> list[int]:
    """Empty for a part of a year, or a day."""
    if period.part or period.month:
        return []
    return list(range(period.year, (period.until or period.year) + 1))


def _row(each: Listed, base_url: str) -> list[writing.Value]:
    fact, value, link = each.fact, each.value, base_url + each.url
    return [
        *(value.entity, " › ".join(fact.label.path), value.period, value.amount, value.unit),
        *(fact.printed, fact.standing, ", ".join(fact.basis), " ".join(fact.notes)),
        *(each.document.name, fact.place.page, writing.Linked(link, link)),
    ]
