"""A question is read, and each company that it is about is searched on its own."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby, zip_longest

from generation.evidence import Evidence
from generation.fitted.models import Models
from generation.library import Library
from generation.matching.finding import HITS, find
from generation.plans.plan import naming
from generation.plans.question import Question, read_question
from language.companies import name_words
from store.errors import TooLarge

MAX_COMPANIES = 25
MAX_VALUES = 600  # companies times periods times the things named
YEARS_SOUGHT = 2
OWNERS_TRIED = 3  # when no company is named and the hits are of several
_OF_EVERY_COMPANY = re.compile(
    r"(?i)^who(?:se)? (?:has|had|is|was|\w+ (?:more|less|the))\b|\b(?:(?:which|what|each|every"
    r"|per|by) (?:company|firm|issuer)|(?:which|both|all(?: \w+)?|the(?: \w+)?"
    r"|across) (?:companies|firms|issuers))\b"
)


@dataclass(frozen=True)
class Gathered:
    question: Question
    by_entity: dict[str, list[Evidence]]  # the key is empty for a report that is nobody's
    reports: list[str] | None = None  # of the companies that it is confined to
    apart: bool = False  # the question is put to each in turn, and does not compare them

    @property
    def is_all_there_is(self) -> bool:
        return all(len(found) < HITS for found in self.by_entity.values())

    @property
    def evidence(self) -> list[Evidence]:
        """The best for each company, then the second best, and so on."""
        turns = chain.from_iterable(zip_longest(*self.by_entity.values()))
        return list({each.element.id: each for each in turns if each}.values())


def read_in(asked: str, library: Library, models: Models) -> tuple[Question, dict[str, list[str]]]:
    """The question, and the reports of each company that it names."""
    asked = library.spelled_out(asked)
    known = library.companies(asked)
    question = read_question(asked, list(known), models.asked.known)
    reports: dict[str, list[str]] = {}
    for _, same_words in groupby(question.companies, lambda named: named.span):
        names = [named.company for named in same_words]
        reports[names[0]] = [document for name in names for document in known[name]]
    return question, reports


def gather(asked: str, library: Library, models: Models) -> Gathered:
    question, reports = read_in(asked, library, models)
    if not reports and _OF_EVERY_COMPANY.search(question.text):
        reports = every if len(every := library.companies(None)) > 1 else {}
    _check_size(question, len(reports))
    words = question.search_words if question.words else question.text
    years = [str(period.year) for period in question.periods if period.year and question.words]
    measure = " ".join([naming(question.words, models.computed), *years[:YEARS_SOUGHT]])
    search = partial(find, library, words, measure)
    if reports:
        everyone = [document for ids in reports.values() for document in ids]
        return Gathered(question, {name: search(ids) for name, ids in reports.items()}, everyone)
    hits = search(None)
    owners: dict[object, list[Evidence]] = {}
    for hit in hits:
        owners.setdefault(owner_of(hit), []).append(hit)
    if len(owners) < 2:
        return Gathered(question, {_company(hits[0]) if hits else "": hits})
    found = {
        _company(own[0]) or own[0].document.name: search(sorted({each.document.id for each in own}))
        for own in list(owners.values())[:OWNERS_TRIED]
    }
    return Gathered(question, found, apart=True)


def owner_of(evidence: Evidence) -> object:
    """Its company, or else its document."""
    return name_words(_company(evidence)) or evidence.document.id


def _company(evidence: Evidence) -> str:
    return evidence.document.metadata.get("company", "")


def _check_size(question: Question, companies: int) -> None:
    years = [period.year for period in question.periods]
    periods = (
        max(years) - min(years) + 1 if question.is_range else max(len(years), question.last_years)
    )
    things = 1 + sum("," in question.gap_before(at) for at in range(1, len(question.words)))
    if companies > MAX_COMPANIES or max(1, companies) * max(1, periods) * things > MAX_VALUES:
        raise TooLarge(
            f"A question is limited to {MAX_COMPANIES} companies, and to {MAX_VALUES} values "
            "(companies times periods times measures).",
            "Ask it in parts, or run a questionnaire.",
        )
