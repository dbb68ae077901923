"""Taking and leaving seats: joining, substitutes, resigning, cancelling and coming back."""

from contextlib import suppress

from expacity_engine import events
from expacity_engine.api_documents import Leaving
from expacity_engine.bots import STAND_IN
from expacity_engine.phrase import Phrase

from .. import limits
from ..notices import kinds
from ..refusals import Conflict, Refusal, concerning
from ..store import log
from ..store.changes import NO_ORDERS
from ..store.tables import Game, Player, Seat
from . import clocks, invitations, league_games, lobby, programs, turns
from .match import Match

HAND_OVERS = 2
"""In one turn of a seat. Each brings a full clock, so without a limit a turn need never end."""


def join(match: Match, player: Player, entropy: str | None = None) -> list[str]:
    """Accept whatever this game offers a player: a seat before the start, or a substitute's.

    Gives the games that are joined, since a league's substitute takes several seats at once.
    """
    seat, joined = match.offered_to(player), [match.id]
    if seat is None:
        lobby.join(match, player, entropy)
        return joined
    others = _like_offers(match, seat)
    _take_over(match, seat, player)
    for other, its in others:
        with suppress(Refusal), match.tx.attempt():  # It stays on offer, to be answered alone.
            _take_over(other, its, player)
            joined.append(other.id)
    return joined


def _like_offers(match: Match, seat: Seat) -> list[tuple[Match, Seat]]:
    """The other seats that a league's organiser offers to the same substitute."""
    tx, found = match.tx, []
    wanted = {"substitute_id": seat.substitute_id, "by_organiser": True}
    for offered in tx.all(Seat, **wanted) if seat.by_organiser else ():
        if offered.game_id != match.id and tx.get(
            Game, id=offered.game_id, league_id=match.game.league_id, status="running"
        ):
            with suppress(log.DamagedLog):
                other = Match.load(tx, offered.game_id)
                found.append((other, other.seats[offered.number]))
    return [(other, its) for other, its in found if its.substitute_id == seat.substitute_id]


def _take_over(match: Match, seat: Seat, player: Player) -> None:
    programs.require_person(player, is_rated=match.game.rated)
    league_games.require_impartial(match, player)
    lobby.require_room(match.tx, player)
    if seat is match.mover and _has_changed_hands_enough(match):
        why = Phrase(
            "this seat has changed hands {most} times in this turn; join once {name} has moved",
            most=HAND_OVERS,
            name=seat.name,
        )
        raise Conflict("no-open-seat", why)
    _tell_all(match, kinds.TookOver(seat.number), player.id, other=seat.player_id)
    match.lose_seat(seat.player_id, "handed-over")
    match.tx.update(seat, **lobby.FRESH | lobby.held_by(player))
    match.begin_tenure(seat)
    if match.table.players[seat.number].resigned:
        match.append([events.Resumed(seat.number)], "player")
    if seat is match.mover:
        clocks.announce_turn(match)


def join_instead(match: Match, invitee: Player, player: Player, entropy: str | None) -> None:
    """Accept for one's own account what the game offers another, whose mailed link one holds."""
    if offered := match.offered_to(invitee):
        lobby.require_newcomer(match, player)
        match.lose_seat(invitee.id, "taken")
        match.tx.update(offered, substitute_id=player.id)
        join(match, player, entropy)
    else:
        lobby.join(match, player, entropy, linked=match.own_seat(invitee))


def decline(match: Match, player: Player) -> Phrase:
    """Turn down what `join` would accept, or leave a game that has yet to start."""
    if seat := match.offered_to(player):
        if seat.by_organiser:
            league_games.tell_organiser(match.tx, match.league, kinds.SubstituteDeclined(), player)
        else:
            match.notify(match.player_at(seat), kinds.OfferDeclined(), about=player.id)
        for each in (*_like_offers(match, seat), (match, seat)):
            turns.end_offer(*each, "declined")
    else:
        has_joined = match.own_seat(player).state == "joined"
        lobby.decline(match, player)
        if has_joined:
            return Phrase("You have left {game}.", game=match.id)
    return Phrase("You have declined {game}.", game=match.id)


def offer_seat(match: Match, player: Player, who: str) -> None:
    """Ask someone to take over. The seat stays the player's until the substitute joins."""
    seat = playing(match, player)
    before = seat.substitute_id
    turns.end_offer(match, seat)
    with concerning("who"):
        offer_to(match, seat, lobby.newcomer(match, who, player, before), who)


def offer_to(
    match: Match, seat: Seat, substitute: Player, who: str, *, by_organiser: bool = False
) -> None:
    league_games.require_impartial(match, substitute)
    match.tx.update(
        seat, substitute_id=substitute.id, by_organiser=by_organiser, invited_as=lobby.typed(who)
    )
    invitations.send(match, seat, substitute)


def withdraw_offer(match: Match, player: Player) -> None:
    if not (seat := match.own_seat(player)).by_organiser:
        turns.end_offer(match, seat)


def come_back(match: Match, player: Player) -> None:
    """Take one's seat back from the bot that stood in."""
    turns.come_back(match, playing(match, player))


def mute(match: Match, player: Player, on: bool = True) -> None:
    """Take no news of this game but its result, or take it again."""
    seat = match.own_seat(player)
    match.require("waiting", "running")
    if seat.state != "joined":
        raise Conflict("not-playing", Phrase("you have not joined; decline, and no more will come"))
    match.tx.update(seat, muted=on)


def resign(match: Match, player: Player) -> Phrase:
    """Give up. A bot plays the seat on.

    The last person to resign ends the game. If it counts, they have won it already: they only step
    back, and the bots play it out.
    """
    seat = playing(match, player)
    if match.has_won(seat):
        clocks.let_bot_stand_in(match, seat)
        return Phrase("You keep your win in {game}, and a bot finishes for you.", game=match.id)
    ending = endings(match, seat).get("resign")
    match.append([events.Resigned(seat.number)], "player")
    match.tx.update(seat, **NO_ORDERS | {"bot": STAND_IN, "wants_cancel": False, "forfeited": True})
    withdraw_offer(match, player)
    league_games.tell_organiser(match.tx, match.league, kinds.SeatVacated(), player)
    if ending:
        turns.call_off(match, ending)
    else:
        _tell_all(match, kinds.Resigned(seat.number), player.id)
        if seat is match.mover:
            clocks.announce_turn(match)
    return Phrase("You have resigned from {game}.", game=match.id)


def cancel(match: Match, player: Player) -> None:
    """Vote to cancel. Before the start the creator decides alone; later, everyone present must."""
    seat = match.own_seat(player)
    match.require("waiting", "running")
    if seat.state != "joined" or match.table.players[seat.number].resigned:
        raise Conflict(
            "not-playing", Phrase("only those who have joined and not resigned can cancel")
        )
    if match.counts and any(each.forfeited for each in match.seats):
        why = Phrase(
            "someone has resigned, and in a rated game or a league that result must stand; play on,"
            " or resign"
        )
        raise Conflict("result-stands", why)
    is_news = not seat.wants_cancel
    turns.come_back(match, seat)
    match.tx.update(seat, wants_cancel=True)
    if ending := endings(match, seat).get("cancel"):
        turns.call_off(match, ending)
    elif is_news:
        limits.spend(match.tx, limits.REMARKS, player.id)
        _tell_all(match, kinds.CancelAsked(seat.number), player.id)


def endings(match: Match, seat: Seat) -> dict[Leaving, events.CancelReason]:
    """Which of this seat's ways to leave would end the game at once, and why.

    Those who are away have no say, or one silent player could hold everyone. But a game that counts
    is cancelled only by all of its players, so that nobody sheds a loss.
    """
    people, status = match.people(), match.table.status
    others = [other for other in people if other is not seat]
    if status not in ("waiting", "running") or len(others) == len(people):
        return {}
    if status == "running" and match.counts:
        is_agreed = all(other.wants_cancel for other in others)
        is_whole = not any(each.forfeited for each in match.seats)
        return {"cancel": events.AGREED} if is_agreed and is_whole else {}
    if status == "waiting" and seat.number == 0:
        return {"cancel": events.CALLED_OFF}
    if not others:
        return {"cancel": events.ASKED_ALONE, "resign": events.NOBODY_LEFT}
    present = [other for other in others if not other.bot]
    if not all(other.wants_cancel for other in present):
        return {}
    why: events.CancelReason = events.AGREED if len(present) == len(others) else events.REST_AWAY
    return {"cancel": why, "resign": why} if present and status == "running" else {"cancel": why}


def withdraw_cancel(match: Match, player: Player) -> None:
    match.tx.update(match.own_seat(player), wants_cancel=False)


def walk_out(match: Match, player: Player) -> None:
    """Leave in whichever way fits the game, for a player whose account is about to go."""
    seat = match.own_seat(player)
    withdraw_offer(match, player)
    if match.table.status == "waiting" and seat.number:
        lobby.decline(match, player)
    elif match.table.status == "waiting":
        turns.call_off(match, events.PLAYER_LEFT)
    elif not match.table.players[seat.number].resigned:
        resign(match, player)


def playing(match: Match, player: Player) -> Seat:
    """The player's seat in a running game, which they must not have resigned."""
    seat = match.own_seat(player)
    match.require("running")
    turns.require_not_resigned(match, seat)
    return seat


def _has_changed_hands_enough(match: Match) -> bool:
    """Whether the last `HAND_OVERS` substitutes at the mover's seat all came in this turn."""
    later = [each for each in match.tenures if each.seat == match.mover.number and each.number]
    if len(later) < HAND_OVERS:
        return False
    then = log.state_at(match.tx, match.id, later[-HAND_OVERS].first_event - 1)
    return then.table.turn == match.table.turn


def _tell_all(match: Match, news: kinds.TableNews, about: int, other: int | None = None) -> None:
    """Tell everyone but the player whom it is `about`."""
    for seat in match.people():
        if seat.player_id != about:
            match.notify(match.player_at(seat), news, about=about, other=other)
