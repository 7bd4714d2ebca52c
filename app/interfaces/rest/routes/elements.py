"""Elements: what a hit's id resolves to."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from app.exhibit import Exhibit
from app.interfaces.questionnaire_schemas import CandidateOut
from app.interfaces.rest.routes.common import App, Items, Sees
from app.interfaces.rest.routes.documents import JPEG, PageNumber
from app.interfaces.schemas import LocationOut
from app.use_cases import browsing
from app.use_cases.questionnaires.picking import values_on
from app.use_cases.reindex import corrections
from app.use_cases.viewing import crop_image, crop_url
from store.documents import Visible
from store.elements import Chart, Element, Kind, Table, Triage
from store.pictures import jpeg
from store.repairs import Repair
from store.versions import DescriptionSource

router = APIRouter(prefix="/v1", tags=["elements"])


class ElementOut(BaseModel):
    id: str
    document_id: str
    kind: Kind
    description: str = Field(description="What search sees; empty if it is not in search")
    described_by: DescriptionSource
    description_note: str = Field(description="Why a model's description is not used")
    markdown: str = Field(description="What is read")
    locations: list[LocationOut] = Field(description="Its own, then those of its copies")
    crop_url: str
    section: list[str]
    caption: str
    notes: list[str]
    table: Table | None
    chart: Chart | None
    triage: Triage | None
    hidden: bool
    no_data: str = Field(description="Why a chart gave no data")
    doubt: str = Field(description="Why the reading failed its self-check")
    repairs: list[Repair] = Field(description="By analysts, oldest first; they are applied")


class CorrectionIn(BaseModel):
    description: str | None = Field(None, description="Empty gives back the made one")
    hidden: bool | None = None


def shown(exhibit: Exhibit, elements: list[Element], visible: Visible) -> list[ElementOut]:
    """Elements of one document."""
    return [
        ElementOut(
            **{**vars(each.element), "locations": [LocationOut.of(place) for place in each.places]},
            description=each.description.text,
            described_by=each.description.source,
            description_note=each.description.reason,
            crop_url=crop_url(each.element.id),
            hidden=each.hidden,
            repairs=each.repairs,
        )
        for each in browsing.as_indexed(exhibit, elements, visible)
    ]


@router.get("/elements/{element_id}")
def get(exhibit: App, visible: Sees, element_id: str) -> ElementOut:
    return shown(exhibit, [browsing.get_element(exhibit, element_id, visible)], visible)[0]


@router.put("/elements/{element_id}/correction")
def correct(exhibit: App, visible: Sees, element_id: str, body: CorrectionIn) -> ElementOut:
    """It outlasts re-indexing. A field that is left out stays as it is."""
    corrections.correct(exhibit, element_id, body.description, body.hidden, visible)
    return get(exhibit, visible, element_id)


@router.get("/elements/{element_id}/crop", response_class=Response, responses=JPEG)
def crop(exhibit: App, visible: Sees, element_id: str) -> Response:
    picture = crop_image(exhibit, browsing.get_element(exhibit, element_id, visible))
    return Response(jpeg(picture, quality=90), media_type="image/jpeg")


@router.get("/documents/{document_id}/pages/{page}/elements")
def on_page(exhibit: App, visible: Sees, document_id: str, page: PageNumber) -> Items[ElementOut]:
    """In reading order, decoration included."""
    elements = browsing.elements_on(exhibit, document_id, page, visible)
    return Items(items=shown(exhibit, elements, visible))


@router.get("/documents/{document_id}/pages/{page}/values")
def values(exhibit: App, visible: Sees, document_id: str, page: PageNumber) -> Items[CandidateOut]:
    """Each cell, chart point, sentence and figure in one, to pick for a questionnaire."""
    return Items(
        items=[CandidateOut.of(each) for each in values_on(exhibit, document_id, page, visible)]
    )
