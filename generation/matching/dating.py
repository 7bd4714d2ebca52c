"""Which of a series' facts are of the periods asked for."""

from collections.abc import Sequence

from generation.matching.series import Series
from generation.plans.plan import When
from language.periods import Period, meets, years_in
from store.facts import Fact

_PREFERRED = {"restated": 1, "first_reported": -1}
_DATED_BY = ("year", "month", "part")


def facts_for(series: Series, when: When, report_year: int | None) -> list[Fact]:
    """One for each period, or none if any is missing or has two values."""
    if when.through:
        first, last = sorted(period.year for period in when.periods)
        picked = [f for f in _by_period(series, None) if first <= (f.year or 0) <= last]
        return (
            picked if len(picked) > 1 and (picked[0].year, picked[-1].year) == (first, last) else []
        )
    if when.latest_goes:
        base = facts_for(series, When(when.periods), report_year)
        ends = [*base, *facts_for(series, When(), report_year)]
        if len(ends) < 2 or (ends[0].year or 0) >= (ends[1].year or 0):
            return []
        return ends if when.latest_goes == "last" else ends[::-1]
    if when.periods:
        found = [_best(_meeting(series, period, report_year)) for period in when.periods]
        return (
            []
            if None in found or len({id(f) for f in found}) < len(found)
            else [f for f in found if f]
        )
    dated = _by_period(series, report_year)
    if when.years_back:
        latest = dated[-1].year if dated else None
        year = latest if dated[1:] else report_year
        if when.years_back == (0,) or not year:
            return dated[-1:] * (when.years_back == (0,))
        return facts_for(
            series, When(tuple(Period(year - back) for back in when.years_back)), report_year
        )
    if when.latest == 1:
        valued = [fact for fact in dated if fact.value is not None]
        return (valued or dated)[-1:]
    dated = [fact for fact in dated if fact.value is not None]
    return dated[-when.latest :] if len(dated) >= max(2, when.latest) else []


def of_one_period(facts: Sequence[Fact]) -> bool:
    """As far as each is dated. A balance has a day, and the flow beside it a length."""
    periods = [fact.period for fact in facts if fact.period]
    return all(len({getattr(p, name) for p in periods} - {0, ""}) < 2 for name in _DATED_BY)


def versions_of(fact: Fact, series: Series) -> list[Fact]:
    """Its series' other values for the same period, such as the one first reported."""
    return [
        f
        for f in series.facts
        if f.period == fact.period and f.value is not None and not f.same_value(fact)
    ]


def _meeting(series: Series, period: Period, report_year: int | None) -> list[Fact]:
    met = [fact for fact in series.facts if fact.period and meets(period, fact.period, fact.fiscal)]
    if met or period.part:
        return met
    # A value with no date is of the report's year, or of a year that its own words give.
    years = years_in(f"{series.own_words} {series.first.sentence}") or [report_year or -1]
    return [fact for fact in series.facts if not fact.period and period.year in years]


def _by_period(series: Series, until: int | None) -> list[Fact]:
    """Earliest first. Whole years, if it has any, and none after the report's own."""
    facts: Sequence[Fact] = series.facts
    facts = [f for f in facts if not (until and f.year and f.year > until)] or facts
    facts = [f for f in facts if not (f.period and f.period.part)] or facts
    by_period: dict[tuple[int, int, int, str], list[Fact]] = {}
    for fact in facts:
        period = fact.period or Period(until or 0)
        by_period.setdefault((period.year, period.month, period.day, period.part), []).append(fact)
    best = [_best(by_period[key]) for key in sorted(by_period)]
    return [] if None in best else [fact for fact in best if fact]


def _best(facts: Sequence[Fact]) -> Fact | None:
    """The restated before the first reported, and the end of a year before its start."""

    def merit(fact: Fact) -> tuple[object, ...]:
        period = fact.period or Period()
        return fact.value is not None, _PREFERRED.get(fact.standing, 0), period.year, period.month

    if len(facts) < 2:
        return facts[0] if facts else None
    best = max(facts, key=merit)
    rivals = (fact for fact in facts if merit(fact) == merit(best) and not fact.same_value(best))
    return None if any(rivals) else best
