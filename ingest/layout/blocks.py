"""Regions become blocks: in the viewer's frame, with their text, cells and chart data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pymupdf

from ingest.charts.markdown import chart_markdown
from ingest.charts.page import FigureData, PageCharts
from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Region, rows_of
from ingest.layout.prose import RIGHT_TO_LEFT, STRIKE, by_line, flow
from ingest.reading import Block
from ingest.tables.read import read_table
from store.elements import Word
from store.geometry import Rect

FIGURE_MARGIN = 2.0  # points


@dataclass
class BlockMaker:
    page: pymupdf.Page
    canvas: Canvas

    @property
    def number(self) -> int:
        return int(self.page.number) + 1

    def blocks(self, regions: list[Region]) -> list[Block]:
        charts = PageCharts(self.page, self.canvas, regions).read()
        return [self._block(r, charts.data.get(r, FigureData())) for r in charts.regions]

    def _block(self, region: Region, data: FigureData) -> Block:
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
            panel=region.panel and self.canvas.to_viewer(region.panel),
        )
        if region.role == "figure":
            return _as_figure(block, data)
        if region.table:
            return replace(block, table=region.table)
        if region.role == "table":
            if found := read_table(self.canvas, region, self.number):
                return replace(block, table=found.table, caption=found.title)
            block.role = "text"
        return replace(block, text=flow(words))


def words_of(canvas: Canvas, lines: list[Line], page: int) -> Iterator[Word]:
    """In reading order. Each word is as high as its line, so that highlights are even."""
    for number, row in enumerate(rows_of(lines)):
        text = "".join(line.text for line in row)
        mirrored = len(RIGHT_TO_LEFT.findall(text)) > 0.4 * len(text)
        for line in reversed(row) if mirrored else row:
            level = not line.turn and line.box.height < 1.5 * line.size
            for token in line.tokens:
                box = Rect(token.box.x0, line.box.y0, token.box.x1, line.box.y1)
                text = f"{STRIKE}{token.text}{STRIKE}" if token.struck else token.text
                yield Word(text, canvas.to_viewer(box if level else token.box), page, number)


def _as_figure(block: Block, data: FigureData) -> Block:
    parts = [chart_markdown(data.chart) if data.chart else "", by_line(block.words)]
    text = "\n\n".join(filter(None, parts))
    return replace(block, text=text, chart=data.chart, no_data=data.no_data, doubt=data.doubt)
