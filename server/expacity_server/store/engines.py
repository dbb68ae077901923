"""Connecting to each kind of database, and what we ask of it."""

import math
import sqlite3
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ..refusals import CannotStart
from . import prepared
from .faults import refile
from .patience import WAIT_SECONDS, Patience

APPLICATION = "expacity"
"""What PostgreSQL calls our sessions."""
SILENCE_SECONDS = 30
"""How long PostgreSQL may be silent before we doubt the network."""
IDLE_SECONDS = 60
"""A machine that vanishes while it holds a game's lock must not stop that game for longer."""

_PRAGMAS = (
    "synchronous = FULL",
    "fullfsync = ON",  # On macOS, a plain sync leaves the data in the drive's cache.
    "checkpoint_fullfsync = ON",
    "foreign_keys = ON",
    "cache_size = -512",  # kB for each connection. The system caches the file too.
    "secure_delete = FAST",
    "temp_store = MEMORY",  # Or a savepoint spills into a file.
)


def require_sqlite() -> None:
    """Older ones have no RETURNING."""
    if sqlite3.sqlite_version_info < (3, 35):
        raise CannotStart(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Expacity needs 3.35 or later;"
            " use a newer Python or system."
        )


def sqlite(url: sa.URL, patience: Patience) -> sa.Engine:
    require_sqlite()
    file = Path(str(url.database))
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise CannotStart(f"The database {file} cannot be made: {error.strerror}.") from None
    engine = _engine(url, pool_size=4, max_overflow=-1, paramstyle="named")

    @sa.event.listens_for(engine, "connect")
    def configure(driver: sqlite3.Connection, _record: object) -> None:
        driver.execute(_busy_timeout(patience.seconds))
        for pragma in _PRAGMAS:
            driver.execute(f"PRAGMA {pragma}")

    return engine


def postgresql(url: sa.URL) -> sa.Engine:
    try:
        engine = _engine(
            url.set(drivername="postgresql+psycopg"),
            pool_size=10,
            max_overflow=10,
            pool_timeout=WAIT_SECONDS,
            pool_pre_ping=True,
            connect_args={
                "application_name": APPLICATION,
                "client_encoding": "utf8",
                "connect_timeout": 10,
                "keepalives_idle": SILENCE_SECONDS,
                "tcp_user_timeout": SILENCE_SECONDS * 1000,
            },
        )
    except ImportError:
        raise CannotStart("PostgreSQL needs its driver: install expacity[postgres].") from None

    @sa.event.listens_for(engine, "connect")
    def configure(driver: Any, _record: object) -> None:
        if is_pooled(driver):
            driver.prepare_threshold = None

    return engine


def is_pooled(driver: Any) -> bool:
    """Whether the next transaction may get another session, as behind PgBouncer.

    A pooler greets its client with a process id that it has made up.
    """
    return bool(driver.execute("SELECT pg_backend_pid()").fetchone()[0] != driver.info.backend_pid)


def begin(connection: sa.Connection, mode: str, wait: float) -> None:
    """Begin a transaction that waits so many seconds for a lock."""
    if connection.dialect.name == "sqlite":
        if not connection.in_transaction():
            connection.begin()  # Or a session would take the transaction for its own, and end it.
        pragma = _busy_timeout(math.ceil(wait * 100) / 100)
        if connection.info.get("waits") != pragma:
            prepared.execute(connection, pragma)
            connection.info["waits"] = pragma
        prepared.execute(connection, f"BEGIN {mode}")
    else:
        # In one round trip. Behind a pooler, what a session is set to would reach strangers.
        connection.exec_driver_sql(
            f"BEGIN {mode}; SET LOCAL lock_timeout = {_milliseconds(wait)};"
            f" SET LOCAL idle_in_transaction_session_timeout = {_milliseconds(IDLE_SECONDS)}"
        )


def _engine(url: sa.URL, **options: object) -> sa.Engine:
    # The drivers' own ways of beginning transactions are off, so that we can say how to begin.
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", hide_parameters=True, **options)
    sa.event.listen(engine, "handle_error", refile)
    return engine


def _busy_timeout(seconds: float) -> str:
    return f"PRAGMA busy_timeout = {_milliseconds(seconds)}"


def _milliseconds(seconds: float) -> int:
    return max(1, round(seconds * 1000))  # To PostgreSQL, 0 means for ever.
