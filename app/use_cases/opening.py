"""The task that opens an upload. It is apart so that its worker need not load the store."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ingest.intake import Prepared


def open_upload(
    path: Path, name: str, folder: Path, password: str | None, docling_json: Path | None
) -> "Prepared":
    from ingest.intake import prepare

    if not str(path).isprintable():  # the parsers open only names that are UTF-8
        (link := folder / "linked").symlink_to(path.absolute())
        path = link
    return prepare(path, name, folder, password, docling_json)
