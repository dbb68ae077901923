"""Deleting rows that have served their purpose. Games and their logs stay for ever."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa
from sqlmodel import SQLModel, col, select

from ..accounts import privacy
from ..host import Host, Transaction
from ..store.rows import table_of, unindexed
from ..store.tables import (
    Delivery,
    Game,
    HandledMail,
    IdempotentResponse,
    League,
    Member,
    Player,
    RateCounter,
    Review,
    SealedAnswer,
    Seat,
    StoredNotice,
    Token,
)
from ..times import DAY, MINUTE

EVERY = 10 * MINUTE
BATCH = 200
"""Rows to a transaction, so that no player waits long for the write lock."""

KEEP_ANSWERS = 2 * DAY
KEEP_MAIL = 90 * DAY
KEEP_REVIEWS = 365 * DAY
KEEP_GUESTS = 180 * DAY
"""A guest's row holds the mark of an address that bounces, and what became of their seats."""


class Spent(NamedTuple):
    """The rows of one table that can go. An index leads to them."""

    model: type[SQLModel]
    condition: sa.ColumnElement[bool]

    def keys(self) -> sa.Select[tuple[object, ...]]:
        return sa.select(*table_of(self.model).primary_key).where(self.condition).limit(BATCH)


def spent(now: float) -> list[Spent]:
    goes_on = unindexed(Game.status).in_(("waiting", "running"))
    is_answerable = select(Game).where(Game.id == StoredNotice.game_id, goes_on).exists()
    is_recent = col(Delivery.status).in_(("queued", "bundled")) | (
        col(Delivery.send_at) >= now - KEEP_MAIL
    )
    has_league = select(League).where(
        League.id == StoredNotice.league_id, League.status == "running"
    )
    old_notice = sa.and_(
        col(StoredNotice.created_at) < now - KEEP_MAIL,
        ~select(Delivery).where(Delivery.notice_id == StoredNotice.id, is_recent).exists(),
        ~is_answerable,
        ~has_league.exists(),
    )
    seats = select(Seat).join(Game).where(goes_on | (col(Seat.state) == "joined"))
    is_wanted = (col(League.status) == "waiting") | (col(Member.state) == "joined")
    silent_guest = sa.and_(
        col(Player.confirmed) == sa.false(),
        col(Player.created_at) < now - KEEP_GUESTS,
        col(Player.email).is_not(None),
        col(Player.mail) != "off",  # One who asked for no more mail must be remembered.
        ~seats.where(Seat.player_id == Player.id).exists(),
        ~seats.where(Seat.substitute_id == Player.id).exists(),
        ~select(Member).join(League).where(Member.player_id == Player.id, is_wanted).exists(),
    )
    # An expired link to a game still says whom to mail a new one.
    is_renewable = (col(Token.purpose) == "game") & (col(Token.expires_at) >= now - KEEP_MAIL)
    return [
        Spent(IdempotentResponse, col(IdempotentResponse.created_at) < now - KEEP_ANSWERS),
        Spent(SealedAnswer, col(SealedAnswer.created_at) < now - KEEP_ANSWERS),
        Spent(RateCounter, col(RateCounter.resets_at) < now),
        Spent(Token, (col(Token.expires_at) < now) & ~is_renewable),
        Spent(HandledMail, col(HandledMail.handled_at) < now - KEEP_MAIL),
        Spent(Review, col(Review.asked_at) < now - KEEP_REVIEWS),
        Spent(StoredNotice, old_notice),
        Spent(Player, silent_guest),
    ]


def prune_some(host: Host) -> bool:
    """Delete one batch from each table. False when there is no more to delete."""
    is_more = False
    for rows in spent(host.clock()):
        with host.read() as tx:  # The search takes no write lock.
            keys = [tuple(key) for key in tx.connection.execute(rows.keys())]
        if keys:
            with host.write() as tx:
                is_more |= _delete(tx, rows, keys) >= BATCH
    return is_more


def _delete(tx: Transaction, rows: Spent, keys: Sequence[tuple[object, ...]]) -> int:
    """The condition is asked again, since a row may have come back into use."""
    columns = table_of(rows.model).primary_key.columns
    chosen = (column.in_({key[place] for key in keys}) for place, column in enumerate(columns))
    if rows.model is not Player:
        return tx.delete(rows.model, *chosen, rows.condition)
    guests = tx.select(Player, *chosen, rows.condition, claim=True)
    for guest in guests:
        privacy.erase(tx, guest)
    return len(guests)
