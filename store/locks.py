"""A lock between processes whose holder shows that it is running, so that nobody waits for ever."""

import fcntl
import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from store.errors import Unavailable

BEAT_SECONDS = 0.5
SILENCE_SECONDS = 10.0


class ProcessLock:
    """The file holds the holder's process id, and its time is the holder's last sign of life."""

    def __init__(self, path: Path, guards: str) -> None:
        self._path, self._guards = path, guards
        self._beating: threading.Thread | None = None
        self._released = threading.Event()

    def acquire(self) -> bool:
        """It does not wait."""
        if self._beating is None and (handle := self._locked()) is not None:
            with suppress(OSError):  # a full disk must not keep it from the process that makes room
                os.write(handle, f"{os.getpid():<10}".encode())
            self._released.clear()
            self._beating = threading.Thread(target=self._beat, args=[handle], daemon=True)
            self._beating.start()
        return self._beating is not None

    def release(self) -> None:
        if self._beating:
            self._released.set()
            self._beating.join()
            self._beating = None

    def is_held(self) -> bool:
        if (handle := self._locked()) is not None:
            os.close(handle)
        return handle is None

    def require_running_holder(self) -> None:
        """Raises if the lock is held by a process that has been suspended."""
        if self._is_silent() and self.is_held():
            time.sleep(2 * BEAT_SECONDS)  # the whole machine may just have woken
            if self._is_silent():
                raise Unavailable(
                    f"Exhibit process {self._path.read_text().strip()} holds {self._guards} and "
                    "does not answer.",
                    "If it is suspended, resume it with `fg` or `kill -CONT`. Otherwise end it.",
                )

    def _is_silent(self) -> bool:
        try:
            return time.time() - self._path.stat().st_mtime > SILENCE_SECONDS
        except FileNotFoundError:
            return False

    def _locked(self) -> int | None:
        try:
            handle = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                os.close(handle)
                raise
        except BlockingIOError:
            return None
        except OSError as error:
            raise Unavailable(
                f"{self._path} cannot be locked: {error.strerror}.",
                "Check that you may write to it and to its folder.",
            ) from error
        return handle

    def _beat(self, handle: int) -> None:
        while not self._released.wait(BEAT_SECONDS):
            with suppress(OSError):
                os.utime(handle)
        os.close(handle)
