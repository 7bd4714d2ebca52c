"""Hands job rows to DBOS and runs them.

What a process leaves unfinished when it exits or dies is taken over by another: see `membership`.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from types import ModuleType, TracebackType
from typing import Self

from dbos import DBOS, SetWorkflowID, WorkflowStatus

from app.exhibit import Exhibit
from app.jobs.membership import membership_of
from app.jobs.steps import Cancelled, Steps
from app.operations.cleanup import Cleanup
from app.workers import WorkerLost
from store.documents import Status
from store.errors import ExhibitError, NotFound
from store.sql.jobs import Job

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
RESCUE_SECONDS = 2
CLEANUP_SECONDS = 15
STOP_SECONDS = 10
FORGOTTEN_AT_ONCE = 500
MAX_RECOVERIES = 30
# DBOS resumes only the jobs of its own version, so this stays the same across releases.
DBOS_VERSION = "exhibit"

_running: list["Runner"] = []  # DBOS is one to a process, and so is this


def _handler(kind: str) -> ModuleType:
    """It has `run(exhibit, job, steps)` and `AT_ONCE`, and may have `failed(exhibit, job, why)`."""
    return import_module(f"app.jobs.{kind}")


@DBOS.workflow(name="job", max_recovery_attempts=MAX_RECOVERIES)
def _workflow(job: Job) -> None:
    _running[-1].execute(job)


class Runner:
    def __init__(self, exhibit: Exhibit) -> None:
        self._exhibit = exhibit
        self._membership = membership_of(exhibit) if exhibit.settings.run_jobs else None
        self._cleanup = Cleanup(exhibit)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="jobs", daemon=True)
        self._queues: set[str] = set()
        self._launched = False
        self._executing: set[str] = set()
        self._stalled: set[str] = set()
        self._due: dict[str, float] = {}

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self._stopping.set()
        self._exhibit.job_queued.set()
        self._thread.join(STOP_SECONDS)  # DBOS may be waiting for a database that is away
        self._exhibit.workers.close()
        if self._launched:
            DBOS.destroy()
            _running.remove(self)
        if self._membership:
            self._membership.leave()

    def execute(self, job: Job) -> None:
        self._executing.add(job.id)
        fields = {"job": job.id, "kind": job.kind, "subject": job.subject}
        log.info("job started", extra={"fields": fields})
        try:
            log.info("job ended", extra={"fields": {**fields, "status": self._execute(job)}})
        finally:
            self._executing.discard(job.id)

    def _execute(self, job: Job) -> Status:
        steps, jobs = Steps(self._exhibit, job, self._stopping), self._exhibit.store.jobs
        try:
            steps.patiently(lambda: jobs.update(job.id, status="processing", error=None))
            result = _handler(job.kind).run(self._exhibit, job, steps) or {}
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
        if failed := getattr(_handler(job.kind), "failed", None):
            failed(self._exhibit, job, why)
        jobs.update(job.id, status="failed", error=why)

    def _serve(self) -> None:
        while not self._stopping.is_set():
            self._exhibit.job_queued.clear()
            try:
                if self._launched or self._launch():
                    self._dispatch()
                    self._every(RESCUE_SECONDS, self._rescue)
                    self._every(CLEANUP_SECONDS, self._tidy_queue)
                if self._launched or not self._membership:
                    self._every(CLEANUP_SECONDS, self._tidy_data)
            except Exception as error:
                log.warning("jobs are held up: %s", str(error).partition("\n")[0])
                self._stopping.wait(2)
            self._exhibit.job_queued.wait(POLL_SECONDS)

    def _every(self, seconds: float, chore: Callable[[], None]) -> None:
        if time.monotonic() >= self._due.get(chore.__name__, 0):
            self._due[chore.__name__] = time.monotonic() + seconds
            chore()

    def _launch(self) -> bool:
        if not (self._membership and self._membership.join()):
            return False
        database = self._exhibit.store.database
        own_file = database.url.set(database=str(self._exhibit.settings.home / "jobs.db"))
        url = own_file if database.is_sqlite else database.url
        _running.append(self)
        try:
            DBOS(
                config={
                    "name": "exhibit",
                    "system_database_url": url.render_as_string(hide_password=False),
                    "sys_db_pool_size": 5,
                    "db_engine_kwargs": {"connect_args": dict(database.connect_args)},
                    "executor_id": self._membership.name,
                    "application_version": DBOS_VERSION,
                    "log_level": "ERROR",
                    "enable_otlp": False,
                }
            )
            DBOS.launch()
        except Exception:
            DBOS.destroy()  # or it would take the next launch for a repeat
            _running.remove(self)
            raise
        self._launched = True
        log.info("taking jobs", extra={"fields": {"worker": self._membership.name}})
        return True

    def _dispatch(self) -> None:
        """The job's id is the workflow's, so a job that is handed over twice runs once."""
        jobs = self._exhibit.store.jobs
        for job in jobs.open(dispatched=False):
            if self._stopping.is_set():
                return
            if job.kind not in self._queues:
                DBOS.register_queue(job.kind, worker_concurrency=_handler(job.kind).AT_ONCE)
                self._queues.add(job.kind)
            with SetWorkflowID(job.id):
                DBOS.enqueue_workflow(job.kind, _workflow, job)
            jobs.update(job.id, dispatched=True)
        for kind in jobs.waiting_kinds():
            DBOS.wake_queue(kind)

    def _rescue(self) -> None:
        """Queue again the jobs of dead workers, and those of its own that a full disk stopped."""
        assert self._membership
        holders = {each.workflow_id: each.executor_id or "" for each in _workflows("PENDING")}
        if dead := self._membership.gone(set(holders.values())):
            log.warning("taking over the jobs of %s", ", ".join(dead))
            DBOS.recover_workflows(list(dead))
        own = {job_id for job_id, holder in holders.items() if holder == self._membership.name}
        stalled = own - self._executing
        for job_id in stalled & self._stalled:  # seen once, it may be just starting or ending
            DBOS.resume_workflow(job_id)
        self._stalled = stalled - self._stalled

    def _tidy_queue(self) -> None:
        """The job rows are the record, so DBOS keeps only what is under way."""
        jobs = self._exhibit.store.jobs
        for workflow in _workflows("ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"):
            with suppress(NotFound):
                job = jobs.get(workflow.workflow_id)
                self._fail(
                    job, ExhibitError("The job was interrupted too often.", "Start it again.")
                )
            DBOS.delete_workflow(workflow.workflow_id)
        while finished := _workflows("SUCCESS", limit=FORGOTTEN_AT_ONCE):
            DBOS.delete_workflows([each.workflow_id for each in finished])
        if not _workflows("ENQUEUED", "PENDING", limit=1) and jobs.depth():  # the queue was lost
            jobs.dispatch_again()

    def _tidy_data(self) -> None:
        self._cleanup.run(jobs_are_idle=self._launched and not _workflows("PENDING", limit=1))


def _workflows(*statuses: str, limit: int | None = None) -> list[WorkflowStatus]:
    return DBOS.list_workflows(
        status=list(statuses), limit=limit, load_input=False, load_output=False
    )
