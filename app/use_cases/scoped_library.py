"""The documents that one question is put to, as answering sees them."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from app.exhibit import Exhibit
from app.use_cases.searching import search
from facts.building import refresh_facts
from generation.evidence import Evidence
from language.companies import name_words, openings
from language.glossary import Glossary
from retrieval.embedder import DEFAULT_EMBEDDER, embed
from retrieval.search import Hit, Search
from retrieval.steering import spelled_out
from store.documents import Document, Scope
from store.elements import Kind
from store.versions import Version

VECTORS_KEPT = 30_000


@dataclass
class ScopedLibrary:
    exhibit: Exhibit
    scope: Scope
    version: Version | None
    kinds: Sequence[Kind] | None = None  # of elements, if not all
    seconds: float = 0.0  # spent in search
    read: dict[str, Evidence] = field(default_factory=dict)  # all that any search gave
    hits: dict[str, Hit] = field(default_factory=dict)  # the same, with each one's copies
    opened: dict[str, Document] = field(default_factory=dict)  # at a page, however bare

    @cached_property
    def glossary(self) -> Glossary:
        return self.exhibit.searcher.glossary()

    def spelled_out(self, question: str) -> str:
        return spelled_out(self.exhibit.store.hits, question, self.scope, self.glossary)

    def companies(self, question: str | None) -> dict[str, list[str]]:
        store, scope = self.exhibit.store, self.scope
        if question is not None:
            issuers = store.hits.issuers(*openings(question), scope)
            scope = Scope(documents=[each.document_id for each in issuers])
        spellings: dict[tuple[str, ...], str] = {}
        reports: dict[str, list[str]] = {}
        for document in store.documents.find(scope) if scope.documents != [] else []:
            if document.status == "ready" and (company := document.metadata.get("company")):
                name = spellings.setdefault(name_words(company), company)
                reports.setdefault(name, []).append(document.id)
        return reports

    def search(
        self,
        words: str,
        documents: Sequence[str] | None,
        limit: int,
        kinds: Sequence[Kind] | None = None,
    ) -> list[Evidence]:
        started = time.perf_counter()
        kinds = self._allowed(kinds)
        scope = self.scope if documents is None else replace(self.scope, documents=list(documents))
        hits = search(self.exhibit, Search(words, scope, kinds, limit), self.version)
        evidence = resolve(self.exhibit, hits)
        self.hits |= {hit.element_id: hit for hit in hits}
        self.read |= {each.element.id: each for each in evidence}
        self.seconds += time.perf_counter() - started
        return evidence

    def documents(self) -> list[Document]:
        return [d for d in self.exhibit.store.documents.find(self.scope) if d.status == "ready"]

    def elements(
        self, document: Document, pages: range, kinds: Sequence[Kind] | None, limit: int
    ) -> list[Evidence]:
        kinds = self._allowed(kinds)
        ids = self.exhibit.store.elements.ids(document.id, pages, kinds)[:limit]
        evidence = with_facts(self.exhibit, dict.fromkeys(ids, document.id))
        self.read |= {each.element.id: each for each in evidence}
        self.opened[document.id] = document
        return evidence

    @property
    def sources(self) -> dict[str, Document]:
        """The documents that anything was taken from."""
        return self.opened | {each.document.id: each.document for each in self.read.values()}

    def description(self, evidence: Evidence) -> str:
        corrections = self.exhibit.store.elements.corrections(evidence.document.id)
        correction = corrections.get(evidence.element.id)
        return (correction and correction.description) or ""

    def embed(self, text: str) -> NDArray[np.float32]:
        return _vector(text)

    def _allowed(self, kinds: Sequence[Kind] | None) -> Sequence[Kind] | None:
        if self.kinds is None:
            return kinds
        return [kind for kind in self.kinds if kinds is None or kind in kinds]


def resolve(exhibit: Exhibit, hits: Sequence[Hit]) -> list[Evidence]:
    scores = {hit.element_id: hit.score for hit in hits}
    found = with_facts(exhibit, {hit.element_id: hit.locations[0].document_id for hit in hits})
    return [replace(each, score=scores[each.element.id]) for each in found]


def with_facts(exhibit: Exhibit, owners: Mapping[str, str]) -> list[Evidence]:
    """From the ids of elements, each with its document's. Stale facts are made again first."""
    store, kept = exhibit.store, exhibit.recent_evidence
    scope = Scope(documents=list(set(owners.values())))
    documents = {document.id: document for document in store.documents.find(scope)}
    made_from = refresh_facts(store, scope)
    keys = {
        each: (each, made_from.get(owner)) for each, owner in owners.items() if owner in documents
    }
    with exhibit.recent_evidence_lock:
        found = {each: kept[key] for each, key in keys.items() if key in kept}
    if missing := [each for each in keys if each not in found]:
        facts = store.facts.of(missing)
        for element in store.elements.by_ids(missing):
            document = documents[element.document_id]
            found[element.id] = Evidence(element, document, facts=facts.get(element.id, ()))
        with exhibit.recent_evidence_lock:
            kept.update({keys[each]: found[each] for each in missing if each in found})
    return [
        replace(found[each], document=documents[owners[each]]) for each in keys if each in found
    ]


@lru_cache(maxsize=VECTORS_KEPT)
def _vector(text: str) -> NDArray[np.float32]:
    vector: NDArray[np.float32] = embed(DEFAULT_EMBEDDER, [text])[0]
    return vector
