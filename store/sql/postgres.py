"""Connections to PostgreSQL on which no wait is without end."""

from typing import Any

import psycopg

PING_SECONDS = 10
QUERY_SECONDS = 900


class BoundedConnection(psycopg.Connection[Any]):
    """A frozen server's kernel still answers keepalives, so the client needs a limit of its own."""

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        # The pool pings before each use, and only pings and heartbeats are outside a transaction.
        limit = timeout or (PING_SECONDS if self.autocommit else QUERY_SECONDS)
        try:
            return super().wait(gen, interval, limit)
        except psycopg.errors._WaitTimeout:
            self.close()
            raise psycopg.OperationalError(f"it gave no answer in {limit} s") from None


def connect(lock_seconds: int, *arguments: Any, **options: Any) -> BoundedConnection:
    connection = BoundedConnection.connect(*arguments, **options)
    # A suspended process keeps its locks.
    connection.execute(f"SET lock_timeout = '{lock_seconds:d}s'")
    connection.commit()
    return connection
