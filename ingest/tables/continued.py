"""A table that runs on to the next page or column is one table."""

import re
from dataclasses import replace
from operator import eq

from ingest.layout.outline import CONTINUED
from ingest.layout.prose import caption_kind, renumbered
from ingest.tables.phrases import is_amount
from ingest.tables.wrapping import starts_midway
from store.elements import Cell, Element, Table
from store.geometry import Box
from store.grids import body_rows, column_labels, grid

MAX_PAGES = 50  # so that no element, and no memory, grows with the length of the document
HEAD, FOOT = 0.25, 0.65  # of the page: where a column starts and ends
ALIGNED = 0.002  # of the page's width


def runs_on(first: Element, second: Element) -> bool:
    """`first` ends its page or its column, and `second` starts the next."""
    if not (first.table and second.table) or len(first.locations) >= MAX_PAGES:
        return False
    end, start = first.locations[-1], second.locations[0]
    labels, new_labels = column_labels(first.table), column_labels(second.table)
    if end.label or start.label or len(labels) != len(new_labels):
        return False
    if start.page == end.page:
        beside = start.box.x0 > end.box.x1 and end.box.y1 > FOOT and start.box.y0 < HEAD
        untitled = second.caption in ("", first.caption)
        openings = ([row.label for row in body_rows(t)[:2]] for t in (first.table, second.table))
        twins = eq(*openings)  # of two divisions, say
        return beside and untitled and not twins and any(new_labels) and _same(labels, new_labels)
    if start.page != end.page + 1:
        return False
    if CONTINUED.search(second.caption):
        return _same(labels, new_labels) or not _has_own_header(second.table)
    if caption_kind(second.caption) and second.caption != first.caption:
        return False
    if any(new_labels) and _same(labels, new_labels):
        # Statements follow one another under the same years, each with a title of its own.
        return _words(second.caption) <= _words(
            " ".join([first.caption, *first.section, *first.notes])
        )
    if second.caption and not _words(second.caption) <= _words(first.caption):
        return False
    lined_up = all(
        a is None or b is None or min(a.x1, b.x1) > max(a.x0, b.x0) - 0.03
        for a, b in zip(_extents(first), _extents(second), strict=True)
    )
    return lined_up and not _has_own_header(second.table)


def extend(first: Element, second: Element) -> None:
    """A repeated header is dropped; a first row that was taken for a header is kept."""
    assert first.table and second.table
    repeated = _same(column_labels(first.table), column_labels(second.table))
    skipped = second.table.header_rows if repeated else 0
    shift = max(cell.row + cell.row_span for cell in first.table.cells) - skipped
    depth = _depth(first.table, second.table)
    added = [
        replace(cell, row=cell.row + shift, level=cell.level + depth * (cell.column == 0))
        for cell in second.table.cells
        if cell.row >= skipped
    ]
    first.table = replace(first.table, cells=_with_cut_row(first.table.cells, added))
    first.locations += second.locations
    first.words = renumbered([first.words, second.words])
    first.notes = list(dict.fromkeys(first.notes + second.notes))
    if not _words(CONTINUED.sub("", second.caption)) <= _words(first.caption):
        first.caption = f"{first.caption} {second.caption}".strip()
    first.raster |= second.raster
    first.has_icons |= second.has_icons


def _depth(first: Table, second: Table) -> int:
    """How deep the second part's outermost labels stand, by the indents of the first."""
    outermost = min((indent for indent, _ in _indents(second)), default=0)
    alike = (level for indent, level in _indents(first) if abs(indent - outermost) < ALIGNED)
    return min(alike, default=0)


def _indents(table: Table) -> list[tuple[float, int]]:
    """With each label's level. They count from the right, since no label may be at the left."""
    last = table.cells[-1]
    rows = [row for row in body_rows(table) if row.stub and row.stub.page == last.page]
    right = max(cell.box.x1 for cell in table.cells if cell.page == last.page)
    return [(row.stub.box.x0 - right, row.level) for row in rows if row.stub]


def _with_cut_row(cells: list[Cell], added: list[Cell]) -> list[Cell]:
    """A page may end in the middle of a row, whose rest then has neither label nor figures."""
    row = min((cell.row for cell in added), default=0)
    rest = {cell.column: cell for cell in added if cell.row == row}
    cut = {cell.column for cell in cells if cell.row + cell.row_span == row}
    runs_on = any(starts_midway(cell.text) for cell in rest.values())
    whole = len(rest) >= len(cut) or any(is_amount(cell.text) for cell in rest.values())
    if whole or not runs_on or not cut.issuperset(rest):
        return cells + added
    ended = [
        replace(cell, text=f"{cell.text} {rest[cell.column].text}")
        if cell.row + cell.row_span == row and cell.column in rest
        else cell
        for cell in cells
    ]
    return ended + [replace(cell, row=cell.row - 1) for cell in added if cell.row > row]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _same(labels: list[str], others: list[str]) -> bool:
    """The corner may hold a title, which is printed over the first part only."""
    a, b = ([re.sub(r"\W", "", label) for label in each] for each in (labels, others))
    return len(a) == len(b) and all(
        x == y or (x == a[0] and not y and any(b)) for x, y in zip(a, b, strict=True)
    )


def _has_own_header(table: Table) -> bool:
    """Words or years over a column of figures."""
    for column in list(zip(*grid(table), strict=True))[1:]:
        head = [cell.text for cell in column[: table.header_rows] if cell]
        body = [cell.text for cell in column[table.header_rows :] if cell]
        if head and sum(is_amount(text) for text in body) > len(body) / 2:
            return True
    return False


def _extents(element: Element) -> list[Box | None]:
    assert element.table
    page = element.locations[-1].page
    columns = zip(*grid(element.table), strict=True)
    boxes = [
        [c.box for c in cells if c and c.page == page and c.column_span == 1] for cells in columns
    ]
    return [Box.around(column).turned(element.turn) if column else None for column in boxes]
