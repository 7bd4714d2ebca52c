"""Any accepted file becomes a working PDF, or an error that says what is wrong with it."""

from dataclasses import dataclass
from pathlib import Path

import pymupdf

from ingest import limits
from ingest.formats.detect import detect_format
from ingest.formats.extra import docling_extra
from ingest.formats.images import images_to_pdf
from ingest.formats.pageless import pageless_to_pdf
from ingest.formats.pdf import working_pdf
from ingest.portfolio import unpacked
from store.errors import BadInput


@dataclass(frozen=True)
class Prepared:
    pdf: Path  # the source itself when that is usable as it is
    page_count: int
    layout: Path | None = None  # when set, the pages are read by `read_docling_page`
    title: str = ""  # as the file states it


def prepare(
    source: Path,
    name: str,
    folder: Path,
    password: str | None = None,
    docling_json: Path | None = None,
    depth: int = 0,
) -> Prepared:
    """Check the file that a user calls `name`, and write what its ingest needs into `folder`.

    `depth` counts the portfolios that it lies within.
    """

    def member_as_pdf(member: Path, its_name: str, its_folder: Path) -> Path:
        return prepare(member, its_name, its_folder, password, depth=depth + 1).pdf

    limits.enforce(name, source.stat().st_size, limits.MAX_BYTES, "bytes")
    kind = detect_format(source, name)
    folder.mkdir(parents=True, exist_ok=True)
    pdf, layout = folder / "working.pdf", folder / "layout.zip"
    if docling_json and kind != "pdf":
        raise BadInput(f"Docling JSON goes with a PDF, and {name} is not one.", "Add it alone.")
    if kind == "pdf":
        pdf = working_pdf(source, name, pdf, password)
        if not docling_json:
            pdf = unpacked(pdf, name, folder, depth, member_as_pdf)
    elif kind == "image":
        images_to_pdf(source, name, pdf)
    else:
        pageless_to_pdf(source, name, kind, pdf, layout)
    if docling_json:
        with docling_extra("A PDF with Docling JSON"):
            from ingest.formats.docling_json import adopt_json
        adopt_json(docling_json, source, pdf, name, layout)
    laid_out = docling_json or kind not in ("pdf", "image")
    with pymupdf.open(pdf, filetype="pdf") as document:
        title = (document.metadata["title"] or "").strip()
        return Prepared(pdf, document.page_count, layout if laid_out else None, title)
