"""Clearing away what interrupted uploads, deletions and prunings have left."""

import re
from datetime import UTC, datetime, timedelta

from app.exhibit import Exhibit
from app.operations.scratch import clear_scratch
from app.use_cases.deleting import clear_remains

UPLOAD_PATIENCE = timedelta(hours=1)
INDEX_NAME = re.compile(r"exhibit-v(\d+)")


class Cleanup:
    def __init__(self, exhibit: Exhibit) -> None:
        self._exhibit, self._store = exhibit, exhibit.store
        self._cleared_before: set[str] = set()

    def run(self, jobs_are_idle: bool = False) -> None:
        self._clear_uploads()
        self._clear_cache()
        self._clear_deletions(jobs_are_idle)
        self._clear_pruned()

    def _clear_uploads(self) -> None:
        reserved = self._store.documents.reserved()
        # An upload holds a scratch folder throughout; on PostgreSQL that may be another machine's.
        none_runs = not clear_scratch(self._exhibit.settings.home)
        all_are_dead = none_runs and self._store.database.is_sqlite
        for document_id, since in reserved.items():
            if all_are_dead or datetime.now(UTC) - since > UPLOAD_PATIENCE:
                self._store.documents.abandon(document_id, since)

    def _clear_cache(self) -> None:
        """Of documents that were deleted on other machines."""
        cache = self._exhibit.blob_cache
        for digest in self._store.files.unclaimed(cache.digests()):
            cache.delete(digest)
        cache.trim()

    def _clear_deletions(self, jobs_are_idle: bool) -> None:
        """A job may write a little more before it sees a deletion, so that is cleared twice."""
        remains = self._store.files.remains()
        done = set(remains) if jobs_are_idle else remains.keys() & self._cleared_before
        if remains:
            clear_remains(self._exhibit, remains, bool(done), done)
        self._cleared_before = remains.keys() - done

    def _clear_pruned(self) -> None:
        """Only those older than the newest version: others may not be this database's at all."""
        known = [version.id for version in self._store.versions.all()]
        if len(known) < max(known, default=0):
            for name, number in unknown_indexes(self._exhibit).items():
                if number < max(known):
                    self._exhibit.engine.drop(name)


def unknown_indexes(exhibit: Exhibit) -> dict[str, int]:
    """Indexes of no version, with their numbers."""
    names = exhibit.engine.names()  # first, because a version is made before its index
    known = {version.index_name for version in exhibit.store.versions.all()}
    ours = (INDEX_NAME.fullmatch(name) for name in names if name not in known)
    return {match[0]: int(match[1]) for match in ours if match}
