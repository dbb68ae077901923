"""Leaving a league: by resigning, or since the account is erased or joined to another."""

from sqlmodel import col, select

from expacity_engine.phrase import Joined, Phrase

from ..games import ratings, seats
from ..games.match import Match
from ..host import Transaction
from ..refusals import Conflict
from ..store.tables import Game, Hook, League, Member, Player, Rating, Seat
from . import lobby
from .season import Season


def resign(season: Season, player: Player, held: Match | None = None) -> Phrase:
    """Resign each of the league's games that still runs.

    `held` is one that the caller has loaded. It is used as it is, so that it does not go stale.
    """
    if season.league.status == "waiting":
        why = Phrase("{league} has not started; decline to leave it", league=season.id)
        raise Conflict("league-waiting", why)
    own = [
        held if held and held.id == game.id else season.match(game.id)
        for game, table in season.games
        if game.status == "running" and any(seat.player_id == player.id for seat in table)
    ]
    played = [
        match
        for match in own
        if match.table.status == "running"
        and not match.table.players[match.own_seat(player).number].resigned
    ]
    if not played:
        why = Phrase("you have no game left to play in {league}", league=season.id)
        raise Conflict("not-playing", why)
    return Joined(" ", [seats.resign(match, player) for match in played])


def walk_out(tx: Transaction, player: Player) -> None:
    """A running league goes on, also without its organiser. Results stand, under no name."""
    for league in tx.all(League, organiser_id=player.id, status="waiting"):
        lobby.call_off(Season.load(tx, league.id), Phrase("its organiser has left the server"))
    for member in tx.all(Member, player_id=player.id):
        if (season := Season.load(tx, member.league_id)).league.status == "waiting":
            lobby.decline(season, player)
    tx.update_all(Member, Member.player_id == player.id, invited_as=None, entropy=None)
    is_rated = select(Game).where(Game.id == Seat.game_id, Game.rated).exists()
    tx.update_all(Seat, Seat.began_by == player.id, ~is_rated, began_by=None)


def merge(tx: Transaction, gone: Player, kept: Player) -> None:
    """Where the two were rivals, `gone`'s result stays under no name."""
    for member in tx.all(Member, player_id=gone.id):
        _merge_members(Season.load(tx, member.league_id), gone, kept)
    tx.update_all(League, League.organiser_id == gone.id, organiser_id=kept.id)
    is_room = col(Hook.game_id).is_not(None) | col(Hook.league_id).is_not(None)
    tx.update_all(Hook, Hook.owner_id == gone.id, is_room, owner_id=kept.id)
    shared = [seat.game_id for seat in tx.all(Seat, began_by=kept.id)]
    tx.update_all(
        Seat, Seat.began_by == gone.id, col(Seat.game_id).not_in(shared), began_by=kept.id
    )
    if tx.get(Rating, player_id=gone.id):
        ratings.rebuild(tx)


def _merge_members(season: Season, gone: Player, kept: Player) -> None:
    moved, staying = season.member_of(gone), season.member_of(kept)
    assert moved
    if staying is None:
        moved.player_id = kept.id
        return
    if season.league.status == "running" and moved.state == staying.state == "joined":
        why = Phrase(
            "{one} and {other} both play in {league}, so they cannot be one account until it"
            " is over",
            one=gone.name,
            other=kept.name,
            league=season.id,
        )
        raise Conflict("seated-twice", why)
    spare, better = sorted(
        (moved, staying), key=lambda it: (it.state == "joined", it.state == "invited")
    )
    if season.league.status == "waiting":
        lobby.decline(season, gone if spare is moved else kept)
    spare.player_id, spare.invited_as, better.player_id = None, None, kept.id
