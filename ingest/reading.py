"""What one page holds, before the pass over the whole document joins pages into elements."""

from dataclasses import dataclass, field
from typing import Literal

from store.elements import Chart, Page, Table, Word
from store.geometry import Box

# A "margin" is a candidate for a running header or footer: the join keeps it unless it repeats.
Role = Literal["text", "item", "heading", "caption", "note", "margin", "table", "figure", "comment"]


@dataclass
class Block:
    """A paragraph, heading, table or figure. Boxes are in the frame of `store.geometry`."""

    role: Role
    box: Box
    text: str = ""  # Markdown; a table's is made from its cells by the join
    words: list[Word] = field(default_factory=list)
    size: float = 0.0  # of its type, in points
    level: int = 0  # a heading's depth from 1, where the format states it; else ranked by size
    label: str = ""  # becomes Location.label
    table: Table | None = None
    chart: Chart | None = None
    caption: str = ""
    notes: list[str] = field(default_factory=list)
    raster: bool = False
    has_icons: bool = False
    turn: int = 0  # degrees clockwise that bring it upright
    panel: Box | None = None  # the frame or patch of colour that a heading stands in
    no_data: str = ""
    doubt: str = ""


@dataclass
class PageReading:
    page: Page
    blocks: list[Block] = field(default_factory=list)  # in reading order, which the join keeps
    linked: bool = False  # captions and notes are already set on their tables and figures
