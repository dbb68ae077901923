"""What becomes of a delivery that did not get through.

No answer tells a relay's quota from one receiver's dislike of us, but what follows does: a quota
stops all messages. So a delivery waits without end, and its turn's clock with it, until it is
refused while others go through. Only from then on do its days count.
"""

import logging

from sqlmodel import select

from ..channel import Deferred, Postponed, Refused, Undelivered
from ..games import clocks
from ..games.clocks import DEFERRAL_LIMIT, LONGEST_WAIT
from ..host import Transaction
from ..notices.kinds import Answer, Digest
from ..store.tables import Delivery, Player, StoredNotice
from ..times import DAY, HOUR, MINUTE
from . import pauses, queue

TELL_TABLE_AFTER = HOUR
LONGEST_OWN_PAUSE = HOUR
"""For a delivery whose trouble is not the whole channel's."""
RETURN_PAUSES = (2, HOUR, 6 * HOUR, DAY)
"""Few, since bounces harm our standing, and a reader may be getting the mail by another way. Only
a message that a clock waits for goes again after the last, once a day.
"""
RETURNS_WITHIN = 10 * MINUTE
"""A message that has not come back by then shows that others get through."""

logger = logging.getLogger(__name__)


def put_off(tx: Transaction, delivery: Delivery, row: StoredNotice, trouble: Undelivered) -> None:
    """Try again after about as long as the trouble has lasted, or give up."""
    if row.kind == Digest.__name__ and not isinstance(trouble, Refused | Deferred):
        _dissolve(tx, delivery, row)
        return
    if not delivery.singled_out_at and _do_others_pass(tx, delivery):
        delivery.singled_out_at = tx.now
    since = delivery.failing_at = delivery.failing_at or tx.now
    delivery.attempts, delivery.error = delivery.attempts + 1, str(trouble)
    if isinstance(trouble, Deferred):
        delivery.deferred_at = delivery.deferred_at or tx.now
    # Time that the clocks have not run, as after a step of the system's, ends no wait.
    aged_to = min(tx.now, clocks.kept_until(tx) + MINUTE)
    if aged_to - since >= TELL_TABLE_AFTER:
        _tell_table(tx, delivery, row)
    alone_since = delivery.deferred_at if isinstance(trouble, Deferred) else delivery.singled_out_at
    if alone_since and aged_to - alone_since >= LONGEST_WAIT:
        logger.error("%s %d is given up: %s", delivery.channel, delivery.id, trouble)
        queue.settle(tx, delivery, row, "failed", f"given up: {trouble}")
        return
    delivery.send_at = _next_try(tx, delivery, since, alone_since)
    if isinstance(trouble, Deferred) and alone_since:
        if tx.now < (limit := alone_since + DEFERRAL_LIMIT):
            delivery.send_at = min(delivery.send_at, limit)
        elif aged_to >= limit:
            for part in queue.with_parts(tx, delivery, row):
                clocks.start_on_delivery(tx, *part)
    _wait_until(tx, delivery, row, delivery.send_at)


def postpone(tx: Transaction, delivery: Delivery, row: StoredNotice, wait: Postponed) -> None:
    """Try again when the channel says."""
    if str(wait):
        delivery.attempts, delivery.error = delivery.attempts + 1, str(wait)
    _wait_until(tx, delivery, row, wait.until or tx.now)


def take_back(
    tx: Transaction, delivery: Delivery, row: StoredNotice, why: str, *, is_final: bool
) -> None:
    """A message that was accepted has not arrived, for no known fault of its recipient.

    While its carrier still tries, we send it again only if a clock has to wait for it.
    """
    if delivery.status not in ("sent", "queued"):
        return
    parts = queue.parts_of(tx, delivery, "sent")
    stopped = [clocks.stop_on_return(tx, *each) for each in [*parts, (delivery, row)]]
    can_go_again = row.kind != Answer.__name__  # Its words were not kept.
    if any(stopped) or (is_final and can_go_again and delivery.returns < len(RETURN_PAUSES)):
        for part, _ in parts:
            part.status = "bundled"
        delivery.status, delivery.returns = "queued", delivery.returns + 1
        put_off(tx, delivery, row, Refused(why))
    elif is_final:
        queue.settle(tx, delivery, row, "failed", why)


def _wait_until(tx: Transaction, delivery: Delivery, row: StoredNotice, moment: float) -> None:
    reader = tx.one(Player, id=row.player_id)
    delivery.send_at = queue.outside_quiet_hours(delivery, row, reader, moment)


def _next_try(
    tx: Transaction, delivery: Delivery, since: float, alone_since: float | None
) -> float:
    if delivery.returns:
        moment = tx.now + RETURN_PAUSES[: delivery.returns][-1]
    elif alone_since:
        moment = tx.now + min(max(tx.now - since, 2), LONGEST_OWN_PAUSE)
    else:
        moment = pauses.on_the_beat(tx.now, since)
    last = alone_since + LONGEST_WAIT if alone_since else moment
    return min(moment, last) if last > tx.now else moment


def _do_others_pass(tx: Transaction, delivery: Delivery) -> bool:
    """Whether the channel has taken another message since this one began to fail."""
    if delivery.failing_at is None:
        return False
    before = tx.now - (RETURNS_WITHIN if delivery.returns else 0)
    sent = select(Delivery.id).filter_by(status="sent", channel=delivery.channel)
    meanwhile = Delivery.send_at > delivery.failing_at, Delivery.send_at <= before
    return tx.session.exec(sent.where(*meanwhile).limit(1)).first() is not None


def _tell_table(tx: Transaction, delivery: Delivery, row: StoredNotice) -> None:
    """That news also tests the channel. Where it cannot be sent, nothing else may ever do so."""
    told = [clocks.tell_table(tx, its_row) for _, its_row in queue.with_parts(tx, delivery, row)]
    if not all(told):
        delivery.singled_out_at = delivery.singled_out_at or tx.now


def _dissolve(tx: Transaction, digest: Delivery, row: StoredNotice) -> None:
    """Send a digest that cannot be written part by part, so that one part holds up no other."""
    for part, _ in queue.parts_of(tx, digest):
        queue.unbundle(part)
    queue.settle(tx, digest, row, "dropped")
