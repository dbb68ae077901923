"""SQLite's one writer, shared so that transactions which arrive together cost one sync.

Each runs alone, in a savepoint. If another is waiting when it ends, it leaves the commit to that
one, and so on down the queue. None returns before the commit that covers it.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from . import prepared
from .engines import begin
from .faults import Busy
from .patience import Patience
from .rows import savepoint
from .turnstile import sole_writer

MAX_BATCH = 32


@dataclass
class _Batch:
    connection: sa.Connection
    lock: ExitStack
    size: int = 0
    failure: Exception | None = None
    over: threading.Event = field(default_factory=threading.Event)


class GroupCommit:
    """The write transactions of one process."""

    def __init__(self, engine: sa.Engine, file: Path, patience: Patience) -> None:
        self._engine = engine
        self._file = file.resolve()
        self._patience = patience
        self._connection: sa.Connection | None = None
        self._batch: _Batch | None = None
        self._turn = threading.Lock()
        self._waiting: set[int] = set()
        self._handover = threading.Lock()
        """So that nobody gives up waiting just as a commit is left to them."""

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        batch = self._enter()
        try:
            with savepoint(batch.connection):
                yield batch.connection
        except sa.exc.OperationalError as error:
            # On a full disk or an I/O error, SQLite may have dropped the whole batch.
            batch.failure = error
            raise
        finally:
            self._leave(batch)

    def close(self) -> None:
        with self._turn:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _enter(self) -> _Batch:
        wait = self._patience.seconds
        deadline = time.monotonic() + wait
        self._take_turn(wait)
        try:
            self._batch = self._batch or self._begin(deadline)
        except BaseException:
            self._turn.release()
            raise
        self._batch.size += 1
        return self._batch

    def _take_turn(self, wait: float) -> None:
        self._waiting.add(me := threading.get_ident())
        is_mine = self._turn.acquire(timeout=wait)
        with self._handover:
            self._waiting.remove(me)
            if not (is_mine or self._turn.acquire(blocking=False)):
                raise Busy.with_a_writer()

    def _begin(self, deadline: float) -> _Batch:
        self._connection = self._connection or self._engine.connect()
        with sole_writer(self._file, deadline) as lock:
            try:
                # A deferred BEGIN would let another program write between our read and our write.
                begin(self._connection, "IMMEDIATE", deadline - time.monotonic())
            except sa.exc.DBAPIError:
                self._discard(self._connection)
                raise
            self._patience.regain()
            return _Batch(self._connection, lock.pop_all())

    def _leave(self, batch: _Batch) -> None:
        if not self._hand_over(batch):
            try:
                with batch.lock:
                    self._end(batch)
            finally:
                self._turn.release()
        batch.over.wait()
        if batch.failure:
            raise batch.failure

    def _hand_over(self, batch: _Batch) -> bool:
        """Leave the commit to whoever is next, if someone is."""
        with self._handover:
            if batch.failure or not self._waiting or batch.size >= MAX_BATCH:
                return False
            self._turn.release()
            return True

    def _end(self, batch: _Batch) -> None:
        self._batch = None
        try:
            if not batch.failure:
                prepared.execute(batch.connection, "COMMIT")
        except Exception as error:
            batch.failure = error
        finally:
            batch.over.set()
        if batch.failure:
            self._discard(batch.connection)

    def _discard(self, connection: sa.Connection) -> None:
        self._connection = None
        # Closing alone keeps the write lock for as long as the error holds on to its cursor.
        with suppress(sa.exc.SQLAlchemyError):
            connection.exec_driver_sql("ROLLBACK")
        connection.invalidate()
        connection.close()
