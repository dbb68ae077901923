"""Bots' turns, and the turns that the adviser finishes for people who are late."""

import hmac
import logging
from collections.abc import Sequence

from expacity_engine import Order, State
from expacity_engine.bots import STAND_IN, finish_turn

from ..games import clocks, league_games, turns
from ..games.match import Match
from ..host import Host
from ..notices.kinds import PlayerAway, TileKept, TimedOut
from ..store.tables import Game
from . import rota
from .due import RETRY_AFTER, isolated, next_due

LEASE = 10
"""Seconds for which other workers leave a turn alone. Two that think at once do no harm."""

logger = logging.getLogger(__name__)


def move_one(host: Host) -> bool:
    """Play one turn that waits for a bot. False when there is none."""
    return any(_serve(host, share) for share in rota.shares(host))


def _serve(host: Host, share: rota.Share) -> bool:
    """Play a turn in the first of these games that still waits. False if none does.

    The bot thinks between two transactions. If anyone has moved meanwhile, they have won the
    race, and its orders are thrown away.
    """
    match = None
    with host.write() as tx:
        waiting = (next_due(tx, "bot_at", each) for each in share)
        if game := next(filter(None, waiting), None):
            with isolated(tx, game, "bot_at"):
                match = Match(tx, game)
                tx.update(game, bot_at=tx.now + LEASE)
    if match:
        orders = _think(match)
        with host.write() as tx:
            game = tx.one(Game, id=match.id, lock=True)
            if game.bot_at and game.version != match.table.version:
                tx.update(game, bot_at=tx.now)
            elif game.bot_at and not orders:
                tx.update(game, bot_at=tx.now + RETRY_AFTER)
            elif game.bot_at:
                with isolated(tx, game, "bot_at"):
                    _play(Match(tx, game), orders)
    return game is not None


def _think(match: Match) -> list[Order]:
    try:
        return finish_turn(match.state, match.mover.bot or STAND_IN, _bot_seed(match.state))
    except Exception:
        logger.exception("a bot failed in game %s and will try again", match.id)
        return []


def _bot_seed(state: State) -> str:
    """Repeatable, but neither known to rivals nor a way to the game's own seed."""
    return hmac.digest(state.seed.encode(), b"bot %d" % state.table.version, "sha256").hex()


def _play(match: Match, orders: Sequence[Order]) -> None:
    seat, game = match.mover, match.game
    if seat.bot:
        outcome = turns.move(match, seat, orders, "bot")
    else:
        player, since = match.player_at(seat), game.version
        if match.table.phase != "planning":
            missed = seat.missed + 1
            away = missed >= clocks.MISSES_UNTIL_AWAY
            match.tx.update(seat, missed=missed, bot=STAND_IN if away else None)
            match.notify(player, TimedOut(since, missed, away))
            if away:
                league_games.tell_organiser(match.tx, match.league, PlayerAway(), player)
        elif game.keep_by and match.tx.now >= game.keep_by:
            match.notify(player, TileKept(since))
        else:
            match.notify(player, TimedOut(since))
        outcome = turns.move(match, seat, orders, "timeout")
    if outcome.error:
        raise outcome.error
