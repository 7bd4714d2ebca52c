"""What the fitted matcher is told of each candidate, beside how its label fits."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from generation.matching.candidates import Candidate
from generation.matching.label_features import LabelFit, Row
from generation.plans.plan import Selector
from generation.plans.question import Question
from language import questions, standing, units
from language.marks import mark_of_note
from language.periods import years_in
from language.words import stems_of
from store.facts import Fact

# Each of these is also given less its best among the candidates.
RELATIVE = """score in_name in_path in_label in_any rare_in_label name_met meaning path_meaning
near_in_label pairs shared_in_path setting_favour"""
NOUN_WORDS = 3
AS_CLOSE = 0.08  # in the rough score
_A_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w&]+")
_A_FIRM = re.compile(r"\b(?:LLP|LLC|Ltd|Limited|Inc|GmbH|[A-Z]\w+ & [A-Z]\w+|[A-Z]{3,})\b")
_WE = re.compile(r"(?i)\b(?:we|our|the (?:company|group))\b")
_KINDS = ("share", "money", "mass", "energy", "volume", "time")
SORTS = (*_KINDS, "gas", "rate", "count", "words", "other")


def sort_of(fact: Fact) -> str:
    """Which of `SORTS` its value is."""
    kind = units.kind_of(fact.unit)
    if fact.value is None or not kind:
        return "count" if any(map(str.isdigit, fact.printed)) else "words"
    if units.is_rate(fact.unit) and kind != "money":
        return "rate"
    return "gas" if " C" in fact.unit else kind if kind in _KINDS else "other"


def sort_cues(selector: Selector, question: Question) -> list[str]:
    """The words that tell what sort of value a selector is after."""
    stems = [selector.words[at].stem for at in selector.own]
    shared = [f"~{word.stem}" for word in selector.words if word.stem not in stems]
    role = "operand" if selector.is_operand else selector.sought
    stated = units.kind_of(question.stated.unit) if question.stated else ""
    manner = [] if selector.query else [f"{role} {cue}" for cue in (question.opening, stated)]
    shares = [f"{role} share"] * bool(questions.A_SHARE.search(selector.query or question.text))
    return ["^", *stems, *map(" ".join, pairwise(stems)), *shared, *manner, *shares]


@dataclass
class Describer:
    selector: Selector
    question: Question
    labels: LabelFit

    def describe(self, candidates: Sequence[Candidate], barred: Sequence[Candidate]) -> None:
        of_its_sort = self._sentence if self.selector.quotes else self._value
        rows = [
            self._asked | self.labels.of(c) | self._place(c) | of_its_sort(c) for c in candidates
        ]
        best = {name: max(row[name] for row in rows) for name in RELATIVE.split()}
        best_barred = max((each.score for each in barred), default=0.0)
        for candidate, row in zip(candidates, rows, strict=True):
            candidate.agreeing = [each for each in candidates if each.agrees_with(candidate)]
            row |= {f"{name}_less_best": row[name] - most for name, most in best.items()}
            row["lead_over_barred"] = candidate.score - best_barred
            candidate.features = row | _among(candidate, candidates)

    @cached_property
    def _asked(self) -> Row:
        question, selector = self.question, self.selector
        text = selector.query or question.text
        is_whole = not selector.is_operand
        return {
            "elements": math.log1p(len(self.labels.found.evidence)),
            "is_operand": selector.is_operand,
            "periods_asked": len(selector.when.periods),
            "asks_share": is_whole and bool(questions.A_SHARE.search(text)),
            "asks_rate": bool(questions.A_RATE.search(text)),
            "asks_change": selector.sought == "change"
            or (is_whole and bool(standing.CHANGE.search(text))),
            "asks_aim": question.wants_aim,
            "asks_total": "total" in (selector.words[at].stem for at in selector.own),
            f"seeks_{selector.sought}": 1,
            f"opens_{question.opening}": 1,
        }

    @cached_property
    def _sorts(self) -> dict[str, float]:
        return self.labels.models.sorts(sort_cues(self.selector, self.question))

    def _place(self, candidate: Candidate) -> Row:
        evidence = candidate.evidence
        return {
            "rank": candidate.rank,
            "table_rank": evidence.table_rank,
            "search_score": evidence.score - self.labels.found.evidence[0].score,
            f"from_{candidate.facts[0].source}": 1,
            "element_facts": math.log1p(len(evidence.facts)),
        }

    def _value(self, candidate: Candidate) -> Row:
        fact, series, question = candidate.facts[-1], candidate.series, self.question
        sort, asked = sort_of(fact), question.stated.unit if question.stated else ""
        other_years = {p.year for p in question.periods} - {f.year for f in candidate.facts}
        latest = min(
            filter(None, [candidate.report_year, self.labels.found.latest_year]), default=0
        )
        same_unit = (
            1 if asked == fact.unit else 0.5 if fact.unit and units.factor(fact.unit, asked) else -1
        )
        return {
            "sort_chance": self._sorts[sort],
            "sort_chance_less_best": self._sorts[sort] - max(self._sorts.values()),
            f"is_{sort}": 1,
            "is_total": fact.is_total,
            "says_total": "total" in (*series.stems[0], *series.stems[1]),
            "is_part": series.whole is not None,
            "is_change": fact.is_change,
            "under_changes": any(map(standing.CHANGE_HEADING.search, series.label.groups)),
            "says_change": bool(standing.CHANGE_HEADING.search(series.own_words))
            - self._asked["asks_change"],
            "change_as_asked": fact.is_change == self._asked["asks_change"],
            "share_as_asked": (sort == "share") == self._asked["asks_share"],
            "rate_as_asked": units.is_rate(fact.unit) == self._asked["asks_rate"],
            "per_as_asked": bool(questions.A_RATE.search(series.own_words))
            - self._asked["asks_rate"],
            "aim_as_asked": (fact.standing in ("target", "forecast")) == question.wants_aim,
            "unit_as_asked": bool(asked) * same_unit,
            "is_bounded": bool(fact.bound),
            "is_measured": "measured" in fact.support,
            "in_a_footnote": bool(fact.sentence) and _is_a_footnote(candidate),
            "is_negative": (fact.value or 0) < 0,
            "names_what_is_counted": self._names_what_is_counted(candidate),
            "of_something_else": self._is_of_something_else(candidate),
            "gas_unasked": " CO2" in fact.unit and not questions.OF_GASES.search(question.text),
            "is_fractional": sort == "count" and bool((fact.value or 0) % 1),
            "digits": fact.digits,
            f"stands_{fact.standing}": 1,
            "undated": fact.period is None,
            "years_old": latest - fact.year if fact.year and latest and not question.periods else 0,
            "part_of_year": bool(fact.period and fact.period.part) and not question.periods,
            "years_given": len({each.year for each in series.facts}),
            "other_year_said": bool(
                other_years and other_years & set(years_in(f"{series.own_words} {series.around}"))
            ),
            "adds_up": "adds_up" in fact.support,
            "members": len(candidate.members),
            "members_lacking": len(series.members) - len(candidate.members),
            "members_meaning": self._members_meaning(candidate) if candidate.members else 0,
        }

    def _names_what_is_counted(self, candidate: Candidate) -> float:
        """From -1 to 1, and 0 where nothing is counted."""
        if (at := self.question.counted) is None or self.selector.query:
            return 0
        return 2 * float(self.labels.overlap.strength[candidate.at, :2, at].max()) - 1

    def _is_of_something_else(self, candidate: Candidate) -> bool:
        """ "We recycled waste into 5 t of pellets" gives an amount of pellets."""
        series, met = candidate.series, self.labels.overlap.met[candidate.at]
        is_of = bool(series.first.sentence) and series.label.column.startswith("of ")
        return is_of and met.keys().isdisjoint(series.stems[1][:NOUN_WORDS])

    def _members_meaning(self, candidate: Candidate) -> float:
        """Whether the rows are regions, where the question asks which region."""
        embed, kind = self.labels.embed, " ".join(word.text for word in self.selector.words[:2])
        return float(embed(kind) @ embed(", ".join(name for name, _ in candidate.members[:6])))

    def _sentence(self, candidate: Candidate) -> Row:
        series, year = candidate.series, candidate.facts[0].year
        text, said = (
            series.label.row,
            self.labels.overlap.met[candidate.at].keys() | candidate.company_stems,
        )
        years, asked = set(years_in(text)), {period.year for period in self.question.periods}
        places = [at for at, stem in enumerate(series.stems[0]) if stem in said] or [0]
        return {
            "names": sum(not said >= set(stems_of(name)) for name in _A_NAME.findall(text)),
            "firms": sum(not said >= set(stems_of(name)) for name in _A_FIRM.findall(text)),
            "years": len(years - asked),
            "years_as_asked": (asked <= years) - 0.5 if asked else 0,
            "year_ahead": year - candidate.report_year if year and candidate.report_year else 0,
            "has_share": "%" in text or "per cent" in text,
            "has_digits": any(map(str.isdigit, text)),
            "gives_cause": bool(questions.A_CAUSE.search(text)),
            "cause_as_asked": (self.question.opening == "why")
            * (bool(questions.A_CAUSE.search(text)) - 0.5),
            "denies": bool(questions.A_DENIAL.search(text)),
            "defines": bool(questions.A_DEFINITION.search(text)),
            "aims": bool(standing.AIM.search(text)),
            "foresees": bool(standing.FORECAST.search(text)),
            "speaks_of_itself": bool(_WE.search(text)),
            "in_a_footnote": _is_a_footnote(candidate),
            "is_whole": text.endswith("."),
            "opens_a_list": text.endswith(":"),
            "first_met": places[0] / max(1, len(series.stems[0])),
            "met_spread": (places[-1] - places[0] + 1) / len(places),
            "position": candidate.facts[0].position,
        }


def _is_a_footnote(candidate: Candidate) -> bool:
    return bool(mark_of_note(candidate.evidence.element.markdown.lstrip("- ")[:8]))


def _among(candidate: Candidate, candidates: Sequence[Candidate]) -> Row:
    """A whole is larger than its parts, and a report repeats the figures that matter."""
    fact = candidate.facts[-1]
    rivals = [each for each in candidates if each not in candidate.agreeing]
    close = [each.facts[-1] for each in rivals if each.score > candidate.score - AS_CLOSE]
    sizes = [abs(other.value or 0) for other in close if other.unit == fact.unit]
    cells = [each.score for each in rivals if each.facts[0].source == "cell"]
    return {
        "lead": candidate.score - max((each.score for each in rivals), default=0.0),
        "lead_over_cells": candidate.score - max(cells, default=0.0),
        "close_rivals": len(close),
        "of_the_largest": abs(fact.value or 0) / max([*sizes, abs(fact.value or 0), 1e-9]),
        "places_agreeing": len({each.rank for each in candidate.agreeing}),
        "best_agreeing": max(each.score for each in candidate.agreeing) - candidates[0].score,
    }
