"""A PDF portfolio shows only a cover. Its files are added after that, page by page."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pymupdf

from ingest import limits
from store.errors import BadInput

UNREAD = "ExhibitUnread"  # a page's key that says why the file that it stands for was not read
MAX_DEPTH = 3  # of portfolios within portfolios

ToPdf = Callable[[Path, str, Path], Path]  # from a file, its name and a folder to work in


def unpacked(pdf: Path, name: str, folder: Path, depth: int, to_pdf: ToPdf) -> Path:
    """The PDF itself, unless it is a portfolio."""
    with pymupdf.open(pdf, filetype="pdf") as whole:
        is_portfolio = whole.xref_get_key(whole.pdf_catalog(), "Collection")[0] != "null"
        if not (is_portfolio and whole.embfile_count()):
            return pdf
        if depth >= MAX_DEPTH:
            raise BadInput(f"{name} holds portfolios too many deep.", "Add its files on their own.")
        for member, source in _members(whole, name, folder):
            try:
                with pymupdf.open(to_pdf(source, member, source.parent), filetype="pdf") as part:
                    whole.insert_pdf(part)
            except BadInput as error:
                reason = f"A file in the portfolio was not read: {error}"
                page = whole.new_page()
                whole.xref_set_key(page.xref, UNREAD, pymupdf.get_pdf_str(reason))
            limits.enforce(name, whole.page_count, limits.MAX_PAGES, "pages")
        for key in ("Collection", "Names/EmbeddedFiles"):
            whole.xref_set_key(whole.pdf_catalog(), key, "null")
        whole.save(target := folder / "portfolio.pdf", garbage=1, no_new_id=True)
    return target


def why_unread(page: pymupdf.Page) -> str:
    kind, reason = page.parent.xref_get_key(page.xref, UNREAD)
    return str(reason) if kind == "string" else ""


def _members(whole: pymupdf.Document, name: str, folder: Path) -> Iterator[tuple[str, Path]]:
    """Each in a folder that we name, since its own name may be any path."""
    size = 0
    for at in range(whole.embfile_count()):
        content = whole.embfile_get(at)
        size += len(content)
        limits.enforce(name, size, limits.MAX_BYTES, "bytes")
        source = folder / f"member-{at}" / "source"
        source.parent.mkdir(exist_ok=True)
        source.write_bytes(content)
        info = whole.embfile_info(at)
        yield info["ufilename"] or info["filename"] or info["name"], source
