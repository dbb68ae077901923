"""Claiming games whose time has come, so that one bad game holds up no other."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Literal

import sqlalchemy as sa
from sqlmodel import col

from ..host import Transaction
from ..store.changes import GameChanges
from ..store.database import FAILURES
from ..store.log import DamagedLog
from ..store.rows import table_of
from ..store.tables import Game
from ..times import MINUTE

RETRY_AFTER = 5 * MINUTE

Due = Literal["bot_at", "remind_at"]

logger = logging.getLogger(__name__)


def is_due(column: Due | Literal["timeout_at"]) -> sa.ColumnElement[bool]:
    """Whether a game's time has come by this column. The statement needs the value `now`."""
    return sa.and_(getattr(Game, column) <= sa.bindparam("now"), col(Game.fault).is_(None))


def next_due(tx: Transaction, column: Due, only: str | None = None) -> Game | None:
    """The game that has waited longest by this column. A writer locks it, or skips it if locked."""
    games = tx.fetch(
        Game, _longest_due(column, bool(only), tx.writing), {"now": tx.now, "only": only}
    )
    return games[0] if games else None


@cache
def _longest_due(column: Due, is_named: bool, claim: bool) -> sa.Executable:
    query = sa.select(table_of(Game)).where(is_due(column)).order_by(getattr(Game, column)).limit(1)
    query = query.where(col(Game.id) == sa.bindparam("only")) if is_named else query
    return query.with_for_update(skip_locked=True) if claim else query


@contextmanager
def isolated(tx: Transaction, game: Game, column: Due) -> Iterator[None]:
    """Work on one game. If it fails, the game is set aside or put off, and the tick goes on."""
    try:
        with tx.savepoint():
            yield
    except FAILURES:
        raise
    except DamagedLog as damage:
        logger.error("game %s is set aside: %s", game.id, damage.cause)
        tx.update(game, fault=damage.cause)
    except Exception:
        logger.exception("work on game %s failed and will be tried again", game.id)
        later: GameChanges = {}
        later[column] = tx.now + RETRY_AFTER
        tx.update(game, **later)
