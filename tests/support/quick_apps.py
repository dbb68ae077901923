"""Each test makes its own application and database engine. This spares them the same compiling."""

from typing import ClassVar

import sqlalchemy as sa
from flask import Flask
from jinja2 import BytecodeCache
from werkzeug.routing import Map


class CompiledTemplates(BytecodeCache):
    def __init__(self):
        self.code = {}

    def load_bytecode(self, bucket):
        bucket.code = self.code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.code[bucket.key, bucket.checksum] = bucket.code


class CompiledRoutes:
    """Stands for an application's `Map`, which it shares with all that have the same routes."""

    maps: ClassVar[dict] = {}

    def __init__(self, **options):
        self._options, self._rules, self._map = options, [], None

    def add(self, rule):
        self._rules.append(rule)
        self._map = None

    def __getattr__(self, name):
        if self._map is None:
            routes = tuple((it.rule, it.endpoint, frozenset(it.methods)) for it in self._rules)
            if routes not in self.maps:
                self.maps[routes] = Map(self._rules, **self._options)
            self._map = self.maps[routes]
        return getattr(self._map, name)


def share_statements(monkeypatch):
    """Statements are cached under their engine's dialect, so those of one kind count as equal."""

    def kind(dialect):
        return type(dialect), dialect.paramstyle

    def create_engine(*args, **options):
        return create(*args, **options, execution_options={"compiled_cache": statements})

    create, statements = sa.create_engine, {}
    monkeypatch.setattr(sa, "create_engine", create_engine)
    monkeypatch.setattr(sa.Dialect, "__eq__", lambda one, other: kind(one) == kind(other))
    monkeypatch.setattr(sa.Dialect, "__hash__", lambda dialect: hash(kind(dialect)))


def install(monkeypatch):
    monkeypatch.setattr(Flask, "jinja_options", {"bytecode_cache": CompiledTemplates()})
    monkeypatch.setattr(Flask, "url_map_class", CompiledRoutes)
    share_statements(monkeypatch)
