"""Facts as a data set, and discrepancies among them."""

from collections.abc import Iterable
from itertools import islice
from typing import Annotated, Generic, Literal

from fastapi import APIRouter, Depends, Query, Response
from pydantic import Field

from app.interfaces.fact_schemas import DiscrepancyOut, FactOut
from app.interfaces.rest.routes.common import FILTERED, App, Item, Items, Limit, Offset, Sees
from app.interfaces.rest.routes.exports import LinkBase, attachment, serves
from app.use_cases import facts, library
from app.use_cases.discrepancies import find_discrepancies
from store.documents import Scope
from store.spreadsheets.writing import CSV, XLSX

router = APIRouter(prefix="/v1", tags=["facts"], dependencies=FILTERED)


class Run(Items[Item], Generic[Item]):
    """A page with no `total`, which would take reading them all."""

    next_offset: int | None = Field(description="The `offset` of the next page, if there is one")

    @classmethod
    def of(cls, from_offset: Iterable[Item], limit: int, offset: int) -> "Run[Item]":
        items = list(islice(from_offset, limit + 1))
        return cls(items=items[:limit], next_offset=offset + limit if items[limit:] else None)


def _query(
    exhibit: App,
    visible: Sees,
    q: Annotated[str, Query(max_length=4000, examples=["Scope 1 emissions"])] = "",
    document: Annotated[list[str] | None, Query(max_length=200)] = None,
    collection: Annotated[list[str] | None, Query(max_length=200)] = None,
    tag: Annotated[list[str] | None, Query(max_length=20, examples=[["year=2024"]])] = None,
    period: Annotated[str, Query(max_length=100, examples=["2024"])] = "",
    unit: Annotated[str, Query(max_length=100, description="Those that convert to it")] = "",
) -> facts.FactQuery:
    scope = Scope(collection, document, library.parse_tags(tag or []))
    return facts.FactQuery(library.scope_meant(exhibit, scope, visible), q, period, unit)


Asked = Annotated[facts.FactQuery, Depends(_query)]


@router.get("/facts", response_model=Run[FactOut], responses=serves(CSV, XLSX))
def list_facts(
    exhibit: App,
    query: Asked,
    base: LinkBase,
    format: Literal["json", "csv", "xlsx"] = "json",
    limit: Annotated[int | None, Query(ge=1, le=1000, description="100; in a file, all")] = None,
    offset: Offset = 0,
) -> Run[FactOut] | Response:
    """With `q`, the best match first. Without, each document's in reading order."""
    found = facts.find_facts(exhibit, query, offset)
    if format == "json":
        return Run.of(map(FactOut.of, found), limit or 100, offset)
    content = facts.export(islice(found, limit), format, base)
    return attachment(content, f"facts.{format}", CSV if format == "csv" else XLSX)


@router.get("/discrepancies")
def discrepancies(
    exhibit: App, query: Asked, limit: Limit = 100, offset: Offset = 0
) -> Run[DiscrepancyOut]:
    """A figure that a later report restates, two places that disagree beyond rounding, or a total
    that does not add up."""
    found = islice(find_discrepancies(exhibit, query), offset, None)
    return Run.of(map(DiscrepancyOut.of, found), limit, offset)
