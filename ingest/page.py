"""One PDF page becomes a reading and a render. docs/ingest.md describes the steps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import cv2
import pymupdf
from PIL import Image

from ingest.layout.blocks import BlockMaker, words_of
from ingest.layout.canvas import Canvas
from ingest.layout.clusters import clusters
from ingest.layout.comments import review_notes
from ingest.layout.content import main_turn, read_content
from ingest.layout.forms import find_forms
from ingest.layout.parts import Line, Mark, Region, characters, gap, in_rows, share_inside
from ingest.layout.prose import PAGE_NUMBER
from ingest.layout.regions import arrange
from ingest.layout.scans import (
    Scan,
    inked_part,
    is_mostly_scanned,
    is_scan,
    missed_print,
    unread_areas,
)
from ingest.layout.strikes import with_strikes
from ingest.layout.visible_text import legible_lines, visible_lines
from ingest.portfolio import why_unread
from ingest.reading import Block, PageReading
from store.elements import Location, Outcome, Page, Word
from store.geometry import WHOLE_PAGE, Rect
from store.pictures import jpeg

FEW_CHARACTERS = 50
STAMP_CHARACTERS = 250  # with no more live text than this, the pixels say which way is up
SIDEWAYS_LINES = 8
BLANK_INK = 60  # edge pixels: dust
LEADING = 10  # points between lines that are read again together
MIN_LOST = 30  # heights of a line: about ten words
UNKNOWN_SCRIPT = (
    "OCR could not read its print. It reads Latin, Chinese and Japanese, and not handwriting, "
    "Vietnamese, or scripts such as Greek, Cyrillic, Korean or Arabic. Add a copy that has a text "
    "layer."
)
PARTLY_UNKNOWN = "OCR could not read some lines, which may be in a script that it lacks."
CLOSE_LOOK = 300 / 72  # pixels a point


@dataclass
class Content:
    canvas: Canvas
    lines: list[Line]
    marks: list[Mark]
    garbled: bool
    watermarks: list[Line]
    lost: list[Rect] = field(default_factory=list)  # lines of print that OCR could not read


def read_page(pdf: Path, number: int) -> tuple[PageReading, bytes]:
    """The page's blocks, and its render as JPEG."""
    page = _open_page(pdf, number)
    shown = Canvas(page.get_displaylist())
    render = Image.fromarray(shown.pixels)
    content = _with_scanned_words(_upright_text(shown))
    forms = _take_forms(page, content)
    stamped = [Region.of("margin", [line]) for line in content.watermarks]
    blocks = [
        block
        for canvas, regions in (*_layouts(content, forms), (content.canvas, stamped))
        for block in BlockMaker(page, canvas).blocks(regions)
    ]
    outcome, reason = _outcome(content, forms)
    if why := why_unread(page):
        outcome, reason = "failed", why
    if outcome == "blank":
        blocks = []
    elif (outcome == "image" and not blocks) or reason == UNKNOWN_SCRIPT:
        # Its figures without their words would mislead, but a vision model may read the page.
        blocks = [Block("figure", WHOLE_PAGE, raster=True)]
    blocks += review_notes(page)
    size = round(shown.box.width, 2), round(shown.box.height, 2)
    described = Page(number, outcome, reason, *size, label=_label(page, blocks))
    return PageReading(described, blocks), jpeg(render)


def render_page(pdf: Path, number: int) -> Image.Image:
    return Image.fromarray(Canvas(_open_page(pdf, number).get_displaylist()).pixels)


def reread_region(pdf: Path, place: Location) -> list[Word]:
    """The words in a box, read from pixels at 300 DPI whatever the text layer says."""
    canvas = Canvas(_open_page(pdf, place.page).get_displaylist())
    scan = Scan(canvas, canvas.from_viewer(place.box).padded(2), CLOSE_LOOK)
    if turn := round(scan.angle() / 90) % 4 * 90:
        canvas = Canvas(canvas.drawing, turn)
        scan = Scan(canvas, canvas.from_viewer(place.box).padded(2), CLOSE_LOOK)
    return list(words_of(canvas, list(scan.lines()), place.page))


def _open_page(pdf: Path, number: int) -> pymupdf.Page:
    # MuPDF would keep every decoded image of a long scan, up to its own limit of 256 MB.
    pymupdf.TOOLS.store_shrink(100 if number % 16 == 0 else 0)
    status = pdf.stat()
    return _document(pdf, status.st_mtime_ns, status.st_size)[number - 1]


@lru_cache(maxsize=4)
def _document(pdf: Path, modified: int, size: int) -> pymupdf.Document:
    return pymupdf.open(pdf, filetype="pdf")


def _text_layer(canvas: Canvas) -> Content:
    lines, marks = read_content(canvas)
    lines, garbled = legible_lines(canvas, visible_lines(canvas, lines, marks))
    lines, marks = with_strikes(lines, marks)
    watermarks = [line for line in lines if line.watermark]
    return Content(canvas, [ln for ln in lines if not ln.watermark], marks, garbled, watermarks)


def _upright_text(shown: Canvas) -> Content:
    content = _text_layer(shown)
    turn = main_turn(content.lines)
    return _text_layer(Canvas(shown.drawing, turn)) if turn else content


def _with_scanned_words(content: Content) -> Content:
    scans = _scans(content)
    largest = max(scans, key=lambda scan: len(scan.strips), default=None)
    stamp = characters(content.lines) < STAMP_CHARACTERS or is_scan(content.canvas, content.marks)
    decides = largest and stamp and len(largest.strips) > len(content.lines)
    angle = largest.angle() if largest and decides else 0
    # A picture among live text may stand on its side, but a slant is that of a chart's labels.
    if angle and (angle % 90 == 0 or not content.lines or is_scan(content.canvas, content.marks)):
        content = _text_layer(Canvas(content.canvas.drawing, content.canvas.angle + angle))
        scans = _scans(content)
    for scan in scans:
        lines, lost = list(scan.lines(content.lines)), scan.lost
        # Among lines that were read, those that were not are most often small, close print.
        if MIN_LOST < _length(lost) < _length([line.box for line in lines + content.lines]):
            areas, lost = clusters(lost, LEADING, content.canvas.box), []
            for area in areas:
                closer = Scan(content.canvas, content.canvas.clipped(area.padded(3)), CLOSE_LOOK)
                lines = [line for line in lines if not area.holds_centre_of(line.box)]
                lines += closer.lines(content.lines + lines)
                lost += closer.lost
        content.lines += lines
        content.lost += lost
    return content


def _scans(content: Content) -> list[Scan]:
    stamped = bool(content.watermarks) and is_scan(content.canvas, content.marks)
    return [Scan(content.canvas, area, stamped=stamped) for area in _unread(content) if area]


def _unread(content: Content) -> Sequence[Rect | None]:
    canvas, lines = content.canvas, content.lines
    if content.garbled or characters(lines) < FEW_CHARACTERS:
        return [inked_part(canvas, canvas.edges_outside([line.box for line in lines]), canvas.box)]
    if sum(line.scanned for line in lines) > len(lines) / 2:
        # The scanner's own reading, which a sample has borne out, may still leave lines out.
        return [missed_print(canvas, lines, canvas.box)]
    return unread_areas(canvas, lines, content.marks)


def _take_forms(page: pymupdf.Page, content: Content) -> list[Region]:
    """Takes what makes up the forms out of the content."""
    forms = find_forms(page, content.canvas, content.lines, content.marks)
    taken = {line for form in forms for line in form.lines}
    taken.update(
        ln
        for ln in content.lines
        for form in forms
        if len(ln.text) == 1 and form.box.holds_centre_of(ln.box)
    )
    content.lines = [line for line in content.lines if line not in taken]
    content.marks = [
        m
        for m in content.marks
        if not any(share_inside(m.box, f.box.padded(2)) > 0.9 for f in forms)
    ]
    return forms


def _layouts(content: Content, forms: list[Region]) -> list[tuple[Canvas, list[Region]]]:
    """One for the page, and one more where a table is set sideways among upright text."""
    canvas, lines, marks = content.canvas, content.lines, content.marks
    turn = main_turn([line for line in lines if line.turn and not line.scanned])
    if not turn or sum(line.turn == turn for line in lines) < SIDEWAYS_LINES:
        return [(canvas, arrange(canvas, lines, marks, forms))]
    side = _text_layer(Canvas(canvas.drawing, canvas.angle + turn))
    found = arrange(side.canvas, [line for line in side.lines if not line.turn], side.marks)
    tables = [r for r in found if r.role == "table" and in_rows(r.lines)]
    if not tables:
        return [(canvas, arrange(canvas, lines, marks, forms))]
    found = tables + [region for region in found if region.role == "caption"]
    taken = [canvas.from_viewer(side.canvas.to_viewer(region.box)).padded(4) for region in found]

    def is_taken(box: Rect) -> bool:
        return any(area.holds_centre_of(box) for area in taken)

    lines = [line for line in lines if line.turn != turn or not is_taken(line.box)]
    marks = [mark for mark in marks if not is_taken(mark.box)]
    return [(canvas, arrange(canvas, lines, marks, forms)), (side.canvas, found)]


def _outcome(content: Content, forms: list[Region]) -> tuple[Outcome, str]:
    scanned = [line for line in content.lines if line.scanned]
    read = [
        ln.box for ln in content.lines if not any(b.holds_centre_of(ln.box) for b in content.lost)
    ]
    if _length(content.lost) > max(MIN_LOST, _length(read)):
        return "failed", UNKNOWN_SCRIPT
    if not content.lines and not forms:
        if cv2.countNonZero(content.canvas.edges[2:-2, 2:-2]) < BLANK_INK:
            return "blank", "Nothing is printed on the page."
        return "image", "The page has pictures and no legible words."
    if _length(content.lost) > MIN_LOST:
        return "partial", PARTLY_UNKNOWN
    if content.garbled:
        return "ocr", "The text layer is garbled, so the words were read from pixels."
    if not is_mostly_scanned(content.canvas, content.marks, scanned, content.lines):
        return "text", ""
    if any(not token.painted for line in scanned for token in line.tokens):
        return "ocr", "The scan came with its own OCR text, and a sample of it agreed with ours."
    return "ocr", "The words that the text layer lacks were read from pixels."


def _length(lines: list[Rect]) -> float:
    """In heights of a line, so that a heading counts by its letters."""
    return sum(max(box.width, box.height) / max(min(box.width, box.height), 1) for box in lines)


def _label(page: pymupdf.Page, blocks: Sequence[Block]) -> str:
    """The number printed in the margin, or else the label that the PDF gives the page."""
    for block in blocks:
        if block.role == "margin":
            named = re.search(r"(?i)\bpage (\d{1,4})\b", block.text)
            if printed := PAGE_NUMBER.fullmatch(block.text) or named:
                return printed[1]
    apart = (word for block in blocks if block.role == "margin" for word in _set_apart(block.words))
    printed = next(filter(None, map(PAGE_NUMBER.fullmatch, apart)), None)
    return printed[1] if printed else "".join(filter(str.isprintable, page.get_label()))


def _set_apart(words: Sequence[Word]) -> list[str]:
    """The word at either end of a footer, if more than a space parts it from the rest."""
    ends = [words[:2], words[:-3:-1]] if len(words) > 1 else []
    return [end.text for end, other in ends if gap(end.box, other.box) > 1.5 * end.box.height]
