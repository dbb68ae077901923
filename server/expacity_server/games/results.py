"""How each seat finished. Ratings, standings and players' pages all count by this."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlmodel import col, select

from ..host import Transaction
from ..store.tables import Game, Seat


class Result(NamedTuple):
    """Seats that tie share the better `place`. `points` are the rivals beaten, a tie being half."""

    seat: Seat
    score: int
    place: int
    points: float


def of(game: Game, seats: Sequence[Seat]) -> list[Result]:
    """In the order of the seats. Those that resigned tie for last, whatever they scored."""
    played = [seat for seat in seats if seat.state == "joined"]
    marks = [(0, 0) if seat.forfeited else (1, game.scores[seat.number]) for seat in played]
    return [
        Result(
            seat,
            game.scores[seat.number],
            place=1 + sum(other > mark for other in marks),
            points=sum(other < mark for other in marks) + (marks.count(mark) - 1) / 2,
        )
        for seat, mark in zip(played, marks, strict=True)
    ]


def with_seats(
    tx: Transaction, *conditions: Any, order_by: Sequence[Any]
) -> list[tuple[Game, list[Seat]]]:
    """Games and their seats, in two queries and with no log read."""
    seats = defaultdict(list)
    theirs = col(Seat.game_id).in_(select(Game.id).where(*conditions))
    games = tx.select(Game, *conditions, order_by=order_by)
    for seat in tx.select(Seat, theirs, order_by=[Seat.game_id, Seat.number]):
        seats[seat.game_id].append(seat)
    return [(game, seats[game.id]) for game in games]
