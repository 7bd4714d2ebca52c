"""Documents and their pages."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Form, Query, Response, UploadFile
from fastapi import Path as InPath
from fastapi.responses import FileResponse
from pydantic import BaseModel, Json

from app.interfaces.rest.routes.common import FILTERED, App, Items, Limit, Offset, Paged, Sees
from app.use_cases import browsing, library
from app.use_cases.deleting import Dependents, delete_document, dependents
from app.use_cases.moving import move_document
from app.use_cases.viewing import page_picture
from ingest.limits import MAX_PAGES
from store.documents import DEFAULT_COLLECTION, Document, Scope
from store.elements import Outcome
from store.geometry import Box

router = APIRouter(prefix="/v1/documents", tags=["documents"])

JPEG: dict[int | str, dict[str, object]] = {200: {"content": {"image/jpeg": {}}}}
EDGE = r"[01](\.[0-9]{1,20})?"
BoxParameter = Annotated[
    str | None, Query(pattern=rf"^{EDGE}(,{EDGE}){{3}}$", examples=["0.12,0.26,0.88,0.62"])
]
PageNumber = Annotated[int, InPath(ge=1, le=MAX_PAGES)]
Tags = dict[str, str | int]


class PageOut(BaseModel):
    page: int
    outcome: Outcome
    reason: str
    label: str
    width: float
    height: float


class Started(BaseModel):
    job_id: str


@dataclass(frozen=True)
class Deleted(Document):
    answers_deleted: int = 0  # those that cited it


def parse_box(box: str | None) -> Box | None:
    if box is None:
        return None
    x0, y0, x1, y1 = map(float, box.split(","))
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


@router.post("", status_code=202, responses={200: {"model": Document}})
def add(
    exhibit: App,
    visible: Sees,
    response: Response,
    file: UploadFile,
    collection: Annotated[str, Form()] = DEFAULT_COLLECTION,
    metadata: Annotated[Json[Tags] | None, Form(examples=['{"year": "2024"}'])] = None,
    password: Annotated[str | None, Form(description="For an encrypted PDF; not kept")] = None,
    docling_json: UploadFile | None = None,
    bulk: Annotated[bool, Form(description="One of many: other uploads go first")] = False,
) -> Document:
    """202 for a new document; 200 and the same document if the collection has these bytes."""
    with library.scratch_folder(exhibit) as folder:
        upload = library.Upload(
            _saved(file, Path(folder, "upload")),
            (file.filename or "").replace("\\", "/").rpartition("/")[2],
            collection,
            {key: str(value) for key, value in (metadata or {}).items()},
            password,
            _saved(docling_json, Path(folder, "docling.json")) if docling_json else None,
            bulk,
        )
        document, is_new = library.add_document(exhibit, upload, visible)
    response.status_code = 202 if is_new else 200
    return document


def _saved(file: UploadFile, path: Path) -> Path:
    with path.open("wb") as copy:
        shutil.copyfileobj(file.file, copy)
    return path


@router.get("", dependencies=FILTERED)
def list_documents(
    exhibit: App,
    visible: Sees,
    collection: str | None = None,
    tag: Annotated[list[str] | None, Query(max_length=20, examples=[["year=2024"]])] = None,
    limit: Limit = 100,
    offset: Offset = 0,
) -> Paged[Document]:
    """Newest first."""
    named = None if collection is None else [collection]
    scope = library.scope_meant(exhibit, Scope(named, None, library.parse_tags(tag or [])), visible)
    found = browsing.find_documents(exhibit, scope, limit, offset)
    return Paged.of(found, browsing.count_documents(exhibit, scope), offset)


@router.get("/{document_id}")
def get(exhibit: App, visible: Sees, document_id: str) -> Document:
    """`ready` means searchable. A ready document's `error` names any pages that failed."""
    return browsing.get_document(exhibit, document_id, visible)


@router.patch("/{document_id}")
def set_metadata(
    exhibit: App, visible: Sees, document_id: str, metadata: Annotated[Tags, Body(embed=True)]
) -> Document:
    """Sets these tags and leaves the others. An empty value removes one."""
    tags = {key: str(value) for key, value in metadata.items()}
    return library.set_metadata(exhibit, document_id, tags, visible)


@router.get("/{document_id}/dependents")
def what_would_go(exhibit: App, visible: Sees, document_id: str) -> Dependents:
    """What deleting it would also take."""
    return dependents(exhibit, document_id, visible)


@router.delete("/{document_id}")
def delete(exhibit: App, visible: Sees, document_id: str, confirm: bool = False) -> Deleted:
    """Gives the document as it was. If corrections or questionnaire cells would go with it, the
    reply is a 409 that counts them, until `confirm` is set."""
    document = browsing.get_document(exhibit, document_id, visible)
    gone = delete_document(exhibit, document_id, visible, confirm)
    return Deleted(**vars(document), answers_deleted=gone.answers)


@router.post("/{document_id}/move")
def move(
    exhibit: App, visible: Sees, document_id: str, collection: Annotated[str, Body(embed=True)]
) -> Document:
    """It keeps its id. Answers and questionnaires that drew on it then need both collections."""
    return move_document(exhibit, document_id, collection, visible)


@router.post("/{document_id}/retry", status_code=202)
def retry(
    exhibit: App, visible: Sees, document_id: str, pages: Literal["failed", "all"] = "failed"
) -> Started:
    """Read the failed pages again, or all of them, as after a parser upgrade."""
    return Started(job_id=library.read_again(exhibit, document_id, pages, visible, urgent=True))


@router.get("/{document_id}/pages")
def pages(
    exhibit: App, visible: Sees, document_id: str, outcome: Outcome | None = None
) -> Items[PageOut]:
    return Items(
        items=[
            PageOut(page=page.number, **vars(page))
            for page in browsing.pages_of(exhibit, document_id, visible)
            if outcome in (None, page.outcome)
        ]
    )


@router.get("/{document_id}/pages/{page}/image", response_class=Response, responses=JPEG)
def page_image(
    exhibit: App,
    visible: Sees,
    document_id: str,
    page: PageNumber,
    box: BoxParameter = None,
    width: Annotated[int | None, Query(ge=16, le=4000)] = None,
) -> Response:
    picture = page_picture(exhibit, document_id, page, parse_box(box), width, visible)
    return Response(picture, media_type="image/jpeg")


@router.get(
    "/{document_id}/pdf",
    response_class=Response,
    responses={200: {"content": {"application/pdf": {}}}},
)
def pdf(exhibit: App, visible: Sees, document_id: str) -> Response:
    """The PDF that citations point into: the original, or what another format was typeset as."""
    document = browsing.get_document(exhibit, document_id, visible)
    name = document.name
    return FileResponse(
        browsing.working_pdf(exhibit, document),
        media_type="application/pdf",
        filename=name if name.lower().endswith(".pdf") else f"{name}.pdf",
        content_disposition_type="inline",
    )
