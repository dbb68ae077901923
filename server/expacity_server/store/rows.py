"""Reading and writing rows inside one transaction, in one of two ways.

What an order touches (players, games, seats, the log) goes through statements that are built once,
since an ORM session would cost more than all the rest of an order. Such rows belong to no session:
change them through `update`, which is also the quick way to change a row of the session. Every
other table goes through `session`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, ClassVar, Self, TypeVar, Unpack, overload

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import class_mapper
from sqlmodel import Session, SQLModel, col

from . import prepared
from .changes import DeliveryChanges, GameChanges, PlayerChanges, ResponseChanges, SeatChanges
from .prepared import Values
from .tables import Delivery, Game, IdempotentResponse, Player, Seat, StoredNotice

Row = TypeVar("Row", bound=SQLModel)

_SAVE, _RELEASE, _TAKE_BACK = "SAVEPOINT part", "RELEASE part", "ROLLBACK TO part"


class _PlainRow:
    """A model's fields and no more. A real instance is slower to make and to read."""

    model: ClassVar[type[SQLModel]]
    columns: ClassVar[list[str]]

    def __init__(self, values: Sequence[Any]) -> None:
        self.__dict__.update(zip(self.columns, values, strict=False))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{name} would not be stored; use Rows.update")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)


class Rows:
    """A connection with a transaction open. Keyword filters test for equality, never for NULL."""

    def __init__(self, connection: sa.Connection, *, writing: bool) -> None:
        self.connection = connection
        self.writing = writing
        self._session: Session | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._session:
            try:
                if not failure:
                    self._session.commit()
            finally:
                with suppress(sa.exc.SQLAlchemyError):
                    self._session.close()

    @property
    def session(self) -> Session:
        """A session inside this transaction. It is flushed for you; never commit it."""
        if self._session is None:
            # In a savepoint of its own, or a failed flush would undo all that shares the commit.
            self._session = Session(
                self.connection,
                expire_on_commit=False,
                join_transaction_mode="create_savepoint" if self.writing else "rollback_only",
            )
        return self._session

    def get(self, model: type[Row], *, lock: bool = False, **equal: object) -> Row | None:
        """The first matching row. With `lock`, other writers wait for this transaction."""
        rows = self.fetch(model, _select(model, tuple(equal), lock), equal)
        return rows[0] if rows else None

    def one(self, model: type[Row], *, lock: bool = False, **equal: object) -> Row:
        """A row that is known to exist, unless a racing transaction has just deleted it."""
        if row := self.get(model, lock=lock, **equal):
            return row
        raise sa.exc.NoResultFound(f"a row of {table_of(model).name} is gone")

    def seize(self, row: SQLModel) -> None:
        """Lock a row that is about to be deleted, so that nothing new can come to refer to it."""
        table = table_of(_model_of(row))
        same = (key == getattr(row, key.name) for key in table.primary_key)
        self._execute(sa.select(*table.primary_key).where(*same).with_for_update()).all()

    def take_turns(self, lock: int) -> None:
        """Wait for any other writer that has named this number. SQLite has only one writer."""
        if self.connection.dialect.name != "sqlite":
            self._execute(sa.select(sa.func.pg_advisory_xact_lock(lock))).all()

    def all(self, model: type[Row], **equal: object) -> list[Row]:
        """Every matching row, in the order of its key."""
        return self.fetch(model, _select(model, tuple(equal), False), equal)

    def select(
        self,
        model: type[Row],
        *conditions: Any,
        order_by: Sequence[Any] = (),
        limit: int | None = None,
        claim: bool = False,
    ) -> list[Row]:
        """Rows by any conditions. With `claim`, they are locked, and locked ones are skipped."""
        query = sa.select(table_of(model)).where(*conditions).order_by(*order_by)
        query = query.limit(limit)
        query = query.with_for_update(skip_locked=True) if claim else query
        return _as_rows(model, self._execute(query).all())

    def insert(self, model: type[Row], **values: object) -> Row:
        return self.fetch(model, _insert(model), values)[0]

    def insert_new(self, model: type[Row], **values: object) -> Row | None:
        """Like `insert`, but None if a unique key is taken, even by a racing transaction."""
        rows = self.fetch(model, _insert_new(model, self.connection.dialect.name), values)
        return rows[0] if rows else None

    def put(self, model: type[Row], *, kept: tuple[str, ...] = (), **values: object) -> Row:
        """Insert a row, or else update the one with its key in all but the columns `kept`."""
        changed = tuple(name for name in values if name not in kept)
        return self.fetch(model, _put(model, self.connection.dialect.name, changed), values)[0]

    @overload
    def update(self, row: Player, **changes: Unpack[PlayerChanges]) -> None: ...
    @overload
    def update(self, row: Game, **changes: Unpack[GameChanges]) -> None: ...
    @overload
    def update(self, row: Seat, **changes: Unpack[SeatChanges]) -> None: ...
    @overload
    def update(self, row: Delivery, **changes: Unpack[DeliveryChanges]) -> None: ...
    @overload
    def update(self, row: StoredNotice, *, facts: dict[str, Any]) -> None: ...
    @overload
    def update(self, row: IdempotentResponse, **changes: Unpack[ResponseChanges]) -> None: ...
    def update(self, row: SQLModel, **changes: object) -> None:
        statement, keys = _update(_model_of(row))
        known = vars(row)
        self.run(statement, changes | {f"key_{key}": known[key] for key in keys})
        known.update(changes)

    def update_all(self, model: type[SQLModel], *conditions: Any, **changes: object) -> None:
        self._execute(table_of(model).update().where(*conditions).values(changes))

    def delete(self, model: type[SQLModel], *conditions: Any, **equal: object) -> int:
        """Delete the matching rows, and say how many there were."""
        statement = table_of(model).delete().where(*conditions).filter_by(**equal)
        return self._execute(statement).rowcount

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """A part of the transaction that an exception takes back alone."""
        if self._session:
            self._session.commit()  # This ends only its savepoint, which must nest within ours.
        with savepoint(self.connection):
            try:
                yield
                if self._session:
                    self._session.commit()
            except BaseException:
                if self._session:
                    self._session.rollback()
                raise

    def fetch(self, model: type[Row], statement: sa.Executable, values: Values) -> list[Row]:
        """Like `run`, for a statement that gives all the columns of one table."""
        return _as_rows(model, self.run(statement, values))

    def run(self, statement: sa.Executable, *each: Values) -> list[Sequence[Any]]:
        """The quick way to run a statement that is built only once."""
        self._flush()
        return prepared.run(self.connection, statement, *each)

    def _execute(self, statement: sa.Executable) -> sa.CursorResult[Any]:
        self._flush()
        return self.connection.execute(statement)

    def _flush(self) -> None:
        if self._session:
            self._session.flush()


@contextmanager
def savepoint(connection: sa.Connection) -> Iterator[None]:
    """Take back what the block did if it raises."""
    prepared.execute(connection, _SAVE)
    try:
        yield
    except sa.exc.OperationalError:
        # The whole transaction is given up, and SQLite may have dropped the savepoint with it.
        raise
    except BaseException:
        if not connection.invalidated:
            prepared.execute(connection, _TAKE_BACK)
            prepared.execute(connection, _RELEASE)
        raise
    prepared.execute(connection, _RELEASE)


@cache
def table_of(model: type[SQLModel]) -> sa.Table:
    """A model's table, for statements that `Rows` has no word for."""
    return SQLModel.metadata.tables[str(class_mapper(model).local_table.description)]


def unindexed(column: Any) -> sa.ColumnElement[str]:
    """A text column as an expression, so that its index cannot tempt SQLite from a better one."""
    return col(column) + ""


def is_one_of(column: Any, *values: str) -> sa.ColumnElement[bool]:
    """`IN`, for a statement that is built only once."""
    return sa.or_(*(col(column) == value for value in values))


def upsert(model: type[SQLModel], dialect: str) -> postgresql.Insert | sqlite.Insert:
    """An insert that can be given an `ON CONFLICT` clause."""
    return (sqlite if dialect == "sqlite" else postgresql).insert(table_of(model))  # type: ignore[no-any-return]


def fields(row: SQLModel, *names: str) -> dict[str, Any]:
    """These of a row's fields by name. A plain row has no `model_dump`."""
    return {name: getattr(row, name) for name in names}


def _as_rows(model: type[Row], found: Iterable[Sequence[Any]]) -> list[Row]:
    return list(map(_plain(model), found))


@cache
def _plain(model: type[SQLModel]) -> Any:
    columns = table_of(model).columns.keys()
    return type(model.__name__, (_PlainRow,), {"model": model, "columns": columns})


def _model_of(row: SQLModel) -> type[SQLModel]:
    return getattr(row, "model", type(row))


@cache
def _select(model: type[SQLModel], keys: tuple[str, ...], lock: bool) -> sa.Executable:
    table = table_of(model)
    query = sa.select(table).filter_by(**{key: sa.bindparam(key) for key in keys})
    query = query.order_by(*table.primary_key)
    # FOR NO KEY UPDATE: rows that merely refer to the locked one can still be inserted.
    return query.with_for_update(key_share=True) if lock else query


@cache
def _insert(model: type[SQLModel]) -> sa.Executable:
    return table_of(model).insert().returning(table_of(model))


@cache
def _insert_new(model: type[SQLModel], dialect: str) -> sa.Executable:
    return upsert(model, dialect).on_conflict_do_nothing().returning(table_of(model))


@cache
def _put(model: type[SQLModel], dialect: str, changed: tuple[str, ...]) -> sa.Executable:
    table, insert = table_of(model), upsert(model, dialect)
    new = {name: insert.excluded[name] for name in changed}
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=new).returning(table)


@cache
def _update(model: type[SQLModel]) -> tuple[sa.Executable, list[str]]:
    table = table_of(model)
    keys = table.primary_key.columns.keys()
    return table.update().where(*(table.c[key] == sa.bindparam(f"key_{key}") for key in keys)), keys
