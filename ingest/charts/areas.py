"""Area charts: how much of each filled shape shows over each named place."""

from itertools import pairwise

from ingest.charts import panels as why
from ingest.charts.axes import Axis, axes_of
from ingest.charts.categories import lines_of
from ingest.charts.labels import Label
from ingest.charts.legends import SHADE, Legend
from ingest.charts.marks import Colour, Mark, colour_gap, is_white, same_colour
from ingest.charts.panels import Panel, Value
from ingest.charts.places import named_places, places_of_years
from ingest.charts.scene import Scene
from store.geometry import Rect

MAX_AREAS = 30
HAIR, THIN = 0.3, 4  # points
Span = tuple[float, float]  # top and bottom

MAY_OVERLAP = "Its two areas are read as stacked, but one may be drawn in front of the other."


def read_areas(scene: Scene, axes: list[Axis], legend: Legend) -> list[Panel]:
    plots: dict[Axis, list[Mark]] = {}
    for mark in scene.marks:
        if _is_area(mark, scene.em) and len(own := axes_of(mark.box, False, axes)) == 1:
            plots.setdefault(own[0], []).append(mark)
    linear = {axis: areas for axis, areas in plots.items() if not axis.log}
    return [_panel(areas[:MAX_AREAS], axis, scene, legend) for axis, areas in linear.items()]


def _is_area(mark: Mark, em: float) -> bool:
    """An outline that runs once to the right and once back, and is no rectangle."""
    if not mark.fill or is_white(mark.fill) or mark.box.width < 3 * em or mark.is_round:
        return False
    if mark.area < em**2:
        return False
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise((*mark.outline, mark.outline[0]))]
    ways = [dx > 0 for dx, _ in steps if abs(dx) > HAIR]
    turns = sum(a != b for a, b in pairwise(ways + ways[:1]))
    return turns == 2 and any(abs(dx) > em / 2 and abs(dy) > HAIR for dx, dy in steps)


def _panel(areas: list[Mark], axis: Axis, scene: Scene, legend: Legend) -> Panel:
    box = Rect.around(area.box for area in areas)
    keys = {area: legend.key_for(area, near=box) for area in areas}
    names = {area: key.name.text for area, key in keys.items() if key}
    if not names and (areas[1:] or box.width < scene.box.width / 2):
        return Panel("area", box, no_data=why.NO_SERIES)
    names = names or {areas[0]: ""}
    used = legend.labels(keys.values())
    texts = [label for label in scene.labels if label not in used and label not in axis.ticks]
    zero = axis.intercept / axis.slope
    plot = box._replace(y1=min(box.y1, zero))
    xs = [x for area in areas for x, _ in area.nodes]
    places = named_places(xs, set(), plot, texts) or places_of_years(xs, plot, texts)
    places = dict({name.text: (x, name) for x, name in places.items()}.values())
    panel = Panel("area", box, used=used | lines_of(places.values()), no_data=why.NO_CATEGORIES)
    for x, name in sorted(places.items(), key=lambda place: place[0]):
        spans = {area: span for area in areas if (span := _span(area, x))}
        bands = _shown(spans)
        if bands is None:
            return Panel("area", box, no_data=why.OVERLAPPING)
        seen = {area: band for area, band in bands.items() if _is_seen(area, x, band, scene)}
        panel.values += _values(x, name, seen, names, axis, box.y1)
        if len(areas) == len(bands) == 2 and bands[areas[0]] != spans[areas[0]]:
            panel.doubt = MAY_OVERLAP
    panel.no_data = "" if panel.values else panel.no_data
    return panel


def _values(
    x: float,
    place: Label,
    bands: dict[Mark, Span],
    names: dict[Mark, str],
    axis: Axis,
    floor: float,
) -> list[Value]:
    values: dict[str, Value] = {}
    for area, (top, bottom) in bands.items():
        if area in names and bottom - top > HAIR:
            high, low = axis.value(-top), axis.value(-bottom)
            stands = bottom > floor - 1 and low > 0  # on an axis that starts above zero
            size = axis.rounded(high if stands else (high - low) * (1 if high + low > 0 else -1))
            box = Rect(x - 2, top, x + 2, bottom)
            value = Value(names[area], place.text, size, box, axis.unit, axis=axis, stacked=True)
            values.setdefault(names[area], value)
    return list(values.values())


def _span(area: Mark, x: float) -> Span | None:
    if not area.box.x0 - 1 < x < area.box.x1 + 1:
        return None
    x = min(max(x, area.box.x0 + HAIR), area.box.x1 - HAIR)
    ys = [
        y0 + (y1 - y0) * (x - x0) / (x1 - x0)
        for (x0, y0), (x1, y1) in pairwise((*area.outline, area.outline[0]))
        if min(x0, x1) <= x < max(x0, x1)
    ]
    is_there = ys and max(ys) - min(ys) > HAIR
    return (max(min(ys), area.box.y0), min(max(ys), area.box.y1)) if is_there else None


def _shown(spans: dict[Mark, Span]) -> dict[Mark, Span] | None:
    """The band that each colour shows. Stacked areas are often all drawn from the base.

    None where one hides another, or cuts it in two: they stand in front, and are not stacked.
    """
    if not any(area.opaque for area in spans):
        return spans
    spans = {area: span for area, span in spans.items() if area.opaque}  # the rest are tints
    bands: dict[Colour, tuple[Mark, Span]] = {}
    for top, bottom in pairwise(sorted({edge for span in spans.values() for edge in span})):
        over = [area for area, (upper, lower) in spans.items() if upper <= top and bottom <= lower]
        if over and bottom - top > HAIR:
            area, (start, end) = bands.get(over[-1].colour, (over[-1], (top, top)))
            if top - end > 1:
                return None
            bands[area.colour] = area, (start, bottom)
    tops = [top for _, (top, _) in bands.values()]
    hidden = [top for area, (top, _) in spans.items() if area.colour not in bands]
    is_stacked = all(any(abs(top - other) < 1 for other in tops) for top in hidden)
    return dict(bands.values()) if is_stacked else None


def _is_seen(area: Mark, x: float, band: Span, scene: Scene) -> bool:
    """Masks and clips can hide what the outlines promise, so the page's pixels must agree."""
    top, bottom = band
    if not scene.colour_at or not area.opaque or bottom - top < THIN:
        return True
    x = min(max(x, area.box.x0 + 1), area.box.x1 - 1)
    shades = [scene.colour_at(x, top + (bottom - top) * step / 10) for step in range(1, 10)]
    seen = min(shades, key=lambda shade: colour_gap(shade, area.colour))  # renders shift colours
    beyond = [scene.colour_at(x, y) for y in (top - THIN, bottom + THIN)]
    fills = sum(same_colour(shade, seen) for shade in shades) >= 7
    runs_on = any(same_colour(shade, seen) for shade in beyond)
    return colour_gap(seen, area.colour) < 2 * SHADE and fills and not runs_on
