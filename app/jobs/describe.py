"""After ingest, a vision model describes a document that is already searchable."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from app.exhibit import Exhibit
from app.jobs.pipeline.describing import cached_ask, describe_document
from app.jobs.pipeline.indexing import batches, index_document
from app.jobs.steps import Steps
from app.use_cases.index_versions import config_for_new, require_model, writable_version
from app.use_cases.prompting import current_prompts
from app.use_cases.reporting import count_ahead
from ingest.metadata.evidence import FIRST_PAGES
from ingest.profile import infer_profile
from store.elements import Element
from store.sql.jobs import Job
from store.versions import DescriptionConfig

AT_ONCE = 2
PAGES_A_STEP = 16


def run(exhibit: Exhibit, job: Job, steps: Steps) -> None:
    document_id = job.subject
    page_count = steps.run(_page_count, exhibit, document_id)
    for pages in batches(page_count, PAGES_A_STEP):
        steps.run(_describe, exhibit, document_id, pages, steps)
        steps.progress(pages[-1], page_count)
    steps.run(_index, exhibit, document_id)
    steps.run(_profile, exhibit, document_id)


def _page_count(exhibit: Exhibit, document_id: str) -> int:
    return exhibit.store.documents.get(document_id).page_count


def _config(exhibit: Exhibit, document_id: str) -> DescriptionConfig:
    """The document's own prompts, with the model that is set now."""
    require_model(exhibit)
    version = writable_version(exhibit)
    indexed = exhibit.store.versions.indexed(version.id, document_id).get(document_id)
    return DescriptionConfig(
        (indexed or version).config.prompts, config_for_new(exhibit, version).model
    )


def _describe(exhibit: Exhibit, document_id: str, pages: range, steps: Steps) -> None:
    @contextmanager
    def unless_cancelled(_: Element) -> Iterator[None]:
        steps.check()
        yield

    describe_document(exhibit, document_id, _config(exhibit, document_id), unless_cancelled, pages)


def _index(exhibit: Exhibit, document_id: str) -> None:
    index_document(exhibit, writable_version(exhibit), document_id, _config(exhibit, document_id))
    exhibit.workers.run(count_ahead, document_id)


def _profile(exhibit: Exhibit, document_id: str) -> None:
    require_model(exhibit)
    opening = list(exhibit.store.elements.of(document_id, range(1, FIRST_PAGES + 1)))
    inferring = infer_profile(opening, current_prompts(exhibit), cached_ask(exhibit, document_id))
    profile = exhibit.model_calls.submit(asyncio.run, inferring).result()
    exhibit.store.documents.set_metadata(document_id, inferred=profile)
