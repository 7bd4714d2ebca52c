"""What can be taken away: an element's data, what a model is sent, and an annotated PDF."""

import base64
import re
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from app.interfaces.rest.routes.common import App, Sees
from app.operations.settings import ServerSettings
from app.settings import load_settings
from app.use_cases import browsing, inspecting
from app.use_cases.annotating import annotated_pdf
from store.spreadsheets.writing import CSV, to_csv

router = APIRouter(prefix="/v1")

PDF = "application/pdf"


class ModelView(BaseModel):
    text: str
    images: list[str] = Field(description="JPEGs, as data URLs")


def _link_base(request: Request) -> str:
    return load_settings(ServerSettings).public_origin or str(request.base_url).rstrip("/")


# For links that leave the server: the public address, or else the one that the request came to.
LinkBase = Annotated[str, Depends(_link_base)]


def serves(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {} for media_type in media_types}}}


def attachment(content: bytes, name: str, media_type: str) -> Response:
    safe = quote(re.sub(r'[\\/:*?"<>|]', "-", name), safe="")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{safe}"}
    return Response(content, media_type=media_type, headers=headers)


@router.get(
    "/elements/{element_id}/csv", tags=["elements"], response_class=Response, responses=serves(CSV)
)
def element_csv(exhibit: App, visible: Sees, element_id: str) -> Response:
    """A table's cells as they are printed, or a chart's points."""
    element = browsing.get_element(exhibit, element_id, visible)
    name = f"{element.kind}-page-{element.locations[0].page}.csv"
    return attachment(to_csv(inspecting.data_rows(element)), name, CSV)


@router.get("/elements/{element_id}/model-view", tags=["elements"])
def model_view(exhibit: App, visible: Sees, element_id: str) -> ModelView:
    """What a model would be sent if this element were the only hit."""
    parts = inspecting.sent_to_model(exhibit, element_id, visible)
    pictures = (base64.b64encode(part).decode() for part in parts if isinstance(part, bytes))
    return ModelView(
        text="".join(part for part in parts if isinstance(part, str)),
        images=[f"data:image/jpeg;base64,{picture}" for picture in pictures],
    )


@router.get(
    "/answers/{answer_id}/pdf", tags=["answers"], response_class=Response, responses=serves(PDF)
)
def answer_pdf(
    exhibit: App, visible: Sees, answer_id: str, document: str | None = None
) -> Response:
    """A cited document, with the answer's citations as highlight annotations. `document` says
    which, where the answer cites several."""
    name, content = annotated_pdf(exhibit, answer_id, document, visible)
    return attachment(content, name, PDF)
