"""Makes the facts that an upgrade left missing or stale, so that no question waits for them."""

from app.exhibit import Exhibit, worker_exhibit
from app.jobs.steps import Steps
from facts.building import refresh_facts, stale_documents
from store.documents import Scope
from store.sql.jobs import Job, new_job

AT_ONCE = 1


def run(exhibit: Exhibit, job: Job, steps: Steps) -> None:
    steps.run(_build_stale, exhibit, steps)


def _build_stale(exhibit: Exhibit, steps: Steps) -> None:
    """One step will do: what is left after an interruption is whatever is still stale."""
    stale = stale_documents(exhibit.store, Scope())
    for done, document_id in enumerate(stale, 1):
        exhibit.workers.run(build_facts, document_id)
        steps.progress(done, len(stale))


def queue_if_stale(exhibit: Exhibit) -> None:
    if not exhibit.store.jobs.open("facts") and stale_documents(exhibit.store, Scope()):
        exhibit.store.jobs.add(new_job("facts"))


def build_facts(document_id: str) -> None:
    """Runs in a worker."""
    refresh_facts(worker_exhibit().store, Scope(documents=[document_id]))
