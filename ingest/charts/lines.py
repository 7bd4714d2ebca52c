"""Line and dot charts: the vertices that stand over a named place on the category axis."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, pairwise

from ingest.charts import panels as why
from ingest.charts.axes import Axis, axes_of
from ingest.charts.categories import lines_of
from ingest.charts.labels import Label, blocks
from ingest.charts.legends import Key, Legend, text_in_colour
from ingest.charts.marks import XY, Colour, Mark, bounds, colour_gap, is_white
from ingest.charts.panels import Panel, Value
from ingest.charts.places import named_places, place_of
from ingest.charts.scene import Scene, apart
from ingest.charts.two_axes import AxisChoice
from store.elements import ChartForm
from store.geometry import Rect

MAX_LINES = 60
MAX_VERTICES = 400


@dataclass(eq=False)
class Line:
    mark: Mark
    labels: dict[XY, Label] = field(default_factory=dict)  # the numbers printed at its vertices
    axis: Axis | None = None
    form: ChartForm = "line"

    @property
    def colour(self) -> Colour:
        return self.mark.stroke or self.mark.colour


def read_lines(scene: Scene, axes: list[Axis], legend: Legend, choice: AxisChoice) -> list[Panel]:
    lines = [Line(mark) for mark in _polylines(scene, legend)]
    lines += _dots(scene, legend, lines)
    if len(lines) > MAX_LINES:
        return []
    return [_panel(plot, scene, axes, legend, choice) for plot in _plots(lines, scene, axes)]


def _dots(scene: Scene, legend: Legend, lines: list[Line]) -> list[Line]:
    """Markers that a legend names and no line joins, one over each place."""
    swatches = [key.swatch.box for key in legend.keys]
    drawn = {legend.key_for(line.mark, line=True) for line in lines}
    series: dict[Key, dict[XY, Mark]] = {}
    for mark in scene.marks if legend.keys else ():
        is_dot = mark.is_round and mark.box.width < 2 * scene.em
        is_dot = is_dot and not any(swatch.overlap(mark.box) for swatch in swatches)
        if is_dot and (key := legend.key_for(mark)) and key not in drawn:
            series.setdefault(key, {})[mark.box.centre] = mark
    return [
        Line(Mark(bounds(nodes), nodes, nodes, stroke=dots[nodes[0]].colour), form="dot")
        for dots in series.values()
        if len(nodes := tuple(sorted(dots))) > 2
        and all(b[0] - a[0] > scene.em for a, b in pairwise(nodes))
    ]


def _polylines(scene: Scene, legend: Legend) -> list[Mark]:
    """Strokes that run from left to right and are not level, with their pieces joined."""
    swatches = {key.swatch for key in legend.keys}
    chains: list[Mark] = []
    ends: dict[tuple[Colour, int, int], int] = {}
    for mark in scene.marks:
        nodes = mark.nodes if mark.nodes[0] < mark.nodes[-1] else mark.nodes[::-1]
        rightwards = all(b[0] > a[0] - 0.01 for a, b in pairwise(nodes)) and mark.box.width > 0.5
        if not mark.stroke or is_white(mark.stroke) or not rightwards or mark in swatches:
            continue
        start, end = ((mark.stroke, round(x * 5), round(y * 5)) for x, y in (nodes[0], nodes[-1]))
        at = ends.pop(start, len(chains))
        if at < len(chains):
            nodes = chains[at].nodes + nodes[1:]
            chains[at] = replace(chains[at], nodes=nodes, box=bounds(nodes))
        else:
            chains.append(replace(mark, nodes=nodes))
        ends[end] = at
    return [mark for mark in chains if _is_data(mark, scene.em)]


def _is_data(mark: Mark, em: float) -> bool:
    slopes = [b[0] - a[0] > 0.2 and abs(b[1] - a[1]) > 0.05 for a, b in pairwise(mark.nodes)]
    steps = [b[0] - a[0] < 0.01 and abs(b[1] - a[1]) > 1 for a, b in pairwise(mark.nodes)]
    long_enough = mark.box.width > 3 * em and len(mark.nodes) <= MAX_VERTICES
    return (
        long_enough and mark.box.height > 0.03 * em and any(slopes) and sum(steps) <= len(steps) / 4
    )


def _plots(lines: list[Line], scene: Scene, axes: list[Axis]) -> list[list[Line]]:
    """Lines belong together if they overlap from left to right with no axis between them."""
    plots: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.mark.box.width):
        box = line.mark.box
        home = (p for p in plots if _together(_box(p), box, scene, axes))
        if plot := next(home, None):
            plot.append(line)
        else:
            plots.append([line])
    return sorted(plots, key=lambda plot: (round(_box(plot).y1 / 100), _box(plot).x0))


def _together(one: Rect, other: Rect, scene: Scene, axes: list[Axis]) -> bool:
    if min(one.x1, other.x1) <= max(one.x0, other.x0):
        return False
    between = Rect(one.x0 - scene.em, min(one.y1, other.y1), one.x1, max(one.y0, other.y0))
    if not between.height:
        return True
    own, others = axes_of(one, False, axes), axes_of(other, False, axes)
    if own or others:
        return own == others
    return not any(
        rule.width > 0.8 * one.width and between.holds_centre_of(rule) for rule in scene.rules
    )


def _box(plot: list[Line]) -> Rect:
    return Rect.around(line.mark.box for line in plot)


def _panel(
    plot: list[Line], scene: Scene, axes: list[Axis], legend: Legend, choice: AxisChoice
) -> Panel:
    box = _box(plot)
    own = axes_of(box, False, axes)
    ticks = {tick for axis in axes if own and not axis.flat for tick in axis.ticks}
    for lines in [[line] for line in plot] if own[1:] else [plot]:
        key = legend.key_for(lines[0].mark, line=True)
        agreeing = partial(_agreeing, lines, scene, ticks)
        axis = choice.axis(own, key.name.text if key else "", lines[0].colour, agreeing)
        _set_values(lines, scene, ticks, axis)
    taken = ticks | {label for line in plot for label in line.labels.values()}
    keys = {line for key in legend.keys for line in key.name.parts}
    xs = [x for line in plot for x, _ in line.mark.nodes]
    printed = {x for line in plot for x, _ in line.labels}
    places = named_places(xs, printed, box, [t for t in scene.labels if t not in taken | keys])
    taken |= lines_of(places.values())
    names = _names(
        plot, legend, [t for t in scene.labels if t not in taken | keys and scene.is_name(t)]
    )
    values = [
        replace(value, own_scale=len(own) > 1 or bool(own and not line.axis))
        for line, name in names.items()
        for value in _values(line, name.text if name else "", places, scene)
    ]
    if len(values) > 1 and len({value.name for value in values}) == len(values):
        return Panel(plot[0].form, box, values, taken | lines_of(names.values()))
    if not any(line.axis or line.labels for line in plot):
        reason = why.TWO_AXES if own[1:] else why.CONTRADICTED if own else why.NO_SCALE
    else:
        reason = why.NO_SERIES if places else why.NO_CATEGORIES
    return Panel(plot[0].form, box, no_data=reason)


def _values(line: Line, series: str, places: dict[float, Label], scene: Scene) -> list[Value]:
    values, axis = [], line.axis
    for x, y in line.mark.nodes:
        name, label = places.get(place_of(x)), line.labels.get((x, y))
        dot = Rect(x, y, x, y).padded(scene.em / 2)
        if name and label:
            box = Rect.around([dot, label.box])
            values.append(Value.of(series, name.text, scene.amounts[label], box))
        elif name and axis and line.mark.box.padded(0.5).holds_centre_of(dot):
            values.append(Value(series, name.text, axis.rounded(axis.value(-y)), dot, axis.unit))
    return [replace(value, axis=axis) for value in values]


def _set_values(plot: list[Line], scene: Scene, ticks: set[Label], axis: Axis | None) -> None:
    """An axis that the printed numbers contradict is not these lines' own."""
    labels, near = _fitting_labels(plot, scene, ticks, axis)
    inside = [label for label in near if _box(plot).padded(label.size).holds_centre_of(label.box)]
    if axis and len(inside) > 1 and len(labels) < len(inside) / 2:
        labels, axis = _fitting_labels(plot, scene, ticks, None)[0], None
    for line in plot:
        line.axis = axis
        line.labels = {vertex: label for label, (own, vertex) in labels.items() if own is line}


def _agreeing(plot: list[Line], scene: Scene, ticks: set[Label], axis: Axis) -> int:
    return len(_fitting_labels(plot, scene, ticks, axis)[0])


def _fitting_labels(
    plot: list[Line], scene: Scene, ticks: set[Label], axis: Axis | None
) -> tuple[dict[Label, tuple[Line, XY]], set[Label]]:
    """The numbers that agree with the height of their vertex, and all that stand near one."""
    offers = sorted(
        (
            (gap + abs(label.x - x) / 2, label, line, (x, y))
            for label, amount in scene.amounts.items()
            if label not in ticks and not (amount.is_year and label.y > _box(plot).y1 + label.size)
            for line in plot
            for x, y in line.mark.nodes
            if (gap := apart(label.box, Rect(x, y, x, y))) < 1.5 * label.size
            and not _in_other_colour(label, line, plot)
        ),
        key=lambda offer: offer[0],
    )

    def fitting(slope: float, intercept: float) -> dict[Label, tuple[Line, XY]]:
        chosen: dict[Label, tuple[Line, XY]] = {}
        for _, label, line, vertex in offers:
            amount = scene.amounts[label]
            height = axis.value(-vertex[1]) if axis else slope * vertex[1] + intercept
            slack = abs(axis.value(1 - vertex[1]) - height) if axis else abs(slope)
            fits = abs(height - amount.value) <= slack + 0.55 * amount.step
            if fits and label not in chosen and (line, vertex) not in chosen.values():
                chosen[label] = line, vertex
        return chosen

    near = {label for _, label, _, _ in offers}
    if axis:
        best = fitting(0, 0)
    else:
        samples = sorted({(v[1], scene.amounts[t].value) for _, t, _, v in offers[:40]})
        trials = [
            ((b - a) / (y1 - y0), a - y0 * (b - a) / (y1 - y0))
            for (y0, a), (y1, b) in combinations(samples[:5] + samples[5:][-5:], 2)
            if y1 > y0 + 2 and b < a
        ]
        best = max((fitting(*trial) for trial in trials), key=len, default={})
        if len(best) < max(3, 0.8 * len(near)):
            best = {}
    return best, near


def _in_other_colour(label: Label, line: Line, plot: list[Line]) -> bool:
    colour = label.colour
    if colour is None or max(colour) < 0.2 or colour_gap(colour, line.colour) < 0.03:
        return False
    return any(colour_gap(colour, other.colour) < 0.03 for other in plot)


def _names(plot: list[Line], legend: Legend, free: list[Label]) -> dict[Line, Label | None]:
    """Each line that can be named, with its name. A lone line needs none."""
    names: dict[Line, Label | None] = {}
    box = _box(plot)
    for line in plot:
        key = legend.key_for(line.mark, line=True)
        others = [o.colour for o in plot if colour_gap(o.colour, line.colour) > 0.02]
        twins = len(plot) - len(others) > 1
        near = [t for t in free if apart(t.box, box) < (8 if box.x0 < t.x < box.x1 else 4) * t.size]
        if len(plot) == 1:  # the title is often set in the colour of a lone line
            near = [text for text in near if apart(text.box, box) < 1.5 * text.size]
        tinted = [] if twins else text_in_colour(line.colour, others, near)
        if key:
            names[line] = key.name
        elif len(tinted) == 1:
            names[line] = tinted[0]
        elif at_end := _at_end(line, plot, free):
            names[line] = at_end
    if len(plot) == 1:
        return {plot[0]: names.get(plot[0])}
    counts = Counter(name.text for name in names.values() if name)
    return {line: name for line, name in names.items() if name and counts[name.text] == 1}


def _at_end(line: Line, plot: list[Line], free: list[Label]) -> Label | None:
    """The text just after a line's last vertex, if no other line ends as near it."""
    x, y = line.mark.nodes[-1]
    last = line.labels.get((x, y))
    edge = max(x, last.box.x1) if last else x
    for text in blocks((t for t in free if 0 < t.box.x0 - edge < 2 * t.size), gap=0.3):
        off = abs(text.y - y)
        rivals = (abs(text.y - other.mark.nodes[-1][1]) for other in plot if other is not line)
        if off < 0.7 * text.size and not text.angle and all(r > 2 * off + 1 for r in rivals):
            return text
    return None
