"""Bars, swatches and slices traced from pixels."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

import cv2
import numpy as np

from ingest.charts.marks import Colour, Mark, block
from ingest.charts.raster_lines import traced_lines
from ingest.charts.scene import Scene
from ingest.charts.wedges import TURN, Wedge
from ingest.layout.canvas import Canvas
from store.geometry import Rect

MAX_COLOURS = 14  # charts are drawn in a few flat colours; photographs are not
_SAME = 14  # of 255: what JPEG does to a flat colour
_RAYS = 720
MIN_FLAT = 0.3  # of the pixels; a photograph has fewer
MIN_SIDE = 20  # pixels


class Picture:
    """A figure's pixels. They are traced only if its paths give no data, and then only once."""

    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        rows, columns = canvas.window(scene.box)
        self.pixels = np.ascontiguousarray(canvas.pixels[rows, columns])
        self.scene, self.left, self.top = scene, columns.start, rows.start
        self.scale = 1 / canvas.scale  # points to a pixel

    def box(self, x: float, y: float, width: float, height: float) -> Rect:
        x, y = x + self.left, y + self.top
        return Rect(*(float(self.scale * edge) for edge in (x, y, x + width, y + height)))

    @cached_property
    def masks(self) -> dict[Colour, np.ndarray]:
        """Where each flat colour is, the background left out."""
        return dict(_flat_colours(self.pixels)) if min(self.pixels.shape[:2]) >= MIN_SIDE else {}

    @cached_property
    def marks(self) -> list[Mark]:
        blocks = list(_rectangles(self, self.scene))
        return blocks + traced_lines(self.pixels, self.box(0, 0, 1, 1), self.scene, blocks)

    @cached_property
    def pies(self) -> list[list[Wedge]]:
        return list(_pies(self))


def _flat_colours(pixels: np.ndarray) -> Iterator[tuple[Colour, np.ndarray]]:
    edges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    places = np.flatnonzero(cv2.inRange(edges, (0, 0, 0), (6, 6, 6)))[::5]
    flat = pixels.reshape(-1, 3)[places].astype(np.int32)
    if 5 * len(flat) < MIN_FLAT * pixels.shape[0] * pixels.shape[1]:
        return
    total, least = len(flat), max(12, len(flat) // 3000)
    background = np.median(np.concatenate([*pixels[[0, -1]], pixels[:, 0], pixels[:, -1]]), axis=0)
    for _ in range(MAX_COLOURS):
        codes = (flat >> 3) @ np.array([1024, 32, 1])
        counts = np.bincount(codes, minlength=1)
        if counts.max() < least:
            return
        colour = np.median(flat[codes == counts.argmax()], axis=0)
        flat = flat[
            np.logical_or.reduce([abs(flat[:, at] - colour[at]) > _SAME for at in range(3)])
        ]
        is_panel = colour.min() > 220 and counts.max() > total / 3  # a tint behind the plot
        if np.abs(colour - background).max() > _SAME and colour.min() < 250 and not is_panel:
            mask = cv2.inRange(pixels, colour - _SAME, colour + _SAME)
            # Opening drops rules and the fringes of letters; closing heals grid lines.
            for step in (cv2.MORPH_OPEN, cv2.MORPH_CLOSE):
                mask = cv2.morphologyEx(mask, step, np.ones((3, 3), np.uint8))
            yield (colour[0] / 255, colour[1] / 255, colour[2] / 255), mask


def _rectangles(picture: Picture, scene: Scene) -> Iterator[Mark]:
    for colour, mask in picture.masks.items():
        for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][:500]:
            x, y, width, height = cv2.boundingRect(contour)
            hull = cv2.contourArea(cv2.convexHull(contour)) / max(1, (width - 1) * (height - 1))
            box = picture.box(x - 0.5, y - 0.5, width + 1, height + 1)
            is_small = max(box.width, box.height) < 1.5 * scene.em  # a round swatch will do
            if hull < (0.7 if is_small else 0.93) or min(width, height) < 4:
                continue
            if not any(label.box.overlap(box) > 0.8 * box.area for label in scene.labels):
                yield block(box, colour)


def _pies(picture: Picture) -> Iterator[list[Wedge]]:
    if len(picture.masks) < 2:
        return
    painted = np.maximum.reduce(list(picture.masks.values()))
    painted = cv2.morphologyEx(painted, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    for contour in cv2.findContours(painted, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), radius = cv2.minEnclosingCircle(contour)
        is_round = cv2.contourArea(cv2.convexHull(contour)) > 0.47 * TURN * radius**2
        if radius > 30 and is_round and len(pie := _slices(picture, x, y, radius)) > 1:
            yield pie


def _slices(picture: Picture, x: float, y: float, radius: float) -> list[Wedge]:
    """The stretches of one colour just inside the rim."""
    angles = np.arange(_RAYS) * TURN / _RAYS
    reach = radius * np.array([[0.84], [0.89], [0.94]])
    masks = np.array(list(picture.masks.values()))
    rows = np.clip(y + reach * np.sin(angles), 0, masks.shape[1] - 1).astype(int)
    columns = np.clip(x + reach * np.cos(angles), 0, masks.shape[2] - 1).astype(int)
    votes = masks[:, rows, columns].sum(axis=1)
    seen = [(ray, votes[:, ray].argmax()) for ray in range(_RAYS) if votes[:, ray].any()]
    starts = [next(run) for _, run in groupby(seen, key=lambda ray: ray[1])]
    if len(seen) < 0.85 * _RAYS:
        return []
    if starts[0][1] == starts[-1][1]:
        starts = starts[1:]
    centre = picture.box(x, y, 0, 0).centre
    wedges = []
    for (start, colour), (end, _) in zip(starts, starts[1:] + starts[:1], strict=True):
        rays = np.arange(start, start + (end - start) % _RAYS + 1) % _RAYS
        xs, ys = [x, *columns[-1, rays]], [y, *rows[-1, rays]]
        box = picture.box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        mark = Mark(Rect(*map(float, box)), (), (), list(picture.masks)[colour])
        sweep = (len(rays) - 1) * TURN / _RAYS
        wedges.append(Wedge(mark, centre, radius * picture.scale, start * TURN / _RAYS, sweep))
    return wedges
