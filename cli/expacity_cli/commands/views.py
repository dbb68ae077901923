"""Commands that show games, and change nothing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from expacity_engine.phrase import Joined, Listed, Phrase
from expacity_engine.wording import clubs, position
from expacity_engine.wording.cards import remarked

from .. import frames, game_ids, reports, screens, speech, terminal, turns
from ..failures import Failure, NotReached, WrongUsage
from ..session import Session, league_invitations, my_turn, session_of

if TYPE_CHECKING:
    from expacity_engine.api_documents import GamesDoc, LegalDoc, ListedDoc, ViewDoc


def games(
    ctx: typer.Context,
    open_: Annotated[bool, typer.Option("--open", help="Games that anyone may join.")] = False,
    public: Annotated[bool, typer.Option("--public", help="Games that anyone may watch.")] = False,
    prompt: Annotated[
        bool, typer.Option("--prompt", help="Only how many wait for you; nothing for none.")
    ] = False,
    page: Annotated[int | None, typer.Option(min=1, metavar="N", help="100 to a page.")] = None,
) -> None:
    """List your games, those that wait for you first.

    \b
      expacity games
      expacity games --open
      PS1='$(expacity games --prompt)\\$ '
    """
    session = session_of(ctx)
    if open_ + public + prompt > 1:
        raise WrongUsage(Phrase("Give only one of --open, --public and --prompt."))
    if prompt:
        _count_for_prompt(session)
        return
    answer = session.games(scope="open" if open_ else "public" if public else "mine", page=page)
    session.show(answer, listing)
    terminal.tell(*league_invitations(answer))
    if not answer["games"]:
        terminal.tell(Phrase("There are no games here. Start one with 'expacity new WHO'."))
    elif len(answer["games"]) >= game_ids.PAGE:
        terminal.tell(Phrase("There may be more: add --page {next}.", next=(page or 1) + 1))


def board(
    ctx: typer.Context,
    turn: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The position that turn N left.")
    ] = None,
    compact: Annotated[bool, typer.Option("--compact", help="One line for each row.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Everything, even if it scrolls.")] = False,
) -> None:
    """Show the city, the scores, your hand and what to do.

    \b
      expacity board
      expacity board --compact
      expacity board -g brisk --turn 12

    On a terminal, a running game is fitted to the screen.
    """
    session = session_of(ctx)
    if compact and full:
        raise WrongUsage(Phrase("Give only one of --compact and --full."))
    view: ViewDoc = session.api.get(session.path(), turn=turn)
    speech.follow_game(view)
    is_present = bool(view["fingerprint"])
    if compact:
        session.show(view, frames.compact)
    elif is_present and view["status"] == "running" and terminal.attended() and not full:
        session.show(view, _fitted)
    else:
        session.show(view, screens.whole if is_present else screens.past)


def _fitted(view: ViewDoc) -> list[terminal.Line]:
    whole, room = list(screens.whole(view)), terminal.height() - 1
    if len(whole) <= room and terminal.width() < frames.WIDE:
        return whole
    return [*frames.frame(view, room, rest_is=Phrase("more: --full"))]


def log(
    ctx: typer.Context,
    last: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only N turns.")] = None,
) -> None:
    """Tell what has happened, turn by turn.

    \b
      expacity log --last 4
    """
    session = session_of(ctx)
    session.show(session.api.get(f"{session.path()}/events"), lambda it: reports.log(it, last))


def legal(ctx: typer.Context) -> None:
    """List each order that is open to you, one to a line.

    \b
      expacity legal | grep park
    """
    session = session_of(ctx)
    answer: LegalDoc = session.api.get(f"{session.path()}/legal")
    session.show(answer, lambda it: it["orders"])
    if not answer["orders"]:
        view: ViewDoc = session.api.get(session.path())
        terminal.tell(Phrase("{why}, so no order is open to you.", why=position.standing(view)))


def hint(ctx: typer.Context) -> None:
    """Ask the adviser for the best few ways to finish your turn.

    \b
      expacity hint
      expacity play "$(expacity hint | head -n 1)"
    """
    session = session_of(ctx)
    session.show(turns.hints(session), reports.hints)


def wait(ctx: typer.Context) -> None:
    """Wait until it is your turn, then print the game's id.

    \b
      expacity wait && expacity board
      expacity wait --game brisk-otter

    Without --game, any of your games will do. The exit status is 1 when no turn can come.
    """
    session, is_reached, seen = session_of(ctx), False, None
    for _ in turns.polls():
        pulse = turns.pulse(session.api) if is_reached else None
        if pulse and pulse == seen:
            continue
        try:
            game = _my_turn_in_one(session) if session.game else _my_turn_in_any(session)
        except NotReached:
            if is_reached:
                continue  # A restart of the server is no reason to give up a wait of days.
            raise
        if game:
            session.show(game, lambda it: [it["id"]])
            return
        is_reached, seen = True, pulse


def _my_turn_in_one(session: Session) -> ViewDoc | None:
    view: ViewDoc = session.api.get(session.path())
    if turns.is_over(view):
        raise Failure(Joined(" ", screens.standing(view)))
    if not view["you"] or view["seats"][view["you"]["seat"]]["bot"]:
        raise Failure(Phrase("You are not playing in this game, so no turn of yours can come."))
    return view if turns.is_my_turn(view) else None


def _my_turn_in_any(session: Session) -> ListedDoc | None:
    listed: list[ListedDoc] = session.api.get("/games")["games"]
    if all(map(turns.is_over, listed)):
        raise Failure(Phrase("You have no unfinished game; start one with 'expacity new WHO'."))
    return next(filter(my_turn, listed), None)


def _count_for_prompt(session: Session) -> None:
    """A shell prompt must neither hang nor fill with errors, so failure shows in the status."""
    try:
        answer: GamesDoc = session.api.impatient().get("/games")
    except Failure as failure:
        raise typer.Exit(failure.status) from None
    waiting = sum(bool(game["waits_for_you"]) for game in answer["games"])
    session.show(answer, lambda _: [str(waiting)] if waiting else [])


def listing(answer: GamesDoc) -> Iterator[str]:
    rows = []
    for game in answer["games"]:
        players = Joined(", ", position.listed_players(game))
        rated = clubs.IS_RATED if game.get("rated") else None
        rows.append((game["id"], remarked(_state(game, answer["timezone"]), rated), players))
    yield from terminal.table(rows)


def _state(game: ListedDoc, zone: str) -> Phrase:
    if game["waits_for_you"] == "invitation":
        return Phrase("invited: join or decline")
    if game["status"] == "running":
        theirs = Phrase("{name} to move", name=game["to_move"])
        whose = Phrase("your turn") if game["waits_for_you"] else theirs
        due = game["deadline"] and position.due(screens.moment(game["deadline"], zone))
        return Joined(", ", [whose, due])
    if game["winners"]:
        return Phrase("finished, won by {winners}", winners=Listed(game["winners"]))
    if game["status"] == "waiting":
        return Phrase("waiting for players")
    return position.STATUS_NAMES[game["status"]]
