"""Sending a leased batch, and recording what became of it."""

import logging
import threading
import time
from contextlib import suppress
from typing import Any

from ..channel import Channel, Postponed, Refused, Rejected, Undelivered, Unreachable
from ..host import Host, Transaction
from ..store.database import FAILURES
from ..store.tables import Delivery, StoredNotice
from . import pauses, queue, retries
from .batches import Outgoing, fault

RECORD_EVERY = 1
"""Seconds between the records of a slow batch. A crash repeats no more than went since the last."""
RECORDING_TRIES = 30
REFUSALS_TO_PAUSE = 3
"""So many in a batch of which nothing goes, and the trouble is taken for the whole channel's."""

logger = logging.getLogger(__name__)


class Leases:
    """A leased batch. Beside the sending, one thread records what went and renews the rest."""

    def __init__(self, host: Host, channel: Channel[Any], batch: list[Outgoing]) -> None:
        self._host, self._channel = host, channel
        self._open = {each.delivery.id: each for each in batch}
        self._tried: dict[int, Undelivered | None] = {}
        self._outage: Undelivered | None = None
        self._done = threading.Event()

    def send_until(self, moment: float) -> bool:
        """Send the batch, or as much as there is time for. False if the channel went down."""
        batch, keeper = dict(self._open), threading.Thread(target=self._keep, daemon=True)
        keeper.start()
        try:
            self._outage = self._send(batch, moment)
        finally:
            self._done.set()
            keeper.join()
            self._finish()
        return self._outage is None

    def _send(self, batch: dict[int, Outgoing], moment: float) -> Undelivered | None:
        """Gives the trouble for which the whole queue must pause, if there is any."""
        refusals = []
        for number, each in batch.items():
            trouble = self._attempt(each)
            if isinstance(trouble, Unreachable):
                return trouble
            self._tried[number] = trouble
            if isinstance(trouble, Refused) and not each.delivery.singled_out_at:
                refusals.append(trouble)
            if time.monotonic() > moment:
                break
        is_shut = len(refusals) >= REFUSALS_TO_PAUSE and all(self._tried.values())
        return refusals[-1] if is_shut else None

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
            if str(trouble):
                said = "%s %d was not sent: %s"
                logger.warning(said, self._channel.name, each.delivery.id, trouble)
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
                if delivery.attempts != self._open[delivery.id].delivery.attempts:
                    continue  # It has come back already.
                if delivery.id in tried:
                    with queue.isolated(tx, delivery):
                        self._settle(tx, delivery, row, tried[delivery.id])
                elif is_last:  # It goes back to its place in the queue.
                    delivery.send_at = self._open[delivery.id].delivery.send_at
                else:
                    delivery.send_at = tx.now + queue.LEASE
            if is_last and self._outage:
                pauses.begin(tx, self._channel.name, str(self._outage))
            elif None in tried.values():
                pauses.end(tx, self._channel.name)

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
            self._channel.rejected(tx, draft, str(trouble))
            queue.settle(tx, delivery, row, "failed", str(trouble))
        elif isinstance(trouble, Postponed):
            self._channel.postponed(tx, draft)
            retries.postpone(tx, delivery, row, trouble)
        else:
            retries.put_off(tx, delivery, row, trouble)
