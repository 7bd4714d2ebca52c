"""Which rectangles are bars, and how they stack. All in the frame of `along`."""

import math
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from ingest.charts.amounts import Amount
from ingest.charts.axes import Axis
from ingest.charts.labels import Label
from ingest.charts.marks import Colour, Mark, block, is_white
from ingest.charts.scene import along, runs
from store.geometry import Rect

MAX_BARS = 400
MAX_LANES = 60  # more are the parts of a drawing
_UNEVEN = 0.025  # how much bars that are drawn by hand may differ in thickness
_SEAM = 2.0  # points of white that may part the segments of a stack


@dataclass(eq=False)
class Bar:
    mark: Mark
    span: Rect
    label: Label | None = None
    amount: Amount | None = None
    measured: float | None = None
    axis: Axis | None = None
    own_scale: bool = False  # the other bars of its plot are drawn to another
    off_axis: bool = False  # its number is far from what its axis says
    parts: tuple["Bar", ...] = ()  # the segments of a stack that is taken as one bar
    step: int = 0  # in a waterfall, 1 if it rises and -1 if it falls

    @property
    def colour(self) -> Colour:
        return self.mark.colour


@dataclass(eq=False)
class Stack:
    """Bars laid end to end; often only one."""

    bars: list[Bar]
    span: Rect

    @property
    def middle(self) -> float:
        return self.span.centre[1]


@dataclass(eq=False)
class Lane:
    """Stacks side by side, in order: the bars of one plot."""

    stacks: list[Stack]
    flat: bool

    @property
    def bars(self) -> list[Bar]:
        return [bar for stack in self.stacks for bar in stack.bars]

    @property
    def span(self) -> Rect:
        return Rect.around(stack.span for stack in self.stacks)

    @property
    def box(self) -> Rect:
        return Rect.around(bar.mark.box for bar in self.bars)

    @property
    def stacked(self) -> bool:
        return any(len(stack.bars) > 1 for stack in self.stacks)

    @property
    def base(self) -> float:
        """The line on which most bars start or end."""
        edges = [edge for bar in self.bars for edge in (bar.span.x0, bar.span.x1)]
        commonest = max(runs(edges, float, 0.5), key=len)
        return median(commonest)

    @property
    def looks_like_a_plot(self) -> bool:
        base = self.base
        lengths = {round(s.span.width) for s in self.stacks if abs(s.span.x0 - base) < 1}
        return len(lengths) > 2

    def whole_stacks(self) -> "Lane":
        """Each stack as one bar, for charts that print only totals."""
        stacks = []
        for stack in self.stacks:
            mark = block(Rect.around(bar.mark.box for bar in stack.bars), stack.bars[0].colour)
            stacks.append(Stack([Bar(mark, stack.span, parts=tuple(stack.bars))], stack.span))
        return Lane(stacks, self.flat)

    def waterfall(self) -> "Lane | None":
        """The stacks as totals and steps, if each that floats starts where the last one ended."""
        lane = self.whole_stacks()
        first, *rest = lane.bars
        base, level = first.span.x0, first.span.x1
        for bar in rest:
            low, high = bar.span.x0, bar.span.x1
            if abs(low - base) < _SEAM:
                level = high
            elif min(abs(low - level), abs(high - level)) < _SEAM:
                bar.step = 1 if abs(low - level) < abs(high - level) else -1
                level = high if bar.step > 0 else low
            else:
                return None
        return lane if len(rest) > 1 and any(bar.step for bar in rest) else None

    def of_colour(self, bars: list[Bar]) -> "Lane":
        return Lane([stack for stack in self.stacks if stack.bars[0] in bars], self.flat)

    def cut(self, places: list[float]) -> list["Lane"]:
        parts: dict[int, list[Stack]] = {}
        for stack in self.stacks:
            parts.setdefault(sum(stack.middle > place for place in places), []).append(stack)
        return [Lane(stacks, self.flat) for stacks in parts.values()]

    def wide_gaps(self) -> list[float]:
        gaps = [(b.span.y0 - a.span.y1, b.span.y0) for a, b in pairwise(self.stacks)]
        widest = max((gap for gap, _ in gaps), default=0.0)
        return [place for gap, place in gaps if gap > 0.75 * widest]


def find_lanes(marks: list[Mark], flat: bool, walls: list[Rect], traced: bool) -> list[Lane]:
    """Sets of rectangles of one thickness that stand in line, with no wall between them."""
    slack = 1.3 if traced else 0.45  # points
    # Of rectangles in one place the last drawn is the one seen.
    seen = {tuple(round(e, 1) for e in m.box): m for m in marks if m.is_block}
    bars = [Bar(m, along(m.box, flat)) for m in seen.values() if m.fill and not is_white(m.fill)]
    bars = [bar for bar in bars if bar.span.height > 1.5]
    lanes = []
    for alike in runs(bars, lambda bar: math.log(bar.span.height + slack / _UNEVEN), _UNEVEN):
        if not 2 <= len(alike) <= MAX_BARS:
            continue
        rows = runs(alike, lambda bar: bar.span.centre[1], slack + 0.2)
        for stacks in _in_line([stack for row in rows for stack in _stacks(row, traced)]):
            lane = Lane(sorted(stacks, key=lambda stack: stack.middle), flat)
            lanes += lane.cut(_in_gaps(lane, [along(wall, flat) for wall in walls]))
    lanes = [lane for lane in lanes if len(lane.bars) > 1]
    if len(lanes) > MAX_LANES:
        return []
    plots = [lane.span for lane in lanes if lane.looks_like_a_plot]
    return [part for lane in lanes for part in lane.cut(_in_gaps(lane, plots))]


def _stacks(row: list[Bar], traced: bool) -> list[Stack]:
    # A rectangle under a shorter one is its track, as in a progress bar.
    bars = [bar for bar in row if not any(_is_track(bar, other) for other in row)]
    stacks: list[list[Bar]] = []
    for bar in sorted(bars, key=lambda bar: bar.span.centre[0]):
        if not stacks or bar.span.x0 - stacks[-1][-1].span.x1 >= _SEAM:
            stacks.append([bar])
        elif traced and (last := stacks[-1][-1]).colour == bar.colour:  # cut by a grid line
            last.mark = block(Rect.around([last.mark.box, bar.mark.box]), bar.colour)
            last.span = Rect.around([last.span, bar.span])
        else:
            stacks[-1].append(bar)
    for near, far in (pair for stack in stacks for pair in pairwise(stack)) if traced else ():
        seam = (near.span.x1 + far.span.x0) / 2  # an outline hides the place where they meet
        near.span, far.span = near.span._replace(x1=seam), far.span._replace(x0=seam)
    return [Stack(stack, Rect.around(bar.span for bar in stack)) for stack in stacks]


def _is_track(bar: Bar, other: Bar) -> bool:
    outer, inner = bar.span, other.span
    holds = outer.x0 - 0.5 < inner.x0 and inner.x1 < outer.x1 + 0.5
    return holds and _SEAM < inner.width < outer.width - 0.5


def _in_line(stacks: list[Stack]) -> list[list[Stack]]:
    lanes: list[list[Stack]] = []
    end = float("-inf")
    for stack in sorted(stacks, key=lambda stack: stack.span.x0):
        if stack.span.x0 > end + _SEAM:
            lanes.append([])
        lanes[-1].append(stack)
        end = max(end, stack.span.x1)
    return lanes


def _in_gaps(lane: Lane, boxes: list[Rect]) -> list[float]:
    """Where an axis or another plot stands among the stacks, and so parts two plots."""
    span = lane.span
    return [
        box.centre[1]
        for box in boxes
        if box.overlap(span) and not any(box.overlap(stack.span) for stack in lane.stacks)
    ]
