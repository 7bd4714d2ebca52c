"""Fact rows. They are derived from elements, and keyed by all that made them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Index, bindparam, func, select
from sqlmodel import Field, SQLModel, col, delete

from store.documents import Scope
from store.facts import Fact
from store.sql.database import Database
from store.sql.documents import in_scope
from store.sql.tables import CorrectionRow, DocumentRow, owner

AT_ONCE = 2000
KEY_TAGS = ("year", "fiscal_year_end")

_FACT = TypeAdapter(Fact)
_FACTS = TypeAdapter(list[Fact])


class FactRow(SQLModel, table=True):
    __tablename__ = "fact"
    __table_args__ = (Index("ix_fact_order", "document_id", "serial"),)
    element_id: str = owner("element")
    position: int = Field(primary_key=True)
    document_id: str = owner("document", key=False)
    serial: int  # its place in the document's reading order
    year: int | None = None
    content: bytes  # JSON


class FactSetRow(SQLModel, table=True):
    """A document whose facts are whole."""

    __tablename__ = "fact_set"
    document_id: str = owner("document")
    made_from: str
    size: int = 0


_OF_ELEMENTS = (
    select(col(FactRow.element_id), col(FactRow.content))
    .where(col(FactRow.element_id).in_(bindparam("ids")))
    .order_by(col(FactRow.element_id), col(FactRow.position))
)


class Facts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keys(self, scope: Scope, extractor: int) -> dict[str, tuple[str, str | None]]:
        """For each document that has elements: what its facts should be made from, and were."""
        row = DocumentRow
        query = (
            select(
                col(row.id),
                col(row.revision),
                col(row.inferred),
                col(row.given),
                col(FactSetRow.made_from),
            )
            .outerjoin(FactSetRow)
            .where(col(row.revision) > 0, *in_scope(scope))
        )
        keys = {}
        for document_id, revision, inferred, given, made_from in self._database.rows(query):
            tags = [(inferred | given).get(name, "") for name in KEY_TAGS]
            keys[document_id] = "/".join([str(extractor), str(revision), *tags]), made_from
        return keys

    def replace(self, document_id: str, facts: Iterable[Fact], made_from: str) -> None:
        """All or nothing. Raises `Conflict` if an element went meanwhile."""
        every = [_row(fact, serial) for serial, fact in enumerate(facts)]
        rows = iter(every)
        with self._database.writing() as session:
            self._database.lock(session, f"facts/{document_id}")
            session.exec(delete(FactRow).where(col(FactRow.document_id) == document_id))
            while batch := list(islice(rows, AT_ONCE)):
                self._database.put(session, FactRow, batch)
            made = {"document_id": document_id, "made_from": made_from, "size": len(every)}
            self._database.put(session, FactSetRow, [made])

    def mark_stale(self, document_id: str) -> None:
        with self._database.writing() as session:
            session.exec(delete(FactSetRow).where(col(FactSetRow.document_id) == document_id))

    def of(self, element_ids: Sequence[str]) -> dict[str, list[Fact]]:
        rows = self._database.rows(_OF_ELEMENTS, {"ids": list(element_ids)})
        return {
            element_id: _unpacked(content for _, content in group)
            for element_id, group in groupby(rows, lambda row: row[0])
        }

    def listed(self, scope: Scope, years: Sequence[int] = (), skipped: int = 0) -> Iterator[Fact]:
        """Of searchable documents, in reading order, less those of hidden elements."""
        hidden = select(col(CorrectionRow.element_id)).where(col(CorrectionRow.hidden))
        ready = select(col(DocumentRow.id)).where(
            col(DocumentRow.status) == "ready", *in_scope(scope)
        )
        for (document_id,) in self._database.rows(ready.order_by(col(DocumentRow.id))):
            wanted = [
                col(FactRow.document_id) == document_id,
                col(FactRow.element_id).not_in(hidden),
                *([col(FactRow.year).in_(years)] if years else []),
            ]
            if skipped:
                [(count,)] = self._database.rows(select(func.count()).where(*wanted))
                if count <= skipped:
                    skipped -= count
                    continue
            query = select(col(FactRow.content)).where(*wanted).order_by(col(FactRow.serial))
            rows, skipped = self._database.rows(query.offset(skipped)), 0
            yield from (_FACT.validate_json(content) for (content,) in rows)


def _unpacked(contents: Iterable[bytes]) -> list[Fact]:
    return _FACTS.validate_json(b"[" + b",".join(contents) + b"]")


def _row(fact: Fact, serial: int) -> dict[str, Any]:
    return {
        "element_id": fact.element_id,
        "position": fact.position,
        "document_id": fact.document_id,
        "serial": serial,
        "year": fact.year,
        "content": _FACT.dump_json(fact, exclude_defaults=True),
    }
