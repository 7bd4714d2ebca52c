"""Which words of a text layer are evidence: those that a reader sees, saying what they seem to.

Cheap tests raise the doubt. Our own reading of the pixels settles it.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby

import cv2
import numpy as np

from ingest import ocr
from ingest.layout.canvas import CONTRAST, Canvas, Pixels
from ingest.layout.parts import Line, Mark, Token, share_inside
from ingest.layout.ticks import symbol_meant
from ingest.ocr_models import alphabet
from store.geometry import Rect

MIN_SIZE = 1.5  # points
SAMPLE = 4  # lines
AGREEMENT = 0.75
SAME_WORDS = 0.85  # a font may be garbled in only some of its letters
UNMAPPED = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
DINGBATS = re.compile("(?i)(wing|web)dings|dingbat")
# Half or more of the letters in languages written in the Latin alphabet; a third of a cipher's.
COMMON_LETTERS = frozenset("etaoinsr")
RARE_LETTERS = frozenset("jqxz")
PLAIN_WORD = re.compile(r"\W*([^\W\d_]{1,20}[-’'/.])?[^\W\d_]{1,20}\W*")


def visible_lines(canvas: Canvas, lines: list[Line], marks: list[Mark]) -> list[Line]:
    """Without the words that are blank, covered, too small to see or off the page."""
    placed = [(line, token) for line in lines if line.size >= MIN_SIZE for token in line.tokens]
    if not placed:
        return []
    boxes = np.array([token.box for _, token in placed])
    inked = _inked(canvas, boxes)
    unpainted = np.array([not token.painted for _, token in placed])
    orders = np.array([line.order for line, _ in placed])
    covered = _covered(boxes, orders, [mark for mark in marks if mark.opaque])
    faint = _as_background(canvas, boxes, np.array([token.colour for _, token in placed]))
    doubts = np.select([~inked, unpainted, covered > 0, faint], [-1, 1, covered + 2, 2], 0)
    doubts[_written_over(canvas, placed, doubts, marks)] = -1
    groups: dict[int, dict[Line, list[Token]]] = defaultdict(lambda: defaultdict(list))
    for (line, token), doubt in zip(placed, doubts.tolist(), strict=True):
        groups[doubt][line].append(token)
    seen = {token for tokens in groups[0].values() for token in tokens}
    for doubt, group in groups.items():
        if doubt > 0:
            parts = [replace(line, tokens=tokens) for line, tokens in group.items()]
            seen.update(token for part in _confirmed(canvas, parts) for token in part.tokens)
    return _keeping(lines, seen)


def legible_lines(canvas: Canvas, lines: list[Line]) -> tuple[list[Line], bool]:
    """Without the fonts whose codes are not their letters, and whether there were any."""
    fonts: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        fonts[max(line.tokens, key=lambda token: len(token.text)).font].append(line)
    garbled = [group for group in fonts.values() if _garbled(canvas, group)]
    lost = {line for group in garbled for line in group}
    return [_tidied(line) for line in lines if line not in lost], bool(garbled)


def _keeping(lines: list[Line], seen: set[Token]) -> list[Line]:
    """A line parts where words are taken out, since others may have been written there."""
    runs = ((line, groupby(line.tokens, key=seen.__contains__)) for line in lines)
    return [replace(line, tokens=list(run)) for line, parts in runs for kept, run in parts if kept]


def _tidied(line: Line) -> Line:
    """A lone sign from a symbol font is a tick or a box, or else a bullet."""
    if not any(UNMAPPED.search(token.text) or _is_dingbat(token) for token in line.tokens):
        return line
    texts = ["" if _is_dingbat(token) else UNMAPPED.sub("", token.text) for token in line.tokens]
    tokens = [
        t._replace(text=text or symbol_meant(t) or "•")
        for t, text in zip(line.tokens, texts, strict=True)
    ]
    return replace(line, tokens=tokens)


def _is_dingbat(token: Token) -> bool:
    return len(token.text) == 1 and token.text < "\u0100" and bool(DINGBATS.search(token.font))


def _inked(canvas: Canvas, boxes: Pixels) -> Pixels:
    sums = cv2.integral(canvas.edges)
    height, width = canvas.edges.shape
    x0, y0, x1, y1 = (boxes * canvas.scale + [0, 0, 1, 1]).astype(int).T
    x0, x1, y0, y1 = x0.clip(0, width), x1.clip(0, width), y0.clip(0, height), y1.clip(0, height)
    inked: Pixels = sums[y1, x1] - sums[y0, x1] - sums[y1, x0] + sums[y0, x0] > 0
    return inked


def _covered(boxes: Pixels, orders: Pixels, marks: list[Mark]) -> Pixels:
    """For each word, the number of a mark painted over it later, or 0."""
    covers = np.zeros(len(boxes), int)
    x0, y0, x1, y1 = boxes.T
    x, y = 0.2 * (x1 - x0), 0.2 * (y1 - y0)
    first = orders.min()
    for number, mark in enumerate(marks, 1):
        if mark.order > first and not mark.thin:
            left, top, right, bottom = mark.box
            under = (x0 + x >= left) & (x1 - x <= right) & (y0 + y >= top) & (y1 - y <= bottom)
            covers[under & (orders < mark.order)] = number
    return covers


def _written_over(
    canvas: Canvas, placed: list[tuple[Line, Token]], doubts: Pixels, marks: list[Mark]
) -> list[int]:
    """Doubted words where plain ones stand. The two may differ in no more than a digit."""
    plain = {line for (line, _), doubt in zip(placed, doubts, strict=True) if doubt == 0}
    lines = sorted(plain, key=lambda line: line.order)
    uppermost = np.full(canvas.grey.shape, -1, np.int32)
    for at, line in enumerate(lines):
        uppermost[canvas.window(line.box)] = at
    hidden = []
    for at, (line, token) in enumerate(placed):
        there = uppermost[canvas.window(Rect(*token.box.centre * 2))]
        other = lines[there[0, 0]] if there.size and there[0, 0] >= 0 else line
        if other is not line and other.turn == line.turn and other.size < 2 * line.size:
            between = (m for m in marks if line.order < m.order < other.order and not m.thin)
            if doubts[at] or any(share_inside(token.box, mark.box) > 0.8 for mark in between):
                hidden.append(at)
    return hidden


def _as_background(canvas: Canvas, boxes: Pixels, colours: Pixels) -> Pixels:
    """Whether most of the pixels round each word have the word's own colour."""
    height, width = canvas.grey.shape
    x0, y0, x1, y1 = (boxes * canvas.scale + [-2, -2, 2, 2]).T
    xs = np.stack([x0 + (x1 - x0) * share for share in (0, 0.3, 0.7, 1)] * 2).astype(int)
    ys = np.stack([y0] * 4 + [y1] * 4).astype(int)
    round_about = canvas.pixels[ys.clip(0, height - 1), xs.clip(0, width - 1)].astype(int)
    own = np.stack([colours >> 16 & 255, colours >> 8 & 255, colours & 255], axis=1)
    alike: Pixels = (np.abs(round_about - own).max(axis=2) <= CONTRAST).sum(axis=0) >= 5
    return alike


def _confirmed(canvas: Canvas, lines: list[Line]) -> list[Line]:
    """The doubted lines that the pixels bear out: each of a few, or all of many by a sample."""
    if len(lines) <= 2 * SAMPLE:
        return [line for line in lines if _borne_out(canvas, line, every_digit=True)]
    agreed = sum(_borne_out(canvas, _opening(line)) for line in _sample(lines))
    return lines if agreed >= AGREEMENT * SAMPLE else []


def _borne_out(canvas: Canvas, line: Line, every_digit: bool = False) -> bool:
    if not _in_alphabet(line.text):
        return float(canvas.edges[canvas.window(line.box)].mean()) > 0.25
    stated, read = _essence(line.text), _essence(_read(canvas, line).text)
    if (every_digit or len(stated) <= 12) and re.sub(r"\D", "", stated) != re.sub(r"\D", "", read):
        return False
    return _likeness(stated, read) >= AGREEMENT


def _garbled(canvas: Canvas, lines: list[Line]) -> bool:
    words = [token.text for line in lines for token in line.tokens if len(token.text) > 1]
    text = "".join(words)
    if len(text) >= 4 and len(UNMAPPED.findall(text)) > 0.3 * len(text):
        return True
    if len(text) < 12 or _reads_as_language(words) or _reads_as_figures(text):
        return False
    against = []
    for line in _sample(lines):
        part = _opening(line)
        reading = _read(canvas, part)
        stated, read = _signs(part.text), _signs(reading.text)
        spaced = len(reading.words) < 4 * len(part.tokens)
        if spaced and _likeness(stated, read) >= SAME_WORDS:
            if stated == read or len(part.tokens) > 1:
                return False
            continue  # one word that is nearly right says little
        # The recogniser makes confident nonsense of scripts that it does not know.
        able = _in_alphabet(part.text) or _reads_as_language(reading.text.split())
        sure = reading.confidence >= ocr.SURE and len(read) >= max(6, len(stated) / 2)
        against.append(able and sure)
    return sum(against) > len(against) / 2


def _reads_as_language(words: list[str]) -> bool:
    """Most letters are in words of a likely length, and the usual letters are the common ones."""
    text = "".join(words).lower()
    letters = [letter for letter in text if letter.isalpha()]
    common = sum(letter in COMMON_LETTERS for letter in letters)
    rare = sum(letter in RARE_LETTERS for letter in letters)
    spelt = sum(len(word) for word in words if PLAIN_WORD.fullmatch(word))
    usual = common >= 0.5 * len(letters) and rare <= 0.04 * len(letters)
    return usual and len(letters) > 0.4 * len(text) and spelt > 0.6 * len(letters)


def _reads_as_figures(text: str) -> bool:
    return len(re.findall(r"[\d.,%()$€£—–_-]", text)) > 0.8 * len(text)


def _sample(lines: Sequence[Line]) -> list[Line]:
    """Long lines from all over the page."""
    longer = set(sorted(lines, key=lambda line: -len(line.text))[: max(SAMPLE, len(lines) // 2)])
    spread = [line for line in lines if line in longer]
    return spread[:: max(1, len(spread) // SAMPLE)][:SAMPLE]


def _opening(line: Line) -> Line:
    return replace(line, tokens=line.tokens[:6])


def _read(canvas: Canvas, line: Line) -> ocr.Reading:
    box = Rect(*(edge * canvas.scale for edge in line.box))
    length, height = (box.height, box.width) if line.turn % 180 else (box.width, box.height)
    height = max(height, 0.7 * line.size * canvas.scale)
    strip = ocr.Strip(*box.centre, length, height, -line.turn, margin=0.35 * height)
    return ocr.read_strip(canvas.pixels, strip)


@cache
def _known_letters() -> frozenset[str]:
    return frozenset(alphabet())


def _in_alphabet(text: str) -> bool:
    letters = [letter for letter in text if letter.isalnum()]
    return sum(letter in _known_letters() for letter in letters) > 0.8 * len(letters)


def _essence(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _signs(text: str) -> str:
    """Without spaces, and with a run of dots or dashes as one."""
    return re.sub(r"([\W_])\1+", r"\1", "".join(unicodedata.normalize("NFKC", text).split()))


def _likeness(a: str, b: str) -> float:
    return SequenceMatcher(None, a, b, autojunk=False).ratio()
