"""The workbench's pages and files."""

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

from app.interfaces.rest.routes.common import App, Who
from app.interfaces.rest.routes.documents import BoxParameter, PageNumber, parse_box
from app.interfaces.web import pages
from app.use_cases import stored_answers
from store.errors import NotFound

router = APIRouter(include_in_schema=False)

FILES = StaticFiles(packages=[("app.interfaces.web", "static")])


@router.get("/view/{document_id}/{page}")
def citation(
    exhibit: App, who: Who, document_id: str, page: PageNumber, box: BoxParameter = None
) -> Response:
    try:
        return pages.citation_page(exhibit, document_id, page, parse_box(box), who)
    except NotFound as error:
        return pages.missing_page(error, who)


@router.get("/answers/{answer_id}")
def answer(exhibit: App, who: Who, answer_id: str) -> Response:
    try:
        stored_answers.get_answer(exhibit, answer_id, who.collections)
    except NotFound as error:
        return pages.missing_page(error, who)
    return pages.shell(who)


@router.get("/")
@router.get("/library")
@router.get("/library/{document}")
@router.get("/library/{document}/{page}")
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
