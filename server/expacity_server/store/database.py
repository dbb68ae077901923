"""Connections and transactions. When `write` returns, what it wrote is on disk."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm.exc import StaleDataError

from . import engines, prepared
from .damage import DamageMark
from .faults import Busy, Damaged, code_of
from .group_commit import GroupCommit
from .patience import Patience

FAILURES = (
    sa.exc.OperationalError,
    sa.exc.InterfaceError,
    sa.exc.InternalError,
    sa.exc.TimeoutError,
)
"""What a database raises when it is down, full, read-only, busy or damaged. Try again later."""


def reason(error: Exception) -> str:
    """The first line of a driver's complaint. The lines after it may quote rows."""
    return str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")


_DEADLOCK = "40P01"


def lost_a_race(error: Exception) -> bool:
    """Whether a transaction failed on another's change. Run again, it sees that change."""
    is_deadlock = code_of(getattr(error, "orig", None)) == _DEADLOCK
    return is_deadlock or isinstance(
        error, sa.exc.IntegrityError | sa.exc.NoResultFound | StaleDataError
    )


class Database:
    """One SQLite file or PostgreSQL database."""

    def __init__(self, url: str) -> None:
        self.url = sa.make_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._patience = Patience()
        self._writer: GroupCommit | None = None
        if self.is_sqlite:
            self.engine = engines.sqlite(self.url, self._patience)
            self._writer = GroupCommit(self.engine, self.file, self._patience)
        else:
            self.engine = engines.postgresql(self.url)
        self._damage = DamageMark(self.file)

    def __str__(self) -> str:
        """Its name for people, with no password."""
        return str(self.file if self.is_sqlite else self.url.set(query={}))

    @property
    def file(self) -> Path:
        """Where a SQLite database lies."""
        return Path(str(self.url.database))

    def read(self) -> AbstractContextManager[sa.Connection]:
        """One consistent snapshot."""
        snapshot = "" if self.is_sqlite else "ISOLATION LEVEL REPEATABLE READ READ ONLY"
        return self._watched(self._transaction(snapshot))

    def glance(self, statement: sa.Executable, values: prepared.Values) -> list[Sequence[Any]]:
        """The rows of one prepared statement, which needs no transaction to be consistent."""
        with self.engine.connect() as connection:
            return prepared.run(connection, statement, values)

    def write(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that commits unless the block raises. Never open one inside another."""
        writer = self._writer
        return self._watched(writer.transaction() if writer else self._transaction())

    def is_damaged(self, now: float) -> bool:
        """Whether any process has met damage in a SQLite file, and it has not been mended."""
        if not self.is_sqlite:
            return False
        with self.read() as connection:
            connection.exec_driver_sql("PRAGMA shrink_memory")  # Judge the file, not a cache of it.
            connection.exec_driver_sql("PRAGMA schema_version").all()
            return self._damage.stands(connection, now)

    def close(self) -> None:
        if self._writer:
            self._writer.close()
        self.engine.dispose()

    @contextmanager
    def _watched(
        self, transaction: AbstractContextManager[sa.Connection]
    ) -> Iterator[sa.Connection]:
        try:
            with transaction as connection:
                yield connection
        except (Busy, sa.exc.TimeoutError):
            self._patience.lose()
            raise
        except Damaged:
            self._damage.set()
            self.engine.dispose()  # Or its connections would keep the bad pages in their caches.
            raise

    @contextmanager
    def _transaction(self, mode: str = "") -> Iterator[sa.Connection]:
        with self.engine.connect() as connection:
            engines.begin(connection, mode, self._patience.seconds)
            yield connection
            prepared.execute(connection, "COMMIT")
            # Without that commit, the pool rolls back as it takes the connection in.
