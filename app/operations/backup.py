"""Backup, restore and move: all copy the store, between any two back ends.

A backup is a data folder without its index, which is made again from the stored vectors.
"""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from app.exhibit import BLOBS_FOLDER, DATABASE_FILE, GLOSSARY_FILE, Exhibit
from app.jobs.membership import SoleWorker
from app.operations.repair import rebuild_index
from app.use_cases.library import scratch_folder
from app.use_cases.reporting import TOPICS_FILE
from store.blobs import Blobs, FolderBlobs, digest_of, sync, verified
from store.documents import Scope
from store.errors import BadInput, Conflict, Damaged, Unavailable
from store.sql.audit import Audit
from store.sql.transfer import copy_rows, is_in_use, require_empty
from store.store import Store

MANIFEST = "backup.json"
EDITED_BY_HAND = ("prompts/*.jinja", GLOSSARY_FILE, TOPICS_FILE)
BLOBS_AT_ONCE = 8


class Manifest(BaseModel):
    """Written last, so that a backup that has it is whole."""

    made_at: datetime
    database_sha256: str


@dataclass(frozen=True)
class Copied:
    documents: int
    incomplete: list[str]  # the names of those with a blob that was already missing or corrupt


def back_up(exhibit: Exhibit, folder: Path) -> Copied:
    """The store as it was at one moment, less any document that is deleted before it is copied."""
    if not is_in_use(exhibit.store.database):
        raise Conflict(
            "This installation holds nothing to back up.",
            f"Check EXHIBIT_HOME ({exhibit.settings.home}) and EXHIBIT_DATABASE_URL.",
        )
    with _reported(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise Conflict(f"{folder} is not an empty folder.", "Name a new one for each backup.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _embedded(folder / DATABASE_FILE, folder) as copy:
            copy_rows(exhibit.store.database, copy.database)
            lacking = _copy_blobs(copy, exhibit.store.blobs, copy.blobs)
            for document_id in [*lacking, *copy.documents.reserved()]:
                if document_id not in lacking or not exhibit.store.documents.exists(document_id):
                    copy.files.sweep(copy.documents.delete(document_id))
            copied = _copied(copy, lacking)
        _copy_edited(exhibit.settings.home, folder)
        manifest = Manifest(made_at=datetime.now(UTC), database_sha256=_digest(folder))
        (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2))
        sync(folder / MANIFEST)
        sync(folder)
    return copied


def restore(exhibit: Exhibit, folder: Path) -> Copied:
    """Into an installation that holds nothing. The backup is only read."""
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValidationError) as error:
        raise BadInput(
            f"{folder} is not a whole backup: its {MANIFEST} cannot be read.",
            "Name a folder that `exhibit backup` has finished.",
        ) from error
    require_empty(exhibit.store.database)
    with _reported(folder), scratch_folder(exhibit) as scratch:
        if _digest(folder) != manifest.database_sha256:
            raise Damaged(f"The database in {folder} has changed since.", "Use another backup.")
        # Opening it may bring it up to this release's schema.
        database = shutil.copyfile(folder / DATABASE_FILE, Path(scratch, DATABASE_FILE))
        return _take_over(exhibit, database, folder)


def move(exhibit: Exhibit, folder: Path) -> Copied:
    """From an embedded installation, which keeps its data, to the one that the settings name."""
    if not (folder / DATABASE_FILE).is_file():
        raise BadInput(f"{folder} has no {DATABASE_FILE}.", "Name the data folder to move from.")
    if exhibit.store.database.is_sqlite and folder.samefile(exhibit.settings.home):
        raise BadInput("There is nowhere to move to.", "Set EXHIBIT_DATABASE_URL first.")
    require_empty(exhibit.store.database)
    holder = SoleWorker(exhibit.settings.model_copy(update={"home": folder}))
    with _reported(folder):
        if not holder.join():
            raise Conflict(
                f"Exhibit is running on {folder}.", "Stop it, so that nothing is missed."
            )
        try:
            return _take_over(exhibit, folder / DATABASE_FILE, folder)
        finally:
            holder.leave()


def _take_over(exhibit: Exhibit, database: Path, folder: Path) -> Copied:
    """Blobs first: until the rows are committed, an interrupted copy can simply be run again."""
    with _embedded(database, folder) as source:
        lacking = _copy_blobs(source, source.blobs, exhibit.store.blobs)
        _copy_edited(folder, exhibit.settings.home)
        copy_rows(source.database, exhibit.store.database)
    for version in sorted(exhibit.store.versions.all(), key=lambda v: v.state != "active"):
        if version.state != "building":  # its job goes on, and fills it
            rebuild_index(exhibit, version)
    return _copied(exhibit.store, lacking)


def _copy_blobs(listing: Store, source: Blobs, target: Blobs) -> list[str]:
    """Those of the listing's documents. Gives the ids of documents that have lost one."""

    def copy(digest: str) -> bool:
        with suppress(Damaged), verified(source, digest) as content:
            target.put(digest, content)
            return True
        return False

    audit, lacking = Audit(listing.database), []
    with ThreadPoolExecutor(BLOBS_AT_ONCE) as pool:
        for document_id in listing.documents.ids(Scope()):
            files = listing.documents.source(document_id)
            digests = {
                files.original,
                files.pdf,
                files.layout,
                *audit.renders(document_id).values(),
            }
            if False in list(pool.map(copy, digests - {""})):
                lacking.append(document_id)
    return lacking


def _copied(store: Store, lacking: list[str]) -> Copied:
    names = [document.name for document in store.documents.find(Scope(documents=lacking))]
    return Copied(store.documents.count(Scope()), names)


def _copy_edited(source: Path, target: Path) -> None:
    for file in (file for pattern in EDITED_BY_HAND for file in source.glob(pattern)):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(exist_ok=True)
        with suppress(shutil.SameFileError):
            sync(Path(shutil.copy2(file, copy)))  # its time says whether it or a saved prompt wins


def _digest(folder: Path) -> str:
    with (folder / DATABASE_FILE).open("rb") as file:
        return digest_of(file)


@contextmanager
def _embedded(database: Path, folder: Path) -> Iterator[Store]:
    store = Store(f"sqlite:///{database}", FolderBlobs(folder / BLOBS_FOLDER))
    try:
        yield store
    finally:
        store.database.close()


@contextmanager
def _reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(
            f"{error.filename or folder} cannot be used: {error.strerror}.",
            "Check its permissions, and that the disks have room.",
        ) from error
