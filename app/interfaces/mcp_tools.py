"""The MCP server: read-only tools over the same use cases as REST."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from app.exhibit import Exhibit
from app.interfaces.schemas import AnswerOut, HitOut
from app.use_cases import asking, browsing, searching
from app.use_cases.index_versions import active_version
from app.use_cases.library import resolve_documents, scope_meant
from app.use_cases.scoped_library import ScopedLibrary, with_facts
from app.use_cases.stored_answers import get_answer
from generation import tools
from generation.context import Excerpt, picture_of
from generation.evidence import Evidence
from store.answers import Answer
from store.documents import Document, Scope, Visible
from store.elements import Kind
from store.errors import ExhibitError, NotFound
from store.facts import Fact
from store.pictures import jpeg

ELEMENT_TOKENS = 13_400  # about 40,000 characters
PICTURE_WIDTH = 1600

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
    """`generation.tools` under lasting ids, and two more, whose docstrings the model reads."""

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
        with _plain_errors():
            library = self._library(self._scope(documents, collection), kinds)
            evidence = tools.Tools(library).search(query, limit=limit)
        named = []
        for each in evidence:
            hit = HitOut.of(library.hits[each.element.id])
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
            earlier = None
            if follows:
                earlier = await asyncio.to_thread(get_answer, self.exhibit, follows, self.visible)
            scope = await asyncio.to_thread(self._scope, documents, collection, earlier)
            answer = AnswerOut.of(await asking.ask(self.exhibit, question, scope, False, earlier))
        answer.url = self.base_url + answer.url
        for citation in (*answer.citations, *(other.citation for other in answer.alternatives)):
            citation.url = self.base_url + citation.url
            citation.image_url = self.base_url + citation.image_url
        return answer

    def view_element(self, element_id: str) -> list[str | Image]:
        with _plain_errors():
            excerpt = tools.Tools.view_element(self._evidence(element_id), ELEMENT_TOKENS)
            return [self._picture(excerpt), _whole_text(excerpt)]

    def view_page(self, document_id: str, page: tools.PageNumber) -> list[str | Image]:
        with _plain_errors():
            whole, found = self._tools().view_page(page, document_id)
            room = ELEMENT_TOKENS // max(1, len(found))
            read = (tools.Tools.view_element(each, room) for each in found)
            texts = [f"[{each.evidence.element.id}] {_whole_text(each)}" for each in read]
            return [self._picture(whole), *texts]

    def list_facts(self, query: tools.Query) -> str:
        with _plain_errors():
            found = self._tools().list_facts(query)
        return "\n".join(f"[{fact.id}] {tools.fact_line(each, fact)}" for each, fact in found)

    def list_elements(
        self, document: str = "", kind: Kind | None = None, from_page: tools.PageNumber = 1
    ) -> str:
        with _plain_errors():
            found = self._tools().list_elements(document, kind, from_page)
        return "\n".join(f"[{e.element.id}] {tools.element_line(e.element)}" for e in found)

    def calculate(self, expression: tools.Formula) -> str:
        def fact_of(fact_id: str) -> Fact:
            for fact in self._evidence(fact_id.partition("-")[0]).facts:
                if fact.id == fact_id:
                    return fact
            raise NotFound(f"There is no fact {fact_id!r}.")

        with _plain_errors():
            return tools.Tools.calculate(expression, fact_of).text

    def _evidence(self, element_id: str) -> Evidence:
        element = browsing.get_element(self.exhibit, element_id, self.visible)
        for evidence in with_facts(self.exhibit, {element.id: element.document_id}):
            return evidence
        raise NotFound(f"There is no element {element_id!r}.")

    def _picture(self, excerpt: Excerpt) -> Image:
        picture = picture_of(excerpt, asking.pixels(self.exhibit))
        picture.thumbnail((PICTURE_WIDTH, picture.height))
        return Image(data=jpeg(picture), format="jpeg")

    def _tools(self) -> tools.Tools:
        return tools.Tools(self._library(Scope(self.visible)))

    def _library(self, scope: Scope, kinds: list[Kind] | None = None) -> ScopedLibrary:
        return ScopedLibrary(self.exhibit, scope, active_version(self.exhibit), kinds)

    def _scope(
        self, documents: list[str] | None, collection: str | None, follows: Answer | None = None
    ) -> Scope:
        asked = Scope(None if collection is None else [collection], documents)
        scope = Scope(scope_meant(self.exhibit, asked, self.visible, follows).collections)
        ids = None if documents is None else resolve_documents(self.exhibit, documents, scope)
        return Scope(scope.collections, ids)


class StrictServer(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK ignores an unknown argument, so a misspelt filter would take every document."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := arguments.keys() - known.keys()):
                raise ToolError(f"{name} has no {min(unknown)!r}. It takes: {', '.join(known)}.")
        return await super().call_tool(name, arguments, context)


def build_server(exhibit: Exhibit, visible: Visible, base_url: str) -> MCPServer:
    """A server for one caller, who sees only the `visible` collections."""
    server = StrictServer("exhibit", version=version("exhibit-rag"), log_level=None)
    served = McpTools(exhibit, visible, base_url)
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for tool in (served.list_documents, served.ask):
        server.add_tool(tool, annotations=hints)
    for name in tools.NAMES:
        server.add_tool(
            getattr(served, name),
            description=tools.description_of(name),
            annotations=hints,
            structured_output=name == "search",
        )
    return server


def _whole_text(excerpt: Excerpt) -> str:
    element = excerpt.evidence.element
    cut = "(The rest is left out.)" * (excerpt.markdown != element.markdown)
    return "\n\n".join(filter(None, [element.caption, excerpt.markdown, cut, *element.notes]))


@contextmanager
def _plain_errors() -> Iterator[None]:
    """The SDK withholds the text of any error but its own."""
    try:
        yield
    except ExhibitError as error:
        raise ToolError(str(error)) from error
