"""Regions become blocks: in the viewer's frame, with their text, cells and chart data."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pymupdf
from PIL import Image

from ingest.charts.read import chart_markdown, find_headline_numbers, read_chart
from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Region, rows_of, type_size
from ingest.layout.prose import RIGHT_TO_LEFT, by_line, flow, renumbered
from ingest.reading import Block
from ingest.tables.read import read_table
from store.elements import Chart, Word
from store.geometry import Box, Rect

log = logging.getLogger(__name__)

FIGURE_MARGIN = 2.0  # points


@dataclass
class BlockMaker:
    page: pymupdf.Page
    render: Image.Image
    canvas: Canvas

    @property
    def number(self) -> int:
        return int(self.page.number) + 1

    def blocks(self, regions: list[Region]) -> list[Block]:
        blocks = [self._block(region) for region in regions]
        return self._with_headline_numbers(blocks) if _has_large_numbers(regions) else blocks

    def _block(self, region: Region) -> Block:
        words = list(words_of(self.canvas, region.lines, self.number))
        block = Block(
            region.role,
            self.canvas.to_viewer(region.box.padded(FIGURE_MARGIN * (region.role == "figure"))),
            words=words,
            size=round(region.size, 1) if words else 0.0,
            caption=region.caption,
            raster=region.raster or any(line.scanned for line in region.lines),
            has_icons=region.has_icons,
            turn=self.canvas.turn,
        )
        if region.role == "figure":
            return _as_figure(block, self._chart(block))
        if region.role == "table":
            if table := read_table(self.canvas, region, self.number):
                return replace(block, table=table)
            block.role = "text"
        return replace(block, text=flow(words))

    def _chart(self, figure: Block) -> Chart | None:
        if len(figure.words) < 2:
            return None
        try:
            image = self.render if figure.raster else None
            return read_chart(self.page, figure.box, figure.words, image)
        except Exception:  # the figure keeps its words and pixels, so the page is still good
            log.warning("A chart on page %d could not be read.", self.number, exc_info=True)
            return None

    def _with_headline_numbers(self, blocks: list[Block]) -> list[Block]:
        """Tiles and call-outs that layout took for text or a table become figures."""
        loose = [b for b in blocks if b.role not in ("figure", "margin") and len(b.words) <= 60]
        try:
            found = find_headline_numbers(self.page, [w for block in loose for w in block.words])
        except Exception:
            log.warning(
                "Headline numbers on page %d could not be read.", self.number, exc_info=True
            )
            return blocks
        for box, chart in found:
            parts = [b for b in blocks if b in loose and b.box.overlap(box) > 0.5 * b.box.area]
            whole = Box.around([box, *(part.box for part in parts)]).on_page()
            words = renumbered([part.words for part in parts])
            figure = Block("figure", whole, words=words, turn=self.canvas.turn)
            figure.raster = any(part.raster for part in parts)
            at = blocks.index(parts[0]) if parts else len(blocks)
            rest = [block for block in blocks[at:] if block not in parts]
            blocks = [*blocks[:at], _as_figure(figure, chart), *rest]
        return blocks


def _has_large_numbers(regions: list[Region]) -> bool:
    lines = [line for region in regions if region.role != "figure" for line in region.lines]
    small = min((line.size for line in lines if len(line.tokens) > 1), default=0)
    usual = min(type_size(lines), 1.2 * small)
    return any(
        line.size > 1.25 * usual and len(line.tokens) <= 5 and any(map(str.isdigit, line.text))
        for line in lines
    )


def words_of(canvas: Canvas, lines: list[Line], page: int) -> Iterator[Word]:
    """In reading order. Each word is as high as its line, so that highlights are even."""
    for number, row in enumerate(rows_of(lines)):
        text = "".join(line.text for line in row)
        mirrored = len(RIGHT_TO_LEFT.findall(text)) > 0.4 * len(text)
        for line in reversed(row) if mirrored else row:
            level = not line.turn and line.box.height < 1.5 * line.size
            for token in line.tokens:
                box = Rect(token.box.x0, line.box.y0, token.box.x1, line.box.y1)
                yield Word(token.text, canvas.to_viewer(box if level else token.box), page, number)


def _as_figure(block: Block, chart: Chart | None) -> Block:
    parts = [chart_markdown(chart) if chart else "", by_line(block.words)]
    return replace(block, chart=chart, text="\n\n".join(filter(None, parts)))
