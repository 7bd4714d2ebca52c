"""A table from its words: title, unit line, header and body."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Region, Token, shared_height
from ingest.layout.prose import flow, join_broken_words
from ingest.tables.grid import Grid
from ingest.tables.header_tree import header_cells
from ingest.tables.headers import parts_of
from ingest.tables.levels import label_levels
from ingest.tables.phrases import Phrases, box_of, text_of
from ingest.tables.spans import Placed, body_cells
from language.marks import split_marks
from store.elements import Cell, Table, Word
from store.geometry import WHOLE_PAGE, Box


class TitledTable(NamedTuple):
    table: Table
    title: str  # where it is printed within the table's own frame


def read_table(canvas: Canvas, region: Region, page: int) -> TitledTable | None:
    """None where the words make no grid of two columns."""
    level, upended = _level_and_upended(region)
    grid = Grid.of(canvas, level)
    if len(grid.columns) < 2:
        return None
    parts = parts_of(grid)
    head, body = header_cells(grid, parts.header), body_cells(grid, parts.body)
    header_rows = max((cell.row + cell.rows for cell in head), default=0)
    levels = label_levels(grid, body)
    cells = [_cell(canvas, cell, page) for cell in head] + [
        replace(_cell(canvas, cell, page), row=header_rows + cell.row, level=levels.get(cell, 0))
        for cell in body
    ]
    if upended and body:
        moved = [replace(cell, column=cell.column + 1) for cell in cells]
        cells = moved + _side_labels(canvas, cells[len(head) :], upended)
    cells.sort(key=lambda cell: (cell.row, cell.column))
    return TitledTable(Table(cells, header_rows, _text(parts.unit_line)), _text(parts.title))


def _cell(canvas: Canvas, placed: Placed, page: int) -> Cell:
    struck = all(token.struck for phrase in placed.phrases for token in phrase.tokens)
    written = _text(placed.phrases, struck)
    text, marks = split_marks(written)
    if not text or ",," in text:  # "[1]" alone, or a list of references, is what the cell says
        text, marks = written, ()
    return Cell(
        placed.row,
        placed.first,
        text,
        canvas.to_viewer(box_of(placed.phrases)),
        page,
        placed.rows,
        max(1, placed.last - placed.first + 1),
        marks,
        struck,
    )


def _text(phrases: Phrases, struck: bool = False) -> str:
    ordered = sorted(phrases, key=lambda phrase: phrase.line)
    texts = [(text_of([t for t in p.tokens if t.struck == struck]), p.line) for p in ordered]
    return join_broken_words(flow([Word(text, WHOLE_PAGE, 0, at) for text, at in texts if text]))


def _level_and_upended(region: Region) -> tuple[list[Line], list[Line]]:
    """Labels that stand on end at the left name groups of rows. Any others head a column."""
    upright = [line.box for line in region.lines if not line.turn]

    def is_at_left(label: Line) -> bool:
        beside = [box.x0 for box in upright if shared_height(box, label.box) > 0]
        return label.box.x1 <= min(beside or [box.x0 for box in upright] or [0])

    upended = [line for line in region.lines if line.turn and is_at_left(line)]
    level = [
        Line([Token(line.text, line.box._replace(y0=line.box.y1 - line.size))], line.size)
        if line.turn
        else line
        for line in region.lines
        if line not in upended
    ]
    return level, upended


def _side_labels(canvas: Canvas, body: list[Cell], labels: list[Line]) -> list[Cell]:
    boxes: dict[int, Box] = {cell.row: cell.box for cell in body}

    groups: list[Region] = []  # the lines of each label
    for line in sorted(labels, key=lambda line: line.box.y0):
        if groups and shared_height(groups[-1].box, line.box) > 0.5 * min(
            line.box.height, groups[-1].box.height
        ):
            groups[-1].take(Region.of("text", [line]))
        else:
            groups.append(Region.of("text", [line]))

    def nearest(row: int) -> Region:
        box = canvas.from_viewer(boxes[row])
        return max(groups, key=lambda label: shared_height(label.box, box))

    cells = []
    for label, run in groupby(sorted(boxes), key=nearest):
        rows, box = list(run), canvas.to_viewer(label.box)
        cells.append(
            Cell(rows[0], 0, label.text, box, body[0].page, row_span=rows[-1] - rows[0] + 1)
        )
    return cells
