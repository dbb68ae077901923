"""Games' logs in the `game_event` table, and the states that are folded from them."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

import sqlalchemy as sa

from expacity_engine import State, evolve
from expacity_engine.cards import RuleSet
from expacity_engine.folding import fold
from expacity_engine.log import Entry, decode_all
from expacity_engine.phrase import Phrase

from ..refusals import Unavailable
from .rows import Rows, table_of
from .tables import Game, GameEvent

_LOG = table_of(GameEvent)
_APPEND = _LOG.insert()
_RANGE = (
    sa.select(_LOG.c.seq, _LOG.c.time, _LOG.c.actor, _LOG.c.body, _LOG.c.link)
    .where(_LOG.c.game_id == sa.bindparam("game"))
    .where(_LOG.c.seq > sa.bindparam("after"), _LOG.c.seq <= sa.bindparam("upto"))
    .order_by(_LOG.c.seq)
)
_BODIES = _RANGE.with_only_columns(_LOG.c.body)

CACHED_GAMES = 128
"""Enough for the turns in progress. Rebuilding any other game takes a few milliseconds."""


class DamagedLog(Unavailable):
    """A log that cannot be folded."""

    def __init__(self, game: str, cause: str) -> None:
        why = Phrase(
            "the log of {game} cannot be read; ask the host to run 'expacity admin check'",
            game=game,
        )
        super().__init__("damaged-game", why)
        self.cause = cause


def append(rows: Rows, game: str, entries: Sequence[Entry]) -> None:
    """Add entries. The table's key refuses a second event with the same number."""
    values = [
        {"game_id": game, "seq": seq, "time": time, "actor": by, "body": body, "link": link}
        for seq, time, by, body, link in entries
    ]
    rows.run(_APPEND, *values)


def entries(rows: Rows, game: str, upto: int, after: int = 0) -> list[Entry]:
    """The entries numbered from `after + 1` to `upto`."""
    found = rows.run(_RANGE, {"game": game, "after": min(after, upto), "upto": upto})
    return [Entry(*row) for row in found]


def state_at(rows: Rows, game: str, version: int) -> State:
    """A game after so many events, rebuilt from its log alone."""
    found = rows.run(_BODIES, {"game": game, "after": 0, "upto": version})
    return _fold(game, None, [body for (body,) in found], version)


def rules_of(rows: Rows, game: str) -> RuleSet:
    """The cards that a game's first event pins."""
    return state_at(rows, game, 1).table.rules


def fold_entries(game: str, whole: Sequence[Entry]) -> State:
    """A game after the last of all its entries, whatever its row says."""
    return _fold(game, None, [entry.body for entry in whole], whole[-1].seq if whole else 1)


class States:
    """The latest states of recently seen games.

    One is used only if the chain's link says that it lies on the stored log, so neither another
    process's move nor a transaction that was rolled back can make it serve a wrong game.
    """

    def __init__(self) -> None:
        self._known: OrderedDict[str, tuple[State, str]] = OrderedDict()
        self._lock = threading.Lock()

    def latest(self, rows: Rows, game: Game) -> State:
        state, link = self._known.get(game.id, (None, ""))
        if state is None or link != game.link:
            since = entries(rows, game.id, game.version, state.table.version - 1) if state else []
            if since and since[0].link == link:
                state = _fold(game.id, state, [entry.body for entry in since[1:]], game.version)
            else:
                state = state_at(rows, game.id, game.version)
            self.remember(game, state)
        return state

    def remember(self, game: Game, state: State) -> None:
        with self._lock:
            self._known[game.id] = state, game.link
            self._known.move_to_end(game.id)
            if len(self._known) > CACHED_GAMES:
                self._known.popitem(last=False)


def _fold(game: str, state: State | None, bodies: Sequence[str], version: int) -> State:
    try:
        events = decode_all(bodies)
        state = evolve(state, *events) if state else fold(events)
    except Exception as error:  # Damaged data can fail in any way.
        raise DamagedLog(game, f"an event is unreadable ({type(error).__name__})") from error
    if state.table.version != version:
        raise DamagedLog(game, f"it has {state.table.version} events and should have {version}")
    return state
