"""The public surface, one name to a line. `python -m tests.promises.surface` lists new names."""

import dataclasses
import inspect
from pathlib import Path

from typer.main import get_command

import expacity_engine
from expacity_cli.main import app
from expacity_engine import log, notation
from expacity_engine.city import Site
from expacity_engine.message import Outcome
from expacity_engine.record import RecordDoc
from expacity_engine.state import Hand, Player, Table, View
from expacity_server.api import openapi
from expacity_server.mail.vocabulary import WORD_USAGE
from expacity_server.settings import Settings

LISTED = Path(__file__).with_name("surface.txt")


def listed():
    return set(LISTED.read_text().splitlines())


def present():
    return {*_commands(get_command(app), "expacity"), *_http(), *_words(), *_record(), *_python()}


def _commands(command, path):
    yield f"command {path}"
    arguments = [param for param in command.params if param.param_type_name == "argument"]
    for place, argument in enumerate(arguments, 1):
        yield f"command {path}: argument {place} is {argument.name}"
    for option in (param for param in command.params if param not in arguments):
        yield from (f"command {path} {flag}" for flag in (*option.opts, *option.secondary_opts))
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from _commands(command.get_command(None, name), f"{path} {name}")


def _http():
    document = openapi.document()
    for path, item in document["paths"].items():
        for method, operation in item.items():
            route = f"route {method.upper()} {path}"
            yield f"{route} answers {min(operation['responses'])}"
            parameters = operation.get("parameters", ())
            yield from (f"{route}?{each['name']}" for each in parameters if each["in"] == "query")
    for name, schema in document["components"]["schemas"].items():
        yield from (f"field {name}.{field}" for field in schema["properties"])


def _words():
    yield from (f"order {verb}" for verb in notation.USAGE)
    yield from (f"reply {word}" for word in WORD_USAGE)
    yield from (f"setting EXPACITY_{name.upper()}" for name in Settings.model_fields)


def _record():
    yield from (f"record {field}" for field in RecordDoc.__annotations__)
    for name, (kind, _version) in log.TYPES.items():
        yield from (f"event {name}.{field.name}" for field in dataclasses.fields(kind))


def _python():
    for name in expacity_engine.__all__:
        yield f"python {name}"
        found = getattr(expacity_engine, name)
        if inspect.isfunction(found) or found in expacity_engine.Order.__args__:
            for place, each in enumerate(inspect.signature(found).parameters.values(), 1):
                where = "keyword" if each.kind is each.KEYWORD_ONLY else f"argument {place}"
                yield f"python {name}: {where} is {each.name}"
    if "table" in expacity_engine.State.__annotations__:  # The rest of a state is not public.
        yield "attribute State.table"
    for kind in (View, Table, Player, Hand, Site, Outcome):
        yield from (f"attribute {kind.__name__}.{name}" for name in kind.__annotations__)


if __name__ == "__main__":
    print("\n".join(sorted(present() - listed())))
