"""What ingest finds on pages: passages, tables and figures, with the boxes of all their parts."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from store.geometry import Box

Kind = Literal["text", "table", "figure"]
ChartForm = Literal["bar", "line", "area", "dot", "pie", "infographic"]
Outcome = Literal["text", "ocr", "partial", "image", "blank", "failed"]

REVIEW_NOTE = "Review note:"  # opens a passage that is a reader's remark, and not the document's


@dataclass(frozen=True)
class Page:
    number: int
    outcome: Outcome
    reason: str = ""
    width: float = 0.0  # points, as a viewer shows the page
    height: float = 0.0
    label: str = ""  # the printed page number, or the name of a slide or sheet


@dataclass(frozen=True)
class Location:
    page: int
    box: Box
    label: str = ""  # for formats with no pages: "Slide 3", "Costs!A1:D9", a section's name


class Word(NamedTuple):
    text: str
    box: Box
    page: int
    line: int  # words of one printed line share this number within their element


@dataclass(frozen=True)
class Cell:
    row: int
    column: int
    text: str
    box: Box
    page: int
    row_span: int = 1
    column_span: int = 1
    marks: tuple[str, ...] = ()  # of its footnotes, which `text` leaves out
    struck: bool = False  # all of it is struck out; of a cell struck in part, the rest is `text`
    level: int = 0  # the depth of a row's label, by indent, weight or "of which"
    repaired: bool = False  # an analyst set its text


@dataclass(frozen=True)
class Table:
    cells: list[Cell]
    header_rows: int = 1  # 0 where no row heads the columns, as in a form
    unit_line: str = ""  # such as "(in millions)", where it stands outside the cells


@dataclass(frozen=True)
class Point:
    series: str
    category: str
    value: float  # the number as the chart shows it: "$1.2bn" is 1.2, and "12.5%" is 12.5
    box: Box
    unit: str = ""  # as the chart words it, with the scale that `value` leaves out: "$ billion"
    printed: str = ""  # the label as it stands; empty when the value was measured on the axis
    repaired: bool = False  # an analyst set some of it

    @property
    def measured(self) -> bool:
        return not self.printed


@dataclass(frozen=True)
class Chart:
    """Data read from a figure. With no points, it still tells the range of the value axis."""

    form: ChartForm
    points: list[Point]
    title: str = ""
    axis: tuple[float, float] | None = None


@dataclass(frozen=True)
class Triage:
    verdict: Literal["content", "doubtful", "decoration"]
    reason: str
    overruled: "Triage | None" = None  # the one that comes back if an analyst takes back theirs


@dataclass
class Element:
    kind: Kind
    locations: list[Location]
    markdown: str  # what is read: the passage, the table, or a figure's data and words
    id: str = ""
    document_id: str = ""
    section: list[str] = field(default_factory=list)  # headings above it, outermost first
    caption: str = ""  # its own title
    neighbours: str = ""  # the prose next to a table or figure
    notes: list[str] = field(default_factory=list)  # source lines, and footnotes after their mark
    words: list[Word] = field(default_factory=list)  # in reading order, less those struck out
    table: Table | None = None
    chart: Chart | None = None
    triage: Triage | None = None
    raster: bool = False  # its words came from pixels, so OCR may have missed some
    has_icons: bool = False  # it holds signs that its words lack, so a model needs its crop
    turn: int = 0  # degrees clockwise that bring its crop upright
    no_data: str = ""  # why a chart gave no data
    doubt: str = ""  # why the reading failed its self-check; its values are no checked answer


def element_id(document_id: str, kind: Kind, place: Location) -> str:
    edges = ",".join(f"{edge:.4f}" for edge in place.box)
    return hashlib.sha256(f"{document_id}/{kind}/{place.page}/{edges}".encode()).hexdigest()[:24]
