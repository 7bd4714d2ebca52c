"""A table's cells with the labels that give them meaning, and its Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from store.elements import Cell, Table

TOTAL = re.compile(
    r"(?i)^\W*((grand |sub-? ?)?total[es]?|sum|summe|(ins)?gesamt|totaal)\b|[ (]total\)?$"
)
WORDED = re.compile(r"[^\W\d]{3,}")
MAX_HEADING_WORDS = 25
# Balance sheets print this line with no figures, and it heads nothing.
CONTINGENCIES = re.compile(r"(?i)(commitments,? (and|&) )?contingencies\b(?!.*:$)")
# The movements that are set in under it are no parts of it, and are not of its date.
OPENING_BALANCE = re.compile(r"(?i)\b(beginning|opening)\b|(\b(as of|at)|^balances?,?) .*\d")


@dataclass(frozen=True)
class Row:
    cells: list[Cell | None]  # one for each column; a spanning cell stands in all that it covers
    groups: tuple[str, ...] = ()  # the headings and parent rows above it, outermost first

    @property
    def label(self) -> str:
        return next((cell.text for cell in self.cells if cell and cell.text), "")

    @property
    def stub(self) -> Cell | None:
        """Its cell in the first column, if that holds anything."""
        return self.cells[0] if self.cells[0] and self.cells[0].text else None

    @property
    def level(self) -> int:
        return self.stub.level if self.stub else 0

    @property
    def is_heading(self) -> bool:
        """A first cell alone, such as "Current assets:", heads the rows after it."""
        alone = all(not cell or not cell.text or cell is self.stub for cell in self.cells)
        return len(self.cells) > 1 and alone and self._may_head

    @property
    def _may_head(self) -> bool:
        return len(self.label.split()) <= MAX_HEADING_WORDS and not CONTINGENCIES.match(self.label)

    @property
    def may_have_parts(self) -> bool:
        return bool(self.stub) and self._may_head and not OPENING_BALANCE.search(self.label)

    @property
    def is_total(self) -> bool:
        labels = [cell.text for cell in self.cells[:3] if cell]
        return not self.is_heading and any(map(TOTAL.search, labels))


def grid(table: Table) -> list[list[Cell | None]]:
    height = max((cell.row + cell.row_span for cell in table.cells), default=0)
    width = max((cell.column + cell.column_span for cell in table.cells), default=0)
    rows: list[list[Cell | None]] = [[None] * width for _ in range(height)]
    for cell in table.cells:
        for row in rows[cell.row : cell.row + cell.row_span]:
            row[cell.column : cell.column + cell.column_span] = [cell] * cell.column_span
    return rows


def column_paths(table: Table) -> list[tuple[str, ...]]:
    """The headings over each column, from the top down."""
    return [tuple(cell.text for cell in cells) for cells in _headings(table)]


def column_labels(table: Table) -> list[str]:
    return [" ".join(path) for path in column_paths(table)]


def _headings(table: Table) -> list[list[Cell]]:
    return [
        list({c.text: c for c in column[: table.header_rows] if c and c.text}.values())
        for column in zip(*grid(table), strict=True)
    ]


def body_rows(table: Table) -> list[Row]:
    """The rows under the header, each with the headings and parent rows that it stands under."""
    rows = [Row(cells) for cells in grid(table)[table.header_rows :]]
    rows = [row for row in rows if row.label]
    above: list[_Parent] = []
    placed, label = [], ""
    for at, row in enumerate(rows):
        if row.is_heading and (
            at == 0 or not rows[at - 1].is_heading or rows[at - 1].level > row.level
        ):
            _close_for_headings(above, list(takewhile(lambda r: r.is_heading, rows[at : at + 3])))
        elif row.stub and not row.is_heading:
            _close_for_row(above, row)
        # Beside a second column of labels, a blank first cell means "as above".
        label = ("" if row.is_heading else row.label) if row.stub else label
        worded = WORDED.match(row.label) and not label.isdigit()
        ditto = [label] if label and worded and not (row.stub or row.is_total) else []
        placed.append(replace(row, groups=(*(parent.row.label for parent in above), *ditto)))
        has_parts = at + 1 < len(rows) and rows[at + 1].level > row.level
        if above and above[-1].first_level is None:
            above[-1].first_level, above[-1].heads_headings = row.level, row.is_heading
        elif not has_parts:
            _close_after(above, row)
        if row.is_heading or (has_parts and row.may_have_parts):
            above.append(_Parent(row))
    return placed


@dataclass
class _Parent:
    row: Row
    first_level: int | None = None  # of the first row under it
    heads_headings: bool = False

    @property
    def indents(self) -> bool:
        return self.first_level is not None and self.first_level > self.row.level


def _close_after(above: list[_Parent], row: Row) -> None:
    """A total ends the group that it names, or else the innermost. So does "Net cash from …"."""
    if row.is_heading or not (row.is_total or row.label.casefold().startswith("net cash")):
        return
    words = set(WORDED.findall(row.label.casefold()))
    for at, parent in reversed(list(enumerate(above))):
        named = set(WORDED.findall(parent.row.label.casefold()))
        if parent.row.is_heading and len(named & words) > len(named) / 2:
            del above[at:]
            return
    is_last = row.is_total and not row.label.casefold().startswith("sub")
    if is_last and above and above[-1].row.is_heading:
        above.pop()


def _close_for_row(above: list[_Parent], row: Row) -> None:
    """A heading holds rows at its own level too, unless it set its first one further in."""
    while above and row.level <= above[-1].row.level:
        parent = above[-1]
        level_with_it = row.level == parent.row.level and (row.is_total or not parent.indents)
        if parent.row.is_heading and (level_with_it or parent.first_level is None):
            return
        above.pop()


def _close_for_headings(above: list[_Parent], headings: list[Row]) -> None:
    """Two headings running, such as "Assets" and "Current:", take the place of two before."""
    level = headings[0].level
    spare = sum(heading.level == level for heading in headings)
    while above and (above[-1].row.level > level or (above[-1].row.level == level and spare)):
        if above[-1].heads_headings and above[-1].first_level == level and len(headings) == 1:
            return
        closed = above.pop().row
        spare -= closed.is_heading and closed.level == level


def cell_markdown(cell: Cell) -> str:
    text = f"~~{cell.text}~~" if cell.struck else cell.text
    return f"{text} [{','.join(cell.marks)}]".strip() if cell.marks else text


def row_texts(row: Row) -> list[str]:
    """A cell that spans columns is written once; one that spans rows, in each of them."""
    return [cell_markdown(c) if c and c.column == at else "" for at, c in enumerate(row.cells)]


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(texts: Sequence[str]) -> str:
        return "| " + " | ".join(" ".join(t.split()).replace("|", "\\|") for t in texts) + " |"

    return "\n".join([line(header), line(["---"] * len(header)), *map(line, rows)])


def table_markdown(table: Table) -> str:
    header = [" ".join(map(cell_markdown, cells)) for cells in _headings(table)]
    if header and table.unit_line:
        header[0] = f"{header[0]} {table.unit_line}"
    return markdown_table(header, map(row_texts, body_rows(table)))
