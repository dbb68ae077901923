"""Leases, retries and rate limits, which a step of the system clock would draw out."""

import sqlalchemy as sa
from sqlmodel import col

from ..delivery import pauses
from ..delivery.queue import LEASE
from ..host import Transaction
from ..store.tables import Delivery, Game, Hook, Pause, RateCounter, Seat, Talk


def bring_forward(tx: Transaction, seconds: float) -> None:
    """The clock fell back by so much, and no wait is to last longer for it."""
    bot_at, send_at = col(Game.bot_at), col(Delivery.send_at)
    tx.update_all(Game, bot_at > tx.now, bot_at=bot_at - seconds)
    # A lease that was taken since the step must hold, or its mail would go twice.
    is_far = send_at > tx.now + LEASE
    tx.update_all(Delivery, Delivery.status == "queued", is_far, send_at=send_at - seconds)
    tx.update_all(Hook, Hook.wait_until > tx.now, wait_until=col(Hook.wait_until) - seconds)
    tx.update_all(RateCounter, resets_at=col(RateCounter.resets_at) - seconds)
    # Or new remarks would seem older than those that a mail has already brought.
    tx.update_all(Talk, col(Talk.said_at) > tx.now, said_at=tx.now)
    tx.update_all(Seat, col(Seat.heard_at) > tx.now, heard_at=tx.now)


def pass_over(tx: Transaction, seconds: float) -> None:
    """The last so many seconds were a step forward or a break, and age no trouble with the mail.

    Or a mail would wait for an hour, or be given up and its clock started, after two tries.
    """

    def later(column: float | None) -> sa.ColumnElement[float]:
        moved = col(column) + seconds
        return sa.case((moved > tx.now, tx.now), else_=moved)

    is_failing = Delivery.status == "queued", col(Delivery.failing_at).is_not(None)
    moments = "failing_at", "deferred_at", "singled_out_at"
    tx.update_all(Delivery, *is_failing, **{it: later(getattr(Delivery, it)) for it in moments})
    # A sender may have met the step first, and put these off for long.
    is_far = col(Delivery.send_at) > tx.now + LEASE
    tx.update_all(Delivery, *is_failing, is_far, Delivery.returns == 0, send_at=tx.now)
    tx.update_all(Hook, col(Hook.failing_at).is_not(None), failing_at=later(Hook.failing_at))
    tx.update_all(Pause, since=later(Pause.since))
    pauses.cut_short(tx)
