"""`admin check` and `admin rebuild`: holding each game's row against its log, and the
ratings against the games.
"""

import json
from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from expacity_engine.errors import BadRecord, excerpt
from expacity_engine.events import Resigned
from expacity_engine.log import Entry, decode_all, link
from expacity_engine.replay import Replay

from ..games import clocks, league_games, ratings
from ..games.match import Match, stale_columns
from ..host import Host, Transaction
from ..jobs import recovery
from ..store import log
from ..store.changes import GameChanges
from ..store.rows import table_of
from ..store.tables import Game, Player, Seat

_ANY_LENGTH = 2**31 - 1
_STALLED = "nothing would ever move it, since no clock, bot or mail is due"


def game_ids(host: Host) -> list[str]:
    with host.read() as tx:
        return sorted(tx.connection.scalars(sa.select(table_of(Game).c.id)))


def check_file(host: Host) -> Iterator[str]:
    """What SQLite finds wrong with its own file. PostgreSQL has no such check built in."""
    if host.database.is_sqlite:
        with host.read() as tx:
            ask = tx.connection.exec_driver_sql
            found = [line for line in ask("PRAGMA integrity_check(10)").scalars() if line != "ok"]
            orphaned = sorted(set(ask("PRAGMA foreign_key_check").scalars()))
        yield from (f"the file is damaged: {' '.join(line.split())}" for line in found)
        yield from (f"rows of the table {name} refer to rows that are gone" for name in orphaned)


def check(host: Host, game_id: str) -> str | None:
    """What is wrong with a game, if anything. It changes nothing, and holds up nobody."""
    with host.read() as tx:
        game = tx.one(Game, id=game_id)
        entries = log.entries(tx, game_id, _ANY_LENGTH)
        if flaw := _flaw(entries):
            return flaw
        match = Match(tx, game, log.fold_entries(game_id, entries))
        if stale := stale_columns(game, match.table, entries[-1]):
            trouble = _differences(game, stale)
        elif seats := _miscounted(match, entries):
            trouble = f"whether seat {seats[0].number} resigned is not as the log says"
        elif game.fault:
            trouble = "it is set aside, but can be read again"
        elif clocks.is_stalled(match):
            trouble = _STALLED
        else:
            return None
    return f"{trouble}; run 'expacity admin rebuild'"


def rebuild(host: Host, game_id: str) -> str | None:
    """Remake a game's row from its log, and say what changed. An unreadable one is set aside."""
    with host.write() as tx:
        game = tx.one(Game, id=game_id, lock=True)
        entries = log.entries(tx, game_id, _ANY_LENGTH)
        try:
            return _remake(tx, game, entries)
        except log.DamagedLog as damage:
            tx.update(game, fault=damage.cause)
            failure = damage
    raise failure


def check_ratings(host: Host) -> Iterator[str]:
    with host.read() as tx:
        for name in _names(tx, ratings.differing(tx)):
            yield f"the rating of {name} is not what their games give; run 'expacity admin rebuild'"


def rebuild_ratings(host: Host) -> list[str]:
    with host.write() as tx:
        return [f"the rating of {name} is remade" for name in _names(tx, ratings.rebuild(tx))]


def _names(tx: Transaction, player_ids: Sequence[int]) -> list[str]:
    found = (tx.get(Player, id=each) for each in player_ids)
    return [player.name if player else "an erased account" for player in found]


def _miscounted(match: Match, entries: Sequence[Entry]) -> list[Seat]:
    events = decode_all(entry.body for entry in entries)
    resigned = {event.seat for event in events if isinstance(event, Resigned)}
    return [seat for seat in match.seats if seat.forfeited != (seat.number in resigned)]


def _remake(tx: Transaction, game: Game, entries: Sequence[Entry]) -> str | None:
    match = Match(tx, game, log.fold_entries(game.id, entries))
    stale = stale_columns(game, match.table, entries[-1])
    changes = [f"{_differences(game, stale)}; remade"] if stale else []
    if stale:
        tx.update(game, **stale)
    for seat in _miscounted(match, entries):
        tx.update(seat, forfeited=not seat.forfeited)
        changes.append(f"whether seat {seat.number} resigned is remade")
    ratings.rate(tx, game, match.seats)
    league_games.end_season_if_last(match)
    if game.fault:
        changes.append("it is back in play")
    if game.fault or "version" in stale:
        recovery.resume(match)
    elif clocks.is_stalled(match):
        changes.append(f"{_STALLED}; its clock is set again")
        recovery.resume(match)
    return "; ".join(changes) or None


def _flaw(entries: Sequence[Entry]) -> str | None:
    """The first event that breaks the numbering, the rules, the dice or the chain."""
    replay, seed, previous = Replay(), "", ""
    for seq, entry in enumerate(entries, 1):
        if entry.seq != seq:
            return f"event {seq} is missing"
        try:
            data = json.loads(entry.body)
            # No rule decides a cancelling, so only the chain can vouch for it.
            if data["type"] != "cancelled" or seq < len(entries):
                seed = replay.follow(data).seed
        except BadRecord as fault:
            return f"event {seq}: {fault}"
        except (ValueError, LookupError, TypeError, AttributeError):
            return f"event {seq} is unreadable"
        previous = link(seed, previous, seq, entry.time, entry.by, entry.body)
        if entry.link != previous:
            return f"event {seq} does not fit the chain, so it has been changed"
    return None if entries else "it has no events"


def _differences(game: Game, stale: GameChanges) -> str:
    return ", ".join(
        f"{name} is {excerpt(getattr(game, name))} where the log says {value}"
        for name, value in stale.items()
    )
