"""What `exhibit add` is to add: the files, folders, URLs and manifests that it was given."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from app.use_cases.library import Upload
from ingest.limits import SUFFIXES

URL = re.compile(r"https?://", re.IGNORECASE)
WEB_PAGES = (".html", ".htm", ".xhtml")
LeaveOut = Callable[[Path], bool]  # asked of each file in a folder


@dataclass(frozen=True)
class Entry:
    upload: Upload  # with a URL, its path is filled in by the download
    url: str = ""
    sha256: str = ""  # what the manifest says that the bytes are
    place: str = ""  # the manifest and line that it comes from
    skipped: str = ""  # why something in a folder is not taken for a document

    @property
    def location(self) -> str:
        return self.url or (str(self.upload.path) if self.upload.path.name else "")


def entries_at(
    location: str, like: Entry, folder: Path = Path(), leave_out: LeaveOut = lambda path: False
) -> Iterator[Entry]:
    """A URL, a file or the documents in a folder, each with the collection and tags of `like`."""
    if URL.match(location):
        yield replace(like, url=location)
        return
    for path, skipped in _files(folder / location, leave_out):
        upload = replace(
            like.upload, path=path, name=os.fsencode(path.name).decode(errors="replace")
        )
        yield replace(like, upload=upload, skipped=skipped)


def file_name(location: str) -> str:
    if URL.match(location):
        location = unquote(re.split("[?#]", location)[0].partition("://")[2].partition("/")[2])
    return PurePosixPath(location.replace("\\", "/")).name


def _files(path: Path, leave_out: LeaveOut) -> list[tuple[Path, str]]:
    """Each with why it is skipped, if it is. A folder that has no documents, or cannot be read,
    stands for itself, to be refused in its turn."""
    if not os.path.isdir(path):
        return [(path, "")]
    inside: list[tuple[Path, str]] = []
    for at, folders, names in os.walk(
        path, onerror=lambda e: inside.append((Path(e.filename), ""))
    ):
        judged = {name: _why_skipped(Path(at, name)) for name in (*folders, *names)}
        folders[:] = [name for name in folders if not judged[name]]
        for name in judged.keys() - folders:
            why = judged[name] or "it is a manifest" * leave_out(Path(at, name))
            inside.append((Path(at, name), why))
    nothing = [(path.absolute(), "")] if all(why for _, why in inside) else []
    return sorted(inside) + nothing


def _why_skipped(path: Path) -> str:
    if path.name.startswith((".", "~$")):
        return "it is hidden, or an Office lock file"
    if os.path.isdir(path):
        return "it is a link to a folder" if path.is_symlink() else ""
    if path.suffix.lower() not in SUFFIXES:
        return "its name does not end as a supported format's does"
    return "it is not a regular file" if os.path.exists(path) and not path.is_file() else ""
