"""Comparing the rows, the blobs and the index with one another, while they are in use.

Nothing is locked. A document that a job is working on is held only to what is already final, and
anything that looks wrong is looked at again, since it may have been caught between two writes.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from app.exhibit import Exhibit
from app.operations.cleanup import unknown_indexes
from app.operations.faults import Fault, Report
from facts.building import stale_documents
from store.blobs import is_intact
from store.documents import Document, Scope
from store.errors import Damaged, NotFound
from store.sql.audit import Audit
from store.versions import Version

SECOND_LOOK_SECONDS = 1


def check(exhibit: Exhibit, quick: bool = False) -> Report:
    """`quick` sees that blobs and elements are there, without reading them."""
    first = _Inspection(exhibit, quick)
    report = first.report(first.documents)
    if report.faults:
        time.sleep(SECOND_LOOK_SECONDS)
        second = _Inspection(exhibit, quick)
        suspects = {fault.document_id for fault in report.faults}
        again = set(second.report([d for d in second.documents if d.id in suspects]).faults)
        report.faults = [fault for fault in report.faults if fault in again]
    return report


class _Inspection:
    def __init__(self, exhibit: Exhibit, quick: bool) -> None:
        self._exhibit, self._store, self._quick = exhibit, exhibit.store, quick
        self._audit = Audit(self._store.database)
        self._busy = self._subjects_of_jobs()
        self.documents = self._store.documents.find(Scope())
        self._active = self._store.versions.active()
        self._stale_facts = set(stale_documents(self._store, Scope()))  # made anew when needed
        self._stored = set(self._store.blobs.digests())

    def report(self, documents: list[Document]) -> Report:
        faults = list(self._of_database())
        for document in documents:
            with suppress(NotFound):  # it has just been deleted
                faults += [*self._of_blobs(document), *self._of_rows(document)]
        in_use = {fault.blob for fault in faults if fault.kind == "claim"}
        faults += [*self._of_indexes(), *self._orphaned_blobs(in_use)]
        self._busy |= self._subjects_of_jobs()
        settled = [f for f in faults if f.blob or f.document_id not in self._busy]
        return Report(len(documents), len(self._stored), settled, self._under_way())

    def _subjects_of_jobs(self) -> set[str]:
        return {job.subject for job in self._store.jobs.open() if job.subject}

    def _of_database(self) -> Iterator[Fault]:
        for line in self._audit.corruption():
            yield Fault("database", f"The database is corrupt: {line}.")
        for table, count in self._audit.orphaned_rows().items():
            yield Fault("orphaned_rows", f"{count:,} row(s) of `{table}` belong to nothing.")
        for what, count in ({} if self._quick else self._audit.unreadable_records()).items():
            yield Fault("records", f"{count:,} {what} are corrupt. Only a backup has them.")

    def _of_blobs(self, document: Document) -> Iterator[Fault]:
        source, renders = (
            self._store.documents.source(document.id),
            self._audit.renders(document.id),
        )
        claims = self._audit.claims(document.id)
        roles = {source.layout: "layout", source.pdf: "working PDF", source.original: "file"}
        for digest, role in roles.items():
            if digest and (state := self._damage(digest)):
                detail = f"{document.name}: its {role} is {state}."
                yield Fault("source", detail, document.id, digest)
        for page, digest in renders.items():
            if digest and (state := self._damage(digest)):
                detail = f"{document.name}: the picture of page {page} is {state}."
                yield Fault("render", detail, document.id, digest, page)
        for digest in {*roles, *renders.values()} - claims - {""}:
            detail = f"{document.name}: its use of file {digest[:12]} is not recorded."
            yield Fault("claim", detail, document.id, digest)

    def _damage(self, digest: str) -> str | None:
        is_listed = digest in self._stored
        if (self._quick and is_listed) or is_intact(self._store.blobs, digest):
            return None
        return "corrupt" if is_listed else "missing"

    def _of_rows(self, document: Document) -> Iterator[Fault]:
        name, key = document.name, document.id
        if key in self._busy:
            return
        if document.status in ("queued", "processing"):
            yield Fault("stalled", f"{name} is unfinished, and no job is reading it.", key)
        if document.status != "ready":
            return
        if lacking := document.page_count - self._store.pages.count(key):
            yield Fault("pages", f"{name}: {lacking:,} page(s) have no record.", key)
        version_id = self._active.id if self._active else 0
        indexed = self._store.versions.indexed(version_id, key).get(key)
        census = self._audit.elements(key, version_id, unpacking=not self._quick)
        if census.unreadable:
            yield Fault("elements", f"{name}: {census.unreadable:,} element(s) are corrupt.", key)
        elif census.missing or (indexed and census.most_points < indexed.points):
            yield Fault("elements", f"{name}: elements or their descriptions are missing.", key)
        elif not indexed:
            yield Fault("pages", f"{name} is ready, but was not put in the active index.", key)
        elif key not in self._stale_facts and (
            lost := self._audit.lost_facts(key, unpacking=not self._quick)
        ):
            yield Fault("facts", f"{name}: {lost:,} fact(s) are missing or corrupt.", key)

    def _of_indexes(self) -> Iterator[Fault]:
        for name in unknown_indexes(self._exhibit):
            yield Fault("orphaned_index", f"The index {name} is of no version.", index=name)
        for version in self._store.versions.all():
            being_filled = version.state == "building" or str(version.id) in self._busy
            if version.state == "active" or not being_filled:
                yield from self._of_index(version)

    def _of_index(self, version: Version) -> Iterator[Fault]:
        name, held = version.index_name, self._store.versions.indexed(version.id)
        try:
            counts = self._exhibit.engine.counts(name)
        except Damaged as error:
            if held:  # an index is made with its first document
                yield Fault("index", error.cause, index=name)
            return
        behind = set(self._store.versions.lacking(version.id))
        for document in self.documents:
            indexed, found = held.get(document.id), counts.get(document.id, 0)
            if indexed and found != indexed.points and document.id not in behind:
                detail = f"{document.name}: {name} has {found:,} points for {indexed.points:,}."
                yield Fault("points", detail, document.id, index=name)
        known = {*self._store.documents.ids(Scope()), *self._store.files.remains()}
        for stray in counts.keys() - known:
            detail = f"{name} has {counts[stray]:,} point(s) of no document ({stray})."
            yield Fault("orphaned_points", detail, stray, index=name)

    def _orphaned_blobs(self, in_use: set[str]) -> Iterator[Fault]:
        unclaimed = set(self._store.files.unclaimed(self._stored - in_use))
        leaving = {digest for blobs in self._store.files.remains().values() for digest in blobs}
        for digest in sorted(unclaimed - leaving):
            yield Fault("orphaned_blob", f"File {digest[:12]} is of no document.", blob=digest)

    def _under_way(self) -> list[str]:
        store = self._store
        counters: dict[str, Callable[[], int]] = {
            "job(s) queued or running": store.jobs.depth,
            "upload(s) being stored": lambda: len(store.documents.reserved()),
            "deletion(s) being cleared away": lambda: len(store.files.remains()),
            "correction(s) being indexed": lambda: len(behind_in_active(self._exhibit)),
        }
        return [f"{n:,} {what}" for what, count in counters.items() if (n := count())]


def behind_in_active(exhibit: Exhibit) -> set[str]:
    """Documents that were corrected after they were last indexed. No job does that work."""
    store = exhibit.store
    if (active := store.versions.active()) is None:
        return set()
    lacking = set(store.versions.lacking(active.id)) & store.versions.indexed(active.id).keys()
    return lacking - {job.subject for job in store.jobs.open()}
