"""The `expacity` command. A command's module is imported only when it is run, for a quick start."""

import gc
import os
import re
import sys
from functools import partial
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from expacity_engine.languages import every_language
from expacity_engine.phrase import ENGLISH, Phrase

from . import speech, terminal
from .failures import Failure

COMMANDS = {
    Phrase("Learn"): {"demo": "demo", "commands.rules": "rules cards"},
    Phrase("Look"): {"commands.views": "games board log legal hint wait"},
    Phrase("Move"): {"commands.orders": "next play zone build take roof claim end keep undo plan"},
    Phrase("Start a game"): {"commands.lobby": "new join decline replace start rematch"},
    Phrase("At the table"): {
        "commands.talk": "talk notes",
        "commands.account": "vacation",
        "commands.seats": "mute unmute back hand-over resign cancel",
    },
    Phrase("With your club"): {"commands.leagues": "league", "commands.clubs": "ratings hooks"},
    Phrase("Check a game"): {"commands.review": "review", "commands.records": "export verify"},
    Phrase("Try bots and cards"): {"commands.arena": "arena balance", "commands.bot": "bot"},
    Phrase("Your account"): {
        "commands.access": "signup confirm login logout tokens",
        "commands.account": "set account",
    },
    Phrase("Host a server"): {"hosting": "init serve worker admin"},
}
"""Under each heading of the help, the modules and their commands.

Those in `commands` get the options `--game` and `--json`.
"""

_MODULES = {
    name: module
    for section in COMMANDS.values()
    for module, names in section.items()
    for name in names.split()
}
IN_ENGLISH = ("hosting", "commands.arena", "commands.bot")
"""The modules whose commands are not translated: those for hosts and for bots' authors."""
_ALIASES = {"done": "end", "say": "talk", "note": "notes"}
_TAKE_PROSE = ("play", "plan", "talk", "notes")
_BULLETED = re.compile(r"-(?!-)\S*\s")
_STYLE: dict[str, Any] = {
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}


class _Commands(TyperGroup):
    """Finds each command in `COMMANDS`: a function, or a `Typer` with commands in it."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            # After a typo all are loaded, for Typer to suggest from.
            for name in [cmd_name] if cmd_name in _MODULES else _MODULES:
                self.add_command(_load(name), name)
        return self.commands.get(cmd_name)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """Accept `help COMMAND`, aliases and translated names, and text that opens with a dash."""
        if _in_english(args[0]) == "help":
            if len(args) == 1:
                terminal.say(ctx.get_help())
                raise typer.Exit
            args = [*args[1:], "--help"]
        args = [_command_for(args[0]), *args[1:]]
        if _MODULES.get(args[0]) in IN_ENGLISH:
            terminal.language = ENGLISH
        if args[0] in _TAKE_PROSE:  # A space in front keeps "- zone R N1" from being an option.
            args = [f" {word}" if _BULLETED.match(word) else word for word in args]
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, section in COMMANDS.items():
            names = " ".join(section.values()).split()
            rows = [(f"{n:<9}", self.get_command(ctx, n).get_short_help_str(66)) for n in names]
            with formatter.section(terminal.words(title)):
                formatter.write_dl(rows)


app = typer.Typer(cls=_Commands, no_args_is_help=True, **_STYLE)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.say(f"expacity {version('expacity')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """\b
      expacity demo                     learn the game against a bot
      expacity init                     host games for your friends
      expacity new bob@example.org      invite a friend
      expacity next                     play each turn that waits for you
      expacity board                    see the city
      expacity play "zone R N1; build N1; take 2; end; keep best"

    A city-building board game to play over weeks, by shell, mail or phone.
    'expacity COMMAND --help' has examples for each command.
    """


def is_command(word: str) -> bool:
    return word in _MODULES


def run(arguments: list[str]) -> int:
    """Run one command line and give its exit status. No failure leaves as a traceback."""
    from .session import Session, shared_options

    session, root = Session(), get_command(app)
    root.params[:0] = shared_options()
    _spare_pydantic(root)
    try:
        speech.begin()
        if terminal.language is not ENGLISH:
            from .usage import run_translated

            return run_translated(root, arguments, session)
        root.main(arguments, prog_name="expacity", obj=session)
    except SystemExit as done:
        if isinstance(done.code, str):
            terminal.tell(done.code)
            return 1
        return done.code or 0
    except Failure as failure:
        if session.json and failure.problem:
            terminal.say_json(failure.problem)
        terminal.tell(failure.phrase)
        return failure.status
    except OSError as error:
        terminal.tell(f"{error.filename or 'expacity'}: {error.strerror or error}")
        return 1
    except Exception as error:
        if os.environ.get("EXPACITY_DEBUG"):
            raise
        terminal.tell(
            Phrase(
                "Expacity met something that it did not expect ({kind}: {error}).",
                kind=type(error).__name__,
                error=error,
            ),
            Phrase("Run the command with EXPACITY_DEBUG=1 for the details to report."),
        )
        return 1
    finally:
        session.close()
    return 0


def main() -> None:
    gc.disable()  # Importing the HTTP client leaves no garbage worth a sweep.
    import_module(".session", __package__)
    gc.freeze()
    gc.enable()
    status = run(sys.argv[1:])
    gc.freeze()  # A last sweep for garbage would take longer than most requests.
    sys.exit(status)


def _command_for(word: str) -> str:
    name = _in_english(word)
    name = _ALIASES.get(name, name)
    return name if name in _MODULES else word


def _in_english(word: str) -> str:
    """A word counts in any language, since the account's is not known yet."""
    if word in _MODULES:
        return word
    return next(filter(None, (it.read_word(word) for it in every_language())), word)


def _load(name: str) -> Any:
    from .session import shared_options

    module = _MODULES[name]
    attribute = f"{name}_" if name in ("set", "next") else name.replace("-", "_")
    found = getattr(import_module(f"{__package__}.{module}"), attribute)
    holder = typer.Typer(add_completion=False, **_STYLE)
    if isinstance(found, typer.Typer):
        holder.add_typer(found, name=name)
    else:
        holder.command(name)(found)
    built: Any = get_command(holder)
    command = built.commands[name] if isinstance(found, typer.Typer) else built
    if module.startswith("commands."):
        for each in (command, *getattr(command, "commands", {}).values()):
            each.params += shared_options()
            _spare_pydantic(each)
    if terminal.language is not ENGLISH:
        from .usage import translate

        translate(command, is_brief=module in IN_ENGLISH)
    return command


def _spare_pydantic(command: Any) -> None:
    """Pass on text, and options that were left out, without conversion.

    Newer releases of Typer import pydantic to convert even those, which would add half again to
    the time of every command, and they have no setting against it. This is our one use of Typer's
    private parts, and the reason for its version cap. A release without them is left alone.
    """

    def process(param: Any, convert: Any, ctx: Any, value: Any) -> Any:
        is_text = param.type_descriptor.annotation in (str, list[str])
        if param.required if value in (None, ()) else not is_text:
            return convert(ctx, value)
        return param.callback(ctx, param, value) if param.callback else value

    for param in command.get_params(typer.Context(command, **_STYLE["context_settings"])):
        if hasattr(param, "type_descriptor"):
            param.process_value = partial(process, param, param.process_value)
