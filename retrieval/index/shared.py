"""The embedded engine, shared between processes.

Only one process can open a shard. The first to need it takes a lock and answers the others over a
private socket. When it exits, the next call from any of them takes the lock and carries on; every
call is safe to repeat.
"""

import threading
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import tenacity

from retrieval.index import channel
from retrieval.index.edge import EdgeEngine
from retrieval.index.engine import IndexPoint, Match, Probe
from store.errors import ExhibitError, Unavailable
from store.locks import ProcessLock

OWNER_WAIT_SECONDS = 30
CALL_SECONDS = 600
REWRITE_SECONDS = 12 * 3600


class SharedEngine:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._address_file = folder.with_suffix(".address")
        self._lock = ProcessLock(folder.with_suffix(".lock"), "the index")
        self._electing = threading.Lock()
        self._owner: _Owner | None = None
        self._idle: list[Connection] = []

    def create(self, name: str, dimension: int, page_dimension: int = 0) -> None:
        self._call("create", name, dimension, page_dimension)

    def drop(self, name: str) -> None:
        self._call("drop", name)

    def names(self) -> list[str]:
        return list(self._call("names"))

    def upsert(self, name: str, points: Sequence[IndexPoint]) -> None:
        self._call("upsert", name, points)

    def delete(self, name: str, document_id: str, keep: Sequence[int] = ()) -> None:
        self._call("delete", name, document_id, keep)

    def search(self, name: str, probes: Sequence[Probe]) -> list[list[Match]]:
        return list(self._call("search", name, probes))

    def counts(self, name: str) -> dict[str, int]:
        return dict(self._call("counts", name))

    def needs_optimising(self, name: str) -> bool:
        return bool(self._call("needs_optimising", name))

    def optimise(self, name: str) -> None:
        self._call("optimise", name, seconds=REWRITE_SECONDS)

    def erase_deleted(self, name: str, dimension: int, page_dimension: int = 0) -> None:
        self._call("erase_deleted", name, dimension, page_dimension, seconds=REWRITE_SECONDS)

    def close(self) -> None:
        with self._electing:
            while self._idle:
                self._idle.pop().close()
            if self._owner:
                self._owner.close()
                self._owner = None
                self._lock.release()

    def _call(self, method: str, *arguments: object, seconds: float = CALL_SECONDS) -> Any:
        broken_since: list[float] = []

        def has_waited_enough(_: tenacity.RetryCallState) -> bool:
            broken_since.append(time.monotonic())  # a long call's own time does not count
            return broken_since[-1] - broken_since[0] > OWNER_WAIT_SECONDS

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(channel.BROKEN),
            wait=tenacity.wait_exponential(0.01, max=0.5),
            stop=has_waited_enough,
        )
        try:
            return retrying(self._call_once, method, arguments, seconds)
        except tenacity.RetryError as error:
            raise _no_answer() from error

    def _call_once(self, method: str, arguments: tuple[object, ...], seconds: float) -> Any:
        if engine := self._own_engine():
            return getattr(engine, method)(*arguments)
        self._lock.require_running_holder()
        with self._electing:
            connection = self._idle.pop() if self._idle else None
        connection = connection or channel.connect(self._address_file)
        try:
            connection.send((method, arguments))
            deadline = time.monotonic() + seconds
            while not connection.poll(1):
                self._lock.require_running_holder()
                if time.monotonic() > deadline:
                    raise _no_answer()
            reply = connection.recv()
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)
        if isinstance(reply, ExhibitError):
            raise reply
        return reply

    def _own_engine(self) -> EdgeEngine | None:
        with self._electing:
            if not (self._owner or self._idle) and self._lock.acquire():
                try:
                    self._owner = _Owner(EdgeEngine(self._folder), self._address_file)
                except BaseException:
                    self._lock.release()
                    raise
            return self._owner.engine if self._owner else None


class _Owner:
    def __init__(self, engine: EdgeEngine, address_file: Path) -> None:
        self.engine = engine
        self._closed = False
        self._listener = channel.Listener(address_file, self._answer)

    def close(self) -> None:
        self._closed = True
        self._listener.close()
        self.engine.close()

    def _answer(self, guest: Connection) -> None:
        while guest.poll(None):
            method, arguments = guest.recv()
            try:
                reply = getattr(self.engine, method)(*arguments)
            except ExhibitError as error:
                reply = error
            if self._closed:  # hanging up sends the guest to the next owner
                return
            guest.send(reply)


def _no_answer() -> Unavailable:
    return Unavailable(
        "Another Exhibit process holds the index and does not answer.", "Stop it, and retry."
    )
