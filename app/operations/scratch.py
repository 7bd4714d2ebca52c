"""Temporary folders that are locked while in use, so that a killed process's can be cleared."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import tenacity

from store.blobs import disk_reported

LOCK_WAIT_SECONDS = 30


@contextmanager
def scratch(home: Path) -> Iterator[str]:
    incoming = home / "incoming"
    with ExitStack() as stack:
        with disk_reported():
            incoming.mkdir(exist_ok=True)
            with _locked(incoming, fcntl.LOCK_SH):  # no clearing between making and locking
                folder = tempfile.mkdtemp(dir=incoming)
                stack.enter_context(_locked(Path(folder), fcntl.LOCK_EX))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def clear_scratch(home: Path) -> int:
    """Gives the number of folders that are in use."""
    incoming, in_use = home / "incoming", 0
    with suppress(FileNotFoundError), _locked(incoming, fcntl.LOCK_EX):
        for folder in incoming.iterdir():
            try:
                with suppress(FileNotFoundError), _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    shutil.rmtree(folder, ignore_errors=True)
            except BlockingIOError:
                in_use += 1
    return in_use


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        (fcntl.flock if how & fcntl.LOCK_NB else _wait_for)(handle, how)
        yield
    finally:
        os.close(handle)


@tenacity.retry(
    retry=tenacity.retry_if_exception_type(BlockingIOError),
    wait=tenacity.wait_exponential(0.002, max=0.2),
    stop=tenacity.stop_after_delay(LOCK_WAIT_SECONDS),
    reraise=True,
)
def _wait_for(handle: int, how: int) -> None:
    fcntl.flock(handle, how | fcntl.LOCK_NB)
