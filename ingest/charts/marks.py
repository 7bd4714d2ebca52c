"""A page's drawn shapes, flattened to polygons and cut to their clips. Boxes are in points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from ingest.charts.paths import XY as XY
from ingest.charts.paths import Colour as Colour
from ingest.charts.paths import Path, Segment, cut, on_white
from store.geometry import Rect

MAX_SEGMENTS = 5000  # a longer path is a map or a signal trace, with no points to name
MIN_STRIPES = 4
_CURVE_STEPS = (0.25, 0.5, 0.75)


@dataclass(frozen=True, eq=False)
class Mark:
    box: Rect  # the visible part
    outline: tuple[XY, ...]  # with points along its curves
    nodes: tuple[XY, ...]  # only the ends of its segments
    fill: Colour | None = None
    stroke: Colour | None = None
    dashes: str = ""
    weight: float = 0.0  # of its stroke
    opaque: bool = True

    @cached_property
    def is_block(self) -> bool:
        """A filled rectangle, perhaps with round corners."""
        if self.fill is None or len(self.outline) < 4:
            return False
        return self.area >= (0.97 if len(self.outline) < 8 else 0.86) * bounds(self.outline).area

    @cached_property
    def area(self) -> float:
        edges = pairwise((*self.outline, self.outline[0]))
        return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in edges)) / 2

    @property
    def is_round(self) -> bool:
        """A disc or a circle."""
        is_square = abs(self.box.width - self.box.height) < 0.08 * self.box.width
        return is_square and len(self.outline) > 12 and not self.is_block

    @property
    def colour(self) -> Colour:
        """What the eye takes for its colour: a hollow marker has its outline's."""
        if self.fill and not (self.stroke and is_white(self.fill)):
            return self.fill
        return self.stroke or (0.0, 0.0, 0.0)


def block(box: Rect, fill: Colour | None) -> Mark:
    corners = ((box.x0, box.y0), (box.x1, box.y0), (box.x1, box.y1), (box.x0, box.y1))
    return Mark(box, corners, corners, fill)


def bounds(points: tuple[XY, ...]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs), max(ys))


def colour_gap(one: Colour, other: Colour) -> float:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]), abs(one[2] - other[2]))


def same_colour(one: Colour, other: Colour) -> bool:
    return colour_gap(one, other) < 0.025


def is_white(colour: Colour) -> bool:
    return min(colour) > 0.985


def is_grey(colour: Colour) -> bool:
    return max(colour) - min(colour) < 0.06


def without_hatching(painted: list[Path]) -> list[Path]:
    """Hatching is drawn as parallel lines, which a clip cuts to the shape that they fill."""
    paths: list[Path] = []
    for clip, run in groupby(painted, key=lambda path: path.clip):
        first, *_ = inside = list(run)
        if not (clip and _are_stripes(inside)):
            paths += inside
        elif not (paths and math.dist(paths[-1].shape.box, first.window) < 1):  # no fill under it
            colour = first.stroke or first.fill
            paths.append(
                Path(clip, first.window, None, colour and on_white(colour, 0.5), None, 0.5)
            )
    return paths


def _are_stripes(paths: list[Path]) -> bool:
    if len(paths) < MIN_STRIPES or any(len(path.shape.segments) > 2 for path in paths):
        return False
    slants = set()
    for ends in (path.shape.segments[0] for path in paths if path.shape.segments):
        if len(ends) > 2:
            return False
        (x0, y0), (x1, y1) = ends
        slants.add(round(math.degrees(math.atan2(y1 - y0, x1 - x0))) % 180)
    return bool(slants) and max(slants) - min(slants) < 2 and 10 < min(slants) % 90 < 80


def path_marks(path: Path) -> Iterator[Mark]:
    """One mark for each subpath: spreadsheets draw all the bars of a series as one path."""
    if len(path.shape.segments) > MAX_SEGMENTS:
        return
    paint = path.fill, path.stroke, path.dashes, path.weight, path.opacity > 0.95
    for outline, nodes in _subpaths(path.shape.segments):
        box = cut(bounds(tuple(outline)), path.window)
        if box.x0 <= box.x1 + 0.01 and box.y0 <= box.y1 + 0.01:
            yield Mark(box, tuple(outline), tuple(nodes), *paint)


def _subpaths(segments: list[Segment]) -> Iterator[tuple[list[XY], list[XY]]]:
    outline: list[XY] = []
    nodes: list[XY] = []
    for points in segments:
        if not nodes or math.dist(nodes[-1], points[0]) > 0.01 or _is_a_box(outline):
            if nodes:
                yield outline, nodes
            outline, nodes = [points[0]], [points[0]]
        if len(points) > 2:
            outline += [_on_curve(points, t) for t in _CURVE_STEPS]
        outline.append(points[-1])
        nodes.append(points[-1])
    if nodes:
        yield outline, nodes


def _is_a_box(outline: list[XY]) -> bool:
    """It is whole, though the next bar may start from the same corner."""
    return len(outline) == 5 and outline[0] == outline[-1]


def _on_curve(controls: Segment, t: float) -> XY:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = controls
    p, q, r, s = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
    return p * x0 + q * x1 + r * x2 + s * x3, p * y0 + q * y1 + r * y2 + s * y3
