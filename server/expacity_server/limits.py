"""Rate limits. Use cases count them, in the database, so they hold at every door and process."""

import hashlib
import math
from functools import cache, partial
from typing import NamedTuple

import sqlalchemy as sa

from expacity_engine.phrase import Phrase, Setting

from .host import Transaction
from .refusals import TooFast
from .store.rows import table_of, upsert
from .store.tables import RateCounter
from .times import DAY, HOUR, MINUTE, roughly, write_duration


class Rate(NamedTuple):
    """So many of something in each window of so many seconds."""

    what: Phrase
    most: int
    seconds: int
    counts_refused: bool = False
    """Whether a try counts even if it is refused, since it is the trying that costs."""
    is_always_on: bool = False


class Allowance(NamedTuple):
    """How many more a rate allows in its present window. It is negative past the limit."""

    left: int
    resets_at: float


SIGN_UPS = Rate(Phrase("sign-ups"), 20, HOUR, counts_refused=True)
SIGN_IN_REQUESTS = Rate(Phrase("sign-in requests"), 30, HOUR, counts_refused=True)
ACCOUNT_MAILS = Rate(Phrase("mails to one address"), 5, HOUR)
SIGN_IN_CODES = Rate(Phrase("sign-in codes"), 5, HOUR)
"""A code outlasts this window, so whoever is sent no more has some that work."""
UNASKED_CODES = Rate(Phrase("sign-in codes to the owner of a claimed address"), 5, HOUR)
CONFIRMATIONS = Rate(Phrase("codes that confirm an address"), 10, DAY)
SHARED_CONFIRMATIONS = Rate(Phrase("shared codes that confirm an address"), 1, HOUR)
ADDRESS_CHANGES = Rate(Phrase("changes of address"), 10, DAY)
NEW_GAMES = Rate(Phrase("new games"), 100, DAY)
INVITATIONS = Rate(Phrase("invitations"), 60, DAY)
NEW_LEAGUES = Rate(Phrase("new leagues"), 10, DAY)
LATER_INVITATIONS = Rate(Phrase("changes to the players of leagues"), 200, DAY)
HOOK_CHANGES = Rate(Phrase("new hooks and trial posts"), 30, HOUR)
GUEST_INVITATIONS = Rate(
    Phrase("invitations to an address that has not answered"), 5, 30 * DAY, is_always_on=True
)
ORDERS = Rate(Phrase("messages of orders"), 1200, MINUTE, counts_refused=True)
HINTS = Rate(Phrase("hints"), 120, MINUTE, counts_refused=True)
REVIEWS = Rate(Phrase("new reviews"), 20, HOUR)
REMARKS = Rate(Phrase("remarks"), 60, HOUR)


def spend(tx: Transaction, rate: Rate, who: object) -> None:
    """Count one more for `who`. Raises `TooFast` past the limit."""
    if wait := overrun(tx, rate, who):
        why = Phrase(
            "the limit is {most} {what} in {window}; try again in {wait}",
            most=rate.most,
            what=rate.what,
            window=Setting(write_duration(rate.seconds)),
            wait=roughly(wait),
        )
        raise TooFast("too-fast", why, retry_after=wait)
    if rate.counts_refused:
        tx.lasting.append(partial(overrun, tx, rate, who))


def overrun(tx: Transaction, rate: Rate, who: object) -> int:
    """Count one more. Gives the seconds to wait if that passes the limit, or else 0."""
    left, resets_at = count(tx, rate, who)
    return math.ceil(resets_at - tx.now) if left < 0 else 0


def count(tx: Transaction, rate: Rate, who: object) -> Allowance:
    """Count one more."""
    if tx.settings.rate_limits == "off" and not rate.is_always_on:
        return Allowance(rate.most, tx.now)
    key = hashlib.sha256(f"{rate.what.template} {who}".encode()).hexdigest()[:32]
    values = {"key": key, "now": tx.now, "resets_at": tx.now + rate.seconds, "spent": 1}
    [(spent, resets_at)] = tx.run(_counting(tx.connection.dialect.name), values)
    return Allowance(rate.most - spent, resets_at)


@cache
def _counting(dialect: str) -> sa.Executable:
    insert, old = upsert(RateCounter, dialect), table_of(RateCounter).c
    is_over = old.resets_at <= sa.bindparam("now")
    return insert.on_conflict_do_update(
        index_elements=[old.key],
        set_={
            "spent": sa.case((is_over, 1), else_=old.spent + 1),
            "resets_at": sa.case((is_over, insert.excluded.resets_at), else_=old.resets_at),
        },
    ).returning(old.spent, old.resets_at)
