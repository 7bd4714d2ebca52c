"""`exhibit demo`."""

from pathlib import Path
from typing import Annotated

import typer

from app.interfaces.commands.add import ingest, summary
from app.interfaces.commands.common import DEFAULT_PORT, Port, open_exhibit, say
from app.interfaces.commands.questions import say_answer
from app.interfaces.commands.serve import LOOPBACK, note_address
from store.documents import Scope
from store.errors import Unavailable

commands = typer.Typer()


@commands.command()
def demo(
    port: Port = DEFAULT_PORT,
    serve: Annotated[bool, typer.Option(help="Keep serving, so that the links open.")] = True,
) -> None:
    """Add a sample report, answer a few questions on it, and serve."""
    import asyncio

    from app.interfaces.rest import server
    from app.sample.questions import QUESTIONS
    from app.sample.report import NAME, write_sample
    from app.use_cases import asking, library

    try:
        listener = server.listen(LOOPBACK, port)
    except Unavailable:
        if port != DEFAULT_PORT:
            raise
        listener = server.listen(LOOPBACK, 0)
    with listener, open_exhibit() as exhibit:
        url = note_address(exhibit, listener)
        say("Reading the sample report, of a company that does not exist.")
        with library.scratch_folder(exhibit) as folder:
            write_sample(sample := Path(folder, NAME))
            [document] = ingest(exhibit, [library.Upload(sample, NAME, "demo")]).documents
        say(summary(document))
        if document.status != "ready":
            raise typer.Exit(1)
        for each in QUESTIONS:
            say(f"\nQ: {each.question}")
            asked = asking.ask(exhibit, each.question, Scope(documents=[document.id]))
            say_answer(exhibit, asyncio.run(asked))
        if serve:
            say(f"\nExhibit is at {url}. Open a link above; Ctrl-C stops it.")
            server.serve(exhibit, listener)
