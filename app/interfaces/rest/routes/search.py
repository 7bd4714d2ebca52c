"""Search."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.interfaces.rest.routes.common import App, Filters, Sees
from app.interfaces.schemas import HitOut
from app.use_cases import browsing, searching
from retrieval.search import Search
from store.documents import Scope
from store.elements import Kind

router = APIRouter(prefix="/v1", tags=["search"])


class SearchIn(Filters):
    query: str = Field(examples=["Scope 2 emissions by year"])
    kinds: list[Kind] | None = None
    limit: int = Field(10, ge=1, le=searching.MAX_HITS)
    explain: bool = False


class SearchOut(BaseModel):
    hits: list[HitOut]
    note: str = Field(default="", description="With no hits: why the documents named may have none")


@router.post("/search")
def search(exhibit: App, visible: Sees, body: SearchIn) -> SearchOut:
    """Ids and locations, best first. Copies of a figure are one hit."""
    hits = searching.search(
        exhibit, Search(body.query, body.scope(exhibit, visible), body.kinds, body.limit)
    )
    if hits or not body.documents:
        return SearchOut(hits=[HitOut.of(hit, body.explain) for hit in hits])
    found = browsing.find_documents(exhibit, Scope(visible, body.documents))
    status = {document.id: document.status for document in found}
    notes = [
        f"Document {each!r} is {status.get(each, 'unknown')}."
        for each in body.documents
        if status.get(each) != "ready"
    ]
    return SearchOut(hits=[], note=" ".join(notes[:10]))
