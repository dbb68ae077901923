"""Sparing a mail: the receipt that a turn mail can carry, and the one that is not wanted."""

from dataclasses import replace

from sqlmodel import col, func, select

from ..games import clocks
from ..games.match import Match
from ..host import Transaction
from ..notices.kinds import Answer, Notice, YourTurn
from ..notices.posting import MAIL, takes_mail
from ..store.tables import Delivery, Player, StoredNotice


def latest_notice(tx: Transaction, player: Player) -> int:
    """The id of the player's latest notice. Those that the reply causes come `after` it."""
    latest = select(func.max(StoredNotice.id)).where(StoredNotice.player_id == player.id)
    return tx.session.exec(latest).one() or 0


def put_in_turn_mail(match: Match, player: Player, report: Answer, *, after: int) -> bool:
    """Let a turn mail that the reply has caused say what was done, if that is all there is to say.

    False unless such a mail goes at once, as a receipt would.
    """
    tx = match.tx
    if report != Answer(done=report.done) or not takes_mail(player):
        return False
    caused = select(Delivery, StoredNotice).join(StoredNotice).where(col(StoredNotice.id) > after)
    caused = caused.filter_by(player_id=player.id, game_id=match.id, kind=YourTurn.__name__)
    goes_now = Delivery.channel == MAIL, Delivery.send_at <= tx.now, ~col(Delivery.for_digest)
    for delivery, row in tx.session.exec(caused.where(*goes_now)).all():
        notice = Notice.of(row)
        assert isinstance(notice, YourTurn)
        if clocks.is_about_present_turn(match, row) and not match.is_muted_for(player, notice):
            row.facts, delivery.awaited = replace(notice, done=report.done).facts(), True
            return True
    return False


def is_unwanted(match: Match, player: Player, report: Answer, turn: int | None) -> bool:
    """Whether a reply has finished this turn and done nothing else, and receipts are off."""
    is_clean = report == Answer(played=report.played, applied=report.applied, since=report.since)
    is_over = match.table.turn != turn or match.table.status != "running"
    return not player.receipts and bool(report.applied) and is_clean and is_over
