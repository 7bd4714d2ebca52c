"""`exhibit list`, `tag`, `delete`, `move` and `reread`."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from app.interfaces.commands.add import summary
from app.interfaces.commands.common import (
    AsJson,
    InCollections,
    WithTags,
    complain,
    open_exhibit,
    say,
    say_json,
    scope_of,
)
from store.errors import BadInput, Unavailable

if TYPE_CHECKING:
    from app.exhibit import Exhibit

commands = typer.Typer()

Named = Annotated[str, typer.Argument(help="Its id or file name.")]


def one_document(exhibit: Exhibit, name: str) -> str:
    ids = scope_of(exhibit, [name]).documents or []
    if len(ids) > 1:
        raise BadInput(
            f"{len(ids)} documents are called {name!r}.", f"Use an id: {', '.join(ids)}."
        )
    return ids[0]


@commands.command("list")
def list_documents(
    collection: InCollections = None, tag: WithTags = None, as_json: AsJson = False
) -> None:
    """List documents, newest first."""
    from app.use_cases import browsing

    with open_exhibit() as exhibit:
        documents = browsing.find_documents(exhibit, scope_of(exhibit, None, collection, tag))
    if as_json:
        say_json({"items": documents})
    else:
        say("\n".join(map(summary, documents)) or "No documents. Add some with `exhibit add`.")


@commands.command()
def tag(
    document: Named,
    tags: Annotated[list[str], typer.Argument(help="NAME=VALUE. An empty value removes the tag.")],
) -> None:
    """Set a document's title, company, year or other tags."""
    from app.use_cases.library import parse_tags, set_metadata

    with open_exhibit() as exhibit:
        say_json(set_metadata(exhibit, one_document(exhibit, document), parse_tags(tags)).metadata)


@commands.command()
def delete(
    documents: Annotated[list[str], typer.Argument(help="Their ids or file names.")],
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Even if corrections or questionnaire cells go too.")
    ] = False,
) -> None:
    """Delete documents, with all that was made from them."""
    from app.use_cases.deleting import delete_document, dependents, finish_deletions

    with open_exhibit() as exhibit:
        named = {one_document(exhibit, name): name for name in documents}
        try:
            for document_id, name in named.items():
                confirmed = yes
                if not yes and sys.stdin.isatty():
                    warning = dependents(exhibit, document_id).warning()
                    confirmed = bool(warning) and typer.confirm(
                        f"{name}: {warning} Go ahead?", abort=True, err=True
                    )
                answers = delete_document(exhibit, document_id, confirm=confirmed).answers
                also = f", and {answers:,} stored answer(s) that cited it" if answers else ""
                say(f"Deleted {name}{also}.")
        finally:
            with suppress(Unavailable):  # the next server or worker does it
                finish_deletions(exhibit)


@commands.command()
def relocate(document: Named, collection: str) -> None:
    """Move a document to another collection, with its links, repairs and reviews."""
    from app.use_cases.moving import move_document

    with open_exhibit() as exhibit:
        moved = move_document(exhibit, one_document(exhibit, document), collection)
    say(f"{moved.name} is in {moved.collection}.")


@commands.command()
def reread(collection: InCollections = None, tag: WithTags = None) -> None:
    """Read again what an older release read. A server does so by itself when it is idle."""
    from app.interfaces.commands.progress import follow
    from app.jobs.runner import Runner
    from app.use_cases import rereading

    with open_exhibit() as exhibit, Runner(exhibit):
        queued = rereading.reread(exhibit, scope_of(exhibit, None, collection, tag))
        jobs = follow(exhibit, queued, "Reading again")
    unfinished = [job for job in jobs if job.status != "ready"]
    for job in unfinished:
        complain(f"{job.subject}: {job.error or job.status}")
    say(f"{len(jobs) - len(unfinished)} document(s) read again.")
    if unfinished:
        raise typer.Exit(1)
