"""The few series that could be what a selector asks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import Literal

import numpy as np

from generation.evidence import Evidence
from generation.fitted.models import Features, Floats
from generation.matching.dating import facts_for
from generation.matching.overlap import SAME_START, Overlap
from generation.matching.series import Series
from generation.plans.plan import Selector
from generation.plans.question import Question
from language import questions, standing, units
from language.glossary import Glossary
from language.opposites import are_opposed
from language.periods import years_in
from language.places import PLACES
from language.words import numbered_in, stems_of
from store.facts import Fact

Bar = Literal["", "period", "target", "sort", "unit", "doubt", "superseded"]

SHORTLIST = 18
LOOKED_AT = 120
FIELD_WORTH = np.array([1.0, 1.0, 0.85, 0.65, 0.45, 0.45])  # in the order of `FIELDS`
LABEL_WORTH = 0.35
RANK_WORTH = 0.15
PRINTED_LEAD = 0.15
AS_LIKELY = 0.08
LONGEST_QUALIFIER = 4  # words. A longer heading over rows is prose, and does not say which they are
_WHEN = re.compile(r"(?i)(?:by )?when\b")
_WHAT_WAS = re.compile(r"(?i)what w(?:as|ere)\b")
_ENDS = list(permutations([{"min", "minimum"}, {"max", "maximum"}]))
_OFTEN_IMPLIED = frozenset(stems_of("US USA America"))
_AT_A_SITE = re.compile(
    r"\b(?i:at|the|our) (?:[A-Z][\w-]+ ){1,4}"
    r"(?:refinery|site|plant|office|mine|facility|mill|factory|campus|depot|warehouse|smelter)\b"
)
_AMOUNTS = ("money", "mass", "energy", "volume", "area")
_OF_A_QUOTIENT = re.compile(r"(?i)\bratio\b|\bwhat (?:share|percent\w*|proportion) of\b")
_OF_TIME = re.compile(r"(?i)how many (?:\w+[ -]){0,2}(?:sec|min|hour|day|week|month|year)")


@dataclass(eq=False)
class Candidate:
    series: Series
    evidence: Evidence
    rank: int  # of its element in the search
    at: int  # among the series that were found
    score: float  # a rough one, which picks the shortlist
    facts: list[Fact] = field(default_factory=list)  # of the periods asked for
    members: list[tuple[str, list[Fact]]] = field(default_factory=list)
    bar: Bar = ""  # why it cannot be the answer, however well its label fits
    features: Features = field(default_factory=dict)
    probability: float = 0.0
    agreeing: Sequence["Candidate"] = ()  # all that give the same values, itself among them
    pooled: float = 0.0  # the probability of those together

    @cached_property
    def report_year(self) -> int | None:
        return max(years_in(self.evidence.document.metadata.get("year", "")), default=None)

    @cached_property
    def company_stems(self) -> frozenset[str]:
        return frozenset(stems_of(self.evidence.document.metadata.get("company", "")))

    @property
    def is_in_unit_asked(self) -> bool:
        """The "10 m" of "10 m (30 feet)", where metres are asked for."""
        return self.features.get("unit_as_asked") == 1 and not units.is_money(self.facts[0].unit)

    @property
    def most_exact(self) -> "Candidate":
        """Of the places that give its value: the table's 8,828 million before "8.8 billion"."""
        near = [each for each in self.agreeing if each.probability >= AS_LIKELY * self.probability]
        return max(
            near,
            key=lambda each: (
                each.is_in_unit_asked,
                each.facts[0].digits,
                each.facts[0].source == "cell",
                each.probability,
            ),
        )

    def agrees_with(self, other: "Candidate") -> bool:
        if not self.facts[0].same_value(other.facts[0]):
            return False
        if self.members or other.members:
            return [name for name, _ in self.members] == [name for name, _ in other.members]
        return len(self.facts) == len(other.facts) and all(
            map(Fact.same_value, self.facts, other.facts)
        )


@dataclass(frozen=True)
class Found:
    """What one search gave, as series."""

    series: Sequence[Series]
    ranks: Sequence[int]  # of each one's element
    evidence: Sequence[Evidence]

    @cached_property
    def latest_year(self) -> int | None:
        """A report's figures may end before its own year, which may not be known either."""
        facts = (fact for each in self.series for fact in each.facts)
        return max(
            (f.year for f in facts if f.year and f.source == "cell" and f.standing == "actual"),
            default=None,
        )

    @cached_property
    def nearness(self) -> Floats:
        ranks = [min(rank, 2 + self.evidence[rank].table_rank) for rank in self.ranks]
        return np.array([2 / (2 + rank) for rank in ranks])

    @cached_property
    def name_lengths(self) -> Floats:
        return np.array([max(1, len({*each.stems[0], *each.stems[1]})) for each in self.series])


def shortlist(
    selector: Selector, question: Question, found: Found, overlap: Overlap, weights: Floats
) -> list[Candidate]:
    """Best first, with those that are barred: they tell what the report does give."""
    if not found.series:
        return []
    worth = weights * (0.5 + overlap.rarity)
    covered = (overlap.strength * FIELD_WORTH[:, None]).max(axis=1) @ worth / max(worth.sum(), 1e-9)
    named = np.minimum(1, overlap.strength[:, :2].max(axis=1).sum(axis=1) / found.name_lengths)
    scores = covered + LABEL_WORTH * named + RANK_WORTH * found.nearness
    candidates: list[Candidate] = []
    room = SHORTLIST
    numbered = numbered_in(selector.words[at].stem for at in selector.own)
    basis = standing.basis_in(" ".join(selector.words[at].text for at in selector.own))
    ruled_out = standing.bases_ruled_out(question.text)
    for at in np.argsort(-scores, kind="stable")[:LOOKED_AT].tolist():
        rank = found.ranks[at]
        candidate = Candidate(found.series[at], found.evidence[rank], rank, at, float(scores[at]))
        if selector.sought == "change" and not candidate.series.first.is_change:
            continue
        if not selector.quotes and (
            _is_another(numbered, candidate.series)
            or not ruled_out.keys().isdisjoint(candidate.series.first.basis)
            or standing.contradict(basis, candidate.series.first.basis)
            or _is_of_another_scope(selector, candidate.series, overlap.strength[at].max(axis=0))
            or _counts_something_else(question, selector, candidate.series, overlap.strength[at])
            or _is_the_opposite(question, selector, candidate.series, overlap.strength[at])
            or _is_what_is_denied(question, selector, candidate.series)
        ):
            continue
        _date(candidate, selector)
        candidate.bar = _bar(candidate, selector, question)
        candidates.append(candidate)
        if not (room := room - (not candidate.bar)):
            break
    _supersede(candidates)
    printed = [c.score for c in candidates if not c.bar and "measured" not in c.facts[0].support]
    for each in candidates:  # a table goes before a bar that was measured against its axis
        if (
            not each.bar
            and "measured" in each.facts[0].support
            and each.score < max(printed, default=0) + PRINTED_LEAD
        ):
            each.bar = "superseded"
    return candidates


def without_other_measures(
    listed: list[Candidate], selector: Selector, glossary: Glossary
) -> list[Candidate]:
    """To a question on revenue and no more, the glossary's "deferred revenue" is no answer."""
    asked = tuple(selector.words[at].stem for at in selector.own)
    known = next((each for each in glossary.known(asked) if len(each.at) == len(asked)), None)
    if selector.quotes or not known:
        return listed

    def is_another(stems: tuple[str, ...]) -> bool:
        names = (stems[each.at.start : each.at.stop] for each in glossary.known(stems))
        longer = (name for name in names if name[1:][-len(asked) :] == asked)
        return any(name[0] != "total" and name not in known.names for name in longer)

    return [each for each in listed if not is_another(each.series.stems[0])]


def _is_of_another_scope(selector: Selector, series: Series, met: Floats) -> bool:
    """The maximum for the minimum, the world for a region, or one site for the company."""
    asked = {selector.words[at].stem: met[at] for at in selector.own}
    named = {*series.stems[0], *series.stems[1]}
    if any(ours & asked.keys() and theirs & named and not ours & named for ours, theirs in _ENDS):
        return True
    places = [found for stem, found in asked.items() if stem in PLACES - _OFTEN_IMPLIED]
    if places and not any(places) and PLACES.isdisjoint(series.fields_of):
        return True
    sites = _AT_A_SITE.findall(series.own_words) if series.first.sentence else []
    return any(asked.keys().isdisjoint(stems_of(site)) for site in sites)


def _is_the_opposite(question: Question, selector: Selector, series: Series, met: Floats) -> bool:
    """The label lacks a word that is asked for, and has one that excludes it."""
    groups = (
        stems for stems in map(stems_of, series.label.groups) if len(stems) <= LONGEST_QUALIFIER
    )
    spare = set(stems_of(series.short_row)).union(series.stems[1], *groups) - question.stems
    in_path = met[:3].max(axis=0)
    lacking = (selector.words[at].stem for at in selector.own if in_path[at] <= SAME_START)
    return any(are_opposed(asked, given) for asked in lacking for given in spare)


def _is_what_is_denied(question: Question, selector: Selector, series: Series) -> bool:
    """ "Waste recycled" is no answer on waste that was not recycled. It may be an operand."""
    denied = {stem for word in questions.DENIED.findall(question.text) for stem in stems_of(word)}
    if selector.is_operand or not {"no", "not"}.isdisjoint(series.fields_of):
        return False
    return not denied.isdisjoint(stems_of(series.short_row))


def _counts_something_else(
    question: Question, selector: Selector, series: Series, met: Floats
) -> bool:
    """A bare number in prose may be a page or a step, so its words must name what it counts."""
    if question.counted is None or selector.is_operand or question.stated:
        return False
    fact = series.first
    return bool(fact.sentence and not fact.unit) and not met[:2, : question.counted + 1].any()


def _is_another(asked: set[str], series: Series) -> bool:
    """Neither Scope 1 nor Scopes 1 to 3 is the answer on Scope 3. A sentence may name others."""
    families = {stem.rstrip("0123456789") for stem in asked}
    named = numbered_in((*stems_of(series.short_row), *series.stems[1])) if asked else set()
    given = {stem for stem in named if stem.rstrip("0123456789") in families}
    wanted = {
        stem
        for stem in asked
        if any(stem.rstrip("0123456789") == g.rstrip("0123456789") for g in given)
    }
    return (
        given.isdisjoint(wanted) if given and series.first.source == "sentence" else given != wanted
    )


def _date(candidate: Candidate, selector: Selector) -> None:
    series, year = candidate.series, candidate.report_year
    if selector.quotes:
        candidate.facts = series.facts
    elif series.members:
        dated = [(each.name, facts_for(each, selector.when, year)) for each in series.members]
        dated = [
            (name, facts)
            for name, facts in dated
            if facts and all(f.value is not None for f in facts)
        ]
        latest = max((facts[-1].year or 0 for _, facts in dated), default=0)
        candidate.members = [each for each in dated if (each[1][-1].year or 0) == latest]
        candidate.facts = candidate.members[0][1] if len(candidate.members) > 1 else []
    else:
        candidate.facts = facts_for(series, selector.when, year)


def _bar(candidate: Candidate, selector: Selector, question: Question) -> Bar:
    facts = candidate.facts
    if selector.quotes:
        repeats = selector.sought == "year" and facts[0].year in {p.year for p in question.periods}
        is_aim = standing.AIM.search(facts[0].printed) and not question.wants_aim
        return (
            "period" if repeats else "target" if is_aim and _WHAT_WAS.match(question.text) else ""
        )
    if not facts or any(fact.is_blank for fact in facts):
        return "period"
    asks_for_baseline = question.periods or standing.BASELINE.search(question.text)
    if facts[-1].standing == "baseline" and not (asks_for_baseline or question.wants_aim):
        return "period"
    if any("in_doubt" in fact.support for fact in facts):
        return "doubt"
    year = candidate.report_year
    is_past = questions.IN_THE_PAST.search(question.text)
    is_later = (year and facts[-1].year > year) if facts[-1].year else is_past
    ahead = facts[-1].standing == "forecast" and is_later
    # Of a year still to come, "what is" can only mean the aim.
    to_come = year and selector.when.periods and (facts[-1].year or 0) > year + 1
    wants_aim = question.wants_aim or (to_come and not is_past)
    if not wants_aim and (ahead or any(fact.standing == "target" for fact in facts)):
        return "target"
    if _is_another_sort(facts[0], selector, question):
        return "sort"
    return "" if selector.query or _can_be_in_unit_asked(facts[0], selector, question) else "unit"


def _is_another_sort(fact: Fact, selector: Selector, question: Question) -> bool:
    """A rise for a level, a word for a number, or a torque for a count."""
    if (
        fact.is_change
        and fact.standing == "actual"
        and selector.sought != "change"
        and not question.speaks_of_change
    ):
        return True
    wants_words = question.wants_yes_or_no or question.opening in ("who", "why")
    if fact.value is not None and wants_words and not selector.is_operand:
        return True
    if fact.value is None and not re.match(r"\W*(?:\w{1,6} )?[A-Z]{0,3}\W*\d", fact.printed):
        return bool(question.stated) or question.opening in ("how_many", "how_much")
    is_an_amount = units.kind_of(fact.unit) in _AMOUNTS and not units.is_rate(fact.unit)
    if (
        (is_an_amount or fact.unit == "%")
        and not selector.is_operand
        and _WHEN.match(question.text)
    ):
        return True
    if is_an_amount and not selector.is_operand and _OF_A_QUOTIENT.search(question.text):
        return not question.stated or question.stated.unit == "%"
    counts = question.opening == "how_many" and not (question.stated or selector.is_operand)
    of_time = ("time",) if _OF_TIME.search(question.text) else ()
    return counts and units.kind_of(fact.unit) not in ("", "share", *of_time)


def _can_be_in_unit_asked(fact: Fact, selector: Selector, question: Question) -> bool:
    asked = question.stated.unit if question.stated else ""
    is_of_the_result = selector.is_operand and units.kind_of(asked) in ("share", "points")
    if is_of_the_result or not (asked and fact.unit):
        return True
    if units.is_money(asked):
        return units.alike(asked, fact.unit)
    if " CO2" in fact.unit and not questions.OF_GASES.search(question.text):
        return False  # tonnes of ore are not its emissions
    return units.kind_of(asked) == units.kind_of(fact.unit)


def _supersede(candidates: Sequence[Candidate]) -> None:
    """Where a company's later report gives the same row for the same years, that one stands."""
    newest: dict[object, int] = {}
    keyed = [
        (each, (each.series.stems[:3], each.facts[0].unit, tuple(fact.year for fact in each.facts)))
        for each in candidates
        if not each.bar and each.report_year and each.facts[0].year
    ]
    for each, key in keyed:
        newest[key] = max(newest.get(key, 0), each.report_year or 0)
    for each, key in keyed:
        if each.report_year != newest[key]:
            each.bar = "superseded"
