"""Ticks, crosses and tick boxes, whether they are drawn or set from a symbol font."""

import re
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from ingest.layout.canvas import Canvas, Pixels
from ingest.layout.parts import Line, Mark, Token, gap, type_size
from language.marks import TICK
from store.geometry import Rect

CROSS, EMPTY_BOX = "✗", "☐"
SPELLINGS = dict.fromkeys("✔☑☒✅🗸√", TICK) | dict.fromkeys("✘✕✖❌", CROSS) | {"□": EMPTY_BOX}
# By the font's own codes. A crossed box is a chosen one.
SYMBOL_FONTS = {
    r"wingdings.?2": {"P": TICK, "R": TICK, "S": TICK, "T": TICK, "O": CROSS, "£": EMPTY_BOX},
    r"wingdings(?!.?3)": {
        **dict.fromkeys("üþýx", TICK),
        "û": CROSS,
        **dict.fromkeys("¨o", EMPTY_BOX),
    },
    r"zapf|zadb": dict.fromkeys("34", TICK) | dict.fromkeys("5678", CROSS),
}
PRIVATE_USE = 0xF000
SIZES = (4.0, 24.0)  # points
INK = 50  # grey levels from the ground
SOLID = 0.6  # of its box: a disc or a tile, with the sign cut out of it
MAX_SIGNS = 2000  # more are a texture


def symbol_meant(token: Token) -> str:
    """What a lone sign of a symbol font stands for, if it is one of these."""
    codes = next((c for font, c in SYMBOL_FONTS.items() if re.search(font, token.font, re.I)), {})
    # Such a font's codes may be moved up into the area for private use.
    return codes.get(chr(ord(token.text) % PRIVATE_USE), "") if len(token.text) == 1 else ""


def drawn_ticks(
    canvas: Canvas, table: Rect, lines: list[Line], marks: Sequence[Mark]
) -> list[Line]:
    """The signs that stand alone in a table's cells, as lines of text."""
    em = type_size(lines)
    area = table.padded(em / 2)
    drawn = (
        m
        for m in marks
        if m.form != "rectangle" or m.stroked or max(m.box.width, m.box.height) < SIZES[1]
    )
    if not any(area.holds_centre_of(mark.box) for mark in drawn) and not lines[0].scanned:
        return []
    found = []
    for box in sign_boxes(canvas, area, lines):
        level = (ln.box for ln in lines if ln.box.y0 < box.centre[1] < ln.box.y1)
        if all(gap(box, other) > em for other in level) and (sign := sign_in(canvas, box)):
            y = box.centre[1]
            found.append(Line([Token(sign, Rect(box.x0, y - em / 3, box.x1, y + em / 3))], em))
    return found


def sign_boxes(canvas: Canvas, area: Rect, lines: Sequence[Line]) -> Iterator[Rect]:
    """Small and roughly square patches of ink. MuPDF's own box for a stroke is far too roomy."""
    rows, columns = canvas.window(area)
    ink = canvas.edges_outside([line.box for line in lines])[rows, columns]
    if ink.size and lines and lines[0].scanned:  # the grain of the paper is weaker than a pen
        grey = canvas.grey[rows, columns]
        ink = ink & (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3))) > INK)
    if not ink.size:
        return
    longest = round(SIZES[1] * canvas.scale)
    for shape in ((1, longest), (longest, 1)):
        ink = ink & ~cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
    outlines = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    for x, y, width, height in map(cv2.boundingRect, outlines[:MAX_SIGNS]):
        x, y = x + columns.start, y + rows.start
        box = Rect(*(edge / canvas.scale for edge in (x, y, x + width, y + height)))
        short, long = sorted((box.width, box.height))
        if SIZES[0] < short and long < min(SIZES[1], 2 * short):
            yield box


def sign_in(canvas: Canvas, box: Rect) -> str:
    ink = _trimmed(_ink(canvas, box.padded(1)))
    if min(ink.shape) < SIZES[0]:
        return ""
    if is_tick_box(canvas, box):
        return TICK if is_filled_in(canvas, box) else EMPTY_BOX
    if ink.mean() > SOLID:
        filled = cv2.fillConvexPoly(
            np.zeros(ink.shape, np.uint8),
            cv2.convexHull(cv2.findNonZero(ink.astype(np.uint8))),
            (1,),
        )
        ink = _trimmed((cv2.erode(np.pad(filled, 1), np.ones((3, 3)))[1:-1, 1:-1] > 0) & ~ink)
    if min(ink.shape) < SIZES[0]:
        return ""
    return TICK if _is_tick(ink) else CROSS if _is_cross(ink) else ""


def is_tick_box(canvas: Canvas, box: Rect) -> bool:
    """A square outline, as against a swatch of colour."""
    ink = _trimmed(_ink(canvas, box.padded(1)))
    if min(ink.shape) < 2 * SIZES[0] or max(ink.shape) > 1.25 * min(ink.shape):
        return False
    sides = ink[:2].any(0), ink[-2:].any(0), ink[:, :2].any(1), ink[:, -2:].any(1)
    return all(side.mean() > 0.85 for side in sides) and ink[3:-3, 3:-3].mean() < SOLID


def is_filled_in(canvas: Canvas, box: Rect) -> bool:
    middle = canvas.grey[canvas.window(box.padded(-0.25 * min(box.width, box.height)))]
    return bool(middle.size) and (int(np.ptp(middle)) > INK or int(middle.max()) < 2 * INK)


def _ink(canvas: Canvas, box: Rect) -> Pixels:
    part = canvas.grey[canvas.window(box)].astype(np.int16)
    if not part.size:
        return np.zeros((0, 0), bool)
    ink: Pixels = abs(part - np.median([part[0, 0], part[0, -1], part[-1, 0], part[-1, -1]])) > INK
    return ink


def _trimmed(ink: Pixels) -> Pixels:
    x, y, width, height = cv2.boundingRect(ink.astype(np.uint8)) if ink.size else (0, 0, 0, 0)
    return ink[y : y + height, x : x + width]


def _is_tick(ink: Pixels) -> bool:
    """One stroke that falls a short way and then rises higher than it began."""
    if not ink.any(axis=0).all() or ink.mean() > SOLID:
        return False
    heights = np.arange(len(ink))[:, None] / len(ink)
    middles = (ink * heights).sum(axis=0) / ink.sum(axis=0)
    lowest = int(middles.argmax())
    steady = (np.diff(middles[lowest:]) < 0.06).all() and (
        np.diff(middles[: lowest + 1]) > -0.1
    ).all()
    lopsided = middles[-1] < 0.25 and middles[0] > middles[-1] + 0.15 and middles[lowest] > 0.7
    return bool(steady and lopsided and 0.15 < lowest / len(middles) < 0.55)


def _is_cross(ink: Pixels) -> bool:
    thirds = cv2.resize(ink.astype(np.float32), (5, 5), interpolation=cv2.INTER_AREA)[::2, ::2]
    ends, between = thirds.flat[::2], thirds.flat[1::2]
    return bool(ends.min() > 0.3 and between.max() < 0.2)
