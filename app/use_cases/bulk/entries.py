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
    for path in _files(folder / location, leave_out):
        yield replace(like, upload=replace(like.upload, path=path, name=path.name))


def file_name(location: str) -> str:
    if URL.match(location):
        location = unquote(re.split("[?#]", location)[0].partition("://")[2].partition("/")[2])
    return PurePosixPath(location.replace("\\", "/")).name


def _files(path: Path, leave_out: LeaveOut) -> list[Path]:
    """A folder with no documents stands for itself, to be refused in its turn."""
    if not os.path.isdir(path):
        return [path]
    inside = [
        each
        for each in sorted(path.rglob("*"))
        if each.suffix.lower() in SUFFIXES
        and each.is_file()
        # Hidden files, and the lock files that Office leaves beside open documents.
        and not any(part.startswith((".", "~$")) for part in each.relative_to(path).parts)
        and not leave_out(each)
    ]
    return inside or [path.absolute()]
