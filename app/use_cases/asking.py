"""A question becomes a stored, cited answer."""

import asyncio
import time
import uuid
from dataclasses import dataclass, replace
from functools import partial

from app.exhibit import Exhibit, worker_exhibit
from app.use_cases.index_versions import active_version
from app.use_cases.prompting import current_prompts
from app.use_cases.scoped_library import ScopedLibrary
from app.use_cases.searching import check_query
from app.use_cases.viewing import page_image
from app.workers import WorkerLost
from generation.conversation import Conversation, OnStep
from generation.declining import Searched
from generation.evidence import Evidence, Pixels
from generation.fitted.models import shipped_models
from generation.follow_ups import standing_alone
from generation.from_facts import answer_from_facts
from generation.gathering import Gathered, gather, read_in
from ingest.limits import PAGE_SECONDS
from language.text import clean
from store.answers import Answer
from store.documents import Scope
from store.elements import Location, Word
from store.errors import Conflict, Damaged, NotFound

DOCUMENTS_NAMED = 3
NO_DOCUMENTS = "Add some, or check the collection, tags and document ids that were given."
# A questionnaire asks every report everything, so far more of its questions have no answer.
SURE_OF_A_CELL = 0.87


@dataclass(frozen=True)
class Retrieved:
    """The first half of an answer, which can be shown while the second is made."""

    asked: str
    question: str  # which stands alone, where what was asked is a follow-up
    library: ScopedLibrary
    gathered: Gathered
    follows: Answer | None = None

    @property
    def evidence(self) -> list[Evidence]:
        return self.gathered.evidence


async def ask(
    exhibit: Exhibit,
    question: str,
    scope: Scope,
    listed: bool = True,
    follows: Answer | None = None,
    for_a_cell: bool = False,
) -> Answer:
    """`listed` puts it among the earlier questions. `for_a_cell` is as for `read`."""
    retrieved = await asyncio.to_thread(retrieve, exhibit, question, scope, follows)
    return await conclude(exhibit, retrieved, listed, for_a_cell=for_a_cell)


def retrieve(
    exhibit: Exhibit, asked: str, scope: Scope, follows: Answer | None = None
) -> Retrieved:
    check_query(asked)
    library, question = ScopedLibrary(exhibit, scope, active_version(exhibit)), clean(asked)
    if follows:
        library, question = _following(follows, question, library)
    gathered = gather(question, library, shipped_models())
    return Retrieved(clean(asked), question, library, gathered, follows)


async def read(
    exhibit: Exhibit, retrieved: Retrieved, on_step: OnStep | None = None, for_a_cell: bool = False
) -> Answer:
    """The answer, not stored. `for_a_cell` asks more of the facts, but spares the model."""
    library, searching = retrieved.library, retrieved.library.seconds
    searched = await asyncio.to_thread(_searched, exhibit, retrieved)
    model = exhibit.model if retrieved.evidence else None
    answer = None
    if for_a_cell or not model:
        answer = await asyncio.to_thread(_from_facts, retrieved, searched, for_a_cell)
    if model and not (answer and answer.status == "answered"):
        prompts = await asyncio.to_thread(current_prompts, exhibit)
        asked = retrieved.question, retrieved.evidence, prompts
        others = answer.alternatives if answer else []
        answer = await Conversation(*asked, model, pixels(exhibit), library, on_step).answer(
            searched
        )
        answer.alternatives = [] if answer.status == "answered" else others
    assert answer
    scope = library.scope
    answer.question, answer.documents, answer.tags = (
        retrieved.asked,
        scope.documents,
        scope.metadata,
    )
    if scope.documents is None and scope.collections is not None:
        answer.collections = list(scope.collections)
    if not retrieved.evidence and not await asyncio.to_thread(exhibit.store.documents.count, scope):
        answer.reason = NO_DOCUMENTS  # which must not pass for a report's silence
        answer.text = f"{answer.text} {NO_DOCUMENTS}"
    if retrieved.follows:
        answer.follows, answer.read_as = retrieved.follows.id, retrieved.question
    answer.index_version = library.version.id if library.version else 0
    answer.seconds = {"search": searching, **answer.seconds}
    for stage, seconds in answer.seconds.items():
        exhibit.store.metrics.took(f"ask.{stage}", seconds)
    return answer


async def conclude(
    exhibit: Exhibit,
    retrieved: Retrieved,
    listed: bool = True,
    on_step: OnStep | None = None,
    for_a_cell: bool = False,
) -> Answer:
    """If a document is deleted while it is being read, the question is put again without it."""
    while True:
        try:
            answer = await read(exhibit, retrieved, on_step, for_a_cell)
            answer.id = uuid.uuid4().hex
            await asyncio.to_thread(_keep, exhibit, answer, retrieved.library, listed)
            return answer
        except (Conflict, NotFound, Damaged):
            sources = list(retrieved.library.sources)
            count = exhibit.store.documents.count
            if await asyncio.to_thread(count, Scope(documents=sources)) == len(sources):
                raise
        again = retrieved.asked, retrieved.library.scope, retrieved.follows
        retrieved = await asyncio.to_thread(retrieve, exhibit, *again)


def _following(earlier: Answer, asked: str, library: ScopedLibrary) -> tuple[ScopedLibrary, str]:
    """It stays with the earlier one's documents, unless it names a company or documents itself."""
    models = shipped_models()
    follow_up = read_in(asked, library, models)[0]
    before = read_in(earlier.read_as or earlier.question, library, models)[0]
    if not follow_up.companies and library.scope.documents is None:
        tags = library.scope.metadata or earlier.tags
        scope = replace(library.scope, documents=earlier.documents, metadata=tags)
        library = replace(library, scope=scope)
    return library, standing_alone(follow_up, before, models.computed)


def _from_facts(retrieved: Retrieved, searched: Searched, for_a_cell: bool) -> Answer:
    started, library = time.perf_counter(), retrieved.library
    least = SURE_OF_A_CELL if for_a_cell else 0.0
    answer = answer_from_facts(retrieved.gathered, library, searched, shipped_models(), least)
    answer.context = list(library.read)
    answer.seconds["look_up"] = time.perf_counter() - started
    return answer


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
    """It names only documents that gave evidence, whose names go from it when they do."""
    scope, documents = retrieved.library.scope, exhibit.store.documents
    everything = coverage = documents.coverage(scope)
    if reports := retrieved.gathered.reports:
        coverage = documents.coverage(replace(scope, documents=reports))
    names = dict.fromkeys(each.document.name for each in retrieved.evidence)
    return Searched(
        documents=coverage.ready,
        pages=coverage.pages,
        unreadable_pages=coverage.unreadable_pages,
        partial_pages=coverage.partial_pages,
        names=list(names)[:DOCUMENTS_NAMED],
        pending=everything.pending,  # whose they are is not known yet
    )


def _keep(exhibit: Exhibit, answer: Answer, library: ScopedLibrary, listed: bool) -> None:
    sources = {each.id: each.collection for each in library.sources.values()}
    searched = {*exhibit.store.documents.collections(library.scope), *sources.values()}
    exhibit.store.answers.add(answer, sources, searched or library.scope.collections or (), listed)
