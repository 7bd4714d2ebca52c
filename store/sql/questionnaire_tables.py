"""The tables of questionnaires. A document's cells, reviews included, cascade from its row."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from store.packing import pack
from store.questionnaires import Entry
from store.sql.tables import json_field, moment, owner


class QuestionnaireRow(SQLModel, table=True):
    __tablename__ = "questionnaire"
    id: str = Field(primary_key=True)
    name: str
    questions: list[Any] = json_field(list)
    revision: int = 0
    created_at: datetime = moment()


class QuestionnaireCollectionRow(SQLModel, table=True):
    """A collection that it has drawn on. A reader must be able to see them all."""

    __tablename__ = "questionnaire_collection"
    questionnaire_id: str = owner("questionnaire")
    collection: str = Field(primary_key=True)


class QuestionnaireDocumentRow(SQLModel, table=True):
    __tablename__ = "questionnaire_document"
    questionnaire_id: str = owner("questionnaire")
    document_id: str = owner("document", index=True)


class EntryRow(SQLModel, table=True):
    __tablename__ = "questionnaire_cell"
    __table_args__ = (Index("ix_questionnaire_cell_revision", "questionnaire_id", "revision"),)
    questionnaire_id: str = owner("questionnaire")
    document_id: str = owner("document", index=True)
    question: int = Field(primary_key=True)
    job_id: str  # the run that last filled it; empty once its question is reworded
    revision: int
    status: str
    verdict: str
    changed: bool
    unit: str | None = None  # None where it has no value
    year: int | None = None
    basis: str = ""
    content: bytes


def entry_row(key: str, entry: Entry, job_id: str) -> dict[str, Any]:
    measure = entry.measure
    return {
        "questionnaire_id": key,
        "document_id": entry.document_id,
        "question": entry.question,
        "job_id": job_id,
        "revision": entry.revision,
        "status": entry.standing.status,
        "verdict": entry.verdict,
        "changed": entry.changed_from is not None,
        "unit": None if measure.value is None else measure.unit,
        "year": measure.year,
        "basis": measure.basis,
        "content": pack(entry),
    }
