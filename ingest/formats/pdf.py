"""Checking that a PDF is whole, and unlocking it."""

import mmap
import re
from pathlib import Path

import pymupdf

from ingest import limits
from store.errors import BadInput, PasswordNeeded

FETCH_AGAIN = "Download or export it again."
OBJECT_START = re.compile(rb"\d \d{1,5} obj\b")


def working_pdf(source: Path, name: str, target: Path, password: str | None) -> Path:
    """The source itself, or a copy at `target` if it had to be decrypted or repaired."""
    if _is_cut_off(source):
        raise BadInput(f"{name} is truncated: the end of the PDF is missing.", FETCH_AGAIN)
    try:
        with pymupdf.open(source, filetype="pdf") as document:
            locked = bool(document.needs_pass)
            if locked:
                _unlock(document, name, password)
            _check_pages(document, name)
            if not (locked or document.is_repaired):
                return source
            document.save(target, encryption=pymupdf.PDF_ENCRYPT_NONE, no_new_id=True)
    except (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase) as error:
        if "encryption" in str(error.__cause__ or error):
            raise BadInput(
                f"{name} is encrypted with a certificate or a rights-management system.",
                "Open it in its own viewer and save a copy without protection.",
            ) from error
        raise BadInput(f"{name} is a damaged PDF and cannot be opened.", FETCH_AGAIN) from error
    return target


def author_of(pdf: Path) -> str:
    with pymupdf.open(pdf, filetype="pdf") as document:
        return document.metadata["author"] or ""


def _is_cut_off(source: Path) -> bool:
    """MuPDF opens what is left of a cut file without complaint, so look at the bytes.

    Linearised and updated files have several end marks; in a whole one no object follows the last.
    """
    with source.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = max(data.rfind(b"%%EOF"), data.rfind(b"startxref"))
        return end < 0 or OBJECT_START.search(data, end) is not None


def _unlock(document: pymupdf.Document, name: str, password: str | None) -> None:
    if not password:
        raise PasswordNeeded(
            f"{name} is encrypted and needs a password.", "Add it with its password."
        )
    if not document.authenticate(password):
        raise PasswordNeeded(
            f"{name} is encrypted, and the password is wrong.", "Check the password."
        )


def _check_pages(document: pymupdf.Document, name: str) -> None:
    count = document.page_count
    if not count:
        raise BadInput(f"{name} is an empty or damaged PDF: it has no pages.", FETCH_AGAIN)
    limits.enforce(name, count, limits.MAX_PAGES, "pages")
    lost = [index + 1 for index in range(count) if not _has_its_content(document, index)]
    # In a sound file, a reference to nothing is a lawful way to write a blank page.
    if lost and document.is_repaired:
        raise BadInput(
            f"{name} is a damaged PDF: {len(lost)} of its {count} pages are lost, "
            f"the first being page {lost[0]}.",
            FETCH_AGAIN,
        )


def _has_its_content(document: pymupdf.Document, index: int) -> bool:
    try:
        page = document[index]
        return bool(document.xref_get_keys(page.xref)) and all(
            document.xref_is_stream(xref) for xref in page.get_contents()
        )
    except (RuntimeError, ValueError, IndexError, pymupdf.mupdf.FzErrorBase):
        return False
