"""Who may run jobs: on SQLite one process at a time, on PostgreSQL any number at once."""

import os
import secrets
from contextlib import suppress
from tempfile import NamedTemporaryFile
from typing import Protocol

from app.exhibit import Exhibit
from app.settings import Settings
from store.blobs import disk_reported
from store.errors import Conflict
from store.locks import ProcessLock
from store.sql.presence import Presence


class Membership(Protocol):
    name: str  # this process's, as DBOS knows it

    def join(self) -> bool:
        """Whether this process may run jobs now. It is asked until it may."""

    def gone(self, names: set[str]) -> set[str]:
        """Those of these workers that are dead."""

    def leave(self) -> None: ...


def membership_of(exhibit: Exhibit) -> Membership:
    return (
        SoleWorker(exhibit.settings) if exhibit.store.database.is_sqlite else ClusterWorker(exhibit)
    )


def jobs_lock(settings: Settings) -> ProcessLock:
    return ProcessLock(settings.home / "jobs.lock", "the jobs")


class SoleWorker:
    """Each holder of the lock has the same name, so DBOS hands it what the last one left."""

    name = "local"

    def __init__(self, settings: Settings) -> None:
        self._lock = jobs_lock(settings)

    def join(self) -> bool:
        return self._lock.acquire()

    def gone(self, names: set[str]) -> set[str]:
        return set()

    def leave(self) -> None:
        self._lock.release()


class ClusterWorker:
    def __init__(self, exhibit: Exhibit) -> None:
        self._place = _place(exhibit.settings)
        self.name = f"{self._place}-{secrets.token_hex(6)}"
        self._presence = Presence(exhibit.store.database, self.name)
        self._presence.join()

    def join(self) -> bool:
        present = self._presence.present()
        if any(not name.startswith(self._place) for name in present):
            raise Conflict(
                "Another worker on this database keeps its files or its index elsewhere.",
                "Set EXHIBIT_S3_URL and EXHIBIT_QDRANT_URL on all, or give all one EXHIBIT_HOME.",
            )
        return bool(present)

    def gone(self, names: set[str]) -> set[str]:
        return self._presence.gone(names)

    def leave(self) -> None:
        self._presence.leave()


def _place(settings: Settings) -> str:
    """Equal for workers that see the same blobs and index."""
    if settings.s3_url and settings.qdrant_url:
        return "servers"
    note = settings.home / "id"
    with disk_reported():
        if not note.exists():
            with NamedTemporaryFile("w", dir=settings.home) as draft, suppress(FileExistsError):
                print(secrets.token_hex(6), end="", file=draft, flush=True)
                os.link(draft.name, note)  # of two that start at once, the first wins
        return note.read_text()
