"""What layout works with: lines of words, painted marks, and regions. Boxes are in points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from statistics import median
from typing import Literal, NamedTuple

from ingest.reading import Role
from store.elements import Table
from store.geometry import Frame, Rect

REMEMBERED = 512  # sets of lines: layout asks again and again about the regions of one page


class Type(NamedTuple):
    """How a word of the text layer is set."""

    size: float
    baseline: float
    bold: bool
    italic: bool


class Token(NamedTuple):
    text: str
    box: Rect
    colour: int = 0
    painted: bool = True  # False in the invisible layer that comes with a scan
    font: str = ""
    type: Type | None = None  # unknown for OCR
    struck: bool = False

    def joined(self, other: "Token", text: str) -> "Token":
        """This word with `text` added, which `other` prints."""
        larger = max(self.type, other.type, key=lambda set_in: set_in.size if set_in else 0)
        box = Rect.around([self.box, other.box])
        return self._replace(text=self.text + text, box=box, type=larger)


@dataclass(eq=False)
class Line:
    """Words on one baseline with no wide gap between them."""

    tokens: list[Token]
    size: float
    turn: int = 0  # degrees clockwise that bring it upright on its canvas
    bold: bool = False
    order: int = 0  # its place in the order of painting
    scanned: bool = False  # read from pixels, by us or by the scanner
    watermark: bool = False  # it lies across the page, and is no part of what it crosses
    angle: int = 0  # degrees anticlockwise, for a line that is not level

    @cached_property
    def box(self) -> Rect:
        return Rect.around(token.box for token in self.tokens)

    @cached_property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)


class Mark(NamedTuple):
    """Anything painted that is not text."""

    form: Literal["image", "rectangle", "shape"]
    box: Rect
    order: int = 0
    opaque: bool = False  # it hides whatever lies under its box
    stroked: bool = False  # MuPDF leaves room round it for the longest mitre that it could have

    @property
    def thin(self) -> bool:
        return min(self.box.width, self.box.height) <= 2.5


@dataclass(eq=False)
class Region:
    role: Role
    box: Rect
    lines: list[Line] = field(default_factory=list)
    raster: bool = False
    has_icons: bool = False
    caption: str = ""
    table: Table | None = None  # a form's, which needs no reading
    panel: Rect | None = None

    @classmethod
    def of(cls, role: Role, lines: list[Line]) -> "Region":
        return cls(role, Rect.around(line.box for line in lines), lines)

    @property
    def text(self) -> str:
        return _text(tuple(self.lines))

    @property
    def word_count(self) -> int:
        return sum(len(line.tokens) for line in self.lines)

    @property
    def size(self) -> float:
        return type_size(self.lines)

    def take(self, other: "Region") -> None:
        self.box = Rect.around([self.box, other.box])
        self.lines = self.lines + other.lines
        self.raster |= other.raster
        self.has_icons |= other.has_icons


def characters(lines: Iterable[Line]) -> int:
    return sum(len(token.text) for line in lines for token in line.tokens)


def type_size(lines: Sequence[Line]) -> float:
    return median([line.size for line in lines for _ in line.tokens] or [10.0])


def shared_width(a: Frame, b: Frame) -> float:
    """Negative where the two stand apart: minus the gap."""
    return min(a.x1, b.x1) - max(a.x0, b.x0)


def shared_height(a: Frame, b: Frame) -> float:
    return min(a.y1, b.y1) - max(a.y0, b.y0)


def gap(a: Frame, b: Frame) -> float:
    return max(0.0, -shared_width(a, b), -shared_height(a, b))


def share_inside(inner: Frame, outer: Frame) -> float:
    padded = inner.padded(0.01)  # a rule has no area
    return padded.overlap(outer) / padded.area


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that stand side by side, from the top down and from left to right."""
    return [list(row) for row in _rows(tuple(lines))]


@lru_cache(maxsize=REMEMBERED)
def _text(lines: tuple[Line, ...]) -> str:
    return " ".join(line.text for row in _rows(lines) for line in row)


@lru_cache(maxsize=REMEMBERED)
def _rows(lines: tuple[Line, ...]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    turned = []
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if line.turn:
            turned.append(line)
        elif rows and _stands_in(rows[-1], line.box):
            rows[-1].append(line)
        else:
            rows.append([line])
    turned.sort(key=lambda line: (line.turn, _depth(line)))
    return [sorted(row, key=lambda line: line.box.x0) for row in rows] + [[t] for t in turned]


def in_rows(lines: Iterable[Line]) -> bool:
    """Whether they stand side by side often enough to be a table."""
    return sum(len(row) > 1 for row in rows_of(lines)) >= 3


def _stands_in(row: list[Line], box: Rect) -> bool:
    """Level with its largest type. A centred cell is level with two lines, but they are two."""
    main = max(row, key=lambda line: line.size).box
    if shared_height(main, box) <= 0.5 * min(main.height, box.height):
        return False
    over = (line.box for line in row if shared_width(line.box, box) > 0)
    return all(shared_height(other, box) > 0.5 * min(other.height, box.height) for other in over)


def _depth(line: Line) -> float:
    return line.box.turned(line.turn).y0
