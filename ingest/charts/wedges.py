"""Which shapes are the slices of a pie or ring."""

import math
from dataclasses import dataclass
from itertools import pairwise

from ingest.charts.marks import XY, Mark
from store.geometry import Rect

TURN = 2 * math.pi
MAX_SLICES = 40


@dataclass(frozen=True, eq=False)
class Wedge:
    mark: Mark
    centre: XY
    radius: float
    start: float  # radians, clockwise on the page
    sweep: float

    def angle_to(self, box: Rect) -> float:
        """How far round from the middle of the slice a box lies."""
        x, y = box.centre
        angle = math.atan2(y - self.centre[1], x - self.centre[0])
        return abs(_wrapped(angle - self.start - self.sweep / 2))

    def rim(self, share: float = 0.5) -> XY:
        angle = self.start + share * self.sweep
        x, y = self.centre
        return x + self.radius * math.cos(angle), y + self.radius * math.sin(angle)


def find_pies(marks: list[Mark], em: float) -> list[list[Wedge]]:
    """Sets of slices that have one centre and radius, and make a whole turn."""
    filled = {
        tuple(round(edge, 1) for edge in m.box): m for m in marks if m.fill or m.weight > em / 2
    }
    wedges = [w for mark in filled.values() if (w := _wedge(mark)) and w.radius > 1.5 * em]
    pies: list[list[Wedge]] = []
    for wedge in sorted(wedges, key=lambda wedge: -wedge.sweep):
        if pie := next((pie for pie in pies if _same_circle(pie[0], wedge)), None):
            pie.append(wedge)
        else:
            pies.append([wedge])
    return [
        sorted(pie, key=lambda wedge: (wedge.start + TURN / 4 + 0.02) % TURN)
        for pie in pies
        if 1 < len(pie) <= MAX_SLICES and 0.94 < sum(wedge.sweep for wedge in pie) / TURN < 1.01
    ]


def _same_circle(one: Wedge, other: Wedge) -> bool:
    near = math.dist(one.centre, other.centre) < 0.3 * one.radius  # a slice may be pulled out
    return near and abs(one.radius - other.radius) < 0.08 * one.radius


def _wedge(mark: Mark) -> Wedge | None:
    points = [b for a, b in pairwise((mark.outline[-1], *mark.outline)) if math.dist(a, b) > 0.01]
    if not 4 <= len(points) <= 1500 or max(mark.box.width, mark.box.height) < 6:
        return None
    # A ring may be drawn as arcs with a thick pen.
    arc = max(_smooth_stretches(points), key=_length, default=[]) if mark.fill else points
    centre = _centre(arc[0], arc[len(arc) // 3 or 1], arc[-1 - len(arc) // 4]) if arc[3:] else None
    if not centre:
        return None
    radius = math.dist(centre, arc[0])
    if any(abs(math.dist(centre, point) - radius) > 0.03 * radius for point in arc):
        return None
    if any(math.dist(centre, point) > 1.04 * radius for point in points):
        return None
    angles = [math.atan2(y - centre[1], x - centre[0]) for x, y in arc]
    sweep = sum(_wrapped(after - before) for before, after in pairwise(angles))
    radius += 0 if mark.fill else mark.weight / 2
    return Wedge(mark, centre, radius, angles[0] if sweep > 0 else angles[-1], abs(sweep))


def _smooth_stretches(points: list[XY]) -> list[list[XY]]:
    """The outline cut at its corners, less the straight sides. A full circle has none."""
    count = len(points)
    headings = [math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in pairwise([*points, points[0]])]
    corners = [at for at in range(count) if abs(_wrapped(headings[at] - headings[at - 1])) > 0.7]
    ends = pairwise([*corners, corners[0] + count]) if corners else ()
    return [(points + points)[start : end + 1] for start, end in ends if end - start > 2]


def _length(points: list[XY]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(points))


def _centre(a: XY, b: XY, c: XY) -> XY | None:
    bx, by, cx, cy = b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]
    twice = 2 * (bx * cy - by * cx)
    if abs(twice) < 1e-6:
        return None
    to_b, to_c = bx * bx + by * by, cx * cx + cy * cy
    return a[0] + (cy * to_b - by * to_c) / twice, a[1] + (bx * to_c - cx * to_b) / twice


def _wrapped(angle: float) -> float:
    return (angle + math.pi) % TURN - math.pi
