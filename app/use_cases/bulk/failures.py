"""Lists of what `exhibit add` could not add."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from app.use_cases.bulk.entries import Entry, file_name
from store.documents import Document
from store.errors import BadInput

FOLDER = "failures"


def new_failures_file(home: Path) -> Path:
    return home / FOLDER / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.jsonl"


def forget_failures(home: Path, document: Document) -> None:
    """Takes a deleted document out of the lists in the data folder."""

    def is_it(line: str) -> bool:
        row = json.loads(line)
        name = row["file name"] or file_name(row["path"])
        return (name, row["collection"]) == (document.name, document.collection)

    for path in home.glob(f"{FOLDER}/*.jsonl"):
        with suppress(OSError, ValueError, KeyError):  # edited by hand, and so the user's own
            lines = path.read_text().splitlines(keepends=True)
            if (others := [line for line in lines if not is_it(line)]) != lines:
                path.write_text("".join(others))


def write_failures(path: Path, failures: Sequence[tuple[Entry, str]]) -> None:
    """A manifest of these, to be added again. JSONL, in which no cell can pass for a formula."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{_as_row(entry, error)}\n" for entry, error in failures))
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from error


def _as_row(entry: Entry, error: str) -> str:
    upload = entry.upload
    record = {
        "path": entry.url or (entry.location and str(upload.path.absolute())),
        "error": error,
        "collection": upload.collection,
        "file name": upload.name if entry.url else "",
        "sha256": entry.sha256,
    }
    tags = {key: value for key, value in upload.metadata.items() if key not in record}
    return json.dumps(record | tags)
