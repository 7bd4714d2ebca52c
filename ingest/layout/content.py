"""The text layer and the painted marks of a page, as the PDF states them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
import pymupdf

from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Mark, Token, Type, share_inside, shared_height, shared_width
from ingest.layout.prose import RIGHT_TO_LEFT
from ingest.layout.raised import WRITTEN_MARK, is_raised, with_loose_parts, with_raised
from store.geometry import Rect

TEXT_FLAGS = pymupdf.TEXT_CLIP | pymupdf.TEXT_ACCURATE_BBOXES | pymupdf.TEXT_COLLECT_VECTORS
FILLED_OR_STROKED = 16 | 32
WATERMARK_SIZE = 20  # points; slanted type that is smaller labels a chart or a map
WIDE_GAP = 1.2  # ems between two words that part them into two lines
HEAVY_FONT = re.compile("(?i)bold|demi(?!light)|heavy|black")
# Ligatures and Arabic presentation forms are shapes of letters, not other letters.
SHAPED = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
UNPRINTED = re.compile("[\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")


def read_content(canvas: Canvas) -> tuple[list[Line], list[Mark]]:
    lines: list[Line] = []
    marks: list[Mark] = []
    for order, block in enumerate(canvas.text_page(TEXT_FLAGS).extractRAWDICT()["blocks"]):
        if block["type"] == 0:
            lines += (line for raw in block["lines"] for line in _lines(raw, order))
        elif block["type"] == 3 and block["alpha"]:
            mark = _mark(block, order)
            if not (marks and _outlines(mark, marks[-1])):
                marks.append(mark)
    marks += _whole_images(_images(canvas, lines))
    on_page = [mark for mark in marks if mark.box.padded(0.1).overlap(canvas.box)]
    return _unbroken(with_loose_parts(_once(lines))), [
        mark._replace(box=canvas.clipped(mark.box)) for mark in on_page
    ]


def main_turn(lines: list[Line]) -> int:
    """The turn that brings most of the text upright."""
    weights: Counter[int] = Counter({0: 0})
    for line in lines:
        weights[line.turn] += len(line.text)
    return weights.most_common(1)[0][0]


def _mark(block: dict[str, Any], order: int) -> Mark:
    plain, stroked = block["isrect"], bool(block["stroked"])
    opaque = plain and not stroked and block["alpha"] == 255
    return Mark("rectangle" if plain else "shape", Rect(*block["bbox"]), order, opaque, stroked)


def _outlines(stroke: Mark, fill: Mark) -> bool:
    """Whether it is the rim of the shape just filled, whose box is the true one."""
    same_path = stroke.form == fill.form == "shape" and stroke.stroked and not fill.stroked
    centred = min(abs(a - b) for a, b in zip(stroke.box.centre, fill.box.centre, strict=True)) < 0.1
    around = share_inside(fill.box, stroke.box) > 0.99
    return same_path and centred and around and stroke.order == fill.order + 1


def _whole_images(images: Iterator[Mark]) -> list[Mark]:
    """Scanners and printer drivers store one picture as a stack of strips."""
    whole: list[Mark] = []
    for image in images:
        last, box = whole[-1].box if whole else None, image.box
        flush = last and abs(last.x0 - box.x0) + abs(last.x1 - box.x1) < 0.5
        if last and flush and abs(shared_height(last, box)) < 0.5 and box.width > 4 * box.height:
            whole[-1] = image._replace(box=Rect.around([last, box]))
        else:
            whole.append(image)
    return whole


def _images(canvas: Canvas, lines: list[Line]) -> Iterator[Mark]:
    """Images are listed apart from the text, whose listing would decode every one of them."""
    listing = canvas.text_page(pymupdf.TEXT_CLIP | pymupdf.TEXT_PRESERVE_IMAGES)
    order = -1
    centres = np.array([line.box.centre for line in lines]).reshape(-1, 2)
    orders = np.array([line.order for line in lines], int)
    for block in listing.this:
        frame = block.m_internal.bbox
        box = Rect(frame.x0, frame.y0, frame.x1, frame.y1)
        if block.m_internal.type == 1:
            yield Mark("image", box, order + 1, opaque=True)
        elif (inside := orders[((centres >= box[:2]) & (centres <= box[2:])).all(axis=1)]).size:
            order = max(order, int(inside.min()))


def _unbroken(lines: list[Line]) -> list[Line]:
    """A step back, as in the kerning of "Total", starts a new line in the middle of a word."""
    whole = lines[:1]
    for line in lines[1:]:
        last, end, start = whole[-1], whole[-1].tokens[-1], line.tokens[0]
        lettered = re.search(r"[^\W\d]\d?$", end.text)
        in_a_word = lettered and start.text[0].islower() and end[2:5] == start[2:5]
        touching = -0.3 * line.size < start.box.x0 - end.box.x1 < 0.12 * line.size
        level = not line.angle and shared_height(end.box, start.box) > 0.3 * line.size
        if in_a_word and touching and level:
            word = end.joined(start, start.text)
            whole[-1] = replace(last, tokens=[*last.tokens[:-1], word, *line.tokens[1:]])
        else:
            whole.append(line)
    return whole


def _once(lines: list[Line]) -> list[Line]:
    """Shadows and false bold print the same words twice. The upper copy is the one seen."""
    kept: dict[str, list[Line]] = {}
    for line in reversed(lines):
        twins = kept.setdefault(line.text, [])
        if not any(twin.box.overlap(line.box) > 0.6 * line.box.area for twin in twins[-50:]):
            twins.append(line)
    unique = {line for twins in kept.values() for line in twins}
    return [line for line in lines if line in unique]


def _lines(raw: dict[str, Any], order: int) -> Iterator[Line]:
    tokens = _tokens(raw["spans"])
    if not tokens:
        return
    main = max(raw["spans"], key=lambda span: len(span["chars"]))
    angle = -math.degrees(math.atan2(raw["dir"][1], raw["dir"][0]))
    turn = round(angle / 90) % 4 * 90
    stamped = 15 < angle % 90 < 75 and main["size"] >= WATERMARK_SIZE
    apart = shared_height if turn % 180 else shared_width
    runs = [[tokens[0]]]
    for token in tokens[1:]:
        if -apart(runs[-1][-1].box, token.box) > WIDE_GAP * main["size"]:
            runs.append([])
        runs[-1].append(token)
    bold = _type(main).bold
    for run in runs:
        yield Line(run, main["size"], turn, bold, order, not run[0].painted, stamped, round(angle))


def _type(span: dict[str, Any]) -> Type:
    bold = span["flags"] & pymupdf.TEXT_FONT_BOLD or HEAVY_FONT.search(span["font"])
    italic = span["flags"] & pymupdf.TEXT_FONT_ITALIC
    return Type(span["size"], span["origin"][1], bool(bold), bool(italic))


def _tokens(spans: list[dict[str, Any]]) -> list[Token]:
    tokens: list[Token] = []
    open_word = False
    main = _type(max(spans, key=lambda span: span["size"])) if spans else None
    for span in spans:
        painted = bool(span["char_flags"] & FILLED_OR_STROKED and span["alpha"])
        set_in = _type(span)
        for blank, run in groupby(span["chars"], key=lambda char: char["c"].isspace()):
            chars = list(run)
            text = "" if blank else _spelling(chars)
            if text:
                box = Rect.around([char["bbox"] for char in chars])
                token = Token(text, box, span["color"], painted, span["font"], set_in)
                raised = is_raised(set_in, (tokens[-1].type if tokens else None) or main)
                if raised and (extended := with_raised(tokens, token, open_word)):
                    tokens = extended
                elif open_word and text[0] in "⁄/" and re.fullmatch(r"\[\d+\]", tokens[-1].text):
                    numerator = tokens[-1]._replace(text=tokens[-1].text[1:-1])
                    tokens[-1] = numerator.joined(token, "/" + text[1:])
                elif open_word and _extends(tokens[-1], token):
                    tokens[-1] = tokens[-1].joined(token, text)
                else:
                    tokens.append(token)
            open_word = bool(text) or (open_word and not blank)
    return tokens


def _extends(word: Token, piece: Token) -> bool:
    after_mark = WRITTEN_MARK.fullmatch(word.text) and piece.text[0].isalnum()
    return word.painted == piece.painted and _same_way(word, piece.text) and not after_mark


def _same_way(token: Token, text: str) -> bool:
    """A Latin word in Arabic or Hebrew text is a word of its own."""
    ends = token.text[-1], text[0]
    return not all(map(str.isalpha, ends)) or len({bool(RIGHT_TO_LEFT.match(e)) for e in ends}) == 1


def _spelling(chars: list[dict[str, Any]]) -> str:
    letters = [char["c"] for char in chars]
    text = "".join(letters)
    if text.isascii():
        return text
    if RIGHT_TO_LEFT.search(text):
        # MuPDF reverses a right-to-left ligature, leaving its widthless second letter first.
        for at, char in enumerate(chars[:-1]):
            if char["c"].isalpha() and char["bbox"][2] - char["bbox"][0] < 0.01:
                letters[at], letters[at + 1] = letters[at + 1], letters[at]
        text = "".join(letters)
    text = SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), text)
    return UNPRINTED.sub("", text).replace("\u00ad", "-")
