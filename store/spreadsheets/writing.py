"""CSV and XLSX in which numbers are numbers and text can never become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

CSV = "text/csv; charset=utf-8"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

# Where the list separator is a semicolon, a spreadsheet starts a new cell at each of those too.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""")
_NEGATIVE_OR_DASH = re.compile(r"[-+](?:[\d.,]+ ?%?)?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Linked:
    shown: str | float
    url: str


Value = str | float | Linked | None


@dataclass(frozen=True)
class Worksheet:
    title: str
    header: Sequence[str]
    widths: Sequence[int]
    rows: Iterable[Sequence[Value]]


def to_csv(rows: Iterable[Sequence[Value]]) -> bytes:
    """With a byte-order mark, without which Excel does not read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_csv_text(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def to_xlsx(sheets: Iterable[Worksheet]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    for sheet in sheets:
        page = book.create_sheet(sheet.title)
        page.freeze_panes = "B2"
        for number, width in enumerate(sheet.widths, 1):
            page.column_dimensions[get_column_letter(number)].width = width
        page.append([_heading(page, name) for name in sheet.header])
        last = 1
        for row in sheet.rows:
            page.append([_cell(page, value) for value in row])
            last += 1
        page.auto_filter.ref = f"A1:{get_column_letter(len(sheet.header))}{last}"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def plain_number(value: float) -> str:
    return f"{value:.15g}"


def _csv_text(value: Value) -> str:
    if isinstance(value, Linked):
        value = value.shown
    if isinstance(value, str):
        return value if _NEGATIVE_OR_DASH.fullmatch(value) else _FORMULA.sub("'", value)
    return "" if value is None else plain_number(value)


def _cell(page: Any, value: Value) -> Any:
    if isinstance(value, Linked):
        cell = _typed(page, value.url if value.shown == "" else value.shown)
        cell.hyperlink, cell.style = value.url, "Hyperlink"
        return cell
    if isinstance(value, str):
        return _typed(page, value) if value else None
    return value


def _typed(page: Any, value: str | float) -> Any:
    """Left to itself, openpyxl takes "=..." for a formula and "#N/A" for an error."""
    from openpyxl.cell import WriteOnlyCell

    if not isinstance(value, str):
        return WriteOnlyCell(page, value)
    cell = WriteOnlyCell(page, _NOT_XML.sub("\ufffd", value))
    cell.data_type = "s"
    if _FORMULA.match(value):
        cell.quotePrefix = True  # so that it stays text when someone edits it
    return cell


def _heading(page: Any, name: str) -> Any:
    from openpyxl.styles import Alignment, Font, PatternFill

    cell = _typed(page, name)
    cell.font = Font(bold=True, color="FFFFFF")
    cell.fill = PatternFill("solid", fgColor="12594F")
    cell.alignment = Alignment(wrap_text=True, vertical="top")
    return cell
