"""Makes the facts that an upgrade left missing or stale, so that no question waits for them."""

from app.exhibit import Exhibit, worker_exhibit
from app.jobs.steps import Steps
from facts.building import refresh_facts, stale_documents
from store.documents import Scope
from store.sql.jobs import Job, new_job

AT_ONCE = 1


def run(exhibit: Exhibit, job: Job, steps: Steps) -> None:
    """It records no steps: what is left to do is whatever is still stale."""
    stale = stale_documents(exhibit.store, Scope())
    for done, document_id in enumerate(stale, 1):
        steps.check()
        exhibit.workers.run(build_facts, document_id)
        exhibit.store.jobs.update(job.id, done=done, total=len(stale))


def queue_if_stale(exhibit: Exhibit) -> None:
    if not exhibit.store.jobs.open("facts") and stale_documents(exhibit.store, Scope()):
        exhibit.store.jobs.add(new_job("facts"))


def build_facts(document_id: str) -> None:
    """Runs in a worker."""
    refresh_facts(worker_exhibit().store, Scope(documents=[document_id]))
