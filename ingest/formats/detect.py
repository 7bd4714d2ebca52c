"""A file's format, told from its content: names lie, and uploads often have none."""

import re
import zipfile
from pathlib import Path, PurePath
from typing import Literal

from store.errors import BadInput

Format = Literal["pdf", "image", "docx", "pptx", "xlsx", "html", "text", "markdown", "csv"]

ACCEPTED = "Exhibit reads PDF, PNG, JPEG, TIFF, DOCX, PPTX, XLSX, HTML, text, Markdown and CSV."
HEAD_BYTES = 4096
IMAGE_SIGNATURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0"
OFFICE_FOLDERS: dict[str, Format] = {"word": "docx", "ppt": "pptx", "xl": "xlsx"}
TEXT_SUFFIXES: dict[str, Format] = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tsv": "csv",
}
HTML_TAG = re.compile(rb"<(!doctype\s+html|html|head|body|meta|div|p|h[1-6]|table)[\s>/]", re.I)


def detect_format(source: Path, name: str) -> Format:
    with source.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if not head:
        raise BadInput(f"{name} is empty (0 bytes).", "Download or export it again.")
    if head.startswith(IMAGE_SIGNATURES):
        return "image"
    if head.startswith(b"PK\x03\x04"):
        return _office_format(source, name)
    if head.startswith(COMPOUND_FILE_SIGNATURE):
        raise BadInput(
            f"{name} is an encrypted Office file, or one in the old .doc, .xls or .ppt format.",
            "Save it without a password as DOCX, XLSX, PPTX or PDF.",
        )
    # Nothing in a text file says what it is, and it may well quote a tag or a PDF's header.
    by_suffix = TEXT_SUFFIXES.get(PurePath(name).suffix.lower())
    if by_suffix and not head.lstrip().lower().startswith((b"%pdf-", b"<!doctype", b"<html")):
        return by_suffix
    if b"%PDF-" in head:  # viewers accept a header that follows other bytes
        return "pdf"
    named_html = name.casefold().endswith((".html", ".htm", ".xhtml")) and b"<" in head[:200]
    if named_html or HTML_TAG.search(head.replace(b"\0", b"")):
        if name.casefold().endswith(".pdf"):
            raise BadInput(
                f"{name} is not a PDF but a web page, as a failed download often is.",
                "Download it again, or name it .html if the page is what you want.",
            )
        return "html"
    raise BadInput(f"{name} is not a PDF, nor any other supported format.", ACCEPTED)


def sheet_parts(archive: zipfile.ZipFile) -> list[str]:
    return [part for part in archive.namelist() if part.startswith("xl/worksheets/")]


def _office_format(source: Path, name: str) -> Format:
    try:
        with zipfile.ZipFile(source) as archive:
            members = archive.namelist()
    except zipfile.BadZipFile as error:
        raise BadInput(
            f"{name} is a truncated or damaged Office or ZIP file.", "Download or save it again."
        ) from error
    folders = {member.partition("/")[0] for member in members}
    for folder, kind in OFFICE_FOLDERS.items():
        if folder in folders and "[Content_Types].xml" in members:
            return kind
    raise BadInput(f"{name} is not a PDF but a ZIP archive.", f"Unpack it first. {ACCEPTED}")
