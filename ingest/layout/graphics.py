"""Which painted marks make pictures, and which only frame, shade or underline the text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from ingest.layout.canvas import Canvas, Pixels
from ingest.layout.clusters import touching
from ingest.layout.parts import Line, Mark, Region, share_inside
from ingest.layout.prose import SOURCE, is_prose
from store.geometry import Rect

BACKDROP = 0.7  # of the page's area
SIGN = 50.0  # points: logos and warning signs
MAX_BAR = 80.0  # points thick
BAR_SPACING = 4  # times their thickness, at the most
SPECK = 7.0  # points: bullets and dots


def visible_marks(canvas: Canvas, marks: list[Mark], lines: Sequence[Line]) -> list[Mark]:
    """Without white on white, page backgrounds, and whatever has since been painted over."""
    if not marks:
        return []
    ink = canvas.edges_outside([line.box for line in lines])
    marks = [_tightened(canvas, ink, m) if m.stroked and not m.thin else m for m in marks]
    sums = cv2.integral(ink)
    boxes = np.array([mark.box for mark in marks]) * canvas.scale
    margin = np.array([-3, -3, 3, 3])
    whole = _sum_within(sums, boxes + margin)
    rim = whole - _sum_within(sums, boxes - margin)
    whole[_lettering(np.array([mark.box for mark in marks]), marks, lines)] = 0
    half_round = (boxes[:, 2:] - boxes[:, :2]).sum(axis=1)
    return [
        mark
        for mark, inked, edged in zip(marks, whole > 0, rim >= half_round, strict=True)
        if (edged if mark.form == "rectangle" else inked)
        and (mark.form == "image" or mark.box.area < BACKDROP * canvas.box.area)
    ]


def _tightened(canvas: Canvas, ink: Pixels, mark: Mark) -> Mark:
    rows, columns = canvas.window(mark.box)
    x, y, width, height = cv2.boundingRect(ink[rows, columns])
    if min(width, height) < 3:
        return mark
    x, y = x + columns.start, y + rows.start
    corners = x + 1, y + 1, x + width - 1, y + height - 1  # edges lie a pixel outside the ink
    return mark._replace(box=Rect(*(at / canvas.scale for at in corners)))


def _lettering(boxes: Pixels, marks: list[Mark], lines: Sequence[Line]) -> Pixels:
    """The shapes that draw, or thicken, letters which have been read already."""
    shapes = np.flatnonzero([mark.form == "shape" for mark in marks])
    inside = np.zeros(len(shapes), bool)
    widths, heights = (boxes[shapes, 2:] - boxes[shapes, :2]).T
    for line in lines if len(shapes) else ():
        dots = (abs(widths - heights) < 0.2) & (heights > 0.5 * line.size)
        inside |= _within(boxes[shapes], line.box.padded(0.3 * line.size)) & ~dots
    return shapes[inside]


def ruled_in_pixels(canvas: Canvas, lines: Sequence[Line]) -> list[Rect]:
    """The straight rules of a scan."""
    ink = canvas.edges_outside([line.box.padded(-0.15 * line.size) for line in lines])
    rules = []
    for kernel in ((1, 41), (31, 1)):
        straight = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(kernel, np.uint8))
        for outline in cv2.findContours(straight, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            if min(width, height) <= 14:
                rules.append(Rect(*(at / canvas.scale for at in (x, y, x + width, y + height))))
    return rules


def are_plotted(marks: Sequence[Mark]) -> bool:
    """Bars, or dots that stand in no columns as the signs in a table do."""
    dots = {m.box for m in marks if m.form == "shape" and not m.thin}
    places = {round(box.centre[0] / 3) for box in dots}
    return are_bars(marks) or len(places) >= max(6, 0.4 * len({round(b.y0) for b in dots}))


def has_labelled_drawings(marks: Sequence[Mark], lines: Sequence[Line]) -> bool:
    """Whether short lines stand among more than the rules and shading of text and tables."""
    solid = [m for m in marks if not m.thin and max(m.box.width, m.box.height) > SPECK]
    drawn = [mark.box for mark in solid if mark.form != "rectangle"]
    drawn = drawn if len(drawn) > 20 else [b for b in drawn if min(b.width, b.height) > 30]
    boxes = np.array(drawn).reshape(-1, 4)
    labels = sum(len(ln.tokens) <= 4 and _meet(boxes, ln.box.padded(15)).any() for ln in lines)
    return bool(labels >= 4) or are_bars(solid)


def are_bars(marks: Sequence[Mark]) -> bool:
    """Bars are equally thick and end where their values do; shaded cells end level with others."""
    fills = {mark.box for mark in marks if mark.form == "rectangle" and not mark.thin}
    for boxes in (fills, {Rect(b.y0, b.x0, b.y1, b.x1) for b in fills}):
        free = _with_an_end_of_their_own(boxes)
        if len(free) >= max(3, 0.5 * len(boxes)):
            thickness = Counter(round(box.height) for box in free).most_common(1)[0][0]
            bars = [box for box in free if abs(box.height - thickness) <= 1]
            lengths = {round(box.width) for box in bars}
            if len({round(box.y0) for box in bars}) >= 3 and len(lengths) >= 3:
                return True
    return False


def _with_an_end_of_their_own(boxes: set[Rect]) -> list[Rect]:
    """Those that start or end where none in another row does, to within a point."""
    rows: dict[int, set[int]] = defaultdict(set)
    for box in boxes:
        for x in (round(edge) + off for edge in (box.x0, box.x1) for off in (-1, 0, 1)):
            rows[x].add(round(box.y0))
    return [box for box in boxes if min(len(rows[round(x)]) for x in (box.x0, box.x1)) == 1]


def drawings(
    canvas: Canvas, marks: list[Mark], regions: list[Region]
) -> list[tuple[Rect, list[Mark]]]:
    """Groups of touching marks, once those that serve the text are set aside."""
    free = _not_furniture(marks, regions)
    groups = [part for group in _groups(canvas, free) for part in _off_the_rule(canvas, group)]
    groups = _with_bars_together(groups)
    return [(Rect.around(mark.box for mark in group), group) for group in groups]


def _with_bars_together(groups: list[list[Mark]]) -> list[list[Mark]]:
    """Bars with no axis line touch nothing, but are equally thick and stand on one base."""
    for turn in (0, 90):
        rest, aligned = [], defaultdict(list)
        for group in groups:
            box = Rect.around(mark.box for mark in group).turned(turn)
            if all(m.form != "image" for m in group) and SPECK / 2 < box.height < MAX_BAR:
                aligned[round(box.x0), round(box.height)].append((box, group))
            else:
                rest.append(group)
        for bars in aligned.values():
            bars.sort(key=lambda bar: bar[0].y0)
            cuts = [
                at
                for at, ((upper, _), (lower, _)) in enumerate(pairwise(bars), 1)
                if lower.y0 - upper.y1 > BAR_SPACING * max(upper.height, SPECK)
            ]
            for start, end in pairwise([0, *cuts, len(bars)]):
                plot = [group for _, group in bars[start:end]]
                lengths = {round(box.width) for box, _ in bars[start:end]}
                is_plot = len(plot) > 2 and len(lengths) > 1
                rest += [[mark for group in plot for mark in group]] if is_plot else plot
        groups = rest
    return groups


def _groups(canvas: Canvas, marks: list[Mark]) -> list[list[Mark]]:
    return [[marks[i] for i in group] for group in touching([m.box for m in marks], 3, canvas.box)]


def _off_the_rule(canvas: Canvas, group: list[Mark]) -> list[list[Mark]]:
    """A logo or a sign that touches a rule across the page makes no drawing with it."""
    whole = Rect.around(mark.box for mark in group)
    rest = [m for m in group if not m.thin or max(m.box.width, m.box.height) < SIGN / 2]
    long = max(whole.width / canvas.box.width, whole.height / canvas.box.height) > 0.4
    if not long or min(whole.width, whole.height) > SIGN or len(rest) == len(group):
        return [group]
    signs = [sign for sign in _groups(canvas, rest) if not all(mark.thin for mark in sign)]
    covered = sum(Rect.around(mark.box for mark in sign).area for sign in signs)
    return signs if len(signs) <= 3 and covered < 0.3 * whole.area else [group]


def is_picture(marks: Sequence[Mark]) -> bool:
    """More than rules, a frame or a band of colour."""
    solid = [mark for mark in marks if not mark.thin]
    if any(mark.form != "rectangle" for mark in solid) or len({m.box for m in solid}) > 2:
        return True
    upright = sum(mark.box.height > mark.box.width for mark in marks)
    return min(upright, len(marks) - upright) >= 4


def _not_furniture(marks: list[Mark], regions: list[Region]) -> list[Mark]:
    if not marks:
        return []
    boxes = np.array([mark.box for mark in marks])
    images = np.array([mark.form == "image" for mark in marks])
    plain = np.array([mark.thin or mark.form == "rectangle" for mark in marks])
    furniture, labelled, titled = (np.zeros(len(marks), bool) for _ in range(3))
    for region in regions:
        holds = _hold(boxes, region.box.padded(-0.25 * region.size))
        if region.role == "figure":
            labelled |= holds
        elif region.role == "table":
            furniture |= holds | plain & _meet(boxes, region.box.padded(0.6 * region.size))
        elif any(map(str.isalpha, region.text)):
            titled |= holds
            furniture |= plain & _within(boxes, region.box.padded(0.5 * region.size))
            if is_prose(region) and not SOURCE.match(region.text):
                furniture |= holds | _runs_along(boxes, region.box) & plain
    for index in np.flatnonzero(titled & ~labelled & ~furniture):
        furniture[index] = _within(boxes, marks[index].box.padded(-3)).sum() < 3
    return [mark for mark, spare in zip(marks, furniture & ~images, strict=True) if not spare]


def backdrops(canvas: Canvas, images: list[Mark], regions: Sequence[Region]) -> list[Mark]:
    """Images that the page's text is set upon, or that a scan is tiled from."""
    solid = [region for region in regions if region.role == "table" or is_prose(region)]
    scanned = [region for region in solid if region.lines[0].scanned]
    found = []
    for group in touching([image.box for image in images], 1, canvas.box):
        whole = Rect.around(images[at].box for at in group)
        tiled = any(share_inside(region.box, whole) > 0.8 for region in scanned)
        found += [
            image
            for image in (images[at] for at in group)
            if tiled
            or image.box.area >= BACKDROP * canvas.box.area
            or any(share_inside(region.box, image.box) > 0.8 for region in solid)
        ]
    return found


def _hold(boxes: Pixels, inner: Rect) -> Pixels:
    return np.asarray(((boxes[:, :2] <= inner[:2]) & (boxes[:, 2:] >= inner[2:])).all(axis=1))


def _within(boxes: Pixels, outer: Rect) -> Pixels:
    return np.asarray(((boxes[:, :2] >= outer[:2]) & (boxes[:, 2:] <= outer[2:])).all(axis=1))


def _meet(boxes: Pixels, other: Rect) -> Pixels:
    return np.asarray(((boxes[:, :2] <= other[2:]) & (boxes[:, 2:] >= other[:2])).all(axis=1))


def _runs_along(boxes: Pixels, text: Rect) -> Pixels:
    """The sides of a box round a paragraph, and the shading of its lines."""
    across = (boxes[:, 0] <= text.x0 + 2) & (boxes[:, 2] >= text.x1 - 2)
    down = (boxes[:, 1] <= text.y0 + 2) & (boxes[:, 3] >= text.y1 - 2)
    along: Pixels = _meet(boxes, text.padded(8)) & (across | down & (boxes[:, 2] - boxes[:, 0] < 3))
    return along


def _sum_within(sums: Pixels, boxes: Pixels) -> Pixels:
    x0, y0, x1, y1 = boxes.astype(int).clip(0, np.array(sums.shape[::-1] * 2) - 1).T
    total = sums[y1, x1] - sums[y0, x1] - sums[y1, x0] + sums[y0, x0]
    return np.where((x1 > x0) & (y1 > y0), total, 0)
