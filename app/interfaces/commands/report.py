"""`exhibit report` and `exhibit export`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import typer

from app.interfaces.commands.common import (
    AsJson,
    InCollections,
    InDocuments,
    WithTags,
    harmless,
    open_exhibit,
    say,
    say_json,
    scope_of,
)
from app.interfaces.commands.documents import Named, one_document

if TYPE_CHECKING:
    from ingest.report.summary import Figures, Gain, ModelUse, Report, Tables

commands = typer.Typer()


@commands.command()
def report(
    document: InDocuments = None,
    collection: InCollections = None,
    tag: WithTags = None,
    as_json: AsJson = False,
) -> None:
    """Show what documents hold beyond their text, and what describing them cost."""
    from app.use_cases import reporting

    with open_exhibit() as exhibit:
        found = reporting.report(exhibit, scope_of(exhibit, document, collection, tag))
    if as_json:
        say_json(found)
    elif found.documents:
        say("\n".join(f"{name:<16}{text}" for name, text in _rows(found) if text))
    else:
        say("No document is ready. See `exhibit list`, or add some with `exhibit add`.")


@commands.command()
def export(document: Named) -> None:
    """Print a document as Markdown, with each figure's data, page and box."""
    from app.use_cases import reporting

    with open_exhibit() as exhibit:
        for piece in reporting.export(exhibit, one_document(exhibit, document)):
            sys.stdout.buffer.write(harmless(piece).encode())


def _rows(found: Report) -> Iterator[tuple[str, str]]:
    figures = found.figures
    yield "Documents", f"{found.documents:,}"
    yield "Pages", _counts(found.pages)
    yield "Tables", f"{found.tables.found:,} found"
    yield "Figures", f"{figures.found:,} found, {figures.relevant:,} relevant"
    yield "  relevant", _counts({"read as data": figures.read, "doubtful": figures.doubtful})
    yield from (("  left out", f"{n:,}: {reason}") for reason, n in figures.decoration.items())
    yield "  topics", ", ".join(f"{topic} {share:.0%}" for topic, share in found.topics.items())
    yield "Words", _gain(found.words)
    yield "Numeric tokens", _gain(found.numeric_tokens)
    if not found.model.calls:
        yield "Model", "no calls"
        return
    yield from _model_rows(found.model)
    yield "  figures", _outcomes(figures)
    yield "  tables", _outcomes(found.tables)


def _outcomes(kind: Figures | Tables) -> str:
    return f"{kind.described:,} described, {kind.no_data:,} NO_DATA, {kind.fallback:,} fell back"


def _model_rows(model: ModelUse) -> Iterator[tuple[str, str]]:
    tokens = (
        f"{model.prompt_tokens_per_call:.0f} tokens in, {model.completion_tokens_per_call:.0f} out"
    )
    yield "Model", f"{model.calls:,} calls, {model.schema_compliance:.0%} on schema"
    yield "  faults", _counts({"truncated": model.truncations, "off schema": model.off_schema})
    yield "  a call", f"{tokens}, {model.seconds_per_call:.1f} s"
    yield "  numbers", f"{model.numbers_kept:,} kept, {model.numbers_rejected:,} rejected"


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def _gain(gain: Gain) -> str:
    more = _counts({"from figures": gain.figures, "from OCR": gain.ocr, "by a model": gain.model})
    share = f" (+{gain.gain:.1%})" if gain.gain else ""
    return f"{gain.text_only:,} in text-only Markdown; gained {more or 'none'}{share}"
