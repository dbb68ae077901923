"""Minting the secrets by which replies name what they answer."""

import sqlalchemy as sa
from sqlmodel import col, select

from expacity_engine.phrase import Language

from ..host import Transaction
from ..notices.kinds import Overview
from ..people.tokens import new_secret
from ..store.rows import unindexed
from ..store.tables import Delivery, Player, ReplySecret, StoredNotice

_FIRST = (
    select(ReplySecret.secret)
    .join(Delivery)
    .join(StoredNotice)
    .where(
        StoredNotice.player_id == sa.bindparam("player"),
        StoredNotice.game_id == sa.bindparam("game"),
    )
    .where(unindexed(Delivery.status) == "sent", Delivery.address == sa.bindparam("address"))
    .where(~col(Delivery.for_digest))
    .order_by(col(StoredNotice.id))
    .limit(1)
)


def for_mail(
    tx: Transaction, delivery: Delivery, language: Language, suggested: str | None = None
) -> str:
    """The same at every try, so that a mail which goes twice has one `Message-ID`."""
    said = {"language": language.code, "suggested": suggested}
    new = {"delivery_id": delivery.id, "secret": new_secret()}
    return tx.put(ReplySecret, kept=("secret",), **new, **said).secret


def for_listed_game(
    tx: Transaction, player: Player, game: str, mail: Delivery, language: Language
) -> str:
    """For a game's link in a list, which counts as a mail about that game that shows no position.

    Its delivery never goes on its own. Every list to one address shares it.
    """
    about = {"kind": Overview.__name__, "player_id": player.id, "game_id": game}
    way = {"channel": mail.channel, "address": mail.address}
    known = select(Delivery).filter_by(**way).join(StoredNotice).filter_by(**about)
    delivery = tx.session.exec(known).first()
    if delivery is None:
        row = tx.insert(StoredNotice, facts={}, created_at=tx.now, **about)
        delivery = tx.insert(Delivery, notice_id=row.id, status="dropped", send_at=tx.now, **way)
    return for_mail(tx, delivery, language)


def of_first_mail(tx: Transaction, player: Player, game: str) -> str | None:
    """The secret of the first mail about this game that the player's address got."""
    found = tx.run(_FIRST, {"player": player.id, "game": game, "address": player.email})
    return found[0][0] if found else None
