"""Reminders of turns and invitations, and the expiry of invitations."""

from sqlmodel import col

from ..clubs import lobby as league_lobby
from ..clubs.season import Season
from ..games import clocks, lobby
from ..games.match import Match
from ..host import Host, Transaction
from ..store.tables import Game, League
from .deadlines import is_time_kept
from .due import isolated, next_due


def remind_one(host: Host) -> bool:
    """Attend to one game whose `remind_at` has come. False when there is none."""
    with host.read() as tx:
        if not _next(tx):
            return False
    with host.write() as tx:
        if game := _next(tx):
            with isolated(tx, game, "remind_at"):
                match = Match(tx, game)
                if match.table.status == "waiting":
                    lobby.attend(match)
                else:
                    clocks.remind(match)
    return game is not None


def attend_to_league(host: Host) -> bool:
    """The same for the invitations of one league."""
    with host.read() as tx:
        if not _next_league(tx):
            return False
    with host.write() as tx:
        if league := _next_league(tx):
            league_lobby.attend(Season.load(tx, league.id))
    return league is not None


def _next_league(tx: Transaction) -> League | None:
    is_due, order = col(League.remind_at) <= tx.now, [League.remind_at]
    found = tx.select(League, is_due, order_by=order, limit=1, claim=tx.writing)
    return found[0] if found and is_time_kept(tx) else None


def _next(tx: Transaction) -> Game | None:
    """Nothing is due in an outage.

    A reminder would come early and with a deadline that is past. An invitation would expire while
    its `join` lies unread or cannot be made, so it waits for the heartbeat as a timeout does.
    """
    game = next_due(tx, "remind_at")
    if not (game and is_time_kept(tx)):
        return None
    is_early = game.status == "waiting" and (game.remind_at or 0) > clocks.kept_until(tx)
    return None if is_early else game
