"""A delivery's way through the queue: bundled, leased and settled."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import sqlalchemy as sa
from sqlmodel import col, select

from ..games import clocks, invitations
from ..host import Transaction
from ..notices.kinds import Digest, HookPost, Notice
from ..notices.posting import MAIL
from ..people.calendar import Calendar
from ..store.database import FAILURES
from ..store.rows import fields, unindexed
from ..store.tables import Delivery, DeliveryStatus, Player, StoredNotice

LEASE = 12
"""Seconds for which other senders leave a delivery alone. Its own sender keeps renewing them."""
DIGEST_PARTS = 20
"""More make another digest, so that no mail grows without bound."""

Due = tuple[Delivery, StoredNotice]

_ANY_DUE = (
    select(Delivery.id)
    .where(Delivery.status == "queued", col(Delivery.send_at) <= sa.bindparam("now"))
    .where(Delivery.channel == sa.bindparam("channel"))
    .limit(1)
)

logger = logging.getLogger(__name__)


def has_due(tx: Transaction, channel: str) -> bool:
    """Most ticks find nothing, and this tells much sooner than `due`."""
    return bool(tx.run(_ANY_DUE, {"now": tx.now, "channel": channel}))


def due(
    tx: Transaction, channel: str, *conditions: Any, limit: int | None, first: Any = None
) -> Sequence[Due]:
    """Those that have waited longest, unless `first` orders them otherwise.

    A writer locks them, and skips those that are locked.
    Without a `limit`, the conditions must lead to few rows by an index of their own.
    """
    status = Delivery.status if limit else unindexed(Delivery.status)
    is_due = status == "queued", Delivery.send_at <= tx.now, Delivery.channel == channel
    query = select(Delivery, StoredNotice).join(StoredNotice).where(*is_due, *conditions)
    query = query if first is None else query.order_by(first)
    query = query.order_by(col(Delivery.send_at), col(Delivery.id)).limit(limit)
    if tx.writing:
        query = query.with_for_update(of=Delivery, skip_locked=True)
    return tx.session.exec(query).all()


def outside_quiet_hours(
    delivery: Delivery, row: StoredNotice, player: Player, moment: float
) -> float:
    """From this moment on, when a delivery may go. Neither an answer nor a room's post waits."""
    return moment if delivery.awaited or is_hook_post(row) else Calendar.of(player).awake(moment)


def is_hook_post(row: StoredNotice) -> bool:
    return issubclass(Notice.kinds.get(row.kind, Notice), HookPost)


def parts_of(
    tx: Transaction, digest: Delivery, status: DeliveryStatus = "bundled"
) -> Sequence[Due]:
    """What a digest still holds, or else what it was settled with."""
    held = select(Delivery, StoredNotice).join(StoredNotice).where(Delivery.digest_id == digest.id)
    held = held.where(unindexed(Delivery.status) == status)
    return tx.session.exec(held.order_by(col(Delivery.id))).all()


def bundle(tx: Transaction, channel: str, player_id: int) -> None:
    """Make a digest of what is due for a player's."""
    player = tx.get(Player, id=player_id, lock=True)
    own = col(Delivery.for_digest), StoredNotice.player_id == player_id
    parts = [part for part, _ in due(tx, channel, *own, limit=None)[:DIGEST_PARTS]]
    if player and parts:
        row = tx.insert(
            StoredNotice, kind=Digest.__name__, facts={}, player_id=player_id, created_at=tx.now
        )
        first = fields(parts[0], "channel", "address", "send_at")
        digest = tx.insert(Delivery, notice_id=row.id, **first)
        for part in parts:
            part.status, part.digest_id = "bundled", digest.id


def unbundle(part: Delivery) -> None:
    """Let a part of a digest go as a message of its own."""
    part.status, part.digest_id, part.for_digest = "queued", None, False


def lease(tx: Transaction, channel: str, seen: Collection[Delivery]) -> list[Due]:
    """Take those of these deliveries that no other sender has touched since they were read."""
    as_read = {(each.id, each.send_at, each.attempts) for each in seen}
    found = due(tx, channel, col(Delivery.id).in_([each.id for each in seen]), limit=None)
    taken = [(it, row) for it, row in found if (it.id, it.send_at, it.attempts) in as_read]
    for delivery, _ in taken:
        tx.update(delivery, send_at=tx.now + LEASE)
    return taken


def held(tx: Transaction, ids: Collection[int]) -> Sequence[Due]:
    """Leased deliveries, locked, less those that a bounce or an erasure has ended.

    They come game by game, as others take games' locks, so that deadlocks are rare.
    """
    query = select(Delivery, StoredNotice).join(StoredNotice).where(col(Delivery.id).in_(ids))
    query = query.order_by(col(StoredNotice.game_id), col(Delivery.id))
    found = tx.session.exec(query.with_for_update(of=Delivery))
    return [(delivery, row) for delivery, row in found if delivery.status == "queued"]


def settle(
    tx: Transaction,
    delivery: Delivery,
    row: StoredNotice,
    status: Literal["sent", "failed", "dropped"],
    error: str | None = None,
) -> None:
    """Be done with a delivery. Whichever way it went, no clock waits for it any longer."""
    for each, its_row in with_parts(tx, delivery, row):
        why = error or (each.error if each.returns else None)
        tx.update(each, status=status, address=delivery.address, send_at=tx.now, error=why)
        clocks.start_on_delivery(tx, each, its_row)
        if status == "failed" and each.channel == MAIL:
            invitations.tell_of_loss(tx, its_row)
        if kind := Notice.kinds.get(its_row.kind):
            tx.update(its_row, facts=kind.once_told(its_row.facts))


@contextmanager
def isolated(tx: Transaction, delivery: Delivery) -> Iterator[None]:
    """Work on one delivery of many. If it fails, the others go on, and it is tried again."""
    name = f"{delivery.channel} {delivery.id}"
    try:
        with tx.savepoint():
            yield
    except FAILURES:
        raise
    except Exception:
        logger.exception("%s could not be recorded, and will be tried again", name)


def with_parts(tx: Transaction, delivery: Delivery, row: StoredNotice) -> list[Due]:
    parts = parts_of(tx, delivery) if row.kind == Digest.__name__ else ()
    return [*sorted(parts, key=lambda part: part[1].game_id or ""), (delivery, row)]
