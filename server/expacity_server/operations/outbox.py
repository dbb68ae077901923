"""`expacity admin outbox`: what has not gone out, and why."""

from collections.abc import Iterator

from sqlmodel import col, select

from ..host import Transaction
from ..mail.wording import kind_of
from ..notices.kinds import Notice
from ..notices.posting import MAIL
from ..store.tables import Delivery, StoredNotice
from ..times import DAY, MINUTE, stamp

OVERDUE_AFTER = MINUTE
FAILURES_SHOWN = 7 * DAY
MAX_LISTED = 50


def report(tx: Transaction) -> Iterator[str]:
    """The deliveries in trouble, oldest first, and then the totals. No line holds a secret."""
    every = select(Delivery, StoredNotice).join(StoredNotice).order_by(col(Delivery.id))
    queued = tx.session.exec(every.where(Delivery.status == "queued")).all()
    stuck = [(each, row) for each, row in queued if each.error or _is_overdue(tx, each)]
    is_recent = Delivery.send_at > tx.now - FAILURES_SHOWN, ~col(Delivery.for_digest)
    failed = tx.session.exec(every.where(Delivery.status == "failed", *is_recent)).all()
    for found in (stuck, failed):
        for delivery, row in found[:MAX_LISTED]:
            # Another channel's address may be a secret.
            to = delivery.address if delivery.channel == MAIL else delivery.channel
            game = f" in {row.game_id}" if row.game_id else ""
            yield f"{stamp(row.created_at)} {kind_of(Notice.of(row)).name} to {to}{game}"
            yield f"    {_trouble(tx, delivery)}"
        if len(found) > MAX_LISTED:
            yield f"... and {len(found) - MAX_LISTED} more"
    yield (
        f"Stuck: {len(stuck)}. Waiting for their time: {len(queued) - len(stuck)}."
        f" Failed in the last {FAILURES_SHOWN // DAY} days: {len(failed)}."
    )


def _is_overdue(tx: Transaction, delivery: Delivery) -> bool:
    return delivery.send_at < tx.now - OVERDUE_AFTER


def _trouble(tx: Transaction, delivery: Delivery) -> str:
    if delivery.status == "failed":
        return f"failed: {delivery.error}"
    if _is_overdue(tx, delivery):
        last = f" Its last try: {delivery.error}" if delivery.error else ""
        return f"overdue; is 'expacity serve' or 'expacity worker' running?{last}"
    return f"try {delivery.attempts + 1} is at {stamp(delivery.send_at)}, after: {delivery.error}"
