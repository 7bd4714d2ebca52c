"""Panels become one chart: each is named, and each point gets its unit and place on the page."""

from collections import Counter
from dataclasses import replace

from ingest.charts.categories import lines_of
from ingest.charts.labels import Label
from ingest.charts.reading import Panel
from ingest.charts.scene import Scene, apart
from ingest.charts.titles import axis_title, figure_title, panel_title, title_below, unit_in
from language.units import CURRENCIES
from store.elements import Chart, Point
from store.geometry import Box


def assemble(scene: Scene, panels: list[Panel], axis: tuple[float, float] | None) -> Chart | None:
    unread = [panel.box for panel in panels if not panel.points]
    panels = [panel for panel in panels if panel.points]
    used = {label for panel in panels for label in panel.used}
    amounts = scene.amounts
    free = [t for t in scene.labels if t not in used and (t not in amounts or amounts[t].is_year)]
    frames = [_frame(panel) for panel in panels]
    names = _panel_names(frames, unread, free)
    free = [label for label in free if label not in lines_of(names)]
    axis_names = [axis_title(panel.axis, free) if panel.axis else None for panel in panels]
    whole = Box.around(frames)
    top = min([whole.y0 + scene.em / 2, *(name.box.y0 for name in names if name)])
    free = [label for label in free if label not in {*axis_names, *lines_of(axis_names)}]
    titles = figure_title(scene, whole, top, free) or title_below(whole, used, free)
    headings = [text.text for text in titles]
    notes = [t.text for t in free if t.text[0] in "(%" and apart(t.box, whole) < 8 * t.size]
    along_axes = {name.text for name in axis_names if name}
    points = []
    for panel, name, axis_name in zip(panels, names, axis_names, strict=True):
        context = [text.text for text in (axis_name, name) if text] + headings[::-1] + notes
        prefix = [name.text] if name else []
        prefix += [axis_name.text] if axis_name and len(along_axes) > 1 else []
        own = [_placed(point, prefix, scene) for point in _with_units(panel.points, context)]
        # Among named plots, a value with no name for its series says nothing.
        points += [point for point in own if point.series or not any(names)]
    keys = Counter((point.series, point.category) for point in points)
    if len(keys) < len(points):
        return None
    title = " – ".join(dict.fromkeys([*headings, *(along_axes if len(along_axes) == 1 else ())]))
    return Chart(panels[0].form, points, title, axis)


def _frame(panel: Panel) -> Box:
    """A plot up to the top of its axis, which is where its title starts."""
    if not panel.axis or panel.axis.flat:
        return panel.box
    return panel.box._replace(y0=min(panel.box.y0, panel.axis.box.y0))


def _panel_names(frames: list[Box], unread: list[Box], free: list[Label]) -> list[Label | None]:
    """Nothing for a lone plot, nor for a line that is drawn over bars."""
    names = []
    for frame in frames:
        peers = [box for box in unread if box.area > frame.area / 10]
        others = [box for box in frames + peers if not box.overlap(frame) and box is not frame]
        names.append(panel_title(frame, others, free) if others else None)
    return names


def _with_units(points: list[Point], context: list[str]) -> list[Point]:
    """Charts often print the unit on their first number only, or only in a title."""
    printed = {point.unit for point in points if point.unit}
    stated = next(filter(None, map(unit_in, context)), "")
    shared = min(printed) if len(printed) == 1 else "" if printed else stated
    if shared in CURRENCIES and stated and stated != "%":  # "$12" under "in millions"
        whole = stated if shared in stated else f"{shared} {stated}"
        return [replace(point, unit=whole) for point in points]
    if any(char.isalpha() for char in shared) and printed and not all(p.unit for p in points):
        shared = "" if "illion" in shared or "thousand" in shared else shared
    return [replace(p, unit=p.unit or unit_in(p.series) or shared) for p in points]


def _placed(point: Point, prefix: list[str], scene: Scene) -> Point:
    series = ": ".join(filter(None, [*prefix, point.series]))
    return replace(point, series=series, box=scene.on_page(point.box.padded(0.5)))
