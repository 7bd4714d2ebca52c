"""What commands share: options, opening the data folder, and safe printing."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from store.errors import BadInput, Conflict

if TYPE_CHECKING:
    from app.exhibit import Exhibit
    from store.documents import Scope

DEFAULT_PORT = 8000

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="An .xlsx or .csv to write.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
InDocuments = Annotated[
    list[str] | None,
    typer.Option("--document", "-d", help="Only this id or file name. Repeatable."),
]
InCollections = Annotated[
    list[str] | None, typer.Option("--collection", "-c", help="Only this collection. Repeatable.")
]
WithTags = Annotated[
    list[str] | None, typer.Option("--tag", "-t", help="Only documents with this NAME=VALUE.")
]

_NUMBER = re.compile(r"[-+]?(\d*|[1-9]\d{0,2}([,\s'’]\d{3})+)(\.\d+)?(e[-+]?\d+)?", re.I)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def typed_number(text: str) -> float:
    """As the web app reads one. A comma that could be a decimal one, as in "1,5", is refused."""
    plain = text.strip().replace("−", "-")
    if _NUMBER.fullmatch(plain):
        with suppress(ValueError):
            return float(re.sub(r"[,\s'’]", "", plain))
    raise typer.BadParameter(f"{text!r} is not a number. Write it as 1405640.5 or 1,405,640.5.")


TypedNumber = Annotated[float | None, typer.Option(parser=typed_number, metavar="NUMBER")]


def open_exhibit(existing: bool = False) -> Exhibit:
    """`existing` is for commands whose success on a new, empty folder would mislead."""
    from app.exhibit import Exhibit, require_data
    from app.settings import Settings, load_settings

    settings = load_settings(Settings)
    if existing:
        require_data(settings)
    return Exhibit(settings)


def scope_of(
    exhibit: Exhibit,
    documents: list[str] | None = None,
    collections: list[str] | None = None,
    tags: list[str] | None = None,
) -> Scope:
    from app.use_cases.browsing import count_documents
    from app.use_cases.library import collection_meant, parse_tags, resolve_documents
    from store.documents import Scope

    collections = [collection_meant(exhibit, name) for name in collections or []]
    ids = resolve_documents(exhibit, documents, Scope(collections or None)) if documents else None
    scope = Scope(collections or None, ids, parse_tags(tags or []))
    if (collections or tags) and not count_documents(exhibit, scope):
        complain("No document has that collection and tags. `exhibit list` shows them all.")
    return scope


def base_url(exhibit: Exhibit) -> str:
    """Where this data folder was last served, for links that are printed."""
    note = exhibit.settings.home / "url"
    return note.read_text() if note.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"


def harmless(text: str) -> str:
    """A document's words must not drive the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(harmless(text), flush=True)


def complain(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    from pydantic_core import to_json

    print(to_json(value, indent=2, ensure_ascii=True).decode(), flush=True)


def check_output(output: Path | None, overwrite: bool) -> None:
    if output and output.suffix.lower() not in (".xlsx", ".csv"):
        raise BadInput(f"{output} is neither .xlsx nor .csv.", "End its name with one of those.")
    if output and output.exists() and not overwrite:
        raise Conflict(f"{output} exists.", "Choose another name, or add --overwrite.")


def write_output(output: Path, content: Callable[[Literal["csv", "xlsx"]], bytes]) -> None:
    data = content("csv" if output.suffix.lower() == ".csv" else "xlsx")
    try:
        output.write_bytes(data)
    except OSError as error:
        raise BadInput(f"{output} cannot be written: {error.strerror}.", "Name another.") from error
    complain(f"Wrote {output}.")
