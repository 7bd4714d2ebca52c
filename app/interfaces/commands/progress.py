"""Waiting for jobs, with progress on standard error."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from app.interfaces.commands.common import complain

if TYPE_CHECKING:
    from app.exhibit import Exhibit
    from store.sql.jobs import Job

POLL_SECONDS = 0.2
LOG_SECONDS = 10
NO_WORKER_SECONDS = 120


def follow(exhibit: Exhibit, job_ids: Sequence[str], what: str, patience: float = 120) -> list[Job]:
    """Until each has ended, or no job has run unhindered for `patience` seconds.

    Some process must be running jobs: hold a `Runner`, which steps in if no server does.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from app.use_cases.job_queue import get_job, open_jobs, require_running_worker

    console = Console(stderr=True)
    jobs = {job_id: get_job(exhibit, job_id) for job_id in job_ids}
    told: set[str] = set()
    moving_at = logged_at = time.monotonic()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        bar = progress.add_task(what)
        while waiting := [job.id for job in jobs.values() if job.is_open]:
            time.sleep(POLL_SECONDS * (1 + len(waiting) / 200))
            require_running_worker(exhibit)
            still_open = {job.id: job for job in open_jobs(exhibit)}
            jobs |= {each: still_open.get(each) or get_job(exhibit, each) for each in waiting}
            done, total = (sum(getattr(j, n) for j in jobs.values()) for n in ("done", "total"))
            progress.update(bar, completed=done, total=total or None)
            now = time.monotonic()
            if not console.is_terminal and now - logged_at > LOG_SECONDS:
                complain(f"{what}: {done} of {total}")
                logged_at = now
            running = [job for job in jobs.values() if job.status == "processing"]
            for error in {job.error for job in running if job.error} - told:
                complain(error)
                told.add(error)
            ahead = running or [job for job in still_open.values() if job.status == "processing"]
            if not all(job.error for job in ahead):
                moving_at = now
            elif now - moving_at > (patience if running else NO_WORKER_SECONDS):
                complain("The work is kept, and goes on when `exhibit serve` or this runs again.")
                break
    return list(jobs.values())
