"""Statements that SQLAlchemy compiles once, and that then go straight to the driver.

SQLAlchemy's own way of running a statement costs several times what SQLite needs to answer it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from .faults import translate

Values = Mapping[str, object]


def run(connection: sa.Connection, statement: sa.Executable, *each: Values) -> list[Sequence[Any]]:
    """Run a statement that is built only once, for `each` set of values. Gives its rows.

    Errors are SQLAlchemy's. The statement cannot have a list as a value, as `IN` does.
    """
    prepared = _prepare(statement, connection.dialect, tuple(each[0]) if each else ())
    rows = execute(connection, prepared.sql, *map(prepared.encode, each or [{}]))
    return prepared.decode(rows) if rows else rows


def execute(connection: sa.Connection, sql: str, *each: Values) -> list[Sequence[Any]]:
    """Run the driver's own SQL."""
    driver, dialect = connection.connection, connection.dialect
    try:
        cursor = driver.dbapi_connection.cursor()  # type: ignore[union-attr]
        if len(each) > 1:
            cursor.executemany(sql, each)
        else:
            cursor.execute(sql, *each)
        return cursor.fetchall() if cursor.description else []  # type: ignore[return-value]
    except dialect.loaded_dbapi.Error as error:
        if dialect.is_disconnect(error, driver, None):
            connection.invalidate(error)
        raise translate(error, sql) from error


class _Prepared:
    """A statement's SQL, and how its values and rows differ from the driver's."""

    def __init__(self, statement: Any, dialect: sa.Dialect, names: tuple[str, ...]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(names))
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self.sql: str = compiled.string
        self._unnamed = {name: bind.value for name, bind in binds.items() if not bind.required}
        for column in compiled.insert_prefetch:
            default = column.default
            self._unnamed[column.key] = default.arg(None) if default.is_callable else default.arg
        self._encoders = [
            (name, encoder)
            for name, bind in binds.items()
            if (encoder := bind.type.dialect_impl(dialect).bind_processor(dialect))
        ]
        self._decoders = [
            (index, decoder)
            for index, column in enumerate(getattr(statement, "exported_columns", ()))
            if not isinstance(column.type, sa.Double)  # Every driver gives these as floats.
            and (decoder := _decoder(column.type, dialect))
        ]

    def encode(self, values: Values) -> Values:
        encoded = {**self._unnamed, **values}
        for name, encoder in self._encoders:
            encoded[name] = encoder(encoded[name])
        return encoded

    def decode(self, rows: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
        if not self._decoders:
            return list(rows)
        decoded = [list(row) for row in rows]
        for row in decoded:
            for index, decoder in self._decoders:
                if row[index] is not None:
                    row[index] = decoder(row[index])
        return list(decoded)


def _decoder(kind: sa.types.TypeEngine[Any], dialect: sa.Dialect) -> Callable[[Any], Any] | None:
    usual = kind.dialect_impl(dialect).result_processor(dialect, None)
    if usual and isinstance(kind, sa.JSON):
        return lambda text: None if text == "null" else [] if text == "[]" else usual(text)
    return usual


_prepare = lru_cache(maxsize=512)(_Prepared)
