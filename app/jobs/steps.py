"""A job's steps. DBOS records each one that finishes, and skips it when the job resumes."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeGuard, TypeVar

import tenacity
from dbos import DBOS

from app.exhibit import Exhibit
from app.workers import WorkerLost, supervised
from store.errors import Damaged, Unavailable
from store.sql.database import OUT_OF_ORDER
from store.sql.jobs import Job

Result = TypeVar("Result")
LONGEST_PAUSE_SECONDS = 30
PATIENCE_HOURS = 24


class Cancelled(Exception):
    """The job was cancelled, or its document deleted."""


class Stopping(BaseException):
    """The process is stopping, or cannot record a step. Not an `Exception`, so that DBOS leaves
    the job to be resumed."""


def patiently(
    work: Callable[[], Result],
    stopping: threading.Event,
    on_wait: Callable[[Unavailable], object] = lambda error: None,
) -> Result:
    """Waits out a disk, database, index or model that is away, for up to a day."""

    def attempt() -> Result:
        try:
            return work()
        except Exception as error:
            if stopping.is_set():
                raise Stopping from error
            if _may_pass(error):
                with suppress(Unavailable):
                    on_wait(error)
            raise

    def pause(seconds: float) -> None:
        stopping.wait(seconds)

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        wait=tenacity.wait_exponential(0.5, max=LONGEST_PAUSE_SECONDS),
        stop=tenacity.stop_after_delay(PATIENCE_HOURS * 3600),
        sleep=pause,
        reraise=True,
    )
    return retrying(attempt)


def _may_pass(error: BaseException) -> TypeGuard[Unavailable]:
    return isinstance(error, Unavailable) and not isinstance(error, Damaged)


class Steps:
    def __init__(self, exhibit: Exhibit, job: Job, stopping: threading.Event) -> None:
        self._jobs = exhibit.store.jobs
        self._metrics = exhibit.store.metrics
        self._job = job
        self._stopping = stopping

    def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """A resumed job must ask for the same steps in the same order. Results are stored outside
        the documents' rows, so they must hold nothing of a document's content."""

        def step() -> Result:
            self.check()
            stage = f"{self._job.kind}.{work.__name__.lstrip('_')}"
            with self._metrics.timing(stage), supervised(self.check, self._job.is_urgent):
                try:
                    return work(*arguments)
                except WorkerLost:  # it may have been killed from outside
                    self.check()
                    return work(*arguments)

        try:
            return DBOS.run_step({"name": work.__name__}, self.patiently, step)
        except OUT_OF_ORDER as error:  # DBOS's own; the store's are waited out
            raise Stopping from error

    def patiently(self, work: Callable[[], Result]) -> Result:
        """With the cause on the job while it waits."""
        waited = False

        def note(error: Unavailable) -> None:
            nonlocal waited
            waited = True
            self._jobs.update(self._job.id, error=f"Waiting to try again. {error}")

        def attempt() -> Result:
            result = work()
            if waited:
                self._jobs.update(self._job.id, error=None)
            return result

        return patiently(attempt, self._stopping, note)

    def check(self) -> None:
        """Raises if the job is not to go on. A long step calls it now and then."""
        if self._stopping.is_set():
            raise Stopping
        if not self._jobs.get(self._job.id).is_open:
            raise Cancelled

    def progress(self, done: int, total: int) -> None:
        self.patiently(lambda: self._jobs.update(self._job.id, done=done, total=total))
