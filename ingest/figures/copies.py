"""Whether two figures that look alike are the same figure.

A revision that differs in one digit is more similar to its original than a recompressed copy is.
So no score for the whole picture can decide: the words must agree, and so must every small patch.
"""

import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import groupby

from PIL import Image, ImageDraw

from ingest.figures.difference import Picture, same_pixels
from ingest.figures.ink import background
from language.units import UNIT
from store.elements import Element
from store.geometry import Box
from store.pictures import CROP_MARGIN

LETTER_MARGIN = 0.001  # of the page, for the soft edges of letters
CAPTION_LABEL = re.compile(r"(fig(ure)?|exhibit|chart|diagram|illustration|plate)\.? ?[a-z]?\d")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
MEASURE = re.compile(rf"\b([^\W\d]{{3,}}):? ({NUMBER.pattern}) ?({UNIT})(?!\w)", re.IGNORECASE)
NUMBERING = re.compile(
    r"(?:^|\b(?:fig(?:ure)?|exhibit|chart|diagram|illustration|plate|appendix|annex|chapter|section"
    r"|step|page)\.? ?[a-z]?)\d{1,3}(?:[.-]\d+)*(?![\d%])"
)


@dataclass(frozen=True)
class _Parts:
    """A figure's box may take in its caption, which differs from one copy to the next."""

    caption: str
    caption_boxes: list[Box]
    labels: str
    around: str


def same_figure(a: Element, a_crop: Image.Image, b: Element, b_crop: Image.Image) -> bool:
    return words_agree(a, b) and same_pixels(_picture(a, a_crop, b), _picture(b, b_crop, a))


def words_agree(a: Element, b: Element) -> bool:
    first, second = _parts(a), _parts(b)
    if _captions_conflict(first.caption, second.caption) or _measures_conflict(first, second):
        return False
    if a.raster or b.raster:
        return not _numbers_conflict(first.labels, second.labels)
    return _accounted_for(first, second) and _accounted_for(second, first)


def _accounted_for(ours: _Parts, theirs: _Parts) -> bool:
    """Layout may take a label into one copy, and leave it just outside the other."""
    extra = Counter(ours.labels.split()) - Counter(theirs.labels.split())
    return not extra - Counter(f"{theirs.caption} {theirs.around}".split())


def _measures_conflict(first: _Parts, second: _Parts) -> bool:
    """Whether one has "bore 58 mm" where the other has "bore 59 mm", in the box or beside it."""
    ours, theirs = _measures(first), _measures(second)
    return any(ours[name].isdisjoint(theirs[name]) for name in ours.keys() & theirs.keys())


def _measures(parts: _Parts) -> dict[tuple[str, str], set[str]]:
    found = defaultdict(set)
    for name, value, unit in MEASURE.findall(f"{parts.labels}\n{parts.caption}\n{parts.around}"):
        found[name, unit].add(value)
    return found


def _parts(figure: Element) -> _Parts:
    caption = _plain(figure.caption)
    captions, boxes, labels = [caption], [], []
    for _, group in groupby(figure.words, key=lambda word: word.line):
        words = list(group)
        line = _plain(" ".join(word.text for word in words))
        box = Box.around(word.box for word in words)
        outside = not figure.locations[0].box.holds_centre_of(box)
        if outside or CAPTION_LABEL.match(line) or _part_of_caption(line, caption):
            captions += [line] if line not in caption else []
            boxes.append(box)
        else:
            labels.append(line)
    return _Parts(" ".join(captions), boxes, " ".join(labels), _plain(figure.neighbours))


def _picture(figure: Element, crop: Image.Image, other: Element) -> Picture:
    """The crop with either figure's caption painted out, and a map of where each word stands."""
    frame = figure.locations[0].box.padded(CROP_MARGIN).on_page().turned(figure.turn)
    across, down = crop.width / frame.width, crop.height / frame.height

    def corners(box: Box) -> list[tuple[float, float]]:
        x0, y0, x1, y1 = box.padded(LETTER_MARGIN).turned(figure.turn)
        return [((x - frame.x0) * across, (y - frame.y0) * down) for x, y in [(x0, y0), (x1, y1)]]

    image, lettering = crop.convert("RGB"), Image.new("F", crop.size)
    paper = background(image)
    for box in _parts(replace(figure, caption=f"{figure.caption} {other.caption}")).caption_boxes:
        ImageDraw.Draw(image).rectangle(corners(box), fill=paper)
    for word in figure.words:
        code = 1 + zlib.crc32(word.text.rstrip(".,;:").encode()) % 2**23  # exact as a float
        ImageDraw.Draw(lettering).rectangle(corners(word.box), fill=code)
    return Picture(image, lettering, bool(figure.words) and not figure.raster)


def _part_of_caption(line: str, caption: str) -> bool:
    """A label such as "3" or "pump" may stand in the caption too, and is still a label."""
    return line == caption or (len(line.split()) >= 2 and line in caption)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _captions_conflict(first: str, second: str) -> bool:
    """Captions may differ in wording and in their numbering, but in no other number."""
    return _numbers_conflict(NUMBERING.sub("", first), NUMBERING.sub("", second))


def _numbers_conflict(first: str, second: str) -> bool:
    """OCR misses words, so a number on one side alone proves nothing; one on each side does."""
    ours, theirs = Counter(NUMBER.findall(first)), Counter(NUMBER.findall(second))
    return bool(ours - theirs) and bool(theirs - ours)
