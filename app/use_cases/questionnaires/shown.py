"""Questionnaires as REST, the command line and the exports all show them."""

import re
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from app.interfaces.schemas import CitationOut
from app.spreadsheets import plain_number
from app.use_cases.questionnaires.grid import Grid
from app.use_cases.viewing import view_url
from store.answers import TracedNumber
from store.documents import Document, Status
from store.geometry import WHOLE_PAGE
from store.questionnaires import Amendment, Entry, Finding, FindingStatus, Question, Tally, Verdict

LONGEST_PERIOD = len("Year ended September 30, 2023")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\bFY ?\d\d\b")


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


class BriefCell(BaseModel):
    """What stands: the correction, or else the accepted answer, or else the latest run's."""

    document_id: str
    question: int
    review: Verdict
    status: FindingStatus
    shown: str = Field(description="The figures as they are printed, or else the answer")
    value: float | None = Field(description="With any scale, such as millions, multiplied out")
    unit: str
    period: str = Field(description="The heading that dates the value, as it is printed")
    origin: str = Field(description="found, computed, estimated or entered; empty with no value")
    page: int | None
    changed: bool
    revision: int

    @classmethod
    def of(cls, entry: Entry) -> "BriefCell":
        standing, amendment = entry.standing, entry.amendment
        return cls(
            document_id=entry.document_id,
            question=entry.question,
            review=entry.verdict,
            changed=entry.changed_from is not None,
            revision=entry.revision,
            **(_entered(amendment) if amendment else _found(standing)),
        )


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


def answer_of(entry: Entry) -> str:
    if entry.amendment:
        return entry.amendment.answer or _spelled(entry.amendment)
    return entry.standing.answer if entry.standing.status == "answered" else ""


def url_of(entry: Entry) -> str:
    if entry.amendment:
        page = entry.amendment.page
        return view_url(entry.document_id, page, WHOLE_PAGE) if page else ""
    cited = entry.standing.cited
    return view_url(cited.document_id, cited.page, cited.box) if cited else ""


def in_brief(finding: Finding) -> str:
    """Its figure or figures. A sentence that has none is given whole."""
    if finding.status != "answered":
        return finding.status
    numbers = [finding.figure] if finding.figure else finding.numbers
    return "; ".join(dict.fromkeys(each.text for each in numbers)) or finding.answer


def _found(finding: Finding) -> dict[str, Any]:
    figure, cited = finding.figure, finding.cited
    return {
        "status": finding.status,
        "shown": in_brief(finding) if finding.status == "answered" else "",
        "value": figure.value if figure else None,
        "unit": figure.unit if figure else "",
        "period": _period(finding),
        "origin": figure.origin if figure else "",
        "page": cited.page if cited else None,
    }


def _entered(amendment: Amendment) -> dict[str, Any]:
    return {
        "status": "answered",
        "shown": _spelled(amendment) or amendment.answer,
        "value": amendment.value,
        "unit": amendment.unit,
        "period": "",
        "origin": "" if amendment.value is None else "entered",
        "page": amendment.page,
    }


def _spelled(amendment: Amendment) -> str:
    value = amendment.value
    return "" if value is None else f"{plain_number(value)} {amendment.unit}".strip()


def _period(finding: Finding) -> str:
    """A report of 2024 mostly gives the figures of 2023, so its own year would mislead."""
    cited = finding.figure.citations if finding.figure else []
    labels = (label for at in cited for label in finding.citations[at].labels)
    dated = (label for label in labels if len(label) <= LONGEST_PERIOD and _YEAR.search(label))
    return ", ".join(dict.fromkeys(dated))
