"""A player's settings, vacation and data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from expacity_engine.languages import named_language
from expacity_engine.phrase import Joined, Phrase, Setting, Text

from .. import logins, screens, speech, terminal
from ..api import segment
from ..failures import NotSignedIn, WrongUsage
from ..session import Session, Yes, make_sure, session_of, warn_of_bounce, warn_of_no_code

if TYPE_CHECKING:
    from expacity_engine.api_documents import DoneDoc, MeDoc


SETTINGS = (
    "name",
    "email",
    "language",
    "mail",
    "receipts",
    "timezone",
    "quiet",
    "autokeep",
    "program",
    "discord",
    "slack",
)

_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}

_CLOCKS_GO_ON = Phrase("A clock that runs keeps its deadline; only a vacation moves that.")

account = typer.Typer()


def set_(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", autocompletion=lambda: SETTINGS)],
    value: Annotated[list[str], typer.Argument(metavar="VALUE")],
) -> None:
    """Change one of your settings.

    \b
      expacity set autokeep on            'keep best' wherever you give no keep
      expacity set timezone Europe/Paris  for deadlines and quiet hours
      expacity set quiet 22:00-07:00      no mail and no clock then; or off
      expacity set language hu            Magyar; or en, English
      expacity set mail digest            each, digest or off
      expacity set receipts off           none for a reply that plays a turn
      expacity set email ann@example.org  takes effect once confirmed
      expacity set slack U012AB3CD        or discord: be mentioned in rooms
      expacity set program on             a bot of yours plays this account
      expacity set name Ann Lee
    """
    session, read = session_of(ctx), speech.read_setting
    name, typed = read(name.lower()), " ".join(value)
    if name == "language":
        _set_language(session, typed)
        return
    typed = typed if name == "name" else read(typed)
    is_switch = name in ("autokeep", "receipts", "program")
    if is_switch and typed.lower() not in _SWITCH:
        raise WrongUsage(Phrase("{setting} is either on or off.", setting=Setting(name)))
    wanted = _SWITCH[typed.lower()] if is_switch else typed
    me: MeDoc = session.api.send("PATCH", "/me", {name: wanted})
    if name == "email":
        step = Phrase("Run 'expacity confirm CODE' with the code that we mail to {to}.", to=typed)
        session.report(me, step)
        warn_of_no_code(me)
    else:
        done = Phrase("{setting} is now {value}.", setting=Setting(name), value=_value(me, name))
        session.report(me, done, *([_CLOCKS_GO_ON] if name == "quiet" else []))


def vacation(
    ctx: typer.Context,
    duration: Annotated[list[str] | None, typer.Argument(metavar="[TIME|off]")] = None,
) -> None:
    """Stop your clocks in all games for a while.

    \b
      expacity vacation 7d
      expacity vacation off    come back early, and keep the unused days
      expacity vacation        see how many days are left
    """
    session = session_of(ctx)
    wanted = speech.read_setting(" ".join(duration or ()).lower())
    if not duration:
        me: MeDoc = session.api.get("/me")
    elif wanted == "off":
        me = session.api.send("DELETE", "/me/vacation")
    else:
        me = session.api.send("PUT", "/me/vacation", {"duration": wanted})
    session.show(me, lambda it: [Phrase("Vacation: {state}.", state=_vacation(it))])


@account.callback(invoke_without_command=True)
def show(ctx: typer.Context) -> None:
    """Show your settings, or export or erase your account.

    \b
      expacity account
      expacity account export > me.json
      expacity account erase
    """
    if ctx.invoked_subcommand is None:
        session = session_of(ctx)
        me: MeDoc = session.api.get("/me")
        session.show(me, lambda it: terminal.table(_rows(it, session.api.server)))
        warn_of_bounce(me)


@account.command()
def export(ctx: typer.Context) -> None:
    """Print all that the server keeps about you, as JSON."""
    terminal.say_json(session_of(ctx).api.get("/me/export"))


@account.command()
def erase(ctx: typer.Context, yes: Yes = False) -> None:
    """Erase your account, and resign your running games."""
    session = session_of(ctx)
    me: MeDoc = session.api.get("/me")
    make_sure(
        yes,
        Phrase(
            "This resigns all games of {name} and erases the account for good.", name=me["name"]
        ),
    )
    answer: DoneDoc = session.api.send("DELETE", "/me")
    logins.forget(session.api.server, session.api.token)
    session.report(answer, answer["message"])


@account.command()
def unalias(ctx: typer.Context, address: Annotated[str, typer.Argument(metavar="ADDRESS")]) -> None:
    """Stop accepting your replies from a second address."""
    session = session_of(ctx)
    me = session.api.send("DELETE", f"/me/aliases/{segment(address)}")
    session.report(me, Phrase("Replies from {address} do not count as yours.", address=address))


def _set_language(session: Session, typed: str) -> None:
    """Set it on the account, if there is one, and here, for the commands that need no server."""
    known, me = named_language(typed), {}
    try:
        me = session.api.send("PATCH", "/me", {"language": known.code if known else typed})
    except NotSignedIn as failure:
        if failure.problem:
            raise
    if not (code := me.get("language") or (known and known.code)):
        raise WrongUsage(speech.no_such_language(typed))
    speech.remember(code)
    done = Phrase("{setting} is now {value}.", setting=Setting("language"), value=code)
    alone = Phrase("That holds for this shell, since you are not signed in.")
    overridden = Phrase("Warning: EXPACITY_LANGUAGE is set, and is used in this shell instead.")
    remarks = [alone] * (not me) + [overridden] * (terminal.language.code != code)
    session.report(me or {"language": code}, done, *remarks)


def _vacation(me: MeDoc) -> Phrase:
    left = me["vacation_days_left"]
    if not me["vacation_until"]:
        return Phrase("none now, with {left:g} days left this year", left=left)
    until = screens.moment(me["vacation_until"], me["timezone"])
    return Phrase("until {until}, with {left:g} days left this year", until=until, left=left)


def _rows(me: MeDoc, server: str) -> Iterator[tuple[Text, Text]]:
    yield Phrase("server"), server
    yield from ((Setting(name), _value(me, name)) for name in SETTINGS)
    if email := me["pending_email"]:
        step = me.get("pending_fault") or Phrase("run 'expacity confirm CODE'")
        yield Phrase("unconfirmed"), Joined("; ", [email, step])
    if me["aliases"]:
        yield Phrase("aliases"), ", ".join(me["aliases"])
    yield Phrase("vacation"), _vacation(me)


def _value(me: MeDoc, setting: str) -> Text:
    """A setting as it is typed."""
    value = me.get(setting)
    if isinstance(value, bool):
        return Setting("on" if value else "off")
    if value is None:
        return Phrase("none")
    return Setting(value) if setting in ("mail", "quiet") else str(value)
