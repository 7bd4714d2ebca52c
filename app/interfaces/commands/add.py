"""`exhibit add` and `exhibit retry`."""

from __future__ import annotations

import shlex
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.interfaces.commands.common import (
    AsJson,
    complain,
    harmless,
    open_exhibit,
    say,
    say_json,
    scope_of,
)
from app.interfaces.commands.progress import LOG_SECONDS, follow
from store.documents import DEFAULT_COLLECTION, Document, Scope
from store.errors import BadInput

if TYPE_CHECKING:
    from app.exhibit import Exhibit
    from app.use_cases.bulk.adding import DownloadOptions
    from app.use_cases.bulk.entries import Entry
    from app.use_cases.library import Upload

commands = typer.Typer()

MODEL_PATIENCE_SECONDS = 10


@dataclass
class Batch:
    documents: list[Document] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)  # the cause, by path or URL
    failures: list[tuple[Entry, str]] = field(default_factory=list)  # refused, or not read
    failures_file: Path | None = None
    skipped: dict[str, str] = field(default_factory=dict)  # in folders: why, by path


@commands.command()
def add(
    paths: Annotated[
        list[str], typer.Argument(help="Files, folders, URLs, or CSV or XLSX manifests of them.")
    ],
    collection: Annotated[str, typer.Option("--collection", "-c")] = DEFAULT_COLLECTION,
    tag: Annotated[
        list[str] | None, typer.Option("--tag", "-t", help="NAME=VALUE, like year=2024.")
    ] = None,
    password: Annotated[
        str | None, typer.Option(envvar="EXHIBIT_PDF_PASSWORD", help="For encrypted PDFs.")
    ] = None,
    docling_json: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="The PDF's DoclingDocument.")
    ] = None,
    manifest: Annotated[
        bool | None, typer.Option(help="Whether the files are manifests; else told from each.")
    ] = None,
    pause: Annotated[
        float, typer.Option(min=0, max=3600, help="Seconds between requests to one site.")
    ] = 1.0,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Download URLs that were added before, too.")
    ] = False,
    failures: Annotated[
        Path | None, typer.Option(dir_okay=False, help="A .jsonl file to list failures in.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add documents, and wait until they can be searched."""
    from app.use_cases.bulk.adding import DownloadOptions
    from app.use_cases.bulk.entries import Entry
    from app.use_cases.bulk.failures import new_failures_file, write_failures
    from app.use_cases.library import Upload, check_collection, parse_tags

    check_collection(collection, None)
    if failures and failures.suffix != ".jsonl":
        raise BadInput("The list of failures is JSONL.", "Give --failures a name ending in .jsonl.")
    like = Entry(Upload(Path(), "", collection, parse_tags(tag or []), password, docling_json))
    entries = list(_entries(paths, like, manifest))
    with open_exhibit() as exhibit:
        batch = _ingest(exhibit, entries, DownloadOptions(pause, refresh))
        if failures or (batch.failures and (len(entries) > 1 or entries[0].place)):
            batch.failures_file = failures or new_failures_file(exhibit.settings.home)
            write_failures(batch.failures_file, batch.failures)
        _report(exhibit, batch, as_json)


@commands.command()
def retry(
    documents: Annotated[
        list[str] | None, typer.Argument(help="Ids or file names; else all with failed pages.")
    ] = None,
    every_page: Annotated[
        bool, typer.Option("--all-pages", help="Parse every page anew, as after an upgrade.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Read failed pages again."""
    from app.jobs.runner import Runner
    from app.use_cases import browsing
    from app.use_cases.library import read_again

    with open_exhibit() as exhibit, Runner(exhibit):
        found = browsing.find_documents(exhibit, scope_of(exhibit, documents))
        ids = [each.id for each in found if every_page or each.error or each.status != "ready"]
        for document_id in ids:
            read_again(exhibit, document_id, "all" if every_page else "failed")
        _report(exhibit, Batch(_finished(exhibit, ids)), as_json)


def ingest(exhibit: Exhibit, uploads: list[Upload]) -> Batch:
    from app.use_cases.bulk.adding import DownloadOptions
    from app.use_cases.bulk.entries import Entry

    return _ingest(exhibit, [Entry(upload) for upload in uploads], DownloadOptions())


def _entries(locations: list[str], like: Entry, manifest: bool | None) -> Iterator[Entry]:
    from app.use_cases.bulk.entries import URL, entries_at
    from app.use_cases.bulk.manifest import lists_documents, looks_like_manifest, read_manifest

    for location in locations:
        path = Path(location)
        is_manifest = looks_like_manifest(path) if manifest is None else manifest
        if is_manifest and not URL.match(location):
            listed = list(read_manifest(path, like))
            complain(f"{path.name} is a manifest of {len(listed):,} document(s).")
            yield from listed
        else:
            yield from entries_at(location, like, leave_out=lists_documents)


def _ingest(exhibit: Exhibit, entries: list[Entry], options: DownloadOptions) -> Batch:
    from app.jobs.runner import Runner
    from app.use_cases.bulk.adding import add_all
    from app.use_cases.index_versions import writable_version

    writable_version(exhibit)  # a wrong embedder is better told now than after the pages are read
    batch, accepted, told_at = Batch(), {}, time.monotonic()
    with Runner(exhibit):
        for number, added in enumerate(add_all(exhibit, entries, options), 1):
            entry = added.entry
            if entry.skipped:
                batch.skipped[harmless(entry.location)] = entry.skipped
                complain(f"skipped: {entry.location}: {entry.skipped}.")
            elif added.refusal:
                cause = f"{entry.place}: " * bool(entry.place) + added.refusal
                batch.refused[harmless(entry.location or entry.place)] = harmless(cause)
                batch.failures.append((entry, cause))
                complain(f"refused: {cause}")
            else:
                accepted[added.document_id] = entry
            if time.monotonic() - told_at > LOG_SECONDS:
                complain(f"Adding: {number} of {len(entries)}")
                told_at = time.monotonic()
        batch.documents = _finished(exhibit, list(accepted))
    unread = (each for each in batch.documents if each.status in ("failed", "cancelled"))
    batch.failures += [(accepted[each.id], each.error or each.status) for each in unread]
    return batch


def _finished(exhibit: Exhibit, ids: list[str]) -> list[Document]:
    from app.use_cases import browsing, job_queue

    def jobs(kind: str) -> list[str]:
        return [job.id for job in job_queue.open_jobs(exhibit, kind) if job.subject in wanted]

    wanted = set(ids)
    follow(exhibit, jobs("ingest"), "Reading pages")
    if exhibit.model:
        follow(exhibit, jobs("describe"), "Describing", MODEL_PATIENCE_SECONDS)
    return [
        each for one in ids for each in browsing.find_documents(exhibit, Scope(documents=[one]))
    ]


def outcome_counts(counts: dict[str, int] | Counter[str]) -> str:
    return ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items()) if count)


def _report(exhibit: Exhibit, batch: Batch, as_json: bool) -> None:
    from app.use_cases import browsing

    total: Counter[str] = Counter()
    for document in batch.documents:
        total.update(document.outcomes)
    if as_json:
        listed = {name: getattr(batch, name) for name in ("refused", "skipped", "failures_file")}
        say_json({"items": batch.documents, "pages": total, **listed})
    else:
        for document in batch.documents:
            say(summary(document))
            for page in browsing.pages_of(exhibit, document.id) if document.error else ():
                if page.outcome == "failed":
                    say(f"    page {page.number}: {page.reason}")
        skipped = f", {len(batch.skipped)} skipped" if batch.skipped else ""
        say(
            f"{len(batch.documents)} document(s), {len(batch.refused)} refused{skipped}. "
            f"Pages: {outcome_counts(total) or 'none'}."
        )
    if total["failed"]:
        complain("`exhibit retry` reads the failed pages again.")
    if batch.failures and batch.failures_file:
        again = shlex.join(["exhibit", "add", str(batch.failures_file)])
        complain(f"To try the {len(batch.failures)} that failed again: {again}")
    if batch.refused or any(each.error or each.status != "ready" for each in batch.documents):
        raise typer.Exit(1)


def summary(document: Document) -> str:
    counts = outcome_counts(Counter(document.outcomes)) or f"{document.page_count} pages"
    line = f"{document.id}  {document.status:<10}  {document.name}  ({counts})"
    return f"{line}\n    {document.error}" if document.error else line
