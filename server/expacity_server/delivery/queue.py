"""A delivery's way through the queue: leased, then settled or put off."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from sqlmodel import col, select

from ..channel import Deferred, Outage, Undelivered
from ..games import clocks
from ..games.clocks import DEFERRAL_LIMIT
from ..host import Transaction
from ..notices.kinds import Digest, News, Notice
from ..people.calendar import Calendar
from ..store.database import FAILURES
from ..store.rows import unindexed
from ..store.tables import Delivery, Player, StoredNotice
from ..times import DAY, HOUR, MINUTE

LEASE = 12
"""Seconds for which other senders leave a delivery alone. Its own sender keeps renewing them."""
LONGEST_OUTAGE_PAUSE = 32
LONGEST_FAULT_PAUSE = MINUTE
LONGEST_DEFERRAL_PAUSE = HOUR
GIVE_UP_AFTER = 5 * DAY
"""Never while our own side is down, or a clock would start for a player whom nobody told."""

_BACKLOG = 500

Due = tuple[Delivery, StoredNotice]

logger = logging.getLogger(__name__)


def due(tx: Transaction, channel: str, *conditions: Any, limit: int | None) -> Sequence[Due]:
    """Those that have waited longest. A writer locks them, and skips those that are locked.

    Without a `limit`, the conditions must lead to few rows by an index of their own.
    """
    status = Delivery.status if limit else unindexed(Delivery.status)
    is_due = status == "queued", Delivery.send_at <= tx.now, Delivery.channel == channel
    query = select(Delivery, StoredNotice).join(StoredNotice).where(*is_due, *conditions)
    query = query.order_by(col(Delivery.send_at), col(Delivery.id)).limit(limit)
    if tx.writing:
        query = query.with_for_update(of=Delivery, skip_locked=True)
    return tx.session.exec(query).all()


def parts_of(tx: Transaction, digest: Delivery) -> Sequence[Due]:
    """What a digest still holds."""
    held = select(Delivery, StoredNotice).join(StoredNotice).where(Delivery.digest_id == digest.id)
    held = held.where(unindexed(Delivery.status) == "bundled")
    return tx.session.exec(held.order_by(col(Delivery.id))).all()


def bundle(tx: Transaction, channel: str, player_id: int) -> None:
    """Make one digest of all that is due for a player's."""
    player = tx.get(Player, id=player_id, lock=True)
    own = col(Delivery.for_digest), StoredNotice.player_id == player_id
    parts = [part for part, _ in due(tx, channel, *own, limit=None)]
    if player and parts:
        row = tx.insert(
            StoredNotice, kind=Digest.__name__, facts={}, player_id=player_id, created_at=tx.now
        )
        first = parts[0].model_dump(include={"channel", "address", "send_at"})
        digest = tx.insert(Delivery, notice_id=row.id, **first)
        for part in parts:
            part.status, part.digest_id = "bundled", digest.id


def lease(tx: Transaction, channel: str, seen: Collection[Delivery]) -> list[Due]:
    """Take those of these deliveries that no other sender has touched since they were read."""
    as_read = {(each.id, each.send_at, each.attempts) for each in seen}
    found = due(tx, channel, col(Delivery.id).in_([each.id for each in seen]), limit=None)
    taken = [(it, row) for it, row in found if (it.id, it.send_at, it.attempts) in as_read]
    for delivery, _ in taken:
        delivery.send_at = tx.now + LEASE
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
    for each, its_row in _with_parts(tx, delivery, row):
        each.status, each.error, each.address, each.send_at = (
            status,
            error,
            delivery.address,
            tx.now,
        )
        clocks.start_on_delivery(tx, each, its_row)
        if kind := Notice.kinds.get(its_row.kind):
            its_row.facts = kind.once_told(its_row.facts)


def put_off(tx: Transaction, delivery: Delivery, row: StoredNotice, trouble: Undelivered) -> None:
    """Try again later, each time twice as much later; after days of that, give up."""
    since = delivery.deferred_at if isinstance(trouble, Deferred) else delivery.failing_at
    if since and tx.now - since >= GIVE_UP_AFTER and not isinstance(trouble, Outage):
        settle(tx, delivery, row, "failed", f"given up: {trouble}")
        return
    delivery.send_at = _next_try(tx, delivery, row, trouble)
    delivery.attempts += 1
    delivery.error, delivery.failing_at = str(trouble), delivery.failing_at or tx.now
    if isinstance(trouble, Deferred):
        delivery.deferred_at = delivery.deferred_at or tx.now
        if tx.now < delivery.deferred_at + DEFERRAL_LIMIT:
            delivery.send_at = min(delivery.send_at, delivery.deferred_at + DEFERRAL_LIMIT)
        else:
            for part in _with_parts(tx, delivery, row):
                clocks.start_on_delivery(tx, *part)


def put_off_all(tx: Transaction, channel: str, trouble: Outage) -> None:
    """Spare all that is due a try of its own at a channel that is down."""
    for delivery, row in due(tx, channel, ~col(Delivery.for_digest), limit=_BACKLOG):
        with isolated(tx, delivery):
            put_off(tx, delivery, row, trouble)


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


def _with_parts(tx: Transaction, delivery: Delivery, row: StoredNotice) -> list[Due]:
    parts = parts_of(tx, delivery) if row.kind == Digest.__name__ else ()
    return [*sorted(parts, key=lambda part: part[1].game_id or ""), (delivery, row)]


def _next_try(
    tx: Transaction, delivery: Delivery, row: StoredNotice, trouble: Undelivered
) -> float:
    if isinstance(trouble, Outage):
        # On a common beat, so that one try at the channel serves the whole backlog.
        pause = min(2 << min(delivery.attempts, 8), LONGEST_OUTAGE_PAUSE)
        moment = (tx.now // pause + 1) * pause
    elif isinstance(trouble, Deferred):
        moment = _doubled(tx.now, delivery.deferred_at, LONGEST_DEFERRAL_PAUSE)
    else:
        moment = _doubled(tx.now, delivery.failing_at, LONGEST_FAULT_PAUSE)
    player = tx.get(Player, id=row.player_id)
    is_news = issubclass(Notice.kinds.get(row.kind, Notice), News)
    return Calendar.of(player).awake(moment) if player and is_news else moment


def _doubled(now: float, since: float | None, longest: float) -> float:
    """Wait as long again as the trouble has lasted."""
    return now + min(max(now - (since or now), 2), longest)
