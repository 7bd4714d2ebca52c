"""Read a figure's data with no model. A reading that does not hold together gives no values."""

from dataclasses import replace

from ingest.charts import panels as why
from ingest.charts.areas import read_areas
from ingest.charts.assemble import assemble
from ingest.charts.axes import Axis, extent, find_axes
from ingest.charts.bars import read_bars
from ingest.charts.captioned import read_captioned_numbers, read_gauges
from ingest.charts.categories import lines_of
from ingest.charts.headlines import Headline, read_headlines
from ingest.charts.legends import Legend, find_legend
from ingest.charts.lines import read_lines
from ingest.charts.panels import Panel, Reading
from ingest.charts.pies import read_pies
from ingest.charts.raster import Picture
from ingest.charts.scene import Scene
from ingest.charts.strips import read_strips
from ingest.charts.titles import figure_title, is_sentence
from ingest.charts.twins import twins
from ingest.charts.two_axes import AxisChoice
from ingest.charts.units import unit_in, whole_unit
from ingest.charts.wedges import Wedge, find_pies
from language.units import CURRENCIES
from store.geometry import Rect

EXPLAINED, EXPLAINED_BY_OCR = 0.15, 0.4  # the least share of its numbers that a table must hold


def read_figure(
    scene: Scene, wider: Scene | None = None, picture: Picture | None = None
) -> list[tuple[Scene, Reading]]:
    """One reading, or one for each of the charts that layout took for one figure.

    `wider` also holds the labels round the figure, and `picture` the shapes in its pixels.
    """
    views = [view for view in (scene, wider) if view and len(view.labels) > 1]
    if not views:
        return []
    readings = [(view, _plotted(view, picture)) for view in views]
    view, reading = max(readings, key=lambda each: _worth(each[1]))
    parts = [each for part in twins(view) for each in read_figure(part, None, picture)]
    if len(parts) > 1 and _are_no_worse([part for _, part in parts], reading):
        return parts
    return [(view, reading if reading.values else _unplotted(scene, reading))]


def _worth(reading: Reading) -> tuple[int, bool, int]:
    """More values, then no doubt, then fewer in a bare currency whose scale a note may give."""
    unscaled = sum(value.unit in CURRENCIES for value in reading.values)
    return len(reading.values), not reading.doubt, -unscaled


def _are_no_worse(parts: list[Reading], whole: Reading) -> bool:
    """Plots that share a legend, a unit or their categories are one chart."""
    values = [value for part in parts for value in part.values]
    return (
        all((part.values or part.no_data) and part.form != "infographic" for part in parts)
        and len(values) >= max(1, len(whole.values))
        and sum(bool(v.unit) for v in values) >= sum(bool(v.unit) for v in whole.values)
    )


def _plotted(scene: Scene, picture: Picture | None) -> Reading:
    reading = _read(scene, find_pies(scene.marks, scene.em))
    if picture and not reading.values:
        marks = [mark for mark in picture.marks if scene.box.holds_centre_of(mark.box)]
        pies = [pie for pie in picture.pies if scene.box.holds_centre_of(pie[0].mark.box)]
        traced = _read(replace(scene, marks=marks, raster=True), pies)
        return traced if traced.values or reading.no_data in ("", why.UNKNOWN_FORM) else reading
    return reading


def _read(scene: Scene, pies: list[list[Wedge]]) -> Reading:
    axes, legend, choice = find_axes(scene), find_legend(scene), AxisChoice()

    def against_axes() -> tuple[list[Panel], list[Panel]]:
        return read_bars(scene, axes, legend, choice), read_lines(scene, axes, legend, choice)

    bars, lines = against_axes()
    if choice.settle(axes):
        bars, lines = against_axes()
    panels = [*_best_in_each_place(bars + read_strips(scene)), *lines]
    areas = read_areas(scene, axes, legend)
    # A lone area is only the shading under its line.
    panels += [area for area in areas if not lines or any(v.series for v in area.values)]
    panels += read_pies(scene, pies, legend)
    if not any(panel.values for panel in panels):
        panels = read_gauges(scene) or panels
    main = max(panels, key=lambda panel: panel.box.area, default=None)
    reason = main.no_data if main else ""
    if any(panel.values for panel in panels):
        reading = assemble(scene, panels)
        if _explains_enough(scene, len(reading.values), axes):
            return replace(reading, extent=extent(reading.axes, scene))
        reason = reading.no_data or why.MOSTLY_UNREAD
    # Numbers in a row, with no ticks and no plot, are more often the steps of a list.
    bounds = extent([axis for axis in axes if axis.exact or panels or not axis.flat], scene)
    has_bars = sum(mark.is_block for mark in scene.marks) > 2
    form = main.form if main else "bar" if has_bars else "line"
    if not (bounds or pies or _has_chart_labels(scene, axes, legend, reason)):
        reason = ""
    if not reason and (bounds or any(len(axis.ticks) > 4 and not axis.years for axis in axes)):
        reason = why.UNKNOWN_FORM
    return Reading(form, scene.box, no_data=reason, extent=bounds)


def _has_chart_labels(scene: Scene, axes: list[Axis], legend: Legend, reason: str) -> bool:
    """Any drawing has rectangles and lines. A chart also has years, a legend or its values."""
    has_legend = len(legend.keys) > 1 and not scene.raster
    has_values = len(scene.amounts) > 1 and reason != why.NO_SCALE
    return any(axis.years for axis in axes) or has_legend or has_values


def _best_in_each_place(panels: list[Panel]) -> list[Panel]:
    """Rectangles can be seen either way up, or as parts of a whole; what explains most wins."""
    best: list[Panel] = []
    for panel in sorted(panels, key=lambda panel: -len(panel.values)):
        if not any(panel.box.overlap(other.box) for other in best):
            best.append(panel)
    return sorted(best, key=panels.index)


def _explains_enough(scene: Scene, values: int, axes: list[Axis]) -> bool:
    """A reading that leaves most of a figure's numbers out has probably mistaken its form."""
    ticks = {tick for axis in axes for tick in axis.ticks}
    numbers = [t for t, amount in scene.amounts.items() if t not in ticks and not amount.is_year]
    by_ocr = sum(label.colour is None for label in numbers) > len(numbers) / 2
    return values >= max(1, (EXPLAINED_BY_OCR if by_ocr else EXPLAINED) * len(numbers))


def _unplotted(scene: Scene, unread: Reading) -> Reading:
    """With no plot to read, a figure may still pair numbers with names."""
    if unread.extent:
        return unread
    headlines = read_headlines(scene)
    # A label at a plot that could not be read lacks its year or its series.
    is_dated = any(amount.is_year for amount in scene.amounts.values())
    is_plot = (
        unread.no_data and unread.form != "pie" and (is_dated or unread.no_data != why.NO_SCALE)
    )
    if not is_plot and unread.no_data != why.CONTRADICTED:
        headlines = max(headlines, read_captioned_numbers(scene), key=len)
    by_ocr = any(each.number.colour is None for each in headlines)
    if not headlines or (by_ocr and not _explains_enough(scene, len(headlines), [])):
        return unread
    reading = infographic(scene, headlines)
    # To OCR, a drawing's hatching can pass for one large number.
    is_stray = len(headlines) == 1 and by_ocr and not reading.values[0].unit
    return unread if is_stray else reading


def infographic(scene: Scene, headlines: list[Headline]) -> Reading:
    texts = [text for each in headlines for text in (each.number, *each.texts)]
    whole = Rect.around(text.box for text in texts)
    used = {*texts, *lines_of(texts)}
    free = [label for label in scene.labels if label not in used and label not in scene.amounts]
    titles = figure_title(scene, whole, whole.y0, free)
    titles = [text for text in titles if text.box.x0 < whole.centre[0] or unit_in(text.text)]
    title = " – ".join(text.text for text in titles if text.text[2:] and not is_sentence(text))
    unit = unit_in(title) if "(" in title else ""
    values = [value for each in headlines for value in each.values]
    values = [replace(value, unit=whole_unit(value.unit, unit)) for value in values]
    return Reading("infographic", whole, values, used, title=title)
