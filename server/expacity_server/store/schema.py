"""Bringing a database up to this version's schema."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path

import sqlalchemy as sa

from ..refusals import CannotStart
from . import prepared
from .database import Database, reason
from .engines import begin
from .faults import Busy
from .turnstile import sole_writer

MIGRATIONS = Path(__file__).with_name("migrations")
START_SECONDS = 30
"""How long a start waits for another that is migrating a SQLite file."""

_LOCK = 0x45585041
"""The PostgreSQL advisory lock under which simultaneous starts take turns."""


def migrate(database: Database) -> None:
    """Create or upgrade the schema in one transaction. A newer database is left untouched."""
    with _opened(database) as connection:
        if _revision(connection) != revisions()[-1]:
            end = time.monotonic() + START_SECONDS
            with sole_writer(database.file.resolve(), end) if database.is_sqlite else nullcontext():
                _upgrade(connection, database.is_sqlite)
        if database.is_sqlite:
            _write_ahead(connection)


def require_current(database: Database) -> None:
    """For commands that must neither make a database, nor change one under a running server."""
    with _opened(database) as connection:
        found = _revision(connection)
    if found is None:
        raise CannotStart(
            f"The database at {database} is empty; set EXPACITY_HOME or EXPACITY_DATABASE_URL"
            " as the server has it."
        )
    if found != revisions()[-1]:
        raise CannotStart(f"The database at {database} is older; start the server to migrate it.")


@cache
def revisions() -> list[str]:
    """Every schema version, oldest first. A migration's file name starts with its revision."""
    return sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/[0-9]*.py"))


def stored_revision(connection: sa.Connection) -> str | None:
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


@contextmanager
def _opened(database: Database) -> Iterator[sa.Connection]:
    try:
        with database.engine.connect() as connection:
            yield connection
    except sa.exc.DBAPIError as error:
        why = reason(error)
        raise CannotStart(f"The database at {database} cannot be opened: {why}.") from None


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    found = stored_revision(connection)
    if found is not None and found not in revisions():
        raise CannotStart(
            f"The database was written by a newer Expacity (schema {found}); upgrade this one."
        )
    return found


def _write_ahead(connection: sa.Connection) -> None:
    """SQLite does not wait for this lock as it does for others, so racing starts try again."""
    end = time.monotonic() + START_SECONDS
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except Busy:
            if time.monotonic() > end:
                raise
            time.sleep(0.05)


def _upgrade(connection: sa.Connection, is_sqlite: bool) -> None:
    # Imported here, since most starts have nothing to migrate and Alembic is slow to load.
    from alembic import command
    from alembic.config import Config

    if is_sqlite:
        # SQLite alters a table by copying and dropping it, which must not cascade.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        begin(connection, "IMMEDIATE", START_SECONDS)
    else:
        begin(connection, "", START_SECONDS)
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
    try:
        _revision(connection)  # A newer version may have had its turn first.
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
        prepared.execute(connection, "COMMIT")
    finally:
        connection.invalidate()  # Its pragma must not get back into the pool.
        connection.rollback()
