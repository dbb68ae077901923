"""Taking and leaving seats: joining, substitutes, resigning, cancelling and coming back."""

from expacity_engine.bots import STAND_IN
from expacity_engine.events import Resigned

from .. import limits, outbox
from ..refusals import Conflict
from ..store.tables import Player, Seat
from . import clocks, lobby, turns
from .match import Match


def join(match: Match, player: Player, entropy: str = "") -> None:
    """Accept whatever this game offers a player: a seat before the start, or a substitute's."""
    seat = _offered_to(match, player)
    if seat is None:
        lobby.join(match, player, entropy)
        return
    lobby.require_room(match.tx, player)
    _tell_all(match, f"{player.name} has taken over from {seat.name}.")
    fresh = {"substitute_id": None, "bot": None, "missed": 0, "wants_cancel": False}
    match.tx.update(seat, player_id=player.id, name=player.name, plan=None, note="", **fresh)
    if seat is match.mover:
        clocks.announce_turn(match)


def decline(match: Match, player: Player) -> None:
    """Turn down what `join` would accept."""
    if seat := _offered_to(match, player):
        match.tx.update(seat, substitute_id=None)
        text = f"{player.name} will not take over your seat."
        outbox.notify(match, match.player_at(seat), "notice", text=text)
    else:
        lobby.decline(match, player)


def offer_seat(match: Match, player: Player, who: str) -> None:
    """Ask someone to take over. The seat stays the player's until the substitute joins."""
    seat = playing(match, player)
    match.tx.update(seat, substitute_id=None)
    substitute = lobby.newcomer(match, who, player)
    match.tx.update(seat, substitute_id=substitute.id)
    outbox.notify(match, substitute, "invitation", substitute_for=seat.number)


def withdraw_offer(match: Match, player: Player) -> None:
    match.tx.update(match.own_seat(player), substitute_id=None)


def come_back(match: Match, player: Player) -> None:
    """Take one's seat back from the bot that stood in."""
    turns.come_back(match, playing(match, player))


def resign(match: Match, player: Player) -> None:
    """Give up. A bot plays the seat on, and the last person to resign ends the game."""
    seat = playing(match, player)
    match.append([Resigned(seat.number)], "player")
    match.tx.update(seat, bot=STAND_IN, plan=None, substitute_id=None)
    if not match.people():
        turns.call_off(match, "no player is left")
    elif _all_want_to_cancel(match):
        turns.call_off(match, "the players agreed to")
    else:
        _tell_all(match, f"{seat.name} has resigned, and a bot plays that seat on.")
        if seat is match.mover:
            clocks.announce_turn(match)


def cancel(match: Match, player: Player) -> None:
    """Vote to cancel. Before the start the creator decides alone; later, everyone present must."""
    seat = match.own_seat(player)
    match.require("waiting", "running")
    if seat.state != "joined" or match.table.players[seat.number].resigned:
        raise Conflict("not-playing", "only those who have joined and not resigned can cancel")
    is_news = not seat.wants_cancel
    turns.come_back(match, seat)
    match.tx.update(seat, wants_cancel=True)
    if match.table.status == "waiting" and seat.number == 0:
        turns.call_off(match, "its creator called it off")
    elif _all_want_to_cancel(match):
        turns.call_off(match, "the players agreed to")
    elif is_news:
        limits.spend(match.tx, limits.REMARKS, player.id)
        text = f"{seat.name} would like to cancel this game. It ends if everyone asks to cancel."
        _tell_all(match, text, but=seat)


def withdraw_cancel(match: Match, player: Player) -> None:
    match.tx.update(match.own_seat(player), wants_cancel=False)


def walk_out(match: Match, player: Player) -> None:
    """Leave in whichever way fits the game, for a player whose account is about to go."""
    seat = match.own_seat(player)
    if seat.state == "invited":
        lobby.decline(match, player)
    elif match.table.status == "waiting":
        turns.call_off(match, "a player has left")
    elif not match.table.players[seat.number].resigned:
        resign(match, player)


def playing(match: Match, player: Player) -> Seat:
    """The player's seat in a running game, which they must not have resigned."""
    seat = match.own_seat(player)
    match.require("running")
    if match.table.players[seat.number].resigned:
        raise Conflict("resigned", "you have resigned, and a bot plays your seat")
    return seat


def _offered_to(match: Match, player: Player) -> Seat | None:
    return next((seat for seat in match.seats if seat.substitute_id == player.id), None)


def _all_want_to_cancel(match: Match) -> bool:
    """Those who are away have no say, or one silent player could hold everyone."""
    present = [seat for seat in match.people() if not seat.bot]
    return bool(present) and all(seat.wants_cancel for seat in present)


def _tell_all(match: Match, text: str, but: Seat | None = None) -> None:
    for seat in match.people():
        if seat is not but:
            outbox.notify(match, match.player_at(seat), "notice", text=text)
