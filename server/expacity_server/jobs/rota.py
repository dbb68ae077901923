"""Whose game the bots serve next. They go round the players, so many games buy no more time.

A game that waits for a bot, or for the adviser after a timeout, counts for each person at its
table, even one who is away or has resigned. Each worker goes its own rounds, and the lease on a
game keeps two of them apart.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from weakref import WeakKeyDictionary

import sqlalchemy as sa
from sqlmodel import col

from ..host import Host, Transaction
from ..store.tables import Game, Seat
from .due import is_due

Share = tuple[str, ...]
"""One player's waiting games, longest wait first. In a round, one of them is served."""

_IS_PERSON = sa.and_(col(Seat.player_id).is_not(None), col(Seat.state) == "joined")
_WAITING = (
    sa.select(col(Game.id), col(Seat.player_id))
    .outerjoin(Seat, sa.and_(col(Seat.game_id) == Game.id, _IS_PERSON))
    .where(is_due("bot_at"))
    .order_by(col(Game.bot_at))
)

_rounds: WeakKeyDictionary[Host, deque[Share]] = WeakKeyDictionary()


def shares(host: Host) -> Iterator[Share]:
    """The rest of this worker's round, and then a new one. What is not taken stays for later.

    The waiting games are read once a round and not once a turn, since there may be thousands.
    """
    waiting = _rounds.setdefault(host, deque())
    yield from _taking(waiting)
    with host.read() as tx:
        waiting.extend(_new_round(tx))
    yield from _taking(waiting)


def _taking(waiting: deque[Share]) -> Iterator[Share]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


def _new_round(tx: Transaction) -> list[Share]:
    """Players who wait for the very same games have one share between them."""
    games: defaultdict[int | None, list[str]] = defaultdict(list)
    for game, player in tx.run(_WAITING, {"now": tx.now}):
        games[player].append(game)
    return list(dict.fromkeys(map(tuple, games.values())))
