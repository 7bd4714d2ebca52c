"""A questionnaire's cells, and reviewing them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel, ConfigDict, Field

from app.interfaces.questionnaire_schemas import CellOut
from app.interfaces.rest.routes.common import App, Items, Limit, Offset, Sees, Who
from app.use_cases.questionnaires import grid
from app.use_cases.questionnaires.cells import BriefCell
from app.use_cases.questionnaires.picking import proposed
from app.use_cases.questionnaires.questions import MAX_QUESTIONS
from app.use_cases.questionnaires.reviewing import CellReview
from store.errors import BadInput
from store.geometry import Box
from store.questionnaires import Amendment, Entry

router = APIRouter(prefix="/v1/questionnaires/{questionnaire_id}/cells", tags=["questionnaires"])

QuestionNumber = Annotated[int, Path(ge=1, le=MAX_QUESTIONS)]


class ReviewIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    review: Literal["accepted", "corrected", "noted", "open", "undo"]
    revision: int | None = Field(None, description="The cell's, as seen: 409 if reviewed since")
    answer_id: str | None = Field(None, description="Accept only if this is still the finding's")
    answer: str = Field("", max_length=4000)
    value: float | None = None
    unit: str = Field("", max_length=100)
    page: int | None = None
    note: str = Field("", max_length=4000)
    period: str = Field("", max_length=100)
    basis: str = Field("", max_length=400)
    box: Box | None = None
    printed: str = Field("", max_length=4000, description="Of a value that is picked on the page")
    row: str = Field("", max_length=4000, description="Its label, to look for in other documents")


@router.get("")
def cells(
    exhibit: App,
    visible: Sees,
    questionnaire_id: str,
    document: Annotated[list[str] | None, Query(max_length=200)] = None,
    since: Offset = 0,
    limit: Limit = 1000,
    brief: Annotated[bool, Query(description="Without answers and citations")] = False,
) -> Items[CellOut | BriefCell]:
    """In the order of their last writes. For more, or for news, give the last `revision` as
    `since`. When the questionnaire's `norms` change, so may every cell's unit."""
    entries = grid.cells_of(exhibit, questionnaire_id, visible, document, since, limit)
    norms = dict(enumerate(grid.norms_of(exhibit, questionnaire_id, visible), 1))
    form = BriefCell if brief else CellOut
    return Items(items=[form.of(entry, norms.get(entry.question)) for entry in entries])


@router.get("/{document_id}/{question}")
def one_cell(
    exhibit: App, visible: Sees, questionnaire_id: str, document_id: str, question: QuestionNumber
) -> CellOut:
    cell = CellReview(exhibit, questionnaire_id, document_id, question, visible)
    return _shown(cell, cell.look())


@router.put("/{document_id}/{question}")
def review(
    exhibit: App,
    who: Who,
    questionnaire_id: str,
    document_id: str,
    question: QuestionNumber,
    body: ReviewIn,
) -> CellOut:
    """Accept the latest finding, correct it, add a note, `undo` a step, or `open` it anew."""
    place = questionnaire_id, document_id, question
    cell = CellReview(exhibit, *place, who.collections, who.name, body.revision)
    amendment = Amendment(**{name: getattr(body, name) for name in vars(Amendment())})
    if body.review == "corrected":
        return _shown(cell, cell.correct(amendment))
    if amendment != Amendment(note=body.note if body.review == "noted" else ""):
        raise BadInput(f"A review of {body.review!r} takes no correction.", "Use 'corrected'.")
    steps = {
        "accepted": lambda: cell.accept(body.answer_id),
        "noted": lambda: cell.note(body.note),
        "open": cell.reopen,
        "undo": cell.undo,
    }
    return _shown(cell, steps[body.review]())


def _shown(cell: CellReview, entry: Entry) -> CellOut:
    norms = dict(enumerate(grid.norms_of(cell.exhibit, cell.key), 1))
    return CellOut.of(entry, norms.get(entry.question), proposed(cell.exhibit, cell.key, entry))
