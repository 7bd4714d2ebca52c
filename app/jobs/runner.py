"""Runs jobs, and cleans up beside them.

What a process leaves unfinished when it exits or dies is taken over by another: see `membership`.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import TracebackType
from typing import Self

from dbos import DBOS

from app.exhibit import Exhibit
from app.jobs.facts import queue_if_stale
from app.jobs.membership import membership_of
from app.jobs.queues import Queues, handler
from app.jobs.steps import Cancelled, Steps, patiently
from app.operations.cleanup import Cleanup
from app.use_cases.rereading import BackgroundRereader
from app.workers import WorkerLost
from store.documents import Status
from store.errors import ExhibitError, NotFound
from store.sql.jobs import Job

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
RESCUE_SECONDS = 2
REREAD_SECONDS = 2
CLEANUP_SECONDS = 15
FACTS_SECONDS = 600
STOP_SECONDS = 10
PAUSE_AFTER_FAULT_SECONDS = 2
MAX_RECOVERIES = 30

_running: list["Runner"] = []  # DBOS is one to a process, and so is this


@DBOS.workflow(name="job", max_recovery_attempts=MAX_RECOVERIES)
def _workflow(job_id: str) -> None:
    _running[-1].execute(job_id)


class Runner:
    def __init__(self, exhibit: Exhibit, rereads: bool = False) -> None:
        """`rereads` is for a process that stays: it reads stale documents again when it is idle."""
        self._rereader = (
            BackgroundRereader(exhibit) if rereads and exhibit.settings.reread else None
        )
        self._exhibit = exhibit
        self._membership = membership_of(exhibit) if exhibit.settings.run_jobs else None
        self._stopping = threading.Event()
        self._threads = [
            threading.Thread(target=self._serve, name="jobs", daemon=True),
            threading.Thread(target=self._clean_up, name="cleanup", daemon=True),
        ]
        self._queues: Queues | None = None
        self._executing: set[str] = set()
        self._due: dict[str, float] = {}

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self._stopping.set()
        self._exhibit.job_queued.set()
        deadline = time.monotonic() + STOP_SECONDS  # they may wait for a database that is away
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))
        self._exhibit.workers.close()
        if self._queues:
            self._queues.close()
            _running.remove(self)
        if self._membership:
            self._membership.leave()

    def execute(self, job_id: str) -> None:
        self._executing.add(job_id)
        try:
            job = patiently(partial(self._exhibit.store.jobs.get, job_id), self._stopping)
            if job.is_open:
                fields = {"job": job.id, "kind": job.kind, "subject": job.subject}
                log.info("job started", extra={"fields": fields})
                log.info("job ended", extra={"fields": {**fields, "status": self._execute(job)}})
        finally:
            self._executing.discard(job_id)

    def _execute(self, job: Job) -> Status:
        steps, jobs = Steps(self._exhibit, job, self._stopping), self._exhibit.store.jobs
        try:
            steps.patiently(lambda: jobs.update(job.id, status="processing", error=None))
            result = handler(job.kind).run(self._exhibit, job, steps) or {}
            steps.patiently(lambda: jobs.update(job.id, status="ready", result=result))
        except Cancelled:
            pass
        except Exception as error:
            steps.patiently(partial(self._fail, job, error))
        return steps.patiently(lambda: jobs.get(job.id).status)

    def _fail(self, job: Job, error: Exception) -> None:
        jobs = self._exhibit.store.jobs
        if not jobs.get(job.id).is_open:  # it tripped over its document's deletion
            return
        if isinstance(error, ExhibitError):
            why = str(error)
        elif isinstance(error, WorkerLost):
            why = f"A step failed twice: {error}. Check that there is enough memory."
        else:
            log.error("job %s failed", job.id, exc_info=error)
            why = f"Internal error: {error!r}"
        if failed := getattr(handler(job.kind), "failed", None):
            failed(self._exhibit, job, why)
        jobs.update(job.id, status="failed", error=why)

    def _give_up(self, job_id: str) -> None:
        with suppress(NotFound):
            error = ExhibitError("The job was interrupted too often.", "Start it again.")
            self._fail(self._exhibit.store.jobs.get(job_id), error)

    def _serve(self) -> None:
        while not self._stopping.is_set():
            self._exhibit.job_queued.clear()
            with self._outlasting_faults("jobs are"):
                if queues := self._queues or self._launch():
                    if self._is_due("rescue", RESCUE_SECONDS):
                        queues.rescue(self._executing)
                    if self._is_due("tidy", CLEANUP_SECONDS):
                        queues.tidy(self._give_up)
                    if self._is_due("facts", FACTS_SECONDS):
                        queue_if_stale(self._exhibit)
                    if self._rereader and self._is_due("reread", REREAD_SECONDS):
                        self._rereader.run()
                    queues.dispatch(self._stopping.is_set)
            self._exhibit.job_queued.wait(POLL_SECONDS)

    def _clean_up(self) -> None:
        """In a thread of its own, since rewriting a large index takes minutes."""
        cleanup = Cleanup(self._exhibit)
        while not self._stopping.wait(POLL_SECONDS):
            if (self._queues or not self._membership) and self._is_due("cleanup", CLEANUP_SECONDS):
                with self._outlasting_faults("cleanup is"):
                    cleanup.run(jobs_are_idle=bool(self._queues and self._queues.are_idle()))

    @contextmanager
    def _outlasting_faults(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self._stopping.is_set():
                log.warning("%s held up: %s", what, str(error).partition("\n")[0])
            self._stopping.wait(PAUSE_AFTER_FAULT_SECONDS)

    def _is_due(self, chore: str, every_seconds: float) -> bool:
        is_due = time.monotonic() >= self._due.get(chore, 0)
        if is_due:
            self._due[chore] = time.monotonic() + every_seconds
        return is_due

    def _launch(self) -> Queues | None:
        if not (self._membership and self._membership.join()):
            return None
        _running.append(self)  # first, since DBOS resumes jobs as it launches
        try:
            self._queues = Queues(self._exhibit, self._membership, _workflow)
        except Exception:
            _running.remove(self)
            raise
        log.info("taking jobs", extra={"fields": {"worker": self._membership.name}})
        return self._queues
