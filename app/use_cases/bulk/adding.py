"""Entries become documents. One that is refused does not hold up the rest."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from app.exhibit import Exhibit
from app.use_cases.bulk.entries import WEB_PAGES, Entry, file_name
from app.use_cases.library import (
    Upload,
    add_document,
    check_collection,
    checked_tags,
    scratch_folder,
)
from ingest.formats.detect import detect_format
from ingest.limits import SUFFIXES
from store.blobs import digest_of
from store.documents import Document
from store.errors import BadInput, Damaged, NotFound, TooLarge

if TYPE_CHECKING:
    from app.use_cases.bulk.downloads import Downloader

FEW_ENTRIES = 3  # more are a bulk load


@dataclass(frozen=True)
class DownloadOptions:
    pause: float = 1.0  # seconds between requests to one host
    refresh: bool = False  # download even what has been downloaded before


@dataclass(frozen=True)
class Added:
    entry: Entry
    document_id: str = ""
    refusal: str = ""


def add_all(
    exhibit: Exhibit, entries: Sequence[Entry], options: DownloadOptions
) -> Iterator[Added]:
    bulk = len(entries) > FEW_ENTRIES
    with ExitStack() as stack:
        adder = _Adder(exhibit, options, stack)
        for entry in entries:
            if entry.skipped:
                yield Added(entry)
                continue
            try:
                document = adder.add(replace(entry, upload=replace(entry.upload, bulk=bulk)))
                yield Added(entry, document.id)
            except (BadInput, TooLarge) as error:
                yield Added(entry, refusal=f"{_shown(entry.url)}: " * bool(entry.url) + str(error))
            except OSError as error:
                yield Added(entry, refusal=f"{_shown(entry.location)}: {error.strerror}.")


class _Adder:
    def __init__(self, exhibit: Exhibit, options: DownloadOptions, stack: ExitStack) -> None:
        self._exhibit = exhibit
        self._options = options
        self._stack = stack

    @cached_property
    def _downloader(self) -> "Downloader":
        from app.use_cases.bulk.downloads import Downloader

        return self._stack.enter_context(
            closing(Downloader(self._options.pause, self._exhibit.settings.user_agent))
        )

    def add(self, entry: Entry) -> Document:
        _check(entry)
        if not entry.url:
            return self._add_checked(entry, entry.upload)
        if known := self._known(entry):
            return self._add_checked(entry, known)
        with scratch_folder(self._exhibit) as folder:
            document = self._add_checked(entry, self._download(entry, Path(folder, "download")))
        # Held for the document, so that it goes when the document does.
        self._exhibit.store.cache.put(document.id, {_url_key(entry.url): document.id.encode()})
        return document

    def _known(self, entry: Entry) -> Upload | None:
        """The stored file that the manifest's hash names, or that this URL gave before."""
        store, key = self._exhibit.store, _url_key(entry.url)
        sha256, name = entry.sha256, file_name(entry.url)
        with suppress(Damaged, NotFound):
            if not (sha256 or self._options.refresh) and (held := store.cache.get([key])):
                earlier = store.documents.get(held[key].decode())
                sha256, name = store.documents.source(earlier.id).original, earlier.name
            if sha256:
                path = store.blobs.path(sha256)
                return replace(entry.upload, path=path, name=entry.upload.name or name)
        return None

    def _download(self, entry: Entry, path: Path) -> Upload:
        name = self._downloader.fetch(entry.url, path) or "download"
        wants_page = file_name(entry.url).lower().endswith(WEB_PAGES)
        if detect_format(path, name) == "html" and not wants_page:
            raise BadInput(
                "It gives a web page, such as a sign-in or cookie notice, and no document.",
                "Give the file's own URL, or save the file from a browser.",
            )
        return replace(entry.upload, path=path, name=entry.upload.name or name)

    def _add_checked(self, entry: Entry, upload: Upload) -> Document:
        if entry.sha256:
            with upload.path.open("rb") as file:
                if (found := digest_of(file)) != entry.sha256:
                    raise BadInput(
                        f"{upload.name} has the SHA-256 {found}, which is not the manifest's.",
                        "Check that it is the right file.",
                    )
        return add_document(self._exhibit, upload)[0]


def _check(entry: Entry) -> None:
    """Before anything is downloaded."""
    if not entry.location or "\0" in entry.location:
        raise BadInput("There is no path or URL that can be used.", "Give one, or delete the row.")
    if not entry.url and entry.upload.path.is_dir():
        os.listdir(entry.upload.path)  # if it cannot be read, that is the cause
        raise BadInput(
            f"{entry.location} holds no documents.", f"Looked for {' '.join(sorted(SUFFIXES))}."
        )
    if not re.fullmatch("([0-9a-f]{64})?", entry.sha256):
        raise BadInput(f"{entry.sha256[:70]!r} is not a SHA-256.", "Give 64 hex digits, or none.")
    check_collection(entry.upload.collection, None)
    checked_tags(entry.upload.metadata)


def _url_key(url: str) -> str:
    return hashlib.sha256(f"url {url}".encode(errors="replace")).hexdigest()


def _shown(location: str) -> str:
    """Without the password or signature that a URL may carry."""
    return re.sub(r"(?<=://)[^/]*@|\?.*", "", location)
