"""Commands for a game that has yet to start."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from expacity_engine.phrase import Joined, Phrase, Text
from expacity_engine.wording import clubs
from expacity_engine.wording.position import seat_goes_to

from .. import game_ids, screens, speech, terminal
from ..failures import Failure
from ..files import read_rule_set
from ..session import WAITING, Session, being, invited, session_of
from . import options
from .options import Entropy, entropy

if TYPE_CHECKING:
    from expacity_engine.api_documents import DoneDoc, ViewDoc


_QUOTE_NAMES = Phrase("Put quotes around a name with a space.")

Game = Annotated[
    str | None,
    typer.Argument(metavar="[GAME]", show_default=False, autocompletion=game_ids.complete),
]


def new(
    ctx: typer.Context,
    who: Annotated[list[str], typer.Argument(metavar="WHO...", show_default=False)],
    turn_time: options.TurnTime = "3d",
    on_timeout: options.OnTimeout = "bot",
    height_cap: options.HeightCap = "own",
    advice: Annotated[bool, typer.Option(help="Allow hints.")] = True,
    public: options.Public = False,
    rated: options.Rated = False,
    rules: options.Rules = None,
    share: Entropy = None,
) -> None:
    """Start a game with one to three others, and print its id.

    \b
      expacity new bot:easy
      expacity new bob cy@example.org --turn-time 12h --rules short
      expacity new "Eva Szucs <eva@example.org>" by:link
      expacity new anyone anyone --public

    WHO is a player's name, a mail address, bot:easy, bot:normal, bot:hard, 'anyone' for a seat
    that is open to every player of the server, or by:link for a link that you pass on yourself.
    Put quotes around a name with a space.
    """
    session = session_of(ctx)
    wanted = {
        "invite": who,
        "turn_time": speech.read_setting(turn_time),
        "on_timeout": on_timeout,
        "height_cap": height_cap,
        "advice": advice,
        "public": public,
        "rated": rated or None,
        "rules": read_rule_set(rules),
        "entropy": entropy(share),
    }
    try:
        _announce(session, session.api.send("POST", "/games", wanted))
    except Failure as refusal:
        if refusal.problem.get("code") == "no-such-player" and len(who) > 1:
            refusal.phrase = Joined("\n", [refusal.phrase, _QUOTE_NAMES])
        raise


def rematch(ctx: typer.Context, share: Entropy = None) -> None:
    """Play again with the same players, options and cards.

    \b
      expacity rematch --game brisk-otter
    """
    session = session_of(ctx)
    path = session.path(
        being("finished", "cancelled"), lack=Phrase("You have no game that is over")
    )
    _announce(session, session.api.send("POST", f"{path}/rematch", {"entropy": entropy(share)}))


def join(ctx: typer.Context, game: Game = None, share: Entropy = None) -> None:
    """Take the seat that you were offered, or an open one.

    \b
      expacity join brisk-otter
    """
    session = session_of(ctx)
    if league := _league_meant(session, game):
        from . import leagues

        return leagues.join(ctx, league, share=share)
    path = _invitation(session, game)
    view: ViewDoc = session.api.send("POST", f"{path}/join", {"entropy": entropy(share)})
    session.report(view, Phrase("You have joined {game}.", game=view["id"]), *_what_next(view))
    return None


def decline(ctx: typer.Context, game: Game = None) -> None:
    """Turn down an invitation, or leave a waiting game that you name.

    \b
      expacity decline brisk-otter
    """
    session = session_of(ctx)
    if league := _league_meant(session, game):
        from . import leagues

        return leagues.decline(ctx, league)
    answer: DoneDoc = session.api.send("POST", f"{_invitation(session, game)}/decline")
    session.report(answer, answer["message"])
    return None


def replace(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    who: Annotated[str, typer.Argument(metavar="WHO")],
) -> None:
    """Invite someone in place of a player who has not joined.

    \b
      expacity replace bob cy@example.org
      expacity replace bob bot:normal
    """
    session = session_of(ctx)
    view: ViewDoc = session.api.send(
        "POST", f"{_unstarted(session)}/replace", {"name": name, "who": who}
    )
    session.report(view, seat_goes_to(name, who), *_what_next(view))


def start(ctx: typer.Context) -> None:
    """Start your game without those who have not joined.

    \b
      expacity start --game brisk-otter
    """
    session = session_of(ctx)
    view: ViewDoc = session.api.send("POST", f"{_unstarted(session)}/start")
    session.report(view, *_what_next(view))


def _league_meant(session: Session, game: str | None) -> str | None:
    """The league that is named, or with no name, the one invitation if it is a league's."""
    typed, listed = game or session.game, session.own_games
    leagues = [league["id"] for league in listed.get("invited_to", [])]
    if typed:
        return typed.lower() if typed.lower() in leagues else None
    return leagues[0] if len(leagues) == 1 and not any(map(invited, listed["games"])) else None


def _invitation(session: Session, game: str | None) -> str:
    session.game = session.game if game is None else game
    return session.path(invited, lack=Phrase("You have no invitation"))


def _unstarted(session: Session) -> str:
    return session.path(WAITING, lack=Phrase("No game of yours waits for players"))


def _announce(session: Session, view: ViewDoc) -> None:
    session.show(view, lambda it: [it["id"]])
    if not session.json:
        terminal.tell(*_what_next(view))


def _what_next(view: ViewDoc) -> list[Text]:
    if view["status"] != "running":
        return [*screens.standing(view)]
    if view["you"] and view["you"]["next"]:
        news = Phrase("The game is on. You are to move.")
    else:
        news = Phrase("The game is on. {name} is to move.", name=view["to_move"])
    see = Phrase("See it with 'expacity board --game {game}'.", game=view["id"])
    length = clubs.forecast(view["turns"], view["options"]["turn_time"])
    return [*clubs.terms(view), length, Joined(" ", [news, see])]
