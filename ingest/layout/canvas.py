"""A page turned upright, in points, with its pixels. All layout work happens in this frame."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from store.geometry import Box, Rect
from store.pictures import RENDER_DPI

Pixels = NDArray[Any]

MAX_RENDER_PIXELS = 9_000_000  # A2 at 150 DPI; larger pages are scaled down to this
MAX_RENDER_SIDE = 16_000
CONTRAST = 14  # grey levels between neighbouring pixels that a reader can see


class Canvas:
    def __init__(self, drawing: pymupdf.DisplayList, angle: float = 0.0) -> None:
        """`angle` is in degrees clockwise, and brings what the viewer shows upright."""
        self.drawing, self.angle, self.shown = drawing, angle, drawing.rect
        frame = self.shown * pymupdf.Matrix(angle)
        self.matrix = pymupdf.Matrix(angle) * pymupdf.Matrix(1, 0, 0, 1, -frame.x0, -frame.y0)
        self.box = Rect(0.0, 0.0, frame.width, frame.height)
        self.scale = _affordable(RENDER_DPI / 72, self.box)
        fractions = pymupdf.Matrix(1 / self.shown.width, 1 / self.shown.height)
        self._back = tuple(~self.matrix * fractions)

    @property
    def turn(self) -> int:
        return round(self.angle / 90) % 4 * 90

    def to_viewer(self, box: Rect) -> Box:
        a, b, c, d, e, f = self._back
        ax, cy, bx, dy = (
            (a * box.x0, a * box.x1),
            (c * box.y0, c * box.y1),
            (b * box.x0, b * box.x1),
            (d * box.y0, d * box.y1),
        )
        return Box(
            min(ax) + min(cy) + e,
            min(bx) + min(dy) + f,
            max(ax) + max(cy) + e,
            max(bx) + max(dy) + f,
        ).on_page()

    def from_viewer(self, box: Box) -> Rect:
        return Rect(*(pymupdf.Rect(box) * ~pymupdf.Matrix(self._back)))

    def render(self, box: Rect, scale: float) -> Pixels:
        zoom = _affordable(scale, box)
        matrix = self.matrix * pymupdf.Matrix(1, 0, 0, 1, -box.x0, -box.y0)
        width, height = (max(1, math.ceil(side * zoom - 0.01)) for side in (box.width, box.height))
        # Not a pymupdf.Pixmap: that has separations, so the page would be drawn through CMYK.
        pixmap = mupdf.fz_new_pixmap(mupdf.fz_device_rgb(), width, height, mupdf.FzSeparations(), 0)
        mupdf.fz_clear_pixmap_with_value(pixmap, 255)
        device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap)
        self.play(device, matrix * pymupdf.Matrix(zoom, zoom), Rect(0, 0, width, height))
        samples = bytes(mupdf.fz_pixmap_samples_memoryview(pixmap))
        return np.frombuffer(samples, np.uint8).reshape(height, width, 3)

    def text_page(self, flags: int) -> pymupdf.TextPage:
        page = mupdf.FzStextPage(mupdf.FzRect(*self.box))
        device = mupdf.fz_new_stext_device(page, mupdf.FzStextOptions(flags))
        self.play(device, self.matrix, self.box)
        return pymupdf.TextPage(page)

    def play(self, device: Any, matrix: pymupdf.Matrix, area: Rect) -> None:
        mupdf.fz_run_display_list(
            self.drawing.this,
            device,
            mupdf.FzMatrix(*matrix),
            mupdf.FzRect(*area),
            mupdf.FzCookie(),
        )
        mupdf.fz_close_device(device)

    @cached_property
    def pixels(self) -> Pixels:
        return self.render(self.box, self.scale)

    @cached_property
    def grey(self) -> Pixels:
        grey: Pixels = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)
        return grey

    @cached_property
    def edges(self) -> Pixels:
        """1 wherever the shade changes visibly: glyphs, rules, the rims of fills."""
        change = cv2.morphologyEx(self.grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        edges: Pixels = cv2.threshold(change, CONTRAST, 1, cv2.THRESH_BINARY)[1]
        return edges

    def window(self, box: Rect) -> tuple[slice, slice]:
        """The rows and columns of the page's pixels that a box covers."""
        x0, y0, x1, y1 = (max(0, int(edge * self.scale)) for edge in box)
        return slice(y0, y1 + 1), slice(x0, x1 + 1)

    def edges_outside(self, boxes: Sequence[Rect]) -> Pixels:
        rest = self.edges.copy()
        for box in boxes:
            rest[self.window(box.padded(1))] = 0
        return rest

    def clipped(self, box: Rect) -> Rect:
        return Rect(
            max(box.x0, 0), max(box.y0, 0), min(box.x1, self.box.x1), min(box.y1, self.box.y1)
        )


def _affordable(scale: float, box: Rect) -> float:
    by_area = math.sqrt(MAX_RENDER_PIXELS / max(box.area, 1))
    return min(scale, by_area, MAX_RENDER_SIDE / max(box.width, box.height, 1))
