"""Which periods a question's selectors are for."""

from collections.abc import Sequence
from dataclasses import replace

from generation.plans.plan import When
from generation.plans.question import Question
from language.periods import Period


def when_asked(question: Question, latest: int = 1) -> When:
    """`latest` is what it means if it names none."""
    periods = tuple(question.periods)
    if 1 in question.years_back:
        periods = _with_year_before(periods)
    if (count := question.last_years) > 1 and len(periods) == 1 and periods[0].year:
        return When((replace(periods[0], year=periods[0].year - count + 1), *periods), True)
    if count and not periods:
        return When(latest=count)
    if periods:
        return When(periods, question.is_range)
    return When(years_back=tuple(question.years_back), latest=latest)


def two_years(question: Question, earlier_first: bool = True) -> When:
    """The ends of a change. With one named, the other is the year before, or the latest."""
    if question.names_only_a_base:
        return When(tuple(question.periods), latest_goes="last" if earlier_first else "first")
    periods = _with_year_before(when_asked(question).periods)
    if len(periods) < 2:
        return When(latest=question.last_years or 2) if earlier_first else When(years_back=(0, 1))
    ends = sorted(periods, key=lambda period: (period.year, period.month, period.part))
    return When((ends[0], ends[-1]) if earlier_first else periods[:2])


def each_its_own(question: Question, starts: Sequence[int], when: When) -> list[When]:
    """For things named at these places, as in "A in 2022 and B in 2021", or else `when` for all."""
    edges = zip([0, *starts[1:]], [*starts[1:], len(question.text)], strict=True)
    beside = [
        tuple(m.period for m in question.mentions if start <= m.span[0] < end and m.period.year)
        for start, end in edges
    ]
    apart = len(starts) > 1 and all(len(periods) == 1 for periods in beside)
    return [When(periods) if apart else when for periods in beside]


def _with_year_before(periods: tuple[Period, ...]) -> tuple[Period, ...]:
    if len(periods) != 1 or not periods[0].year:
        return periods
    return *periods, replace(periods[0], year=periods[0].year - 1, day=0)
