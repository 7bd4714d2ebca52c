"""Where OCR is worth its cost: ink that may be words and that the text layer does not explain."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

import cv2
import numpy as np

from ingest import ocr
from ingest.layout.canvas import Canvas, Pixels
from ingest.layout.clusters import clusters, touching
from ingest.layout.parts import Line, Mark, Token, characters, share_inside
from store.geometry import Rect

MIN_PICTURE = (36, 10)  # points: the long and short side of an image that can hold a word
MIN_INK = 150  # edge pixels, about two letters
BLEACH = 1.45
STRONG_INK = 60  # grey levels from the paper
DETECTION_SCALE = 1.1  # pixels a point
DETECTION_PIXELS = 420_000  # in a first look; small print gets a second
MAX_DETECTION_PIXELS = 4_000_000
LONG_LINE = 6  # times its height; icons and textures make shorter ones
SMALL_PRINT = 7.5  # pixels of line height, under which the detector starts to miss lines


def unread_areas(canvas: Canvas, lines: list[Line], marks: list[Mark]) -> list[Rect]:
    """Pictures, and runs of small shapes that may be letters drawn as outlines."""
    pictures = clusters([mark.box for mark in marks if mark.form == "image"], 1, canvas.box)
    large = [
        box
        for box in pictures
        if max(box.width, box.height) >= MIN_PICTURE[0]
        and min(box.width, box.height) >= MIN_PICTURE[1]
    ]
    outlined = _with_their_drawings(canvas, list(_outlined_text(canvas, marks)), marks)
    if not large and not outlined:
        return []
    ink = canvas.edges_outside([line.box for line in lines])
    areas = clusters(large + outlined, 1, canvas.box)
    return [inked for area in areas if (inked := inked_part(canvas, ink, area))]


def is_scan(canvas: Canvas, marks: list[Mark]) -> bool:
    """Whether one image fills the page."""
    return any(m.form == "image" and m.box.area > 0.85 * canvas.shown.get_area() for m in marks)


def is_mostly_scanned(
    canvas: Canvas, marks: list[Mark], scanned: Iterable[Line], lines: list[Line]
) -> bool:
    share = 0.2 if is_scan(canvas, marks) else 0.5  # a scan may carry a long live footer
    return characters(scanned) > share * characters(lines)


def missed_print(canvas: Canvas, lines: list[Line], area: Rect) -> Rect | None:
    """Where there is ink outside the lines that is stronger than the grain of a scan."""
    paper = np.full_like(canvas.grey, np.median(canvas.grey[canvas.window(area)][::8, ::8]))
    ink = canvas.edges_outside([line.box.padded(0.3 * line.size) for line in lines])
    return inked_part(canvas, ink & (cv2.absdiff(canvas.grey, paper) > STRONG_INK), area)


def _with_their_drawings(canvas: Canvas, outlined: list[Rect], marks: list[Mark]) -> list[Rect]:
    """A chart with some words in outline has its short numbers in outline too."""
    if not outlined:
        return []
    small = [m.box for m in marks if m.form != "image" and m.box.area < 0.02 * canvas.box.area]
    boxes = outlined + small
    groups = (group for group in touching(boxes, 25, canvas.box) if group[0] < len(outlined))
    return [Rect.around(boxes[at] for at in group).padded(10) for group in groups]


def inked_part(canvas: Canvas, ink: Pixels, area: Rect) -> Rect | None:
    """The part of an area that holds ink other than straight rules."""
    rows, columns = canvas.window(area)
    part = ink[rows, columns]
    if not part.size or cv2.countNonZero(part) < MIN_INK:
        return None
    across = cv2.morphologyEx(part, cv2.MORPH_OPEN, np.ones((1, 41), np.uint8))
    down = cv2.morphologyEx(part, cv2.MORPH_OPEN, np.ones((41, 1), np.uint8))
    thick = cv2.erode(across | down, np.ones((7, 7), np.uint8))  # dense print, not a rule
    part = part & ~(across | down) | thick
    if cv2.countNonZero(part) < MIN_INK:
        return None
    x, y, width, height = cv2.boundingRect(part)
    x, y = x + columns.start, y + rows.start
    box = Rect(*(edge / canvas.scale for edge in (x, y, x + width, y + height)))
    return canvas.clipped(box.padded(8))


class Scan:
    """An area of a canvas, with the lines of text that the detector sees in it."""

    def __init__(
        self, canvas: Canvas, area: Rect, scale: float = 0.0, stamped: bool = False
    ) -> None:
        """`scale` asks for a closer look than the page's render gives, in pixels a point."""
        self.area = area
        self.image = canvas.render(area, scale) if scale else canvas.pixels[canvas.window(area)]
        if stamped:  # a pale watermark would run the lines that it crosses together
            self.image = cv2.convertScaleAbs(self.image, alpha=BLEACH)
        self.scale = self.image.shape[1] / area.width if scale else canvas.scale
        self.squeeze = 1.0 if scale else ocr.SQUEEZE
        self.lost: list[Rect] = []  # lines of print that `lines` could make nothing of
        self.strips = self._detect(thorough=bool(scale), whole=area.area > 0.3 * canvas.box.area)

    def _detect(self, thorough: bool, whole: bool) -> list[ocr.Strip]:
        pixels = self.image.shape[0] * self.image.shape[1]
        most = min(1.0, math.sqrt(MAX_DETECTION_PIXELS / pixels))
        if thorough:
            return ocr.find_strips(self.image, min(most, math.sqrt(2_000_000 / pixels)))
        zoom = (DETECTION_SCALE if whole else 1.4 * DETECTION_SCALE) / self.scale
        poster = self.scale < 2  # rendered small already, so its print may be tiny
        zoom = most if poster else min(zoom, math.sqrt(DETECTION_PIXELS / pixels))
        strips = ocr.find_strips(self.image, zoom)
        small = sum(strip.height * zoom < SMALL_PRINT for strip in strips)
        if small > max(4, 0.3 * len(strips)) and zoom < 0.8 * most:
            return ocr.find_strips(self.image, min(most, 1.6 * zoom))
        return strips

    def angle(self) -> float:
        return ocr.page_angle(self.image, self.strips)

    def lines(self, known: Sequence[Line] = ()) -> Iterator[Line]:
        """The lines that the text layer does not already hold."""
        unread = {}
        for strip in self.strips:
            box = self._on_canvas(strip.box)
            alike = (ln for ln in known if ln.size < 3 * strip.height / self.scale)  # not a stamp
            near = [line.box.padded(0.2 * line.size) for line in alike if line.box.overlap(box)]
            if sum(share_inside(box, other) for other in near) <= 0.7:
                unread[strip] = near
        readings = ocr.read_all(self.image, list(unread), self.squeeze)
        for reading, near in zip(readings, chain(unread.values(), repeat([])), strict=False):
            tokens = [Token(text, self._on_canvas(place)) for text, place in reading.words]
            tokens = [t for t in tokens if not any(b.holds_centre_of(t.box) for b in near)]
            if reading.strip.length > LONG_LINE * reading.strip.height and reading.is_lost:
                self.lost.append(self._on_canvas(reading.strip.box))
            if tokens and _credible(reading):
                turn = round(-reading.strip.angle / 90) % 4 * 90
                yield from _split(tokens, reading.strip.height / self.scale, turn)

    def _on_canvas(self, box: Rect) -> Rect:
        x0, y0, x1, y1 = (edge / self.scale for edge in box)
        return Rect(self.area.x0 + x0, self.area.y0 + y0, self.area.x0 + x1, self.area.y0 + y1)


def _credible(reading: ocr.Reading) -> bool:
    """Icons and textures read as one or two odd signs."""
    text = reading.text
    if len(text) > 2:
        return reading.confidence >= ocr.LEGIBLE
    return reading.confidence >= ocr.SURE_ALONE and (text.isascii() or len(text) == 2)


def _split(tokens: list[Token], size: float, turn: int) -> Iterator[Line]:
    run = [tokens[0]]
    for token in tokens[1:]:
        if not turn and token.box.x0 - run[-1].box.x1 > 1.3 * size:
            yield Line(run, size, turn, scanned=True)
            run = []
        run.append(token)
    yield Line(run, size, turn, scanned=True)


def _outlined_text(canvas: Canvas, marks: list[Mark]) -> Iterator[Rect]:
    """Rows of letter-sized shapes of unlike widths, or one shape as busy as print."""
    shapes = [m.box for m in marks if m.form == "shape" and not m.thin and m.box.height <= 60]
    letters = [box for box in shapes if box.width <= 2 * box.height]
    centres = np.array([box.centre for box in letters]).reshape(-1, 2)
    widths = np.array([round(box.width, 1) for box in letters])
    spaced = [Rect(b.x0 - 0.4 * b.height, b.y0, b.x1 + 0.4 * b.height, b.y1) for b in letters]
    for row in clusters(spaced, 0, canvas.box):
        inside = ((centres >= row[:2]) & (centres <= row[2:])).all(axis=1)
        if row.width > 2 * row.height and len(set(widths[inside])) >= 4:
            yield row
    for mark in marks:
        wide = mark.form == "shape" and not mark.thin and mark.box.width > 2 * mark.box.height
        if (wide or (mark.form == "shape" and mark.box.height > 60)) and _busy(canvas, mark.box):
            yield mark.box


def _busy(canvas: Canvas, box: Rect) -> bool:
    part = canvas.edges[canvas.window(box)]
    return bool(box.width > 20 and part.size and cv2.countNonZero(part) > 0.3 * part.size)
