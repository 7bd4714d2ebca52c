"""Questionnaires and their cells."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from datetime import UTC
from typing import Any

from sqlalchemy import ColumnElement, true
from sqlalchemy import select as select_any
from sqlmodel import Session, col, delete, func, select, update

from store.documents import Document, Visible
from store.errors import Conflict, NotFound
from store.packing import unpack
from store.questionnaires import Entry, Norm, Question, Questionnaire, Tally, norm_of
from store.sql.database import Database
from store.sql.jobs import OPEN, new_job
from store.sql.questionnaire_tables import (
    EntryRow,
    QuestionnaireCollectionRow,
    QuestionnaireDocumentRow,
    QuestionnaireRow,
    entry_row,
)
from store.sql.tables import AnswerRow, JobRow

JOB = "questionnaire"
IDS_AT_ONCE = 500


class Questionnaires:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, questions: Sequence[Question], documents: Sequence[Document]) -> str:
        """Stores it and queues its first run, as one. Gives its id."""
        row = QuestionnaireRow(
            id=uuid.uuid4().hex[:20], name=name, questions=list(map(asdict, questions))
        )
        with self._database.writing() as session:
            session.add(row)
            session.flush()
            self._queue(session, row.id, documents, again=False)
        return row.id

    def queue(self, key: str, documents: Sequence[Document], again: bool) -> None:
        """Adds these documents and queues a run: of every cell, or of the empty ones."""
        with self._database.writing() as session:
            _locked(session, key)
            _refuse_if_running(session, key)
            self._queue(session, key, documents, again)

    def edit(self, key: str, edited: Sequence[tuple[int | None, Question]], confirm: bool) -> None:
        """Each question comes with the number that it had, if any, and takes its cells along.
        Queues a run of those that are new or reworded."""
        numbers = {old: new for new, (old, _) in enumerate(edited, 1) if old}
        ours = col(EntryRow.questionnaire_id) == key
        with self._database.writing() as session:
            row = _locked(session, key)
            _refuse_if_running(session, key)
            before = _questionnaire(row).questions
            cells = session.exec(select(EntryRow.job_id, EntryRow.content).where(ours))
            entries = [(job_id, unpack(Entry, content)) for job_id, content in cells]
            dropped = [entry for _, entry in entries if entry.question not in numbers]
            if (reviews := sum(bool(entry.steps) for entry in dropped)) and not confirm:
                raise Conflict(
                    f"The questions that are left out have reviewed cells ({reviews:,}).",
                    "To go ahead, add `?confirm=true`.",
                )
            _drop_answers(session, [each for entry in dropped for each in entry.answer_ids])
            session.exec(delete(EntryRow).where(ours))
            rows = []
            for job_id, entry in entries:
                if number := numbers.get(entry.question):
                    row.revision += 1  # as a review does, so that an older tab cannot write to it
                    old, new = before[entry.question - 1].text, edited[number - 1][1].text
                    moved = replace(
                        entry.reworded(old, new),
                        question=number,
                        revision=row.revision,
                        reviewed=row.revision,
                    )
                    rows.append(entry_row(key, moved, job_id if new == old else ""))
            self._database.put(session, EntryRow, rows)
            row.questions = [asdict(question) for _, question in edited]
            self._queue(session, key, [], again=False)

    def get(self, key: str, visible: Visible = None) -> Questionnaire:
        query = select(QuestionnaireRow).where(QuestionnaireRow.id == key, _readable(visible))
        with self._database.reading() as session:
            row = session.exec(query).first()
        if row is None:
            raise _no_such(key)
        return _questionnaire(row)

    def all(self, visible: Visible = None) -> list[Questionnaire]:
        """Newest first."""
        query = select(QuestionnaireRow).where(_readable(visible))
        with self._database.reading() as session:
            rows = session.exec(query.order_by(col(QuestionnaireRow.created_at).desc()))
            return [_questionnaire(row) for row in rows]

    def document_ids(self, key: str) -> list[str]:
        row = QuestionnaireDocumentRow
        with self._database.reading() as session:
            return list(session.exec(select(row.document_id).where(row.questionnaire_id == key)))

    def entries(
        self,
        key: str,
        documents: Sequence[str] | None = None,
        since: int = 0,
        limit: int | None = None,
    ) -> list[Entry]:
        """In the order of their last writes, from the one after revision `since`."""
        query = select(EntryRow.content).where(
            EntryRow.questionnaire_id == key, EntryRow.revision > since
        )
        if documents is not None:
            query = query.where(col(EntryRow.document_id).in_(documents))
        with self._database.reading() as session:
            contents = session.exec(query.order_by(col(EntryRow.revision)).limit(limit))
            return [unpack(Entry, content) for content in contents]

    def entry(self, key: str, document_id: str, question: int) -> Entry | None:
        with self._database.reading() as session:
            row = session.get(EntryRow, (key, document_id, question))
            return unpack(Entry, row.content) if row else None

    def corrected(self, key: str, question: int) -> list[Entry]:
        query = select(EntryRow.content).where(
            EntryRow.questionnaire_id == key,
            EntryRow.question == question,
            EntryRow.verdict == "corrected",
        )
        with self._database.reading() as session:
            contents = session.exec(query.order_by(col(EntryRow.revision).desc()))
            return [unpack(Entry, content) for content in contents]

    def norms(self, questionnaire: Questionnaire) -> list[Norm]:
        """One for each question."""
        parts = col(EntryRow.question), col(EntryRow.unit), col(EntryRow.year), col(EntryRow.basis)
        valued = col(EntryRow.questionnaire_id) == questionnaire.id, parts[1].is_not(None)
        counted: dict[int, list[Any]] = defaultdict(list)
        query = select_any(*parts, func.count()).where(*valued).group_by(*parts)
        for question, *group in self._database.rows(query):
            counted[question].append(group)
        return [norm_of(each, counted[n]) for n, each in enumerate(questionnaire.questions, 1)]

    def filled_by(self, key: str, document_id: str) -> dict[int, str]:
        """For each question that has a cell, the job that filled it. A failed one has none."""
        query = select(EntryRow.question, EntryRow.job_id).where(
            EntryRow.questionnaire_id == key,
            EntryRow.document_id == document_id,
            EntryRow.status != "failed",
            EntryRow.job_id != "",
        )
        with self._database.reading() as session:
            return dict(session.exec(query).all())

    def change(
        self,
        key: str,
        document_id: str,
        question: int,
        changed: Callable[[Entry | None], Entry],
        job_id: str | None = None,
    ) -> Entry:
        """Reads and writes under one lock, so that a run and a review cannot undo each other."""
        with self._database.writing() as session:
            questionnaire = _locked(session, key)
            questionnaire.revision += 1
            row = session.get(EntryRow, (key, document_id, question))
            old = unpack(Entry, row.content) if row else None
            new = replace(changed(old), revision=questionnaire.revision)
            new = new if job_id else replace(new, reviewed=new.revision)
            values = entry_row(key, new, job_id or (row.job_id if row else ""))
            self._database.put(session, EntryRow, [values])
            _drop_answers(session, list(old.answer_ids - new.answer_ids) if old else [])
        return new

    def drop_answer(self, answer_id: str) -> None:
        """For one whose cell could not be written."""
        with self._database.writing() as session:
            _drop_answers(session, [answer_id])

    def tally(self, key: str) -> Tally:
        return self._tally(col(EntryRow.questionnaire_id) == key)

    def tally_of_document(self, document_id: str) -> Tally:
        """Its cells in every questionnaire: what deleting it would take."""
        return self._tally(col(EntryRow.document_id) == document_id)

    def stop(self, key: str) -> None:
        with self._database.writing() as session:
            _stop(session, key)

    def delete(self, key: str) -> None:
        cells = select(EntryRow.content).where(EntryRow.questionnaire_id == key)
        with self._database.writing() as session:
            row = _locked(session, key)
            ids = [each for cell in session.exec(cells) for each in unpack(Entry, cell).answer_ids]
            _drop_answers(session, ids)
            _stop(session, key)
            session.delete(row)

    def _tally(self, where: ColumnElement[bool]) -> Tally:
        groups = col(EntryRow.status), col(EntryRow.verdict), col(EntryRow.changed)
        query = select(*groups, func.count()).where(where).group_by(*groups)
        counts = asdict(Tally())
        with self._database.reading() as session:
            for status, verdict, changed, count in session.exec(query):
                for name in counts.keys() & {"filled", status, verdict, changed and "changed"}:
                    counts[name] += count
        return Tally(**counts)

    def _queue(
        self, session: Session, key: str, documents: Sequence[Document], again: bool
    ) -> None:
        members = [{"questionnaire_id": key, "document_id": each.id} for each in documents]
        names = {each.collection for each in documents}
        drawn_on = [{"questionnaire_id": key, "collection": name} for name in names]
        self._database.put(session, QuestionnaireDocumentRow, members)
        self._database.put(session, QuestionnaireCollectionRow, drawn_on)
        row = QuestionnaireCollectionRow
        first, *others = session.exec(select(row.collection).where(row.questionnaire_id == key))
        session.add(new_job(JOB, key, None if others else first, {"again": again}))


def _no_such(key: str) -> NotFound:
    return NotFound(f"There is no questionnaire {key!r}.", "List the questionnaires for their ids.")


def _locked(session: Session, key: str) -> QuestionnaireRow:
    row = session.get(QuestionnaireRow, key, with_for_update=True)
    if row is None:
        raise _no_such(key)
    return row


def _runs_of(key: str) -> list[ColumnElement[bool]]:
    return [col(JobRow.kind) == JOB, col(JobRow.subject) == key, OPEN]


def _refuse_if_running(session: Session, key: str) -> None:
    if session.exec(select(JobRow.id).where(*_runs_of(key))).first():
        raise Conflict("The questionnaire is running.", "Wait for it, or stop it first.")


def _stop(session: Session, key: str) -> None:
    session.exec(update(JobRow).where(*_runs_of(key)).values(status="cancelled"))


def drop_answers_of_cells(session: Session, document_id: str) -> None:
    cells = session.exec(select(EntryRow.content).where(EntryRow.document_id == document_id))
    _drop_answers(session, [each for cell in cells for each in unpack(Entry, cell).answer_ids])


def _drop_answers(session: Session, ids: list[str]) -> None:
    """An answer holds each picture that a model was sent, so none is kept without a cell."""
    for start in range(0, len(ids), IDS_AT_ONCE):
        some = ids[start : start + IDS_AT_ONCE]
        session.exec(delete(AnswerRow).where(col(AnswerRow.id).in_(some)))


def _readable(visible: Visible) -> ColumnElement[bool]:
    if visible is None:
        return true()
    row = QuestionnaireCollectionRow
    drawn_on = select(row).where(row.questionnaire_id == QuestionnaireRow.id)
    return ~drawn_on.where(col(row.collection).not_in(visible)).exists()


def _questionnaire(row: QuestionnaireRow) -> Questionnaire:
    created_at = row.created_at.replace(tzinfo=row.created_at.tzinfo or UTC)
    return Questionnaire(row.id, row.name, [Question(**each) for each in row.questions], created_at)
