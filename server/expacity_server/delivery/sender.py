"""Sending what is due, a batch at a time. Any number of processes may do so at once.

A batch costs two write transactions: one leases it and stores its secrets, and one settles it. A
delivery is settled only after its channel has taken it, so a crash in between sends it again.
"""

import logging
import threading
import time
from contextlib import closing, suppress
from functools import partial
from typing import Any

from sqlmodel import col

from ..channel import Channel, Rejected, Undelivered, Unreachable
from ..host import Host, Transaction
from ..store.database import FAILURES
from ..store.tables import Delivery, Player, StoredNotice
from . import queue
from .batches import Outgoing, draft_batch, fault

BATCH = 10
BURST_SECONDS = 2
"""How long one connection is kept busy before the worker gets a chance to stop."""
FRESH_SECONDS = 10
"""What is left of a batch after so long is drafted anew, since its games have moved on."""
RECORD_EVERY = 1
"""Seconds between the records of a slow batch. A crash repeats no more than went since the last."""
RECORDING_TRIES = 30

logger = logging.getLogger(__name__)


def send_due(host: Host, kind: type[Channel[Any]]) -> bool:
    """Send a burst of what is due in one channel. True if there may be more."""
    stop, is_open = time.monotonic() + BURST_SECONDS, False
    with closing(kind(host.settings)) as channel:
        while batch := _next_batch(host, channel):
            drafted = time.monotonic()
            if not is_open and any(each.draft for each in batch):
                try:
                    channel.open()
                except Unreachable as trouble:
                    logger.warning("no %s can be sent: %s", channel.name, trouble)
                    host.write_with_retry(partial(_wait_out, channel, batch, trouble))
                    return False
                is_open = True
            taken = host.write_with_retry(partial(_take, channel, batch))
            if taken and not _Leases(host, channel, taken).send_until(drafted + FRESH_SECONDS):
                return False
            if time.monotonic() > stop:
                return True
    return False


def _next_batch(host: Host, channel: Channel[Any]) -> list[Outgoing]:
    with host.read() as tx:  # Most ticks find nothing, and need no write lock for that.
        due = queue.due(tx, channel.name, limit=BATCH)
        readers = {row.player_id for delivery, row in due if delivery.for_digest}
        if not readers:
            return draft_batch(tx, channel, due)
    with host.write() as tx:
        for player_id in sorted(readers):
            queue.bundle(tx, channel.name, player_id)
    with host.read() as tx:
        due = queue.due(tx, channel.name, ~col(Delivery.for_digest), limit=BATCH)
        return draft_batch(tx, channel, due)


def _take(channel: Channel[Any], batch: list[Outgoing], tx: Transaction) -> list[Outgoing]:
    """Lease a batch. What cannot go is dealt with at once, and the rest is sealed and given."""
    # A secret must not be minted for an address that its player has just given up.
    same = {each.delivery.id: each for each in batch if _is_unchanged(tx, each.player)}
    taken = []
    for delivery, row in queue.lease(tx, channel.name, [it.delivery for it in same.values()]):
        each = same[delivery.id]
        with queue.isolated(tx, delivery):
            if each.trouble:
                queue.put_off(tx, delivery, row, each.trouble)
            elif each.draft is None:
                queue.settle(tx, delivery, row, "dropped")
            else:
                for part, its_row in queue.parts_of(tx, delivery) if each.stale_parts else ():
                    if part.id in each.stale_parts:
                        queue.settle(tx, part, its_row, "dropped")
                channel.seal(tx, each.draft)
                tx.session.flush()
                taken.append(each)
    return taken


def _is_unchanged(tx: Transaction, player: Player) -> bool:
    now = tx.get(Player, id=player.id)
    return now is not None and vars(now) == vars(player)


def _wait_out(
    channel: Channel[Any], batch: list[Outgoing], trouble: Unreachable, tx: Transaction
) -> None:
    _take(channel, [each for each in batch if not each.draft], tx)
    queue.put_off_all(tx, channel.name, trouble)


class _Leases:
    """A leased batch. Beside the sending, one thread records what went and renews the rest."""

    def __init__(self, host: Host, channel: Channel[Any], batch: list[Outgoing]) -> None:
        self._host, self._channel = host, channel
        self._open = {each.delivery.id: each for each in batch}
        self._tried: dict[int, Undelivered | None] = {}
        self._outage: Unreachable | None = None
        self._done = threading.Event()

    def send_until(self, moment: float) -> bool:
        """Send the batch, or as much as there is time for. False if the channel went down."""
        batch, keeper = dict(self._open), threading.Thread(target=self._keep, daemon=True)
        keeper.start()
        try:
            for number, each in batch.items():
                self._tried[number] = trouble = self._attempt(each)
                self._outage = trouble if isinstance(trouble, Unreachable) else None
                if self._outage or time.monotonic() > moment:
                    break
        finally:
            self._done.set()
            keeper.join()
            self._finish()
        return self._outage is None

    def _finish(self) -> None:
        """Be patient with the database here, since what is not recorded goes twice."""
        for _ in range(RECORDING_TRIES - 1):
            with suppress(*FAILURES):
                return self._record(is_last=True)
            time.sleep(1)
        return self._record(is_last=True)

    def _attempt(self, each: Outgoing) -> Undelivered | None:
        try:
            self._channel.send(each.draft)
        except Undelivered as trouble:
            logger.warning("%s %d was not sent: %s", self._channel.name, each.delivery.id, trouble)
            return trouble
        except Exception as error:
            return fault(each.delivery, error)
        return None

    def _keep(self) -> None:
        while not self._done.wait(RECORD_EVERY):
            with suppress(*FAILURES):
                self._record(is_last=False)

    def _record(self, *, is_last: bool) -> None:
        tried = dict(self._tried)

        def write(tx: Transaction) -> None:
            for delivery, row in queue.held(tx, list(self._open)):
                if delivery.id in tried:
                    with queue.isolated(tx, delivery):
                        self._settle(tx, delivery, row, tried[delivery.id])
                elif is_last:  # It goes back to its place in the queue.
                    delivery.send_at = self._open[delivery.id].delivery.send_at
                else:
                    delivery.send_at = tx.now + queue.LEASE
            if is_last and self._outage:
                queue.put_off_all(tx, self._channel.name, self._outage)

        if self._open or self._outage:
            self._host.write_with_retry(write)
        self._open = {number: each for number, each in self._open.items() if number not in tried}

    def _settle(
        self, tx: Transaction, delivery: Delivery, row: StoredNotice, trouble: Undelivered | None
    ) -> None:
        draft = self._open[delivery.id].draft
        if trouble is None:
            queue.settle(tx, delivery, row, "sent")
            self._channel.accepted(tx, draft)
        elif isinstance(trouble, Rejected):
            queue.settle(tx, delivery, row, "failed", str(trouble))
            self._channel.rejected(tx, draft, str(trouble))
        else:
            queue.put_off(tx, delivery, row, trouble)
