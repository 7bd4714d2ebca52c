"""What a cell says: its value, its answer in words, and its link."""

import re
from typing import Any

from pydantic import BaseModel, Field

from app.use_cases.viewing import view_url
from store.geometry import WHOLE_PAGE
from store.questionnaires import Amendment, Entry, Finding, FindingStatus, Verdict
from store.spreadsheets.writing import plain_number

LONGEST_PERIOD = len("Year ended September 30, 2023")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\bFY ?\d\d\b")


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
