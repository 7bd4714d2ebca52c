"""Taking a document out of SQL. Most rows cascade from its own; these are the ones that do not."""

from collections.abc import Iterator

from sqlmodel import Session, col, delete, select, update

from store.answers import Answer
from store.packing import pack, unpack
from store.redaction import cites, without_document, without_name
from store.sql.jobs import OPEN
from store.sql.questionnaires import drop_answers_of_cells
from store.sql.tables import (
    AnswerRow,
    AnswerSourceRow,
    BlobUseRow,
    DocumentRow,
    ElementRow,
    JobRow,
    RemainsRow,
)


def delete_document_rows(session: Session, row: DocumentRow) -> list[str]:
    """Notes what remains outside SQL, and gives its blobs."""
    uses = select(BlobUseRow.digest).where(BlobUseRow.document_id == row.id)
    earlier = session.get(RemainsRow, row.id, with_for_update=True)
    blobs = sorted({*session.exec(uses), *(earlier.blobs if earlier else [])})
    session.merge(RemainsRow(document_id=row.id, blobs=blobs))
    drop_answers_of_cells(session, row.id)
    _take_out_of_answers(session, row)
    _take_out_of_jobs(session, row)
    session.delete(row)
    return blobs


def answers_that_read(session: Session, document_id: str, lock: bool = False) -> Iterator[Answer]:
    """One at a time, since each may hold pictures."""
    source = AnswerSourceRow
    ids = select(source.answer_id).where(source.document_id == document_id)
    for answer_id in session.exec(ids.order_by(source.answer_id)).all():
        query = select(AnswerRow.content).where(AnswerRow.id == answer_id)
        if content := session.exec(query.with_for_update() if lock else query).first():
            yield unpack(Answer, content)


def _take_out_of_answers(session: Session, row: DocumentRow) -> None:
    elements = set(session.exec(select(ElementRow.id).where(ElementRow.document_id == row.id)))
    for answer in answers_that_read(session, row.id, lock=True):
        is_it = col(AnswerRow.id) == answer.id
        if cites(answer, row.id):
            session.exec(delete(AnswerRow).where(is_it))
        else:
            left = without_document(answer, row.id, row.name, elements)
            session.exec(update(AnswerRow).where(is_it).values(content=pack(left)))


def _take_out_of_jobs(session: Session, row: DocumentRow) -> None:
    its_jobs = update(JobRow).where(col(JobRow.subject) == row.id)
    session.exec(its_jobs.where(OPEN).values(status="cancelled"))
    session.exec(its_jobs.values(error=None))  # a parser's complaint may quote the page
    naming = select(JobRow).where(col(JobRow.error).contains(row.name, autoescape=True))
    for job in session.exec(naming):
        job.error = without_name(job.error or "", row.name)
    namesakes = select(DocumentRow.id).where(DocumentRow.name == row.name, DocumentRow.id != row.id)
    if not session.exec(namesakes).first():
        for job in session.exec(select(JobRow).where(JobRow.kind == "reindex", OPEN)):
            asked = job.arguments.get("questions", [])
            others = [each for each in asked if each["document"] != row.name]
            job.arguments = {**job.arguments, "questions": others}
