"""Commands for leagues: their organiser's, and their players'."""

from __future__ import annotations

import sys
from base64 import b64encode
from typing import TYPE_CHECKING, Annotated, Any

import typer

from expacity_engine.phrase import Phrase
from expacity_engine.wording import clubs, position

from .. import club_reports, speech, terminal
from ..files import read_bytes, read_rule_set
from ..league_ids import league_path
from ..session import Session, Yes, make_sure, session_of
from . import options
from .options import Entropy, entropy

if TYPE_CHECKING:
    from expacity_engine.club_documents import LeagueDoc, LeaguesDoc

MAX_ROSTER = 40_000
"""In bytes. With the rest of the request, it must stay within what the server takes at once."""

League = Annotated[str | None, typer.Argument(metavar="[LEAGUE]", show_default=False)]
Which = Annotated[str | None, typer.Option("--league", metavar="ID", help="If you have several.")]
Players = Annotated[list[str] | None, typer.Argument(metavar="[WHO...]", show_default=False)]
Roster = Annotated[
    str | None, typer.Option("--roster", metavar="FILE", help="CSV, xlsx or text, with addresses.")
]
Name = Annotated[str, typer.Argument(metavar="NAME")]
Who = Annotated[str, typer.Argument(metavar="WHO")]

league = typer.Typer()


@league.callback(invoke_without_command=True)
def listing(ctx: typer.Context) -> None:
    """Run or play in a league. Alone, it lists yours.

    \b
      expacity league new Winter ann bob cy@example.org --rules short
      expacity league join
      expacity league show

    LEAGUE is an id, its start or the league's name. You can leave it out if only one can be meant.
    """
    if ctx.invoked_subcommand is None:
        session = session_of(ctx)
        answer: LeaguesDoc = session.api.get("/leagues")
        session.show(answer, club_reports.leagues)
        if not answer["leagues"]:
            terminal.tell(Phrase("You are in no league. 'expacity league new' makes one."))


@league.command()
def new(
    ctx: typer.Context,
    name: Name,
    who: Players = None,
    roster: Roster = None,
    table: Annotated[int, typer.Option(metavar="N", help="Players in each game: 2 to 4.")] = 4,
    turn_time: options.TurnTime = "3d",
    on_timeout: options.OnTimeout = "bot",
    height_cap: options.HeightCap = "own",
    public: options.Public = False,
    rated: options.Rated = False,
    rules: options.Rules = None,
    share: Entropy = None,
) -> None:
    """Invite 2 to 200 players to a league, and print its id.

    \b
      expacity league new Winter ann bob cy@example.org --table 3
      expacity league new "Spring cup" --roster club.xlsx --rules short --rated

    You play only if you are listed. All games start with the last answer.
    """
    session = session_of(ctx)
    wanted = {
        "name": name,
        **_invitees(who, roster),
        "table": table,
        "turn_time": speech.read_setting(turn_time),
        "on_timeout": on_timeout,
        "height_cap": height_cap,
        "public": public,
        "rated": rated,
        "rules": read_rule_set(rules),
        "entropy": entropy(share),
    }
    _announce(session, session.api.send("POST", "/leagues", wanted))


@league.command()
def show(
    ctx: typer.Context,
    named: League = None,
    which: Which = None,
    csv: Annotated[bool, typer.Option("--csv", help="The standings, for a spreadsheet.")] = False,
) -> None:
    """Show the standings and each game; to the organiser, also who is slow.

    \b
      expacity league show winter
      expacity league show winter --csv > winter.csv
    """
    session = session_of(ctx)
    path = league_path(session, named or which)
    if csv:
        sys.stdout.flush()
        sys.stdout.buffer.write(session.api.download(f"{path}/standings.csv"))
    else:
        session.show(session.api.get(path), club_reports.league)


@league.command()
def join(
    ctx: typer.Context, named: League = None, which: Which = None, share: Entropy = None
) -> None:
    """Accept an invitation to a league.

    \b
      expacity league join winter
    """
    session = session_of(ctx)
    path = league_path(session, named or which, "waiting", you="invited")
    answer: LeagueDoc = session.api.send("POST", f"{path}/join", {"entropy": entropy(share)})
    joined = Phrase("You have joined {game}.", game=answer["id"])
    session.report(answer, joined, *clubs.league_terms(answer), *club_reports.outlook(answer))


@league.command()
def decline(ctx: typer.Context, named: League = None, which: Which = None) -> None:
    """Turn an invitation down, or leave a league that has yet to start.

    \b
      expacity league decline winter
    """
    session = session_of(ctx)
    path = league_path(session, named or which, "waiting", you="invited")
    answer: LeagueDoc = session.api.send("POST", f"{path}/decline")
    session.report(answer, Phrase("You have declined {game}.", game=answer["id"]))


@league.command()
def resign(ctx: typer.Context, named: League = None, which: Which = None, yes: Yes = False) -> None:
    """Drop out of a running league, by resigning each of your games in it.

    \b
      expacity league resign winter
    """
    session = session_of(ctx)
    path = league_path(session, named or which, "running")
    make_sure(yes, clubs.DROPPING_OUT)
    answer: LeagueDoc = session.api.send("POST", f"{path}/resign")
    session.report(answer, *answer["notes"])


@league.command()
def invite(
    ctx: typer.Context, who: Players = None, roster: Roster = None, which: Which = None
) -> None:
    """Invite more players before the start.

    \b
      expacity league invite dee eve@example.org
    """
    _organise(session_of(ctx), which, "waiting", "invite", _invitees(who, roster))


@league.command()
def replace(ctx: typer.Context, name: Name, who: Who, which: Which = None) -> None:
    """Invite someone in place of a player who has not joined.

    \b
      expacity league replace cy@exampel.org cy@example.org
    """
    wanted = {"name": name, "who": who}
    _organise(
        session_of(ctx), which, "waiting", "replace", wanted, position.seat_goes_to(name, who)
    )


@league.command()
def start(ctx: typer.Context, named: League = None, which: Which = None) -> None:
    """Start with those who have joined.

    \b
      expacity league start winter
    """
    _organise(session_of(ctx), named or which, "waiting", "start")


@league.command()
def cancel(ctx: typer.Context, named: League = None, which: Which = None, yes: Yes = False) -> None:
    """Call off a league that has yet to start.

    \b
      expacity league cancel winter
    """
    make_sure(yes, Phrase("This calls the league off for everyone."))
    _organise(session_of(ctx), named or which, "waiting", "cancel")


@league.command()
def substitute(ctx: typer.Context, name: Name, who: Who, which: Which = None) -> None:
    """Offer the seats of a player who has left or is away to someone else.

    \b
      expacity league substitute bob fay@example.org
      expacity league substitute bob bot --game brisk-otter

    The results still count for whoever began each seat. You cannot be the substitute.
    """
    session = session_of(ctx)
    wanted = {"name": name, "who": who, "game": session.game}
    _organise(session, which, "running", "substitute", wanted)


@league.command("next")
def next_(
    ctx: typer.Context,
    named: League = None,
    which: Which = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="A new name.")] = None,
    add: Annotated[list[str] | None, typer.Option(metavar="WHO", help="A newcomer.")] = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="WHO", help="Not again.")] = None,
) -> None:
    """Invite a finished league's players to its next season, and print that one's id.

    \b
      expacity league next winter
      expacity league next --add gus@example.org --drop bob

    From twelve players on there are divisions, and two go up and two go down between each.
    """
    session = session_of(ctx)
    path = league_path(session, named or which, "finished", organises=True)
    wanted = {"name": name, "add": add or None, "drop": drop or None}
    _announce(session, session.api.send("POST", f"{path}/next", wanted))


def _invitees(who: list[str] | None, roster: str | None) -> dict[str, object]:
    """No name or address has a comma, so a list may have them between."""
    content = None if roster is None else b64encode(read_bytes(roster, MAX_ROSTER)).decode()
    parts = (part for each in who or () for part in ([each] if "<" in each else each.split(",")))
    return {"players": [part.strip() for part in parts if part.strip()], "roster": content}


def _organise(
    session: Session,
    which: str | None,
    status: str,
    step: str,
    body: dict[str, Any] | None = None,
    *done: Phrase,
) -> None:
    path = league_path(session, which, status, organises=True)
    answer: LeagueDoc = session.api.send("POST", f"{path}/{step}", body)
    session.report(answer, *done, *answer["notes"], *club_reports.outlook(answer))


def _announce(session: Session, answer: LeagueDoc) -> None:
    session.show(answer, lambda it: [it["id"]])
    if not session.json:
        terminal.tell(*answer["notes"], *clubs.league_terms(answer))
        if not answer["you"]:
            terminal.tell(Phrase("You do not play. To play too, invite yourself."))
        terminal.tell(*club_reports.outlook(answer))
