"""The organiser's care of seats: who is slow, who has gone, and who plays in their place."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from sqlmodel import col

from expacity_engine.club_documents import PaceDoc, Vacancy
from expacity_engine.errors import excerpt
from expacity_engine.phrase import Listed, Phrase, Text

from .. import limits
from ..games import clocks, invitations, lobby, programs, seats, turns
from ..games.match import Match
from ..host import Transaction
from ..people import players
from ..people.names import key
from ..refusals import Conflict, Invalid, concerning
from ..store.tables import Game, Player, Seat
from . import invitees
from .season import Season


def pace(season: Season) -> list[PaceDoc]:
    """Everyone who holds a seat: first those whose seats are vacant, and then the slowest."""
    held = _by_holder(season)
    ids = {seat.player_id for places in held.values() for _, seat in places}
    resting = season.tx.select(
        Player, col(Player.id).in_(ids), Player.vacation_until > season.tx.now
    )
    names = {player.name for player in resting}
    found = [_pace_of(season.tx, name, places, name in names) for name, places in held.items()]
    return sorted(
        found, key=lambda it: (not it["vacant"], -max(it["mean"] or 0, it["waiting"] or 0))
    )


def substitute(
    season: Season, organiser: Player, name: str, who: str, game: str | None = None
) -> list[Text]:
    """Offer the vacant seats of one player to another, or with `bot` have a bot stand in.

    The substitute is asked by mail, and the organiser gets no link. Gives what was done.
    """
    season.require_organiser(organiser)
    season.require("running")
    limits.spend(season.tx, limits.LATER_INVITATIONS, organiser.id)
    vacant = _vacant_seats(season, name, game)
    offers = defaultdict(list)
    for match, seat in vacant:
        if seat.substitute_id and seat.invited_as:
            offers[seat.invited_as].append(match.id)
    if lobby.is_bot(who):
        done: list[Text] = [_let_bot_stand_in(match, seat) for match, seat in vacant]
    else:
        done = _offer(vacant, organiser, who)
    return done + _withdrawn(offers, [seat for _, seat in vacant])


def _offer(vacant: Sequence[tuple[Match, Seat]], organiser: Player, who: str) -> list[Text]:
    before = next(filter(None, (seat.substitute_id for _, seat in vacant)), None)
    with concerning("who"):
        player = invitees.one(vacant[0][0].tx, organiser, who, before).player
        programs.require_person(player, is_rated=vacant[0][0].game.rated)
        free = [(match, seat) for match, seat in vacant if _is_new_to(match, seat, player)]
        if not free:
            why = Phrase(
                "{name} has a seat at each such table; name someone else", name=player.name
            )
            raise Invalid("seated-twice", why)
        for match, seat in free:
            if seat.substitute_id != player.id:
                turns.end_offer(match, seat)
                seats.offer_to(match, seat, player, who, by_organiser=True)
    offered = Listed(match.id for match, _ in free)
    done: list[Text] = [
        Phrase("{name} is asked to take over in {games}", name=player.name, games=offered)
    ]
    if rest := [match.id for match, seat in vacant if (match, seat) not in free]:
        left = Phrase("{name} has a seat in {games} already", name=player.name, games=Listed(rest))
        done.append(left)
    return done


def _vacancy(game: Game, seat: Seat, now: float) -> Vacancy | None:
    """Why the organiser may fill this seat, if they may.

    In a game with no timeouts, a turn that takes the time of three counts as three missed.
    """
    if game.status != "running":
        return None
    if seat.bot:
        return "away" if seat.missed and seat.player_id else "left"
    grace = (clocks.MISSES_UNTIL_AWAY - 1) * game.turn_time
    is_late = game.clock_runs and game.deadline and now >= game.deadline + grace
    return "away" if is_late and seat.number == game.to_move and game.on_timeout == "wait" else None


def _by_holder(season: Season) -> dict[str, list[tuple[Game, Seat]]]:
    held = defaultdict(list)
    for game, table in season.games:
        for seat in table:
            held[seat.name].append((game, seat))
    return held


def _pace_of(
    tx: Transaction, name: str, places: list[tuple[Game, Seat]], on_vacation: bool
) -> PaceDoc:
    now, count = tx.now, sum(seat.turns_taken for _, seat in places)
    owed = sorted(
        (game.turn_since or now, game.id)
        for game, seat in places
        if game.to_move == seat.number and not seat.bot
    )
    return {
        "name": name,
        "turns": count,
        "mean": round(sum(seat.seconds_taken for _, seat in places) / count) if count else None,
        "timeouts": sum(seat.timeouts for _, seat in places),
        "owes": [game for _, game in owed],
        "waiting": max(round(now - owed[0][0]), 0) if owed else None,
        "on_vacation": on_vacation,
        "vacant": [
            {
                "game": it.id,
                "why": why,
                "offered_to": seat.invited_as if seat.by_organiser else None,
                "invitation": invitations.fate_of_offer(tx, seat) if seat.by_organiser else None,
            }
            for it, seat in places
            if (why := _vacancy(it, seat, now))
        ],
    }


def _vacant_seats(season: Season, name: str, game: str | None) -> list[tuple[Match, Seat]]:
    """Each is looked at again under its game's lock, since its player may just have returned."""
    held = {key(holder): places for holder, places in _by_holder(season).items()}
    asked = players.find(season.tx, name)
    offered = [  # To mend a substitute's address, people give that address.
        (row, seat)
        for row, seat in chain(*held.values())
        if asked and seat.by_organiser and seat.substitute_id == asked.id
    ]
    named = held.get(key(name), offered)
    places = [it for it in named if not game or it[0].id == game.strip().lower()]
    if not places:
        why = Phrase(
            "'{name}' has no such seat in this league; check the names", name=excerpt(name)
        )
        raise Invalid("no-such-seat", why).about("name")
    locked = [(season.match(row.id), seat.number) for row, seat in places]
    found = [(match, match.seats[number]) for match, number in locked]
    if vacant := [it for it in found if _vacancy(it[0].game, it[1], season.tx.now)]:
        return vacant
    why = Phrase(
        "{name} has not resigned, nor missed {turns} turns in a row; until then, only they can hand"
        " a seat over",
        name=excerpt(name),
        turns=clocks.MISSES_UNTIL_AWAY,
    )
    raise Conflict("seat-not-vacant", why)


def _is_new_to(match: Match, seat: Seat, player: Player) -> bool:
    """Whoever has held another seat at a table knows its contracts."""
    has_held = any(it.player_id == player.id and it.seat != seat.number for it in match.tenures)
    return not (has_held or match.seat_of(player)) and match.offered_to(player) in (None, seat)


def _let_bot_stand_in(match: Match, seat: Seat) -> Phrase:
    if seat.by_organiser:
        turns.end_offer(match, seat)
    if not seat.bot:
        clocks.give_up_waiting(match)
    return Phrase("a bot plays that seat in {game}", game=match.id)


def _withdrawn(offers: dict[str, list[str]], standing: Sequence[Seat]) -> list[Text]:
    """A sentence for each earlier offer that has ended. `offers` has the games by substitute."""
    now = {seat.game_id: seat.invited_as for seat in standing}
    gone = {who: [game for game in games if now[game] != who] for who, games in offers.items()}
    return [
        Phrase("the offer to {who} in {games} is withdrawn", who=who, games=Listed(games))
        for who, games in gone.items()
        if games
    ]
