"""The workbench's pages and files."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from pydantic import TypeAdapter, ValidationError

from app.interfaces.rest.routes.common import App, Who
from app.interfaces.rest.routes.documents import BoxParameter, PageNumber, parse_box
from app.interfaces.web import pages
from app.use_cases import stored_answers
from store.errors import NotFound

router = APIRouter(include_in_schema=False)

PAGE_NUMBER: TypeAdapter[int] = TypeAdapter(PageNumber)
BOX: TypeAdapter[str | None] = TypeAdapter(BoxParameter)
SENTENCE_ENDS = ".,;:!?)]>'\" "  # which a mail program takes for part of a link
FILES = StaticFiles(packages=[("app.interfaces.web", "static")])


@router.get("/view/{document_id}/{page}")
def citation(
    exhibit: App, who: Who, document_id: str, page: str, box: str = "", cited: str = ""
) -> Response:
    """`cited` is the page that the box is on, once the reader has turned to another."""
    page, box, cited = (part.rstrip(SENTENCE_ENDS) for part in (page, box, cited or page))
    try:
        numbers = [PAGE_NUMBER.validate_python(each) for each in (page, cited)]
        place = parse_box(BOX.validate_python(box or None))
        return pages.citation_page(exhibit, document_id, numbers[0], numbers[1], place, who)
    except ValidationError:
        return pages.missing_page(NotFound("The link is cut short or mistyped."), who)
    except NotFound as error:
        return pages.missing_page(error, who)


@router.get("/answers/{answer_id}")
def answer(exhibit: App, who: Who, answer_id: str) -> Response:
    try:
        found = stored_answers.get_answer(exhibit, answer_id.rstrip(SENTENCE_ENDS), who.collections)
    except NotFound as error:
        return pages.missing_page(error, who)
    return pages.shell(who) if found.id == answer_id else RedirectResponse(f"/answers/{found.id}")


@router.get("/")
@router.get("/library")
@router.get("/library/{document}")
@router.get("/library/{document}/{page}")
@router.get("/facts")
@router.get("/discrepancies")
@router.get("/questionnaires")
@router.get("/questionnaires/{questionnaire}")
@router.get("/prompts")
@router.get("/prompts/{name}")
async def screen(who: Who) -> Response:
    return pages.shell(who)


@router.get("/sign-in")
async def sign_in(next: str = "/", failed: bool = False) -> Response:
    return pages.sign_in_page(next, failed)


@router.get("/static/{path:path}")
async def static(request: Request, path: str) -> Response:
    response = await FILES.get_response(path, request.scope)
    # Checked at each load, so that an upgrade never mixes old scripts with new.
    response.headers["Cache-Control"] = "no-cache"
    return response
