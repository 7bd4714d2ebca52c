"""Element rows, and analysts' corrections to them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import col, delete, select, update

from store.documents import Scope, Visible
from store.elements import Element, Kind, Triage
from store.errors import NotFound
from store.geometry import Box
from store.packing import pack, unpack
from store.sql.database import Database
from store.sql.documents import in_scope
from store.sql.repairs import Apply, attach, repairs_of
from store.sql.tables import RETIRED, CorrectionRow, DocumentRow, ElementRow

AT_ONCE = 200
CURRENT = col(ElementRow.position) != RETIRED


@dataclass(frozen=True)
class Correction:
    description: str | None = None
    hidden: bool = False


def of_document(document_id: Any, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """For a few rows found by key. Given a join, SQLite would walk the whole collection instead."""
    matching = select(DocumentRow.id).where(col(DocumentRow.id) == document_id, *conditions)
    return matching.scalar_subquery().is_not(None)


class Elements:
    def __init__(self, database: Database) -> None:
        self._database = database

    def replace(
        self, document_id: str, elements: Iterable[Element], apply: Apply | None = None
    ) -> None:
        """Rows are overwritten in place, repairs and all, and those left over are retired. So a
        searchable document stays searchable."""
        with self._database.reading() as session:
            ids = select(ElementRow.id).where(ElementRow.document_id == document_id)
            stale = set(session.exec(ids))
        numbered, placed = enumerate(elements), set[int]()
        while batch := list(islice(numbered, AT_ONCE)):
            with self._database.writing() as session:
                session.get(DocumentRow, document_id, with_for_update=True)  # as a repair does
                repairs = repairs_of(session, document_id)
                rows = []
                for position, element in batch:
                    waiting = [repair for repair in repairs if repair.id not in placed]
                    repaired, applied = apply(element, waiting) if apply else (element, [])
                    attach(session, [r for r in waiting if r.element_id == element.id], "")
                    attach(session, applied, element.id)
                    placed.update(repair.id for repair in applied)
                    as_read = pack(element) if applied else None
                    rows.append({**_row(repaired, position), "as_read": as_read})
                self._database.put(session, ElementRow, rows)
            stale.difference_update(element.id for _, element in batch)
        with self._database.writing() as session:
            attach(
                session, [r for r in repairs_of(session, document_id) if r.element_id in stale], ""
            )
            for element_id in stale:
                its_row = update(ElementRow).where(col(ElementRow.id) == element_id)
                session.exec(its_row.values(position=RETIRED, copy_group=None))

    def drop_retired(self, document_id: str) -> None:
        ours = col(ElementRow.document_id) == document_id
        with self._database.writing() as session:
            session.exec(delete(ElementRow).where(ours, col(ElementRow.position) == RETIRED))

    def set_triage(self, element_id: str, triage: Triage | None) -> None:
        with self._database.writing() as session:
            if row := session.get(ElementRow, element_id, with_for_update=True):
                verdict = triage and triage.verdict
                row.decoration, row.doubtful = verdict == "decoration", verdict == "doubtful"
                row.content = pack(replace(unpack(Element, row.content), triage=triage))
                if row.as_read:
                    row.as_read = pack(replace(unpack(Element, row.as_read), triage=triage))

    def get(self, element_id: str, visible: Visible = None) -> Element:
        for element in self.by_ids([element_id], visible):
            return element
        raise NotFound(f"There is no element {element_id!r}.")

    def by_ids(self, ids: Sequence[str], visible: Visible = None) -> list[Element]:
        """In the order asked, without those that are gone."""
        seen = of_document(col(ElementRow.document_id), *in_scope(Scope(visible)))
        query = select(ElementRow.id, ElementRow.content).where(col(ElementRow.id).in_(ids), seen)
        with self._database.reading() as session:
            packed = dict(session.exec(query).all())
        return [unpack(Element, packed[each]) for each in ids if each in packed]

    def ids(
        self,
        document_id: str,
        pages: range | None = None,
        kinds: Sequence[Kind] | None = None,
        decoration: bool = True,
    ) -> list[str]:
        """In reading order. With pages, the elements that have any part on them."""
        query = select(ElementRow.id).where(ElementRow.document_id == document_id, CURRENT)
        if pages is not None:
            query = query.where(
                ElementRow.first_page < pages.stop, ElementRow.last_page >= pages.start
            )
        if kinds is not None:
            query = query.where(col(ElementRow.kind).in_(kinds))
        if not decoration:
            query = query.where(~col(ElementRow.decoration))
        with self._database.reading() as session:
            return list(session.exec(query.order_by(col(ElementRow.position))))

    def of(
        self,
        document_id: str,
        pages: range | None = None,
        kinds: Sequence[Kind] | None = None,
        decoration: bool = True,
    ) -> Iterator[Element]:
        ids = self.ids(document_id, pages, kinds, decoration)
        for start in range(0, len(ids), AT_ONCE):
            yield from self.by_ids(ids[start : start + AT_ONCE])

    def correct(self, element: Element, correction: Correction) -> None:
        place = element.locations[0]
        with self._database.writing() as session:
            session.exec(delete(CorrectionRow).where(col(CorrectionRow.element_id) == element.id))
            if correction != Correction():
                session.add(
                    CorrectionRow(
                        element_id=element.id,
                        document_id=element.document_id,
                        page=place.page,
                        box=list(place.box),
                        description=correction.description,
                        hidden=correction.hidden,
                    )
                )

    def reattach_corrections(self, document_id: str) -> None:
        """Move each correction whose element is gone to the one that now stands in its place."""
        ours = select(ElementRow.id).where(ElementRow.document_id == document_id, CURRENT)
        corrections = select(CorrectionRow).where(CorrectionRow.document_id == document_id)
        with self._database.writing() as session:
            taken = {row.element_id for row in session.exec(corrections)}
            for row in session.exec(
                corrections.where(col(CorrectionRow.element_id).not_in(ours))
            ).all():
                there = select(ElementRow.id, ElementRow.locations).where(
                    ElementRow.document_id == document_id,
                    ElementRow.first_page == row.page,
                    CURRENT,
                )
                likeness = {
                    each: _likeness(Box(*row.box), Box(*places[0][1]))
                    for each, places in session.exec(there)
                    if each not in taken
                }
                if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] >= 0.5:
                    # Without its correction, a retired element that was hidden would show.
                    session.exec(delete(ElementRow).where(col(ElementRow.id) == row.element_id))
                    row.element_id = best
                    taken.add(best)

    def sample(self, kind: Kind, count: int, scope: Scope) -> list[Element]:
        """The same each time, so that drafts can be compared. Ids are hashes, so they spread."""
        query = (
            select(ElementRow.id)
            .join(DocumentRow)
            .where(ElementRow.kind == kind, CURRENT, ~col(ElementRow.decoration), *in_scope(scope))
        )
        with self._database.reading() as session:
            ids = session.exec(query.order_by(ElementRow.id).limit(count)).all()
        return self.by_ids(ids)

    def corrections(self, document_id: str) -> dict[str, Correction]:
        query = select(CorrectionRow).where(CorrectionRow.document_id == document_id)
        with self._database.reading() as session:
            return {r.element_id: Correction(r.description, r.hidden) for r in session.exec(query)}


def _likeness(first: Box, second: Box) -> float:
    shared = first.overlap(second)
    return shared and shared / (first.area + second.area - shared)


def _row(element: Element, position: int) -> dict[str, Any]:
    pages = [place.page for place in element.locations]
    return {
        "id": element.id,
        "document_id": element.document_id,
        "position": position,
        "kind": element.kind,
        "first_page": min(pages),
        "last_page": max(pages),
        "locations": [astuple(place) for place in element.locations],
        "decoration": bool(element.triage and element.triage.verdict == "decoration"),
        "doubtful": bool(element.triage and element.triage.verdict == "doubtful"),
        "content": pack(element),
    }
