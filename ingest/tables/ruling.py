"""The rules and edges of shading among a table's words. They come from pixels, as in a scan."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from ingest.layout.canvas import Canvas, Pixels
from ingest.layout.parts import Line, type_size
from store.geometry import Rect

FAINT = 3  # grey levels: the palest stripe
STRONG = 25  # a dotted rule; the grain of a scan is weaker
SEAM = 3  # it is lighter by less than one in this many parts of the way to white
DOT_GAP = 5  # pixels
MIN_LENGTH = 1.5  # ems
MARGIN = 3  # ems round the words
TYPED_RULE = re.compile(r"[-=_]{5,}")
SAME_FILL = 6  # levels of red, green or blue

Colour = tuple[int, ...]


class Rule(NamedTuple):
    at: float  # its y if it runs across, its x if it runs down
    start: float
    end: float


class Ruling:
    def __init__(self, canvas: Canvas, lines: Sequence[Line]) -> None:
        self._canvas, self._lines, self._em = canvas, lines, type_size(lines)
        self.area = canvas.clipped(Rect.around(ln.box for ln in lines).padded(MARGIN * self._em))
        self._window = canvas.window(self.area)

    def across(self, top: float, bottom: float) -> list[Rule]:
        return _between(self._across, top, bottom)

    def down(self, y: float, left: float, right: float) -> list[float]:
        """Where upright rules cross this height."""
        return [rule.at for rule in _between(self._down, left, right) if rule.start < y < rule.end]

    def cover(self, space: Rect) -> float:
        """The greatest share of its width that the rules at one height in it cover."""
        lengths: dict[float, float] = defaultdict(float)
        for rule in self.across(space.y0, space.y1):
            lengths[rule.at] += max(0, min(rule.end, space.x1) - max(rule.start, space.x0))
        return max(lengths.values(), default=0) / max(space.width, 1)

    def fill(self, box: Rect) -> Colour:
        """The colour that some words stand on."""
        part = self._canvas.pixels[self._canvas.window(box.padded(1))]
        rim = np.concatenate([part[:1], part[-1:]]).reshape(-1, 3)
        return tuple(np.sort(rim, axis=0)[len(rim) // 2].tolist()) if rim.size else (255,) * 3

    @cached_property
    def _across(self) -> list[Rule]:
        rows, columns = self._window
        return self._rules(self._grey, self._words, rows.start, columns.start)

    @cached_property
    def _down(self) -> list[Rule]:
        rows, columns = self._window
        grey, words = cv2.transpose(self._grey), self._words.T
        return self._rules(grey, words, columns.start, rows.start)

    @cached_property
    def _grey(self) -> Pixels:
        """Without the hairlines of paper that show where two patches of one shade meet."""
        grey = self._canvas.grey[self._window]
        closed = cv2.morphologyEx(grey, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        return np.where(grey - closed <= (255 - closed) // SEAM, closed, grey)

    @cached_property
    def _words(self) -> Pixels:
        covered = np.zeros(self._canvas.grey.shape, bool)
        for line in self._lines:
            # OCR's boxes are roomy, and may take in a rule.
            margin = -0.08 * line.size if line.scanned else 0.5
            for token in (token for token in line.tokens if not TYPED_RULE.fullmatch(token.text)):
                covered[self._canvas.window(token.box.padded(margin))] = True
        return covered[self._window]

    def _rules(self, grey: Pixels, words: Pixels, first: int, offset: int) -> list[Rule]:
        scale = self._canvas.scale
        if min(grey.shape) < 3:
            return []
        found = (
            run
            for step in (cv2.subtract(grey[2:], grey[:-2]), cv2.subtract(grey[:-2], grey[2:]))
            for run in _runs(step, words[1:-1], MIN_LENGTH * self._em * scale)
        )
        return sorted(
            {
                Rule((first + at + 1.5) / scale, (offset + start) / scale, (offset + end) / scale)
                for at, start, end in found
            }
        )


def same_fill(a: Colour, b: Colour) -> bool:
    return max(abs(x - y) for x, y in zip(a, b, strict=True)) <= SAME_FILL


def _between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules[bisect_left(rules, (low,)) : bisect_left(rules, (high,))]


def _runs(step: Pixels, words: Pixels, length: float) -> Iterator[tuple[int, int, int]]:
    """Stretches along which the shade changes the same way. Words may touch and hide a part."""
    edge = (step > FAINT) & ~words
    rows = np.flatnonzero(np.count_nonzero(edge, axis=1) >= length)
    if not rows.size:
        return
    dots = ((step[rows] > STRONG) & edge[rows]).astype(np.uint8)
    edge = edge[rows] | (cv2.morphologyEx(dots, cv2.MORPH_CLOSE, np.ones((1, DOT_GAP))) > 0)
    unbroken = np.pad(edge | words[rows], ((0, 0), (1, 1)))
    at, ends = np.nonzero(unbroken[:, 1:] != unbroken[:, :-1])
    at, starts, stops = at[::2], ends[::2], ends[1::2]
    for run in np.flatnonzero(stops - starts >= length):
        seen = np.flatnonzero(edge[at[run], starts[run] : stops[run]]) + starts[run]
        if len(seen) >= length and len(seen) > 0.5 * (seen[-1] - seen[0]):
            yield int(rows[at[run]]), int(seen[0]), int(seen[-1]) + 1
