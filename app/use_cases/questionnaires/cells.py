"""What a cell says: its value, its answer in words, and its link."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from app.use_cases.viewing import view_url
from store.answers import Alternative
from store.geometry import WHOLE_PAGE, Box
from store.questionnaires import Amendment, Entry, Finding, FindingStatus, Measure, Norm, Verdict
from store.spreadsheets.writing import plain_number

Difference = Literal["unit", "period", "basis"]


class BriefCell(BaseModel):
    """What stands: the correction, or else the accepted answer, or else the latest run's."""

    document_id: str
    question: int
    review: Verdict
    status: FindingStatus
    shown: str = Field(description="The figures as they are printed, or else the answer")
    value: float | None = Field(description="In the question's unit, with any scale multiplied out")
    unit: str
    converted: bool = Field(description="It is printed in another unit")
    period: str
    basis: str
    unlike: list[Difference] = Field(description="How it differs from most of the question's")
    origin: str = Field(description="found, computed, estimated, picked or entered; or empty")
    page: int | None
    candidate_count: int
    note: str
    changed: bool
    revision: int

    @classmethod
    def of(cls, entry: Entry, norm: Norm | None = None) -> "BriefCell":
        standing, amendment = entry.standing, entry.amendment
        measure = entry.measure.in_unit(norm.unit) if norm else entry.measure
        return cls(
            document_id=entry.document_id,
            question=entry.question,
            review=entry.verdict,
            **vars(measure),
            converted=measure.value != entry.measure.value,
            unlike=_unlike(measure, norm) if norm and measure.value is not None else [],
            candidate_count=len(candidates_of(entry)),
            note=amendment.note if amendment else entry.note,
            changed=entry.changed_from is not None,
            revision=entry.revision,
            **(_entered(amendment) if amendment else _found(standing)),
        )


def candidates_of(entry: Entry, proposed: Sequence[Alternative] = ()) -> list[Alternative]:
    """Each once, and not the cell's own figure. The figures of a sentence share its box, and
    stand for the sentence too."""
    cited, figure, candidates = entry.standing.cited, entry.standing.figure, []
    seen: dict[tuple[int, Box], set[float | None]] = defaultdict(set)
    if cited and figure:
        seen[cited.page, cited.box].add(figure.value)
    for each in (*proposed, *entry.finding.candidates):
        values, value = seen[each.citation.page, each.citation.box], each.item.value
        if not values or (value is not None and value not in values):
            values.add(value)
            candidates.append(each)
    return candidates


def answer_of(entry: Entry) -> str:
    if entry.amendment:
        return entry.amendment.answer or spelled(entry.amendment)
    return entry.standing.answer if entry.standing.status == "answered" else ""


def url_of(entry: Entry) -> str:
    if entry.amendment:
        page = entry.amendment.page
        return view_url(entry.document_id, page, entry.amendment.box or WHOLE_PAGE) if page else ""
    cited = entry.standing.cited
    return view_url(cited.document_id, cited.page, cited.box) if cited else ""


def in_brief(finding: Finding) -> str:
    """Its figure or figures. A sentence that has none is given whole."""
    if finding.status != "answered":
        return finding.status
    numbers = [finding.figure] if finding.figure else finding.numbers
    return "; ".join(dict.fromkeys(each.text for each in numbers)) or finding.answer


def _unlike(measure: Measure, norm: Norm) -> list[Difference]:
    differs: dict[Difference, bool] = {
        "unit": measure.unit != norm.unit,
        "period": measure.year != norm.year,
        "basis": measure.basis != norm.basis,
    }
    return [part for part, is_unlike in differs.items() if is_unlike]


def _found(finding: Finding) -> dict[str, Any]:
    figure, cited = finding.figure, finding.cited
    return {
        "status": finding.status,
        "shown": in_brief(finding) if finding.status == "answered" else "",
        "origin": figure.origin if figure else "",
        "page": cited.page if cited else None,
    }


def _entered(amendment: Amendment) -> dict[str, Any]:
    origin = "picked" if amendment.printed else "entered"
    return {
        "status": "answered",
        "shown": spelled(amendment) or amendment.answer,
        "origin": "" if amendment.value is None else origin,
        "page": amendment.page,
    }


def spelled(amendment: Amendment) -> str:
    if amendment.printed or amendment.value is None:
        return amendment.printed
    return f"{plain_number(amendment.value)} {amendment.unit}".strip()
