"""A question becomes a stored, cited answer."""

import asyncio
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from app.exhibit import Exhibit, worker_exhibit
from app.use_cases.index_versions import active_version
from app.use_cases.prompting import current_prompts
from app.use_cases.searching import search
from app.use_cases.viewing import page_image
from app.workers import WorkerLost
from facts.building import refresh_facts
from generation.answering import answer_question
from generation.declining import Searched
from generation.evidence import Evidence, Pixels
from ingest.limits import PAGE_SECONDS
from language.text import clean
from retrieval.search import Hit, Search
from store.answers import Answer
from store.documents import Scope
from store.elements import Location, Word
from store.errors import Conflict, Damaged, NotFound

CANDIDATES = 20
DOCUMENTS_NAMED = 3


@dataclass(frozen=True)
class Retrieved:
    """The first half of an answer, which can be shown while the second is made."""

    question: str
    scope: Scope
    evidence: list[Evidence]
    index_version: int
    seconds: float


async def ask(exhibit: Exhibit, question: str, scope: Scope, listed: bool = True) -> Answer:
    """`listed` puts it among the earlier questions."""
    retrieved = await asyncio.to_thread(retrieve, exhibit, question, scope)
    return await conclude(exhibit, retrieved, listed)


def retrieve(exhibit: Exhibit, question: str, scope: Scope) -> Retrieved:
    start = time.perf_counter()
    version = active_version(exhibit)
    hits = search(exhibit, Search(question, scope, limit=CANDIDATES), version)
    evidence = resolve(exhibit, hits)
    seconds = time.perf_counter() - start
    return Retrieved(clean(question), scope, evidence, version.id if version else 0, seconds)


def resolve(exhibit: Exhibit, hits: Sequence[Hit]) -> list[Evidence]:
    by_id = {hit.element_id: hit for hit in hits}
    elements = exhibit.store.elements.by_ids(list(by_id))
    owners = Scope(documents=list({element.document_id for element in elements}))
    documents = {document.id: document for document in exhibit.store.documents.find(owners)}
    refresh_facts(exhibit.store, owners)
    facts = exhibit.store.facts.of(list(by_id))
    return [
        Evidence(each, documents[each.document_id], by_id[each.id].score, facts.get(each.id, ()))
        for each in elements
        if each.document_id in documents
    ]


async def read(exhibit: Exhibit, retrieved: Retrieved) -> Answer:
    """The answer, not stored."""
    searched, prompts = await asyncio.to_thread(
        lambda: (_searched(exhibit, retrieved), current_prompts(exhibit))
    )
    answer = await answer_question(
        retrieved.question, retrieved.evidence, searched, prompts, exhibit.model, pixels(exhibit)
    )
    answer.index_version = retrieved.index_version
    answer.seconds = {"search": retrieved.seconds, **answer.seconds}
    for stage, seconds in answer.seconds.items():
        exhibit.store.metrics.took(f"ask.{stage}", seconds)
    return answer


async def conclude(exhibit: Exhibit, retrieved: Retrieved, listed: bool = True) -> Answer:
    """If a document is deleted while it is being read, the question is put again without it."""
    while True:
        try:
            answer = await read(exhibit, retrieved)
            answer.id = uuid.uuid4().hex
            await asyncio.to_thread(_keep, exhibit, answer, retrieved, listed)
            return answer
        except (Conflict, NotFound, Damaged):
            sources = list({each.document.id for each in retrieved.evidence})
            count = exhibit.store.documents.count
            if await asyncio.to_thread(count, Scope(documents=sources)) == len(sources):
                raise
        retrieved = await asyncio.to_thread(retrieve, exhibit, retrieved.question, retrieved.scope)


def pixels(exhibit: Exhibit) -> Pixels:
    def reread(document_id: str, place: Location) -> list[Word]:
        try:
            return exhibit.interactive_workers.run(
                _reread, document_id, place, seconds=PAGE_SECONDS
            )
        except WorkerLost:
            return []

    return Pixels(partial(page_image, exhibit), reread)


def _reread(document_id: str, place: Location) -> list[Word]:
    from ingest.page import reread_region

    store = worker_exhibit().store
    return reread_region(store.blobs.path(store.documents.source(document_id).pdf), place)


def _searched(exhibit: Exhibit, retrieved: Retrieved) -> Searched:
    """It names only documents that gave evidence: the answer goes when one of those does."""
    coverage = exhibit.store.documents.coverage(retrieved.scope)
    names = dict.fromkeys(each.document.name for each in retrieved.evidence)
    return Searched(
        documents=coverage.ready,
        pages=coverage.pages,
        unreadable_pages=coverage.unreadable_pages,
        names=list(names)[:DOCUMENTS_NAMED],
        pending=coverage.pending,
    )


def _keep(exhibit: Exhibit, answer: Answer, retrieved: Retrieved, listed: bool) -> None:
    sources = {each.document.id: each.document.collection for each in retrieved.evidence}
    searched = {*exhibit.store.documents.collections(retrieved.scope), *sources.values()}
    exhibit.store.answers.add(
        answer, sources, searched or retrieved.scope.collections or (), listed
    )
