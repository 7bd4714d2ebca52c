"""Copying every row from one database to another, of either kind."""

import pkgutil
from datetime import UTC, datetime
from importlib import import_module
from typing import Any

from sqlalchemy import Connection, Table, delete, func, insert, select, update
from sqlmodel import SQLModel

import store.sql
from store.errors import Conflict
from store.sql.database import Database, storable
from store.sql.tables import JobRow

ROWS_AT_ONCE = 200
# Rows that an installation has merely from having run.
INCIDENTAL = {"job", "remains", "tally", "version"}


def all_tables() -> list[Table]:
    """Each after those that it refers to."""
    for module in pkgutil.iter_modules(store.sql.__path__, "store.sql."):
        import_module(module.name)
    return SQLModel.metadata.sorted_tables


def is_in_use(database: Database) -> bool:
    with database.reading() as session:
        return _table_in_use(session.connection()) is not None


def require_empty(database: Database) -> None:
    with database.reading() as session:
        _require_empty(session.connection())


def copy_rows(source: Database, target: Database) -> None:
    """The source as it was at one moment, in one transaction. Its users need not stop."""
    with source.snapshot() as reading, target.writing() as writing:
        into = writing.connection()
        target.lock(writing, "transfer")
        _require_empty(into)
        for table in all_tables():
            into.execute(delete(table))
            everything = select(table).execution_options(yield_per=ROWS_AT_ONCE)
            for rows in reading.connection().execute(everything).mappings().partitions():
                values = [storable({k: _in_utc(v) for k, v in row.items()}) for row in rows]
                into.execute(insert(table), values)
            if not target.is_sqlite and (serial := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, serial.name)
                into.execute(select(func.setval(sequence, func.max(serial))))
        into.execute(update(JobRow).values(dispatched=False))  # the queue is not copied


def _require_empty(connection: Connection) -> None:
    if table := _table_in_use(connection):
        raise Conflict(
            f"This installation is in use (it has a record of kind `{table}`), and has been left "
            "untouched.",
            "Point EXHIBIT_HOME at a new folder, or EXHIBIT_DATABASE_URL at a new database.",
        )


def _table_in_use(connection: Connection) -> str | None:
    tables = (table for table in all_tables() if table.name not in INCIDENTAL)
    return next((t.name for t in tables if connection.execute(select(t).limit(1)).first()), None)


def _in_utc(value: Any) -> Any:
    """SQLite keeps no time zone, and PostgreSQL answers in the server's."""
    if not isinstance(value, datetime):
        return value
    return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
