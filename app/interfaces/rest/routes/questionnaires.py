"""Questionnaires."""

from pathlib import PurePath
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Path, Query, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from app.interfaces.questionnaire_schemas import CellOut, GridOut, QuestionnaireOut
from app.interfaces.rest.routes.common import App, Filters, Items, Limit, Offset, Sees
from app.interfaces.rest.routes.exports import LinkBase, attachment, serves
from app.use_cases import library
from app.use_cases.questionnaires import grid, questions
from app.use_cases.questionnaires.cells import BriefCell
from app.use_cases.questionnaires.export import Format, export
from store.documents import Scope
from store.errors import BadInput
from store.questionnaires import Amendment
from store.spreadsheets.writing import CSV, XLSX

router = APIRouter(prefix="/v1/questionnaires", tags=["questionnaires"])

QuestionNumber = Annotated[int, Path(ge=1, le=questions.MAX_QUESTIONS)]


class QuestionnaireIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file: UploadFile | None = Field(None, description="XLSX, CSV, JSONL, or text with one a line")
    starter: bool = Field(False, description="Use the starter set in place of a file")
    name: str = ""
    documents: list[str] = Field([], description="Ids, in several fields or parted by commas")
    collection: str | None = None
    tag: list[str] = Field([], max_length=20, examples=[["year=2024"]])

    def scope(self) -> Scope:
        ids = [each for field in self.documents for each in field.split(",")]
        named = None if self.collection is None else [self.collection]
        return Scope(named, ids or None, library.parse_tags(self.tag))


class RunIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cells: Literal["all", "empty"] = "all"
    add: Filters | None = Field(default=None, description="Documents to add first")


class ReviewIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    review: Literal["accepted", "corrected", "open"]
    answer_id: str | None = Field(None, description="Accept only if this is still the finding's")
    answer: str = Field("", max_length=4000)
    value: float | None = None
    unit: str = Field("", max_length=100)
    page: int | None = None
    note: str = Field("", max_length=4000)


@router.post("", status_code=202)
def create(
    exhibit: App,
    visible: Sees,
    form: Annotated[QuestionnaireIn, Form(media_type="multipart/form-data")],
) -> GridOut:
    """Starts its first run. With no documents, collection or tag, it takes every document."""
    if form.starter == (form.file is not None):
        raise BadInput("A questionnaire needs one set of questions.", "Send `file` or `starter`.")
    if form.file:
        name = form.file.filename or ""
        asked = questions.read_questions(name, form.file.file.read(questions.MAX_FILE_BYTES + 1))
        name = PurePath(name).stem
    else:
        name, asked = questions.STARTER_NAME, questions.starter_questions()
    key = grid.create(exhibit, form.name or name, asked, form.scope().within(visible))
    return GridOut.of(grid.grid_of(exhibit, key))


@router.get("")
def list_questionnaires(exhibit: App, visible: Sees) -> Items[QuestionnaireOut]:
    """Newest first."""
    return Items(items=[QuestionnaireOut.of(each) for each in grid.all_grids(exhibit, visible)])


@router.get("/starter.csv", response_class=Response, responses=serves(CSV))
def starter(visible: Sees) -> Response:
    """The starter set, to edit and upload."""
    return attachment(questions.starter_file(), "starter.csv", CSV)


@router.get("/{questionnaire_id}")
def get(exhibit: App, visible: Sees, questionnaire_id: str) -> GridOut:
    return GridOut.of(grid.grid_of(exhibit, questionnaire_id, visible))


@router.delete("/{questionnaire_id}")
def delete(
    exhibit: App, visible: Sees, questionnaire_id: str, confirm: bool = False
) -> QuestionnaireOut:
    """Gives it as it was. One with reviewed cells needs `confirm`."""
    return QuestionnaireOut.of(grid.delete(exhibit, questionnaire_id, confirm, visible))


@router.post("/{questionnaire_id}/run", status_code=202)
def run(exhibit: App, visible: Sees, questionnaire_id: str, body: RunIn | None = None) -> GridOut:
    """Reviews are kept. A cell whose finding changes gets a `changed_from`."""
    body = body or RunIn()
    adding = body.add.scope(visible) if body.add else None
    grid.run(exhibit, questionnaire_id, body.cells == "all", adding, visible)
    return get(exhibit, visible, questionnaire_id)


@router.post("/{questionnaire_id}/stop")
def stop(exhibit: App, visible: Sees, questionnaire_id: str) -> GridOut:
    """The cells that are filled stay so."""
    grid.stop(exhibit, questionnaire_id, visible)
    return get(exhibit, visible, questionnaire_id)


@router.get("/{questionnaire_id}/cells")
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
    `since`."""
    entries = grid.cells_of(exhibit, questionnaire_id, visible, document, since, limit)
    return Items(items=[(BriefCell if brief else CellOut).of(entry) for entry in entries])


@router.get("/{questionnaire_id}/cells/{document_id}/{question}")
def one_cell(
    exhibit: App, visible: Sees, questionnaire_id: str, document_id: str, question: QuestionNumber
) -> CellOut:
    cell = grid.CellReview(exhibit, questionnaire_id, document_id, question, visible)
    return CellOut.of(cell.look())


@router.put("/{questionnaire_id}/cells/{document_id}/{question}")
def review(
    exhibit: App,
    visible: Sees,
    questionnaire_id: str,
    document_id: str,
    question: QuestionNumber,
    body: ReviewIn,
) -> CellOut:
    """Accept the latest finding, correct it, or take either back with `open`."""
    cell = grid.CellReview(exhibit, questionnaire_id, document_id, question, visible)
    amendment = Amendment(body.answer, body.value, body.unit, body.page, body.note)
    if body.review == "corrected":
        return CellOut.of(cell.correct(amendment))
    if amendment != Amendment():
        raise BadInput(f"A review of {body.review!r} takes no correction.", "Use 'corrected'.")
    return CellOut.of(cell.accept(body.answer_id) if body.review == "accepted" else cell.reopen())


@router.get("/{questionnaire_id}/export", response_class=Response, responses=serves(XLSX, CSV))
def download(
    exhibit: App, visible: Sees, base: LinkBase, questionnaire_id: str, format: Format = "xlsx"
) -> Response:
    found = grid.grid_of(exhibit, questionnaire_id, visible)
    content = export(exhibit, found, format, base)
    name = f"{found.questionnaire.name}.{format}"
    return attachment(content, name, XLSX if format == "xlsx" else CSV)
