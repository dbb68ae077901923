"""The schema. A change here needs a migration. Moments are UTC seconds since 1970.

Whatever can name a person lives outside `game_event`, and goes when its player is deleted.
"""

from typing import Any, Literal

from sqlalchemy import JSON, Double, Index, String, text
from sqlmodel import Field, SQLModel
from typing_extensions import TypedDict

from expacity_engine.api_documents import HookKind, MemberState, SeatState
from expacity_engine.cards import HeightCap
from expacity_engine.places import Place
from expacity_engine.state import Status

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

MailSetting = Literal["each", "digest", "off"]
Loss = Literal[
    "declined", "left", "expired", "replaced", "left-out", "taken", "withdrawn", "handed-over"
]
DeliveryStatus = Literal["queued", "bundled", "sent", "failed", "dropped"]

_SET_ASIDE = text("fault IS NOT NULL")


def _moment(**options: Any) -> Any:
    return Field(sa_type=Double, **options)


def _parent(table: str, **options: Any) -> Any:
    return Field(foreign_key=f"{table}.id", ondelete="CASCADE", **options)


def _player(ondelete: Any = "CASCADE", **options: Any) -> Any:
    return Field(foreign_key="player.id", ondelete=ondelete, index=True, **options)


class Player(SQLModel, table=True):
    """An account. One whose `email` is not `confirmed` is a guest who has yet to answer."""

    # A newcomer must not get an erased player's id, and with it their rate limits.
    __table_args__ = (
        Index("ix_player_guests", "confirmed", "created_at"),
        {"sqlite_autoincrement": True},
    )

    id: int = Field(primary_key=True)
    name: str
    name_key: str = Field(unique=True)
    email: str | None = Field(default=None, unique=True)
    confirmed: bool = False
    pending_email: str | None = Field(default=None, index=True)
    """An address that the player gave and has not confirmed. It is nobody's until then."""
    bounce: str | None = None
    """What a mail server said when mail to `email` failed for good."""
    came_back: bool = False
    """Whether `bounce` is the status in a later report, or `?`, and not the relay's own answer."""
    autokeep: bool = False
    mail: MailSetting = Field(default="each", sa_type=String)
    receipts: bool = True
    """Whether a reply that plays a whole turn, with nothing to remark on, is answered."""
    program: bool = False
    """Whether it has declared that a program plays its games."""
    language: str | None = None
    """Without one, the server's. A guest has that of whoever last invited them."""
    timezone: str = "UTC"
    quiet: str = "off"
    vacation_until: float = _moment(default=0)
    vacation_year: int = 0
    vacation_used: float = _moment(default=0)
    discord: str | None = None
    slack: str | None = None
    """With `discord`, the id by which a room of that service can mention the player."""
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
    """The game that a link opens, or the league."""
    address: str | None = None
    page: str | None = None
    """The path to go on to, once a sign-in link is used."""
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
    finished_at: float | None = _moment(default=None)
    """When it ended or was cancelled."""
    league_id: str | None = Field(default=None, index=True)
    rated: bool = False
    rated_number: int | None = Field(default=None, index=True)
    """Its place among the games that have been rated, since ratings depend on their order."""

    version: int = 0
    link: str = ""
    status: str = Field(default="waiting", index=True)
    turn: int = 0
    to_move: int | None = None
    scores: list[int] = Field(default_factory=list, sa_type=JSON)
    winners: list[int] = Field(default_factory=list, sa_type=JSON)
    turn_since: float | None = _moment(default=None)
    """When the latest turn came."""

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


class StoredPlan(TypedDict):
    """Orders for one later turn. `least` is what each roof must score, if the plan is guarded."""

    orders: str
    turn: int
    least: dict[Place, int]


class Seat(SQLModel, table=True):
    """Who now sits at one number of a game. Seat 0 is the creator's, but in a league."""

    game_id: str = Field(foreign_key="game.id", primary_key=True)
    number: int = Field(primary_key=True)
    name: str
    state: SeatState = Field(sa_type=String)
    player_id: int | None = _player("SET NULL", default=None)
    substitute_id: int | None = _player("SET NULL", default=None)
    """Who has been offered this seat as a substitute."""
    by_organiser: bool = False
    """Whether that offer is the league's organiser's, and not the holder's own."""
    bot: str | None = None
    """The level of the bot that plays here: always, or for a player who is away or has left."""
    program: bool = False
    """Whether its holder was a declared program at any time that they held it."""
    invited_at: float = _moment()
    invited_as: str | None = None
    """How its invitee or substitute was named, as typed, until they join."""
    mailed: bool = False
    """Whether that invitation or offer was queued for them."""
    invite_secret: str | None = None
    """In the link that takes this seat. Its creator can ask for that again, so it is no hash."""
    reminded: bool = False
    missed: int = 0
    wants_cancel: bool = False
    plan: StoredPlan | None = Field(default=None, sa_type=JSON)
    lapsed_plan: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """As a stored phrase, why the last plan did not finish its turn. The next move clears it."""
    draft: str = ""
    """Orders that are tried on the page, and not yet played. Any move of the seat clears them."""
    note: str = ""
    muted: bool = False
    """Its player takes no news of this game, so their clock in it starts at once."""
    live: bool = False
    """Its player has just moved from the shell or the page, with only bots to answer."""
    heard_at: float = _moment(default=0)
    heard_id: int = 0
    """With `heard_at`, the last remark that a mail has brought to this seat's player."""

    began_by: int | None = Field(default=None, index=True)
    """The player who was dealt in here, and whose result it is. In a rated game the number
    outlasts their account, or the rivals' ratings could not be worked out again."""
    member: int | None = None
    """The same as a number of the game's league."""
    forfeited: bool = False
    """Whether anyone has resigned here, which puts the seat last."""
    turns_taken: int = 0
    seconds_taken: float = _moment(default=0)
    timeouts: int = 0
    """With the two before it, the pace of a league seat's present holder."""


class Tenure(SQLModel, table=True):
    """Who held a seat from which event to which. Number 0 began it."""

    game_id: str = Field(foreign_key="game.id", primary_key=True)
    seat: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    name: str
    player_id: int | None = _player("SET NULL", default=None)
    first_event: int
    last_event: int | None = None


class LostSeat(SQLModel, table=True):
    """Why someone who had or was offered a seat has none, for when they come back to the game."""

    __tablename__ = "lost_seat"

    game_id: str = Field(foreign_key="game.id", primary_key=True)
    player_id: int = _player(primary_key=True)
    why: Loss = Field(sa_type=String)


class League(SQLModel, table=True):
    """One season of a league, with the options of its games."""

    id: str = Field(primary_key=True)
    name: str
    organiser_id: int | None = _player("SET NULL", default=None)
    status: Status = Field(default="waiting", sa_type=String)
    season: int = 1
    previous_id: str | None = None
    next_id: str | None = None
    created_at: float = _moment()
    remind_at: float | None = _moment(default=None, index=True)
    """While it waits, when to look at its invitations next."""
    reminders: int = 0

    table_size: int
    turn_time: int
    on_timeout: str
    height_cap: HeightCap = Field(sa_type=String)
    public: bool
    rated: bool
    rules: dict[str, Any] = Field(sa_type=JSON)


class Member(SQLModel, table=True):
    """Someone who is invited to a season. In a later one, the lowest numbers play highest."""

    league_id: str = _parent("league", primary_key=True)
    number: int = Field(primary_key=True)
    player_id: int | None = _player("SET NULL", default=None)
    state: MemberState = Field(default="invited", sa_type=String)
    invited_as: str | None = None
    mailed: bool = False
    entropy: str | None = None
    division: int = 1


class Rating(SQLModel, table=True):
    """A player's skill after so many rated games. It is derived from the finished games."""

    player_id: int = Field(primary_key=True)
    """As in `Seat.began_by`."""
    games: int = Field(primary_key=True)
    game_id: str = Field(foreign_key="game.id", index=True)
    mu: float = Field(sa_type=Double)
    sigma: float = Field(sa_type=Double)


class Review(SQLModel, table=True):
    """A finished game's review. It is derived from the log, so any row can be deleted."""

    game_id: str = Field(foreign_key="game.id", primary_key=True)
    method: int
    asked_at: float = _moment(index=True)
    due_at: float | None = _moment(default=None, index=True)
    """Until it is made, when a worker should pick it up. One that does so moves it on."""
    failures: int = 0
    readers: list[int] = Field(default_factory=list, sa_type=JSON)
    """The players who wait for it by mail."""
    findings: list[Any] = Field(default_factory=list, sa_type=JSON)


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

    id: int = Field(default=None, primary_key=True)
    game_id: str = Field(foreign_key="game.id", index=True)
    player_id: int = _player()
    said_at: float = _moment()
    text: str


class StoredNotice(SQLModel, table=True):
    """Something that a player should hear. `notices.kinds` gives `kind` and `facts` their types."""

    __tablename__ = "notice"

    id: int = Field(default=None, primary_key=True)
    kind: str
    facts: dict[str, Any] = Field(sa_type=JSON)
    player_id: int = _player()
    game_id: str | None = Field(default=None, index=True)
    seat: int | None = None
    turn: int | None = None
    """With `seat`, which is its reader's: where the game stood."""
    league_id: str | None = Field(default=None, index=True)
    about_id: int | None = _player("SET NULL", default=None)
    other_id: int | None = _player("SET NULL", default=None)
    """With `about_id`, the people whom it names. No name is stored, so erasure leaves none."""
    created_at: float = _moment(index=True)


class Hook(SQLModel, table=True):
    """Where news is posted besides mail: its owner's own, or a room's about a game or a league."""

    id: str = Field(primary_key=True)
    """Its deliveries' address, so that the URL, which is a secret, stands only here."""
    owner_id: int = _player()
    game_id: str | None = Field(default=None, index=True)
    league_id: str | None = Field(default=None, index=True)
    kind: HookKind = Field(sa_type=String)
    url: str
    secret: str | None = None
    created_at: float = _moment()
    posted_at: float | None = _moment(default=None)
    wait_until: float = _moment(default=0)
    failures: int = 0
    failing_at: float | None = _moment(default=None)
    """When the first of `failures` in a row came."""
    trouble: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """As a stored phrase, why the last post failed."""
    is_on: bool = True


class Delivery(SQLModel, table=True):
    """One notice on its way through one channel."""

    # A sender must never settle a new row under the id of one that was erased meanwhile.
    __table_args__ = (
        Index("ix_delivery_due", "status", "send_at"),
        Index("ix_delivery_awaited", "awaited", "status", "send_at"),
        {"sqlite_autoincrement": True},
    )

    id: int = Field(default=None, primary_key=True)
    notice_id: int = _parent("notice", index=True)
    channel: str
    address: str
    awaited: bool = False
    """Whether it answers something that its reader just did, and so goes first."""
    for_digest: bool = False
    digest_id: int | None = Field(default=None, index=True)
    """The delivery that this one is `bundled` into."""
    status: DeliveryStatus = Field(default="queued", sa_type=String)
    send_at: float = _moment()
    """When to try next, or when it was settled. A sender moves it on, as a lease."""
    attempts: int = 0
    failing_at: float | None = _moment(default=None)
    """When the first try failed."""
    deferred_at: float | None = _moment(default=None)
    """When the recipient's side first asked us to try later."""
    singled_out_at: float | None = _moment(default=None)
    """When it was first refused although the channel was taking other messages."""
    returns: int = 0
    """How often it was accepted, and then reported as not delivered."""
    error: str | None = None


class Pause(SQLModel, table=True):
    """A channel that takes nothing. Its whole queue waits, and the row goes with the next send."""

    channel: str = Field(primary_key=True)
    since: float = _moment()
    tried_at: float = _moment()
    until: float = _moment()
    error: str


class ReplySecret(SQLModel, table=True):
    """What names a mail in its reply address and `Message-ID`, and so proves a reply's right."""

    __tablename__ = "reply_secret"

    delivery_id: int = _parent("delivery", primary_key=True)
    secret: str = Field(unique=True)
    used: bool = False
    """Whether a reply to this mail has played orders."""
    suggested: str | None = None
    """The orders that the mail suggested."""
    language: str | None = None
    """The mail's own, whose words it showed, and which a reply to it may therefore use."""


class HandledMail(SQLModel, table=True):
    """A mail that came in and was dealt with, so that a second copy does nothing."""

    __tablename__ = "handled_mail"

    digest: str = Field(primary_key=True)
    handled_at: float = _moment(index=True)
    outcome: str


class IdempotentResponse(SQLModel, table=True):
    """The first answer to a request that had an `Idempotency-Key`, compressed."""

    __tablename__ = "idempotent_response"

    player_id: int = _parent("player", primary_key=True)
    key: str = Field(primary_key=True)
    request: str
    status: int = 0
    body: bytes = b""
    created_at: float = _moment(index=True)


class SealedAnswer(SQLModel, table=True):
    """The first answer to a request that may be repeated. Only the same request can read it."""

    __tablename__ = "sealed_answer"

    digest: str = Field(primary_key=True)
    body: bytes = b""
    created_at: float = _moment(index=True)


class RateCounter(SQLModel, table=True):
    """How much of a rate limit someone has spent in its present window."""

    __tablename__ = "rate_counter"

    key: str = Field(primary_key=True)
    resets_at: float = _moment(index=True)
    spent: int


class Heartbeat(SQLModel, table=True):
    """The last moment at which a part of the service was up. `games.clocks` names the rows."""

    id: int = Field(primary_key=True)
    at: float = _moment()
