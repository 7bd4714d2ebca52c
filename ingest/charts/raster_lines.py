"""Coloured lines traced from pixels, with a vertex over each name on the category axis."""

from collections.abc import Iterator

import cv2
import numpy as np

from ingest.charts.marks import XY, Colour, Mark, bounds
from ingest.charts.scene import Scene, runs
from store.geometry import Rect

MAX_HUES = 8
SAME_HUE = 7  # of 180
VIVID = 60  # of 255, between a pixel's strongest and weakest channel
MAX_WEIGHT = 0.9  # ems
OFF_STRAIGHT = 1.5  # points


def traced_lines(pixels: np.ndarray, pixel: Rect, scene: Scene, bars: list[Mark]) -> list[Mark]:
    """The lines, and the strokes that key them. `pixel` is the place of the first one."""
    if len(scene.amounts) < 3:
        return []
    hue, saturation, value = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV))
    chroma = cv2.multiply(saturation, value, scale=1 / 255)
    large = [bar.box for bar in bars if max(bar.box.width, bar.box.height) > 2.5 * scene.em]
    for box in [
        *(label.box for label in scene.labels),
        *(b for b in large if b.height > scene.em / 2),
    ]:
        x0, y0, x1, y1 = (np.array(box) - pixel[:2] * 2) / pixel.width
        chroma[max(0, int(y0) - 1) : int(y1) + 2, max(0, int(x0) - 1) : int(x1) + 2] = 0
    marks: list[Mark] = []
    for mask in _hues(hue, chroma > VIVID):
        core = pixels[mask & (chroma >= np.percentile(chroma[mask], 70))]
        red, green, blue = np.median(core, axis=0) / 255
        marks += _strokes(mask, (red, green, blue), pixel, scene)
    return marks


def _hues(hue: np.ndarray, vivid: np.ndarray) -> Iterator[np.ndarray]:
    counts = np.bincount(hue[vivid], minlength=180)
    for _ in range(MAX_HUES):
        peak = int(counts.argmax())
        near = abs((np.arange(len(counts)) - peak + 90) % 180 - 90) <= SAME_HUE
        if counts[near].sum() < hue.shape[1] / 2:
            return
        yield vivid & (near & (counts > 0))[hue]
        counts[near] = 0


def _strokes(mask: np.ndarray, colour: Colour, pixel: Rect, scene: Scene) -> Iterator[Mark]:
    bridge = np.ones((round(scene.em / pixel.width) | 1,) * 2, np.uint8)  # where lines cross
    _, parts, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(mask.view(np.uint8), bridge))
    for at, (left, top, width, height, _) in enumerate(boxes[1:50].tolist(), 1):
        window = slice(top, top + height), slice(left, left + width)
        own = mask[window] & (parts[window] == at)
        weights = own.sum(axis=0)
        columns = np.flatnonzero(weights)
        if len(columns) < 3 or np.median(weights[columns]) * pixel.width > MAX_WEIGHT * scene.em:
            continue
        rows = (np.arange(height) @ own)[columns] / weights[columns]
        xs = pixel.x0 + (left + columns + 0.5) * pixel.width
        ys = pixel.y0 + (top + rows + 0.5) * pixel.width
        if xs[-1] - xs[0] < 4.5 * scene.em:
            nodes: tuple[XY, ...] = (xs[0], ys.mean()), (xs[-1], ys.mean())
        else:
            nodes = _vertices(xs, ys, scene)
        if nodes:
            nodes = tuple((float(x), float(y)) for x, y in nodes)
            yield Mark(bounds(nodes), nodes, nodes, stroke=colour)


def _vertices(xs: np.ndarray, ys: np.ndarray, scene: Scene) -> tuple[XY, ...]:
    """None unless the line is straight from name to name: it has readings only there."""
    em = scene.em
    under = [t for t in scene.labels if t.box.y0 > ys.max() and xs[0] - em < t.x < xs[-1] + em]
    rows = (row for row in runs(under, lambda label: label.box.y0, em / 2) if len(row) > 2)
    for row in rows:
        places = np.array(sorted(label.x for label in row))
        if max(abs(places[0] - xs[0]), abs(places[-1] - xs[-1])) > em:
            continue
        # Each column is a blend of the two vertices on either side of it.
        blend = np.array([np.interp(xs, places, unit) for unit in np.eye(len(places))]).T
        heights = np.linalg.lstsq(blend, ys, rcond=None)[0]
        if np.percentile(abs(blend @ heights - ys), 90) < OFF_STRAIGHT and blend.sum(0).min() > 2:
            return tuple(zip(places, heights, strict=True))
    return ()
