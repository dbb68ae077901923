"""Reminders of turns and invitations, and the expiry of invitations."""

import logging
from collections.abc import Callable
from typing import TypeVar

from sqlmodel import col

from ..clubs import lobby as league_lobby
from ..clubs.season import Season
from ..games import clocks, lobby
from ..games.match import Match
from ..host import Host, Transaction
from ..store.database import FAILURES
from ..store.tables import Game, League
from .deadlines import is_time_kept
from .due import RETRY_AFTER, isolated, next_due

Row = TypeVar("Row", Game, League)

logger = logging.getLogger(__name__)


def remind_one(host: Host) -> bool:
    """Attend to one game whose `remind_at` has come. False when there is none."""
    return _attend_to_one(host, _next_game, _remind)


def attend_to_league(host: Host) -> bool:
    """Attend to one league whose `remind_at` has come. False when there is none."""
    return _attend_to_one(host, _next_league, _remind_league)


def _attend_to_one(
    host: Host,
    find: Callable[[Transaction], Row | None],
    attend: Callable[[Transaction, Row], None],
) -> bool:
    """A reader looks first, so that an idle tick takes no write lock."""
    with host.read() as tx:
        if not find(tx):
            return False
    with host.write() as tx:
        if row := find(tx):
            attend(tx, row)
    return row is not None


def _remind(tx: Transaction, game: Game) -> None:
    with isolated(tx, game, "remind_at"):
        match = Match(tx, game)
        if match.table.status == "waiting":
            lobby.attend(match)
        else:
            clocks.remind(match)


def _remind_league(tx: Transaction, league: League) -> None:
    """One that fails is put off, or it would stay first in line and hold up all others."""
    try:
        with tx.savepoint():
            league_lobby.attend(Season.load(tx, league.id))
    except FAILURES:
        raise
    except Exception:
        logger.exception("work on league %s failed and will be tried again", league.id)
        tx.update_all(League, League.id == league.id, remind_at=tx.now + RETRY_AFTER)


def _next_league(tx: Transaction) -> League | None:
    is_due, order = col(League.remind_at) <= tx.now, [League.remind_at]
    found = tx.select(League, is_due, order_by=order, limit=1, claim=tx.writing)
    return found[0] if found and is_time_kept(tx) else None


def _next_game(tx: Transaction) -> Game | None:
    """Nothing is due in an outage.

    A reminder would come early and with a deadline that is past. An invitation would expire while
    its `join` lies unread or cannot be made, so it waits for the heartbeat as a timeout does.
    """
    game = next_due(tx, "remind_at")
    if not (game and is_time_kept(tx)):
        return None
    is_early = game.status == "waiting" and (game.remind_at or 0) > clocks.kept_until(tx)
    return None if is_early else game
