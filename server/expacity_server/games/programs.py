"""Accounts that declare themselves programs. They are shown as such, and play no rated game."""

from sqlmodel import col, select

from expacity_engine.phrase import Listed, Phrase

from ..host import Transaction
from ..refusals import Conflict, Invalid
from ..store.tables import Game, League, Member, Player, Seat

_LIVE = ("waiting", "running")
_MOST_NAMED = 5


def mark_seats(tx: Transaction, player: Player) -> None:
    """Mark the unfinished games of an account that becomes a program, or refuse if any is rated.

    The marks stay if it stops being one.
    """
    if rated := _rated(tx, player):
        why = Phrase(
            "a program plays no rated game, and {name} is in {games}; finish or leave that first,"
            " or give the program an account of its own",
            name=player.name,
            games=Listed(rated[:_MOST_NAMED]),
        )
        raise Conflict("plays-rated", why)
    live = select(Game).where(
        Game.id == Seat.game_id, col(Game.status).in_(_LIVE), ~col(Game.rated)
    )
    tx.update_all(Seat, Seat.player_id == player.id, live.exists(), program=True)


def require_person(player: Player, *, is_rated: bool) -> None:
    if is_rated and player.program:
        why = Phrase(
            "{name} is a program, and a rated game is between people; only an unrated one takes it",
            name=player.name,
        )
        raise Invalid("rated-program", why)


def _rated(tx: Transaction, player: Player) -> list[str]:
    """The rated games and leagues that the player has joined and still plays in."""
    games = select(Game.id).join(Seat).where(Game.rated, col(Game.status).in_(_LIVE))
    games = games.where(Seat.player_id == player.id, Seat.state == "joined", ~col(Seat.forfeited))
    leagues = select(League.id).join(Member).where(League.rated, League.status == "waiting")
    leagues = leagues.where(Member.player_id == player.id, Member.state == "joined")
    return sorted([*tx.session.exec(games), *tx.session.exec(leagues)])
