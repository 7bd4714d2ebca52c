"""A table as a reader sees it: which cells name a row, and what each row stands under."""

import re
from dataclasses import dataclass
from functools import lru_cache

from generation.lookup.facts import is_measure, label, without_footnotes
from generation.lookup.terms import DAY, years_in
from language.quantities import DecimalMark, Number, parse_number
from store.elements import Cell, Element, Table
from store.grids import Row, body_rows, column_labels

INDENT = 0.004  # of the page's width: less is ragged type, not a level
MOST_PARTS = 20
_DATES_ROWS = re.compile(r"(?i)(?:(?:fiscal|financial|reporting) )?(?:year|period)|FY")
_TARGETS = re.compile(r"(?i)^(?:objective|target|goal)s?$")
_NO_VALUE = re.compile(r"(?i)[\W_]*|n/?[am]|n\.[am]\.")


@dataclass(frozen=True)
class Block:
    """The rows under one header. Tables that are stacked on a page may be read as one."""

    headers: list[str]
    rows: list[Row]
    naming: list[int]  # the columns that name rows
    units: list[int]  # the columns that give each row's unit

    def named_by(self, column: int) -> list[int]:
        """The naming columns of a column of values: those nearest on its left."""
        if column in self.naming:
            return [at for at in self.naming if at != column]
        found: list[int] = []
        for at in range(column - 1, -1, -1):
            if at in self.naming:
                found.insert(0, at)
            elif found and at not in self.units and _column(self.rows, at):
                break  # the values of another table, set beside this one
        return found


@lru_cache(maxsize=20_000)
def value_in(text: str, mark: DecimalMark = "") -> Number | None:
    """The cell's number, if the cell is that and little else."""
    marks = r"(?<=[\d%)]) ?(?:\([a-h]\)|\[[\w,]+\]|[*†‡]+)$|(?<=[\d%]) \(?\d\)$"
    bare = re.sub(marks, "", text.strip())
    number = parse_number(bare, mark)
    if number is None or DAY.search(bare):
        return None
    rest = bare[: number.span[0]] + bare[number.span[1] :]
    return number if len(re.findall(r"[^\W\d]", rest)) <= 2 else None


def text_at(row: Row, column: int) -> str:
    """Empty for a dash, and for the later columns of a cell that spans several."""
    cell = row.cells[column] if 0 <= column < len(row.cells) else None
    return (
        cell.text if cell and cell.column == column and not _NO_VALUE.fullmatch(cell.text) else ""
    )


def blocks_of(table: Table, mark: DecimalMark) -> list[Block]:
    parts: list[tuple[list[str], list[Row]]] = [(column_labels(table), [])]
    for row in body_rows(table):
        headers, rows = parts[-1]
        texts = [cell.text if cell else "" for cell in row.cells]
        if not _is_header(row):
            rows.append(row)
        elif any(value_in(text_at(one, at)) for one in rows for at in range(1, len(texts))):
            parts.append((texts, []))
        else:
            parts[-1] = ([f"{a} {b}".strip() for a, b in zip(headers, texts, strict=True)], rows)
    return [_block(headers, rows, mark) for headers, rows in parts if rows]


def _is_header(row: Row) -> bool:
    """Years or days where values would stand."""
    texts = [without_footnotes(t) for at in range(1, len(row.cells)) if (t := text_at(row, at))]
    dated = [text for text in texts if years_in(text) or re.fullmatch(r"\d\d?,", text)]
    names_a_date = label(text_at(row, 0)).core and len(set(dated)) < len(dated)
    return len(dated) >= max(2, len(texts) - 1) and not names_a_date and len("".join(texts)) < 200


def _block(headers: list[str], rows: list[Row], mark: DecimalMark) -> Block:
    worded = []
    for at in range(1, len(headers)):
        texts = _column(rows, at)
        words = sum(value_in(text, mark) is None or is_measure(text) for text in texts)
        # Between two columns of values, targets in words are values too, and name no row.
        if _TARGETS.search(headers[at]) and at > 1 and at - 1 not in worded:
            continue
        if words > 0.7 * len(texts) or _DATES_ROWS.fullmatch(headers[at].strip()):
            worded.append(at)
    units = [at for at in range(1, len(headers)) if _gives_units(headers, rows, at, worded)]
    return Block(headers, rows, [0, *(at for at in worded if at not in units)], units)


def _column(rows: list[Row], at: int) -> list[str]:
    return [text for row in rows if (text := text_at(row, at))]


def _gives_units(headers: list[str], rows: list[Row], at: int, worded: list[int]) -> bool:
    if re.fullmatch(r"(?i)units?(?: of measure\w*)?|uom", headers[at].strip()):
        return True
    texts = [cell.text for row in rows if (cell := row.cells[at]) and cell.column == at]
    texts = [text for text in texts if text and text not in "$€£"]
    if not texts or at + 1 == len(headers) or at + 1 in worded or years_in(headers[at]):
        return False
    if at > 1 and at - 1 not in worded:
        return False
    if sum(map(is_measure, texts)) >= 0.6 * len(texts):
        return True
    # With no header of its own, a word or two between the names and the values: "Cases".
    unnamed = headers[at] in ("", headers[at - 1])
    return unnamed and at in worded and all(len(text.split()) <= 4 for text in texts)


@dataclass
class _Heading:
    text: str
    indent: float
    value: float | None  # a row with values heads the rows indented under it, as their total
    last_part: int = 0  # or those that add up to it, as far as this row
    flush: bool | None = None  # whether the rows under it are not indented; unknown until one is

    def holds(self, at: int, indent: float, value: float | None, is_bare: bool) -> bool:
        deeper = indent > self.indent + INDENT
        if self.value is not None:
            return at <= self.last_part or (deeper and (value or 0) <= self.value)
        return self.flush is None or deeper or (self.flush and not is_bare)


def headings_of(element: Element, block: Block, mark: DecimalMark) -> list[list[str]]:
    """For each row, the rows that it stands under, outermost first."""
    found, above, carried = [], list[_Heading](), ""
    amounts = [_amounts(row, block, mark) for row in block.rows]
    for at, row in enumerate(block.rows):
        first = row.cells[0]
        if not (first and first.text):
            beside = 1 in block.naming  # its heading is printed once, beside several rows
            found.append([carried] if beside else [heading.text for heading in above])
            continue
        value = abs(amounts[at][0]) if amounts[at] else None
        is_bare = all(cell is first or not (cell and cell.text) for cell in row.cells)
        indent, carried = _indent(element, first), first.text
        while above and not above[-1].holds(at, indent, value, is_bare):
            above.pop()
        found.append([heading.text for heading in above])
        if above and above[-1].flush is None:
            above[-1].flush = indent < above[-1].indent + INDENT
        elif above and above[-1].value is None and first.text.casefold().startswith("total"):
            above.pop()  # a total closes its heading, unless it is the first row under it
            continue
        if is_bare or value is not None:
            above.append(_Heading(first.text, indent, value, _last_part(amounts, at)))
    return found


def _amounts(row: Row, block: Block, mark: DecimalMark) -> list[float]:
    columns = (at for at in range(1, len(row.cells)) if at not in block.units)
    return [number.value for at in columns if (number := value_in(text_at(row, at), mark))]


def _last_part(amounts: list[list[float]], at: int) -> int:
    """The last of the rows that follow and add up to this one in every column, if any do."""
    total, sums = amounts[at], [0.0] * len(amounts[at])
    for count, parts in enumerate(amounts[at + 1 : at + MOST_PARTS], 1):
        if len(parts) != len(total) or len(total) < 2:
            break
        sums = [so_far + part for so_far, part in zip(sums, parts, strict=True)]
        if count > 1 and all(abs(a - b) < 0.001 * b for a, b in zip(sums, total, strict=True)):
            return at + count
    return 0


def _indent(element: Element, cell: Cell) -> float:
    level = (w for w in element.words if w.box.y0 < cell.box.y1 and cell.box.y0 < w.box.y1)
    words = [w for w in level if w.page == cell.page and cell.box.holds_centre_of(w.box)]
    return 0.0 if element.turn else min((word.box.x0 for word in words), default=cell.box.x0)
