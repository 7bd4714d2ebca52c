"""What ingest accepts. docs/formats.md states the same limits for users."""

from importlib.util import find_spec
from itertools import chain

from store.errors import TooLarge

MAX_BYTES = 1024**3
MAX_PAGES = 10_000
MAX_PIXELS = 250_000_000  # in one picture; an A0 drawing scanned at 400 DPI has 248 million
PAGE_SECONDS = 180
# Office and HTML files are parsed whole and in memory, so they have limits of their own.
MAX_MARKUP_BYTES = 100 * 1024**2  # of HTML, or of the XML inside an Office file
MAX_TEXT_BYTES = 20 * 1024**2  # about 5,000 pages
MAX_UNPACKED_BYTES = 2 * MAX_BYTES
MAX_CELLS = 1_000_000

# What a walk through a folder picks up. A file's format is then decided by its content.
BUILT_IN_FORMATS = {
    "PDF": [".pdf"],
    "scans and photos": [".png", ".jpg", ".jpeg", ".tif", ".tiff"],
    "text": [".txt"],
    "Markdown": [".md", ".markdown"],
    "CSV": [".csv", ".tsv"],
}
DOCLING_FORMATS = {
    "Word": [".docx"],
    "PowerPoint": [".pptx"],
    "Excel": [".xlsx", ".xlsm"],
    "HTML": [".html", ".htm", ".xhtml"],
}
SUFFIXES = frozenset(chain(*BUILT_IN_FORMATS.values(), *DOCLING_FORMATS.values()))


def readable_formats() -> dict[str, list[str]]:
    """Those that this install can read, with their suffixes."""
    return BUILT_IN_FORMATS | (DOCLING_FORMATS if find_spec("docling") else {})


def enforce(name: str, amount: int, limit: int, unit: str, mend: str = "") -> None:
    if amount > limit:
        raise TooLarge(
            f"{name} has {amount:,} {unit}, and the limit is {limit:,}.",
            mend or "Split it into smaller files.",
        )
