"""`expacity admin outbox`: what has not gone out, and why."""

from collections.abc import Iterator, Mapping, Sequence

from sqlmodel import col, select

from expacity_engine.phrase import ENGLISH

from ..host import Transaction
from ..mail.wording import kind_of
from ..notices.kinds import Notice
from ..notices.posting import MAIL
from ..people.players import why_marked
from ..store.tables import Delivery, Pause, Player, StoredNotice
from ..times import DAY, MINUTE, stamp
from . import marks

OVERDUE_AFTER = MINUTE
FAILURES_SHOWN = 7 * DAY
MAX_LISTED = 50


def report(tx: Transaction) -> Iterator[str]:
    """What is in trouble, oldest first, and then the totals. No line holds a secret."""
    paused = {pause.channel: pause for pause in tx.select(Pause)}
    for pause in paused.values():
        yield f"No {pause.channel} has gone out since {stamp(pause.since)}"
        yield f"    the next try is at {stamp(pause.until)}, after: {pause.error}"
    every = select(Delivery, StoredNotice).join(StoredNotice).order_by(col(Delivery.id))
    queued = tx.session.exec(every.where(Delivery.status == "queued")).all()
    stuck = [(it, row, why) for it, row in queued if (why := _why_stuck(tx, it, paused))]
    is_recent = Delivery.send_at > tx.now - FAILURES_SHOWN, ~col(Delivery.for_digest)
    failed = tx.session.exec(every.where(Delivery.status == "failed", *is_recent)).all()
    returned = tx.session.exec(
        every.where(Delivery.status == "sent", Delivery.returns > 0, *is_recent)
    ).all()
    marked = marks.marked(tx)
    yield from _listed([(_name(it, row), why) for it, row, why in stuck])
    yield from _listed([(_name(it, row), f"failed: {it.error}") for it, row in failed])
    yield from _listed([(_name(it, row), f"sent again, after {it.error}") for it, row in returned])
    yield from _listed([_mark(player) for player in marked])
    if marked:
        yield "Once an address works again, run 'expacity admin unmark' with it."
    yield (
        f"Stuck: {len(stuck)}. Waiting for their time: {len(queued) - len(stuck)}."
        f" Failed in the last {FAILURES_SHOWN // DAY} days: {len(failed)}."
        f" Marked addresses: {len(marked)}."
    )


def _listed(entries: Sequence[tuple[str, str]]) -> Iterator[str]:
    for what, why in entries[:MAX_LISTED]:
        yield from (what, f"    {why}")
    if len(entries) > MAX_LISTED:
        yield f"... and {len(entries) - MAX_LISTED} more"


def _name(delivery: Delivery, row: StoredNotice) -> str:
    what = f"post to {delivery.channel}"
    if delivery.channel == MAIL:
        what = f"{kind_of(Notice.of(row)).name} to"
    game = f" in {row.game_id}" if row.game_id else ""
    return f"{stamp(row.created_at)} {what} {delivery.address}{game}"


def _mark(player: Player) -> tuple[str, str]:
    who = f"{player.name} <{player.email}> gets no news, and their clocks run"
    return who, f"marked: {why_marked(player, ENGLISH)}"


def _why_stuck(tx: Transaction, delivery: Delivery, paused: Mapping[str, Pause]) -> str | None:
    pause = paused.get(delivery.channel)
    next_try = max(delivery.send_at, pause.until if pause else 0)
    if next_try < tx.now - OVERDUE_AFTER:
        last = f" Its last try: {delivery.error}" if delivery.error else ""
        return f"overdue; is 'expacity serve' or 'expacity worker' running?{last}"
    if delivery.error:
        return f"try {delivery.attempts + 1} is at {stamp(next_try)}, after: {delivery.error}"
    return "waits for the trouble above to end" if pause and delivery.send_at <= tx.now else None
