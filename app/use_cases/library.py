"""Adding documents, and changing what is known of them."""

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from app.exhibit import Exhibit
from app.operations.scratch import scratch
from app.use_cases.opening import open_upload
from ingest import limits
from language.text import clean
from store.answers import Answer
from store.blobs import digest_of, is_intact, require_room
from store.documents import DEFAULT_COLLECTION, Document, Scope, Source, Visible
from store.errors import BadInput, Conflict, ExhibitError, NotFound
from store.sql.jobs import URGENT

if TYPE_CHECKING:
    from app.jobs.pipeline.reading import Again
    from ingest.intake import Prepared

COLLECTION_NAME = re.compile(r"\w[\w .&-]{0,99}")
MONTH_AND_DAY = re.compile(r"(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
MAX_NAME = 255
MAX_TAGS = 100
MAX_TAG_LENGTH = 500
OPENING_SECONDS = 600


@dataclass(frozen=True)
class Upload:
    path: Path
    name: str
    collection: str = DEFAULT_COLLECTION
    metadata: Mapping[str, str] = field(default_factory=dict)
    password: str | None = field(default=None, repr=False)
    docling_json: Path | None = None
    bulk: bool = False  # one of many, so that it gives way to uploads that a person waits for


def add_document(
    exhibit: Exhibit, upload: Upload, visible: Visible = None
) -> tuple[Document, bool]:
    """The document, and whether it is new. On return it is stored and its job is queued."""
    documents = exhibit.store.documents
    name, metadata = clean(upload.name)[:MAX_NAME] or "untitled", checked_tags(upload.metadata)
    upload = replace(upload, collection=collection_meant(exhibit, upload.collection, visible))
    limits.enforce(name, upload.path.stat().st_size, limits.MAX_BYTES, "bytes")
    with upload.path.open("rb") as file:
        sha256 = digest_of(file)
    key = documents.id_for(upload.collection, sha256)
    is_new = not documents.exists(key) and _store(exhibit, upload, key, name, sha256, metadata)
    if not is_new:
        mend_source(exhibit, key, upload)
        if metadata:
            documents.set_metadata(key, given=metadata)
        if documents.get(key).status in ("failed", "cancelled"):
            documents.requeue(key, {"again": "failed", **({} if upload.bulk else URGENT)})
    document = documents.get(key)
    exhibit.job_queued.set()
    return document, is_new


def mend_source(exhibit: Exhibit, key: str, upload: Upload) -> None:
    """Put back, from the same file, whichever of the blobs that it is read from are lost."""
    store = exhibit.store
    source = store.documents.source(key)
    if not is_intact(store.blobs, source.original):
        _keep(exhibit, key, upload.path)
    derived = {source.pdf, source.layout} - {"", source.original}
    if not (lost := {digest for digest in derived if not is_intact(store.blobs, digest)}):
        return
    document, pdf, layout = store.documents.get(key), source.pdf, source.layout
    with scratch_folder(exhibit) as folder:
        prepared = _opened(exhibit, upload, document.name, Path(folder))
        if prepared.page_count != document.page_count:
            raise Conflict(f"{document.name} now has other pages.", "Delete it, and add it again.")
        if pdf in lost:
            pdf = _keep(exhibit, key, prepared.pdf)
        if layout in lost:
            layout = _keep(exhibit, key, prepared.layout) if prepared.layout else ""
    if (pdf, layout) != (source.pdf, source.layout):
        store.documents.replace_source(key, pdf, layout)
        read_again(exhibit, key, "all")


def read_again(
    exhibit: Exhibit, key: str, pages: "Again", visible: Visible = None, urgent: bool = False
) -> str:
    """Queue a job that reads the failed pages again, or all of them. Gives its id."""
    exhibit.store.documents.get(key, visible)
    job_id = exhibit.store.documents.requeue(key, {"again": pages, **(URGENT if urgent else {})})
    exhibit.job_queued.set()
    return job_id


def set_metadata(
    exhibit: Exhibit, key: str, metadata: Mapping[str, str], visible: Visible = None
) -> Document:
    documents = exhibit.store.documents
    old, given = documents.get(key, visible).metadata, checked_tags(metadata)
    checked_tags({**old, **given})
    end = given.get("fiscal_year_end")
    # Any other form would be taken for the calendar year.
    if end and end != old.get("fiscal_year_end") and not MONTH_AND_DAY.fullmatch(end):
        raise BadInput(f"{end!r} is not a fiscal_year_end.", "Write it as MM-DD, like 06-30.")
    documents.set_metadata(key, given=given)
    return documents.get(key)


def resolve_documents(exhibit: Exhibit, names: list[str], scope: Scope) -> list[str]:
    """The ids of documents that a person named by id or by file name."""
    ids = []
    for name in names:
        found = exhibit.store.documents.named(name, scope)
        if not found:
            raise NotFound(f"There is no document {name!r}.", "`exhibit list` shows them all.")
        ids += found
    return ids


def parse_tags(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise BadInput(f"{pair!r} is not a tag.", "Write it as name=value, like year=2024.")
    return checked_tags(dict(pair.split("=", 1) for pair in pairs))


def checked_tags(metadata: Mapping[str, str]) -> dict[str, str]:
    tags = {clean(key).casefold(): clean(value) for key, value in metadata.items()}
    if len(tags) > MAX_TAGS or any(
        len(key + value) > MAX_TAG_LENGTH for key, value in tags.items()
    ):
        raise BadInput(f"Metadata is limited to {MAX_TAGS} tags of {MAX_TAG_LENGTH} characters.")
    if "" in tags:
        raise BadInput("A metadata tag has no name.", "Give each as a name and a value.")
    return tags


def scratch_folder(exhibit: Exhibit) -> AbstractContextManager[str]:
    """Inside the data folder, so that no document's bytes go anywhere else."""
    return scratch(exhibit.settings.home)


def check_collection(collection: str, visible: Visible) -> None:
    if not COLLECTION_NAME.fullmatch(collection):
        raise BadInput(
            f"{collection[:100]!r} cannot name a collection.",
            "Use up to 100 letters, digits, spaces and `.&-_`, starting with a letter or digit.",
        )
    if visible is not None and collection not in visible:
        raise NotFound(f"There is no collection {collection!r}.", "Name one that your key covers.")


def collection_meant(exhibit: Exhibit, name: str, visible: Visible = None) -> str:
    """An existing one that differs only in case, unless documents or keys have this spelling."""
    [meant] = _spelled_as_in_use(exhibit, [name], visible)
    check_collection(meant, visible)
    return meant


def scope_meant(
    exhibit: Exhibit, asked: Scope, visible: Visible = None, follows: Answer | None = None
) -> Scope:
    """A caller's filters, within what the caller sees. A follow-up stays in its collections."""
    if asked.collections:
        asked = replace(asked, collections=_spelled_as_in_use(exhibit, asked.collections, visible))
    elif follows and asked.collections is None and asked.documents is None:
        asked = replace(asked, collections=follows.collections)
    return asked.within(visible)


def _spelled_as_in_use(exhibit: Exhibit, names: Sequence[str], visible: Visible) -> list[str]:
    in_use = exhibit.store.documents.collections(Scope(visible))
    spellings = {each.casefold(): each for each in reversed(in_use)}
    exact = {*in_use, *(visible or ())}
    if visible is None and not exact.issuperset(names):
        exact |= {each for key in exhibit.store.keys.all() for each in key.collections or ()}
    return [name if name in exact else spellings.get(name.casefold(), name) for name in names]


def _store(
    exhibit: Exhibit, upload: Upload, key: str, name: str, sha256: str, metadata: dict[str, str]
) -> bool:
    """What a failed or killed upload leaves is cleared by upkeep."""
    documents = exhibit.store.documents
    with scratch_folder(exhibit) as folder:
        prepared = _opened(exhibit, upload, name, Path(folder))
        documents.reserve(
            Document(key, name, upload.collection, page_count=prepared.page_count), sha256
        )
        if _keep(exhibit, key, upload.path) != sha256:
            raise BadInput(f"{name} changed while it was being added.", "Add it again.")
        pdf = sha256 if prepared.pdf.samefile(upload.path) else _keep(exhibit, key, prepared.pdf)
        layout = _keep(exhibit, key, prepared.layout) if prepared.layout else ""
        source = Source(sha256, pdf, layout, clean(prepared.title))
        return documents.accept(key, source, metadata, urgent=not upload.bulk)


def _keep(exhibit: Exhibit, key: str, path: Path) -> str:
    with path.open("rb") as file:
        return exhibit.store.files.keep(key, file)


def _opened(exhibit: Exhibit, upload: Upload, name: str, folder: Path) -> "Prepared":
    arguments = upload.path, name, folder, upload.password, upload.docling_json
    try:
        return exhibit.upload_workers.run(open_upload, *arguments, seconds=OPENING_SECONDS)
    except Exception as error:
        require_room(folder)  # a parser that cannot write its copy blames the file
        if isinstance(error, ExhibitError):
            raise
        raise BadInput(
            f"{name} could not be opened: {error!s:.200}.", "It may be damaged."
        ) from error
