"""`exhibit search` and `exhibit ask`."""

from __future__ import annotations

import textwrap
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from app.interfaces.commands.common import (
    AsJson,
    InCollections,
    InDocuments,
    WithTags,
    base_url,
    open_exhibit,
    say,
    say_json,
    scope_of,
)
from store.documents import Scope
from store.elements import Kind

if TYPE_CHECKING:
    from app.exhibit import Exhibit
    from retrieval.search import Hit
    from store.answers import Answer

commands = typer.Typer()


class KindName(StrEnum):
    text = "text"
    table = "table"
    figure = "figure"


@commands.command()
def search(
    query: str,
    document: InDocuments = None,
    collection: InCollections = None,
    tag: WithTags = None,
    kind: Annotated[list[KindName] | None, typer.Option("--kind", "-k")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, max=100)] = 10,
    explain: Annotated[bool, typer.Option("--explain", help="Show what makes each score.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find passages, tables and figures."""
    from app.interfaces.schemas import HitOut
    from app.use_cases import searching
    from retrieval.search import Search

    with open_exhibit() as exhibit:
        kinds: list[Kind] | None = [each.value for each in kind] if kind else None
        scope = scope_of(exhibit, document, collection, tag)
        hits = searching.search(exhibit, Search(query, scope, kinds, limit))
        if as_json:
            say_json({"hits": [HitOut.of(hit, explain) for hit in hits]})
        else:
            _say_hits(exhibit, hits, explain)


@commands.command()
def ask(
    question: str,
    document: InDocuments = None,
    collection: InCollections = None,
    tag: WithTags = None,
    follows: Annotated[str, typer.Option(help="The id of the answer that this follows up.")] = "",
    as_json: AsJson = False,
) -> None:
    """Answer a question, with a citation for each figure."""
    import asyncio

    from app.interfaces.schemas import AnswerOut
    from app.use_cases import asking, library, stored_answers

    with open_exhibit() as exhibit:
        earlier = stored_answers.get_answer(exhibit, follows, None) if follows else None
        scope = library.scope_meant(
            exhibit, scope_of(exhibit, document, collection, tag), None, earlier
        )
        answer = asyncio.run(asking.ask(exhibit, question, scope, follows=earlier))
        if as_json:
            say_json(AnswerOut.of(answer))
        else:
            say_answer(exhibit, answer)
            say(f"To follow it up: --follows {answer.id}")


def say_answer(exhibit: Exhibit, answer: Answer) -> None:
    from app.use_cases.viewing import view_url

    if answer.read_as:
        say(f"Read as: {answer.read_as}")
    say(answer.text if answer.status == "answered" else f"({answer.status}) {answer.text}")
    if answer.reason and answer.reason not in answer.text:
        say(answer.reason)
    if answer.unverified:
        say(f"UNVERIFIED, the model wrote: {answer.unverified}")
    names = _names(exhibit, [citation.document_id for citation in answer.citations])
    for number, cited in enumerate(answer.citations, 1):
        say(f"  [{number}] {names[cited.document_id]}, {cited.place or f'page {cited.page}'}")
        say(f"      {' › '.join([*cited.labels, f'“{cited.quote}”'])}")
        say(f"      {base_url(exhibit)}{view_url(cited.document_id, cited.page, cited.box)}")
    quoted = {cited.quote for cited in answer.citations}
    for other in answer.alternatives:
        if other.item.value is None and other.item.text in quoted:
            continue
        about = filter(None, [*other.citation.labels[:1], other.item.period, other.item.basis])
        say(f"  Or: {other.item.text} ({', '.join([*about, f'page {other.citation.page}'])})")


def _say_hits(exhibit: Exhibit, hits: list[Hit], explain: bool) -> None:
    from app.use_cases.scoped_library import resolve
    from app.use_cases.viewing import view_url

    if not hits:
        say("Nothing found. `exhibit list` shows what can be searched.")
    elements = {each.element.id: each.element for each in resolve(exhibit, hits)}
    names = _names(exhibit, [hit.locations[0].document_id for hit in hits])
    for number, hit in enumerate((hit for hit in hits if hit.element_id in elements), 1):
        first, *others = hit.locations
        where = first.label or f"page {first.page}"
        more = f" and {len(others)} more" if others else ""
        element = elements[hit.element_id]
        opening = f"{element.caption} {element.markdown[:600]}".replace("| ---", "")
        say(f"{number:>2}. {hit.score:.2f}  {hit.kind}  {names[first.document_id]}, {where}{more}")
        say(f"    {textwrap.shorten(opening, 150, placeholder=' …')}")
        say(f"    {base_url(exhibit)}{view_url(first.document_id, first.page, first.box)}")
        if explain:
            say("    " + ", ".join(f"{k} {v:+.2f}" for k, v in hit.because.items() if v))


def _names(exhibit: Exhibit, ids: list[str]) -> dict[str, str]:
    from app.use_cases import browsing

    found = browsing.find_documents(exhibit, Scope(documents=ids))
    named = {each.id: f"{each.name} ({each.error})" if each.error else each.name for each in found}
    return {each: named.get(each, each) for each in ids}
