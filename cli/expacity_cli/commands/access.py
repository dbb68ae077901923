"""Getting a token, and giving it up."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from expacity_engine.phrase import Phrase

from .. import logins, screens, speech, terminal
from ..api import Api, segment
from ..failures import Failure, NotSignedIn, WrongUsage
from ..session import Session, Yes, make_sure, session_of, warn_of_no_code

if TYPE_CHECKING:
    from expacity_engine.api_documents import DoneDoc, MeDoc, SignedInDoc, TokensDoc


Server = Annotated[
    str | None, typer.Option("--server", metavar="URL", help="Its address; it is remembered.")
]


def signup(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    email: Annotated[str | None, typer.Argument(metavar="[EMAIL]")] = None,
    server: Server = None,
) -> None:
    """Make an account on a server, and store its token.

    \b
      expacity signup ann ann@example.org --server https://play.example.org

    Without an address you get no turn mail, and cannot sign in again if you lose the token.
    """
    session = _as_stranger(ctx, server)
    logins.latest()  # Fail on a damaged file now, before a token is made that it cannot hold.
    answer: SignedInDoc = session.api.send("POST", "/players", {"name": name, "email": email})
    if email:
        step = Phrase(
            "For turn mail, run 'expacity confirm CODE' with the code that we mail to {email}, or"
            " whichever command that mail gives.",
            email=email,
        )
    else:
        step = Phrase("For turn mail, and a way back in, run 'expacity set email ADDRESS'.")
    _keep(session, answer, answer["token"], step)
    with suppress(Failure):
        if email:
            warn_of_no_code(session.api.get("/me"))
        if zone := _local_zone():
            session.api.send("PATCH", "/me", {"timezone": zone})


def confirm(
    ctx: typer.Context, code: Annotated[str, typer.Argument(metavar="CODE")], server: Server = None
) -> None:
    """Confirm an address with the code that was mailed to it.

    \b
      expacity confirm CODE
    """
    session = _as_stranger(ctx, server)
    session.api.token = logins.token_for(session.api.server)  # Tells the server who is confirming.
    answer: DoneDoc = session.api.send("POST", "/confirm", {"code": code})
    session.report(answer, answer["message"])


def login(
    ctx: typer.Context,
    who: Annotated[str | None, typer.Argument(metavar="[NAME|EMAIL]")] = None,
    code: Annotated[
        str | None, typer.Option("--code", metavar="CODE", help="The code from the mail.")
    ] = None,
    with_token: Annotated[
        bool, typer.Option("--with-token", help="Read a token from standard input.")
    ] = False,
    server: Server = None,
) -> None:
    """Sign in with a code that is mailed to you.

    \b
      expacity login ann@example.org --server https://play.example.org
      expacity login --code CODE
      expacity login --with-token < token.txt
    """
    session = _as_stranger(ctx, server)
    api = session.api
    if with_token:
        api.token = _read_token()
        _keep(session, api.get("/me"), api.token)
        return
    if code is None:
        who = who or _ask(Phrase("Your name or address"))
        if _switch(session, who):
            return
        asked: DoneDoc = api.send("POST", "/sign-in", {"who": who})
        if session.json or not terminal.attended():
            finish = f"expacity login --code CODE --server {api.server}"
            session.report(asked, asked["message"], Phrase("Then run '{command}'.", command=finish))
            return
        terminal.tell(asked["message"])
        code = _ask(Phrase("The code"))
    # With the present token, the server can merge in an account that claims the same address.
    api.token = logins.token_for(api.server)
    answer: SignedInDoc = api.send("POST", "/tokens", {"code": code})
    _keep(session, answer, answer["token"])


def logout(
    ctx: typer.Context,
    everywhere: Annotated[bool, typer.Option("--all", help="End every token and link.")] = False,
    yes: Yes = False,
) -> None:
    """Revoke this machine's token, and forget it.

    \b
      expacity logout
      expacity logout --all
    """
    session, answer = session_of(ctx), {}
    api = session.api
    with suppress(NotSignedIn):
        me: MeDoc = api.get("/me")
        if not me["email"]:
            make_sure(yes, Phrase("You have no confirmed address, so you could not sign in again."))
        answer = api.send("DELETE", f"/me/tokens/{'all' if everywhere else 'current'}")
    logins.forget(api.server, api.token)
    if everywhere and not answer:
        raise NotSignedIn(Phrase("This token had ended already. Sign in again to end the others."))
    session.report(answer, Phrase("You are signed out of {server}.", server=api.server))


def tokens(
    ctx: typer.Context,
    revoke: Annotated[str | None, typer.Option(metavar="ID", help="End this token.")] = None,
) -> None:
    """List the tokens that open your account, or revoke one.

    \b
      expacity tokens
      expacity tokens --revoke 3fa9c210
    """
    session = session_of(ctx)
    if revoke is None:
        me: MeDoc = session.api.get("/me")
        session.show(session.api.get("/me/tokens"), lambda it: _token_table(it, me["timezone"]))
    else:
        answer: DoneDoc = session.api.send("DELETE", f"/me/tokens/{segment(revoke)}")
        session.report(answer, answer["message"])


def _as_stranger(ctx: typer.Context, server: str | None) -> Session:
    session = session_of(ctx)
    session.api = Api(logins.current_server(server))
    return session


def _keep(session: Session, answer: SignedInDoc | MeDoc, token: str, *steps: Phrase) -> None:
    api = session.api
    api.token = token
    logins.remember(api.server, token)
    speech.remember(str(answer.get("language") or api.language))
    steps = steps or (Phrase("'expacity games' lists your games."),)
    done = Phrase(
        "You are signed in to {server} as {name}.", server=api.server, name=answer["name"]
    )
    session.report(answer, done, *steps)
    if os.environ.get("EXPACITY_TOKEN", token) not in (token, ""):
        terminal.tell(Phrase("Warning: EXPACITY_TOKEN is set, and is used in place of this login."))


def _switch(session: Session, who: str) -> bool:
    """Go back to another account that this machine still has a token for."""
    api, current = session.api, logins.token_for(session.api.server)
    names = {}
    for token in filter(None, [*logins.earlier_tokens(api.server), current]):
        api.token = token
        with suppress(NotSignedIn):
            me: MeDoc = api.get("/me")
            names[me["name"].casefold()] = me, token
    api.token = None
    held = names.get(who.casefold())
    if not held or held[1] == current:
        return False
    _keep(session, *held)
    return True


def _ask(question: Phrase) -> str:
    if not terminal.attended():
        raise WrongUsage(Phrase("Say who you are, as in 'expacity login ann@example.org'."))
    return str(typer.prompt(terminal.words(question), err=True)).strip()


def _read_token() -> str:
    question = terminal.words(Phrase("Token"))
    asked = sys.stdin.isatty() and typer.prompt(question, hide_input=True, err=True)
    token = (asked or sys.stdin.readline(200)).strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise WrongUsage(Phrase("Standard input holds no token."))
    return token


def _token_table(answer: TokensDoc, zone: str) -> list[str]:
    return terminal.table(
        (
            token["id"],
            Phrase("made {when}", when=screens.moment(token["created_at"], zone)),
            Phrase("this one") if token["id"] == answer["current"] else "",
        )
        for token in answer["tokens"]
    )


def _local_zone() -> str:
    """This machine's time zone by name, where it has one."""
    zone = os.environ.get("TZ") or os.path.realpath("/etc/localtime").partition("zoneinfo/")[2]
    return zone.removeprefix(":")
