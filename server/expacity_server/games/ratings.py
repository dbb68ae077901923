"""Ratings, with openskill. A game is rated in the transaction that ends it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull
from sqlmodel import col, func, select

from ..host import Transaction
from ..store.tables import Game, Rating, Seat
from . import results

YOUNG = 10
"""A rating from fewer games than this is marked."""

_MODEL = BradleyTerryFull(mu=25, sigma=25 / 3, beta=25 / 6, tau=25 / 300)
"""It counts pairs, as a league's points do. Plackett-Luce, the default, ranks three second places
above two wins and a loss.
"""
_LOCK = 0x45585052
"""Games are rated one after another, since their order must be known to rate them again."""


class Skill(NamedTuple):
    games: int = 0
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        """On a scale like chess's: everyone starts at 1500."""
        return round(1500 + 40 * (self.mu - _MODEL.mu))


def skill_of(row: Rating | None) -> Skill:
    return Skill(row.games, row.mu, row.sigma) if row else Skill()


def rate(tx: Transaction, game: Game, seats: Sequence[Seat]) -> None:
    """Count a game that has just ended, if it is rated and has a result."""
    if game.rated and game.status == "finished" and game.rated_number is None:
        tx.take_turns(_LOCK)
        before = {seat.began_by: _latest(tx, seat.began_by) for seat in seats if seat.began_by}
        for player, skill in _after(game, seats, before).items():
            tx.insert(Rating, player_id=player, game_id=game.id, **skill._asdict())
        last = tx.connection.scalar(select(func.max(Game.rated_number)))
        tx.update(game, rated_number=(last or 0) + 1)


def change(tx: Transaction, game_id: str, player_id: int) -> tuple[Skill, Skill] | None:
    """A player's skill before and after a game, if it counted for them."""
    if not (after := tx.get(Rating, game_id=game_id, player_id=player_id)):
        return None
    return skill_of(tx.get(Rating, player_id=player_id, games=after.games - 1)), skill_of(after)


def differing(tx: Transaction) -> list[int]:
    """The players whose stored ratings are not what the finished games give."""
    return _differing(tx, _replayed(tx))


def rebuild(tx: Transaction) -> list[int]:
    """Rate every finished game again. Gives the players for whom that changed anything."""
    tx.take_turns(_LOCK)
    replayed = list(_replayed(tx))
    if changed := _differing(tx, replayed):
        tx.delete(Rating)
        for game, player, skill in replayed:
            tx.insert(Rating, player_id=player, game_id=game, **skill._asdict())
    return changed


def _differing(tx: Transaction, replayed: Iterable[tuple[str, int, Skill]]) -> list[int]:
    stored = {(row.player_id, row.games, row.game_id): skill_of(row) for row in tx.all(Rating)}
    true = {(player, skill.games, game): skill for game, player, skill in replayed}
    wrong = stored.keys() ^ true.keys()
    wrong |= {key for key in stored.keys() & true.keys() if not _is_close(stored[key], true[key])}
    return sorted({player for player, _, _ in wrong})


def _latest(tx: Transaction, player_id: int) -> Skill:
    own, newest = Rating.player_id == player_id, col(Rating.games).desc()
    return skill_of(next(iter(tx.select(Rating, own, order_by=[newest], limit=1)), None))


def _after(game: Game, seats: Sequence[Seat], before: Mapping[int, Skill]) -> dict[int, Skill]:
    places = {it.seat.began_by: it.place for it in results.of(game, seats) if it.seat.began_by}
    if len(places) < 2:
        return {}
    skills = {player: before.get(player, Skill()) for player in places}
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills.values()]
    rated = _MODEL.rate(teams, ranks=list(places.values()))
    return {
        player: Skill(skill.games + 1, new.mu, new.sigma)
        for (player, skill), [new] in zip(skills.items(), rated, strict=True)
    }


def _replayed(tx: Transaction) -> Iterator[tuple[str, int, Skill]]:
    skills: dict[int, Skill] = {}
    order = [col(Game.rated_number).nulls_last(), Game.finished_at, Game.id]
    for game, seats in results.with_seats(
        tx, Game.rated, Game.status == "finished", order_by=order
    ):
        after = _after(game, seats, skills)
        skills |= after
        yield from ((game.id, player, skill) for player, skill in after.items())


def _is_close(one: Skill, other: Skill) -> bool:
    """Machines differ in the last digits of an exponential."""
    return all(math.isclose(a, b, abs_tol=1e-6) for a, b in zip(one, other, strict=True))
