"""Finding the mail of ours that a reply answers."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlmodel import col, select

from ..host import Transaction
from ..notices.kinds import Notice
from ..store.tables import Delivery, Player, ReplySecret, StoredNotice


class Answered(NamedTuple):
    """A mail of ours: its reply secret, its delivery, its notice's row, and whom it went to."""

    key: ReplySecret
    delivery: Delivery
    row: StoredNotice
    player: Player

    @property
    def notice(self) -> Notice:
        return Notice.of(self.row)


def is_known(tx: Transaction, secrets: Iterable[str]) -> bool:
    """Whether a mail of ours bore one of these secrets, to whichever address."""
    known = select(ReplySecret).where(col(ReplySecret.secret).in_(secrets))
    return tx.session.exec(known).first() is not None


def find(tx: Transaction, secrets: Iterable[str]) -> Answered | None:
    """The mail that these secrets prove to have been seen. A former address proves nothing."""
    mails = select(ReplySecret, Delivery, StoredNotice).select_from(ReplySecret)
    mails = mails.join(Delivery).join(StoredNotice)
    for secret in secrets:
        if found := tx.session.exec(mails.where(ReplySecret.secret == secret)).first():
            key, delivery, row = found
            mail = Answered(key, delivery, row, tx.one(Player, id=row.player_id))
            return mail if mail.player.email == delivery.address else None
    return None
