"""A company and a period in a question say which documents it is about."""

import re
from dataclasses import dataclass

from language.companies import companies_named, in_full, name_words, openings, possible_short_names
from language.glossary import Glossary
from language.periods import FiscalYear, Period, find_periods, years_in
from language.text import clean, fold, without
from store.documents import Scope
from store.sql.hits import Hits, Issuer

_FORM = re.compile(r"\b(?:10-?[kq]|8-?k|20-?f|6-?k)\b")
_OF_PART_OF_A_YEAR = re.compile(r"quarter|10-?q\b|interim|half[- ]year")
_OF_AN_EVENT = re.compile(r"\b[68]-k\b")

NAMED = 0.8
PERHAPS_NAMED = 0.1  # in lower case
SAME_YEAR = 0.5
LATER_YEAR = 0.15  # its tables go back this many years:
YEARS_COMPARED = 2
SAME_PART = 0.4  # a question on a quarter goes to that quarter's report, and any other to a year's
SAME_FORM = 0.3
SAME_DAY = 0.4
AMONG_COMPANIES = (
    0.5  # the weight of all that, where it does not choose among one company's reports
)
MAX_DATED = 100  # among more reports than this, a period alone tells little


@dataclass(frozen=True)
class Steering:
    bonus: dict[str, float]  # by document
    rest: str  # the question without the company, whose name tells none of its pages apart


def spelled_out(hits: Hits, question: str, scope: Scope, glossary: Glossary) -> str:
    """With a company's name in the place of its trading symbol or its one-word name."""
    question = clean(question)
    known = hits.short_names(possible_short_names(question), scope)
    if not known:
        return question
    others = [each.company for each in hits.issuers(*openings(question), scope)]
    return in_full(question, known, others, glossary)


def steer(hits: Hits, question: str, scope: Scope) -> Steering | None:
    issuers = hits.issuers(*openings(question), scope)
    named = {n.company: n for n in companies_named(question, {each.company for each in issuers})}
    if not named:
        return None
    bonus = {
        each.document_id: (NAMED if named[each.company].capitalised else PERHAPS_NAMED)
        + _fit(question, each)
        for each in issuers
        if each.company in named
    }
    return Steering(bonus, without(question, [n.span for n in named.values() if n.capitalised]))


def by_period(hits: Hits, question: str, scope: Scope) -> dict[str, float]:
    """With no company named: for each dated report, how much less it suits than the best does."""
    is_one = scope.documents is not None and len(scope.documents) == 1
    reports = [] if is_one or not years_in(question) else hits.dated(scope, MAX_DATED + 1)
    if not 1 < len(reports) <= MAX_DATED:
        return {}
    weight = 1 if len({name_words(each.company) for each in reports}) == 1 else AMONG_COMPANIES
    fits = {each.document_id: weight * _fit(question, each) for each in reports}
    best = max(fits.values())
    return {document: fit - best for document, fit in fits.items()}


def _fit(question: str, report: Issuer) -> float:
    """How well the report suits the period and the form that the question names."""
    title, periods = report.title or "", [each.period for each in find_periods(question)]
    titled = next((each.period for each in find_periods(title)), Period())
    year, part = _latest(periods, FiscalYear.ending_on(report.fiscal_year_end or ""))
    part = part or "Q" * bool(_OF_PART_OF_A_YEAR.search(fold(question)))
    own_part = _quarter(titled.part) or "Q" * bool(_OF_PART_OF_A_YEAR.search(title))
    ahead = max(years_in(report.year or ""), default=0) - year if year else -1
    on_its_day = titled.day and any(
        (each.year, each.month, each.day) == (titled.year, titled.month, titled.day)
        for each in periods
    )
    return (
        (SAME_YEAR if ahead == 0 else LATER_YEAR * (0 < ahead <= YEARS_COMPARED))
        # With no year, the question may be about any of them.
        + SAME_PART * _part_fit(part, own_part, title) * (1 if year or part else 0.25)
        + SAME_FORM * bool(_forms(fold(question)) & _forms(title))
        + SAME_DAY * bool(on_its_day)
    )


def _latest(periods: list[Period], fiscal: FiscalYear) -> tuple[int, str]:
    """The fiscal year and quarter. A report gives earlier periods too, but no later one."""
    undated = next((each.part for each in periods if not each.year), "")
    dated = [
        (
            each.until or fiscal.year_of(each),
            fiscal.quarter_to(each) if each.day else _quarter(each.part or undated),
        )
        for each in periods
        if each.year
    ]
    return max(dated, key=lambda each: (each[0], each[1] or "Q4"), default=(0, _quarter(undated)))


def _quarter(part: str) -> str:
    """That which ends it."""
    return {"H1": "Q2", "6M": "Q2", "9M": "Q3", "H2": "Q4", "3M": "Q"}.get(part, part)


def _part_fit(asked: str, own: str, title: str) -> float:
    """Each is a quarter, "Q" for one that is not told, or empty for a whole year."""
    if _OF_AN_EVENT.search(title):
        return 0.5
    if asked == own or (asked and own and "Q" in (asked, own)):
        return 1.0
    if {asked, own} == {"", "Q4"}:
        return 0.75
    return 0.25 * (not own)  # a year's report also speaks of its quarters


def _forms(text: str) -> set[str]:
    return {form.replace("-", "") for form in _FORM.findall(text)}
