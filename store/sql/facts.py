"""Fact rows. They are derived from elements, and keyed by all that made them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, islice
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import (
    ColumnElement,
    Index,
    Select,
    String,
    bindparam,
    cast,
    exists,
    func,
    literal,
    select,
)
from sqlmodel import Field, SQLModel, col, delete

from store.documents import Scope
from store.facts import Fact
from store.sql.database import Database
from store.sql.documents import in_scope
from store.sql.tables import CorrectionRow, DocumentRow, owner

AT_ONCE = 2000
DOCUMENTS_AT_ONCE = 500
SORTS = ("year", "part", "unit")  # what a listing can be narrowed by
KEY_TAGS = ("company", "year", "fiscal_year_end")

_FACT = TypeAdapter(Fact)
_FACTS = TypeAdapter(list[Fact])


class FactRow(SQLModel, table=True):
    __tablename__ = "fact"
    __table_args__ = (Index("ix_fact_order", "document_id", "serial", *SORTS),)
    element_id: str = owner("element")
    position: int = Field(primary_key=True)
    document_id: str = owner("document", key=False)
    serial: int  # its place in the document's reading order
    year: int | None = None
    part: str = ""  # of the fiscal year
    unit: str = ""  # of a number
    content: bytes  # JSON


class FactSetRow(SQLModel, table=True):
    """A document whose facts are whole."""

    __tablename__ = "fact_set"
    document_id: str = owner("document")
    made_from: str
    size: int = 0


class FactSortRow(SQLModel, table=True):
    """How many facts of one sort a document has, so that a listing need not open each."""

    __tablename__ = "fact_sort"
    document_id: str = owner("document")
    year: int = Field(primary_key=True)  # 0 for none
    part: str = Field(primary_key=True)
    unit: str = Field(primary_key=True)
    size: int


@dataclass(frozen=True)
class Sort:
    """Which facts are wanted. What is None does not narrow them."""

    year: Sequence[int] | None = None
    part: Sequence[str] | None = None
    unit: Sequence[str] | None = None

    def admits(self, table: type[FactRow | FactSortRow]) -> list[ColumnElement[bool]]:
        narrowed = ((name, values) for name, values in vars(self).items() if values is not None)
        return [getattr(table, name).in_(values) for name, values in narrowed]


EVERY_SORT = Sort()
_OF_ELEMENTS = (
    select(col(FactRow.element_id), col(FactRow.content))
    .where(col(FactRow.element_id).in_(bindparam("ids")))
    .order_by(col(FactRow.element_id), col(FactRow.position))
)


class Facts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keys(
        self, scope: Scope, extractor: int, only_stale: bool = False
    ) -> dict[str, tuple[str, str | None]]:
        """For each document that has elements: what its facts should be made from, and were."""
        query = _keys(extractor, only_stale).where(*in_scope(scope))
        return {each: (key, made_from) for each, key, made_from in self._database.rows(query)}

    def replace(self, document_id: str, facts: Iterable[Fact], made_from: str) -> None:
        """All or nothing. Raises `Conflict` if an element went meanwhile."""
        every = [_row(fact, serial) for serial, fact in enumerate(facts)]
        rows = iter(every)
        with self._database.writing() as session:
            self._database.lock(session, f"facts/{document_id}")
            session.exec(delete(FactRow).where(col(FactRow.document_id) == document_id))
            while batch := list(islice(rows, AT_ONCE)):
                self._database.put(session, FactRow, batch)
            session.exec(delete(FactSortRow).where(col(FactSortRow.document_id) == document_id))
            sorts = Counter((row["year"] or 0, row["part"], row["unit"]) for row in every)
            sizes = [
                dict(zip(SORTS, sort, strict=True), document_id=document_id, size=size)
                for sort, size in sorts.items()
            ]
            self._database.put(session, FactSortRow, sizes)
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

    def units(self) -> list[str]:
        return [unit for (unit,) in self._database.rows(select(col(FactSortRow.unit)).distinct())]

    def listed(self, scope: Scope, sort: Sort = EVERY_SORT, skipped: int = 0) -> Iterator[Fact]:
        """Of searchable documents, in reading order, less those of hidden elements."""
        hidden = select(col(CorrectionRow.element_id)).where(col(CorrectionRow.hidden))
        hiding = select(col(FactRow.document_id)).where(col(FactRow.element_id).in_(hidden))
        partly_hidden = {each for (each,) in self._database.rows(hiding.distinct())}
        wanted = [
            col(FactRow.document_id) == bindparam("id"),
            *sort.admits(FactRow),
            col(FactRow.element_id).not_in(hidden),
        ]
        query = select(col(FactRow.content)).where(*wanted).order_by(col(FactRow.serial))
        for document_id, size in self._sizes(scope, sort):
            if size <= skipped and document_id not in partly_hidden:
                skipped -= size
                continue
            rows = self._database.rows(query, {"id": document_id})
            yield from (_FACT.validate_json(content) for (content,) in rows[skipped:])
            skipped = max(0, skipped - len(rows))

    def _sizes(self, scope: Scope, sort: Sort) -> Iterator[tuple[str, int]]:
        """Of each document that has any such facts. A first page needs only the first few."""
        document = col(FactSortRow.document_id)
        is_wanted = col(DocumentRow.id) == document, col(DocumentRow.status) == "ready"
        query = (
            select(document, func.sum(FactSortRow.size))
            .where(document > bindparam("after"), *sort.admits(FactSortRow))
            .where(*([] if scope.documents is None else [document.in_(scope.documents)]))
            .group_by(document)
            .having(exists().where(*is_wanted, *in_scope(scope)).correlate(FactSortRow))
            .order_by(document)
            .limit(DOCUMENTS_AT_ONCE)
        )
        after = ""
        while rows := self._database.rows(query, {"after": after}):
            yield from rows
            after = rows[-1][0]


@cache
def _keys(extractor: int, only_stale: bool) -> Select[str, str, str]:
    given, inferred = col(DocumentRow.given), col(DocumentRow.inferred)
    wanted = literal(f"{extractor}/") + cast(DocumentRow.revision, String)
    for name in KEY_TAGS:
        wanted += "/" + func.coalesce(given[name].as_string(), inferred[name].as_string(), "")
    made = col(FactSetRow.made_from)
    query = select(col(DocumentRow.id), wanted, made).outerjoin(FactSetRow)
    return query.where(col(DocumentRow.revision) > 0, *[made.is_distinct_from(wanted)] * only_stale)


def _unpacked(contents: Iterable[bytes]) -> list[Fact]:
    return _FACTS.validate_json(b"[" + b",".join(contents) + b"]")


def _row(fact: Fact, serial: int) -> dict[str, Any]:
    return {
        "element_id": fact.element_id,
        "position": fact.position,
        "document_id": fact.document_id,
        "serial": serial,
        "year": fact.year,
        "part": fact.fiscal.part_of(fact.period) if fact.period else "",
        "unit": "" if fact.value is None else fact.unit,
        "content": _FACT.dump_json(fact, exclude_defaults=True),
    }
