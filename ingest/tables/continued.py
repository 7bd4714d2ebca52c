"""A table that runs on to the next page is one table."""

import re
from dataclasses import replace

from ingest.layout.outline import CONTINUED
from ingest.layout.prose import caption_kind, renumbered
from ingest.tables.phrases import is_amount
from ingest.tables.wrapping import starts_midway
from store.elements import Cell, Element, Table
from store.geometry import Box
from store.grids import column_labels, grid

MAX_PAGES = 50  # so that no element, and no memory, grows with the length of the document


def runs_on(first: Element, second: Element) -> bool:
    """`first` ends its page and `second` starts the next."""
    if not (first.table and second.table) or len(first.locations) >= MAX_PAGES:
        return False
    end, start = first.locations[-1], second.locations[0]
    if start.page != end.page + 1 or end.label or start.label:
        return False
    labels, new_labels = column_labels(first.table), column_labels(second.table)
    if len(labels) != len(new_labels):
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
    added = [replace(c, row=c.row + shift) for c in second.table.cells if c.row >= skipped]
    first.table = replace(first.table, cells=_with_cut_row(first.table.cells, added))
    first.locations += second.locations
    first.words = renumbered([first.words, second.words])
    first.notes = list(dict.fromkeys(first.notes + second.notes))
    if not _words(CONTINUED.sub("", second.caption)) <= _words(first.caption):
        first.caption = f"{first.caption} {second.caption}".strip()
    first.raster |= second.raster
    first.has_icons |= second.has_icons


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
    return [re.sub(r"\W", "", a) for a in labels] == [re.sub(r"\W", "", b) for b in others]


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
