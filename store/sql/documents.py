"""Document rows: adding, finding, describing and deleting them."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Literal, cast

from sqlalchemy import ColumnElement, case
from sqlmodel import Session, col, delete, func, select, update

from store.documents import READER, Coverage, Document, Scope, Source, Status, Visible, document_id
from store.elements import Outcome
from store.errors import NotFound
from store.sql.database import Database, storable
from store.sql.deletion import delete_document_rows
from store.sql.jobs import OPEN, URGENT, Job, new_job
from store.sql.tables import (
    DocumentRow,
    JobRow,
    PageRow,
    TagRow,
    VersionRow,
    now,
)


def in_scope(scope: Scope) -> list[ColumnElement[bool]]:
    """Conditions on `DocumentRow`. An upload that is still being stored is in no scope."""
    conditions = [col(DocumentRow.pdf_blob) != ""]
    if scope.collections is not None:
        conditions.append(col(DocumentRow.collection).in_(scope.collections))
    if scope.documents is not None:
        conditions.append(col(DocumentRow.id).in_(scope.documents))
    for key, value in scope.metadata.items():
        tagged = select(TagRow.document_id).where(
            TagRow.key == key.casefold(), TagRow.value == value.casefold()
        )
        conditions.append(col(DocumentRow.id).in_(tagged))
    return conditions


def no_such_document(document_id: str) -> NotFound:
    return NotFound(f"There is no document {document_id!r}.", "List the documents for their ids.")


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    def id_for(self, collection: str, sha256: str) -> str:
        """Of the document that has these bytes there, or else a new one. Moved ones keep theirs."""
        held = DocumentRow.collection == collection, DocumentRow.sha256 == sha256
        with self._database.reading() as session:
            if found := session.exec(select(DocumentRow.id).where(*held)).first():
                return found
            key = document_id(collection, sha256)
            while (row := session.get(DocumentRow, key)) and row.collection != collection:
                key = document_id(collection, key)
            return key

    def reserve(self, document: Document, sha256: str) -> None:
        """A row for an upload's blobs to belong to. Nobody sees it until it is accepted."""
        with self._database.writing() as session:
            self._database.lock(session, document.id)
            row = session.get(DocumentRow, document.id, with_for_update=True)
            if row and not row.pdf_blob:  # left by another upload, which may have been killed
                row.name, row.added_at = document.name, now()
            elif not row:
                session.add(
                    DocumentRow(
                        id=document.id,
                        collection=document.collection,
                        name=document.name,
                        sha256=sha256,
                        page_count=document.page_count,
                    )
                )

    def reserved(self) -> dict[str, datetime]:
        """Uploads that are not yet accepted, and when each began."""
        query = select(DocumentRow).where(DocumentRow.pdf_blob == "")
        with self._database.reading() as session:
            return {row.id: _added_at(row) for row in session.exec(query)}

    def abandon(self, document_id: str, reserved_at: datetime) -> None:
        """Delete a reservation, unless it has been accepted or renewed since."""
        with self._database.writing() as session:
            row = session.get(DocumentRow, document_id, with_for_update=True)
            if row and not row.pdf_blob and _added_at(row) == reserved_at:
                delete_document_rows(session, row)

    def accept(
        self, document_id: str, source: Source, metadata: Mapping[str, str], urgent: bool = False
    ) -> bool:
        """Show the document and queue its job, as one. False if another upload got there first."""
        with self._database.writing() as session:
            row = _row(session, document_id)
            if row.pdf_blob:
                return False
            row.pdf_blob, row.layout_blob, row.pdf_title = source.pdf, source.layout, source.title
            row.given = dict(metadata)
            _write_tags(session, row)
            arguments = URGENT if urgent else None
            session.add(new_job("ingest", row.id, row.collection, arguments, row.page_count))
            return True

    def requeue(self, document_id: str, arguments: Mapping[str, Any] | None = None) -> str:
        """Queue another ingest job, unless one is under way. Gives the job's id."""
        with self._database.writing() as session:
            row = _row(session, document_id)
            under_way = select(JobRow.id).where(JobRow.subject == row.id, JobRow.kind == "ingest")
            if job_id := session.exec(under_way.where(OPEN)).first():
                return job_id
            rereading = col(JobRow.subject) == row.id, col(JobRow.kind) == "reread", OPEN
            session.exec(update(JobRow).where(*rereading).values(status="cancelled"))
            if row.status != "ready":  # a searchable document stays so
                row.status = "queued"
            job = new_job("ingest", row.id, row.collection, arguments, row.page_count)
            session.add(job)
            return job.id

    def stale(self, scope: Scope) -> list[str]:
        """Searchable documents that an older reader made, newest first."""
        old = DocumentRow.status == "ready", DocumentRow.reader < READER
        query = select(DocumentRow.id).where(*old, *in_scope(scope))
        with self._database.reading() as session:
            return list(session.exec(query.order_by(col(DocumentRow.added_at).desc())))

    def queue_rereading(self, document_id: str) -> str:
        """Gives the id of the job that reads it, which may be one that was under way."""
        with self._database.writing() as session:
            row = _row(session, document_id)
            reading = JobRow.subject == row.id, col(JobRow.kind).in_(["ingest", "reread"]), OPEN
            if job_id := session.exec(select(JobRow.id).where(*reading)).first():
                return job_id
            job = new_job("reread", row.id, row.collection, total=row.page_count)
            session.add(job)
            return job.id

    def get(self, document_id: str, visible: Visible = None) -> Document:
        for document in self.find(Scope(visible, [document_id])):
            return document
        raise no_such_document(document_id)

    def find(self, scope: Scope, limit: int | None = None, offset: int = 0) -> list[Document]:
        """Newest first."""
        query = select(DocumentRow).where(*in_scope(scope)).limit(limit).offset(offset)
        with self._database.reading() as session:
            rows = session.exec(query.order_by(col(DocumentRow.added_at).desc(), DocumentRow.id))
            return [_document(row) for row in rows]

    def ids(self, scope: Scope) -> list[str]:
        with self._database.reading() as session:
            return list(session.exec(select(DocumentRow.id).where(*in_scope(scope))))

    def named(self, id_or_name: str, scope: Scope) -> list[str]:
        is_it = (col(DocumentRow.id) == id_or_name) | (col(DocumentRow.name) == id_or_name)
        with self._database.reading() as session:
            return list(session.exec(select(DocumentRow.id).where(is_it, *in_scope(scope))))

    def coverage(self, scope: Scope) -> Coverage:
        """How much of the scope a search reaches."""
        ready = col(DocumentRow.status) == "ready"
        pages = col(DocumentRow.page_count)
        outcomes = col(DocumentRow.outcomes)
        unread = case(
            (col(DocumentRow.status) == "failed", pages),
            (ready, outcomes["failed"].as_integer()),
        )
        query = select(  # type: ignore[call-overload]
            func.count().filter(ready),
            func.count().filter(col(DocumentRow.status).in_(["queued", "processing"])),
            func.sum(pages).filter(ready),
            func.sum(unread),
            func.sum(outcomes["partial"].as_integer()).filter(ready),
        )
        with self._database.reading() as session:
            return Coverage(*(n or 0 for n in session.exec(query.where(*in_scope(scope))).one()))

    def exists(self, document_id: str) -> bool:
        return bool(self.ids(Scope(documents=[document_id])))

    def count(self, scope: Scope) -> int:
        query = select(func.count()).select_from(DocumentRow).where(*in_scope(scope))
        with self._database.reading() as session:
            return session.exec(query).one()

    def collections(self, scope: Scope) -> list[str]:
        """Those that a question is put to, whether or not its tags match anything in them."""
        untagged = Scope(scope.collections, scope.documents)
        query = select(DocumentRow.collection).where(*in_scope(untagged)).distinct()
        named = scope.collections if scope.documents is None else None
        with self._database.reading() as session:
            return sorted({*session.exec(query), *(named or ())})

    def source(self, document_id: str) -> Source:
        with self._database.reading() as session:
            row = _row(session, document_id, lock=False)
            return Source(row.sha256, row.pdf_blob, row.layout_blob, row.pdf_title, row.revision)

    def replace_source(self, document_id: str, pdf: str, layout: str) -> None:
        with self._database.writing() as session:
            row = _row(session, document_id)
            row.pdf_blob, row.layout_blob = pdf, layout

    def twin(self, document_id: str) -> str | None:
        """A finished document, in any collection, that was read from the same bytes."""
        source = self.source(document_id)
        query = select(DocumentRow.id).where(
            DocumentRow.sha256 == source.original,
            DocumentRow.layout_blob == source.layout,
            DocumentRow.status == "ready",
            DocumentRow.id != document_id,
        )
        with self._database.reading() as session:
            return session.exec(query).first()

    def begin_ingest(self, job: Job) -> None:
        with self._database.writing() as session:
            if (row := _row_for(session, job)) and row.status != "ready":
                _set_status(session, row, "processing", None)

    def end_ingest(
        self, job: Job, status: Literal["failed", "cancelled"], error: str | None = None
    ) -> None:
        """The job and its document end as one. Cancelling leaves a searchable document so."""
        error = storable({"error": error})["error"]
        with self._database.writing() as session:
            if row := _row_for(session, job):
                its_job = update(JobRow).where(col(JobRow.id) == job.id)
                session.exec(its_job.values(status=status, error=error))
                if (row.status, status) != ("ready", "cancelled"):
                    _set_status(session, row, status, error)

    def revise(self, document_id: str) -> None:
        """Its elements have changed, so every version of the index is behind."""
        with self._database.writing() as session:
            _row(session, document_id).revision += 1

    def publish(self, job: Job, version_id: int, error: str | None) -> bool:
        """Mark the job's document ready, unless the job has been called off, or the version that
        it was indexed in has been replaced."""
        with self._database.writing() as session:
            self._database.lock(session, "versions", shared=True)
            row, version = _row_for(session, job), session.get(VersionRow, version_id)
            if row is None or version is None or version.state != "active":
                return False
            _set_status(session, row, "ready", error)
            return True

    def set_metadata(
        self,
        document_id: str,
        *,
        given: Mapping[str, str] | None = None,
        inferred: Mapping[str, str] | None = None,
        possible_companies: list[str] | None = None,
    ) -> None:
        """Merged into what is there. A user's empty value hides the inferred one."""
        with self._database.writing() as session:
            row = _row(session, document_id)
            row.given = {**row.given, **(given or {})}
            row.inferred = {**row.inferred, **storable(inferred or {})}
            if possible_companies is not None:
                row.possible_companies = possible_companies
            _write_tags(session, row)

    def companies(self, collection: str, but_for: str) -> list[str]:
        """As the collection's other documents spell them, oldest first."""
        query = select(DocumentRow.inferred, DocumentRow.given).where(
            DocumentRow.collection == collection, DocumentRow.id != but_for
        )
        with self._database.reading() as session:
            rows = session.exec(query.order_by(col(DocumentRow.added_at)))
            names = ({**inferred, **given}.get("company") for inferred, given in rows)
            return [name for name in dict.fromkeys(names) if name]

    def delete(self, document_id: str) -> list[str]:
        """One transaction takes all that SQL holds of it, and notes what remains elsewhere.
        Gives its blobs."""
        with self._database.writing() as session:
            return delete_document_rows(session, _row(session, document_id))


def _added_at(row: DocumentRow) -> datetime:
    return row.added_at.replace(tzinfo=row.added_at.tzinfo or UTC)


def _row(session: Session, document_id: str, lock: bool = True) -> DocumentRow:
    row = session.get(DocumentRow, document_id, with_for_update=lock or None)
    if row is None:
        raise no_such_document(document_id)
    return row


def _row_for(session: Session, job: Job) -> DocumentRow | None:
    """None once the job has ended: its document may have been deleted, and added again."""
    row = session.get(DocumentRow, job.subject, with_for_update=True)
    return row if session.exec(select(JobRow.id).where(JobRow.id == job.id, OPEN)).first() else None


def _set_status(session: Session, row: DocumentRow, status: Status, error: str | None) -> None:
    counts = select(PageRow.outcome, func.count()).where(PageRow.document_id == row.id)
    oldest = select(func.min(PageRow.reader)).where(PageRow.document_id == row.id)
    row.status, row.error, row.reader = status, error, session.exec(oldest).one() or 0
    row.outcomes = dict(session.exec(counts.group_by(PageRow.outcome)).all())


def _metadata(row: DocumentRow) -> Iterable[tuple[str, str]]:
    return ((key, value) for key, value in {**row.inferred, **row.given}.items() if value)


def _write_tags(session: Session, row: DocumentRow) -> None:
    session.exec(delete(TagRow).where(col(TagRow.document_id) == row.id))
    tags = {key.casefold(): value.casefold() for key, value in _metadata(row)}
    session.add_all(TagRow(document_id=row.id, key=k, value=v) for k, v in tags.items())


def _document(row: DocumentRow) -> Document:
    return Document(
        id=row.id,
        name=row.name,
        collection=row.collection,
        status=cast(Status, row.status),
        page_count=row.page_count,
        error=row.error,
        metadata=dict(_metadata(row)),
        outcomes=cast(dict[Outcome, int], row.outcomes),
        added_at=_added_at(row),
        possible_companies=[] if "company" in row.given else row.possible_companies,
        reader=row.reader,
    )
