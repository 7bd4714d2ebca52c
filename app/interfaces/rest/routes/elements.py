"""Elements: what a hit's id resolves to."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from app.exhibit import Exhibit
from app.interfaces.rest.routes.common import App, Items, Sees
from app.interfaces.rest.routes.documents import JPEG, PageNumber
from app.interfaces.schemas import LocationOut
from app.use_cases.reindex import corrections
from app.use_cases.viewing import crop_image, crop_url
from store.documents import Scope, Visible
from store.elements import Chart, Element, Kind, Table, Triage
from store.pictures import jpeg
from store.sql.elements import Correction
from store.sql.hits import Place
from store.versions import Description, DescriptionSource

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


class CorrectionIn(BaseModel):
    description: str | None = Field(None, description="Empty gives back the made one")
    hidden: bool | None = None


def shown(exhibit: Exhibit, elements: list[Element], visible: Visible) -> list[ElementOut]:
    """Elements of one document."""
    store, ids = exhibit.store, [element.id for element in elements]
    version = store.versions.active()
    described = store.descriptions.of(version.id, ids) if version else []
    first_parts = {each.element_id: each for each in described if each.part == 0}
    corrected = store.elements.corrections(elements[0].document_id) if elements else {}
    showable = store.hits.showable(ids, Scope(visible))

    def out(element: Element) -> ElementOut:
        places = [Place(element.document_id, p.page, p.box, p.label) for p in element.locations]
        if element.id in showable:
            places += store.hits.places_of_copies(showable[element.id], Scope(visible))
        description = first_parts.get(element.id, Description(element.id, 0, ""))
        return ElementOut(
            **{**vars(element), "locations": [LocationOut.of(place) for place in places]},
            description=description.text,
            described_by=description.source,
            description_note=description.reason,
            crop_url=crop_url(element.id),
            hidden=corrected.get(element.id, Correction()).hidden,
        )

    return [out(element) for element in elements]


@router.get("/elements/{element_id}")
def get(exhibit: App, visible: Sees, element_id: str) -> ElementOut:
    return shown(exhibit, [exhibit.store.elements.get(element_id, visible)], visible)[0]


@router.put("/elements/{element_id}/correction")
def correct(exhibit: App, visible: Sees, element_id: str, body: CorrectionIn) -> ElementOut:
    """It outlasts re-indexing. A field that is left out stays as it is."""
    corrections.correct(exhibit, element_id, body.description, body.hidden, visible)
    return get(exhibit, visible, element_id)


@router.get("/elements/{element_id}/crop", response_class=Response, responses=JPEG)
def crop(exhibit: App, visible: Sees, element_id: str) -> Response:
    picture = crop_image(exhibit, exhibit.store.elements.get(element_id, visible))
    return Response(jpeg(picture, quality=90), media_type="image/jpeg")


@router.get("/documents/{document_id}/pages/{page}/elements")
def on_page(exhibit: App, visible: Sees, document_id: str, page: PageNumber) -> Items[ElementOut]:
    """In reading order, decoration included."""
    exhibit.store.documents.get(document_id, visible)
    elements = list(exhibit.store.elements.of(document_id, range(page, page + 1)))
    return Items(items=shown(exhibit, elements, visible))
