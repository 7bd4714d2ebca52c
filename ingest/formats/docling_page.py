"""A page as Docling read it, completed with what Docling lacks: word boxes, OCR and chart data."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ingest.formats.extra import docling_extra
from ingest.formats.layout_file import LaidOut, read_layout
from ingest.layout.prose import flow
from ingest.page import read_page, render_page
from ingest.reading import Block, PageReading
from store.elements import Word
from store.geometry import Box
from store.pictures import jpeg

SLACK = 0.003  # Docling's boxes hug the letters more tightly than ours


def read_docling_page(pdf: Path, layout: Path | None, number: int) -> tuple[PageReading, bytes]:
    """With no layout file, Docling's own PDF pipeline reads the page."""
    given = read_layout(layout, number) if layout else _parse(pdf, number)
    if given is None:  # the JSON covers only some of the pages
        return read_page(pdf, number)
    reading = given.reading
    if given.typeset and not any(block.raster for block in reading.blocks):
        return reading, jpeg(render_page(pdf, number))
    own, render = read_page(pdf, number)
    if given.typeset:
        blocks = [found for block in reading.blocks for found in _picture_read(block, own)]
        only_pictures = all(block.raster for block in reading.blocks)
        outcome = own.page.outcome if only_pictures else reading.page.outcome
        return PageReading(replace(reading.page, outcome=outcome), blocks), render
    return _completed(reading, own), render


def _parse(pdf: Path, number: int) -> LaidOut | None:
    with docling_extra("Docling as the PDF parser"):
        from ingest.formats.adapter import readings_of
        from ingest.formats.docling_backends import parse_pdf_page
    readings = readings_of(parse_pdf_page(pdf, number))
    return LaidOut(readings[0], typeset=False) if readings else None


def _picture_read(block: Block, own: PageReading) -> Iterator[Block]:
    """A pasted picture of a table is a table; any other picture is a figure with its words."""
    if not block.raster:
        yield block
        return
    block.words = [word for word in _words(own) if block.box.holds_centre_of(word.box)]
    tables = [b for b in own.blocks if b.table and block.box.holds_centre_of(b.box)]
    if len(tables) == 1 and len(tables[0].words) == len(block.words):
        yield replace(block, role="table", table=tables[0].table, turn=tables[0].turn)
    else:
        yield _figure_read(block, own)
        yield from (replace(table, caption=block.caption, label=block.label) for table in tables)


def _completed(given: PageReading, own: PageReading) -> PageReading:
    left = _words(own)
    for block in sorted(given.blocks, key=lambda block: (block.role == "figure", block.box.area)):
        box = block.box.padded(SLACK)
        block.words = [word for word in left if box.holds_centre_of(word.box)]
        block.size = max((b.size for b in own.blocks if b.box.holds_centre_of(box)), default=0)
        block.raster = any(b.raster for b in own.blocks if b.box.overlap(box))
        left = [word for word in left if not box.holds_centre_of(word.box)]
    blocks = [_figure_read(b, own) if b.role == "figure" else b for b in given.blocks]
    if own.page.outcome == "text":
        blocks = [_as_seen(block) for block in blocks if block.words or block.role == "figure"]
    return PageReading(own.page, [*blocks, *_overlooked(blocks, left, own)], linked=True)


def _as_seen(block: Block) -> Block:
    """Docling also reads white and covered text, which is not evidence."""
    if not block.table:
        return block if block.role == "figure" else replace(block, text=flow(block.words))
    cells = [
        cell if any(cell.box.overlap(word.box) for word in block.words) else replace(cell, text="")
        for cell in block.table.cells
    ]
    return replace(block, table=replace(block.table, cells=cells))


def _figure_read(figure: Block, own: PageReading) -> Block:
    """Take the data that our own reader found in the same place, or else just the words."""
    same = [b for b in own.blocks if b.role == "figure" and figure.box.holds_centre_of(b.box)]
    chart = same[0].chart if len(same) == 1 else None
    lines: dict[int, list[str]] = {}
    for word in figure.words:
        lines.setdefault(word.line, []).append(word.text)
    read = same[0].text if chart and chart.points else "\n".join(map(" ".join, lines.values()))
    text = f"{figure.text}\n\n{read}".strip()
    figure = replace(figure, text=text, chart=chart, table=None, turn=same[0].turn if same else 0)
    is_one = len(same) == 1
    return replace(figure, no_data=same[0].no_data, doubt=same[0].doubt) if is_one else figure


def _overlooked(blocks: list[Block], left: list[Word], own: PageReading) -> Iterator[Block]:
    """What is on the page and in none of Docling's items."""
    annotations = "".join(" ".join(" ".join([b.caption, *b.notes]) for b in blocks).split())
    unclaimed = {word.box for word in left}
    for block in own.blocks:
        words = [word for word in block.words if word.box in unclaimed]
        if words and all(word.text.strip("-") in annotations for word in words):
            continue
        if not any(block.box.overlap(other.box) for other in blocks):
            yield block
        elif words:
            yield Block(
                "text", Box.around(word.box for word in words), flow(words), words, block.size
            )


def _words(reading: PageReading) -> list[Word]:
    """All of a page's words, with line numbers that differ from block to block."""
    lines: dict[tuple[int, int], int] = {}
    return [
        word._replace(line=lines.setdefault((at, word.line), len(lines)))
        for at, block in enumerate(reading.blocks)
        for word in block.words
    ]
