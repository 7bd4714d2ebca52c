"""A page's lines and marks, arranged into passages, tables and figures in reading order."""

from collections.abc import Sequence

import cv2

from ingest.layout import graphics
from ingest.layout.canvas import Canvas
from ingest.layout.figures import whole_figures
from ingest.layout.network import PICTURE, TABLE, Segmentation, label_lines
from ingest.layout.order import reading_order
from ingest.layout.parts import Line, Mark, Region, in_rows, share_inside, type_size
from ingest.layout.prose import is_prose
from ingest.layout.roles import corrected_regions, paragraphs
from ingest.layout.scans import is_mostly_scanned, missed_print
from ingest.reading import Role
from ingest.tables.find import ruled_grids
from ingest.tables.split import split_table
from store.geometry import Rect

MAX_PIECES = 400  # of figures on a page; the smallest beyond that are specks of a larger one


def arrange(
    canvas: Canvas, lines: list[Line], marks: list[Mark], forms: Sequence[Region] = ()
) -> list[Region]:
    """Every line ends up in exactly one region. The forms are whole already."""
    marks = graphics.visible_marks(canvas, marks, lines)
    images = [mark for mark in marks if mark.form == "image"]
    in_pictures = _lines_in_pictures(canvas, lines, images)
    flowing = [line for line in lines if line not in in_pictures]
    scanned = any(line.scanned for line in flowing)
    pictured = scanned or in_rows(in_pictures) or graphics.has_labelled_drawings(marks, flowing)
    segmentation = Segmentation(canvas) if pictured else None
    regions = label_lines(canvas, flowing, segmentation)
    regions = corrected_regions(canvas, regions, marks, segmentation if scanned else None)

    backdrops = graphics.backdrops(canvas, images, regions)
    marks = [mark for mark in marks if mark not in backdrops]
    pieces = _pieces(canvas, marks, regions)
    if segmentation and scanned and backdrops:
        pieces += _pieces_of_scan(segmentation, regions)
    others = [region for region in regions if region.role != "figure"]
    behind = [] if scanned else _photographs(canvas, backdrops, flowing)
    others += _placed([line for line in lines if line in in_pictures], pieces + behind)
    for piece in pieces:
        if piece.raster and piece.lines and piece.lines[0] in in_pictures:
            piece.role = _role_of_picture(canvas, piece, segmentation)
    for piece in pieces:
        if piece.role != "figure":
            others += split_table(canvas, piece) if piece.role == "table" else paragraphs(piece)
    pieces = [piece for piece in pieces if piece.role == "figure"]
    em = type_size([line for r in others if is_prose(r) for line in r.lines] or flowing)
    return reading_order(whole_figures(canvas, pieces, others, em) + behind + list(forms))


def _lines_in_pictures(canvas: Canvas, lines: list[Line], images: list[Mark]) -> set[Line]:
    """Words read in a picture belong to it, unless pictures are what the page is made of."""
    read = {ln for ln in lines if ln.scanned and any(m.box.holds_centre_of(ln.box) for m in images)}
    covered = sum(mark.box.area for mark in images) > 0.5 * canvas.box.area
    return set() if covered and is_mostly_scanned(canvas, images, read, lines) else read


def _pieces(canvas: Canvas, marks: list[Mark], regions: list[Region]) -> list[Region]:
    labels = [region for region in regions if region.role == "figure"]
    drawn = graphics.drawings(canvas, marks, regions)
    pieces = [
        Region("figure", box, raster=any(mark.form == "image" for mark in group))
        for box, group in sorted(drawn, key=lambda drawing: -drawing[0].area)[:MAX_PIECES]
        if graphics.is_picture(group)
        or any(share_inside(box, label.box.padded(2 * label.size)) > 0.6 for label in labels)
        or (not all(m.thin for m in group) and any(box.overlap(label.box) for label in labels))
    ]
    for label in labels:
        label.raster = any(line.scanned for line in label.lines)
    return pieces + labels


def _pieces_of_scan(segmentation: Segmentation, regions: list[Region]) -> list[Region]:
    solid = [region.box for region in regions if region.role == "table" or is_prose(region)]
    return [
        Region("figure", box, raster=True)
        for box in segmentation.areas(PICTURE)
        if sum(box.overlap(other) for other in solid) < 0.4 * box.area
    ]


def _photographs(canvas: Canvas, backdrops: list[Mark], lines: list[Line]) -> list[Region]:
    """Images behind the text that show more than a tint."""
    if not backdrops:
        return []
    ink = canvas.edges_outside([line.box for line in lines])
    boxes = {Rect(*map(round, mark.box)) for mark in backdrops}
    parts = {box: ink[canvas.window(box.padded(-3))] for box in sorted(boxes)}
    busy = [box for box, part in parts.items() if part.size and cv2.mean(part)[0] > 0.02]
    return [Region("figure", box, raster=True) for box in busy]


def _placed(lines: list[Line], pictures: list[Region]) -> list[Region]:
    """Gives each line to its picture, and returns those that have none as text."""
    spare = []
    for line in lines:
        if holder := next((p for p in pictures if p.box.holds_centre_of(line.box)), None):
            holder.lines = [*holder.lines, line]
        else:
            spare.append(Region.of("text", [line]))
    return spare


def _role_of_picture(canvas: Canvas, picture: Region, segmentation: Segmentation | None) -> Role:
    """An image may be of a table, or of nothing but words."""
    lines = picture.lines
    if segmentation and in_rows(lines):
        grids = ruled_grids(canvas, [], lines, scanned=True)
        seen = sum(segmentation.share(line.box, TABLE) for line in lines) > 0.7 * len(lines)
        if seen or any(grid.overlap(picture.box) > 0.6 * picture.box.area for grid in grids):
            return "table"
    filled = sum(line.box.area for line in lines) > 0.45 * picture.box.area
    wordy = picture.word_count >= 4 * len(lines)
    return (
        "text" if wordy and (filled or not missed_print(canvas, lines, picture.box)) else "figure"
    )
