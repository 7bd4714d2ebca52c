"""What ingest found, and documents as enriched Markdown."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from app.interfaces.rest.routes.common import FILTERED, App, Sees
from app.use_cases import library, reporting
from ingest.report.summary import Report
from store.documents import Scope

router = APIRouter(prefix="/v1", tags=["reports"])


class Markdown(StreamingResponse):
    media_type = "text/markdown"


@router.get("/report", dependencies=FILTERED)
def corpus_report(
    exhibit: App, visible: Sees, collection: Annotated[list[str] | None, Query()] = None
) -> Report:
    """What the ready documents hold beyond their text, and what describing them cost."""
    return reporting.report(exhibit, library.scope_meant(exhibit, Scope(collection), visible))


@router.get("/documents/{document_id}/report")
def document_report(exhibit: App, visible: Sees, document_id: str) -> Report:
    return reporting.document_report(exhibit, document_id, visible)


@router.get("/documents/{document_id}/markdown", response_class=Markdown)
def document_markdown(exhibit: App, visible: Sees, document_id: str) -> Markdown:
    """The document with each figure's data in its place, and each element's page and box."""
    return Markdown(reporting.export(exhibit, document_id, visible))
