"""Every message that a player can meet, from the source, the templates, the help and the cards."""

import ast
from pathlib import Path

from babel.messages.catalog import Catalog
from jinja2.ext import babel_extract
from typer.main import get_command

from expacity_cli import main, terminal, usage
from expacity_cli.session import shared_options
from expacity_engine.cards import CITY_HALL, LOTS
from expacity_engine.phrase import ENGLISH
from expacity_engine.rulebook import choose_rules

ROOT = Path(__file__).parents[2]
CARD = "card"
"""The context of a card's id, whose translation is its name."""
_FOR_HOSTS = ("hosting", "operations")


def extract():
    """As a catalogue with no translations. Each message names its first file, with no line."""
    template = Catalog()
    for message, file in [*_in_source(), *_in_pages(), *_in_help()]:
        known = template.get(message)
        if known is None or (isinstance(message, tuple) and not known.pluralizable):
            template.add(message, locations=[] if known else [(file, None)])
    for card in _cards():
        template.add(card, context=CARD)
    for message in template:
        # Babel's own guess at a format goes by any percent sign or brace.
        message.flags -= {"python-format", "python-brace-format"}
    return template


def _files(pattern):
    for package in ("engine", "server", "cli"):
        for file in sorted((ROOT / package).rglob(pattern)):
            if file.parent.name not in _FOR_HOSTS:
                yield file, file.relative_to(ROOT).as_posix()


def _in_source():
    for file, name in _files("*.py"):
        tree = ast.parse(file.read_text(encoding="utf-8"))
        calls = (it for it in ast.walk(tree) if isinstance(it, ast.Call))
        for call in sorted(calls, key=lambda it: (it.lineno, it.col_offset)):
            forms = {"Phrase": 1, "Plural": 2}.get(getattr(call.func, "id", None), 0)
            texts = tuple(ast.literal_eval(it) for it in call.args[:forms])
            if texts:
                yield (texts if forms == 2 else texts[0]), name


def _in_pages():
    for file, name in _files("*.html"):
        with file.open("rb") as page:
            for _, function, found, _ in babel_extract(page, ("_", "gettext", "ngettext"), (), {}):
                texts = found if isinstance(found, tuple) else (found,)
                yield (texts[:2] if function == "ngettext" else texts[0]), name


def _in_help():
    terminal.language = ENGLISH
    root = get_command(main.app)
    root.params[:0] = shared_options()
    found = [(text, "main") for text in usage.messages(root)]
    for section in main.COMMANDS.values():
        for module, names in section.items():
            for command in (root.get_command(None, name) for name in names.split()):
                texts = usage.messages(command, is_brief=module in main.IN_ENGLISH)
                found += [(text, module) for text in texts]
    for text, module in found:
        if text:
            yield text, f"cli/expacity_cli/{module.replace('.', '/')}.py"


def _cards():
    sets = choose_rules(None), choose_rules("short")
    ids = (card for it in sets for card in (*it.modifiers, *it.goals, *it.contracts))
    return dict.fromkeys([CITY_HALL, *LOTS, *ids])
