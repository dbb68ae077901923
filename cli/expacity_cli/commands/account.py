"""A player's settings, vacation and data."""

from typing import Annotated
from urllib.parse import quote

import typer

from .. import logins, screens, terminal
from ..api import Json
from ..failures import WrongUsage
from ..session import Yes, make_sure, session_of, warn_of_bounce

SETTINGS = ("name", "email", "mail", "timezone", "quiet", "autokeep")

_SWITCH = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}

account = typer.Typer()


def set_(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", autocompletion=lambda: SETTINGS)],
    value: Annotated[str, typer.Argument(metavar="VALUE")],
) -> None:
    """Change one of your settings.

    \b
      expacity set autokeep on            'keep best' wherever you give no keep
      expacity set timezone Europe/Paris  for deadlines and quiet hours
      expacity set quiet 22:00-07:00      no mail and no clock then; or off
      expacity set mail digest            each, digest or off
      expacity set email ann@example.org  takes effect once confirmed
      expacity set name ann
    """
    session, name = session_of(ctx), name.lower()
    if name == "autokeep" and value.lower() not in _SWITCH:
        raise WrongUsage("autokeep is either on or off.")
    wanted = _SWITCH[value.lower()] if name == "autokeep" else value
    me = session.api.send("PATCH", "/me", {name: wanted})
    if name == "email":
        session.report(me, f"A code is on its way to {value}. Run 'expacity confirm CODE'.")
    else:
        session.report(me, f"{name} is now {_word(me[name])}.")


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
    wanted = " ".join(duration or ()).lower()
    if not duration:
        me = session.api.get("/me")
    elif wanted == "off":
        me = session.api.send("DELETE", "/me/vacation")
    else:
        me = session.api.send("PUT", "/me/vacation", {"duration": wanted})
    session.show(me, lambda it: [f"Vacation: {_vacation(it)}."])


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
        me = session.api.get("/me")
        session.show(me, lambda it: terminal.table([("server", session.api.server), *_rows(it)]))
        warn_of_bounce(me)


@account.command()
def export(ctx: typer.Context) -> None:
    """Print all that the server keeps about you, as JSON."""
    terminal.say_json(session_of(ctx).api.get("/me/export"))


@account.command()
def erase(ctx: typer.Context, yes: Yes = False) -> None:
    """Erase your account, and resign your running games."""
    session = session_of(ctx)
    name = session.api.get("/me")["name"]
    make_sure(yes, f"This resigns all games of {name} and erases the account for good.")
    answer = session.api.send("DELETE", "/me")
    logins.forget(session.api.server, session.api.token)
    session.report(answer, answer["message"])


@account.command()
def unalias(ctx: typer.Context, address: Annotated[str, typer.Argument(metavar="ADDRESS")]) -> None:
    """Stop accepting your replies from a second address."""
    session = session_of(ctx)
    me = session.api.send("DELETE", f"/me/aliases/{quote(address, '', errors='replace')}")
    session.report(me, f"Replies from {address} do not count as yours.")


def _vacation(me: Json) -> str:
    until = me["vacation_until"]
    now = f"until {screens.moment(until, me['timezone'])}" if until else "none now"
    return f"{now}, with {me['vacation_days_left']:g} days left this year"


def _rows(me: Json) -> list[tuple[str, str]]:
    rows = [(name, _word(me[name])) for name in SETTINGS]
    if me["pending_email"]:
        rows.append(("unconfirmed", f"{me['pending_email']}; run 'expacity confirm CODE'"))
    if me["aliases"]:
        rows.append(("aliases", ", ".join(me["aliases"])))
    return [*rows, ("vacation", _vacation(me))]


def _word(value: str | bool | None) -> str:
    return value if isinstance(value, str) else {True: "on", False: "off", None: "none"}[value]
