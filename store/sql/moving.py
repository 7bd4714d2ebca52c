"""Moving a document to another collection. It keeps its id, and so its links and reviews."""

from sqlmodel import col, select, update

from store.errors import Conflict
from store.sql.database import Database
from store.sql.documents import no_such_document
from store.sql.jobs import OPEN
from store.sql.questionnaire_tables import QuestionnaireCollectionRow, QuestionnaireDocumentRow
from store.sql.tables import AnswerCollectionRow, AnswerSourceRow, DocumentRow, ElementRow, JobRow


def move(database: Database, document_id: str, collection: str) -> None:
    with database.writing() as session:
        if not (row := session.get(DocumentRow, document_id, with_for_update=True)):
            raise no_such_document(document_id)
        if session.exec(select(JobRow.id).where(JobRow.subject == row.id, OPEN)).first():
            raise Conflict(f"{row.name} is being read.", "Move it when that is done.")
        same = DocumentRow.collection == collection, DocumentRow.sha256 == row.sha256
        if session.exec(select(DocumentRow.id).where(*same, DocumentRow.id != row.id)).first():
            raise Conflict(f"{collection} holds that file already.", "Delete one of the two.")
        row.collection, row.revision = collection, row.revision + 1
        its_elements = update(ElementRow).where(col(ElementRow.document_id) == row.id)
        session.exec(its_elements.values(copy_group=None))  # copies are within a collection
        its_jobs = update(JobRow).where(col(JobRow.subject) == row.id)
        session.exec(its_jobs.values(collection=collection))
        # What holds its words is from now on only for those who may see it where it is.
        answers = select(AnswerSourceRow.answer_id).where(AnswerSourceRow.document_id == row.id)
        rows = [{"answer_id": each, "collection": collection} for each in session.exec(answers)]
        database.put(session, AnswerCollectionRow, rows)
        member = QuestionnaireDocumentRow
        grids = session.exec(select(member.questionnaire_id).where(member.document_id == row.id))
        rows = [{"questionnaire_id": each, "collection": collection} for each in grids]
        database.put(session, QuestionnaireCollectionRow, rows)
