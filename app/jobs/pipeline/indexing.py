"""A document goes into a version of the index: descriptions, vectors, points."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from app.exhibit import Exhibit, worker_exhibit
from app.jobs.pipeline.page_vectors import with_page_vectors
from app.use_cases.index_versions import config_for_new, model_key, writable_version
from ingest.descriptions import parts_of
from language.text import clean
from prompts.loader import PromptFailed, Prompts
from retrieval.embedder import Vectors, embed, vector_key
from retrieval.index.engine import IndexPoint
from retrieval.points import Part, page_points
from store.described import Described
from store.documents import Document
from store.elements import Element
from store.packing import unpack
from store.sql.elements import Correction
from store.store import Store
from store.versions import DescriptionConfig, Indexed, Version

PAGES_A_TASK = 8


def batches(page_count: int, size: int) -> list[range]:
    return [range(at, min(at + size, page_count + 1)) for at in range(1, page_count + 1, size)]


def index_document(
    exhibit: Exhibit, version: Version, document_id: str, config: DescriptionConfig
) -> None:
    """Calls no model: it uses the model's descriptions that are stored, and templates otherwise."""
    document = exhibit.store.documents.get(document_id)
    revision = exhibit.store.documents.source(document_id).revision
    kept: list[int] = []
    try:
        prepared = _prepared(exhibit, version, document, config)
        if version.page_model:
            prepared = with_page_vectors(exhibit.store, version, prepared)
        for points in prepared:
            exhibit.engine.upsert(version.index_name, points)
            kept += [point.id for point in points]
        exhibit.engine.delete(version.index_name, document_id, keep=kept)
        indexed = Indexed(config, len(kept), revision)
        exhibit.store.versions.mark_indexed(version.id, document_id, indexed)
    except Exception:
        if not exhibit.store.documents.exists(document_id):  # deleted while points went in
            exhibit.engine.delete(version.index_name, document_id)
        raise


def index_in_active(exhibit: Exhibit, document_id: str) -> Version:
    """By the config that the document already has there, if it has one."""
    version = writable_version(exhibit)
    indexed = exhibit.store.versions.indexed(version.id, document_id).get(document_id)
    config = indexed.config if indexed else config_for_new(exhibit, version)
    index_document(exhibit, version, document_id, config)
    return version


def index_after_change(exhibit: Exhibit, document_id: str) -> None:
    while index_in_active(exhibit, document_id) != exhibit.store.versions.active():
        pass  # a re-index switched versions meanwhile


def _prepared(
    exhibit: Exhibit, version: Version, document: Document, config: DescriptionConfig
) -> Iterator[list[IndexPoint]]:
    """Only a few tasks run ahead, so that memory does not grow with the document."""
    ahead: deque[Future[list[IndexPoint]]] = deque()
    for pages in batches(document.page_count, PAGES_A_TASK):
        ahead.append(exhibit.workers.submit(_points, version, document, config, pages))
        if len(ahead) > 2 * exhibit.settings.workers:
            yield exhibit.workers.result(ahead.popleft())
    yield from map(exhibit.workers.result, ahead)


def described_parts(
    store: Store, elements: Sequence[Element], config: DescriptionConfig
) -> list[Part]:
    """The parts of one document's elements. An analyst's word wins, then a model's."""
    if not elements:
        return []
    corrections = store.elements.corrections(elements[0].document_id)
    by_model = model_descriptions(store, elements, config)
    prompts = Prompts(config.prompts)
    parts = []
    for element in elements:
        first, *rest = _parts(element, prompts)
        described = by_model.get(element.id, Described("fallback"))
        corrected = corrections.get(element.id, Correction()).description
        description = replace(
            first.description, reason=described.reason or first.description.reason
        )
        if corrected:
            description = replace(description, text=clean(corrected), source="analyst", reason="")
        elif described.outcome == "irrelevant":
            continue
        elif described.text:
            text = clean(f"{described.text} {description.text}")
            description = replace(description, text=text, source="model")
        parts += [replace(first, description=description), *rest]
    return parts


def _parts(element: Element, prompts: Prompts) -> list[Part]:
    """An edited template that fails on this element gives way to the shipped one, and says so."""
    try:
        return parts_of(element, prompts)
    except PromptFailed as error:
        parts = parts_of(element, Prompts())
        return [replace(p, description=replace(p.description, reason=str(error))) for p in parts]


def model_descriptions(
    store: Store, elements: Sequence[Element], config: DescriptionConfig
) -> dict[str, Described]:
    found: dict[str, bytes] = {}
    for kind in {element.kind for element in elements if config.model} - {"text"}:
        ids = [element.id for element in elements if element.kind == kind]
        found |= store.descriptions.by_model(ids, model_key(config, kind))
    return {element_id: unpack(Described, packed) for element_id, packed in found.items()}


def _points(
    version: Version, document: Document, config: DescriptionConfig, pages: range
) -> list[IndexPoint]:
    store = worker_exhibit().store
    elements = list(store.elements.of(document.id, pages, decoration=False))
    parts = [part for part in described_parts(store, elements, config) if part.page in pages]
    vectors = _vectors(store, version, document.id, [p.description.text for p in parts])
    store.descriptions.put(version.id, [part.description for part in parts])
    points = []
    for page in store.pages.of(document.id, pages):
        here = [at for at, part in enumerate(parts) if part.page == page.number]
        points += page_points(
            document, page, [parts[at] for at in here], [vectors[at] for at in here]
        )
    return points


def _vectors(store: Store, version: Version, document_id: str, texts: list[str]) -> list[Vectors]:
    keys = [vector_key(version.embedder, version.dimension, text) for text in texts]
    known = store.cache.get(keys)
    new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    if new:
        made = embed(version.embedder, list(new.values()))
        known |= {
            key: vector.astype("<f4").tobytes() for key, vector in zip(new, made, strict=True)
        }
    store.cache.put(document_id, known)
    return [np.frombuffer(known[key], "<f4") for key in keys]
