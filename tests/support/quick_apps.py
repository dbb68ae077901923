"""Each test makes its own Flask application. This spares it the compiling that they all share."""

from functools import cache
from types import MethodType

from flask import Flask
from jinja2 import BytecodeCache
from werkzeug.routing import Rule


class CompiledTemplates(BytecodeCache):
    def __init__(self):
        self.code = {}

    def load_bytecode(self, bucket):
        bucket.code = self.code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.code[bucket.key, bucket.checksum] = bucket.code


class LazyRule(Rule):
    """Werkzeug compiles two URL builders for each route, and most tests call none."""

    def _compile_builder(self, *args):
        builder = cache(lambda: MethodType(Rule._compile_builder(self, *args), self))
        return lambda _, /, *values, **named: builder()(*values, **named)


def install(monkeypatch):
    monkeypatch.setattr(Flask, "jinja_options", {"bytecode_cache": CompiledTemplates()})
    monkeypatch.setattr(Flask, "url_rule_class", LazyRule)
