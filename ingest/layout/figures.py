"""Whole figures from their pieces: marks, labels, legends, titles and notes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, permutations

import numpy as np

from ingest.layout.canvas import Canvas
from ingest.layout.graphics import SPECK
from ingest.layout.nearby import Nearby
from ingest.layout.parts import Region, gap, rows_of, share_inside, shared_height, shared_width
from ingest.layout.prose import SOURCE, caption_kind, is_prose
from store.geometry import Rect

ICON = 3.6  # ems


def whole_figures(
    canvas: Canvas, pieces: list[Region], others: list[Region], em: float
) -> list[Region]:
    """All regions of the page, with the pieces of each figure merged and its labels taken in."""
    others = list(others)
    figures = _merged(pieces, others, lambda a, b: gap(a.box, b.box) <= 0.4 * em)
    figures = [figure for figure in figures if not _stays_with_text(figure, figures, others, em)]
    for _ in range(3):
        figures = _merged(figures, others, lambda a, b: _belong_together(a, b, em))
        for figure in figures:
            _take_labels(figure, others, em)
    for caption in others:
        if caption_kind(caption.text) == "figure":
            figures = _merged(figures, others, _panels_over(caption))
    figures = [part for figure in figures for part in _one_to_a_title(canvas, figure, others, em)]
    for figure in figures:
        if _is_drawn(figure, em):
            _take_title(figure, others, figures)
            _take_notes(figure, others, figures)
    figures = _merged(figures, [], lambda a, b: _nested(a.box, b.box))
    figures = [f for f in figures if f.lines or max(f.box.width, f.box.height) > SPECK]
    exhibits = Nearby(figures + [region for region in others if region.role == "table"])
    return [part for region in others for part in _round_about(region, exhibits)] + figures


def _one_to_a_title(
    canvas: Canvas, figure: Region, others: list[Region], em: float
) -> list[Region]:
    """Charts side by side, each with a title of its own, part at the widest gap between them."""
    box = figure.box
    titles = [
        region
        for region in others
        if (caption_kind(region.text) or (region.role == "heading" and region.word_count > 2))
        and shared_width(region.box, box) > 0.5 * region.box.width
        and 0 < gap(region.box, box) < 3 * em
    ]
    for left, right in permutations(titles, 2):
        if shared_height(left.box, right.box) > 0 and left.box.x1 < right.box.x0:
            between = box._replace(x0=left.box.centre[0], x1=right.box.centre[0])
            if abs(left.box.x0 - box.x0) < em:  # titles set flush left mark where charts start
                between = between._replace(x0=right.box.x0 - 4 * em, x1=right.box.x0 + 4 * em)
            start, end = _widest_channel(canvas, between)
            if end - start > 1.5 * em:
                sides = box._replace(x1=start), box._replace(x0=end)
                on_left = [line for line in figure.lines if line.box.centre[0] < start]
                lines = on_left, [line for line in figure.lines if line not in on_left]
                parts = (
                    replace(figure, box=b, lines=ln) for b, ln in zip(sides, lines, strict=True)
                )
                return [
                    each for part in parts for each in _one_to_a_title(canvas, part, others, em)
                ]
    return [figure]


def _widest_channel(canvas: Canvas, area: Rect) -> tuple[float, float]:
    rows, columns = canvas.window(area)
    inked = (np.flatnonzero(canvas.edges[rows, columns].any(axis=0)) + columns.start) / canvas.scale
    return max(pairwise([area.x0, *inked.tolist(), area.x1]), key=lambda pair: pair[1] - pair[0])


def _round_about(text: Region, figures: Nearby[Region]) -> list[Region]:
    """A paragraph that wraps round a figure is cut where it narrows, so its box leaves it out."""
    for figure in figures.level_with(text.box):
        shared = text.box.overlap(figure.box)
        if text.role != "table" and 0.1 * text.box.area < shared < 0.9 * text.box.area:
            lines = [line for row in rows_of(text.lines) for line in row]
            runs = groupby(lines, key=lambda line: shared_height(line.box, figure.box) > 0)
            return [Region.of(text.role, list(run)) for _, run in runs]
    return [text]


def _merged(
    figures: list[Region], others: Sequence[Region], close: Callable[[Region, Region], bool]
) -> list[Region]:
    solid = [region for region in others if _is_solid(region)]
    done: list[Region] = []
    for figure in sorted(figures, key=lambda figure: -figure.box.area):
        while other := next(
            (o for o in done if close(o, figure) and _clear(o.box, figure.box, solid)), None
        ):
            done.remove(other)
            other.take(figure)
            figure = other
        done.append(figure)
    return done


def _is_solid(region: Region) -> bool:
    """A figure does not grow over it."""
    text = region.text
    sentences = is_prose(region) and not SOURCE.match(text)
    return sentences or region.role == "table" or bool(caption_kind(text))


def _clear(a: Rect, b: Rect, solid: Sequence[Region]) -> bool:
    both = Rect.around([a, b])
    return not any(
        both.overlap(region.box) - max(a.overlap(region.box), b.overlap(region.box))
        > 0.15 * region.box.area
        and not all(both.overlap(line.box) < 0.3 * line.box.area for line in region.lines)
        for region in solid
    )


def _nested(a: Rect, b: Rect) -> bool:
    return max(share_inside(a, b), share_inside(b, a)) > 0.7


def _belong_together(a: Region, b: Region, em: float) -> bool:
    small, large = sorted((a, b), key=lambda figure: figure.box.area)
    slight = min(small.box.width, small.box.height) < 4 * em
    slight |= small.box.area < 0.25 * large.box.area
    facing = max(shared_width(a.box, b.box), shared_height(a.box, b.box)) > 0
    photographs = a.raster and b.raster
    reach = 0.5 if photographs or not facing else 2.5 if slight else 1.0
    return gap(a.box, b.box) <= reach * em


def _panels_over(caption: Region) -> Callable[[Region, Region], bool]:
    def panels(a: Region, b: Region) -> bool:
        both = Rect.around([a.box, b.box])
        under = all(shared_width(f.box, caption.box) > 0.3 * f.box.width for f in (a, b))
        return (
            under
            and -caption.size < caption.box.y0 - both.y1 < 4 * caption.size
            and gap(a.box, b.box) < 6 * caption.size
        )

    return panels


def _stays_with_text(
    figure: Region, figures: list[Region], others: list[Region], em: float
) -> bool:
    """An icon in or beside a passage or a cell is no figure of its own."""
    small = figure.box.height <= ICON * em and figure.box.width <= 2 * ICON * em
    hosts = [r for r in others if r.role == "table" and share_inside(figure.box, r.box) > 0.6]
    if not hosts and not figure.lines and figure.box.height <= 1.5 * em:
        hosts = [region for region in others if share_inside(figure.box, region.box) > 0.9]
    if small and not hosts and figure.word_count <= 1:
        if any(
            f.box.area > 4 * figure.box.area and gap(f.box, figure.box) < 2 * em for f in figures
        ):
            return False
        beside = (r for r in others if shared_height(r.box, figure.box) > 0 and r.word_count > 1)
        hosts = [region for region in beside if gap(region.box, figure.box) <= 2 * em]
    if not hosts:
        return False
    host = min(hosts, key=lambda region: gap(region.box, figure.box))
    figure.has_icons = max(figure.box.width, figure.box.height) > SPECK
    figure.raster = False
    host.take(figure)
    return True


def _is_drawn(figure: Region, em: float) -> bool:
    """A chart or diagram, as against a photograph or a logo."""
    return figure.word_count >= 3 and min(figure.box.width, figure.box.height) > 3 * em


def _take_labels(figure: Region, others: list[Region], em: float) -> None:
    solid = [region for region in others if _is_solid(region)]
    for region in sorted(others, key=lambda region: gap(region.box, figure.box)):
        inside = share_inside(region.box, figure.box)
        if region.role == "margin" and not region.lines[0].scanned and figure.box.height < 5 * em:
            wanted = False
        elif region in solid:
            minor = region.word_count < 2 * figure.word_count and region.word_count <= 50
            wanted = inside > 0.9 and minor and not caption_kind(region.text)
        else:
            wanted = inside > 0.6 or _is_label_of(figure, region, em)
        if wanted and _clear(figure.box, region.box, [r for r in solid if r is not region]):
            others.remove(region)
            figure.take(region)


def _is_label_of(figure: Region, region: Region, em: float) -> bool:
    if region.role == "margin" or min(figure.box.width, figure.box.height) < 2 * em:
        return False
    if (figure.raster and not _is_drawn(figure, em)) or region.size > 1.25 * em:
        return False
    distance = gap(figure.box, region.box)
    if shared_height(figure.box, region.box) > 0.7 * region.box.height:
        terse = region.word_count <= 4 * len(region.lines) and region.role != "heading"
        return distance <= (2.5 if terse else 0.8) * em
    within = shared_width(figure.box, region.box) > 0.7 * region.box.width
    above = region.box.y0 < figure.box.y0
    ends_a_passage = region.text.endswith((".", ":")) and region.word_count > 4
    heads_the_next = region.role in ("heading", "item") and not above
    return within and distance <= 1.2 * em and not (ends_a_passage or heads_the_next)


def _take_title(figure: Region, others: list[Region], figures: list[Region]) -> None:
    """The title and the line under it that gives the units."""
    for _ in range(3):
        title = _next_to(figure, others, figures, above=True)
        if not title or caption_kind(title.text) or len(rows_of(title.lines)) > 4:
            return
        bold = title.role in ("heading", "caption") or all(line.bold for line in title.lines)
        if not bold and (title.text.endswith(".") or title.size > 1.1 * figure.size + 1):
            return
        if title.size > 1.8 * figure.size:
            return
        others.remove(title)
        figure.take(title)
        figure.caption = f"{title.text} {figure.caption}".strip()
        if bold:
            return


def _take_notes(figure: Region, others: list[Region], figures: list[Region]) -> None:
    noted = False
    while note := _next_to(figure, others, figures, above=False):
        small = note.size <= figure.size + 0.5 and gap(note.box, figure.box) < 1.2 * note.size
        aside = note.text.startswith("(") and note.text.endswith(")") and not is_prose(note)
        if caption_kind(note.text) or not (SOURCE.match(note.text) or aside or (noted and small)):
            return
        others.remove(note)
        figure.take(note)
        noted = True


def _next_to(
    figure: Region, others: list[Region], figures: list[Region], above: bool
) -> Region | None:
    """The text directly over or under a figure, if it keeps to the figure's width."""
    box, y = figure.box, figure.box.centre[1]

    def distance(region: Region) -> float:
        # By its lines, since a paragraph may wrap round the figure and its title.
        parts = [line.box for line in region.lines] if is_prose(region) else [region.box]
        facing = (p for p in parts if shared_width(box, p) > 0.2 * min(p.width, box.width))
        return min((gap(part, box) for part in facing), default=math.inf)

    beyond = [r for r in others + figures if (r.box.y1 < y if above else r.box.y0 > y)]
    nearest = min((r for r in beyond if distance(r) < math.inf), key=distance, default=None)
    if not nearest or nearest.role in ("figure", "table", "margin"):
        return None
    solid = [region for region in others if region is not nearest and _is_solid(region)]
    fits = nearest.box.width < 1.6 * box.width and _clear(box, nearest.box, solid)
    return nearest if fits and gap(nearest.box, box) <= 2.6 * nearest.size else None
