"""Questionnaires, as REST and the command line's `--json` both show them."""

from datetime import datetime

from pydantic import BaseModel, Field

from app.interfaces.schemas import CitationOut
from app.use_cases.questionnaires.cells import BriefCell, answer_of, url_of
from app.use_cases.questionnaires.grid import Grid
from store.answers import TracedNumber
from store.documents import Document, Status
from store.questionnaires import Amendment, Entry, Finding, FindingStatus, Question, Tally


class RunOut(BaseModel):
    job_id: str
    status: Status
    done: int
    total: int
    error: str | None


class QuestionnaireOut(BaseModel):
    id: str
    name: str
    created_at: datetime
    question_count: int
    document_count: int
    cells: Tally
    run: RunOut | None = Field(description="The latest")
    url: str

    @classmethod
    def of(cls, grid: Grid) -> "QuestionnaireOut":
        questionnaire, job = grid.questionnaire, grid.job
        return cls(
            id=questionnaire.id,
            name=questionnaire.name,
            created_at=questionnaire.created_at,
            question_count=len(questionnaire.questions),
            document_count=len(grid.documents),
            cells=grid.tally,
            run=RunOut(job_id=job.id, **vars(job)) if job else None,
            url=f"/questionnaires/{questionnaire.id}",
        )


class GridOut(QuestionnaireOut):
    questions: list[Question] = Field(description="Cells number them from 1")
    documents: list[Document]

    @classmethod
    def of(cls, grid: Grid) -> "GridOut":
        summary = dict(QuestionnaireOut.of(grid))
        return cls(**summary, questions=grid.questionnaire.questions, documents=grid.documents)


class FindingOut(BaseModel):
    status: FindingStatus
    answer: str
    figure: TracedNumber | None = Field(description="The one number that is the answer, if any")
    numbers: list[TracedNumber]
    citations: list[CitationOut]
    reason: str
    answer_id: str

    @classmethod
    def of(cls, finding: Finding) -> "FindingOut":
        citations = [CitationOut.of(citation) for citation in finding.citations]
        return cls(**{**vars(finding), "citations": citations})


class CellOut(BriefCell):
    answer: str
    url: str = Field(description="The citation, or the best place to look")
    finding: FindingOut = Field(description="The latest run's")
    changed_from: FindingOut | None = Field(description="The accepted or earlier finding, if other")
    correction: Amendment | None

    @classmethod
    def of(cls, entry: Entry) -> "CellOut":
        old = entry.changed_from
        return cls(
            **dict(BriefCell.of(entry)),
            answer=answer_of(entry),
            url=url_of(entry),
            finding=FindingOut.of(entry.finding),
            changed_from=FindingOut.of(old) if old else None,
            correction=entry.amendment,
        )
