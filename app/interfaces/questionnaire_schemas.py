"""Questionnaires, as REST and the command line's `--json` both show them."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, Field

from app.interfaces.schemas import CitationOut
from app.use_cases.questionnaires.cells import (
    BriefCell,
    answer_of,
    candidates_of,
    in_brief,
    spelled,
    url_of,
)
from app.use_cases.questionnaires.grid import Grid
from store.answers import Alternative, TracedNumber
from store.documents import Document, Status
from store.questionnaires import (
    Action,
    Amendment,
    Entry,
    Finding,
    FindingStatus,
    Norm,
    Question,
    Review,
    Tally,
)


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
    norms: list[Norm] = Field(
        description="For each question: the unit, year and basis of most values"
    )

    @classmethod
    def of(cls, grid: Grid) -> "GridOut":
        summary = dict(QuestionnaireOut.of(grid))
        return cls(
            **summary,
            questions=grid.questionnaire.questions,
            documents=grid.documents,
            norms=grid.norms,
        )


class CandidateOut(BaseModel):
    text: str
    value: float | None
    unit: str | None
    period: str | None
    basis: str | None
    citation: CitationOut
    proposed: bool = Field(description="Its row is worded like one picked in another document")

    @classmethod
    def of(cls, each: Alternative, proposed: bool = False) -> "CandidateOut":
        return cls(**vars(each.item), citation=CitationOut.of(each.citation), proposed=proposed)


class FindingOut(BaseModel):
    status: FindingStatus
    answer: str
    figure: TracedNumber | None = Field(description="The one number that is the answer, if any")
    numbers: list[TracedNumber]
    citations: list[CitationOut]
    reason: str
    answer_id: str
    period: str
    basis: str

    @classmethod
    def of(cls, finding: Finding) -> "FindingOut":
        citations = [CitationOut.of(citation) for citation in finding.citations]
        return cls(**{**vars(finding), "citations": citations})


class ReviewOut(BaseModel):
    action: Action
    by: str = Field(description="The name of the key, where there are keys")
    at: datetime | None
    shown: str = Field(description="What stood after it, unless that was the run's answer")
    note: str

    @classmethod
    def of(cls, review: Review) -> "ReviewOut":
        mine, shown = review.amendment, in_brief(review.accepted) if review.accepted else ""
        shown, note = (spelled(mine) or mine.answer, mine.note) if mine else (shown, review.note)
        return cls(action=review.action, by=review.by, at=review.at, shown=shown, note=note)


class CellOut(BriefCell):
    answer: str
    url: str = Field(description="The citation, or the best place to look")
    finding: FindingOut = Field(description="The latest run's")
    changed_from: FindingOut | None = Field(description="The accepted or earlier finding, if other")
    accepted: FindingOut | None
    correction: Amendment | None
    candidates: list[CandidateOut]
    history: list[ReviewOut] = Field(description="Oldest first")
    can_undo: bool

    @classmethod
    def of(
        cls, entry: Entry, norm: Norm | None = None, proposed: Sequence[Alternative] = ()
    ) -> "CellOut":
        old, candidates = entry.changed_from, candidates_of(entry, proposed)
        return cls(
            **dict(BriefCell.of(entry, norm)),
            answer=answer_of(entry),
            url=url_of(entry),
            finding=FindingOut.of(entry.finding),
            changed_from=FindingOut.of(old) if old else None,
            accepted=FindingOut.of(entry.accepted) if entry.accepted else None,
            correction=entry.amendment,
            candidates=[CandidateOut.of(each, each in proposed) for each in candidates],
            history=[ReviewOut.of(review) for review in entry.history],
            can_undo=bool(entry.steps),
        )
