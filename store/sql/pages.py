"""Page rows, with their renders and what the parser read on them."""

import io
from collections.abc import Iterator
from dataclasses import asdict

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select, update

from store.blobs import Blobs
from store.documents import READER
from store.elements import Page
from store.errors import NotFound
from store.sql.database import Database
from store.sql.files import Files
from store.sql.tables import BlobUseRow, PageRow

READINGS_AT_ONCE = 32
PAGE_COLUMNS = [getattr(PageRow, name) for name in Page.__dataclass_fields__]


class Pages:
    def __init__(self, database: Database, blobs: Blobs, files: Files) -> None:
        self._database = database
        self._blobs = blobs
        self._files = files

    def put(
        self, document_id: str, page: Page, reading: bytes | None = None, render: bytes = b""
    ) -> None:
        row = {"document_id": document_id, **asdict(page), "reading": reading, "reader": READER}
        if render:
            row["render_blob"] = self._files.keep(document_id, io.BytesIO(render))
        with self._database.writing() as session:
            self._database.put(session, PageRow, [row])

    def copy(self, from_id: str, to_id: str, numbers: list[int]) -> None:
        """Take over these pages from a document with the same bytes."""
        query = select(PageRow).where(
            PageRow.document_id == from_id,
            col(PageRow.number).in_(numbers),
            PageRow.outcome != "failed",
            PageRow.reader >= READER,
        )
        with self._database.writing() as session:
            self._database.lock(session, "blobs", shared=True)
            rows = [{**row.model_dump(), "document_id": to_id} for row in session.exec(query)]
            uses = [{"digest": row["render_blob"], "document_id": to_id} for row in rows]
            self._database.put(session, BlobUseRow, uses)
            self._database.put(session, PageRow, rows)

    def of(self, document_id: str, numbers: range | None = None) -> list[Page]:
        query = select(*PAGE_COLUMNS).where(PageRow.document_id == document_id)
        if numbers is not None:
            query = query.where(col(PageRow.number).between(numbers.start, numbers.stop - 1))
        with self._database.reading() as session:
            return [Page(*row) for row in session.exec(query.order_by(PageRow.number))]

    def stale(self, document_id: str, numbers: range) -> list[int]:
        """Those that an older reader made."""
        query = select(PageRow.number).where(*_among(document_id, numbers), PageRow.reader < READER)
        with self._database.reading() as session:
            return list(session.exec(query.order_by(col(PageRow.number))))

    def fail(self, document_id: str, number: int, reason: str) -> None:
        """What an earlier reader made of the page is better than nothing, so that is kept."""
        its_row = update(PageRow).where(*_among(document_id, range(number, number + 1)))
        keep = its_row.where(col(PageRow.outcome) != "failed").values(reader=READER)
        with self._database.writing() as session:
            is_kept = session.exec(keep).rowcount > 0
        if not is_kept:
            self.put(document_id, Page(number, "failed", reason))

    def count(self, document_id: str) -> int:
        query = select(func.count()).select_from(PageRow).where(PageRow.document_id == document_id)
        with self._database.reading() as session:
            return session.exec(query).one()

    def readings(self, document_id: str) -> Iterator[bytes]:
        """In page order, a few in memory at a time."""
        query = (
            select(PageRow.number, PageRow.reading)
            .where(PageRow.document_id == document_id)
            .order_by(col(PageRow.number))
            .limit(READINGS_AT_ONCE)
        )
        last = 0
        while True:
            with self._database.reading() as session:
                rows = session.exec(query.where(PageRow.number > last)).all()
            if not rows:
                return
            last = rows[-1][0]
            yield from (reading for _, reading in rows if reading)

    def render(self, document_id: str, number: int) -> bytes:
        query = select(PageRow.render_blob).where(
            PageRow.document_id == document_id, PageRow.number == number
        )
        with self._database.reading() as session:
            digest = session.exec(query).first()
        if not digest:
            raise NotFound(
                f"Page {number} has no picture.", "It may not exist, have failed or be unread yet."
            )
        return self._blobs.read(digest)


def _among(document_id: str, numbers: range) -> list[ColumnElement[bool]]:
    in_range = col(PageRow.number).between(numbers.start, numbers.stop - 1)
    return [col(PageRow.document_id) == document_id, in_range]
