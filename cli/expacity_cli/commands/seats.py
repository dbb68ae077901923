"""Commands about one's seat in a game: muting it, returning to it, handing it over, leaving it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from expacity_engine.phrase import Joined, Phrase
from expacity_engine.wording import full_stop, position

from .. import screens, terminal
from ..failures import WrongUsage
from ..session import RUNNING, Session, Yes, being, make_sure, session_of

if TYPE_CHECKING:
    from expacity_engine.api_documents import Leaving, ViewDoc


def mute(ctx: typer.Context) -> None:
    """Get no mail about one game but its result.

    \b
      expacity mute --game brisk-otter

    Your clock in that game then starts as soon as your turn comes.
    """
    session = session_of(ctx)
    view: ViewDoc = session.api.send("POST", f"{_unfinished(session)}/mute")
    done = Phrase("{game} is muted, and your clock in it starts at once.", game=view["id"])
    session.report(view, done)


def unmute(ctx: typer.Context) -> None:
    """Get a muted game's mail again.

    \b
      expacity unmute --game brisk-otter
    """
    session = session_of(ctx)
    view: ViewDoc = session.api.send("DELETE", f"{_unfinished(session)}/mute")
    session.report(view, Phrase("You get the news of {game} again.", game=view["id"]))


def back(ctx: typer.Context) -> None:
    """Take your seat back from the bot that stood in for you.

    \b
      expacity back
    """
    session = session_of(ctx)
    view: ViewDoc = session.api.send("POST", f"{_running(session)}/back")
    session.report(view, position.SEAT_IS_YOURS, *screens.standing(view))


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
        raise WrongUsage(Phrase("Give either a substitute's name or address, or --withdraw."))
    session = session_of(ctx)
    path = f"{_running(session)}/substitute"
    if withdraw:
        session.report(session.api.send("DELETE", path), position.OFFER_WITHDRAWN)
    else:
        view: ViewDoc = session.api.send("POST", path, {"who": who})
        session.report(
            view, position.handing_over(view.get("handing_over") or {"invited_as": str(who)})
        )


def resign(ctx: typer.Context, yes: Yes = False) -> None:
    """Give up, and leave your seat to a bot that cannot win.

    \b
      expacity resign --game brisk-otter
    """
    session = session_of(ctx)
    path = _running(session)
    if not yes:
        before: ViewDoc = session.api.get(path)
        final = Phrase("You cannot return to {game} once you resign.", game=before["id"])
        if not before.get("has_won"):
            make_sure(yes, Joined(" ", [final, _ending(before, "resign")]))
    view: ViewDoc = session.api.send("POST", f"{path}/resign")
    kept = Phrase("You keep your win, and a bot finishes for you.")
    later = (
        [Phrase("The ratings change when the game ends.")] if view["options"].get("rated") else []
    )
    then = later if view["status"] == "running" else screens.standing(view)
    session.report(view, kept if view.get("has_won") else position.YOU_RESIGNED, *then)


def cancel(
    ctx: typer.Context,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take your request back.")] = False,
    yes: Yes = False,
) -> None:
    """Ask to cancel a game, which ends once every player has asked.

    \b
      expacity cancel --game brisk-otter
      expacity cancel --withdraw

    Before the start, the game's creator cancels it alone.
    """
    session = session_of(ctx)
    path = _unfinished(session)
    is_asked = terminal.attended() and not (withdraw or yes)
    if is_asked and (ending := _ending(session.api.get(path), "cancel")):
        make_sure(yes, ending)
    view: ViewDoc = session.api.send("DELETE" if withdraw else "POST", f"{path}/cancel")
    done = [position.WISH_WITHDRAWN] if withdraw else []
    session.report(view, *done, *screens.standing(view))


def _ending(view: ViewDoc, way: Leaving) -> Phrase | None:
    return full_stop(position.ENDS_THE_GAME) if way in view["ends_with"] else None


def _running(session: Session) -> str:
    return session.path(RUNNING, lack=Phrase("You have no running game"))


def _unfinished(session: Session) -> str:
    return session.path(being("waiting", "running"), lack=Phrase("You have no unfinished game"))
