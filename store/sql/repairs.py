"""Repair rows. An element is stored with its repairs applied, and beside it as it was read."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlmodel import Session, col, select

from store.elements import Element
from store.errors import Conflict, NotFound
from store.packing import pack, unpack
from store.repairs import Repair
from store.sql.database import Database
from store.sql.tables import RETIRED, DocumentRow, ElementRow, RepairRow

Apply = Callable[[Element, Sequence[Repair]], tuple[Element, list[Repair]]]


class Repairs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, document_id: str) -> list[Repair]:
        """Oldest first."""
        with self._database.reading() as session:
            return repairs_of(session, document_id)

    def add(
        self, of: Element, make: Callable[[Element, list[Repair]], Repair], apply: Apply
    ) -> None:
        """`make` is given the element and its repairs as they stand under the lock."""
        with self._database.writing() as session:
            _revise(session, of.document_id)
            row = session.get(ElementRow, of.id)
            if row is None or row.position == RETIRED:
                raise Conflict("The page has been read again meanwhile.", "Open it once more.")
            earlier = repairs_of(session, of.document_id, of.id)
            repair = make(unpack(Element, row.content), earlier)
            session.add(
                RepairRow(document_id=of.document_id, element_id=of.id, content=pack(repair))
            )
            session.flush()
            _reapply(session, row, apply)

    def remove(self, document_id: str, repair_id: int, apply: Apply) -> None:
        with self._database.writing() as session:
            _revise(session, document_id)
            repair = session.get(RepairRow, repair_id)
            if repair is None or repair.document_id != document_id:
                raise NotFound(f"The document has no repair {repair_id}.", "It may be undone.")
            row = session.get(ElementRow, repair.element_id)
            session.delete(repair)
            session.flush()
            if row:
                _reapply(session, row, apply)


def repairs_of(session: Session, document_id: str, element_id: str | None = None) -> list[Repair]:
    query = select(RepairRow).where(RepairRow.document_id == document_id)
    if element_id is not None:
        query = query.where(RepairRow.element_id == element_id)
    return [
        replace(unpack(Repair, row.content), id=row.id or 0, element_id=row.element_id)
        for row in session.exec(query.order_by(col(RepairRow.id)))
    ]


def attach(session: Session, repairs: Sequence[Repair], element_id: str) -> None:
    for repair in repairs:
        session.get_one(RepairRow, repair.id).element_id = element_id


def _revise(session: Session, document_id: str) -> None:
    if not (document := session.get(DocumentRow, document_id, with_for_update=True)):
        raise NotFound("The document has been deleted.")
    document.revision += 1


def _reapply(session: Session, row: ElementRow, apply: Apply) -> None:
    as_read = row.as_read or row.content
    repairs = repairs_of(session, row.document_id, row.id)
    repaired, applied = apply(unpack(Element, as_read), repairs)
    attach(session, [repair for repair in repairs if repair not in applied], "")
    row.content, row.as_read = pack(repaired), as_read if applied else None
