"""Questionnaires."""

from pathlib import PurePath
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Form, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from app.interfaces.questionnaire_schemas import GridOut, QuestionnaireOut
from app.interfaces.rest.routes.common import App, Filters, Items, Sees
from app.interfaces.rest.routes.exports import LinkBase, attachment, serves
from app.use_cases import library
from app.use_cases.questionnaires import grid, questions
from app.use_cases.questionnaires.export import Format, export
from store.documents import Scope
from store.errors import BadInput
from store.questionnaires import Question
from store.spreadsheets.writing import CSV, XLSX

router = APIRouter(prefix="/v1/questionnaires", tags=["questionnaires"])


class QuestionnaireIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file: UploadFile | None = Field(None, description="XLSX, CSV, JSONL, or text with one a line")
    starter: bool | questions.Starter = Field(False, description="In place of a file; true is esg")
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


class QuestionIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    number: int | None = Field(None, description="That it has now; left out for a new one")
    text: str
    reference: str = ""
    topic: str = ""
    unit: str = ""


@router.post("", status_code=202)
def create(
    exhibit: App,
    visible: Sees,
    form: Annotated[QuestionnaireIn, Form(media_type="multipart/form-data")],
) -> GridOut:
    """Starts its first run. With no documents, collection or tag, it takes every document."""
    if bool(form.starter) == (form.file is not None):
        raise BadInput("A questionnaire needs one set of questions.", "Send `file` or `starter`.")
    if form.file:
        name, asked = PurePath(form.file.filename or "").stem, _read(form.file).questions
    else:
        which = form.starter if isinstance(form.starter, str) else "esg"
        name, asked = questions.STARTER_NAMES[which], questions.starter_questions(which)
    scope = library.scope_meant(exhibit, form.scope(), visible)
    key = grid.create(exhibit, form.name or name, asked, scope)
    return GridOut.of(grid.grid_of(exhibit, key))


@router.post("/preview")
def preview(visible: Sees, file: UploadFile) -> questions.QuestionFile:
    """The questions that the file would give. Nothing is stored."""
    return _read(file)


def _read(file: UploadFile) -> questions.QuestionFile:
    data = file.file.read(questions.MAX_FILE_BYTES + 1)
    return questions.read_question_file(file.filename or "", data)


@router.get("")
def list_questionnaires(exhibit: App, visible: Sees) -> Items[QuestionnaireOut]:
    """Newest first."""
    return Items(items=[QuestionnaireOut.of(each) for each in grid.all_grids(exhibit, visible)])


@router.get("/starter.csv", response_class=Response, responses=serves(CSV))
def starter(visible: Sees, set: questions.Starter = "esg") -> Response:
    """The starter set, to edit and upload."""
    return attachment(questions.starter_file(set), "starter.csv", CSV)


@router.get("/{questionnaire_id}")
def get(exhibit: App, visible: Sees, questionnaire_id: str) -> GridOut:
    return GridOut.of(grid.grid_of(exhibit, questionnaire_id, visible))


@router.delete("/{questionnaire_id}")
def delete(
    exhibit: App, visible: Sees, questionnaire_id: str, confirm: bool = False
) -> QuestionnaireOut:
    """Gives it as it was. One with reviewed cells needs `confirm`."""
    return QuestionnaireOut.of(grid.delete(exhibit, questionnaire_id, confirm, visible))


@router.put("/{questionnaire_id}/questions", status_code=202)
def edit(
    exhibit: App,
    visible: Sees,
    questionnaire_id: str,
    items: Annotated[list[QuestionIn], Body(embed=True)],
    confirm: bool = False,
) -> GridOut:
    """All of them, in their new order. New and reworded ones are run; reviews are kept. Leaving
    out one that has reviews needs `confirm`."""
    edited = [(each.number, Question(**each.model_dump(exclude={"number"}))) for each in items]
    grid.edit(exhibit, questionnaire_id, edited, confirm, visible)
    return get(exhibit, visible, questionnaire_id)


@router.post("/{questionnaire_id}/run", status_code=202)
def run(exhibit: App, visible: Sees, questionnaire_id: str, body: RunIn | None = None) -> GridOut:
    """Reviews are kept. A cell whose finding changes gets a `changed_from`."""
    body = body or RunIn()
    adding = body.add.scope(exhibit, visible) if body.add else None
    grid.run(exhibit, questionnaire_id, body.cells == "all", adding, visible)
    return get(exhibit, visible, questionnaire_id)


@router.post("/{questionnaire_id}/stop")
def stop(exhibit: App, visible: Sees, questionnaire_id: str) -> GridOut:
    """The cells that are filled stay so."""
    grid.stop(exhibit, questionnaire_id, visible)
    return get(exhibit, visible, questionnaire_id)


@router.get("/{questionnaire_id}/export", response_class=Response, responses=serves(XLSX, CSV))
def download(
    exhibit: App, visible: Sees, base: LinkBase, questionnaire_id: str, format: Format = "xlsx"
) -> Response:
    found = grid.grid_of(exhibit, questionnaire_id, visible)
    content = export(exhibit, found, format, base)
    name = f"{found.questionnaire.name}.{format}"
    return attachment(content, name, XLSX if format == "xlsx" else CSV)
