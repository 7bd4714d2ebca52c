"""A chart's text, as phrases with their place and style. Boxes are in points, not fractions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ingest.charts.marks import Colour, same_colour
from ingest.layout.parts import Line, Token
from ingest.layout.raised import POWERS
from language.marks import mark_of_note, split_marks
from language.periods import YEAR
from store.geometry import Rect

SWATCH = "■"  # the text of any glyph that may key a legend
_SWATCH_GLYPHS = "■▪◼◾●⬤◆•"
_POWER = re.compile(r"(?<![\d.,])10 \[(\d\d?)\]$")
_NUMERAL = re.compile(r"[-−+($€£]*\d[\d.,]*[%)]*")
_LOOSE_MARK = re.compile(r"\(?\d\d?\)|\d|\*+")
_THOUSANDS = re.compile(r"\d{3}(?:[.,]\d+)?%?")
# Font boxes differ wildly in height, so a word's box is set from its baseline, in ems.
_ASCENT, _DESCENT = 0.8, 0.12
_LEVEL = 2  # degrees


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    box: Rect
    size: float
    colour: Colour | None = None  # unknown for OCR
    bold: bool = False
    italic: bool = False
    angle: int = 0  # degrees anticlockwise
    parts: tuple["Label", ...] = ()  # a phrase's words, or a block's lines
    sources: tuple[Line, ...] = ()  # the lines of layout that it was made from

    @cached_property
    def x(self) -> float:
        return self.box.centre[0]

    @cached_property
    def y(self) -> float:
        return self.box.centre[1]

    def styled_like(self, other: "Label") -> bool:
        if self.colour is None or other.colour is None:
            return 0.65 < self.size / other.size < 1.55
        return (
            0.88 < self.size / other.size < 1.14
            and (self.bold, self.italic) == (other.bold, other.italic)
            and same_colour(self.colour, other.colour)
        )


def joined(parts: Sequence[Label]) -> Label:
    """One label for words or lines given in reading order, in the style of the longest."""
    text = parts[0].text
    for part in parts[1:]:
        text += part.text if re.search(r"\w[-/]$", text) else f" {part.text}"
    main = max(parts, key=lambda part: len(part.text) * part.size**2)
    box = Rect.around(part.box for part in parts)
    sources = tuple(line for part in parts for line in part.sources)
    return replace(main, text=text, box=box, parts=tuple(parts), sources=sources)


def has_words(label: Label) -> bool:
    return bool(re.search(r"[^\W\d_]{2}|^\(?[%$€£t]\)?$", label.text))


def is_note(label: Label) -> bool:
    is_marked = mark_of_note(label.text) and re.match(r"[*†‡]|[(\[]?\d[)\]] ", label.text)
    return bool(is_marked or re.match(r"※|(?:Source|Note)s?:", label.text))


def blocks(
    lines: Iterable[Label], *, any_style: bool = False, any_weight: bool = False, gap: float = 0.6
) -> list[Label]:
    """Lines that continue one another, joined. `gap` is the most space between them, in ems."""
    found: list[list[Label]] = []
    for line in sorted(lines, key=lambda line: line.y):
        for block in reversed(found):
            last = block[-1]
            model = replace(last, bold=False) if any_weight and not line.bold else last
            if (any_style or line.styled_like(model)) and continues(last, line, gap):
                block.append(line)
                break
        else:
            found.append([line])
    return [joined(block) for block in found]


def continues(upper: Label, lower: Label, gap: float = 0.6) -> bool:
    em = min(upper.size, lower.size)
    edges = (upper.box.x0 - lower.box.x0, upper.x - lower.x, upper.box.x1 - lower.box.x1)
    return (
        not (upper.angle or lower.angle)
        and -0.4 * em < lower.box.y0 - upper.box.y1 < gap * em
        and min(map(abs, edges)) < 0.8 * em
    )


def labels_of(lines: Sequence[Line]) -> list[Label]:
    """Layout's lines, regrouped as phrases by where their words stand."""
    level: list[Label] = []
    scanned: list[Label] = []
    others: list[Label] = []
    # A lone "10" with a raised digit has a footnote. Several such are the ticks of a log axis.
    powers = {line: found[1] for line in lines if (found := _POWER.search(line.text))}
    is_log = len(set(powers.values())) > 1
    for line in lines:
        if line.scanned:
            for word in _scanned(line):
                (others if word.angle else scanned).append(word)
        elif words := list(_words(line)):
            if is_log and line in powers:
                text = words[-1].text + powers[line].translate(POWERS)
                words[-1] = replace(
                    words[-1], text=text, box=words[-1].box._replace(x1=line.box.x1)
                )
            if words[0].angle:
                others += _slanted(words)
            else:
                level += words
    return _phrases(_without_footnote_marks(level)) + _phrases(scanned) + others


def _scanned(line: Line) -> list[Label]:
    """OCR tells neither size nor slant, so the shape of a line must."""
    top, height = line.box.y0, line.box.height
    boxes = [t.box if line.turn else t.box._replace(y0=top, y1=top + height) for t in line.tokens]
    # OCR reads the tick beside a name as a dash.
    texts = [token.text for token in line.tokens]
    texts[-1] = texts[-1].rstrip("-–—")
    words = [
        Label(text, box, box.height, sources=(line,))
        for text, box in zip(texts, boxes, strict=True)
        if text and box.area
    ]
    if not words:
        return []
    whole = joined(words)
    if len(whole.text) > 3 and height > 1.5 * whole.box.width:
        return [replace(whole, size=whole.box.width, angle=90)]
    if len(whole.text) > 3 and whole.box.width < 0.23 * height * len(whole.text):
        return [replace(whole, size=height / 2, angle=30)]  # too tall to be level
    return words


def _words(line: Line) -> Iterator[Label]:
    angle = line.angle if abs(line.angle) > _LEVEL else 0
    for token in line.tokens:
        if not token.type or not _text(token):
            continue
        (size, baseline, bold, italic), box = token.type, token.box
        if not angle:
            box = box._replace(y0=baseline - _ASCENT * size, y1=baseline + _DESCENT * size)
        word = Label(_text(token), box, size, _colour(token), bold, italic, angle, (), (line,))
        if word.text[0] in _SWATCH_GLYPHS:
            edge = min(box.x1, box.x0 + 0.6 * size) if word.text[1:] else box.x1
            yield replace(word, text=SWATCH, box=box._replace(x1=edge))
            word = replace(word, text=word.text[1:], box=box._replace(x0=edge))
        if word.text:
            yield word


def _text(token: Token) -> str:
    return split_marks(token.text)[0] if token.text.startswith("[") else token.text


def _colour(token: Token) -> Colour:
    red, green, blue = (token.colour >> shift & 255 for shift in (16, 8, 0))
    return red / 255, green / 255, blue / 255


def _without_footnote_marks(words: list[Label]) -> list[Label]:
    """A mark that the file sets apart from its word would pass for a number or a name."""
    ends: dict[int, list[Label]] = {}
    for word in words:
        ends.setdefault(int(word.box.x1 // 4), []).append(word)

    def is_mark(mark: Label) -> bool:
        column = int(mark.box.x0 // 4)
        return any(
            mark.size < 0.75 * word.size and word.box.y0 - 0.3 * word.size < mark.y < word.y
            for at in (column - 1, column, column + 1)
            for word in ends.get(at, ())
            if abs(mark.box.x0 - word.box.x1) < 0.3 * word.size and word.text != "10"
        )

    return [word for word in words if not (_LOOSE_MARK.fullmatch(word.text) and is_mark(word))]


def _slanted(words: list[Label]) -> list[Label]:
    phrases = [[words[0]]]
    for word in words[1:]:
        last = phrases[-1][-1]
        if last.box.padded(0.8 * word.size).overlap(word.box) and not _two_numbers(last, word):
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return [joined(phrase) for phrase in phrases]


def _phrases(words: Iterable[Label]) -> list[Label]:
    """Level words joined by where they stand: the order in the file says little in a chart."""
    phrases: list[list[Label]] = []
    rows: dict[int, list[list[Label]]] = {}
    for word in sorted(words, key=lambda word: word.box.x0):
        row = int(word.box.y1 // 4)
        near = (phrase for at in (row, row - 1, row + 1) for phrase in rows.get(at, [])[-3:])
        if phrase := next((p for p in near if _follows(p[-1], word)), None):
            phrase.append(word)
        else:
            phrases.append([word])
            rows.setdefault(row, []).append(phrases[-1])
    return [joined(phrase) for phrase in phrases]


def _follows(left: Label, right: Label) -> bool:
    em = min(left.size, right.size)
    gap = (right.box.x0 - left.box.x1) / em
    # OCR tends to end a word's box early.
    is_name = right.text[0].isalpha() or bool(re.fullmatch(YEAR, right.text))
    is_loose = left.colour is None and left.text[0].isalpha() and is_name
    if abs(left.box.y1 - right.box.y1) > 0.3 * em or not -0.3 < gap < (1.0 if is_loose else 0.62):
        return False
    if SWATCH in (left.text, right.text):
        return False
    if _two_numbers(left, right):
        if right.text[0] == "(" != left.text[0]:  # an aside, as in "14% (470)"
            return gap < 0.36
        return gap < 0.36 and left.text.isdigit() and bool(_THOUSANDS.fullmatch(right.text))
    if left.colour is None or right.colour is None:
        return True
    if gap > 0.45 and (_NUMERAL.fullmatch(left.text) or _NUMERAL.fullmatch(right.text)):
        return False  # a bar's value close to its name
    return 0.8 < left.size / right.size < 1.25 and (gap < 0.36 or left.styled_like(right))


def _two_numbers(left: Label, right: Label) -> bool:
    return bool(_NUMERAL.fullmatch(left.text) and _NUMERAL.fullmatch(right.text))
