"""Analysts' repairs to tables and charts."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from app.interfaces.rest.routes import elements
from app.interfaces.rest.routes.common import App, Items, Sees, Who
from app.use_cases import repairing
from store.repairs import Repair

router = APIRouter(prefix="/v1", tags=["elements"])


@router.post("/elements/{element_id}/repairs", status_code=201)
def repair(exhibit: App, who: Who, element_id: str, body: repairing.Edit) -> elements.ElementOut:
    """Set a cell or heading, a chart's point, the unit or the title. Gives the repaired element."""
    repairing.repair(exhibit, element_id, body, who.name, who.collections)
    return elements.get(exhibit, who.collections, element_id)


@router.get("/documents/{document_id}/repairs")
def list_repairs(exhibit: App, visible: Sees, document_id: str) -> Items[Repair]:
    """Oldest first. One with no `element_id` found no place in the latest reading."""
    return Items(items=repairing.repairs_of(exhibit, document_id, visible))


@router.delete("/documents/{document_id}/repairs/{repair_id}", status_code=204)
def undo(
    exhibit: App, visible: Sees, document_id: str, repair_id: Annotated[int, Path(ge=1, lt=2**31)]
) -> Response:
    repairing.undo(exhibit, document_id, repair_id, visible)
    return Response(status_code=204)
