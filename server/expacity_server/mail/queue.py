"""A row's way through the outbox: leased, then settled or put off."""

from contextlib import suppress
from typing import Literal, get_args

from sqlmodel import col

from ..games import clocks
from ..games.match import Match
from ..host import Transaction
from ..outbox import News
from ..people.calendar import Calendar
from ..people.tokens import new_secret
from ..store.log import DamagedLog
from ..store.tables import Mail, Player
from ..times import DAY, HOUR, MINUTE
from .relay import Deferred, Outage, Undelivered

LEASE = 12
"""Seconds for which other senders leave a mail alone. Its own sender keeps renewing them."""
LONGEST_OUTAGE_PAUSE = 32
LONGEST_FAULT_PAUSE = MINUTE
LONGEST_DEFERRAL_PAUSE = HOUR
DEFERRAL_LIMIT = DAY
"""How long a mailbox that keeps saying "later" can hold up a turn's clock."""
GIVE_UP_AFTER = 5 * DAY
"""Never while our own relay is down, or a clock would start for a player whom nobody told."""

_BATCH = 500


def due(tx: Transaction, *conditions: object, limit: int | None = 1) -> list[Mail]:
    """The mails that have waited longest. A writer locks them, and skips those that are locked."""
    is_due = col(Mail.status) == "queued", col(Mail.send_at) <= tx.now
    order = [Mail.send_at, Mail.id]
    return tx.select(Mail, *is_due, *conditions, order_by=order, limit=limit, claim=tx.writing)


def lease(tx: Transaction) -> Mail | None:
    """Take the next mail to send."""
    for mail in due(tx, ~col(Mail.digest)):
        tx.update(mail, send_at=tx.now + LEASE)
        return mail
    return None


def renew(tx: Transaction, mail_id: int, attempts: int) -> None:
    """Keep a lease, unless the attempt that it was taken for is over."""
    same = col(Mail.id) == mail_id, col(Mail.attempts) == attempts
    tx.update_all(Mail, *same, col(Mail.status) == "queued", send_at=tx.now + LEASE)


def bundle(tx: Transaction, player_id: int) -> None:
    """Make one `digest` mail of all that is due for a player's digest."""
    player = tx.get(Player, id=player_id, lock=True)
    parts = due(tx, col(Mail.digest), col(Mail.player_id) == player_id, limit=None)
    if player and parts:
        for part in parts:
            tx.update(part, status="bundled")
        tx.insert(
            Mail,
            secret=new_secret(),
            kind="digest",
            player_id=player_id,
            address=parts[0].address,
            facts={"parts": [part.id for part in parts]},
            created_at=tx.now,
            send_at=parts[0].send_at,
        )


def parts_of(tx: Transaction, mail: Mail) -> list[Mail]:
    """The rows that a mail speaks for: its own, or those that a digest still holds."""
    if mail.kind != "digest":
        return [mail]
    held = col(Mail.id).in_(mail.facts["parts"]), col(Mail.status) == "bundled"
    return tx.select(Mail, *held, order_by=[Mail.id])


def is_news(mail: Mail) -> bool:
    return mail.kind in (*get_args(News), "digest")


def is_stale(tx: Transaction, mail: Mail, player: Player) -> bool:
    """Whether a mail has lost its point while it waited."""
    if mail.kind == "confirm":
        return mail.address != player.pending_email
    if is_news(mail) and (player.mail == "off" or player.bounce):
        return True
    if mail.kind == "notice" or not is_news(mail):
        return False
    match = Match.load(tx, str(mail.game_id))
    if "substitute_for" in mail.facts:
        offered: int = mail.facts["substitute_for"]
        return match.seats[offered].substitute_id != player.id
    if mail.kind == "invitation" or mail.facts.get("invitation"):
        seat = match.seat_of(player)
        return not (match.table.status == "waiting" and seat and seat.state == "invited")
    if mail.kind in ("turn", "reminder"):
        return not clocks.is_about_present_turn(match, mail)
    return match.seat_of(player) is None


def settle(
    tx: Transaction,
    mail: Mail,
    status: Literal["sent", "failed", "dropped"],
    error: str | None = None,
) -> None:
    """Be done with a mail. Whichever way it went, no clock waits for it any longer."""
    for row in {row.id: row for row in [*parts_of(tx, mail), mail]}.values():
        _start_clock(tx, row)
        tx.update(row, status=status, error=error, address=mail.address, send_at=tx.now)


def reject(tx: Transaction, mail: Mail, reason: str) -> None:
    """The recipient's side refuses for good, so the address is marked."""
    settle(tx, mail, "failed", reason)
    on_file = col(Player.id) == mail.player_id, col(Player.email) == mail.address
    tx.update_all(Player, *on_file, bounce=reason)


def put_off(tx: Transaction, mail: Mail, trouble: Undelivered) -> None:
    """Try again later, each time twice as much later; after days of that, give up."""
    failing_at = mail.failing_at or tx.now
    since = (mail.deferred_at or tx.now) if isinstance(trouble, Deferred) else failing_at
    if tx.now - since >= GIVE_UP_AFTER and not isinstance(trouble, Outage):
        settle(tx, mail, "failed", f"given up: {trouble}")
        return
    send_at, deferred_at = _next_try(tx, mail, trouble), mail.deferred_at
    if isinstance(trouble, Deferred):
        deferred_at = deferred_at or tx.now
        if tx.now < deferred_at + DEFERRAL_LIMIT:
            send_at = min(send_at, deferred_at + DEFERRAL_LIMIT)
        else:
            for part in parts_of(tx, mail):
                _start_clock(tx, part)
    tx.update(
        mail,
        send_at=send_at,
        attempts=mail.attempts + 1,
        error=str(trouble),
        failing_at=failing_at,
        deferred_at=deferred_at,
    )


def put_off_all(tx: Transaction, trouble: Outage) -> None:
    """Spare the other mails that are due a try of their own at a relay that is down."""
    for mail in due(tx, ~col(Mail.digest), limit=_BATCH):
        put_off(tx, mail, trouble)


def _next_try(tx: Transaction, mail: Mail, trouble: Undelivered) -> float:
    if isinstance(trouble, Outage):
        # On a common beat, so that one try at the relay serves the whole backlog.
        pause = min(2 << min(mail.attempts, 8), LONGEST_OUTAGE_PAUSE)
        moment = (tx.now // pause + 1) * pause
    elif isinstance(trouble, Deferred):
        moment = _doubled(tx.now, mail.deferred_at, LONGEST_DEFERRAL_PAUSE)
    else:
        moment = _doubled(tx.now, mail.failing_at, LONGEST_FAULT_PAUSE)
    player = tx.get(Player, id=mail.player_id)
    return Calendar.of(player).awake(moment) if player and is_news(mail) else moment


def _doubled(now: float, since: float | None, longest: float) -> float:
    """Wait as long again as the trouble has lasted."""
    return now + min(max(now - (since or now), 2), longest)


def _start_clock(tx: Transaction, mail: Mail) -> None:
    with suppress(DamagedLog):
        clocks.told(tx, mail)
