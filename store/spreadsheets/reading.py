"""Rows from JSONL, CSV and XLSX files, as people save them.

The header is found by its names, so titles above it, its case, the separator and the order of
the columns do not matter.
"""

import csv
import datetime
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from language.decoding import decoded
from store.errors import BadInput, TooLarge

MAX_ROWS = 100_000
MAX_COLUMNS = 200
MAX_UNPACKED_BYTES = 200 * 2**20
HEADER_WITHIN_ROWS = 50
SEPARATORS = ",;\t|"

Columns = Mapping[str, Sequence[str]]  # each field, with the other headings that it goes by
Lines = list[tuple[int, list[str]]]  # each row's number and cells


@dataclass(frozen=True)
class SpreadsheetRow:
    number: int  # the line or row, from 1, as an editor shows it
    values: dict[str, str]  # by field, for the fields that the file has; JSON lists stay JSON
    cells: list[str]  # the whole row, under `Spreadsheet.header`


@dataclass(frozen=True)
class Spreadsheet:
    header: list[str]
    rows: list[SpreadsheetRow]
    separator: str = ""


def read_spreadsheet(name: str, data: bytes, columns: Columns, required: str) -> Spreadsheet:
    """The rows under the first header that has the `required` field. `name` tells the format."""
    suffix = PurePath(name).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        tabs = worksheets(name, data).values()
        candidates = [under_header(name, lines, columns, required) for lines in tabs]
    elif suffix in (".jsonl", ".ndjson", ".json"):
        candidates = [_json_lines(name, text_of(name, data), columns, required)]
    elif suffix in (".csv", ".tsv", ".txt"):
        candidates = [_separated(name, text_of(name, data), columns, required)]
    else:
        raise BadInput(f"{name} is not a JSONL, CSV or XLSX file.", "Save it as one of those.")
    sheet = next((sheet for sheet in candidates if sheet and sheet.rows), None)
    if sheet is None:
        headings = ", ".join([required, *columns[required]])
        raise BadInput(
            f"{name} has no rows under a '{required}' column.",
            f"Head that column with one of: {headings}.",
        )
    return sheet


def text_of(name: str, data: bytes) -> str:
    text = decoded(data)
    if text is None or "\0" in text:
        raise BadInput(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8.")
    return text


def field_positions(header: Sequence[str], columns: Columns) -> dict[str, int]:
    """The position of each field in a header. A field's own name wins over its other names."""

    def plain(heading: str) -> str:
        heading = re.sub(r"#\s*$", "no", heading)
        return re.sub(r"\(.*?\)|[\W_]", "", heading.casefold()).removesuffix("s")

    headings = [plain(heading) for heading in header]
    found = {}
    for field, others in columns.items():
        if names := [name for name in map(plain, [field, *others]) if name in headings]:
            alike = [at for at, heading in enumerate(headings) if heading == names[0]]
            found[field] = min(alike, key=lambda at: len(header[at]))  # not "Question (ID)"
    return found


def under_header(name: str, lines: Lines, columns: Columns, required: str) -> Spreadsheet | None:
    if len(lines) > MAX_ROWS:
        raise TooLarge(f"{name} has more than {MAX_ROWS:,} rows.", "Split it.")
    lines = [(number, [c.strip() for c in cells]) for number, cells in lines]
    lines = [line for line in lines if any(line[1])]
    headers = [
        (at, fields)
        for at, (_, cells) in enumerate(lines[:HEADER_WITHIN_ROWS])
        if required in (fields := field_positions(cells, columns))
    ]
    if not headers:
        return None
    # A title may be the one word "Questions", so the row that names most fields is the header.
    at, fields = max(headers, key=lambda header: len(header[1]))
    header = lines[at][1]
    rows = []
    for number, cells in lines[at + 1 :]:
        cells += [""] * (len(header) - len(cells))
        if cells != header:  # a printed export repeats it on each page
            rows.append(SpreadsheetRow(number, {f: cells[i] for f, i in fields.items()}, cells))
    return Spreadsheet(header, rows)


def _separated(name: str, text: str, columns: Columns, required: str) -> Spreadsheet | None:
    sheets, broken, sound = [], "", False
    for separator in SEPARATORS:
        source = io.StringIO(text, newline="")
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            lines = [(reader.line_num, cells) for cells in reader]
        except csv.Error as error:  # under the wrong separator, sound quotes look broken too
            broken = broken or f"{name}, line {reader.line_num}: {error}."
            continue
        sound = sound or any(len(cells) > 1 for _, cells in lines)
        if found := under_header(name, lines, columns, required):
            sheets.append(replace(found, separator=separator))
    if broken and not (sheets or sound):
        raise BadInput(broken, "Check its quotes.")

    def overflowing(sheet: Spreadsheet) -> list[int]:
        return [row.number for row in sheet.rows if any(row.cells[len(sheet.header) :])]

    best = max(sheets, key=lambda s: (len(s.header), -len(overflowing(s))), default=None)
    if best and (numbers := overflowing(best)):
        raise BadInput(
            f"{name}, line {numbers[0]} has more cells than the header.",
            f"Put double quotes round text that holds {best.separator!r}.",
        )
    return best


def _json_lines(name: str, text: str, columns: Columns, required: str) -> Spreadsheet | None:
    records = list(_json_objects(name, text))
    header = list(dict.fromkeys(key for _, record in records for key in record))
    if len(records) > MAX_ROWS or len(header) > MAX_COLUMNS:
        raise TooLarge(
            f"{name} has more than {MAX_ROWS:,} rows or {MAX_COLUMNS} keys.", "Split it."
        )
    rows = []
    for number, record in records:
        fields, values = field_positions(list(record), columns), list(record.values())
        by_field = {field: _json_text(values[at]) for field, at in fields.items()}
        rows.append(
            SpreadsheetRow(number, by_field, [_json_text(record.get(key)) for key in header])
        )
    return Spreadsheet(header, rows) if required in field_positions(header, columns) else None


def _json_objects(name: str, text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Objects one after another, on one line or several, or in one array."""
    decoder, gap, position, line = json.JSONDecoder(), re.compile(r"[\s,]*"), 0, 1
    while (skipped := gap.match(text, position)) and skipped.end() < len(text):
        line += skipped[0].count("\n")
        try:
            value, position = decoder.raw_decode(text, skipped.end())
        except (ValueError, RecursionError) as error:
            raise BadInput(
                f"{name}, line {line} is not JSON: {error}.", "Mend that line."
            ) from error
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                raise BadInput(f"{name}, line {line} is not an object.", "Write one {...} a line.")
            yield line, record
        line += text.count("\n", skipped.end(), position)


def _json_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)


def worksheets(name: str, data: bytes) -> dict[str, Lines]:
    """The visible ones, by title."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise TooLarge(
                    f"{name} unpacks to more than 200 MB.", "Save only the sheet that is needed."
                )
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        return {page.title: _lines(page) for page in book if page.sheet_state == "visible"}
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise BadInput(
            f"{name} is damaged, has a password, or is not an XLSX file.", "Save it again as XLSX."
        ) from error


def _lines(worksheet: Any) -> Lines:
    worksheet.reset_dimensions()  # many writers record them wrongly
    lines = []
    for number, row in enumerate(worksheet.iter_rows(), 1):
        if any(texts := [_as_shown(cell) for cell in row[:MAX_COLUMNS]]):
            lines.append((number, texts))
        if len(lines) > MAX_ROWS:
            break
    return lines


def _as_shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.12g}%" if "%" in cell.number_format else f"{value:.15g}"
    return "" if value is None else str(value)
