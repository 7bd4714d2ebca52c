"""What a check asks of SQL."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Table, exists
from sqlalchemy import select as select_any
from sqlmodel import delete, func, select

from store.answers import Answer
from store.elements import Element
from store.facts import Fact
from store.packing import unpack
from store.questionnaires import Entry
from store.repairs import Repair
from store.sql.database import Database
from store.sql.facts import FactRow, FactSetRow
from store.sql.questionnaire_tables import EntryRow
from store.sql.tables import (
    RETIRED,
    AnswerRow,
    BlobUseRow,
    DescriptionRow,
    ElementRow,
    PageRow,
    RepairRow,
)
from store.sql.transfer import all_tables


@dataclass(frozen=True)
class ElementCensus:
    missing: int  # gaps in the reading order
    unreadable: int
    most_points: int  # that the elements and their descriptions can account for


class Audit:
    def __init__(self, database: Database) -> None:
        self._database = database

    def corruption(self) -> list[str]:
        """Of the file itself. PostgreSQL has `pg_amcheck` for this."""
        if not self._database.is_sqlite:
            return []
        with self._database.reading() as session:
            found = session.connection().exec_driver_sql("PRAGMA quick_check(5)").scalars()
            return [line for line in found if line != "ok"]

    def orphaned_rows(self) -> dict[str, int]:
        """By table. They are left when a row is deleted by hand with foreign keys off."""
        counts: dict[str, int] = {}
        with self._database.reading() as session:
            for table, orphaned in _orphan_tests():
                query = select_any(func.count()).select_from(table).where(orphaned)
                if count := session.connection().scalar(query):
                    counts[table.name] = max(count, counts.get(table.name, 0))
        return counts

    def delete_orphaned_rows(self) -> None:
        with self._database.writing() as session:
            for table, orphaned in _orphan_tests():
                session.connection().execute(delete(table).where(orphaned))

    def renders(self, document_id: str) -> dict[int, str]:
        """The blob of each page that has a row; empty if it has no picture."""
        query = select(PageRow.number, PageRow.render_blob)
        with self._database.reading() as session:
            return dict(session.exec(query.where(PageRow.document_id == document_id)).all())

    def claims(self, document_id: str) -> set[str]:
        query = select(BlobUseRow.digest).where(BlobUseRow.document_id == document_id)
        with self._database.reading() as session:
            return set(session.exec(query))

    def elements(self, document_id: str, version_id: int, unpacking: bool) -> ElementCensus:
        ours = ElementRow.document_id == document_id
        described = select(func.count()).where(
            DescriptionRow.version_id == version_id, DescriptionRow.element_id == ElementRow.id
        )
        query = select(
            ElementRow.position,
            ElementRow.first_page,
            ElementRow.last_page,
            described.scalar_subquery(),
        )
        with self._database.reading() as session:
            rows = session.exec(query.where(ours)).all()
        packed = ElementRow.content, ElementRow.as_read
        unreadable = sum(
            self._unreadable(c, partial(unpack, Element), ours) for c in packed if unpacking
        )
        pages = {page for _, first, last, parts in rows if parts for page in range(first, last + 1)}
        positions = {row[0] for row in rows} - {RETIRED}
        return ElementCensus(
            missing=max(positions, default=-1) + 1 - len(positions),
            unreadable=unreadable,
            most_points=sum(row[3] for row in rows) + len(pages),
        )

    def lost_facts(self, document_id: str, unpacking: bool) -> int:
        ours = FactRow.document_id == document_id
        with self._database.snapshot() as session:
            made = session.get(FactSetRow, document_id)
            held = session.exec(select(func.count()).select_from(FactRow).where(ours)).one()
        read = TypeAdapter(Fact).validate_json
        unreadable = self._unreadable(FactRow.content, read, ours) if unpacking else 0
        return max(0, (made.size if made else 0) - held) + unreadable

    def unreadable_records(self) -> dict[str, int]:
        """By what they are. These cannot be derived."""
        kinds: dict[str, tuple[Any, type[object]]] = {
            "repair(s)": (RepairRow.content, Repair),
            "questionnaire cell(s)": (EntryRow.content, Entry),
            "stored answer(s)": (AnswerRow.content, Answer),
        }
        counts = {
            what: self._unreadable(column, partial(unpack, kind))
            for what, (column, kind) in kinds.items()
        }
        return {what: count for what, count in counts.items() if count}

    def _unreadable(self, column: Any, read: Callable[[bytes], object], *where: Any) -> int:
        query = select(column).where(column.is_not(None), *where).execution_options(yield_per=200)
        with self._database.reading() as session:
            return sum(_is_unreadable(read, content) for content in session.exec(query))


def _orphan_tests() -> list[tuple[Table, ColumnElement[bool]]]:
    return [
        (table, ~exists().where(key.column == key.parent))
        for table in all_tables()
        for key in table.foreign_keys
    ]


def _is_unreadable(read: Callable[[bytes], object], content: bytes) -> bool:
    try:
        read(content)
    except (zlib.error, ValueError):
        return True
    return False
