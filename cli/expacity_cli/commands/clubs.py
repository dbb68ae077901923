"""Ratings, and hooks to a chat, a phone or a program."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from expacity_engine.phrase import Phrase
from expacity_engine.wording import clubs

from .. import club_reports, terminal
from ..api import segment
from ..failures import WrongUsage
from ..files import read_text
from ..league_ids import league_path
from ..session import Session, session_of

if TYPE_CHECKING:
    from expacity_engine.api_documents import DoneDoc
    from expacity_engine.club_documents import HookDoc, HooksDoc, RatingsDoc

League = Annotated[
    str | None, typer.Option("--league", metavar="ID", help="The hooks of a league of yours.")
]
Which = Annotated[str, typer.Argument(metavar="ID", help="As 'expacity hooks' lists it.")]

hooks = typer.Typer()


def ratings(
    ctx: typer.Context,
    name: Annotated[list[str] | None, typer.Argument(metavar="[NAME]", show_default=False)] = None,
) -> None:
    """List the ratings, or show one player's record.

    \b
      expacity ratings
      expacity ratings ann
    """
    session = session_of(ctx)
    if name:
        path = f"/players/{segment(' '.join(name).replace('/', ' '))}"
        session.show(session.api.get(path), club_reports.career)
        return
    answer: RatingsDoc = session.api.get("/ratings")
    session.show(answer, club_reports.ratings)
    if not answer["ratings"]:
        terminal.tell(clubs.NO_RATINGS)


@hooks.callback(invoke_without_command=True)
def listing(ctx: typer.Context, league: League = None) -> None:
    """Get news in Discord, Slack, ntfy or a program of yours.

    \b
      expacity hooks                           list your own
      expacity hooks add ntfy URL              your turns, on your phone
      expacity hooks add discord URL -g GAME   each turn, in a shared room
      expacity hooks add slack URL --league ID
      expacity set discord 80351110224678912   be mentioned in such a room

    Without --game or --league, they are your own. Mail goes on until 'expacity set mail off'.
    """
    ctx.meta["league"] = league
    if ctx.invoked_subcommand is None:
        session = session_of(ctx)
        answer: HooksDoc = session.api.get(_path(ctx, session, league))
        session.show(answer, club_reports.hooks)
        if not answer["hooks"]:
            terminal.tell(Phrase("There is no hook here. 'expacity hooks add' makes one."))


@hooks.command()
def add(
    ctx: typer.Context,
    kind: Annotated[Literal["discord", "slack", "ntfy", "json"], typer.Argument(metavar="KIND")],
    url: Annotated[str, typer.Argument(metavar="URL", help="Or - to read it from the input.")],
    league: League = None,
) -> None:
    """Add a hook of the kind discord, slack, ntfy or json, and print its id.

    \b
      expacity hooks add ntfy https://ntfy.sh/a-topic-nobody-can-guess
    """
    session, wanted = session_of(ctx), {"kind": kind, "url": read_text("-") if url == "-" else url}
    hook: HookDoc = session.api.send("POST", _path(ctx, session, league), wanted)
    session.show(hook, lambda it: [it["id"]])
    if not session.json:
        if secret := hook.get("secret"):
            terminal.tell(Phrase("Keep its signing secret: {secret}", secret=secret))
        league = league or ctx.meta["league"]
        scope = f" --league {league}" if league else f" -g {session.game}" if session.game else ""
        trial = f"expacity hooks test {hook['id']}{scope}"
        terminal.tell(Phrase("To see that a post arrives: {command}", command=trial))


@hooks.command("test")
def try_out(ctx: typer.Context, hook: Which, league: League = None) -> None:
    """Send a trial post, and switch the hook on if it is off.

    \b
      expacity hooks test 3f9a1c07be52
    """
    _manage(ctx, "POST", f"{segment(hook)}/test", league)


@hooks.command()
def remove(ctx: typer.Context, hook: Which, league: League = None) -> None:
    """Remove a hook.

    \b
      expacity hooks remove 3f9a1c07be52
    """
    _manage(ctx, "DELETE", segment(hook), league)


def _manage(ctx: typer.Context, method: str, rest: str, league: str | None) -> None:
    session = session_of(ctx)
    answer: DoneDoc = session.api.send(method, f"{_path(ctx, session, league)}/{rest}")
    session.report(answer, answer["message"])


def _path(ctx: typer.Context, session: Session, league: str | None) -> str:
    league = league or ctx.meta["league"]
    if league and session.game:
        raise WrongUsage(Phrase("Give only one of --game and --league."))
    if league:
        return f"{league_path(session, league, organises=True)}/hooks"
    return f"{session.path() if session.game else '/me'}/hooks"
