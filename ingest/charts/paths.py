"""A page's painted paths, heard from its display list so that the page is not parsed again."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pymupdf import mupdf

from ingest.layout.canvas import Canvas
from store.geometry import Rect

Colour = tuple[float, float, float]
XY = tuple[float, float]
Segment = tuple[XY, ...]  # a line's two points, or a curve's four

EVERYWHERE = Rect(-1e6, -1e6, 1e6, 1e6)


@dataclass(frozen=True, eq=False)
class Shape:
    box: Rect
    path: Any
    matrix: tuple[float, ...]
    canvas: Canvas  # held, since `path` points into its display list

    @cached_property
    def segments(self) -> list[Segment]:
        """Walked only when asked for, since most of a crowded page is no chart."""
        walker = _Walker(self.matrix)
        mupdf.ll_fz_walk_path(self.path, walker.m_internal, walker.m_internal)
        return walker.segments


@dataclass(frozen=True)
class Path:
    shape: Shape
    window: Rect  # what all its clips leave
    clip: Shape | None  # the innermost
    fill: Colour | None = None
    stroke: Colour | None = None
    opacity: float = 1.0  # of its fill
    weight: float = 0.0
    dashes: str = ""


def painted_paths(canvas: Canvas) -> list[Path]:
    device = _Listener(canvas)
    canvas.play(device, canvas.matrix, canvas.box)
    return device.paths


def on_white(colour: Colour, opacity: float) -> Colour:
    red, green, blue = (1 - opacity * (1 - part) for part in colour)
    return red, green, blue


def cut(box: Rect, window: Rect) -> Rect:
    x0, y0, x1, y1 = window
    return Rect(max(box.x0, x0), max(box.y0, y0), min(box.x1, x1), min(box.y1, y1))


class _Listener(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas
        self.paths: list[Path] = []
        self._clips: list[tuple[Rect, Shape | None]] = [(EVERYWHERE, None)]
        for name in vars(_Listener):
            if not name.startswith("_"):
                getattr(self, f"use_virtual_{name}")()

    def fill_path(self, _: Any, path: Any, even_odd: int, matrix: Any, *paint: Any) -> None:
        if colour := _colour(*paint):
            self.paths.append(
                Path(self._shape(path, matrix), *self._clips[-1], colour, None, paint[2])
            )

    def stroke_path(self, _: Any, path: Any, pen: Any, matrix: Any, *paint: Any) -> None:
        if not (colour := _colour(*paint)):
            return
        shape, last = self._shape(path, matrix), self.paths[-1] if self.paths else None
        is_rim = last and not last.stroke and last.shape.box == shape.box
        if is_rim and last and last.shape.segments == shape.segments:
            drawn = self.paths.pop()
        else:
            drawn = Path(shape, *self._clips[-1])
        scale = math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))
        lengths = (mupdf.floats_getitem(pen.dash_list, at) for at in range(pen.dash_len))
        dashes = " ".join(f"{scale * length:g}" for length in lengths)
        self.paths.append(
            replace(drawn, stroke=colour, weight=scale * pen.linewidth, dashes=dashes)
        )

    def clip_path(self, _: Any, path: Any, even_odd: int, matrix: Any, scissor: Any) -> None:
        shape = self._shape(path, matrix)
        self._clips.append((cut(shape.box, self._clips[-1][0]), shape))

    def clip_text(self, *_: Any) -> None:
        """It has no outline to cut by, but `pop_clip` follows it too."""
        self._clips.append(self._clips[-1])

    clip_stroke_path = clip_stroke_text = clip_image_mask = begin_mask = clip_text

    def pop_clip(self, _: Any) -> None:
        if len(self._clips) > 1:
            self._clips.pop()

    def _shape(self, path: Any, matrix: Any) -> Shape:
        box = mupdf.ll_fz_bound_path(path, None, matrix)
        numbers = matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f
        return Shape(Rect(box.x0, box.y0, box.x1, box.y1), path, numbers, self._canvas)


class _Walker(mupdf.FzPathWalker2):  # type: ignore[misc]
    def __init__(self, matrix: Any) -> None:
        super().__init__()
        self.segments: list[Segment] = []
        self._matrix = matrix
        self._start = self._pen = (0.0, 0.0)
        for name in ("moveto", "lineto", "curveto", "closepath"):
            getattr(self, f"use_virtual_{name}")()

    def moveto(self, _: Any, *place: float) -> None:
        [self._start] = [self._pen] = self._points(place)

    def lineto(self, _: Any, *places: float) -> None:
        self.segments.append((self._pen, *self._points(places)))
        self._pen = self.segments[-1][-1]

    curveto = lineto

    def closepath(self, _: Any) -> None:
        if self._pen != self._start:
            self.segments.append((self._pen, self._start))
            self._pen = self._start

    def _points(self, places: tuple[float, ...]) -> list[XY]:
        a, b, c, d, e, f = self._matrix
        pairs = zip(places[::2], places[1::2], strict=True)
        return [(x * a + y * c + e, x * b + y * d + f) for x, y in pairs]


def _colour(space: Any, parts: Any, opacity: float, rendering: Any) -> Colour | None:
    if not space or not opacity:
        return None
    rgb = mupdf.ll_fz_convert_color(space, parts, mupdf.ll_fz_device_rgb(), None, rendering)
    return on_white(rgb[:3], opacity)
