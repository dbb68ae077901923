"""The schema. A change here needs a migration. Moments are UTC seconds since 1970.

Whatever can name a person lives outside `game_event`, and goes when its player is deleted.
"""

from typing import Any

from sqlalchemy import JSON, Double, Index, text
from sqlmodel import Field, SQLModel

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

_SET_ASIDE = text("fault IS NOT NULL")


def _moment(**options: Any) -> Any:
    return Field(sa_type=Double, **options)


def _player(ondelete: Any = "CASCADE", **options: Any) -> Any:
    return Field(foreign_key="player.id", ondelete=ondelete, index=True, **options)


class Player(SQLModel, table=True):
    """An account. One whose `email` is not `confirmed` is a guest who has yet to answer."""

    __table_args__ = (Index("ix_player_guests", "confirmed", "created_at"),)

    id: int = Field(primary_key=True)
    name: str
    name_key: str = Field(unique=True)
    email: str | None = Field(default=None, unique=True)
    confirmed: bool = False
    pending_email: str | None = None
    """An address that the player gave and has not confirmed. It is nobody's until then."""
    invited: bool = False
    """Whether a guest has had their one invitation."""
    bounce: str | None = None
    """Why mail to `email` failed for good."""
    autokeep: bool = False
    mail: str = "each"
    timezone: str = "UTC"
    quiet: str = "off"
    vacation_until: float = _moment(default=0)
    vacation_year: int = 0
    vacation_used: float = _moment(default=0)
    created_at: float = _moment()


class Alias(SQLModel, table=True):
    """Another confirmed address that a player's replies may come from."""

    player_id: int = _player(primary_key=True)
    address: str = Field(primary_key=True)


class Token(SQLModel, table=True):
    """The hash of a secret that proves who someone is, for one purpose."""

    digest: str = Field(primary_key=True)
    player_id: int = _player()
    purpose: str
    game_id: str | None = None
    address: str | None = None
    created_at: float = _moment()
    expires_at: float | None = _moment(default=None, index=True)


class Game(SQLModel, table=True):
    """A game's options and clock, and a summary that is derived from its log."""

    # With every game in this index, SQLite would walk it to find the one that is due.
    __table_args__ = (
        Index("ix_game_fault", "fault", sqlite_where=_SET_ASIDE, postgresql_where=_SET_ASIDE),
    )

    id: str = Field(primary_key=True)
    created_at: float = _moment()
    turn_time: int
    on_timeout: str
    advice: bool
    public: bool = Field(index=True)
    rematch_id: str | None = None

    version: int = 0
    link: str = ""
    status: str = Field(default="waiting", index=True)
    turn: int = 0
    to_move: int | None = None
    scores: list[int] = Field(default_factory=list, sa_type=JSON)
    winners: list[int] = Field(default_factory=list, sa_type=JSON)

    clock_runs: bool = False
    """Until the player has been told, `deadline` is only a forecast."""
    deadline: float | None = _moment(default=None)
    keep_by: float | None = _moment(default=None)
    reminders: int = 0
    remind_at: float | None = _moment(default=None, index=True)
    """When the next reminder is due; in a waiting game, the next reminder or expiry."""
    timeout_at: float | None = _moment(default=None, index=True)
    bot_at: float | None = _moment(default=None, index=True)
    """When a bot should pick this turn up. One that does so moves it on, as a lease."""
    fault: str | None = None
    """Why the log could not be read. Such a game is set aside."""


class Seat(SQLModel, table=True):
    """Who sits at one number of a game. Seat 0 is the creator's."""

    game_id: str = Field(foreign_key="game.id", primary_key=True)
    number: int = Field(primary_key=True)
    name: str
    state: str
    """`open`, `invited`, `joined`, `declined` or `expired`."""
    player_id: int | None = _player("SET NULL", default=None)
    substitute_id: int | None = _player("SET NULL", default=None)
    """Who has been offered this seat as a substitute."""
    bot: str | None = None
    """The level of the bot that plays here: always, or for a player who is away or has left."""
    invited_at: float = _moment()
    reminded: bool = False
    missed: int = 0
    wants_cancel: bool = False
    plan: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    note: str = ""


class GameEvent(SQLModel, table=True):
    """The log. Triggers refuse every update and delete."""

    __tablename__ = "game_event"
    __table_args__ = ({"sqlite_with_rowid": False},)  # So that a game's events lie together.

    game_id: str = Field(foreign_key="game.id", primary_key=True)
    seq: int = Field(primary_key=True)
    time: str
    actor: str
    body: str
    link: str


class Talk(SQLModel, table=True):
    """One remark at a game's table."""

    id: int = Field(primary_key=True)
    game_id: str = Field(foreign_key="game.id", index=True)
    player_id: int = _player()
    said_at: float = _moment()
    text: str


class Mail(SQLModel, table=True):
    """The outbox, and afterwards the memory of what a reply would be about."""

    __table_args__ = (Index("ix_mail_due", "status", "send_at"),)

    id: int = Field(primary_key=True)
    secret: str = Field(unique=True)
    """Names this mail in its reply address and `Message-ID`."""
    kind: str
    player_id: int = _player()
    address: str
    game_id: str | None = Field(default=None, index=True)
    seat: int | None = None
    turn: int | None = None
    facts: dict[str, Any] = Field(sa_type=JSON)
    """What this kind of mail says besides the position."""
    digest: bool = False
    status: str = "queued"
    """`queued`, `bundled` into a digest that is queued, `sent`, `failed` or `dropped`."""
    created_at: float = _moment()
    send_at: float = _moment()
    """When to try next. A sender moves it on, as a lease."""
    attempts: int = 0
    failing_at: float | None = _moment(default=None)
    """When the first try failed."""
    deferred_at: float | None = _moment(default=None)
    """When the recipient's side first asked us to try later."""
    error: str | None = None
    used: bool = False
    """Whether a reply to this mail has played orders."""


class HandledMail(SQLModel, table=True):
    """A mail that came in and was dealt with, so that a second copy does nothing."""

    __tablename__ = "handled_mail"

    digest: str = Field(primary_key=True)
    handled_at: float = _moment(index=True)
    outcome: str


class IdempotentResponse(SQLModel, table=True):
    """The first answer to a request that had an `Idempotency-Key`, compressed."""

    __tablename__ = "idempotent_response"

    player_id: int = Field(foreign_key="player.id", ondelete="CASCADE", primary_key=True)
    key: str = Field(primary_key=True)
    request: str
    status: int = 0
    body: bytes = b""
    created_at: float = _moment(index=True)


class RateCounter(SQLModel, table=True):
    """How much of a rate limit someone has spent in its present window."""

    __tablename__ = "rate_counter"

    key: str = Field(primary_key=True)
    resets_at: float = _moment(index=True)
    spent: int


class Heartbeat(SQLModel, table=True):
    """The last moment at which the scheduler ran and the inbox was known to be empty."""

    id: int = Field(primary_key=True)
    at: float = _moment()
