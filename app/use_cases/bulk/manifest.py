"""Manifests: a sheet of paths or URLs, whose other columns are each document's metadata."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from app.use_cases.bulk.entries import URL, WEB_PAGES, Entry, entries_at, file_name
from ingest import limits
from language.text import clean
from store.errors import BadInput, ExhibitError
from store.spreadsheets.reading import (
    Columns,
    Spreadsheet,
    SpreadsheetRow,
    field_positions,
    read_spreadsheet,
)

MAX_BYTES = 64 * 2**20
SEPARATED = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm")

_URLS = ["link", "pdf url", "pdf link", "report url", "report link", "download url", "document url"]
COLUMNS: Columns = {
    "path": ["file path", "path or url", "file", "file name", "url", *_URLS],
    "url": _URLS,
    "file name": [],
    "collection": [],
    "sha256": [],
    "password": [],
    "error": [],  # of a list of failures
    # The tags that search makes use of, which must have these names.
    "company": ["company name", "issuer", "organisation", "organization"],
    "year": ["report year", "reporting year", "fiscal year", "financial year", "fy"],
    "title": ["report title", "document title"],
}
TAGS = ("company", "year", "title")


def looks_like_manifest(path: Path) -> bool:
    """A CSV file is one if it has a path or URL column; a workbook, if that names documents."""
    if path.suffix.lower() in SEPARATED:
        return bool(_rows(path))
    return path.suffix.lower() == ".jsonl" or lists_documents(path)


def lists_documents(path: Path) -> bool:
    """Such a file in a folder is no document, and may hold the others' passwords."""
    rows = _rows(path) if path.suffix.lower() in (*SEPARATED, *WORKBOOKS) else []
    documents = tuple(limits.SUFFIXES.difference(WEB_PAGES))
    names = (file_name(row.values["path"] or row.values.get("url", "")) for row in rows)
    return sum(name.lower().endswith(documents) for name in names) > len(rows) / 2


def _rows(path: Path) -> list[SpreadsheetRow]:
    try:
        return _sheet(path).rows
    except ExhibitError:
        return []


def read_manifest(path: Path, like: Entry) -> Iterator[Entry]:
    """A row's own collection and tags win over those of `like`."""
    sheet = _sheet(path)
    headings = _tag_headings(path.name, sheet)
    for row in sheet.rows:
        entry = _described(replace(like, place=f"{path.name}, line {row.number}"), row, headings)
        location = _location(row, path.parent)
        yield from (
            entries_at(location, entry, path.parent, lists_documents) if location else [entry]
        )


def _sheet(path: Path) -> Spreadsheet:
    try:
        limits.enforce(path.name, path.stat().st_size, MAX_BYTES, "bytes")
        return read_spreadsheet(path.name, path.read_bytes(), COLUMNS, "path")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from error


def _tag_headings(name: str, sheet: Spreadsheet) -> dict[int, str]:
    """By position. A column with no heading, such as a data frame's index, is left out."""
    fields = {at: field for field, at in field_positions(sheet.header, COLUMNS).items()}
    named = {at: fields.get(at, clean(each).casefold()) for at, each in enumerate(sheet.header)}
    headings = [heading for heading in map(str.casefold, sheet.header) if heading]
    if twice := [heading for heading in headings if headings.count(heading) > 1]:
        raise BadInput(f"{name} has two columns headed {twice[0]!r}.", "Rename one.")
    return {at: tag for at, tag in named.items() if tag and (at not in fields or tag in TAGS)}


def _described(entry: Entry, row: SpreadsheetRow, headings: dict[int, str]) -> Entry:
    given, upload = row.values, entry.upload
    tags = {tag: row.cells[at] for at, tag in headings.items() if row.cells[at]}
    if year := re.fullmatch(r"([12])[\W_]?(\d{3})([.,]0+)?", tags.get("year", "")):
        tags["year"] = year[1] + year[2]  # as it was before a sheet formatted it as a number
    local_name = "" if URL.match(given["path"]) else given["path"]
    described = replace(
        upload,
        name=file_name(given.get("file name") or local_name),
        collection=given.get("collection") or upload.collection,
        metadata={**upload.metadata, **tags},
        password=given.get("password") or upload.password,
    )
    return replace(entry, upload=described, sha256=given.get("sha256", "").lower())


def _location(row: SpreadsheetRow, folder: Path) -> str:
    """With both a path and a URL, the file is used if it is there."""
    path, url = row.values["path"].strip('"'), row.values.get("url", "")
    if path.lower().startswith("file://"):
        path = unquote(urlsplit(path).path)
    if URL.match(path):
        return path
    # A manifest that was made on Windows parts its folders with backslashes.
    spellings = [os.path.expanduser(each) for each in (path, path.replace("\\", "/")) if each]
    found = (each for each in spellings if os.path.exists(folder / each))
    return next(found, url if URL.match(url) else path or url)
