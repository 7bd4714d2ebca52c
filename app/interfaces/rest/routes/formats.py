"""What can be uploaded."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.interfaces.rest.routes.common import Items
from ingest.limits import readable_formats

router = APIRouter(tags=["documents"])


class FormatOut(BaseModel):
    name: str
    suffixes: list[str]


@router.get("/v1/formats")
def formats() -> Items[FormatOut]:
    """Those that this install can read."""
    readable = readable_formats().items()
    return Items(items=[FormatOut(name=name, suffixes=suffixes) for name, suffixes in readable])
