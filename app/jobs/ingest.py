"""Ingest: read the pages in batches, assemble the elements, index them."""

from app.exhibit import Exhibit
from app.jobs.facts import build_facts
from app.jobs.pipeline.assembling import assemble
from app.jobs.pipeline.indexing import batches, index_in_active
from app.jobs.pipeline.reading import read_pages
from app.jobs.steps import Steps
from app.use_cases.reporting import count_ahead
from store.elements import Page
from store.errors import BadInput
from store.sql.jobs import Job, new_job

AT_ONCE = 3  # so that one document's pages fill the cores while another is assembled
PAGES_A_WORKER = 8
FAILED_PAGES_NAMED = 10


def run(exhibit: Exhibit, job: Job, steps: Steps) -> None:
    document_id = job.subject
    size = steps.run(_begin, exhibit, job)
    for pages in batches(job.total, size):
        steps.run(read_pages, exhibit, document_id, pages, job.arguments.get("again"))
        steps.progress(pages[-1], job.total)
    steps.run(assemble_pages, exhibit, document_id)
    steps.run(publish, exhibit, job, steps)


def failed(exhibit: Exhibit, job: Job, why: str) -> None:
    exhibit.store.documents.end_ingest(job, "failed", why)


def _begin(exhibit: Exhibit, job: Job) -> int:
    """Gives the size of a batch, which a job must keep even if it resumes on other cores."""
    exhibit.store.documents.begin_ingest(job)
    return PAGES_A_WORKER * exhibit.settings.workers


def assemble_pages(exhibit: Exhibit, document_id: str) -> None:
    pages = exhibit.store.pages.of(document_id)
    if all(page.outcome == "failed" for page in pages):
        raise BadInput(f"No page could be read. Page 1: {pages[0].reason}")
    exhibit.workers.run(assemble, document_id)
    exhibit.workers.run(build_facts, document_id)
    exhibit.workers.run(count_ahead, document_id)


def publish(exhibit: Exhibit, job: Job, steps: Steps) -> None:
    store, document_id = exhibit.store, job.subject
    warning = _unread(store.pages.of(document_id))
    while True:  # a re-index may switch versions meanwhile
        version = index_in_active(exhibit, document_id)
        store.elements.drop_retired(document_id)
        if store.documents.publish(job, version.id, warning):
            break
        steps.check()
    if exhibit.model:
        store.jobs.add(new_job("describe", document_id, job.collection))
    if not store.jobs.open("optimise") and exhibit.engine.needs_optimising(version.index_name):
        store.jobs.add(new_job("optimise"))


def _unread(pages: list[Page]) -> str | None:
    numbers = [str(page.number) for page in pages if page.outcome == "failed"]
    if not numbers:
        return None
    named = ", ".join(numbers[:FAILED_PAGES_NAMED]) + ", …" * (len(numbers) > FAILED_PAGES_NAMED)
    return f"{len(numbers)} of {len(pages)} pages could not be read ({named})."
