"""The MCP server: read-only tools over the same use cases as REST."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from app.exhibit import Exhibit
from app.interfaces.schemas import AnswerOut, HitOut
from app.use_cases import asking, browsing, searching
from app.use_cases.index_versions import active_version
from app.use_cases.library import resolve_documents
from app.use_cases.scoped_library import ScopedLibrary, resolve, with_facts
from app.use_cases.stored_answers import get_answer
from app.use_cases.viewing import crop_image, page_picture
from generation import tools
from ingest.limits import MAX_PAGES
from retrieval.search import Search
from store.documents import Document, Scope, Visible
from store.elements import Kind
from store.errors import ExhibitError, NotFound
from store.facts import Fact
from store.pictures import jpeg

ELEMENT_CHARACTERS = 40_000
PAGE_WIDTH = 1600

Documents = Annotated[
    list[str] | None, Field(max_length=200, description="Only these, by id or file name")
]
Collection = Annotated[str | None, Field(description="Only this collection")]


class Listing(BaseModel):
    documents: list[Document]
    total: int


class NamedHit(HitOut):
    document: str
    opening: str = Field(description="The start of its text. `view_element` gives the whole")


class Found(BaseModel):
    hits: list[NamedHit]


@dataclass(frozen=True)
class McpTools:
    """Their docstrings are what the client's model reads."""

    exhibit: Exhibit
    visible: Visible
    base_url: str

    def list_documents(
        self,
        collection: Collection = None,
        limit: Annotated[int, Field(ge=1, le=200)] = 50,
        offset: Annotated[int, Field(ge=0, le=10**9)] = 0,
    ) -> Listing:
        """List the documents, newest first. Those that are `ready` can be searched."""
        with _plain_errors():
            scope = self._scope(None, collection)
            return Listing(
                documents=browsing.find_documents(self.exhibit, scope, limit, offset),
                total=browsing.count_documents(self.exhibit, scope),
            )

    def search(
        self,
        query: str,
        documents: Documents = None,
        collection: Collection = None,
        kinds: list[Kind] | None = None,
        limit: Annotated[int, Field(ge=1, le=searching.MAX_HITS)] = 10,
    ) -> Found:
        """Find passages, tables and figures, best first, each with its page and a link."""
        with _plain_errors():
            request = Search(query, self._scope(documents, collection), kinds, limit)
            hits = {hit.element_id: hit for hit in searching.search(self.exhibit, request)}
            evidence = resolve(self.exhibit, list(hits.values()))
        named = []
        for each in evidence:
            hit = HitOut.of(hits[each.element.id])
            for location in hit.locations:
                location.url = self.base_url + location.url
            opening = tools.opening(each.element)
            named.append(NamedHit(**dict(hit), document=each.document.name, opening=opening))
        return Found(hits=named)

    async def ask(
        self,
        question: str,
        documents: Documents = None,
        collection: Collection = None,
        follows: Annotated[str | None, Field(description="An earlier answer's id")] = None,
    ) -> AnswerOut:
        """Answer a question, with a citation for each figure. Only the status `answered` makes a
        claim: `evidence_only` gives places to look, and `not_found` says what was searched."""
        with _plain_errors():
            scope = await asyncio.to_thread(self._scope, documents, collection)
            earlier = None
            if follows:
                earlier = await asyncio.to_thread(get_answer, self.exhibit, follows, self.visible)
            answer = AnswerOut.of(await asking.ask(self.exhibit, question, scope, False, earlier))
        answer.url = self.base_url + answer.url
        for citation in (*answer.citations, *(other.citation for other in answer.alternatives)):
            citation.url = self.base_url + citation.url
            citation.image_url = self.base_url + citation.image_url
        return answer

    def view_element(self, element_id: str) -> list[str | Image]:
        """See a hit or citation as it is printed, with the text or data that was read from it."""
        with _plain_errors():
            element = browsing.get_element(self.exhibit, element_id, self.visible)
            picture = jpeg(crop_image(self.exhibit, element), quality=90)
        text = "\n\n".join(filter(None, [element.caption, element.markdown, *element.notes]))
        if len(text) > ELEMENT_CHARACTERS:
            text = f"{text[:ELEMENT_CHARACTERS]}\n(Cut at {ELEMENT_CHARACTERS:,} characters.)"
        return [Image(data=picture, format="jpeg"), text]

    def view_page(self, document_id: str, page: Annotated[int, Field(ge=1, le=MAX_PAGES)]) -> Image:
        """See a whole page. `page` is the physical page, from 1."""
        with _plain_errors():
            picture = page_picture(self.exhibit, document_id, page, None, PAGE_WIDTH, self.visible)
        return Image(data=picture, format="jpeg")

    def list_facts(self, query: tools.Query) -> str:
        with _plain_errors():
            found = self._tools().list_facts(query)
        return "\n".join(
            f"[{fact.id}] {tools.fact_line(fact)} ({each.document.name}, page {fact.place.page})"
            for each, fact in found
        )

    def list_elements(
        self, document: str = "", kind: Kind | None = None, from_page: tools.PageNumber = 1
    ) -> str:
        with _plain_errors():
            found = self._tools().list_elements(document, kind, from_page)
        return "\n".join(f"[{e.element.id}] {tools.element_line(e.element)}" for e in found)

    def calculate(self, expression: tools.Formula) -> str:
        def fact_of(fact_id: str) -> Fact:
            element = browsing.get_element(self.exhibit, fact_id.partition("-")[0], self.visible)
            for evidence in with_facts(self.exhibit, {element.id: element.document_id}):
                for fact in evidence.facts:
                    if fact.id == fact_id:
                        return fact
            raise NotFound(f"There is no fact {fact_id!r}.")

        with _plain_errors():
            return tools.Tools.calculate(expression, fact_of).text

    def _tools(self) -> tools.Tools:
        version = active_version(self.exhibit)
        return tools.Tools(ScopedLibrary(self.exhibit, Scope(self.visible), version))

    def _scope(self, documents: list[str] | None, collection: str | None) -> Scope:
        scope = Scope(None if collection is None else [collection]).within(self.visible)
        ids = None if documents is None else resolve_documents(self.exhibit, documents, scope)
        return Scope(scope.collections, ids)


def build_server(exhibit: Exhibit, visible: Visible, base_url: str) -> MCPServer:
    """A server for one caller, who sees only the `visible` collections."""
    server = MCPServer("exhibit", version=version("exhibit-rag"), log_level=None)
    served = McpTools(exhibit, visible, base_url)
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for tool in (served.list_documents, served.search, served.ask):
        server.add_tool(tool, annotations=hints)
    for viewer in (served.view_element, served.view_page):
        server.add_tool(viewer, annotations=hints, structured_output=False)
    for shared in (served.list_facts, served.list_elements, served.calculate):
        about = getattr(tools.Tools, shared.__name__).__doc__
        server.add_tool(shared, description=about, annotations=hints, structured_output=False)
    return server


@contextmanager
def _plain_errors() -> Iterator[None]:
    """The SDK withholds the text of any error but its own."""
    try:
        yield
    except ExhibitError as error:
        raise ToolError(str(error)) from error
