"""Reminders of turns and invitations, and the expiry of invitations."""

from ..games import clocks, lobby
from ..games.match import Match
from ..host import Host
from .deadlines import is_time_kept
from .due import isolated, next_due


def remind_one(host: Host) -> bool:
    """Attend to one game whose `remind_at` has come. False when there is none.

    It waits out an outage, or a reminder would come early and with a deadline that is past, and
    an invitation would expire while its `join` lies unread.
    """
    with host.read() as tx:
        if not (next_due(tx, "remind_at") and is_time_kept(tx)):
            return False
    with host.write() as tx:
        if game := next_due(tx, "remind_at"):
            with isolated(tx, game, "remind_at"):
                match = Match(tx, game)
                if match.table.status == "waiting":
                    lobby.attend(match)
                else:
                    clocks.remind(match)
    return game is not None
