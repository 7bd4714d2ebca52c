"""A body's cells from its rows, with those that cover several columns or rows."""

from dataclasses import dataclass
from itertools import pairwise

from ingest.layout.prose import is_bare_unit
from ingest.tables.grid import Grid
from ingest.tables.phrases import Phrase, Phrases, box_of, has_values
from ingest.tables.rows import body_rows, lines_of
from ingest.tables.wrapping import is_close_under, is_unfinished, starts_midway

CENTRED = 0.5  # ems between a label's middle and that of the rows that it names


@dataclass(eq=False)
class Placed:
    """A cell whose text is not yet written."""

    phrases: Phrases
    row: int
    first: int
    last: int
    rows: int = 1


def body_cells(grid: Grid, lines: list[Phrases]) -> list[Placed]:
    if centred := _with_centred_labels(grid, lines):
        return centred
    rows = body_rows(grid, lines)
    return _with_ruled_spans(grid, rows, _cells(grid, rows))


def _cells(grid: Grid, rows: list[Phrases]) -> list[Placed]:
    cells = []
    for at, row in enumerate(rows):
        if _is_centred_heading(grid, row):
            cells.append(Placed(row, at, 0, len(grid.columns) - 1))
        else:
            cells += _cells_of_row(row, at)
    return cells


def _is_centred_heading(grid: Grid, row: Phrases) -> bool:
    """Words alone, over the figures and not beside them."""
    if len(row) > 1 or row[0].is_value or row[0].first == 0 or len(grid.valued) < 2:
        return False
    right = grid.columns[-1].right
    middles = [(grid.columns[at].left + right) / 2 for at in (0, grid.valued[0])]
    return min(abs(row[0].box.centre[0] - middle) for middle in middles) < 2 * grid.em


def _cells_of_row(row: Phrases, at: int) -> list[Placed]:
    cells: list[Placed] = []
    for phrase in sorted(row, key=lambda phrase: phrase.first):
        if cells and phrase.first <= (cell := cells[-1]).last:
            beside = phrase.is_amount or any(p.line == phrase.line for p in cell.phrases)
            if cell.first == phrase.first or not beside:
                cell.phrases.append(phrase)
                cell.last = max(cell.last, phrase.last)
                continue
            cell.last = phrase.first - 1  # a long label may run into a column, not over its value
        cells.append(Placed([phrase], at, phrase.first, phrase.last))
    return cells


def _with_centred_labels(grid: Grid, lines: list[Phrases]) -> list[Placed]:
    """The reading in which each label of the first column is centred beside several rows."""
    stubs = [line[0] for line in lines if line[0].first == 0]
    # Each of these has figures of its own, so no two are lines of one label.
    level = {line[0] for line in lines if has_values(line)}
    rest = lines_of([phrase for line in lines for phrase in line if phrase.first > 0])
    named = [line for line in rest if has_values(line) and not line[0].is_value]
    if all(is_bare_unit(line[0].text) for line in named):  # a unit names no row
        level.update(stub for stub in stubs if not starts_midway(stub.text))
    labels = _paragraphs(stubs, level)
    if not labels or len(named) <= len(labels):
        return []
    rows = body_rows(grid, rest)
    boxes = [box_of(row) for row in rows]
    cells, start = [], 0
    for label in labels:
        middle = box_of(label).centre[1]
        off = [abs((boxes[start].y0 + box.y1) / 2 - middle) for box in boxes[start:]]
        if not off or min(off) > CENTRED * grid.em:
            return []
        cells.append(Placed(label, start, 0, 0, rows=off.index(min(off)) + 1))
        start += cells[-1].rows
    within = [(cell.row, cell.row + cell.rows - 1) for cell in cells]
    crossed = any(0 in grid.ruled_columns(*(boxes[at].centre[1] for at in run)) for run in within)
    return cells + _cells(grid, rows) if start == len(rows) and not crossed else []


def _paragraphs(phrases: Phrases, level: set[Phrase]) -> list[Phrases]:
    paragraphs: list[Phrases] = []
    for phrase in phrases:
        apart = not paragraphs or (phrase in level and not level.isdisjoint(paragraphs[-1]))
        if not apart and is_close_under(paragraphs[-1][-1], phrase):
            paragraphs[-1].append(phrase)
        else:
            paragraphs.append([phrase])
    return paragraphs


def _with_ruled_spans(grid: Grid, rows: list[Phrases], cells: list[Placed]) -> list[Placed]:
    """Where a rule stops short of a column, the cell there goes on into the next row."""
    middles = [box_of([p for p in row if p.is_value] or row).centre[1] for row in rows]
    ruled = [grid.ruled_columns(top, bottom) for top, bottom in pairwise(middles)]
    at_place = {(cell.row, at): cell for cell in cells for at in range(cell.first, cell.last + 1)}
    merged = set()
    for column in set(range(len(grid.columns))).difference(grid.valued):
        runs = [[0]]
        for at, under in enumerate(ruled, 1):
            if (len(under) > 1 or under.intersection(grid.valued)) and column not in under:
                runs[-1].append(at)
            else:
                runs.append([at])
        for run in (run for run in runs if len(run) > 1):
            held = [at_place[at, column] for at in run if (at, column) in at_place]
            # A rule under other labels would have gone on under this one, had it been two.
            sure = all(ruled[at].difference(grid.valued) for at in run[:-1])
            if _are_one_cell(held, [rows[at] for at in run], column, sure):
                held[0].phrases = [phrase for cell in held for phrase in cell.phrases]
                held[0].row, held[0].rows = run[0], len(run)
                merged.update(held[1:])
    return [cell for cell in cells if cell not in merged]


def _are_one_cell(held: list[Placed], rows: list[Phrases], column: int, sure: bool) -> bool:
    if not held or any(cell.first != cell.last for cell in held):
        return False
    # Else the unlabelled total under a column of figures would take the last row's label.
    if not all(any(p.first != column and not p.is_value for p in row) for row in rows):
        return False
    joins = [(upper.phrases[-1], lower.phrases[0]) for upper, lower in pairwise(held)]
    runs_on = len(held) < len(rows) or any(
        starts_midway(lower.text) or is_unfinished(upper.text) for upper, lower in joins
    )
    return (runs_on or sure or column > 0) and all(
        is_close_under(upper, lower) for upper, lower in joins
    )
