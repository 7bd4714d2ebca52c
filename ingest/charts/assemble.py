"""Panels become one reading: each is named, and each value gets its unit."""

import re
from collections import Counter
from dataclasses import replace

from ingest.charts.amounts import adds_up, name_and_amounts, read_amount
from ingest.charts.categories import lines_of
from ingest.charts.labels import Label
from ingest.charts.panels import SAME_NAMES, Panel, Reading, Value
from ingest.charts.scene import Scene, apart
from ingest.charts.titles import figure_title, panel_title, title_aside, title_below
from ingest.charts.units import is_unit, unit_in, whole_unit
from ingest.layout.parts import shared_width
from language.text import terms
from store.geometry import Rect

_HIGH_END = re.compile(r"(?i)\b(?:high|upper|max)\w*[ -](?:end|estimate|range|bound|case)")
_LOW_END = re.compile(r"(?i)\b(?:low|min)\w*[ -](?:end|estimate|range|bound|case)")


def assemble(scene: Scene, panels: list[Panel]) -> Reading:
    unread = [panel.box for panel in panels if not panel.values]
    panels = _with_lines_over_bars([panel for panel in panels if panel.values])
    axes = list(dict.fromkeys(axis for panel in panels for axis in panel.axes))
    axis_titles = [axis.title for axis in axes if axis.title]
    used = {label for panel in panels for label in panel.used} | lines_of(axis_titles)
    used |= {*axis_titles, *(tick for axis in axes for tick in axis.ticks)}
    free = [label for label in scene.labels if label not in used and scene.is_name(label)]
    frames = [_frame(panel) for panel in panels]
    names = _panel_names(frames, unread, free)
    free = [label for label in free if label not in lines_of(names)]
    whole = Rect.around(frames)
    top = min([whole.y0 + scene.em / 2, *(name.box.y0 for name in names if name)])
    titles = (
        title_aside(scene, whole, free) if panels[0].form == "pie" and len(panels) == 1 else []
    ) or (figure_title(scene, whole, top, free) or title_below(whole, used, free))
    headings = [text.text for text in titles]
    notes = [
        t
        for t in free
        if (t.text[0] in "(%" or is_unit(t.text)) and apart(t.box, whole) < 8 * t.size
    ]
    along_axes = {title.text for title in axis_titles}
    values: list[Value] = []
    for panel, name in zip(panels, names, strict=True):
        near = [note.text for note in sorted(notes, key=lambda t: apart(t.box, panel.box))]
        # Of several plots, each may have a unit line of its own.
        context = [name.text, *near, *headings[::-1]] if name else [*headings[::-1], *near]
        own = _with_units(_with_upper_bounds(panel.values), context, scene)
        own = [_named(value, name, len(along_axes) > 1) for value in own]
        # Among named plots, a value with no name for its series says nothing.
        values += [value for value in own if value.series or not any(names)]
    if max(Counter(value.name for value in values).values(), default=2) > 1:
        return Reading(panels[0].form, whole, no_data=SAME_NAMES)
    title = " – ".join(dict.fromkeys([*headings, *(along_axes if len(along_axes) == 1 else ())]))
    doubt = next((panel.doubt for panel in panels if panel.doubt), "")
    return Reading(panels[0].form, whole, values, used | lines_of(names), "", doubt, title)


def _with_lines_over_bars(panels: list[Panel]) -> list[Panel]:
    """Such a line might be a target, a share or a total, so it needs a name and its own unit."""
    kept = []
    for panel in panels:
        bars = [
            other.box
            for other in panels
            if panel.form in ("line", "dot") and other.form == "bar"
            if other.box.overlap(panel.box) or not other.used.isdisjoint(panel.used)
            if shared_width(other.box, panel.box) > 0
        ]
        if bars:
            named = [
                v for v in panel.values if v.series or (v.own_scale and v.axis and v.axis.title)
            ]
            values = [replace(v, own_scale=v.own_scale or not v.axis) for v in named]
            panel = replace(panel, box=Rect.around([panel.box, *bars]), values=values)
        kept += [panel] if panel.values else []
    return kept


def _frame(panel: Panel) -> Rect:
    """A plot up to the top of its axis, which is where its title starts."""
    tops = [axis.box.y0 for axis in panel.axes if not axis.flat]
    return panel.box._replace(y0=min([panel.box.y0, *tops]))


def _panel_names(frames: list[Rect], unread: list[Rect], free: list[Label]) -> list[Label | None]:
    """Nothing for a lone plot, nor for a line that is drawn over bars."""
    names = []
    for frame in frames:
        peers = [box for box in unread if box.area > frame.area / 10]
        others = [box for box in frames + peers if not box.overlap(frame) and box is not frame]
        names.append(panel_title(frame, others, free) if others else None)
    return names


def _named(value: Value, panel: Label | None, several_axes: bool) -> Value:
    """An axis's title is part of a series' name where it tells the series apart."""
    axis = value.axis.title if value.axis and several_axes else None
    if axis and value.series:
        is_repeated = value.own_scale and set(terms(value.series)) & set(terms(axis.text))
        axis = None if is_repeated or is_unit(axis.text) else axis
    path = [text.text for text in (panel, axis) if text]
    return replace(value, series=": ".join(filter(None, [*path, value.series])))


def _with_upper_bounds(values: list[Value]) -> list[Value]:
    """The high end of a range is drawn stacked on its low end, but its value takes that in."""
    lows = {v.category: v.value for v in values if v.stacked and _LOW_END.search(v.series)}
    return [
        replace(v, value=v.axis.rounded(v.value + lows[v.category]))
        if v.axis and not v.printed and v.category in lows and _HIGH_END.search(v.series)
        else v
        for v in values
    ]


def _with_units(values: list[Value], context: list[str], scene: Scene) -> list[Value]:
    """Charts often print the unit on their first number only, or only in a title."""
    titled = next(filter(None, map(unit_in, context)), "") or _unit_of_headline(values, scene)
    result = []
    for value in values:
        fellows = [
            v for v in values if v.series == value.series or not (v.own_scale or value.own_scale)
        ]
        printed = {v.unit for v in fellows if v.unit}
        stated = unit_in(value.series)
        if not stated and value.axis and value.axis.title:
            stated = unit_in(value.axis.title.text)
        if not stated and not value.own_scale:
            stated = titled
        result.append(replace(value, unit=_unit(value.unit, printed, stated)))
    return result


def _unit(own: str, printed: set[str], stated: str) -> str:
    if own or not printed:
        return whole_unit(own, stated)
    shared = read_amount(f"1 {min(printed)}") or read_amount(f"{min(printed)}1")
    # Beside "1.2M", a bare "800" is no number of millions.
    return (
        whole_unit(min(printed), stated)
        if len(printed) == 1 and shared and shared.scale == 1
        else ""
    )


def _unit_of_headline(values: list[Value], scene: Scene) -> str:
    """A headline that repeats one of the values, or their sum, tells their unit and scale."""
    parts = [amount for value in values if (amount := read_amount(value.printed))]
    parts = [part for part in parts if part.scale == 1 and part.symbol != "%"]
    for label in scene.labels + scene.above if parts[1:] else ():
        for stated in name_and_amounts(label.text)[1]:
            bare = replace(stated, value=abs(stated.value), scale=1)
            is_repeated = stated.step < 1 and any(part.value == bare.value for part in parts)
            if stated.unit not in ("", "%", parts[0].unit) and (
                is_repeated or adds_up(parts, bare)
            ):
                return stated.unit
    return ""
