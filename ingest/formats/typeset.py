"""Office, HTML and text files have no pages to show, so their items are set on pages of our own."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import pymupdf
from PIL import Image

from ingest.charts.amounts import read_amount
from ingest.charts.markdown import chart_markdown
from ingest.formats.detect import Format
from ingest.formats.images import on_white
from ingest.formats.items import Item, with_captions
from ingest.formats.paper import FAINT, MARGIN, Paper, Type
from ingest.formats.typeset_tables import TableSetter
from ingest.reading import Block, PageReading
from store.elements import Chart, Point, Table
from store.geometry import Box
from store.grids import body_rows, column_labels, table_markdown
from store.pictures import RENDER_DPI, jpeg

BODY, SMALL, CAPTION = Type(10.5), Type(8.5, colour=FAINT), Type(9.5, bold=True)
HEADING_SIZES = (20, 15, 12.5, 11)
GAP = 8
ROOM_TO_START = 90  # for a heading with its first lines, or a table's first rows
LARGEST_PICTURE = (1090, 1500)
BAR_FILL = (0.72, 0.87, 0.84)
LONGEST_BAR = 110
LABEL_LENGTH = 80


@dataclass(frozen=True)
class PageSize:
    width: float
    height: float
    longest: float  # how far a page may grow before the next one is begun


A4 = PageSize(595, 842, 842)
WORKSHEET = PageSize(595, 300, 842)
SIZES = {"pptx": PageSize(720, 405, 2400), "xlsx": WORKSHEET, "csv": WORKSHEET}


def typeset(items: Iterable[Item], kind: Format, pdf: pymupdf.Document) -> Iterator[PageReading]:
    """Add the items to `pdf`, and give each finished page with the boxes of what is on it."""
    setter = _Typesetter(kind, pdf)
    for item in with_captions(items):
        yield from setter.add(item)
    if setter.paper.blocks or setter.paper.missing_pictures:
        yield setter.paper.close(pdf)


class _Typesetter:
    """Its methods yield the pages that they finish."""

    def __init__(self, kind: Format, pdf: pymupdf.Document) -> None:
        self.kind, self.pdf = kind, pdf
        self.size = SIZES.get(kind, A4)
        self.width = self.size.width - 2 * MARGIN
        self.part = 1 if kind == "pptx" else 0
        self.place = "Slide 1" if kind == "pptx" else ""  # the slide, sheet or section
        self.paper = self._blank()

    def add(self, item: Item) -> Iterator[PageReading]:
        yield from self._move_to(item)
        block = item.block
        if block.role == "table" or item.plot:
            yield from self._table(item)
        elif block.role == "figure":
            yield from self._picture(item)
        else:
            yield from self._prose(block, item.marker)

    def _move_to(self, item: Item) -> Iterator[PageReading]:
        if self.kind == "pptx":
            while self.part < item.part:  # an empty slide gets a page, so that numbers agree
                self.part += 1
                self.place = f"Slide {self.part}"
                yield from self._turn()
        elif item.sheet and item.sheet != self.place:
            self.place = item.sheet
            yield from self._make_room(self.size.longest)
        elif item.block.role == "heading":
            self.place = " ".join(item.block.text.split())[:LABEL_LENGTH]
            yield from self._make_room(ROOM_TO_START)
            self.paper.y += GAP * bool(self.paper.blocks)
        if not self.paper.blocks:
            self.paper.label = self.place

    def _blank(self) -> Paper:
        return Paper(self.pdf.page_count + 1, self.place, self.size.width, self.size.height)

    def _turn(self) -> Iterator[PageReading]:
        yield self.paper.close(self.pdf)
        self.paper = self._blank()

    @property
    def _room(self) -> float:
        return self.size.longest - MARGIN - self.paper.y

    def _make_room(self, height: float) -> Iterator[PageReading]:
        if height > self._room and self.paper.blocks:
            yield from self._turn()

    def _put(self, block: Block) -> None:
        block.label = block.label or self.place
        self.paper.blocks.append(block)
        self.paper.y = block.box.y1 + (GAP / 2 if block.role == "item" else GAP)

    def _prose(self, block: Block, marker: str = "") -> Iterator[PageReading]:
        style = _style(block)
        indent = max(14.0, style.width(f"{marker} ")) if marker else 0.0
        lines = style.wrap(block.text, self.width - indent)
        yield from self._make_room(min(len(lines) * style.line_height, self.size.height / 2))
        start = 0
        while start < len(lines):
            if start:
                yield from self._turn()
            fitting = lines[start : start + max(1, int(self._room / style.line_height))]
            top, words = self.paper.y, []
            if marker and not start:
                self.paper.write(MARGIN, top, marker, style)
            for at, line in enumerate(fitting):
                words += self.paper.write(
                    MARGIN + indent, top + at * style.line_height, line, style
                )
            text = block.text if len(fitting) == len(lines) else " ".join(fitting)
            if marker not in ("", "•") and not start:
                text = f"{marker} {text}"
            box = Box.around(word.box for word in words)._replace(x0=MARGIN)
            self._put(replace(block, box=box, text=text, words=words, size=style.size))
            start += len(fitting)

    def _caption(self, text: str) -> None:
        for line in CAPTION.wrap(text, self.width):
            self.paper.write(MARGIN, self.paper.y, line, CAPTION)
            self.paper.y += CAPTION.line_height
        self.paper.y += GAP / 2

    def _table(self, item: Item) -> Iterator[PageReading]:
        source = item.block
        if not source.table or not any(cell.text for cell in source.table.cells):
            return
        if item.plot:
            setter = TableSetter(source.table, self.width, narrowest=LONGEST_BAR)
        else:
            setter = TableSetter(source.table, self.width, item.sheet)
        yield from self._make_room(ROOM_TO_START)
        self._caption(source.caption)
        for at, piece in enumerate(setter.pieces(self._room, self.size.longest - 2 * MARGIN)):
            if at:
                yield from self._turn()
            block = setter.draw(piece, self.paper)
            block.caption, block.label = source.caption, block.label or source.label
            self._put(self._as_chart(block, item.plot) if item.plot else block)
        self.paper.y += GAP
        for note in source.notes:
            yield from self._prose(Block("note", source.box, note))

    def _as_chart(self, block: Block, plot: Chart) -> Block:
        """A native chart is shown as its data, with a bar behind each value."""
        table = block.table or Table([])
        points = list(_points(table))
        largest = max((abs(point.value) for point in points), default=0) or 1
        for point in points:
            bar = point.box.padded(-2)
            length = bar.width * abs(point.value) / largest
            self.paper.fills.append((BAR_FILL, bar._replace(x1=bar.x0 + length)))
        chart = replace(plot, points=points)
        distinct = len({(point.series, point.category) for point in points}) == len(points)
        text = chart_markdown(chart) if points and distinct else table_markdown(table)
        return replace(block, role="figure", table=None, chart=chart, text=text)

    def _picture(self, item: Item) -> Iterator[PageReading]:
        block = item.block
        if not item.picture:
            self.paper.missing_pictures += 1
            if text := f"{block.caption} {block.text}".strip():
                yield from self._prose(Block("text", block.box, text, label=block.label))
            return
        with Image.open(io.BytesIO(item.picture), formats=["PNG", "JPEG"]) as opened:
            image = on_white(opened).convert("RGB")
        dots = RENDER_DPI / 72  # pixel for pixel in the page's render, if the page can hold that
        image.thumbnail((round(LARGEST_PICTURE[0] * dots), round(LARGEST_PICTURE[1] * dots)))
        scale = max(1 / dots, min(0.75, self.width / image.width))
        yield from self._make_room(image.height * scale + 2 * CAPTION.line_height)
        self._caption(block.caption)
        top = self.paper.y
        box = Box(MARGIN, top, MARGIN + image.width * scale, top + image.height * scale)
        self.paper.pictures.append((box, jpeg(image, quality=92)))
        self._put(replace(block, box=box, raster=True))


def _style(block: Block) -> Type:
    if block.role == "heading":
        return Type(HEADING_SIZES[min(block.level, len(HEADING_SIZES)) - 1], bold=True)
    return {"caption": CAPTION, "note": SMALL, "margin": SMALL}.get(block.role, BODY)


def _points(table: Table) -> Iterator[Point]:
    names = column_labels(table)
    for row in body_rows(table):
        category = row.cells[0].text if row.cells[0] else ""
        for series, cell in zip(names[1:], row.cells[1:], strict=True):
            if cell and (amount := read_amount(cell.text, ".")):
                yield Point(series, category, amount.value, cell.box, amount.unit, cell.text)
