"""Worker processes. Whatever opens a user's file runs here, where a crash or hang stays."""

from __future__ import annotations

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from app.operations.collector import collect_seldom
from app.operations.telemetry import silence_libraries
from app.settings import Settings
from store.errors import Unavailable

if TYPE_CHECKING:
    from pebble import ProcessPool

Result = TypeVar("Result")
_settings: list[Settings] = []
TASK_SECONDS = 3600  # for a task that names no limit of its own
CHECK_SECONDS = 0.5


class WorkerLost(Exception):
    """The task crashed its process or ran out of time."""


@dataclass(frozen=True)
class _Supervision:
    check: Callable[[], None] = lambda: None
    urgent: bool = False
    tasks: set[Future[Any]] = field(default_factory=set)


_supervision: ContextVar[_Supervision | None] = ContextVar("supervision", default=None)


@contextmanager
def supervised(check: Callable[[], None], urgent: bool) -> Iterator[None]:
    """Each wait for a task calls `check`, which may raise. Unfinished tasks end with the block."""
    supervision = _Supervision(check, urgent)
    token = _supervision.set(supervision)
    try:
        yield
    finally:
        _supervision.reset(token)
        for task in list(supervision.tasks):
            task.cancel()  # which stops its process, if it has begun


class Workers:
    """Processes start on first use. Tasks that are not urgent are let in only as processes come
    free, so an urgent one is always near the head of the queue."""

    def __init__(self, settings: Settings, count: int, background: bool) -> None:
        self._arguments = (settings, background)
        self._count = count
        self._pool: ProcessPool | None = None
        self._room = threading.Semaphore(count + 1)
        self._lock = threading.Lock()
        self._closed = False

    def submit(
        self, task: Callable[..., Result], *arguments: object, seconds: float | None = None
    ) -> Future[Result]:
        supervision = _supervision.get() or _Supervision()
        self._check()
        pool, room = self._started()
        while not (supervision.urgent or room.acquire(timeout=CHECK_SECONDS)):
            self._check()
            pool, room = self._started()
        try:
            future: Future[Result] = pool.schedule(task, arguments, timeout=seconds or TASK_SECONDS)
        except RuntimeError as error:
            raise Unavailable("The worker processes stopped.", "Try again.") from error
        supervision.tasks.add(future)
        future.add_done_callback(supervision.tasks.discard)
        if not supervision.urgent:
            future.add_done_callback(lambda _: room.release())
        return future

    def result(self, future: Future[Result]) -> Result:
        from concurrent.futures import BrokenExecutor, wait

        from pebble import ProcessExpired

        while not wait([future], CHECK_SECONDS).done:
            self._check()
        try:
            return future.result()
        except TimeoutError as error:
            raise WorkerLost("it ran out of time") from error
        except ProcessExpired as error:
            raise WorkerLost(f"its process crashed with code {error.exitcode}") from error
        except BrokenExecutor as error:
            raise Unavailable("The worker processes stopped.", "Try again.") from error

    def run(
        self, task: Callable[..., Result], *arguments: object, seconds: float | None = None
    ) -> Result:
        return self.result(self.submit(task, *arguments, seconds=seconds))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._pool:
                self._pool.stop()
                self._pool.join()

    def _check(self) -> None:
        if supervision := _supervision.get():
            supervision.check()
        if self._closed:
            raise Unavailable("Exhibit is stopping.", "Try again.")

    def _started(self) -> tuple[ProcessPool, threading.Semaphore]:
        from pebble import ProcessPool

        with self._lock:
            if self._closed:
                raise Unavailable("Exhibit is stopping.", "Try again.")
            if self._pool is None or not self._pool.active:
                context: Any = multiprocessing.get_context("spawn")
                self._pool = ProcessPool(self._count, 0, _start, self._arguments, context)
                self._room = threading.Semaphore(self._count + 1)
            return self._pool, self._room


def worker_settings() -> Settings:
    """In a worker: those of the process that started it."""
    return _settings[0]


def _start(settings: Settings, background: bool) -> None:
    silence_libraries()
    collect_seldom()
    # There is a process for each core already.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    os.environ["PYMUPDF_MESSAGE"] = "logging:level=10"  # they quote a damaged file's bytes
    os.dup2(2, 1)  # what libraries print must not mix with a command's JSON
    if background:
        os.nice(15)
    _settings.append(settings)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
