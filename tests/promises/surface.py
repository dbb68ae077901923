"""The public surface, one name to a line. `python -m tests.promises.surface` lists new names."""

import dataclasses
import inspect
import json
import re
from functools import cache
from pathlib import Path
from typing import get_args

from typer.main import get_command

import expacity_cli
import expacity_engine
import expacity_server
from expacity_cli.main import app
from expacity_engine import bots, cards, errors, languages, log, notation, rulebook
from expacity_engine.city import Site
from expacity_engine.message import Outcome
from expacity_engine.record import RecordDoc
from expacity_engine.state import Hand, Player, Status, Table, View
from expacity_server import refusals
from expacity_server.api import openapi
from expacity_server.app import create_app
from expacity_server.host import open_host
from expacity_server.mail.vocabulary import WORD_USAGE
from expacity_server.settings import Settings
from tests.promises import posts

LISTED = Path(__file__).with_name("surface.txt")


def listed():
    return set(LISTED.read_text(encoding="utf-8").splitlines())


@cache
def present():
    parts = _http, _errors, posts.names, _words, _languages, _settings, _rules, _record, _python
    return {*_commands(get_command(app), "expacity"), *(name for part in parts for name in part())}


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
        for field, kind in schema["properties"].items():
            yield from (f"value {name}.{field} is {value}" for value in _choices(kind))


def _choices(schema):
    yield from schema.get("enum", ())
    for part in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
        yield from _choices(part) if isinstance(part, dict) else ()


def _errors():
    """A code is written where it is raised. Those of pages and mail alone never reach the API."""
    kinds = "|".join(name for name, kind in vars(refusals).items() if hasattr(kind, "status"))
    raised = rf'(?:{kinds}|super\(\)\.__init__|\d{{3}}: )\(\s*"([a-z-]+)",'
    for source in _sources(expacity_server, but=("pages", "inbox")):
        yield from (f"error {code}" for code in re.findall(raised, source))
        for stem in re.findall(rf'(?:{kinds})\(\s*f"([a-z-]+)\{{', source):
            yield from (f"error {stem}{status}" for status in get_args(Status))
    for kind in (errors.Unreadable, errors.Illegal, errors.OutOfTurn):
        yield f"error {kind.code}"


def _sources(package, but=()):
    for file in Path(package.__file__).parent.rglob("*.py"):
        if file.parent.name not in but:
            yield file.read_text(encoding="utf-8")


def _words():
    yield from (f"order {verb}" for verb in notation.USAGE)
    yield from (f"reply {word}" for word in WORD_USAGE)
    yield from (f"player bot:{level}" for level in bots.LEVELS)


def _languages():
    for file in languages.FOLDER.glob(f"*/{languages.COMPILED}"):
        facts = json.loads(file.read_bytes())
        for section in ("orders", "details", "cards", "words", "settings"):
            for english, forms in facts[section].items():
                yield from (f"word {file.parent.name} {form} is {english}" for form in forms)


def _settings():
    yield from (f"setting EXPACITY_{name.upper()}" for name in Settings.model_fields)
    for source in _sources(expacity_cli):
        read = re.findall(r'environ\.get\("(EXPACITY_\w+)"', source)
        yield from (f"setting {name}" for name in read)


def _rules():
    yield from (f"rules {name}" for name in rulebook.SHIPPED)
    yield from (f"rules Need.next_to is {kind}" for kind in cards.NEIGHBOUR_KINDS)
    for row in (cards.RuleSet, *rulebook.Row.__constraints__):
        for field in dataclasses.fields(row):
            key = f"rules {row.__name__}.{field.name}"
            yield key
            yield from (f"{key} is {it}" for it in get_args(field.type) if isinstance(it, str))


def _record():
    yield from (f"record {field}" for field in RecordDoc.__annotations__)
    for name, (kind, _version) in log.TYPES.items():
        yield from (f"event {name}.{field.name}" for field in dataclasses.fields(kind))


def _python():
    yield from (f"python {it.__module__}.{it.__name__}" for it in (create_app, open_host, Settings))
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
