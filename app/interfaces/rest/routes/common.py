"""What routes share: the wiring, the caller's collections, paging and filters."""

from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field

from app.exhibit import Exhibit
from app.use_cases.keys import Caller
from app.use_cases.library import scope_meant
from store.answers import Answer
from store.documents import Scope, Visible
from store.errors import BadInput

Item = TypeVar("Item")
MAX_LISTED = 20_000
# As JSON bodies and the Python client name them, which is easily carried over to a query string.
MISNAMED_FILTERS = {
    "documents": "document",
    "document_id": "document",
    "collections": "collection",
    "metadata": "tag",
    "tags": "tag",
    "query": "q",
}


async def _exhibit(request: Request) -> Exhibit:
    exhibit: Exhibit = request.app.state.exhibit
    return exhibit


async def _caller(request: Request) -> Caller:
    """Whom the gate let in. It fails for a request that has not been asked for a key."""
    caller: Caller = request.state.caller
    return caller


async def _visible(request: Request) -> Visible:
    return (await _caller(request)).collections


async def _filters_named_rightly(request: Request) -> None:
    """One that was ignored would quietly list the wrong documents."""
    for name in MISNAMED_FILTERS.keys() & request.query_params.keys():
        mend = f"Use `{MISNAMED_FILTERS[name]}`, if /openapi.json has it for this route."
        raise BadInput(f"There is no filter `{name}` here.", mend)


FILTERED = [Depends(_filters_named_rightly)]
App = Annotated[Exhibit, Depends(_exhibit)]
Sees = Annotated[Visible, Depends(_visible)]
Who = Annotated[Caller, Depends(_caller)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


class Items(BaseModel, Generic[Item]):
    items: list[Item]


class Paged(Items[Item], Generic[Item]):
    total: int
    next_offset: int | None = Field(description="The `offset` of the next page, if there is one")

    @classmethod
    def of(cls, items: list[Item], total: int, offset: int) -> "Paged[Item]":
        end = offset + len(items)
        return cls(items=items, total=total, next_offset=end if end < total else None)


class Filters(BaseModel):
    # A misspelt filter that was ignored would quietly answer from the wrong documents.
    model_config = ConfigDict(extra="forbid")

    documents: list[str] | None = Field(None, max_length=MAX_LISTED, description="Their ids")
    collections: list[str] | None = Field(None, max_length=1000)
    collection: str | None = Field(None, description="Short for `collections` with one name")
    metadata: dict[str, str | int] = Field(
        default_factory=dict, max_length=20, description="Tags that a document must all have"
    )

    def scope(self, exhibit: Exhibit, visible: Visible, follows: Answer | None = None) -> Scope:
        named = self.collections
        if self.collection is not None:
            named = [*(named or []), self.collection]
        tags = {key: str(value) for key, value in self.metadata.items()}
        return scope_meant(exhibit, Scope(named, self.documents, tags), visible, follows)
