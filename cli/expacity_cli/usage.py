"""Help and usage errors in another language. Typer has its own words in English only."""

import inspect
from collections.abc import Iterator
from functools import partial
from typing import Any

import typer

from expacity_engine.errors import closest, excerpt
from expacity_engine.phrase import ENGLISH, Phrase, Text

from . import terminal

WRONG_USAGE = 2
_HELP = Phrase("Show this help.")
_OF_COMPLETION = {
    "install_completion": Phrase("Install completion for this shell."),
    "show_completion": Phrase("Print that completion's script."),
}


def messages(command: Any, *, is_brief: bool = False) -> Iterator[str]:
    """What `translate` looks up in the catalogue."""
    if is_brief:
        yield command.get_short_help_str(200)
        return
    yield inspect.cleandoc(command.help or "")
    own = [it for it in command.params if it.name not in _OF_COMPLETION]
    yield from (text or "" for it in own for text in (it.help, it.metavar))
    for each in getattr(command, "commands", {}).values():
        yield from messages(each)


def translate(command: Any, *, is_brief: bool = False) -> None:
    """Translate a command's help in place; with `is_brief`, only its line in the main list."""
    gettext = terminal.language.gettext
    if is_brief:
        command.short_help = gettext(command.get_short_help_str(200))
        return
    command.help = gettext(inspect.cleandoc(command.help or ""))
    command.format_usage = partial(_format_usage, command)
    command.format_options = partial(_format_options, command)
    for each in getattr(command, "commands", {}).values():
        translate(each)


def run_translated(root: Any, arguments: list[str], session: object) -> int:
    translate(root)
    try:
        status = root.main(arguments, prog_name="expacity", obj=session, standalone_mode=False)
    except typer.Abort:
        terminal.tell(Phrase("Nothing was changed."))
        return 1
    except Exception as error:
        if getattr(error, "exit_code", None) != WRONG_USAGE or not hasattr(error, "ctx"):
            raise
        _explain(error, arguments)
        return WRONG_USAGE
    return status if isinstance(status, int) else 0


def _explain(error: Any, arguments: list[str]) -> None:
    """Word a usage error. Typer does not export Click's error classes, so they go by name."""
    kind, ctx = type(error).__name__, error.ctx
    if terminal.language is ENGLISH or kind == "NoArgsIsHelpError":
        error.show()
        return
    why: Text = Phrase("This command does not take that.")
    if kind == "NoSuchOption":
        why = Phrase("There is no option {option}.", option=excerpt(error.option_name))
    elif kind == "BadOptionUsage":
        why = Phrase("The value of {name} is missing or wrong.", name=error.option_name)
    elif param := getattr(error, "param", None):
        why = Phrase("The value of {name} is missing or wrong.", name=_name(param))
        if choices := _choices(param):
            why = Phrase("{name} is one of: {choices}.", name=_name(param), choices=choices)
    elif ctx and hasattr(ctx.command, "commands"):
        why = _no_command(ctx, arguments)
    path = ctx.command_path if ctx else "expacity"
    terminal.tell(why, Phrase("'{command} --help' has examples.", command=path))


def _choices(param: Any) -> str:
    """The values that a parameter allows, from wherever this release of Typer keeps them."""
    kinds = (getattr(param, name, None) for name in ("type", "type_descriptor"))
    return ", ".join(map(str, next(filter(None, (getattr(it, "choices", ()) for it in kinds)), ())))


def _no_command(ctx: Any, arguments: list[str]) -> Phrase:
    known = ctx.command.list_commands(ctx)
    if close := next(filter(None, (closest(word, known) for word in arguments[::-1])), None):
        return Phrase("There is no such command; did you mean '{choice}'?", choice=close)
    return Phrase("There is no such command.")


def _format_usage(command: Any, ctx: Any, formatter: Any) -> None:
    rest = [_name(it) for it in command.params if it.param_type_name == "argument"]
    rest += [terminal.words(Phrase("COMMAND"))] * hasattr(command, "commands")
    formatter.write_text(
        terminal.words(Phrase("Usage: {line}", line=" ".join([ctx.command_path, *rest])))
    )


def _format_options(command: Any, ctx: Any, formatter: Any) -> None:
    rows = [
        (_signature(it), terminal.words(_OF_COMPLETION.get(it.name) or _help_of(it)))
        for it in command.params
        if (it.help or it.param_type_name == "option") and not it.hidden
    ]
    with formatter.section(terminal.words(Phrase("Options"))):
        formatter.write_dl([*rows, ("-h, --help", terminal.words(_HELP))])
    if ctx.parent is None:
        command.format_commands(ctx, formatter)
    elif commands := getattr(command, "commands", {}):
        with formatter.section(terminal.words(Phrase("Commands"))):
            formatter.write_dl([(name, it.get_short_help_str(66)) for name, it in commands.items()])


def _help_of(param: Any) -> Text:
    said = terminal.language.gettext(param.help or "")
    if isinstance(param.default, bool) or param.default is None:
        return said
    return Phrase("{help} Default: {value}", help=said, value=param.default)


def _signature(param: Any) -> str:
    if param.param_type_name == "argument":
        return _name(param)
    names = ", ".join([*sorted(param.opts, key=len), *param.secondary_opts])
    return names if param.is_flag else f"{names} {_placeholder(param)}"


def _name(param: Any) -> str:
    return str(param.opts[0]) if param.param_type_name == "option" else _placeholder(param)


def _placeholder(param: Any) -> str:
    return terminal.language.gettext(param.metavar) if param.metavar else "…"
