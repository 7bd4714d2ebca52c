"""Version rows, and which documents each version holds."""

from functools import lru_cache
from typing import cast

from sqlmodel import Session, col, func, select, update

from store.errors import Conflict, NotFound
from store.packing import pack, unpack
from store.sql.database import Database
from store.sql.jobs import OPEN
from store.sql.tables import DocumentRow, IndexedRow, JobRow, VersionRow
from store.versions import DescriptionConfig, Indexed, Version, VersionState

_ALL = select(VersionRow).order_by(col(VersionRow.id))


@lru_cache(maxsize=64)
def _config(packed: bytes) -> DescriptionConfig:
    return unpack(DescriptionConfig, packed)


class Versions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Version]:
        return [_version(row) for row in self._database.rows(_ALL)]

    def get(self, version_id: int) -> Version:
        for version in self.all():
            if version.id == version_id:
                return version
        raise NotFound(f"There is no index version {version_id}.")

    def active(self) -> Version | None:
        return next((version for version in self.all() if version.state == "active"), None)

    def first(self, embedder: str, dimension: int, config: DescriptionConfig) -> Version:
        """The active version, made now if there is none."""
        with self._database.writing() as session:
            self._database.lock(session, "versions")
            row = session.exec(select(VersionRow).where(VersionRow.state == "active")).first()
            if row is None:
                row = VersionRow(
                    state="active",
                    embedder=embedder,
                    dimension=dimension,
                    config=pack(config),
                    turn=1,
                )
                session.add(row)
        return _version(row)

    def indexed(self, version_id: int, document_id: str | None = None) -> dict[str, Indexed]:
        query = select(IndexedRow).where(IndexedRow.version_id == version_id)
        if document_id:
            query = query.where(IndexedRow.document_id == document_id)
        with self._database.reading() as session:
            return {
                r.document_id: Indexed(_config(r.config), r.points, r.revision)
                for r in session.exec(query)
            }

    def is_empty(self, version_id: int) -> bool:
        query = select(IndexedRow.document_id).where(IndexedRow.version_id == version_id)
        with self._database.reading() as session:
            return session.exec(query.limit(1)).first() is None

    def points(self) -> int:
        """In all versions."""
        with self._database.reading() as session:
            return session.exec(select(func.sum(IndexedRow.points))).one() or 0

    def configure(self, version_id: int, config: DescriptionConfig) -> None:
        change = update(VersionRow).where(col(VersionRow.id) == version_id)
        with self._database.writing() as session:
            session.exec(change.values(config=pack(config)))

    def mark_indexed(self, version_id: int, document_id: str, indexed: Indexed) -> None:
        row = {"version_id": version_id, "document_id": document_id, **vars(indexed)}
        with self._database.writing() as session:
            self._database.put(session, IndexedRow, [{**row, "config": pack(indexed.config)}])

    def start(self, job: JobRow, new: Version | None) -> str:
        """Queue a job that changes the active version, with the version that it is to build."""
        with self._database.writing() as session:
            self._database.lock(session, "versions")
            if other := session.exec(
                select(JobRow.id).where(JobRow.kind == job.kind, OPEN)
            ).first():
                raise Conflict(f"Re-index job {other} is under way.", "Wait for it, or cancel it.")
            if new:
                row = VersionRow(
                    state="building",
                    embedder=new.embedder,
                    dimension=new.dimension,
                    page_model=new.page_model,
                    page_dimension=new.page_dimension,
                    config=pack(new.config),
                )
                session.add(row)
                session.flush()
                job.subject = str(row.id)
            session.add(job)
        return job.id

    def lacking(self, version_id: int) -> list[str]:
        """Searchable documents that the version does not hold as they now are."""
        with self._database.reading() as session:
            return _lacking(session, version_id)

    def activate(self, version_id: int, job_id: str) -> bool:
        """The switch. False if the version is not whole, or its job has been cancelled."""
        with self._database.writing() as session:
            self._database.lock(session, "versions")
            wanted = session.exec(select(JobRow.id).where(JobRow.id == job_id, OPEN)).first()
            if not wanted or _lacking(session, version_id):
                return False
            rows = session.exec(select(VersionRow)).all()
            last_turn = max(row.turn for row in rows)
            for row in rows:
                if row.id == version_id:
                    row.state, row.turn = "active", last_turn + 1
                elif row.state == "active":
                    row.state = "retired"
            return True

    def retire(self, version_id: int) -> None:
        """Keep a built version without switching to it."""
        unfinished = (col(VersionRow.id) == version_id) & (col(VersionRow.state) == "building")
        with self._database.writing() as session:
            session.exec(update(VersionRow).where(unfinished).values(state="retired"))

    def delete(self, version_id: int) -> None:
        in_use = select(JobRow.id).where(JobRow.subject == str(version_id), OPEN)
        with self._database.writing() as session:
            self._database.lock(session, "versions")
            if row := session.get(VersionRow, version_id):
                if row.state == "active" or session.exec(in_use).first():
                    raise Conflict(
                        f"Version {version_id} is in use.", "Switch to another, or cancel its job."
                    )
                session.delete(row)


def _lacking(session: Session, version_id: int) -> list[str]:
    held = select(IndexedRow).where(
        IndexedRow.version_id == version_id,
        IndexedRow.document_id == DocumentRow.id,
        IndexedRow.revision == DocumentRow.revision,
    )
    query = select(DocumentRow.id).where(DocumentRow.status == "ready", ~held.exists())
    return list(session.exec(query.order_by(col(DocumentRow.page_count).desc())))


def _version(row: VersionRow) -> Version:
    assert row.id is not None
    state = cast(VersionState, row.state)
    return Version(
        row.id,
        state,
        row.embedder,
        row.dimension,
        _config(row.config),
        row.turn,
        row.page_model,
        row.page_dimension,
    )
