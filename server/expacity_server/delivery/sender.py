"""Sending what is due, a batch at a time. Any number of processes may do so at once.

A batch costs two write transactions: one leases it and stores its secrets, and one settles it. A
delivery is settled only after its channel has taken it, so a crash in between sends it again.
"""

import logging
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import Any

from sqlmodel import col, true

from ..channel import Channel
from ..host import Host, Transaction
from ..store.tables import Delivery, Player
from . import pauses, queue, retries
from .batches import Outgoing, draft_batch
from .leases import Leases

BATCH = 20
BURST_SECONDS = 2
"""How long one connection is kept busy before the worker gets a chance to stop."""
FRESH_SECONDS = 10
"""What is left of a batch after so long is drafted anew, since its games have moved on."""
OVERDUE_SECONDS = 1
"""An awaited message that its sender has not come to by then gets a connection of its own."""
OVERDUE_NEWS_SECONDS = 10

logger = logging.getLogger(__name__)


def send_due(host: Host, kind: type[Channel[Any]]) -> bool:
    """Send a burst of what is due in one channel. True if there may be more."""
    stop = time.monotonic() + BURST_SECONDS
    with closing(kind(host.settings)) as channel:
        while batch := _next_batch(host, channel):
            if not _send(host, channel, batch):
                return False
            if time.monotonic() > stop:
                return True
    return False


def send_overdue(host: Host, kind: type[Channel[Any]], *, news: bool = False) -> None:
    """Send one awaited message past `send_due`, which hangs or is busy.

    With `news`, send the latest piece of news, which is the least likely to be among what hangs.
    """
    with closing(kind(host.settings)) as channel:
        with host.read() as tx:
            if not queue.has_due(tx, channel.name):
                return
            if not news:
                due = _awaited(tx, channel.name, Delivery.send_at <= tx.now - OVERDUE_SECONDS)
            elif pauses.present(tx, channel.name):
                due = []
            else:
                is_late = Delivery.send_at <= tx.now - OVERDUE_NEWS_SECONDS
                untried = Delivery.attempts == 0, ~col(Delivery.for_digest)
                latest = col(Delivery.send_at).desc()
                due = queue.due(tx, channel.name, is_late, *untried, limit=1, first=latest)
            batch = draft_batch(tx, channel, due)
        if batch:
            _send(host, channel, batch)


def _send(host: Host, channel: Channel[Any], batch: list[Outgoing]) -> bool:
    """False if the channel is down."""
    fresh_until = time.monotonic() + FRESH_SECONDS
    taken = host.write_with_retry(partial(_take, channel, batch))
    return not taken or Leases(host, channel, taken).send_until(fresh_until)


def _awaited(tx: Transaction, channel: str, *conditions: Any) -> Sequence[queue.Due]:
    """One at a time, so that none is leased behind one that hangs.

    Its first try does not wait for a pause to end, since the trouble may be over.
    """
    if (pause := pauses.present(tx, channel)) and pauses.holds(tx, pause):
        conditions += Delivery.attempts == 0, Delivery.send_at > pause.tried_at
    is_awaited = col(Delivery.awaited) == true()
    return queue.due(tx, channel, is_awaited, *conditions, limit=1, first=Delivery.attempts)


def _news(tx: Transaction, channel: str, *conditions: Any) -> Sequence[queue.Due]:
    """After a pause, those go first that cannot have caused it."""
    if (pause := pauses.present(tx, channel)) and pauses.holds(tx, pause):
        return []
    is_news, first = ~col(Delivery.awaited), Delivery.attempts if pause else None
    return queue.due(tx, channel, is_news, *conditions, limit=BATCH, first=first)


def _next_batch(host: Host, channel: Channel[Any]) -> list[Outgoing]:
    with host.read() as tx:
        if not queue.has_due(tx, channel.name):
            return []
        due = _awaited(tx, channel.name) or _news(tx, channel.name)
        readers = {row.player_id for delivery, row in due if delivery.for_digest}
        if not readers:
            return draft_batch(tx, channel, due)
    with host.write() as tx:
        for player_id in sorted(readers):
            queue.bundle(tx, channel.name, player_id)
    with host.read() as tx:
        return draft_batch(tx, channel, _news(tx, channel.name, ~col(Delivery.for_digest)))


def _take(channel: Channel[Any], batch: list[Outgoing], tx: Transaction) -> list[Outgoing]:
    """Lease a batch. What cannot go is dealt with at once, and the rest is sealed and given."""
    # A secret must not be minted for an address that its player has just given up.
    same = {each.delivery.id: each for each in batch if _is_unchanged(tx, each.player)}
    taken = []
    for delivery, row in queue.lease(tx, channel.name, [it.delivery for it in same.values()]):
        each = same[delivery.id]
        with queue.isolated(tx, delivery):
            _leave_out_parts(tx, delivery, each)
            if each.trouble:
                retries.put_off(tx, delivery, row, each.trouble)
            elif each.held_until:
                delivery.send_at = each.held_until
            elif each.draft is None:
                queue.settle(tx, delivery, row, "dropped")
            else:
                channel.seal(tx, each.draft)
                tx.session.flush()
                taken.append(each)
    return taken


def _leave_out_parts(tx: Transaction, digest: Delivery, each: Outgoing) -> None:
    for part, row in queue.parts_of(tx, digest) if each.stale_parts or each.damaged_parts else ():
        if part.id in each.stale_parts:
            queue.settle(tx, part, row, "dropped")
        elif part.id in each.damaged_parts:
            queue.unbundle(part)


def _is_unchanged(tx: Transaction, player: Player) -> bool:
    now = tx.get(Player, id=player.id)
    return now is not None and vars(now) == vars(player)
