"""Job rows: what was asked for and how far it has got. The job runner works from these."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, func, select, update

from store.documents import Status, Visible
from store.errors import NotFound
from store.sql.database import Database, storable
from store.sql.tables import JobRow

OPEN = col(JobRow.status).in_(["queued", "processing"])
ENDED = ("ready", "failed", "cancelled")
URGENT = {"urgent": True}  # in a job's arguments: a person is waiting for it


@dataclass(frozen=True)
class Job:
    id: str
    kind: str
    subject: str  # the id of the document, version or questionnaire that it works on
    collection: str | None  # None: only callers who see every collection see the job
    arguments: dict[str, Any]
    result: dict[str, Any]
    status: Status
    done: int
    total: int
    error: str | None

    @property
    def is_open(self) -> bool:
        return self.status not in ENDED

    @property
    def is_urgent(self) -> bool:
        return bool(self.arguments.get("urgent"))


def new_job(
    kind: str,
    subject: str = "",
    collection: str | None = None,
    arguments: Mapping[str, Any] | None = None,
    total: int = 0,
) -> JobRow:
    return JobRow(
        id=uuid.uuid4().hex,
        kind=kind,
        subject=subject,
        collection=collection,
        arguments=dict(arguments or {}),
        total=total,
    )


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, row: JobRow) -> Job:
        with self._database.writing() as session:
            session.add(row)
        return _job(row)

    def get(self, job_id: str, visible: Visible = None) -> Job:
        with self._database.reading() as session:
            row = session.get(JobRow, job_id)
        if row is None or (visible is not None and row.collection not in visible):
            raise NotFound(f"There is no job {job_id!r}.")
        return _job(row)

    def open(self, kind: str | None = None, *, dispatched: bool | None = None) -> list[Job]:
        query = select(JobRow).where(OPEN).order_by(col(JobRow.created_at))
        if kind:
            query = query.where(JobRow.kind == kind)
        if dispatched is not None:
            query = query.where(JobRow.dispatched == dispatched)
        with self._database.reading() as session:
            return [_job(row) for row in session.exec(query)]

    def under_way(self, visible: Visible, limit: int) -> list[Job]:
        """Those that are running, and then the head of the queue."""
        query = select(JobRow).where(OPEN).order_by(JobRow.status, col(JobRow.created_at))
        if visible is not None:
            query = query.where(col(JobRow.collection).in_(visible))
        with self._database.reading() as session:
            return [_job(row) for row in session.exec(query.limit(limit))]

    def dispatch_again(self) -> None:
        with self._database.writing() as session:
            session.exec(update(JobRow).where(OPEN).values(dispatched=False))

    def any_queued(self) -> bool:
        with self._database.reading() as session:
            query = select(JobRow.id).where(JobRow.status == "queued").limit(1)
            return session.exec(query).first() is not None

    def open_kinds(self) -> list[str]:
        with self._database.reading() as session:
            return list(session.exec(select(JobRow.kind).where(OPEN).distinct()))

    def latest(self, kind: str, subject: str) -> Job | None:
        query = select(JobRow).where(JobRow.kind == kind, JobRow.subject == subject)
        with self._database.reading() as session:
            row = session.exec(query.order_by(col(JobRow.created_at).desc())).first()
        return _job(row) if row else None

    def depth(self) -> int:
        with self._database.reading() as session:
            return session.exec(select(func.count()).select_from(JobRow).where(OPEN)).one()

    def update(self, job_id: str, **values: Any) -> bool:
        """A job that has ended stays as it ended. False if it has."""
        if values.get("status") in ENDED:
            values["arguments"] = {}  # they may name documents that are deleted later
        with self._database.writing() as session:
            change = update(JobRow).where(col(JobRow.id) == job_id, OPEN).values(storable(values))
            return session.exec(change).rowcount > 0


def _job(row: JobRow) -> Job:
    return Job(**{name: getattr(row, name) for name in Job.__dataclass_fields__})
