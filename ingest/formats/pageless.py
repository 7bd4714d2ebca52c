"""A file that has no pages as a working PDF, with the reading of each of its pages."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import pymupdf

from ingest import limits
from ingest.formats.detect import TEXT_SUFFIXES, Format, sheet_parts
from ingest.formats.extra import docling_extra
from ingest.formats.items import Item
from ingest.formats.layout_file import write_layout
from ingest.reading import PageReading
from store.errors import BadInput, TooLarge
from store.spreadsheets.reading import text_of

BINARY_FOLDERS = ("/media/", "/embeddings/", "/fonts/")
# Real Office files unpack to about ten times their size, and the most repetitive to fifty.
MAX_EXPANSION = 300
HARMLESS_BYTES = 20 * 1024**2


def pageless_to_pdf(source: Path, name: str, kind: Format, target: Path, layout: Path) -> None:
    from ingest.formats.typeset import typeset  # a PDF's intake need not wait for its imports

    is_text = kind in TEXT_SUFFIXES.values()
    items, title = (
        (_text_items(source, name, kind), "") if is_text else _converted(source, name, kind)
    )
    with pymupdf.open() as pdf:
        write_layout(layout, _within_limit(typeset(items, kind, pdf), name), typeset=True)
        if not pdf.page_count:
            raise BadInput(
                f"{name} is empty: it holds no text, table or picture.",
                "If a script draws the page, print it to PDF." if kind == "html" else "",
            )
        pdf.set_metadata({"title": title})
        pdf.save(target, deflate=True, no_new_id=True)


def _text_items(source: Path, name: str, kind: Format) -> Iterable[Item]:
    from ingest.formats.markdown import markdown_items
    from ingest.formats.plain_text import csv_items, text_items

    limits.enforce(name, source.stat().st_size, limits.MAX_TEXT_BYTES, "bytes of text")
    text = text_of(name, source.read_bytes())
    if kind == "markdown":
        return markdown_items(text)
    return csv_items(text, name) if kind == "csv" else text_items(text, name)


def _converted(source: Path, name: str, kind: Format) -> tuple[Iterable[Item], str]:
    """Its items and its title."""
    try:
        _check_size(source, name, kind)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise BadInput(f"{name} is a damaged {kind.upper()} file.", "Save it again.") from error
    with docling_extra(f"{name} is {kind.upper()}, which"):
        from ingest.formats.adapter import items_of, title_of
        from ingest.formats.docling_backends import convert
    document = convert(source, name, kind)
    return items_of(document), title_of(document)


def _check_size(source: Path, name: str, kind: Format) -> None:
    size = source.stat().st_size
    if kind == "html":
        limits.enforce(name, size, limits.MAX_MARKUP_BYTES, "bytes of HTML")
        return
    # A part is never read past the size that it declares, so the declared sizes can be trusted.
    with zipfile.ZipFile(source) as archive:
        parts = archive.infolist()
    unpacked = sum(part.file_size for part in parts)
    if unpacked > max(HARMLESS_BYTES, MAX_EXPANSION * size):
        raise TooLarge(
            f"{name} unpacks to {unpacked // size:,} times its size, as a zip bomb does.",
            "If it is a real document, save it as PDF.",
        )
    limits.enforce(name, unpacked, limits.MAX_UNPACKED_BYTES, "bytes once unpacked")
    markup = [p for p in parts if not any(folder in p.filename for folder in BINARY_FOLDERS)]
    limits.enforce(name, sum(p.file_size for p in markup), limits.MAX_MARKUP_BYTES, "bytes of XML")
    limits.enforce(name, _count_cells(source), limits.MAX_CELLS, "filled cells")


def _count_cells(source: Path) -> int:
    """Counted in the XML, since loading a workbook that is over the limit would take minutes."""
    with zipfile.ZipFile(source) as archive:
        sheets = map(archive.read, sheet_parts(archive))
        return sum(sheet.count(b"<v>") + sheet.count(b"<is>") for sheet in sheets)


def _within_limit(readings: Iterator[PageReading], name: str) -> Iterator[PageReading]:
    for reading in readings:
        limits.enforce(name, reading.page.number, limits.MAX_PAGES, "or more pages")
        yield reading
