"""Two facts that should be one value and are not.

A false alarm costs more than a miss. So two places count as the same measure only if their words
are the same, nothing else in either report goes by those words, and something more bears it out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import MAXYEAR
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from language import standing, units
from language.periods import Period, find_periods, years_in
from language.words import stems_of
from store.facts import Fact

Kind = Literal["restated", "disagrees", "does_not_add_up"]

# Beyond these ratios, two values are more likely of different things.
MOST_RESTATED, MOST_DISAGREED = 3.0, 1.25
TELLING_DIGITS = 3  # two shorter numbers may agree by chance
TELLING_WORDS = 2
TELLING_ROWS = 4
FEW_DIFFERENCES = 2
FEW_WORDS = 3
IDLE_STEMS = frozenset(stems_of("total group our amounted amount reached stood full twelve months"))
SUMMARY_STEMS = frozenset(
    stems_of("highlights summary overview glance key figures data performance results table")
)
VERSION = re.compile(
    rf"(?i){standing.RESTATED.pattern}|{standing.FIRST_REPORTED.pattern}|\bas reported\b"
)


@dataclass(frozen=True)
class Discrepancy:
    kind: Kind
    facts: list[Fact]  # the earlier first; or the total, and then its parts


class _Name(NamedTuple):
    stems: frozenset[str]
    basis: tuple[str, ...]
    measures: str


_When = tuple[int, str, int]
_Rows = dict[str, dict[tuple[_Name, _When], Fact]]  # by element
_Measures = dict[_Name, dict[_When, list[Fact]]]


def is_firm(fact: Fact) -> bool:
    """An exact level that was printed, and read with no doubt."""
    is_read = not {"measured", "in_doubt", "ocr"}.intersection(fact.support)
    is_actual = fact.standing in ("actual", "restated", "first_reported")
    return fact.value is not None and is_read and is_actual and not (fact.bound or fact.is_change)


def differing_facts(reports: Sequence[tuple[str, Sequence[Fact]]]) -> Iterator[Discrepancy]:
    """Among one company's reports, each with its year, earliest first."""
    versions: dict[tuple[_Name, _When, frozenset[str] | None], list[tuple[str, Fact]]] = (
        defaultdict(list)
    )
    rows: _Rows = defaultdict(dict)
    within: list[Discrepancy] = []
    for year, facts in reports:
        for name, by_period in _measures(facts, year).items():
            for when, same in by_period.items():
                for fact in same:
                    rows[fact.element_id][name, when] = fact
                if len(values := _distinct(same)) == 2:
                    within += _within_a_report(values, name, by_period)
                for setting, fact in _unambiguous(same):
                    versions[name, when, setting].append((year, fact))
    for each in within:
        if each.kind == "restated" or not _of_other_things(each.facts[0], each.facts[1], rows):
            yield each
    told = set()
    for (name, *_), found in versions.items():
        for (old_year, old), (new_year, new) in pairwise(found):
            is_other = _differ(old, new) and _ratio(old, new) <= MOST_RESTATED
            is_later = new_year > old_year or new.standing == "restated"
            change = name, old.period, old.value, new.value
            if not is_other or change in told:
                continue
            is_recast = is_later and (_alike(old, new, name) or _same_rows(old, new, rows))
            if is_recast or _share_a_value(old, new, rows):
                told.add(change)
                yield Discrepancy("restated" if is_later else "disagrees", [old, new])


def _unambiguous(facts: list[Fact]) -> Iterator[tuple[frozenset[str] | None, Fact]]:
    """The one value that these words have in the report, and in each setting that has just one."""
    by_setting: dict[frozenset[str] | None, list[Fact]] = defaultdict(list, {None: facts})
    for fact in facts:
        by_setting[_setting(fact)].append(fact)
    for setting, some in by_setting.items():
        if len(values := _distinct(some)) == 1:
            yield setting, values[0]


def _setting(fact: Fact) -> frozenset[str]:
    return _stems(" | ".join([*fact.label.section[-1:], fact.label.title])) - SUMMARY_STEMS


def _measures(facts: Sequence[Fact], report_year: str) -> _Measures:
    """What is given for a year after the report's own is a forecast, however it is headed."""
    last = max(years_in(report_year), default=MAXYEAR)
    measures: _Measures = defaultdict(lambda: defaultdict(list))
    for fact in facts:
        if (
            is_firm(fact)
            and fact.period
            and fact.year
            and fact.year <= last
            and not fact.period.until
        ):
            label = fact.label
            own = [label.row] if fact.sentence else [*label.groups, label.row, label.column]
            stems = _stems(" | ".join(own)) or _stems(label.title)
            name = _Name(stems, fact.basis, units.kind_of(fact.unit))
            measures[name][_when(fact, fact.period)].append(fact)
    return measures


def _when(fact: Fact, period: Period) -> _When:
    """The last day of a year stands for the year."""
    is_year_end = period.month in (0, fact.fiscal.last_month)
    return fact.year or 0, period.part, 0 if is_year_end else period.month


@lru_cache(maxsize=20_000)
def _stems(text: str) -> frozenset[str]:
    for mention in reversed(find_periods(text)):
        text = text[: mention.span[0]] + text[mention.span[1] :]
    return frozenset(stems_of(VERSION.sub("", text))) - IDLE_STEMS


def _distinct(facts: Sequence[Fact]) -> list[Fact]:
    """The most exact of each value, but no more than tell two from many."""
    values: list[Fact] = []
    for fact in sorted(facts, key=lambda fact: -fact.digits):
        if len(values) < 3 and all(_differ(fact, other) for other in values):
            values.append(fact)
    return values


def _within_a_report(
    values: list[Fact], name: _Name, by_period: dict[_When, list[Fact]]
) -> Iterator[Discrepancy]:
    first, second = sorted(values, key=lambda f: (f.standing == "restated", f.place.page))
    if {first.standing, second.standing} != {first.standing}:
        if first.element_id == second.element_id or _ratio(first, second) <= MOST_RESTATED:
            yield Discrepancy("restated", sorted(values, key=_is_the_later_version))
    elif first.element_id != second.element_id and _ratio(first, second) <= MOST_DISAGREED:
        places = {first.element_id, second.element_id}
        shared = [[f for f in same if f.element_id in places] for same in by_period.values()]
        pairs = [pair for same in shared for pair in combinations(same, 2) if first not in pair]
        agreeing = sum(_agree(*pair) for pair in pairs)
        # With no other year to go by, the words alone must be telling.
        is_plain = all(_is_unqualified(fact, name) for fact in values)
        is_named = len(name.stems) >= TELLING_WORDS and name.measures and is_plain
        is_borne_out = 2 * agreeing > len(pairs) or (not pairs and is_named)
        # Accounts use the same words for each segment, plan and charge, under its own title.
        needs_setting = name.measures in ("share", "") or (name.measures == "money" and not pairs)
        is_explained = set(first.notes) != set(second.notes)  # by a footnote on its scope
        if (
            is_borne_out
            and not is_explained
            and (not needs_setting or _same_setting(first, second, name))
        ):
            yield Discrepancy("disagrees", [first, second])


def _same_setting(first: Fact, second: Fact, name: _Name) -> bool:
    """Neither's title or section says anything that the other's does not."""
    one, other = (_setting(fact) - name.stems for fact in (first, second))
    return one == other and not (first.sentence and second.sentence)


def _is_the_later_version(fact: Fact) -> int:
    return {"first_reported": 0, "restated": 2}.get(fact.standing, 1)


def _is_unqualified(fact: Fact, name: _Name) -> bool:
    """It has no footnote, no words after it and few before it, that could narrow it."""
    lead = _stems(fact.sentence.partition(fact.printed)[0]) - name.stems
    after = fact.sentence and _stems(fact.label.column)
    return not (fact.notes or after) and len(lead) <= FEW_WORDS


def _share_a_value(old: Fact, new: Fact, rows: _Rows) -> bool:
    before, after = rows[old.element_id], rows[new.element_id]
    return any(_agree(fact, after[key]) for key, fact in before.items() if key in after)


def _same_rows(old: Fact, new: Fact, rows: _Rows) -> bool:
    """A statement that is recast, as when a business is sold, may keep none of its values."""
    shared = rows[old.element_id].keys() & rows[new.element_id].keys()
    return len({name for name, _ in shared if name.measures not in ("share", "")}) >= TELLING_ROWS


def _of_other_things(first: Fact, second: Fact, rows: _Rows) -> bool:
    """Tables of one layout that differ all over are of two segments, plans or sites."""
    one, other = rows[first.element_id], rows[second.element_id]
    differing = [_differ(fact, other[key]) for key, fact in one.items() if key in other]
    return sum(differing) > max(FEW_DIFFERENCES, len(differing) / 4)


def _alike(old: Fact, new: Fact, name: _Name) -> bool:
    if (title := _stems(old.label.title)) and title == _stems(new.label.title):
        return True
    return new.standing == "restated" or (
        len(name.stems) >= TELLING_WORDS
        and bool(name.measures)
        and _ratio(old, new) <= MOST_DISAGREED
    )


def _differ(first: Fact, second: Fact) -> bool:
    """A shorter figure may be cut off, or fitted to its total, rather than rounded."""
    times = units.factor(second.unit, first.unit) or 1
    finer, coarser = sorted([first.step, second.step * times])
    gap = abs(abs(first.value or 0) - abs(second.value or 0) * times)
    return not first.same_value(second) and (coarser < 2 * finer or gap >= coarser)


def _agree(first: Fact, second: Fact) -> bool:
    is_telling = min(first.digits, second.digits) >= TELLING_DIGITS
    return is_telling and first.element_id != second.element_id and first.same_value(second)


def _ratio(first: Fact, second: Fact) -> float:
    times = units.factor(second.unit, first.unit) if first.unit != second.unit else 1
    low, high = sorted([abs(first.value or 0), abs((second.value or 0) * (times or 0))])
    return high / low if low else float("inf")
