"""Moving. The shell, mail, the page, plans, bots and timeouts all end in `_move`."""

from collections.abc import Sequence
from dataclasses import dataclass

from expacity_engine import Order, OrderError, State, parse, play
from expacity_engine.events import Cancelled
from expacity_engine.log import Actor, Entry, chain
from expacity_engine.message import Outcome
from expacity_engine.plans import fit, read_plan

from .. import outbox
from ..refusals import Conflict, Refusal, refuse_orders
from ..store.tables import Player, Seat
from ..times import stamp
from . import clocks
from .match import Match


@dataclass
class Played:
    """What came of a player's message. Even with a `refusal`, the transaction must commit."""

    applied: int
    entries: list[Entry]
    state: State
    refusal: Refusal | None = None


def submit(
    match: Match, player: Player, text: str, *, version: int | None = None, dry_run: bool = False
) -> Played:
    """Play a player's orders, or with `dry_run` only show what they would do."""
    seat = match.own_seat(player)
    if version not in (None, match.table.version):
        detail = f"the game has moved on from version {version} to {match.table.version}"
        raise Conflict("stale", f"{detail}; look again, then resend", applied=0)
    try:
        orders = parse(text, match.table.rules)
    except OrderError as error:
        raise refuse_orders(error) from None
    if match.table.players[seat.number].resigned:
        raise Conflict("resigned", "you have resigned, and a bot plays your seat", applied=0)
    if not dry_run:
        come_back(match, seat)
    if match.table.to_move != seat.number:
        return Played(0, [], match.state, _out_of_turn(match))
    if dry_run:
        outcome = play(match.state, seat.number, orders, autokeep=player.autokeep, dry_run=True)
        entries = chain("", "", match.table.version, stamp(match.tx.now), "player", outcome.events)
        return Played(outcome.applied, entries, outcome.state, _refusal(outcome))
    before = len(match.appended)
    outcome = move(match, seat, orders, "player", player)
    return Played(outcome.applied, match.appended[before:], match.state, _refusal(outcome))


def move(
    match: Match, seat: Seat, orders: Sequence[Order], by: Actor, player: Player | None = None
) -> Outcome:
    """Play orders for a seat, with all that follows from them. A bot has no `player`."""
    turn = match.table.turn
    outcome = _move(match, seat, orders, by, player)
    if outcome.events and _is_over(match, turn):
        if player and not seat.wants_cancel:
            _play_on(match)
        begin_turn(match)
    elif outcome.events and player:
        clocks.acted(match, player)
    return outcome


def begin_turn(match: Match) -> None:
    """Play planned turns for as long as there are any, then hand over or end the game."""
    while match.table.status == "running":
        seat, turn = match.mover, match.table.turn
        if not seat.plan or seat.plan["turn"] != turn:
            clocks.announce_turn(match)
            return
        report = _follow_plan(match, seat)
        if not _is_over(match, turn):
            clocks.announce_turn(match, plan=report)
            return
    _close(match)


def come_back(match: Match, seat: Seat) -> None:
    """The player is here: missed turns are forgiven, and a bot that stood in leaves."""
    was_away = seat.bot
    if seat.missed or was_away:
        match.tx.update(seat, missed=0, bot=None)
    if was_away and match.table.to_move == seat.number:
        clocks.announce_turn(match)


def call_off(match: Match, reason: str, by: Actor = "player") -> None:
    """Cancel a game. The reason goes in the log, so it must name nobody."""
    match.append([Cancelled(reason)], by)
    _close(match)


def _move(
    match: Match, seat: Seat, orders: Sequence[Order], by: Actor, player: Player | None
) -> Outcome:
    outcome = play(match.state, seat.number, orders, autokeep=bool(player and player.autokeep))
    if outcome.events:
        match.append(outcome.events, by, outcome.state)
    return outcome


def _follow_plan(match: Match, seat: Seat) -> str:
    """Play the seat's plan. Gives what to tell its player if that does not finish the turn."""
    plan = seat.plan or {}
    match.tx.update(seat, plan=None)
    try:
        turns = read_plan(plan["orders"], match.table.rules)
        orders = fit(turns, match.state, seat.number, plan["least"])
    except OrderError as error:
        return f"Your plan no longer fitted, so none of it was played ({error})."
    match.tx.update(seat, missed=0, bot=None)
    outcome = _move(match, seat, orders, "plan", match.player_at(seat))
    if outcome.error:
        return f"Your plan was played up to a draw, and then stopped ({outcome.error})."
    return "Your plan was played, but it does not finish the turn."


def _play_on(match: Match) -> None:
    """Playing on says no to a wish to cancel, so that nobody can take it up once they trail."""
    for seat in match.seats:
        if seat.wants_cancel:
            match.tx.update(seat, wants_cancel=False)


def _is_over(match: Match, turn: int) -> bool:
    return match.table.turn != turn or match.table.status != "running"


def _close(match: Match) -> None:
    match.tx.update(match.game, **clocks.STOPPED)
    for seat in match.seats:
        if seat.player_id and seat.state == "joined":
            outbox.notify(match, match.player_at(seat), "result")
        if seat.substitute_id or seat.plan or seat.state == "open":
            state = "expired" if seat.state == "open" else seat.state
            match.tx.update(seat, substitute_id=None, plan=None, state=state)


def _refusal(outcome: Outcome) -> Refusal | None:
    return refuse_orders(outcome.error, outcome.applied) if outcome.error else None


def _out_of_turn(match: Match) -> Refusal:
    if match.table.status == "running":
        why = f"it is {match.mover.name}'s turn; wait, or store your orders as a plan"
    elif match.table.status == "waiting":
        why = "the game starts when everyone has joined"
    else:
        why = f"the game is {match.table.status}"
    return Conflict("not-your-turn", why, applied=0)
