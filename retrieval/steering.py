"""A company and year in a question say which documents it is about."""

import re
from dataclasses import dataclass

from language.companies import companies_named, openings
from language.periods import years_in
from language.text import clean, fold
from store.documents import Scope
from store.sql.hits import Hits

_QUARTER = re.compile(r"(?<![a-z])q[1-4]|quarter|10-?q\b|interim|half[- ]year")

NAMED = 0.8
PERHAPS_NAMED = 0.1  # in lower case
SAME_YEAR = 0.3
SAME_PERIOD = 0.3  # a question on a quarter goes to a quarter's report, and any other to a year's


@dataclass(frozen=True)
class Steering:
    bonus: dict[str, float]  # by document
    rest: str  # the question without the company, whose name tells none of its pages apart


def steer(hits: Hits, question: str, scope: Scope) -> Steering | None:
    question = clean(question)
    issuers = hits.issuers(*openings(question), scope)
    named = {n.company: n for n in companies_named(question, {each.company for each in issuers})}
    if not named:
        return None
    year = str(max(years_in(question), default=""))
    on_quarter = bool(_QUARTER.search(fold(question)))
    bonus = {
        each.document_id: (NAMED if named[each.company].capitalised else PERHAPS_NAMED)
        + SAME_YEAR * (each.year == year)
        + SAME_PERIOD * (bool(_QUARTER.search(each.title or "")) == on_quarter)
        for each in issuers
        if each.company in named
    }
    for start, end in sorted({n.span for n in named.values() if n.capitalised}, reverse=True):
        question = question[:start] + question[end:]
    return Steering(bonus, question)
