"""`admin check` and `admin rebuild`: holding each game's row against its log."""

import json
from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from expacity_engine.errors import BadRecord, excerpt
from expacity_engine.log import Entry, link
from expacity_engine.replay import Replay

from ..games.match import Match, summary
from ..host import Host, Transaction
from ..jobs import recovery
from ..store import log
from ..store.rows import table_of
from ..store.tables import Game

_ANY_LENGTH = 2**31 - 1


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
    if stale := _stale(game, entries):
        return f"{_differences(game, stale)}; run 'expacity admin rebuild'"
    if game.fault:
        return "it is set aside, but can be read again; run 'expacity admin rebuild'"
    return None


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


def _remake(tx: Transaction, game: Game, entries: Sequence[Entry]) -> str | None:
    stale = _stale(game, entries)
    changes = [f"{_differences(game, stale)}; remade"] if stale else []
    if stale:
        tx.update(game, **stale)
    if game.fault:
        changes.append("it is back in play")
    if game.fault or "version" in stale:
        recovery.resume(Match(tx, game, log.state_at(tx, game.id, game.version)))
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


def _stale(game: Game, entries: Sequence[Entry]) -> dict[str, object]:
    """The derived columns that are wrong, with their right values."""
    state = log.fold_entries(game.id, entries)
    derived = summary(state.table) | {"link": entries[-1].link}
    return {name: value for name, value in derived.items() if getattr(game, name) != value}


def _differences(game: Game, stale: dict[str, object]) -> str:
    return ", ".join(
        f"{name} is {excerpt(getattr(game, name))} where the log says {value}"
        for name, value in stale.items()
    )
