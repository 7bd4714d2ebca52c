"""Stored answers."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, true
from sqlmodel import col, select

from store.answers import Answer
from store.documents import Visible
from store.errors import NotFound
from store.packing import pack, unpack
from store.redaction import cites
from store.sql.database import Database
from store.sql.deletion import answers_that_read
from store.sql.tables import AnswerCollectionRow, AnswerRow, AnswerSourceRow, ElementRow


@dataclass(frozen=True)
class Asked:
    id: str
    question: str
    status: str
    asked_at: datetime


class Answers:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, answer: Answer, sources: Collection[str], collections: Collection[str], listed: bool
    ) -> None:
        """Raises `Conflict` if a source was deleted while the answer was being made."""
        cited = [*answer.citations, *(each.citation for each in answer.alternatives)]
        sources = {*sources, *(citation.document_id for citation in cited)}
        read = {*answer.context, *(each for step in answer.steps for each in step.found)}
        owners = select(ElementRow.document_id).where(col(ElementRow.id).in_(read)).distinct()
        row = AnswerCollectionRow
        earlier = select(row.collection).where(row.answer_id == answer.follows)
        with self._database.writing() as session:
            sources |= set(session.exec(owners))
            # A follow-up repeats words of the earlier question, so it needs the same readers.
            collections = {*collections, *session.exec(earlier)}
            session.add(
                AnswerRow(
                    id=answer.id,
                    question=answer.question,
                    status=answer.status,
                    listed=listed,
                    content=pack(answer),
                )
            )
            session.flush()
            session.add_all(AnswerSourceRow(answer_id=answer.id, document_id=d) for d in sources)
            session.add_all(
                AnswerCollectionRow(answer_id=answer.id, collection=c) for c in collections
            )

    def get(self, answer_id: str, visible: Visible = None) -> Answer:
        query = select(AnswerRow.content).where(AnswerRow.id == answer_id, _readable(visible))
        with self._database.reading() as session:
            content = session.exec(query).first()
        if content is None:
            raise NotFound(
                f"There is no answer {answer_id!r}.", "Answers go when a document they cite does."
            )
        return unpack(Answer, content)

    def count_citing(self, document_id: str) -> int:
        with self._database.reading() as session:
            return sum(cites(each, document_id) for each in answers_that_read(session, document_id))

    def recent(self, visible: Visible, limit: int, offset: int = 0) -> list[Asked]:
        query = (
            select(AnswerRow.id, AnswerRow.question, AnswerRow.status, AnswerRow.asked_at)
            .where(AnswerRow.listed, _readable(visible))
            .order_by(col(AnswerRow.asked_at).desc())
        )
        with self._database.reading() as session:
            return [
                Asked(each, question, status, at.replace(tzinfo=at.tzinfo or UTC))
                for each, question, status, at in session.exec(query.limit(limit).offset(offset))
            ]


def _readable(visible: Visible) -> ColumnElement[bool]:
    if visible is None:
        return true()
    searched = select(AnswerCollectionRow).where(AnswerCollectionRow.answer_id == AnswerRow.id)
    foreign = searched.where(col(AnswerCollectionRow.collection).not_in(visible))
    return searched.exists() & ~foreign.exists()
