"""Connections and transactions, on SQLite or PostgreSQL."""

import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, make_url, select
from sqlalchemy.sql import Executable
from sqlmodel import Session, SQLModel

from store.errors import BadInput, Conflict, Damaged, Unavailable

LOCK_WAIT_SECONDS = 60
# Emptying SQLite's log holds writers up while it waits for readers, and a backup reads for long.
CHECKPOINT_WAIT_SECONDS = 2
# So that a server that has vanished gives an error, and not a wait without end.
POSTGRES_PATIENCE = {
    "connect_timeout": 10,
    "keepalives_idle": 20,
    "keepalives_interval": 10,
    "keepalives_count": 3,
}
OUT_OF_ORDER = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class ErasingConnection(sqlite3.Connection):
    """Deleted rows are overwritten in the file."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute("PRAGMA secure_delete=ON")


class Database:
    def __init__(self, url: str) -> None:
        self.is_sqlite = url.startswith("sqlite")
        self.url = _parsed(url)
        for_sqlite = {"timeout": LOCK_WAIT_SECONDS, "factory": ErasingConnection}
        self.connect_args: dict[str, Any] = for_sqlite if self.is_sqlite else POSTGRES_PATIENCE
        self.engine = create_engine(
            self.url,
            connect_args=self.connect_args,
            pool_pre_ping=not self.is_sqlite,
            max_overflow=60 if self.is_sqlite else 15,
            hide_parameters=True,  # errors are logged, and parameters hold documents' words
        )
        self._writer = self.engine.execution_options(writing=True)
        self._bare = self.engine.execution_options(bare=True)
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        else:
            event.listen(self.engine, "do_connect", _connect_postgres)

    def rows(self, query: Executable, values: Mapping[str, Any] | None = None) -> Sequence[Any]:
        """One query, without the cost of a session or a transaction."""
        with _reported(), self._bare.connect() as connection:
            return connection.execute(query, values).all()

    def reading(self) -> AbstractContextManager[Session]:
        return _transaction(self.engine)

    def snapshot(self) -> AbstractContextManager[Session]:
        """A reading whose queries all see the same moment, as any does on SQLite."""
        options = {} if self.is_sqlite else {"isolation_level": "REPEATABLE READ"}
        return _transaction(self.engine.execution_options(**options))

    def writing(self) -> AbstractContextManager[Session]:
        return _transaction(self._writer)

    def lock(self, session: Session, name: str, *, shared: bool = False) -> None:
        """Held until the transaction ends. SQLite's one writer needs no more."""
        if not self.is_sqlite:
            take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
            session.connection().execute(select(take(func.hashtext(name))))

    def put(
        self, session: Session, table: type[SQLModel], rows: Sequence[Mapping[str, Any]]
    ) -> None:
        """Insert rows, or overwrite those that have their keys."""
        if not rows:
            return
        insert = import_module(f"sqlalchemy.dialects.{self.engine.name}").insert(table)
        keys = [column.name for column in insert.table.primary_key]
        others = {name: insert.excluded[name] for name in rows[0] if name not in keys}
        statement = (
            insert.on_conflict_do_update(index_elements=keys, set_=others)
            if others
            else insert.on_conflict_do_nothing()
        )
        session.connection().execute(statement, [storable(row) for row in rows])

    def forget_deleted(self) -> bool:
        """SQLite zeroes deleted rows in its file, but its log keeps them until it is emptied.
        False if a reader is in the way."""
        if not self.is_sqlite:
            return True
        with _reported(), self._bare.connect() as connection:
            run = connection.exec_driver_sql
            run(f"PRAGMA busy_timeout={CHECKPOINT_WAIT_SECONDS * 1000}")
            try:
                return not run("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                run(f"PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000}")

    def close(self) -> None:
        self.engine.dispose()


def storable(row: Mapping[str, Any]) -> dict[str, Any]:
    """A file's words may hold what PostgreSQL or UTF-8 cannot."""
    return {k: _NOT_TEXT.sub("\ufffd", v) if isinstance(v, str) else v for k, v in row.items()}


def _parsed(url: str) -> URL:
    if url.startswith("sqlite:///"):  # not parsed, since a folder's name may hold `?` or `%`
        return URL.create("sqlite", database=url.removeprefix("sqlite:///"))
    try:
        parsed = make_url(url)
        if parsed.get_backend_name() in ("postgres", "postgresql"):
            return parsed.set(drivername="postgresql+psycopg")
    except (exc.ArgumentError, ValueError):
        pass  # its text would quote the password
    raise BadInput(
        "EXHIBIT_DATABASE_URL is not a PostgreSQL address.",
        "Write it as postgresql://user:password@host:5432/database.",
    )


@contextmanager
def _transaction(engine: Engine) -> Iterator[Session]:
    with _reported(), Session(engine, expire_on_commit=False) as session, session.begin():
        yield session


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except exc.IntegrityError as error:
        raise Conflict("The record was deleted or changed meanwhile.", "Try again.") from error
    except (exc.DataError, UnicodeEncodeError) as error:
        raise BadInput(
            "The text holds a NUL or another character that cannot be stored."
        ) from error
    except OUT_OF_ORDER as error:
        cause = str(getattr(error, "orig", "every connection is in use")).partition("\n")[0]
        raise Unavailable(
            f"The database cannot be used: {cause}.",
            "Check that it is running and that its disk has room.",
        ) from error
    except exc.DatabaseError as error:
        if type(error.orig) is not sqlite3.DatabaseError:
            raise
        raise Damaged(
            f"The database is damaged: {error.orig}.", "Bring back a backup with `exhibit restore`."
        ) from error


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _connect_postgres(_: object, __: object, arguments: Any, options: Any) -> object:
    from store.sql.postgres import connect

    return connect(LOCK_WAIT_SECONDS, *arguments, **options)


def _begin_sqlite(connection: Connection) -> None:
    # A reader that turns writer fails at once instead of waiting, so writers lock first.
    options = connection.get_execution_options()
    if not options.get("bare"):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writing") else "BEGIN")
