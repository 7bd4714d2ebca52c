"""The gap report and the enriched Markdown export."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from app.exhibit import Exhibit, worker_exhibit
from app.jobs.pipeline.indexing import model_descriptions
from ingest.report.export import enriched_markdown
from ingest.report.gap import Gap, measure_gap
from ingest.report.summary import Report, summarise
from ingest.report.topics import Topics
from store.described import Described
from store.documents import Document, Scope, Visible
from store.errors import BadInput, Conflict, NotFound
from store.packing import pack, unpack
from store.store import Store

TOPICS_FILE = "topics.toml"


def report(exhibit: Exhibit, scope: Scope) -> Report:
    """Over the documents in the scope that are ready."""
    topics = Topics.read(exhibit.settings.home / TOPICS_FILE)
    ready = [each for each in exhibit.store.documents.find(scope) if each.status == "ready"]
    return summarise(sum((_gap(exhibit.store, document, topics) for document in ready), Gap()))


def document_report(exhibit: Exhibit, document_id: str, visible: Visible = None) -> Report:
    return report(exhibit, Scope(documents=[_ready(exhibit, document_id, visible).id]))


def export(exhibit: Exhibit, document_id: str, visible: Visible = None) -> Iterator[str]:
    """Refuses at once, and not when the first piece is asked for."""
    store, document = exhibit.store, _ready(exhibit, document_id, visible)
    corrections = store.elements.corrections(document.id)
    hidden = {element_id for element_id, each in corrections.items() if each.hidden}
    elements = (element for element in store.elements.of(document.id) if element.id not in hidden)
    pages = store.pages.of(document.id)
    return enriched_markdown(document, pages, elements, _described(store, document))


def _ready(exhibit: Exhibit, document_id: str, visible: Visible) -> Document:
    document = exhibit.store.documents.get(document_id, visible)
    if document.status != "ready":
        raise Conflict(
            f"{document.name} has not been read: its status is {document.status}.",
            "Wait until it is ready, or retry it if it failed.",
        )
    return document


def _described(store: Store, document: Document) -> dict[str, Described]:
    version = store.versions.active()
    indexed = version and store.versions.indexed(version.id, document.id).get(document.id)
    if not (indexed and indexed.config.model):
        return {}
    elements = list(store.elements.of(document.id, kinds=["table", "figure"], decoration=False))
    return model_descriptions(store, elements, indexed.config)


def count_ahead(document_id: str) -> None:
    """A worker's task at the end of a job, so that no report waits for the counting."""
    exhibit = worker_exhibit()
    with suppress(BadInput):  # a faulty topics file is the report's to name
        topics = Topics.read(exhibit.settings.home / TOPICS_FILE)
        _gap(exhibit.store, exhibit.store.documents.get(document_id), topics)


def _gap(store: Store, document: Document, topics: Topics) -> Gap:
    """Cached, since counting reads every word of the document."""
    described = _described(store, document)
    try:
        revision = store.documents.source(document.id).revision
    except NotFound:  # deleted meanwhile
        return Gap()
    inputs = document.id, revision, sorted(described.items()), topics.keywords
    key = hashlib.sha256(f"gap/{inputs!r}".encode()).hexdigest()
    if packed := store.cache.get([key]).get(key):
        gap = unpack(Gap, packed)
    else:
        gap = measure_gap(store.elements.of(document.id), described, topics)
        with suppress(Conflict):  # deleted meanwhile
            store.cache.put(document.id, {key: pack(gap)})
    return gap + Gap(pages=Counter({str(name): n for name, n in document.outcomes.items()}))
