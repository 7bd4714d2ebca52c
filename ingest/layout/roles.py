"""The layout network's usual mistakes, put right before figures are gathered."""

import re
from itertools import chain, pairwise

from ingest.layout.canvas import Canvas
from ingest.layout.graphics import are_plotted
from ingest.layout.network import PICTURE, TABLE, Segmentation
from ingest.layout.parts import (
    Line,
    Mark,
    Region,
    gap,
    rows_of,
    share_inside,
    shared_height,
    shared_width,
    type_size,
)
from ingest.layout.prose import BULLET, CAPTION, PAGE_NUMBER, caption_kind, opens_note
from ingest.tables.find import whole_tables
from store.geometry import Rect

MARGIN = 0.14  # of the page, at each edge
PANEL_LINES = 2.5
MAX_PANEL = 0.7  # of the page's height
TAB_WIDTH = 0.05
MAX_HEADING_WORDS = 30
PARAGRAPH_GAP = 2.2  # ems; double spacing leaves less


def corrected_regions(
    canvas: Canvas, regions: list[Region], marks: list[Mark], scan: Segmentation | None
) -> list[Region]:
    """`scan` is given for pages read from pixels, which have no marks to judge by."""
    regions = [part for region in regions for part in _without_tabs(canvas, region)]
    regions = [part for region in regions for part in _without_caption(region)]
    regions = [part for region in regions for part in paragraphs(region)]
    em = type_size([line for region in regions for line in region.lines])
    for region in regions:
        _check_text_role(canvas, region, em)
        _check_exhibit_role(region, marks, scan)
    _mark_footer(regions)
    regions = [part for r in whole_tables(canvas, regions, marks, scan) for part in paragraphs(r)]
    for region in regions:
        if region.role == "heading":
            region.panel = _panel_round(canvas, region, marks)
    return _with_whole_captions(_with_bullets(regions))


def _panel_round(canvas: Canvas, heading: Region, marks: list[Mark]) -> Rect | None:
    """A frame or a patch of colour that holds a heading and some text under it."""
    box, room = heading.box, PANEL_LINES * heading.size
    sides = [m.box for m in marks if m.thin and m.box.y0 < box.y0 and m.box.y1 > box.y1 + room]
    frames = [
        Rect.around([left, right])
        for left, right in pairwise(sorted(sides))
        if abs(left.y0 - right.y0) + abs(left.y1 - right.y1) < 2
    ]
    patches = [m.box for m in marks if m.form != "image" and m.box.y1 > box.y1 + room]
    holding = (panel for panel in frames + patches if share_inside(box, panel) > 0.99)
    panel = min(holding, key=lambda panel: panel.area, default=None)
    # One that runs the height of the page is where a design puts the chapter's title.
    tall = panel and panel.height > MAX_PANEL * canvas.box.height
    return None if tall else panel


def _without_tabs(canvas: Canvas, region: Region) -> list[Region]:
    """Words on end at the page's side are its thumb tabs, whatever they stand next to."""
    sides = TAB_WIDTH * canvas.box.width, (1 - TAB_WIDTH) * canvas.box.width
    tabs = [ln for ln in region.lines if ln.turn and not sides[0] < ln.box.centre[0] < sides[1]]
    rest = [line for line in region.lines if line not in tabs]
    if not tabs or (rest and Region.of("text", rest).box.padded(region.size).overlap(tabs[0].box)):
        return [region]
    margins = [Region.of("margin", [tab]) for tab in tabs]
    return [Region.of(region.role, rest), *margins] if rest else margins


def _without_caption(region: Region) -> list[Region]:
    """A caption that was taken for the first row of its table, or a heading for that of a text."""
    rows = rows_of(region.lines)
    if region.role == "text" and len(rows) > 1:
        top, rest = (Region.of("text", lines) for lines in (rows[0], [*chain(*rows[1:])]))
        bolder = all(ln.bold for ln in top.lines) and not any(ln.bold for ln in rest.lines)
        apart = top.text[0].isupper() and top.text[-1] not in ".," and rest.text[0].isupper()
        if bolder and apart and top.box.width < rest.box.width:
            return [Region.of("heading", top.lines), rest]
    if region.role in ("table", "figure") and len(rows) > 1 and len(rows[0]) <= 2:
        top = Region.of("caption", rows[0])
        if caption_kind(top.text):
            return [top, Region.of(region.role, [line for row in rows[1:] for line in row])]
    return [region]


def paragraphs(region: Region) -> list[Region]:
    """On a sparse page the network joins lines that have nothing in common but no neighbour."""
    if region.role in ("table", "figure") or len(region.lines) < 2:
        return [region]
    parts: list[list[Line]] = []
    em = region.size
    for turn in sorted({line.turn for line in region.lines}):
        boxes = {line: line.box.turned(turn) for line in region.lines if line.turn == turn}
        bottom = float("-inf")
        for line, box in sorted(boxes.items(), key=lambda each: each[1].y0):
            if box.y0 - bottom > PARAGRAPH_GAP * min(line.size, em):
                parts.append([])
            parts[-1].append(line)
            bottom = max(bottom, box.y1)
    return [Region.of(region.role, part) for part in parts]


def _check_text_role(canvas: Canvas, region: Region, em: float) -> None:
    width, height = canvas.box.width, canvas.box.height
    body = Rect(MARGIN * width, MARGIN * height, (1 - MARGIN) * width, (1 - MARGIN) * height)
    astray = region.role == "margin" and body.holds_centre_of(region.box)
    limit = {"margin": 60, "heading": MAX_HEADING_WORDS}.get(region.role)
    false_heading = region.role == "heading" and not re.search(r"\w\w", region.text)
    sentence = region.text.endswith((".", ",")) and not any(ln.bold for ln in region.lines)
    false_heading |= region.role == "heading" and sentence and region.size <= 1.05 * em
    false_heading |= region.role == "heading" and region.size < em and opens_note(region.text)
    if astray or false_heading or (limit and region.word_count > limit):
        region.role = "text"
    if region.role not in ("table", "figure") and caption_kind(region.text):
        region.role = "caption"


def _check_exhibit_role(region: Region, marks: list[Mark], scan: Segmentation | None) -> None:
    if region.role == "table":
        around = region.box.padded(2 * region.size)
        pictured = scan and scan.share(region.box, PICTURE) > scan.share(region.box, TABLE) + 0.2
        if pictured or are_plotted(
            [mark for mark in marks if share_inside(mark.box, around) > 0.5]
        ):
            region.role = "figure"
        elif all(len(row) == 1 for row in rows_of(region.lines)) and len(region.lines) <= 3:
            region.role = "caption"  # the title of the table under it
    elif region.role == "figure" and not scan:
        around = region.box.padded(3 * region.size)
        near = [mark.box for mark in marks if around.overlap(mark.box.padded(0.1))]
        icons = len(near) < 12 and all(max(b.width, b.height) < 2.5 * region.size for b in near)
        if icons or region.word_count > max(50, 6 * len(region.lines)):
            region.role = "text"


def _mark_footer(regions: list[Region]) -> None:
    """A number under all else is the page's, however far up a short page it stands."""
    last = max(regions, key=lambda region: region.box.y1, default=None)
    row = [region for region in regions if last and shared_height(region.box, last.box) > 0]
    brief = all(r.role != "figure" and len(rows_of(r.lines)) == 1 for r in row)
    numbers = sum(bool(PAGE_NUMBER.fullmatch(line.text)) for r in row for line in r.lines)
    if brief and numbers == 1 and len(row) < len(regions) and sum(r.word_count for r in row) <= 12:
        for region in row:
            region.role = "margin"


def _with_bullets(regions: list[Region]) -> list[Region]:
    """A bullet or a number on its own goes with the text at its right."""
    kept = list(regions)
    for sign in regions:
        text = sign.text
        lone = sign.word_count == 1 and (BULLET.match(text + " ") or text[-1] in ".)")
        if lone and len(text) <= 5 and sign.role not in ("figure", "margin"):
            for region in kept:
                beside = 0 < region.box.x0 - sign.box.x1 < 4 * sign.size
                if beside and shared_height(sign.box, region.box) > 0 and region.role != "figure":
                    region.take(sign)
                    kept.remove(sign)
                    break
    return kept


def _with_whole_captions(regions: list[Region]) -> list[Region]:
    """ "Table 3" on a line of its own takes the title under it."""
    kept = list(regions)
    for label in regions:
        found = CAPTION.match(label.text) if label.role == "caption" else None
        if found and label in kept and len(label.text) <= found.end():
            for title in kept:
                under = (
                    title.box.y0 > label.box.centre[1] and shared_width(label.box, title.box) > 0
                )
                close = under and gap(label.box, title.box) < 1.5 * label.size
                if close and title.role in ("text", "heading", "caption") and title.word_count < 40:
                    label.take(title)
                    kept.remove(title)
                    break
    return kept
