"""Worker processes. Whatever opens a user's file runs here, where a crash or hang stays."""

from __future__ import annotations

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from app.operations.telemetry import silence_libraries
from app.settings import Settings
from store.errors import Unavailable

if TYPE_CHECKING:
    from pebble import ProcessPool

Result = TypeVar("Result")
_settings: list[Settings] = []


class WorkerLost(Exception):
    """The task crashed its process or ran out of time."""


class Workers:
    """Processes start on first use."""

    def __init__(self, settings: Settings, count: int, background: bool) -> None:
        self._arguments = (settings, background)
        self._count = count
        self._pool: ProcessPool | None = None
        self._lock = threading.Lock()
        self._closed = False

    def submit(
        self, task: Callable[..., Result], *arguments: object, seconds: float | None = None
    ) -> Future[Result]:
        from pebble import ProcessPool

        with self._lock:
            if self._closed:
                raise Unavailable("Exhibit is stopping.", "Try again.")
            if self._pool is None or not self._pool.active:
                context: Any = multiprocessing.get_context("spawn")
                self._pool = ProcessPool(self._count, 0, _start, self._arguments, context)
            return self._pool.schedule(task, arguments, timeout=seconds)

    def result(self, future: Future[Result]) -> Result:
        from concurrent.futures import BrokenExecutor, wait

        from pebble import ProcessExpired

        while not wait([future], 0.5).done:
            if self._closed:
                raise Unavailable("Exhibit is stopping.", "Try again.")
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


def worker_settings() -> Settings:
    """In a worker: those of the process that started it."""
    return _settings[0]


def _start(settings: Settings, background: bool) -> None:
    silence_libraries()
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
