"""The names of places along a category axis, which may name only some of its years."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import linear_regression

from ingest.charts.categories import names_under
from ingest.charts.labels import Label, joined
from ingest.charts.scene import runs
from language.periods import YEAR
from store.geometry import Rect

_YEAR = re.compile(rf"{YEAR}|['’‘]?\d\d")
_ON_THE_YEAR = 0.12
_SAME_PLACE = 0.5  # points
_MONTHLY = 8  # vertices a year


def place_of(x: float) -> float:
    return round(x, 1)


def named_places(
    vertices: list[float], printed: set[float], plot: Rect, labels: list[Label]
) -> dict[float, Label]:
    """The name under each vertex that has one to itself. `printed` are those with a number."""
    xs = sorted(set(map(place_of, vertices)))
    spots = [xs[0], *(b for a, b in pairwise(xs) if b - a > _SAME_PLACE)]
    names = names_under(spots, plot.y1, labels)
    found = {spot: name for spot, name in zip(spots, names, strict=True) if name}
    if len(found) < len(spots):
        numbered = {spot for spot in spots if any(abs(x - spot) < 0.6 for x in printed)}
        years = _by_year(spots, numbered, plot, labels)
        found = found if years is None else years
    if len(found) < 2:
        return {}
    return {x: found[spot] for x in xs for spot in found if abs(x - spot) <= _SAME_PLACE}


def places_of_years(vertices: list[float], plot: Rect, labels: list[Label]) -> dict[float, Label]:
    """A smoothed outline has vertices anywhere, but is still yearly if it has only a few a year."""
    ticks = _year_ticks(plot, labels)
    is_yearly = all(b - a == 1 for a, b in pairwise(ticks.values()))
    is_smooth = len({round(x) for x in vertices}) < _MONTHLY * len(ticks)
    return {tick.x: joined([tick]) for tick in ticks} if is_yearly and is_smooth else {}


def _by_year(
    spots: list[float], printed: set[float], plot: Rect, labels: list[Label]
) -> dict[float, Label] | None:
    """The year of each vertex that is alone in it; None if the axis is not of years.

    Vertices that fall between the years are dates. Where such a year starts is not drawn, so
    they are named only if they stand right over its label, and are alone there or are the
    `printed` start or end of the line.
    """
    ticks = _year_ticks(plot, labels)
    if not ticks:
        return None
    slope, intercept = linear_regression([tick.x for tick in ticks], list(ticks.values()))
    times = {spot: slope * spot + intercept for spot in spots}
    whole = [spot for spot, time in times.items() if abs(time - round(time)) < _ON_THE_YEAR]
    is_yearly = len(whole) >= 0.8 * len(spots)
    found = {}
    for spot, tick in [(spots[0], min(ticks, key=_x)), (spots[-1], max(ticks, key=_x))]:
        rivals = [other for other in printed if abs(times[other] - times[spot]) < 0.7]
        if rivals == [spot] and abs(tick.x - spot) < 0.6 * tick.box.width:
            found[spot] = replace(tick, text=str(ticks[tick]), parts=tuple(ticks))
    if any(abs(slope * tick.x + intercept - year) > 0.3 for tick, year in ticks.items()):
        return found
    for spot in whole:
        year = round(times[spot])
        alone = not any(-0.4 < times[other] - year < 0.85 for other in spots if other != spot)
        if alone and (is_yearly or year in ticks.values()):
            found[spot] = replace(next(iter(ticks)), text=str(year), parts=tuple(ticks))
    return found


def _x(label: Label) -> float:
    return label.x


def _year_ticks(plot: Rect, labels: list[Label]) -> dict[Label, int]:
    under = [
        label
        for label in labels
        if _YEAR.fullmatch(label.text)
        and label.y > plot.y1
        and plot.x0 - 0.15 * plot.width < label.x < plot.x1 + 0.1 * plot.width
    ]
    for row in runs(under, lambda label: label.y, 1.5):
        row.sort(key=lambda label: label.x)
        years = [_in_full(label.text) for label in row]
        # Bare pairs of digits are years only if one shows it, as "05" does.
        is_plain = all(re.fullmatch(r"[1-9]\d", label.text) for label in row)
        if len(row) > 1 and not is_plain and years == sorted(set(years)):
            return dict(zip(row, years, strict=True))
    return {}


def _in_full(text: str) -> int:
    year = int(text.lstrip("'’‘"))
    return year if year > 99 else year + (1900 if year > 60 else 2000)
