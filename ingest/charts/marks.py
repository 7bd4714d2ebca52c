"""A page's drawn shapes, flattened to polygons and cut to their clips. Boxes are in points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

import pymupdf

from store.geometry import Rect

Colour = tuple[float, float, float]
XY = tuple[float, float]
Path = dict[str, Any]  # as PyMuPDF lists it

MAX_PATH_ITEMS = 5000  # a longer path is a map or a signal trace, with no points to name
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


def clipped_paths(page: pymupdf.Page) -> list[tuple[Path, Rect]]:
    """Each painted path with the box that clips it, on the unrotated page."""
    painted: list[tuple[Path, tuple[Path, Rect]]] = []
    clips: list[tuple[Path, Rect]] = [({"level": -1}, Rect(-1e6, -1e6, 1e6, 1e6))]
    for path in page.get_cdrawings(extended=True):
        while clips[-1][0]["level"] >= path["level"]:
            clips.pop()
        if path["type"] == "clip":
            clips.append((path, _cut(Rect(*path["scissor"]), clips[-1][1])))
        elif path["type"] != "group" and len(path["items"]) <= MAX_PATH_ITEMS:
            painted.append((path, clips[-1]))
    paths: list[tuple[Path, Rect]] = []
    for (clip, window), run in groupby(painted, key=lambda entry: entry[1]):
        inside = [path for path, _ in run]
        if "items" not in clip or not _are_stripes(inside):
            paths += ((path, window) for path in inside)
        elif not (paths and math.dist(paths[-1][0]["rect"], window) < 1):  # no fill under them
            colour = inside[0].get("color") or inside[0].get("fill")
            paths.append(({**clip, "rect": window, "fill": colour, "fill_opacity": 0.5}, window))
    return paths


def _are_stripes(paths: list[Path]) -> bool:
    """Hatching is drawn as parallel lines, which a clip cuts to the shape that they fill."""
    if len(paths) < MIN_STRIPES or any(len(path["items"]) > 2 for path in paths):
        return False
    slants = set()
    for kind, *ends in (path["items"][0] for path in paths if path["items"]):
        if kind != "l":
            return False
        (x0, y0), (x1, y1) = ends
        slants.add(round(math.degrees(math.atan2(y1 - y0, x1 - x0))) % 180)
    return bool(slants) and max(slants) - min(slants) < 2 and 10 < min(slants) % 90 < 80


def path_marks(path: Path, clip: Rect, matrix: pymupdf.Matrix) -> Iterator[Mark]:
    """One mark for each subpath: spreadsheets draw all the bars of a series as one path."""
    a, b, c, d, e, f = matrix

    def moved(points: list[XY]) -> tuple[XY, ...]:
        return tuple((x * a + y * c + e, x * b + y * d + f) for x, y in points)

    fill = _on_white(path.get("fill"), path.get("fill_opacity"))
    stroke = _on_white(path.get("color"), path.get("stroke_opacity"))
    if not (fill or stroke):
        return
    dashes = (path.get("dashes") or "").partition("]")[0].strip("[ ")
    weight, opaque = path.get("width") or 0.0, (path.get("fill_opacity") or 1) > 0.95
    window = bounds(moved([(clip.x0, clip.y0), (clip.x1, clip.y1)]))
    for outline, nodes in _subpaths(path["items"]):
        points = moved(outline)
        box = _cut(bounds(points), window)
        if box.x0 <= box.x1 + 0.01 and box.y0 <= box.y1 + 0.01:
            yield Mark(box, points, moved(nodes), fill, stroke, dashes, weight, opaque)


def _subpaths(items: list[Any]) -> Iterator[tuple[list[XY], list[XY]]]:
    outline: list[XY] = []
    nodes: list[XY] = []
    for kind, *points in items:
        if kind in ("re", "qu"):
            if kind == "re":
                x0, y0, x1, y1 = points[0]
                corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)]
            else:
                corners = [points[0][at] for at in (0, 1, 3, 2, 0)]
            yield corners, corners
            continue
        if not nodes or abs(nodes[-1][0] - points[0][0]) + abs(nodes[-1][1] - points[0][1]) > 0.01:
            if nodes:
                yield outline, nodes
            outline, nodes = [points[0]], [points[0]]
        if kind == "c":
            outline += [_on_curve(points, t) for t in _CURVE_STEPS]
        outline.append(points[-1])
        nodes.append(points[-1])
    if nodes:
        yield outline, nodes


def _on_curve(controls: list[XY], t: float) -> XY:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = controls
    p, q, r, s = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
    return p * x0 + q * x1 + r * x2 + s * x3, p * y0 + q * y1 + r * y2 + s * y3


def _on_white(colour: tuple[float, ...] | None, opacity: float | None) -> Colour | None:
    if not colour or opacity == 0:
        return None
    share = 1.0 if opacity is None else opacity
    red, green, blue = (1 - share * (1 - part) for part in (colour * 3)[:3])
    return red, green, blue


def _cut(box: Rect, window: Rect) -> Rect:
    x0, y0, x1, y1 = window
    return Rect(max(box.x0, x0), max(box.y0, y0), min(box.x1, x1), min(box.y1, y1))
