"""Making again whatever can be derived, and removing what belongs to nothing."""

import logging
from collections.abc import Callable, Set
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from app.exhibit import Exhibit
from app.jobs.facts import build_facts
from app.jobs.pipeline.indexing import index_document, index_in_active
from app.jobs.pipeline.reading import read_pages
from app.operations.check import behind_in_active
from app.operations.cleanup import Cleanup
from app.operations.faults import Fault, FaultKind, Report
from app.use_cases.library import Upload, mend_source, read_again
from app.workers import WorkerLost
from store.blobs import is_intact
from store.errors import BadInput, Conflict, Damaged, NotFound
from store.sql.audit import Audit
from store.versions import Version

log = logging.getLogger(__name__)

DOCUMENTS_AT_ONCE = 3
FEW_ORPHANS = 20
OF_ROWS: tuple[FaultKind, ...] = ("pages", "elements", "stalled")


def repair(exhibit: Exhibit, report: Report) -> list[str]:
    """Gives the ids of the jobs that finish the repair. A new check shows what is left."""
    _refuse_if_not_ours(report)
    # Their rows cannot be indexed as they are. The job that mends them indexes them.
    unsound = {fault.document_id for fault in report.faults if fault.kind in OF_ROWS}
    mends = _mends(exhibit, unsound)
    for fault in sorted(report.faults, key=lambda fault: list(mends).index(fault.kind)):
        try:
            mends[fault.kind](fault)
        except (BadInput, Conflict, Damaged, NotFound, WorkerLost) as error:
            log.warning("%s It could not be repaired: %s", fault.detail, error)
    for document_id in behind_in_active(exhibit) - unsound:
        index_in_active(exhibit, document_id)
    Cleanup(exhibit).run(jobs_are_idle=not exhibit.store.jobs.depth())
    mended = {fault.document_id for fault in report.faults}
    return [job.id for job in exhibit.store.jobs.open("ingest") if job.subject in mended]


def rebuild_index(exhibit: Exhibit, version: Version, leaving_out: Set[str] = frozenset()) -> None:
    """From the stored descriptions and vectors, with no model call."""
    exhibit.engine.drop(version.index_name)
    exhibit.engine.create(version.index_name, *version.dimensions)
    held = exhibit.store.versions.indexed(version.id).keys() - leaving_out
    with ThreadPoolExecutor(DOCUMENTS_AT_ONCE) as pool:
        list(pool.map(lambda key: _index_again(exhibit, version, key), held))
    if exhibit.engine.needs_optimising(version.index_name):
        exhibit.engine.optimise(version.index_name)


def _refuse_if_not_ours(report: Report) -> None:
    """With a wrong or lost database everything is an orphan, and a repair would delete it all."""
    kinds = [fault.kind for fault in report.faults]
    if "database" in kinds:
        raise Damaged(
            "The database is corrupt, so nothing was changed.",
            "Bring back a backup with `exhibit restore`.",
        )
    orphans = kinds.count("orphaned_blob")
    if (orphans and not report.documents) or orphans > max(FEW_ORPHANS, report.blobs / 2):
        raise Conflict(
            f"{orphans:,} of {report.blobs:,} files are unknown to this database, so nothing was "
            "changed.",
            "Check EXHIBIT_DATABASE_URL, or restore the database. If the files are unwanted, "
            "remove them by hand.",
        )


def _version(exhibit: Exhibit, fault: Fault) -> Version:
    for version in exhibit.store.versions.all():
        if version.index_name == fault.index:
            return version
    raise NotFound(f"{fault.index} has been pruned.")


def _index_again(exhibit: Exhibit, version: Version, document_id: str) -> None:
    try:
        if indexed := exhibit.store.versions.indexed(version.id, document_id).get(document_id):
            index_document(exhibit, version, document_id, indexed.config)
    except (NotFound, Conflict):
        if exhibit.store.documents.exists(document_id):
            raise


def _source(exhibit: Exhibit, fault: Fault) -> None:
    store = exhibit.store
    original = store.documents.source(fault.document_id).original
    if not is_intact(store.blobs, original):
        raise Damaged("It cannot be derived.", "Add the same file to its collection again.")
    name = store.documents.get(fault.document_id).name
    mend_source(exhibit, fault.document_id, Upload(store.blobs.path(original), name))


def _require_source(exhibit: Exhibit, fault: Fault) -> None:
    """Reading from a damaged file would replace good pages with failed ones."""
    source = exhibit.store.documents.source(fault.document_id)
    if not all(is_intact(exhibit.store.blobs, d) for d in (source.pdf, source.layout) if d):
        raise Damaged("Its file is lost too.")


def _render(exhibit: Exhibit, fault: Fault) -> None:
    _require_source(exhibit, fault)
    read_pages(exhibit, fault.document_id, range(fault.page, fault.page + 1), "all")


def _rows(exhibit: Exhibit, fault: Fault) -> None:
    """An ingest job reads the pages that have no record, and makes all else from the pages."""
    _require_source(exhibit, fault)
    read_again(exhibit, fault.document_id, "failed")


def _facts(exhibit: Exhibit, fault: Fault) -> None:
    exhibit.store.facts.mark_stale(fault.document_id)
    exhibit.workers.run(build_facts, fault.document_id)


def _orphaned_points(exhibit: Exhibit, fault: Fault) -> None:
    if not exhibit.store.documents.exists(fault.document_id):
        exhibit.engine.delete(fault.index, fault.document_id)


def _mends(exhibit: Exhibit, unsound: set[str]) -> dict[FaultKind, Callable[[Fault], object]]:
    """In this order: each may need those before it."""

    def points(fault: Fault) -> None:
        if fault.document_id not in unsound:
            _index_again(exhibit, _version(exhibit, fault), fault.document_id)

    return {
        "orphaned_rows": lambda _: Audit(exhibit.store.database).delete_orphaned_rows(),
        "claim": lambda fault: exhibit.store.files.claim(fault.document_id, [fault.blob]),
        "index": lambda fault: rebuild_index(exhibit, _version(exhibit, fault), unsound),
        "points": points,
        "source": partial(_source, exhibit),
        "render": partial(_render, exhibit),
        **dict.fromkeys(OF_ROWS, partial(_rows, exhibit)),
        "facts": partial(_facts, exhibit),
        "records": lambda _: None,
        "orphaned_points": partial(_orphaned_points, exhibit),
        "orphaned_index": lambda fault: exhibit.engine.drop(fault.index),
        "orphaned_blob": lambda fault: exhibit.store.files.sweep([fault.blob]),
    }
