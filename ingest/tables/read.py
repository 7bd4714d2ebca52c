"""A table's cells from its words: rows, wrapped text and spans."""

import re
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from ingest.layout.canvas import Canvas
from ingest.layout.parts import Line, Region, Token, shared_height
from ingest.layout.prose import flow, join_broken_words
from ingest.tables.columns import Column, Grid, Row, find_columns, has_values, phrases_by_row
from ingest.tables.headers import header_lines, header_rows
from store.elements import Cell, Table, Word
from store.geometry import Box, Rect


def read_table(canvas: Canvas, region: Region, page: int) -> Table | None:
    """None where the words make no grid of two columns."""
    level, upended = _level_and_upended(region)
    lines = [row for row in phrases_by_row(canvas, level) if any(p.text for p in row)]
    grid = Grid(canvas, lines, find_columns(lines), region.size)
    if len(grid.columns) < 2:
        return None
    divided = [grid.divided(above, below) for above, below in pairwise(lines)]
    header = header_lines(grid, divided)
    head = header_rows(grid, header)
    body = _body_rows(grid, header, divided)
    cells = [cell for at, row in enumerate(head + body) for cell in _cells(canvas, row, at, page)]
    cells = _spanning_rows(grid, body, cells, len(head))
    if upended:
        moved = [replace(cell, column=cell.column + 1) for cell in cells]
        cells = moved + _side_labels(grid, body, upended, len(head), page)
    return Table(cells, len(head))


def _level_and_upended(region: Region) -> tuple[list[Line], list[Line]]:
    """Labels that stand on end at the left name groups of rows. Any others head a column."""
    left = min((line.box.x0 for line in region.lines if not line.turn), default=0)
    upended = [line for line in region.lines if line.turn and line.box.x1 <= left]
    level = [
        Line([Token(line.text, line.box._replace(y0=line.box.y1 - line.size))], line.size)
        if line.turn
        else line
        for line in region.lines
        if line not in upended
    ]
    return level, upended


def _side_labels(
    grid: Grid, body: list[Row], labels: list[Line], start: int, page: int
) -> list[Cell]:
    def nearest(at: int) -> Line:
        middle = Rect.around(phrase.box for phrase in body[at]).centre[1]
        return min(labels, key=lambda label: abs(label.box.centre[1] - middle))

    cells = []
    for label, run in groupby(range(len(body)), key=nearest):
        rows = list(run)
        lines = [line for line in labels if shared_height(line.box, label.box) > 0]
        whole = Region.of("text", lines)
        box = grid.canvas.to_viewer(whole.box)
        cells.append(Cell(start + rows[0], 0, whole.text, box, page, row_span=len(rows)))
    return cells


def _body_rows(grid: Grid, start: int, divided: list[bool]) -> list[Row]:
    lines, divided = grid.lines[start:], divided[start:]
    if not lines:
        return []
    bands: list[list[Row]] = [[lines[0]]]
    for line, rule in zip(lines[1:], divided, strict=True):
        if rule:
            bands.append([])
        bands[-1].append(line)
    steps = [_top(below) - _top(above) for above, below in pairwise(lines)]
    mostly_ruled = len(bands) > max(2, 0.5 * sum(map(has_values, lines)))
    mostly_ruled |= len(bands) == 2 and all(map(_has_wrapped_words, bands))
    rows: list[Row] = []
    for band in bands:
        if (mostly_ruled and _is_one_row(band)) or _are_centred_cells(band, grid.em):
            rows.append([phrase for line in band for phrase in line])
        else:
            rows += _unruled_rows(band, min(median(steps or [0]), 1.5 * grid.em), grid.em)
    return rows


def _top(line: Row) -> float:
    return median(phrase.box.y0 for phrase in line)


def _has_wrapped_words(band: list[Row]) -> bool:
    runs_on = any(p.first > 0 and p.text[:1].islower() for line in band[1:] for p in line)
    return runs_on and not any(map(has_values, band))


def _is_one_row(band: list[Row]) -> bool:
    """Lines between two rules are one row, unless they stack figures in a column."""
    amounts = [phrase.first for line in band for phrase in line if phrase.is_amount]
    heads = len(band) > 1 and len(band[0]) == 1 and band[0][0].text.endswith(":")
    whole = sum(len(line) > 2 and _starts_afresh(line) for line in band)
    return len(amounts) == len(set(amounts)) and not heads and whole < 3


def _are_centred_cells(band: list[Row], em: float) -> bool:
    """Wrapped cells of unlike heights that share a middle are one row."""
    phrases = [phrase for line in band for phrase in line]
    cells = [[p for p in phrases if p.first == column] for column in {p.first for p in phrases}]
    middles = [Rect.around(phrase.box for phrase in cell).centre[1] for cell in cells]
    amounts = [phrase.first for phrase in phrases if phrase.is_amount]
    return (
        len(cells) >= 3
        and max(middles) - min(middles) < 0.6 * em
        and max(map(len, cells)) >= min(map(len, cells)) + 2
        and len(amounts) - len(set(amounts)) <= 1
        and any(phrase.text[:1].islower() for cell in cells for phrase in cell[1:])
    )


def _starts_afresh(line: Row) -> bool:
    return line[0].first == 0 and not any(phrase.text[:1].islower() for phrase in line)


def _unruled_rows(lines: list[Row], step: float, em: float) -> list[Row]:
    rows = [lines[0]]
    distances = [_top(below) - _top(above) for above, below in pairwise(lines)]
    for line, distance, to_next in zip(lines[1:], distances, [*distances[1:], 0], strict=False):
        if distance <= 1.25 * step and (
            _continues(rows[-1], line, staggered=distance < 0.85 * em)
            or (distance < 0.8 * to_next and _ends_label(rows[-1], line))
        ):
            rows[-1] = rows[-1] + line
        else:
            rows.append(line)
    return rows


def _continues(row: Row, line: Row, staggered: bool) -> bool:
    filled = {phrase.first for phrase in row}
    if any(phrase.is_amount and phrase.first in filled for phrase in line):
        return False
    if staggered:
        return True
    if line[0].first > 0:
        return not has_values(line) or filled == {0}
    label = " ".join(phrase.text for phrase in row if phrase.first == 0)
    unfinished = re.search(r"(,|-|&|\b(and|of|for|to|in|the|from|on|by|or|with))$", label)
    runs_on = line[0].text.lstrip("(")[:1].islower() and (
        not label[:1].islower() or len(line) < len(filled)
    )
    return (
        not label.endswith(":")
        and bool(unfinished or runs_on)
        and (filled == {0} or not has_values(line))
    )


def _ends_label(row: Row, line: Row) -> bool:
    """Words alone under a long label. A heading would stand nearer to the rows that it heads."""
    label, (words, *others) = row[0], line
    alike = not others and words.first == label.first == 0 and words.bold == label.bold
    return alike and len(label.tokens) > 5 and not words.text.endswith(":")


def _cells(canvas: Canvas, row: Row, at: int, page: int) -> list[Cell]:
    groups: list[Row] = []
    for phrase in sorted(row, key=lambda phrase: phrase.first):
        if groups and phrase.first <= max(other.last for other in groups[-1]):
            before = groups[-1][-1]
            if before.first == phrase.first or not (phrase.is_amount or before.row == phrase.row):
                groups[-1].append(phrase)
                continue
            for other in groups[-1]:  # a long label may run into a column, but not over its value
                other.last = min(other.last, phrase.first - 1)
        groups.append([phrase])
    cells = []
    for group in groups:
        group.sort(key=lambda phrase: phrase.row)
        first, last = min(p.first for p in group), max(p.last for p in group)
        text = join_broken_words(
            flow([Word(p.text, canvas.to_viewer(p.box), page, p.row) for p in group if p.text])
        )
        box = canvas.to_viewer(Rect.around(phrase.box for phrase in group))
        cells.append(Cell(at, first, text, box, page, column_span=max(1, last - first + 1)))
    return cells


def _spanning_rows(grid: Grid, body: list[Row], cells: list[Cell], start: int) -> list[Cell]:
    """In a ruled table, a first cell covers the rows that no rule parts from it."""
    first, last = grid.columns[0], grid.columns[-1]
    runs = [[start]]
    for at, (above, below) in enumerate(pairwise(body), start + 1):
        above, below = ([p for p in row if p.first > 0] or row for row in (above, below))
        if grid.ruled(above, below, last) and not grid.shaded(above, below, first):
            runs[-1].append(at)
        else:
            runs.append([at])
    labels = {cell.row: cell for cell in cells if cell.column == 0}
    spans: dict[Cell, Cell] = {}
    for run in runs:
        held = [labels[at] for at in run if at in labels]
        boxes = [grid.canvas.from_viewer(cell.box) for cell in held]
        wrapped = all(below.y0 - above.y1 < 0.5 * grid.em for above, below in pairwise(boxes))
        one = len(held) < len(run) or all(cell.text[:1].islower() for cell in held[1:])
        if held and one and wrapped and len(run) > 1 and _is_ruled(grid, body, first):
            text, box = " ".join(c.text for c in held), Box.around(c.box for c in held)
            spans |= dict.fromkeys(held, Cell(run[0], 0, text, box, held[0].page, len(run)))
    return list(dict.fromkeys(spans.get(cell, cell) for cell in cells))


def _is_ruled(grid: Grid, body: list[Row], column: Column) -> bool:
    return any(grid.shaded(above, below, column) for above, below in pairwise(body))
