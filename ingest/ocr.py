"""Words from pixels, with PP-OCRv6's detection and recognition models.

The models are run directly. That gives a box for every word and lets the caller choose which
of the detected lines are worth reading.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from ingest.layout.canvas import Pixels
from ingest.ocr_models import alphabet, run_model
from store.geometry import Rect

LINE_HEIGHT = 48  # pixels, fixed by the recogniser
SQUEEZE = 0.76  # lines may be read this much narrower than they are: the cost is in the width
STROKE_WIDTH = 8  # pixels, one step of the recogniser
MIN_LINE_WIDTH, MAX_LINE_WIDTH = 48, 4800
DETECTED_AT_ONCE = 700_000  # pixels, for each of which the detector takes 180 bytes
SEAM = 32  # pixels that each half sees of the other
SURE = 0.9
LEGIBLE = 0.6
DOUBTFUL = 0.7
FAINT_SPACE = 0.15
SPARSE = 0.9  # signs to a line's height of its length; print has up to two
SURE_ALONE = 0.8  # for one or two signs
FIGURE = re.compile(r"\(?\d[\d,.]*\)?")
# It knows these, but not the accented letters of their languages, which it leaves out unawares.
GREEK, VIETNAMESE = re.compile("[Α-ω]"), re.compile("(?i)[ơư]")
BLOCK_INK = 50  # levels from the paper
CARBON = re.compile(r"CO(?:\{?[₂2]{1,2}|[oz]{1,2}|r(?=-))(?=-?eq?\b)")  # its small 2 is misread
MIN_SKEW = 0.4  # degrees
MIN_RISE = 4.5  # pixels along the longest line; less may be the shape of its letters


@dataclass(frozen=True)
class Strip:
    """A line of text in an image, as a rotated rectangle in pixels."""

    x: float
    y: float
    length: float
    height: float
    angle: float  # of the reading direction, in degrees clockwise from the x axis
    margin: float = 0.0  # blank pixels taken in on every side when it is read

    def part(self, start: float, end: float) -> Rect:
        """The box round a stretch of it, measured along the line from its middle."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        middle, half = (start + end) / 2, (end - start) / 2
        x, y = self.x + middle * cos, self.y + middle * sin
        wide = abs(half * cos) + abs(self.height / 2 * sin)
        high = abs(half * sin) + abs(self.height / 2 * cos)
        return Rect(x - wide, y - high, x + wide, y + high)

    @property
    def box(self) -> Rect:
        return self.part(-self.length / 2, self.length / 2)

    @property
    def upright(self) -> bool:
        return abs(self.angle) <= 45

    def flipped(self) -> "Strip":
        return replace(self, angle=self.angle + 180)


@dataclass(frozen=True)
class Reading:
    strip: Strip
    words: list[tuple[str, Rect]]
    confidence: float

    @property
    def text(self) -> str:
        return " ".join(text for text, _ in self.words)

    @property
    def is_lost(self) -> bool:
        """The recogniser skips the letters of a script that it lacks, or is unsure of them."""
        density = len(self.text) * self.strip.height / self.strip.length
        wordless = sum(map(str.isalpha, self.text)) < 3
        sparse = density < (SPARSE if self.confidence < SURE else SPARSE / 2 * wordless)
        long = [word for word, _ in self.words if sum(map(str.isalpha, word)) > 2]  # not symbols
        greek = sum(bool(GREEK.search(word)) for word in long) > max(1, len(long) / 3)
        return sparse or greek or bool(VIETNAMESE.search(self.text)) or self.confidence < DOUBTFUL


def find_strips(image: Pixels, zoom: float) -> list[Strip]:
    """Detect lines in a copy of the image that is scaled by `zoom`."""
    height, width = image.shape[:2]
    size = [max(32, round(side * zoom / 32) * 32) for side in (width, height)]
    small = cv2.resize(
        image, size, interpolation=cv2.INTER_AREA if zoom < 0.6 else cv2.INTER_LINEAR
    )
    chance = _detected(small)
    mask = cv2.dilate((chance > 0.3).astype(np.uint8), np.ones((2, 2), np.uint8))
    stretch = np.array([width / size[0], height / size[1]], np.float32)
    strips = []
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(outline)
        window = slice(y, y + h), slice(x, x + w)
        if min(w, h) >= 3 and chance[window][mask[window] > 0].mean() >= 0.5:
            strips.append(_strip(outline.astype(np.float32) * stretch))
    return strips


def _detected(image: Pixels) -> Pixels:
    """Each pixel's chance of being text. A large image is taken in overlapping halves."""
    if image.shape[0] * image.shape[1] <= DETECTED_AT_ONCE:
        return run_model("det", image)
    axis = int(image.shape[1] > image.shape[0])
    middle = image.shape[axis] // 64 * 32
    first = _detected(np.split(image, [middle + SEAM], axis)[0])
    second = _detected(np.split(image, [middle - SEAM], axis)[1])
    halves = np.split(first, [middle], axis)[0], np.split(second, [SEAM], axis)[1]
    return np.concatenate(halves, axis)


def _strip(outline: Pixels) -> Strip:
    (x, y), (length, height), angle = cv2.minAreaRect(outline)
    while not -45 < angle <= 45:
        angle, length, height = angle - math.copysign(90, angle - 1e-6), height, length
    if height > 2.2 * length:
        angle, length, height = angle - 90, height, length
    elif length < 2.5 * height:  # too short to show a slant
        left, top, length, height = cv2.boundingRect(outline)
        x, y, angle = left + length / 2, top + height / 2, 0.0
    # The detector marks the core of a line; this is the growth that it was trained for.
    growth = 1.6 * length * height / max(2 * (length + height), 1)
    return Strip(x, y, length + growth, height + growth, angle, growth / 2)


def read_strip(image: Pixels, strip: Strip, squeeze: float = SQUEEZE) -> Reading:
    length = strip.length + 2 * strip.margin
    line = _without_blocks(_cut(image, strip, length, strip.height + strip.margin))
    width = _reading_width(line, squeeze)
    best, chances, spaces = run_model("rec", cv2.resize(line, (width, LINE_HEIGHT)), MIN_LINE_WIDTH)
    steps = np.flatnonzero((best != 0) & (best != np.concatenate([[0], best[:-1]])))
    if not steps.size:
        return Reading(strip, [], 0.0)
    step = length / width * max(width, MIN_LINE_WIDTH) / len(best)
    signs = _spaced({at: alphabet()[int(best[at])] for at in steps.tolist()}, spaces)
    places = [(at + 0.5) * step - length / 2 for at in signs]
    words = list(_words(list(signs.values()), places, strip))
    for at, (text, box) in enumerate(words):
        if text == "l" and not (at and words[at - 1][0][-1].isdigit()):
            words[at] = "1", box  # the two are alike in serif type, and only litres stand alone
        elif re.match(r"\.\d", text) and _opens_with_a_dash(image, box):
            words[at] = "-" + text[1:], box
        else:
            words[at] = CARBON.sub("CO2", text), box
    return Reading(strip, words, float(chances[steps].mean()))


def _spaced(signs: dict[int, str], spaces: Pixels) -> dict[int, str]:
    """A narrow space may lose to no sign at all. It is put back between letters, never digits."""
    faint = {
        (before + after) // 2: " "
        for before, after in pairwise(signs)
        if (signs[before] + signs[after]).encode().isalpha()
        and (spaces[before + 1 : after] > FAINT_SPACE).any()
    }
    return dict(sorted((signs | faint).items()))


def _without_blocks(line: Pixels) -> Pixels:
    """The end of a bar that reaches into a line from either side would be read as a 1."""
    core = line[len(line) // 3 : 2 * len(line) // 3 + 1]
    paper = np.median(line[::2, ::2], axis=(0, 1))
    solid = (abs(core - paper).max(axis=2) > BLOCK_INK).all(axis=0)
    for columns, ends in ((line, solid), (line[:, ::-1], solid[::-1])):
        if depth := int(ends.argmin()):
            columns[:, : depth + 1] = paper
    return line


def _opens_with_a_dash(image: Pixels, word: Rect) -> bool:
    """A short minus reads as a full stop, but stands at half the height of the digits."""
    x0, y0, x1, y1 = (max(0, round(edge)) for edge in word)
    grey = image[y0 : y1 + 1, x0 : x1 + 1].mean(axis=2)
    if not grey.size or not np.ptp(grey):
        return False
    rows, columns = np.nonzero(abs(grey - np.median(grey)) > np.ptp(grey) / 3)
    sign = rows[columns <= columns.min() + 1]
    return bool(0.3 < (sign.mean() - rows.min()) / max(1, np.ptp(rows)) < 0.72)


def _reading_width(line: Pixels, squeeze: float) -> int:
    """As narrow as leaves room for every stroke: too narrow, and thin letters are dropped."""
    height, length = line.shape[:2]
    ink = cv2.threshold(cv2.cvtColor(line, cv2.COLOR_RGB2GRAY), 0, 1, cv2.THRESH_OTSU)[1]
    middle = ink[height // 3 : 2 * height // 3 + 1]
    strokes = (middle[:, 1:] != middle[:, :-1]).sum(axis=1).max() / 2
    natural = LINE_HEIGHT * length / height
    width = np.clip(STROKE_WIDTH * (strokes + 4), squeeze * natural, 1.3 * natural)
    return int(np.clip(width, 16, MAX_LINE_WIDTH))


def read_all(image: Pixels, strips: Sequence[Strip], squeeze: float) -> list[Reading]:
    """A picture on an upright page may itself be upside down, which shows in poor readings."""
    readings = [_read_either_way(image, strip, squeeze) for strip in strips]
    long = [r for r in readings if r.strip.upright and r.strip.length > 6 * r.strip.height]
    poor = len(long) > 1 and median(reading.confidence for reading in long) < SURE
    if poor and _upside_down(image, [reading.strip for reading in long[:3]]):
        return [read_strip(image, strip.flipped(), squeeze) for strip in strips]
    return readings + list(_lone_signs(image, readings))


def _lone_signs(image: Pixels, readings: list[Reading]) -> Iterator[Reading]:
    """The detector passes over a currency sign that is set well to the left of its figure."""
    boxes = [r.strip.box for r in readings if len(r.text) > 2 or r.confidence >= SURE_ALONE]
    for strip in (r.strip for r in readings if r.strip.upright and FIGURE.fullmatch(r.text)):
        box = strip.box
        ends = [b.x1 for b in boxes if b.x0 < box.x0 and b.y0 < strip.y < b.y1]
        left = int(max(0, box.x0 - 10 * strip.height, *ends)) + 1
        gap = image[max(0, int(box.y0)) : int(box.y1), left : max(0, int(box.x0))]
        if not gap.size:
            continue
        inked = np.flatnonzero(np.ptp(gap[len(gap) // 5 : -len(gap) // 5, :, 1], axis=0) > 60)
        if inked.size > 1 and (width := float(np.ptp(inked))) < strip.height:
            middle = left + float(inked[0]) + width / 2
            sign = read_strip(image, replace(strip, x=middle, length=width, angle=0), 1.0)
            text = "$" if sign.text in ("S", "s") and sign.confidence < SURE_ALONE else sign.text
            if text in ("$", "€", "£", "¥"):
                yield Reading(sign.strip, [(text, sign.strip.box)], SURE)


def _read_either_way(image: Pixels, strip: Strip, squeeze: float) -> Reading:
    """Upright text runs one way. A line that stands on end may run up or down."""
    reading = read_strip(image, strip, squeeze)
    if strip.upright or reading.confidence >= 0.97:
        return reading
    level = replace(strip, angle=0, length=strip.height, height=strip.length)
    others = [strip.flipped(), level] if strip.length < 3 * strip.height else [strip.flipped()]
    readings = [reading, *(read_strip(image, other, squeeze) for other in others)]
    return max(readings, key=lambda each: each.confidence)


def page_angle(image: Pixels, strips: Sequence[Strip]) -> float:
    """Degrees clockwise that bring a scan's lines level and the right way up."""
    long = [strip for strip in strips if strip.length > 3 * strip.height]
    level = [strip for strip in long if strip.upright]
    standing = [strip for strip in long if not strip.upright]
    main = max(level, standing, key=lambda group: sum(strip.length for strip in group))
    main = sorted(main, key=lambda strip: -strip.length)
    if not main:
        return 0.0
    # A line shows its slant the better the longer it is.
    angles, weights = np.array([(strip.angle, strip.length**2) for strip in main[:15]]).T
    slant = float(np.quantile(angles, 0.5, weights=weights, method="inverted_cdf"))
    square = 0 if main[0].upright else -90
    # Slanted labels on a level page leave some lines that disagree.
    agreed = sum(abs(strip.angle - slant) < 1.5 for strip in main) > 0.9 * len(main)
    agreed |= (
        abs(slant - square) < 6 and weights[abs(angles - slant) < 1].sum() > 0.7 * weights.sum()
    )
    agreed &= main[0].length * abs(math.sin(math.radians(slant - square))) >= MIN_RISE
    angle = slant if agreed and len(main) > 1 and abs(slant - square) >= MIN_SKEW else square
    return -(angle + 180 * _upside_down(image, main[:5])) % 360


def _upside_down(image: Pixels, strips: Sequence[Strip]) -> bool:
    lead = 0.0
    for strip in strips:
        sample = replace(strip, length=min(strip.length, 10 * strip.height))
        forward = read_strip(image, sample)
        if forward.confidence >= 0.97 and len(forward.text) >= 8 and lead <= 0:
            return False
        lead += read_strip(image, sample.flipped()).confidence - forward.confidence
    return lead > 0.05 * len(strips)


def _words(letters: list[str], places: list[float], strip: Strip) -> Iterator[tuple[str, Rect]]:
    pitch = float(np.median(np.diff(places))) if len(places) > 1 else strip.length
    reach = min(0.6 * pitch, 0.5 * strip.height)
    word: list[int] = []
    for at, letter in enumerate([*letters, " "]):
        if word and (letter.isspace() or places[at] - places[word[-1]] > 1.6 * strip.height):
            start = max(places[word[0]] - reach, -strip.length / 2)
            end = min(places[word[-1]] + reach, strip.length / 2)
            yield "".join(letters[i] for i in word), strip.part(start, max(start + 1, end))
            word = []
        if not letter.isspace():
            word.append(at)


def _cut(image: Pixels, strip: Strip, length: float, height: float) -> Pixels:
    size = max(1, round(length)), max(1, round(height))
    matrix = cv2.getRotationMatrix2D((strip.x, strip.y), strip.angle, 1)
    matrix[:, 2] += size[0] / 2 - strip.x, size[1] / 2 - strip.y
    cut: Pixels = cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return cut
