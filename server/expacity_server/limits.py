"""Rate limits. They are counted in the database, so they hold across processes and machines."""

import hashlib
import math
from functools import cache
from typing import NamedTuple

import sqlalchemy as sa

from .host import Transaction
from .refusals import TooFast
from .store.rows import table_of, upsert
from .store.tables import RateCounter
from .times import DAY, HOUR, MINUTE, write_duration


class Rate(NamedTuple):
    """So many of something in each window of so many seconds."""

    what: str
    most: int
    seconds: int


SIGN_UPS = Rate("sign-ups", 20, HOUR)
SIGN_IN_REQUESTS = Rate("sign-in requests", 30, HOUR)
ACCOUNT_MAILS = Rate("mails to one address", 5, HOUR)
NEW_GAMES = Rate("new games", 100, DAY)
INVITATIONS = Rate("invitations", 60, DAY)
ORDERS = Rate("messages of orders", 1200, MINUTE)
HINTS = Rate("hints", 120, MINUTE)
REMARKS = Rate("remarks", 60, HOUR)


def spend(tx: Transaction, rate: Rate, who: object) -> None:
    """Count one more for `who`. Raises `TooFast` past the limit."""
    if tx.settings.rate_limits == "on" and (wait := count(tx, rate, who)):
        raise TooFast(
            "too-fast",
            f"the limit is {rate.most} {rate.what} in {write_duration(rate.seconds)};"
            f" try again in {wait} seconds",
            retry_after=wait,
        )


def count(tx: Transaction, rate: Rate, who: object) -> int:
    """Count one more, even with limits off. Gives the seconds to wait, or 0 within the limit."""
    key = hashlib.sha256(f"{rate.what} {who}".encode()).hexdigest()[:32]
    values = {"key": key, "now": tx.now, "resets_at": tx.now + rate.seconds, "spent": 1}
    [(spent, resets_at)] = tx.run(_counting(tx.connection.dialect.name), values)
    return math.ceil(resets_at - tx.now) if spent > rate.most else 0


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
