"""DBOS's queues. The job rows are the record, and the queues hold only what is under way."""

import hashlib
import logging
import time
from collections.abc import Callable, Set
from importlib import import_module
from pathlib import Path
from types import ModuleType

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID, WorkflowStatus

from app.exhibit import Exhibit
from app.jobs.membership import Membership
from store.sql.jobs import Job

log = logging.getLogger(__name__)

FORGOTTEN_AT_ONCE = 500
LAST_PRIORITY = 2**31 - 1  # DBOS takes the lowest first
PRIORITY_EPOCH = 1_700_000_000


def handler(kind: str) -> ModuleType:
    """It has `run(exhibit, job, steps)` and `AT_ONCE`, and may have `failed(exhibit, job, why)`."""
    return import_module(f"app.jobs.{kind}")


def code_version() -> str:
    """DBOS replays a job's steps by their order and names, which only the same code can do."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()[:16]


class Queues:
    """Making one launches DBOS, of which a process has one."""

    def __init__(
        self, exhibit: Exhibit, membership: Membership, workflow: Callable[[str], None]
    ) -> None:
        self._jobs, self._membership, self._workflow = exhibit.store.jobs, membership, workflow
        self._registered: set[str] = set()
        self._stalled: set[str] = set()
        self._version = code_version()
        database = exhibit.store.database
        own_file = database.url.set(database=str(exhibit.settings.home / "jobs.db"))
        url = own_file if database.is_sqlite else database.url
        try:
            DBOS(
                config={
                    "name": "exhibit",
                    "system_database_url": url.render_as_string(hide_password=False),
                    "sys_db_pool_size": 5,
                    "db_engine_kwargs": {"connect_args": dict(database.connect_args)},
                    "executor_id": membership.name,
                    "application_version": self._version,
                    "log_level": "ERROR",
                    "enable_otlp": False,
                }
            )
            DBOS.launch()
        except Exception:
            self.close()  # or it would take the next launch for a repeat
            raise

    def close(self) -> None:
        DBOS.destroy()

    def dispatch(self, stopping: Callable[[], bool]) -> None:
        """The job's id is the workflow's, so a job that is handed over twice runs once."""
        for job in self._jobs.open(dispatched=False):
            if stopping():
                return
            self._enqueue(job)
            self._jobs.update(job.id, dispatched=True)
        if self._jobs.any_queued():
            for name in self._registered:
                DBOS.wake_queue(name)

    def rescue(self, executing: Set[str]) -> None:
        """Queue again the jobs of dead workers, and those of its own that a full disk stopped."""
        pending = _workflows("PENDING")
        own_name = self._membership.name
        dead = self._membership.gone({each.executor_id or "" for each in pending})
        if dead:
            log.warning("taking over the jobs of %s", ", ".join(dead))
            DBOS.recover_workflows(list(dead))
        ours = [each for each in pending if each.app_version == self._version]
        left = (each for each in pending if each.executor_id in {*dead, own_name})
        self._restart([each for each in left if each.app_version != self._version])
        stalled = {each.workflow_id for each in ours if each.executor_id == own_name} - executing
        for job_id in stalled & self._stalled:  # seen once, it may be just starting or ending
            DBOS.resume_workflow(job_id)
        self._stalled = stalled - self._stalled

    def tidy(self, give_up: Callable[[str], None]) -> None:
        for workflow in _workflows("ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"):
            give_up(workflow.workflow_id)
            DBOS.delete_workflow(workflow.workflow_id)
        while finished := _workflows("SUCCESS", limit=FORGOTTEN_AT_ONCE):
            DBOS.delete_workflows([each.workflow_id for each in finished])
        versions = {each["version_name"] for each in DBOS.list_application_versions()}
        if others := list(versions - {self._version}):
            self._restart(_workflows("ENQUEUED", app_version=others))
        if not _workflows("ENQUEUED", "PENDING", limit=1) and self._jobs.depth():  # it was lost
            self._jobs.dispatch_again()

    def are_idle(self) -> bool:
        return not _workflows("PENDING", limit=1)

    def _enqueue(self, job: Job) -> None:
        """Urgent jobs have a queue of their own, newest first, so that even a flood of them does
        not hold up the next."""
        name = f"{job.kind}-urgent" if job.is_urgent else job.kind
        if name not in self._registered:
            DBOS.register_queue(
                name, worker_concurrency=handler(job.kind).AT_ONCE, on_conflict="always_update"
            )
            self._registered.add(name)
        priority = LAST_PRIORITY - int(time.time() - PRIORITY_EPOCH) if job.is_urgent else None
        with SetWorkflowID(job.id), SetEnqueueOptions(priority=priority):
            DBOS.enqueue_workflow(name, self._workflow, job.id)

    def _restart(self, workflows: list[WorkflowStatus]) -> None:
        """Jobs that another release began. Each step makes only what is missing."""
        for start in range(0, len(workflows), FORGOTTEN_AT_ONCE):
            some = workflows[start : start + FORGOTTEN_AT_ONCE]
            DBOS.delete_workflows([each.workflow_id for each in some])
        if workflows:
            self._jobs.dispatch_again()


def _workflows(
    *statuses: str, limit: int | None = None, app_version: list[str] | None = None
) -> list[WorkflowStatus]:
    return DBOS.list_workflows(
        status=list(statuses),
        limit=limit,
        app_version=app_version,
        load_input=False,
        load_output=False,
    )
