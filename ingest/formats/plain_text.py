"""Plain text and CSV files as items to typeset."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any

from ingest import limits
from ingest.formats.items import Item
from ingest.formats.sheets import split_region
from ingest.reading import Block
from store.elements import Cell
from store.errors import BadInput
from store.geometry import WHOLE_PAGE

SEPARATORS = "\t;,|"  # of equally good ones the first wins, since "1,5;2,5" is two values
STATED_SEPARATOR = re.compile(r'"?sep=(.)"?[\r\n]+')  # a first line that only Excel reads
SAMPLE_ROWS = 200
BULLET = re.compile(r"(?:[-*•–]|(\d{1,3}[.)]))\s+")
WRAPPED_LENGTH = 45  # a line this long that ends no sentence was broken by its editor
SHEET_NAME_LENGTH = 31

Rows = list[list[str]]


def text_items(text: str, name: str) -> Iterator[Item]:
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and 2 * sum("\t" in line.strip() for line in lines) > len(lines) + 1:
        yield from csv_items(text, name)  # as Excel saves "Unicode text"
        return
    for paragraph in _paragraphs(text):
        if bullet := BULLET.match(paragraph):
            yield Item(
                Block("item", WHOLE_PAGE, paragraph[bullet.end() :]), marker=bullet[1] or "•"
            )
        else:
            yield Item(Block("text", WHOLE_PAGE, paragraph))


def csv_items(text: str, name: str) -> Iterator[Item]:
    """Values stay as they are written, and are numbered as a spreadsheet would show them."""
    stated = STATED_SEPARATOR.match(text)
    text = text[stated.end() :] if stated else text
    separator = stated[1] if stated else max(SEPARATORS, key=lambda each: _fit(text, each))
    limits.enforce(name, text.count(separator) + text.count("\n"), limits.MAX_CELLS, "cells")
    reader = csv.reader(io.StringIO(text, newline=""), **_dialect(separator), strict=True)
    try:
        rows = [[" ".join(value.split()) for value in row] for row in reader]
    except csv.Error as error:
        raise BadInput(f"{name}, line {reader.line_num}: {error}.", "Check its quotes.") from error
    _check_widths(name, rows, separator)
    cells = [
        Cell(row, column, value, WHOLE_PAGE, 0)
        for row, values in enumerate(rows)
        for column, value in enumerate(values)
    ]
    sheet = PurePath(name).stem[:SHEET_NAME_LENGTH]
    return (Item(block, 1, sheet) for block in split_region(cells, sheet))


def _paragraphs(text: str) -> Iterator[str]:
    lines: list[str] = []
    for line in (" ".join(line.split()) for line in [*text.splitlines(), ""]):
        runs_on = lines and len(lines[-1]) >= WRAPPED_LENGTH and lines[-1][-1] not in ".:!?"
        if lines and not (line and runs_on and not BULLET.match(line)):
            yield " ".join(lines)
            lines = []
        lines += filter(None, [line])


def _dialect(separator: str) -> dict[str, Any]:
    return {"delimiter": separator, "skipinitialspace": True}


def _fit(text: str, separator: str) -> int:
    """How many of the first rows it parts into the same number of cells."""
    rows = islice(csv.reader(io.StringIO(text, newline=""), **_dialect(separator)), SAMPLE_ROWS)
    try:
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    except csv.Error:
        return 0


def _check_widths(name: str, rows: Rows, separator: str) -> None:
    """An unquoted "1,250" would put each later value of its row under the wrong heading."""
    header = next((row for row in rows if sum(map(bool, row)) > 1), [])
    width = len(header)
    for number, row in enumerate(rows, 1):
        if not any(row):
            width = 0  # another table may follow
        elif not width:
            width = max(len(row), len(header)) if sum(map(bool, row)) > 1 else 0
        elif any(row[width:]):
            raise BadInput(
                f"{name}, row {number} has more cells than its header.",
                f"Put double quotes round values that hold {separator!r}.",
            )
