"""Watching jobs, and cancelling them."""

from app.exhibit import Exhibit
from app.jobs.membership import jobs_lock
from store.documents import Visible
from store.sql.jobs import Job


def get_job(exhibit: Exhibit, job_id: str, visible: Visible = None) -> Job:
    return exhibit.store.jobs.get(job_id, visible)


def open_jobs(exhibit: Exhibit, kind: str | None = None) -> list[Job]:
    """Oldest first."""
    return exhibit.store.jobs.open(kind)


def under_way(exhibit: Exhibit, visible: Visible, limit: int) -> list[Job]:
    """Those that are running, and then the head of the queue."""
    return exhibit.store.jobs.under_way(visible, limit)


def queue_depth(exhibit: Exhibit) -> int:
    return exhibit.store.jobs.depth()


def require_running_worker(exhibit: Exhibit) -> None:
    """Raises if the process that runs the jobs is suspended. On PostgreSQL others take over."""
    jobs_lock(exhibit.settings).require_running_holder()


def cancel_job(exhibit: Exhibit, job_id: str, visible: Visible = None) -> Job:
    """It stops at its next step. A document that was not yet searchable is cancelled with it."""
    store = exhibit.store
    job = store.jobs.get(job_id, visible)
    if job.kind == "ingest":
        store.documents.end_ingest(job, "cancelled")
    else:
        store.jobs.update(job_id, status="cancelled", error=None)
    return store.jobs.get(job_id)
