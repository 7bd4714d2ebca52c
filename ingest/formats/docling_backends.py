"""Running Docling, private parts included, which is why its version is pinned.

It takes seconds to import, so only files that need it load this module.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import openpyxl
from docling.backend import msexcel_backend, mspowerpoint_backend, msword_backend
from docling.backend.html_backend import HTMLDocumentBackend
from docling.datamodel import backend_options
from docling.datamodel.base_models import DocumentStream, InputFormat
from docling.datamodel.document import InputDocument
from docling_core.types.doc import DoclingDocument
from openpyxl.cell import Cell

from ingest import limits
from ingest.formats.detect import Format, sheet_parts
from ingest.formats.number_formats import displayed
from store.errors import BadInput, Unavailable

NO_RESULT = re.compile(rb"(</f>|<f [^>]*/>)(<v ?/>|<v></v>|</c>)")
ZERO_OR_NO_RESULT = re.compile(NO_RESULT.pattern + rb"|</f><v>0</v>")
DATE_DECORATION = re.compile(r"\[\$-[^\]]*\]|;@$")


class _SlidesBackend(mspowerpoint_backend.MsPowerpointDocumentBackend):  # type: ignore[misc]
    def _series_values(self, ser: Any, x_chart: Any, max_rows: int) -> list[str]:
        """Docling gives 0.31 for a bar that the slide labels 31%."""
        labelled = ser.xpath("(. | ..)/c:dLbls/c:numFmt[not(@sourceLinked='1')]/@formatCode")
        codes = [*labelled, *ser.xpath("(c:val | c:yVal)//c:formatCode/text()"), "General"]
        values = super()._series_values(ser, x_chart, max_rows)
        return [value and displayed(float(value), codes[0]) for value in values]


def convert(source: Path, name: str, kind: Format) -> DoclingDocument:
    """An Office or HTML file, with nothing fetched from the disk or the network."""
    # Where LibreOffice is installed, Docling would hand it drawings, and it follows their links.
    for module in (msexcel_backend, mspowerpoint_backend, msword_backend):
        module.get_docx_to_pdf_converter = lambda: None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # one for each picture that is not fetched
            backend = _open(source, kind)
            if kind == "xlsx":
                _show_values(backend.workbook, source)
            return backend.convert()
    except Exception as error:  # four parsers, none of which states what it raises
        raise BadInput(
            f"{name} is a damaged {kind.upper()} file, or one that Docling cannot read.",
            "Open it and save it again, or save it as PDF.",
        ) from error


def _open(source: Path, kind: Format) -> Any:
    closed = {"enable_remote_fetch": False, "enable_local_fetch": False}
    sizes = {"max_total_bytes": limits.MAX_UNPACKED_BYTES, "max_file_bytes": limits.MAX_BYTES}
    readers: dict[str, tuple[Any, Any, dict[str, Any]]] = {
        "docx": (msword_backend.MsWordDocumentBackend, backend_options.MsWordBackendOptions, sizes),
        "pptx": (_SlidesBackend, backend_options.MsPowerpointBackendOptions, sizes),
        # Blocks one blank row or column apart come as one table; `sheets` decides where it parts.
        "xlsx": (
            msexcel_backend.MsExcelDocumentBackend,
            backend_options.MsExcelBackendOptions,
            {**sizes, "gap_tolerance": 1},
        ),
        # With both kinds of fetching off, `fetch_images` admits only pictures inside the file.
        "html": (
            HTMLDocumentBackend,
            backend_options.HTMLBackendOptions,
            {"fetch_images": True, "infer_furniture": False},
        ),
    }
    backend, options, settings = readers[kind]
    opened = InputDocument(
        io.BytesIO(source.read_bytes()),
        InputFormat(kind),
        backend,
        backend_options=options(**closed, **settings),
        filename=f"document.{kind}",
    )
    if not opened.valid:
        raise ValueError("Docling refused the file")
    return opened._backend


def _show_values(workbook: Any, source: Path) -> None:
    """Put what Excel displays into the cells: Docling applies few of its number formats."""
    for title, formula, results_are_stale in _formulas_if_uncalculated(source):
        cell = workbook[title].cell(formula.row, formula.column)
        # A formula whose result is empty text has the type "str", and stays blank.
        missing = isinstance(cell, Cell) and cell.value is None and cell.data_type == "n"
        if missing or (results_are_stale and cell.value == 0):
            cell.value = f"{getattr(formula.value, 'text', formula.value)} (not calculated)"
    # `iter_rows` would create every blank cell between two far corners.
    cells = (cell for sheet in workbook.worksheets for cell in sheet._cells.values())
    for cell in (cell for cell in cells if cell.value is not None):
        if cell.is_date:
            cell.number_format = DATE_DECORATION.sub("", cell.number_format)
        elif isinstance(cell.value, bool):
            cell.value = str(cell.value).upper()
        elif isinstance(cell.value, int | float):
            cell.value = displayed(cell.value, cell.number_format)


def _formulas_if_uncalculated(source: Path) -> Iterator[tuple[str, Any, bool]]:
    """Scripts write formulas with no result, or with 0 and an order to calculate on opening."""
    with zipfile.ZipFile(source) as archive:
        stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        pattern = ZERO_OR_NO_RESULT if stale else NO_RESULT
        if not any(pattern.search(archive.read(part)) for part in sheet_parts(archive)):
            return
    with source.open("rb") as file:
        for sheet in openpyxl.load_workbook(file, read_only=True).worksheets:
            sheet.reset_dimensions()
            for row in sheet.iter_rows():
                yield from ((sheet.title, cell, stale) for cell in row if cell.data_type == "f")


def parse_pdf_page(pdf: Path, number: int) -> DoclingDocument:
    source = DocumentStream(name="document.pdf", stream=io.BytesIO(pdf.read_bytes()))
    return _pdf_converter().convert(source, page_range=(number, number)).document


@cache
def _pdf_converter() -> Any:
    try:
        from docling.document_converter import DocumentConverter

        converter = DocumentConverter(allowed_formats=[InputFormat.PDF])
        converter.initialize_pipeline(InputFormat.PDF)
    except Exception as error:  # a missing package, or weights that cannot be downloaded
        raise Unavailable(
            f"Docling's PDF models could not be loaded ({error}).",
            "Run `pip install docling`, and allow one download from the model hub.",
        ) from error
    return converter
