"""Value axes: a row or column of evenly stepped numbers, and the scale that they give."""

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import linear_regression

from ingest.charts.amounts import Amount
from ingest.charts.labels import Label, blocks, has_words, joined
from ingest.charts.scene import Scene, along, apart, runs
from ingest.charts.units import is_unit
from store.geometry import Rect

_MULTIPLIER = re.compile(r"1e([-−]?\d\d?)|[×x] ?10([⁰¹²³⁴⁵⁶⁷⁸⁹])")


@dataclass(frozen=True, eq=False)
class Axis:
    """Positions are those of `along`: they grow rightwards if it is flat, and upwards if not."""

    flat: bool
    ticks: tuple[Label, ...]
    places: tuple[float, ...]
    slope: float
    intercept: float
    log: bool
    unit: str
    exact: bool  # the places are those of drawn ticks or grid lines, not of the numbers
    years: bool
    factor: float = 1.0
    title: Label | None = None
    digits: int = 3  # that a drawing can carry: a thousandth of the axis, or less from pixels

    @property
    def box(self) -> Rect:
        return Rect.around(tick.box for tick in self.ticks)

    @property
    def range(self) -> tuple[float, float]:
        return self.rounded(self.value(self.places[0])), self.rounded(self.value(self.places[-1]))

    def value(self, place: float) -> float:
        linear = self.slope * place + self.intercept
        return self.factor * (10 ** min(linear, 300) if self.log else linear)

    def covers(self, place: float) -> bool:
        """Plots run on past their last tick, but by no more than a step."""
        step = max(after - before for before, after in pairwise(self.places))
        return self.places[0] - 1.05 * step <= place <= self.places[-1] + 1.05 * step

    def rounded(self, value: float) -> float:
        span = value if self.log else self.value(self.places[-1]) - self.value(self.places[0])
        return round(value, self.digits - math.floor(math.log10(abs(span) * 1.001))) + 0.0

    def anchored(self, base: float) -> "Axis":
        """Moved so that the tick beside the bars' base lies on it, if no drawn tick said where."""
        shift = min((base - place for place in self.places), key=abs)
        if self.exact or abs(shift) > 0.5 * self.ticks[0].size:
            return self
        places = tuple(place + shift for place in self.places)
        return replace(self, places=places, intercept=self.intercept - self.slope * shift)


def find_axes(scene: Scene) -> list[Axis]:
    axes: list[Axis] = []
    for flat in (False, True):
        found = [axis for row in _aligned(scene, flat) for axis in _in_row(scene, row, flat)]
        taken: set[Label] = set()
        for axis in sorted(found, key=lambda axis: -len(axis.ticks)):
            if taken.isdisjoint(axis.ticks) and (axis.exact or _is_plausible(axis, scene)):
                axes.append(replace(axis, title=_title(axis, scene)))
                taken.update(axis.ticks)
    return axes


def _is_plausible(axis: Axis, scene: Scene) -> bool:
    """With no drawn ticks, numbers may line up by chance: an axis counts in round steps."""
    first, second = (scene.amounts[tick].full for tick in axis.ticks[:2])
    steps = first / (second - first)
    is_round = abs(steps - round(steps)) < 0.01 or len(axis.ticks) > 4
    return axis.log or axis.years or (is_round and axis.ticks[-1].text[0] != "+")


def axes_of(plot: Rect, flat: bool, axes: list[Axis]) -> list[Axis]:
    """The axes that a plot may be drawn against: one, or one on each side."""
    span = along(plot, flat)
    beside = [
        (axis, along(axis.box, flat).centre[1])
        for axis in axes
        if axis.flat == flat
        and not axis.years
        and axis.covers(span.x1)
        and axis.covers(span.centre[0])
        and (axis.covers(span.x0) or axis.value(axis.places[0]) > 0)
    ]
    before = [axis for axis, at in sorted(beside, key=lambda b: -b[1]) if at < span.centre[1]]
    after = [axis for axis, at in sorted(beside, key=lambda b: b[1]) if at >= span.centre[1]]
    usual, other = (after, before) if flat else (before, after)
    if usual and other and _faces(other[0], span, usual[0]):
        titles = {axis.title.text if axis.title else "" for axis in (usual[0], other[0])}
        is_repeated = usual[0].range == other[0].range and len(titles - {""}) < 2
        return [usual[0]] if is_repeated else [usual[0], other[0]]
    return (usual + other)[:1]


def _title(axis: Axis, scene: Scene) -> Label | None:
    """The text that runs along an axis, or else the unit that stands at its head."""
    span, last = along(axis.box, axis.flat), axis.ticks[-1]
    names = [t for t in scene.labels if t not in scene.amounts and has_words(t)]
    texts = [
        text
        for text in (blocks(names) if axis.flat else upright_blocks(names))
        if bool(text.angle) != axis.flat
        and apart(text.box, axis.box) < (2.2 if axis.flat else 3) * text.size
        and span.x0 < along(text.box, axis.flat).centre[0] < span.x1
        and (text.y > axis.box.y1 or not axis.flat)
    ]
    heads = [
        text
        for text in names
        if not (axis.flat or text.angle)
        and 0 < last.y - text.y < 3 * last.size
        and text.box.x0 - text.size < last.x < text.box.x1 + text.size
        and is_unit(text.text)
    ]
    return min(texts or heads, key=lambda text: apart(text.box, axis.box), default=None)


def upright_blocks(labels: list[Label]) -> list[Label]:
    """The lines of an axis title that reads upwards follow each other from left to right."""
    found: list[list[Label]] = []
    for line in sorted((t for t in labels if abs(t.angle) == 90), key=lambda t: t.x * t.angle):
        block = next((b for b in found if apart(b[-1].box, line.box) < 0.6 * line.size), None)
        if block:
            block.append(line)
        else:
            found.append([line])
    return [joined(block) for block in found]


def extent(axes: list[Axis], scene: Scene) -> tuple[float, float] | None:
    """All that the value axes span, with what is drawn past their last ticks.

    Where there is an upright axis, a flat one holds the categories.
    """
    numeric = [axis for axis in axes if not axis.years]
    values: list[float] = []
    for axis in [axis for axis in numeric if not axis.flat] or numeric:
        drawn = [edge for mark in scene.marks for edge in along(mark.box, axis.flat)[::2]]
        unseen = [2 * axis.places[-1] - axis.places[-2]] if scene.raster or not drawn else []
        reached = [
            axis.rounded(axis.value(place)) for place in drawn + unseen if axis.covers(place)
        ]
        low, high = axis.range
        values += [low, high, *(value for value in reached if value > high or value < low < 0)]
    return (min(values), max(values)) if values else None


def _faces(second: Axis, span: Rect, first: Axis) -> bool:
    """Whether an axis on the far side is this plot's own, and not the next plot's."""
    near, far = (along(axis.box, axis.flat) for axis in (first, second))
    margins = [max(box.y0 - span.y1, span.y0 - box.y1) for box in (near, far)]
    is_level = abs(first.places[0] - second.places[0]) < first.ticks[0].size
    # Plots side by side each have their titles on the same hand; one plot has them outside.
    titled_beyond = second.title and (second.title.x > second.box.x1) == (far.y0 > near.y0)
    if is_level and titled_beyond and not second.flat:
        return True
    return margins[1] < margins[0] + 0.6 * first.ticks[0].size + 0.02 * span.height


def _aligned(scene: Scene, flat: bool) -> list[list[Label]]:
    numbers = list(scene.amounts)
    slack = scene.em * (0.4 if scene.raster else 0.15)
    if flat:
        return runs(numbers, lambda label: label.y, slack)
    return [
        *runs(numbers, lambda label: label.box.x1, slack),
        *runs(numbers, lambda label: label.box.x0, slack),
        *runs(numbers, lambda label: label.x, slack),
    ]


def _in_row(scene: Scene, row: list[Label], flat: bool) -> list[Axis]:
    """Each longest stretch of the row in which numbers and places rise in step."""
    row = sorted(row, key=lambda label: along(label.box, flat).centre[0])
    axes, start = [], 0
    while start < len(row) - 1:
        end = start + 2
        while end < len(row) and _scale_of(scene, row[start : end + 1], flat) is not None:
            end += 1
        log = _scale_of(scene, row[start:end], flat)
        if log is None:
            start += 1
        else:
            axes.append(_axis(scene, row[start:end], flat, log))
            start = end
    return axes


def _scale_of(scene: Scene, ticks: list[Label], flat: bool) -> bool | None:
    """False if the ticks are linear, True if logarithmic, None if they are no axis."""
    values = [scene.amounts[tick].full for tick in ticks]
    places = [along(tick.box, flat).centre[0] for tick in ticks]
    steps = [after - before for before, after in pairwise(values)]
    if min(steps) <= 0 or places[-1] - places[0] < ticks[0].size:
        return None
    if len(ticks) == 2:
        powers = all(re.search(r"10 ?[⁰¹²³⁴-⁹⁻]", tick.text) for tick in ticks)
        return True if powers else None
    slack = 0.25 * ticks[0].size
    last_digit = scene.amounts[ticks[0]].step if len(ticks) > 3 else 0  # ticks may be rounded
    is_even = max(steps) - min(steps) <= min(1.01 * last_digit, min(steps) / 5) + min(steps) / 1e6
    if is_even and _straight(places, values, slack):
        return False
    is_round = values[0] > 0 and all(len(f"{v:.6e}".split("e")[0].rstrip("0")) < 5 for v in values)
    if is_round and values[-1] >= 4 * values[0] and steps[-1] > 1.9 * steps[0]:
        return True if _straight(places, [math.log10(v) for v in values], slack / 2) else None
    return None


def _straight(places: list[float], values: list[float], slack: float) -> bool:
    slope, intercept = linear_regression(values, places)
    return all(abs(slope * v + intercept - p) < slack for v, p in zip(values, places, strict=True))


def _axis(scene: Scene, ticks: list[Label], flat: bool, log: bool) -> Axis:
    amounts = [scene.amounts[tick] for tick in ticks]
    top = amounts[-1]
    values = [math.log10(a.full / top.scale) if log else a.full / top.scale for a in amounts]
    places = [along(tick.box, flat).centre[0] for tick in ticks]
    drawn = [(_drawn_place(scene, tick, flat), v) for tick, v in zip(ticks, values, strict=True)]
    known = [(place, value) for place, value in drawn if place is not None]
    exact = len({place for place, _ in known}) >= max(2, len(ticks) - 2)
    exact = exact and _straight([p for p, _ in known], [v for _, v in known], 0.6)
    fitted = known if exact else list(zip(places, values, strict=True))
    slope, intercept = linear_regression([p for p, _ in fitted], [v for _, v in fitted])
    return Axis(
        flat,
        tuple(ticks),
        tuple((value - intercept) / slope for value in values),
        slope,
        intercept,
        log,
        _unit(amounts),
        exact,
        _are_years(amounts),
        _multiplier(scene, ticks[-1]),
        digits=2 if scene.raster else 3,
    )


def _are_years(amounts: list[Amount]) -> bool:
    in_full = all(a.is_year for a in amounts) and amounts[1].value - amounts[0].value < 50
    return in_full or any(re.fullmatch(r"0\d", amount.printed) for amount in amounts)


def _unit(amounts: list[Amount]) -> str:
    return next((amount.unit for amount in reversed(amounts) if amount.unit), "")


def _drawn_place(scene: Scene, tick: Label, flat: bool) -> float | None:
    """Where the tick mark or grid line of a number lies. Minor ticks are the shorter."""
    place = along(tick.box, flat).centre[0]
    rules = [
        (-round(span.height, 1), abs(span.centre[0] - place), span.centre[0])
        for box in scene.rules
        if (span := along(box, flat)).width < min(1.2, span.height)
        and abs(span.centre[0] - place) < 0.4 * tick.size
        and apart(box, tick.box) < 1.6 * tick.size
    ]
    near = [rule for rule in rules if rule[1] < min(r[1] for r in rules) + 0.2 * tick.size]
    return min(near)[2] if near else None


def _multiplier(scene: Scene, last: Label) -> float:
    """Plotting libraries print "1e6" at the end of an axis of large numbers."""
    for label in scene.labels:
        found = _MULTIPLIER.fullmatch(label.text)
        if found and apart(label.box, last.box) < 8 * last.size:
            power = found[1].replace("−", "-") if found[1] else "⁰¹²³⁴⁵⁶⁷⁸⁹".index(found[2])
            return 10.0 ** int(power)
    return 1.0
