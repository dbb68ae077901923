"""Commands about one's seat in a running game: returning to it, handing it over, leaving it."""

from typing import Annotated

import typer

from .. import screens
from ..failures import WrongUsage
from ..session import RUNNING, Session, Yes, being, make_sure, session_of


def back(ctx: typer.Context) -> None:
    """Take your seat back from the bot that stood in for you.

    \b
      expacity back
    """
    session = session_of(ctx)
    view = session.api.send("POST", f"{_running(session)}/back")
    session.report(view, "The seat is yours.", *screens.standing(view))


def hand_over(
    ctx: typer.Context,
    who: Annotated[str | None, typer.Argument(metavar="[WHO]", show_default=False)] = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take your offer back.")] = False,
) -> None:
    """Offer your seat to a substitute.

    \b
      expacity hand-over cy@example.org
      expacity hand-over --withdraw
    """
    if withdraw == (who is not None):
        raise WrongUsage("Give either a substitute's name or address, or --withdraw.")
    session = session_of(ctx)
    path = f"{_running(session)}/substitute"
    if withdraw:
        session.report(session.api.send("DELETE", path), "Your seat is no longer on offer.")
    else:
        view = session.api.send("POST", path, {"who": who})
        session.report(view, f"{who} is invited. The seat stays yours until they join.")


def resign(ctx: typer.Context, yes: Yes = False) -> None:
    """Give up, and leave your seat to a bot that cannot win.

    \b
      expacity resign --game brisk-otter
    """
    session = session_of(ctx)
    path = _running(session)
    make_sure(yes, f"You cannot return to {session.game} once you resign.")
    view = session.api.send("POST", f"{path}/resign")
    session.report(view, "You have resigned.", *screens.standing(view))


def cancel(
    ctx: typer.Context,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take your request back.")] = False,
) -> None:
    """Ask to cancel a game, which ends once every player has asked.

    \b
      expacity cancel --game brisk-otter
      expacity cancel --withdraw

    Before the start, the game's creator cancels it alone.
    """
    session = session_of(ctx)
    path = session.path(being("waiting", "running"), lack="You have no unfinished game")
    view = session.api.send("DELETE" if withdraw else "POST", f"{path}/cancel")
    done = ["You no longer ask to cancel."] if withdraw else []
    session.report(view, *done, *screens.standing(view))


def _running(session: Session) -> str:
    return session.path(RUNNING, lack="You have no running game")
