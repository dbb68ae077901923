"""Moving. The shell, mail, the page, plans, bots and timeouts all end in `move`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from expacity_engine import End, Order, OrderError, State, parse, play
from expacity_engine.api_documents import SeatState
from expacity_engine.events import Cancelled, CancelReason
from expacity_engine.fitting import fit
from expacity_engine.log import Entry, chain
from expacity_engine.message import Outcome, rehearse
from expacity_engine.phrase import Phrase, to_data
from expacity_engine.plans import read_plan
from expacity_engine.told import Actor
from expacity_engine.wording.position import STATUS_NAMES

from .. import limits
from ..notices.kinds import GameOver, RoomResult, RoomTurn
from ..notices.posting import Occasion, post_to
from ..refusals import Conflict, Refusal, refuse_orders
from ..store.changes import NO_ORDERS
from ..store.tables import Loss, Player, Seat, StoredPlan
from ..times import stamp
from . import clocks, league_games, ratings
from .match import PRESENT, Match

_WAIT_OR_PLAN = Phrase("wait, or store your orders as a plan")


@dataclass
class Played:
    """What came of a player's message. Even with a `refusal`, the transaction must commit."""

    applied: int
    entries: list[Entry]
    state: State
    refusal: Refusal | None = None
    would_end_turn: bool = False


def submit(
    match: Match,
    player: Player,
    orders: str | Sequence[Order],
    *,
    version: int | None = None,
    dry_run: bool = False,
    whole_turn: bool = False,
    is_live: bool = False,
) -> Played:
    """Play a player's orders, typed or read already. With `dry_run`, only preview them: up to the
    first draw, or else the `whole_turn`.

    `is_live` says that their door shows them the game as it goes on, which mail does not.
    """
    limits.spend(match.tx, limits.ORDERS, player.id)
    seat = match.own_seat(player)
    if version not in (None, match.table.version):
        why = Phrase(
            "the game has moved on from version {seen} to {now}; look again, then resend",
            seen=version,
            now=match.table.version,
        )
        raise Conflict("stale", why, applied=0)
    orders = read(match, player, orders) if isinstance(orders, str) else orders
    require_not_resigned(match, seat, applied=0)
    if not dry_run:
        come_back(match, seat)
    if match.table.to_move != seat.number:
        return Played(0, [], match.state, out_of_turn(match))
    if dry_run:
        return preview(match, player, orders, whole_turn=whole_turn)
    is_live &= all(
        other.bot for other in match.seats if other is not seat and other.state == "joined"
    )
    if seat.live != is_live:
        match.tx.update(seat, live=is_live)
    before = len(match.appended)
    outcome = move(match, seat, orders, "player", player)
    return Played(outcome.applied, match.appended[before:], match.state, _refusal(outcome))


def read(match: Match, player: Player | None, text: str) -> list[Order]:
    try:
        return parse(text, match.table.rules, match.language_of(player))
    except OrderError as error:
        raise refuse_orders(error) from None


def preview(
    match: Match, player: Player, orders: Sequence[Order], *, whole_turn: bool = True
) -> Played:
    """What the orders of the player who is to move would do. It writes nothing."""
    run = rehearse if whole_turn else partial(play, dry_run=True)
    outcome = run(match.state, match.mover.number, orders, autokeep=player.autokeep)
    entries = chain("", "", match.table.version, stamp(match.tx.now), "player", outcome.events)
    ends = End() in orders[: outcome.applied]
    return Played(outcome.applied, entries, outcome.state, _refusal(outcome), ends)


def move(
    match: Match, seat: Seat, orders: Sequence[Order], by: Actor, player: Player | None = None
) -> Outcome:
    """Play orders for a seat, with all that follows from them. A bot has no `player`."""
    turn, since = match.table.turn, match.game.turn_since
    if seat.live and by != "player":
        match.tx.update(seat, live=False)
    outcome = play(match.state, seat.number, orders, autokeep=bool(player and player.autokeep))
    if not outcome.events:
        return outcome
    match.append(outcome.events, by, outcome.state)
    if seat.draft or seat.lapsed_plan:
        match.tx.update(seat, draft="", lapsed_plan=None)
    if _is_over(match, turn):
        league_games.note_pace(match, seat, by, since)
        if player and not seat.wants_cancel:
            _play_on(match)
        begin_turn(match)
    elif player and by == "player":  # The author of a plan has yet to hear of this turn.
        clocks.acted(match, player)
    return outcome


def begin_turn(match: Match) -> None:
    """Play the next turn's plan, or announce that turn, or end the game."""
    if match.table.status != "running":
        _close(match)
        return
    news = RoomTurn(match.table.version, match.mover.number, match.game.scores)
    post_to(match.tx, match.rooms, news, Occasion(match.id, turn=match.table.turn))
    if (plan := match.mover.plan) and plan["turn"] == match.table.turn:
        if trouble := _follow_plan(match, match.mover, plan):
            match.tx.update(match.mover, lapsed_plan=to_data(trouble))
            clocks.announce_turn(match, trouble)
    else:
        clocks.announce_turn(match)


def require_not_resigned(match: Match, seat: Seat, **facts: object) -> None:
    if match.table.players[seat.number].resigned:
        raise Conflict("resigned", Phrase("you have resigned, and a bot plays your seat"), **facts)


def come_back(match: Match, seat: Seat) -> None:
    """The player is here: missed turns are forgiven, and a bot that stood in leaves."""
    was_away = seat.bot
    _mark_present(match, seat)
    if was_away and match.table.to_move == seat.number:
        clocks.announce_turn(match)


def call_off(match: Match, reason: CancelReason, by: Actor = "player") -> None:
    """Cancel a game."""
    match.append([Cancelled(reason)], by)
    _close(match)


def end_offer(match: Match, seat: Seat, why: Loss = "withdrawn") -> None:
    """The seat is no longer on offer to a substitute."""
    if seat.substitute_id:
        match.lose_seat(seat.substitute_id, why)
        match.tx.update(seat, substitute_id=None, by_organiser=False, invited_as=None)


def _mark_present(match: Match, seat: Seat) -> None:
    if seat.missed or seat.bot:
        match.tx.update(seat, missed=0, bot=None)
    if seat.by_organiser:
        end_offer(match, seat)


def _follow_plan(match: Match, seat: Seat, plan: StoredPlan) -> Phrase | None:
    """Play the seat's plan. Gives what to tell its player if that does not finish the turn."""
    match.tx.update(seat, plan=None)
    try:
        turns = read_plan(plan["orders"], match.table.rules)
        orders = fit(turns, match.state, seat.number, plan["least"])
    except OrderError as error:
        why = error.phrase
        return Phrase("Your plan no longer fitted, so none of it was played ({why}).", why=why)
    _mark_present(match, seat)
    outcome = move(match, seat, orders, "plan", match.player_at(seat))
    if _is_over(match, plan["turn"]):
        return None
    if outcome.error:
        why = outcome.error.phrase
        return Phrase("Your plan was played up to a draw, and then stopped ({why}).", why=why)
    return Phrase("Your plan was played, but it does not finish the turn.")


def _play_on(match: Match) -> None:
    """Playing on says no to a wish to cancel, so that nobody can take it up once they trail."""
    for seat in match.seats:
        if seat.wants_cancel:
            match.tx.update(seat, wants_cancel=False)


def _is_over(match: Match, turn: int) -> bool:
    return match.table.turn != turn or match.table.status != "running"


def _close(match: Match) -> None:
    match.tx.update(match.game, **clocks.STOPPED)
    ratings.rate(match.tx, match.game, match.seats)
    post_to(match.tx, match.rooms, RoomResult(), Occasion(match.id, turn=match.table.turn))
    for seat in match.seats:
        if seat.player_id and seat.state in PRESENT:
            match.notify(match.player_at(seat), GameOver())
        end_offer(match, seat)
        if seat.plan or seat.draft or seat.lapsed_plan or seat.state == "open":
            state: SeatState = "expired" if seat.state == "open" else seat.state
            match.tx.update(seat, **NO_ORDERS | {"state": state})
    league_games.end_season_if_last(match)


def _refusal(outcome: Outcome) -> Refusal | None:
    return refuse_orders(outcome.error, outcome.applied) if outcome.error else None


def out_of_turn(match: Match, advice: Phrase = _WAIT_OR_PLAN) -> Refusal:
    """Why a seat cannot move. The `advice` is given only if the game runs."""
    if match.table.status == "running":
        why = Phrase("it is {name}'s turn; {advice}", name=match.mover.name, advice=advice)
    elif match.table.status == "waiting":
        why = Phrase("the game starts when everyone has joined")
    else:
        why = Phrase("the game is {status}", status=STATUS_NAMES[match.table.status])
    return Conflict("not-your-turn", why, applied=0)
