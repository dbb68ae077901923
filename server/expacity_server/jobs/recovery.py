"""Bringing back games that were set aside, once their logs can be read again."""

import logging

from sqlmodel import col

from ..games import clocks, lobby
from ..games.match import Match
from ..host import Host
from ..store import log
from ..store.database import FAILURES
from ..store.tables import Game
from ..times import MINUTE

EVERY = MINUTE

logger = logging.getLogger(__name__)


def retry_all(host: Host) -> None:
    """Read each such game from its log, past the cache. One that still fails costs no write."""
    with host.read() as tx:
        games = tx.select(Game, col(Game.fault).is_not(None))
    for game in games:
        try:
            with host.read() as tx:
                log.state_at(tx, game.id, game.version)
            with host.write() as tx:
                match = Match.load(tx, game.id)
                if match.game.fault:
                    resume(match)
                    logger.info("game %s can be read again, and is back in play", game.id)
        except log.DamagedLog:
            continue
        except FAILURES:
            raise
        except Exception:
            logger.exception("game %s could not be brought back, and stays set aside", game.id)


def resume(match: Match) -> None:
    """Nobody could move meanwhile, so the turn is announced again, with its whole time."""
    match.tx.update(match.game, fault=None)
    if match.table.status == "running":
        clocks.announce_turn(match)
    elif match.table.status == "waiting":
        lobby.review(match)
    else:
        match.tx.update(match.game, **clocks.STOPPED)
