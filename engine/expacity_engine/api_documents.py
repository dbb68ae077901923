"""The API's answers, which the server writes and the client reads.

A class's name, less `Doc`, and its docstring are those of its schema in OpenAPI.
"""

from typing import Literal, NotRequired, TypedDict

from .documents import PositionDoc
from .effects import EffectsDoc
from .told import ToldEvent

SeatState = Literal["open", "invited", "joined", "declined", "expired"]
InvitationState = Literal["queued", "sent", "held", "bounced"]
Absence = Literal["resigned", "away", "vacation"]
Leaving = Literal["cancel", "resign"]
MemberState = Literal["invited", "joined", "declined", "expired"]
HookKind = Literal["discord", "slack", "ntfy", "json"]


class OptionsDoc(TypedDict):
    turn_time: str
    on_timeout: str
    advice: bool
    public: bool
    rated: bool
    rules: str


class LeagueNameDoc(TypedDict):
    id: str
    name: str
    season: int


class TenureDoc(TypedDict):
    """Who held a seat, from which event to which. `last_event` is null while they still do."""

    name: str
    first_event: int
    last_event: int | None


class InvitedDoc(TypedDict):
    """What only the one who invited sees: whom they typed, and what became of the mail.

    `invitation_text` says that in words. Whoever opens `invite_url` can take the seat.
    """

    invited_as: NotRequired[str]
    invitation: NotRequired[InvitationState]
    invitation_text: NotRequired[str]
    invite_url: NotRequired[str]


class SeatingDoc(InvitedDoc):
    """`bot` is the level that plays the seat now; `away` if it only stands in for a person.

    `program` is whether its holder has declared itself one.

    In a waiting game, its creator alone sees whom they invited as typed, what became of the mail
    (in words as `invitation_text`), and `invite_url`, with which anyone can take the seat.
    """

    name: str
    state: SeatState
    bot: str | None
    away: bool
    program: bool
    wants_cancel: bool
    tenures: list[TenureDoc]


class ViewDoc(PositionDoc):
    """A game as the caller sees it. Until `clock` is `running`, `deadline` is a forecast.

    `seats` is by seat number, and `timezone` and `muted` are the caller's own. `finished_at` is
    when it ended or was cancelled. `handing_over` is the caller's offer to a substitute.
    `ends_with` lists which of `cancel` and `resign`, from the caller, would end the game at once.
    `rooms` has the kind of each hook that posts its turns to a shared room. `has_won` is whether
    the reader's win in a running game that counts is safe, since all others have resigned.
    """

    id: str
    deadline: str | None
    clock: Literal["running", "stopped"]
    timezone: str
    muted: bool
    fingerprint: str | None
    finished_at: str | None
    options: OptionsDoc
    seats: list[SeatingDoc]
    handing_over: InvitedDoc | None
    ends_with: list[Leaving]
    league: LeagueNameDoc | None
    rooms: list[HookKind]
    has_won: bool


class HintDoc(TypedDict):
    """`orders` has the strict form, and `typed` is the same in the reader's language."""

    orders: str
    typed: NotRequired[str]
    points: int
    reason: str


class ListedDoc(TypedDict):
    """`waits_for_you` says what you owe this game: a `turn`, or an answer to an `invitation`.

    `turn_since` is when the present turn came. In a running game of yours, `absences` names those
    who have resigned, whom a bot stands in for, or who are on vacation.
    """

    id: str
    status: str
    turn: int
    to_move: str | None
    waits_for_you: Literal["turn", "invitation"] | None
    deadline: str | None
    turn_time: str
    turn_since: str | None
    absences: dict[str, Absence]
    players: list[str]
    programs: list[str]
    scores: list[int]
    winners: list[str]
    rated: bool
    league: str | None


class PulseDoc(TypedDict):
    pulse: str


class GamesDoc(TypedDict):
    """`timezone` and `bounce` are the caller's, as in `/me`.

    `invited_to` is there while leagues await the caller's answer.
    """

    games: list[ListedDoc]
    invited_to: NotRequired[list[LeagueNameDoc]]
    timezone: str
    bounce: str | None


class LegalDoc(TypedDict):
    orders: list[str]


class EventsDoc(TypedDict):
    events: list[ToldEvent]


class PlayedDoc(EventsDoc):
    """Only a dry run has `effects`."""

    applied: int
    view: ViewDoc
    effects: NotRequired[EffectsDoc]


class HintsDoc(TypedDict):
    hints: list[HintDoc]


class PlanDoc(TypedDict):
    """`orders` is null without a plan. `least` is what its roofs must score, if it is guarded.

    `lapsed` says why your latest plan did not finish its turn, until you next move or plan.
    `typed` is `orders` in the reader's language.
    """

    orders: str | None
    typed: NotRequired[str | None]
    turn: int | None
    least: dict[str, int]
    warning: str | None
    lapsed: str | None


class RemarkDoc(TypedDict):
    id: int
    time: str
    name: str
    text: str


class TalkDoc(TypedDict):
    talk: list[RemarkDoc]


class NoteDoc(TypedDict):
    text: str


class MeDoc(TypedDict):
    """`bounce` says why mail to `email` fails. `pending_email` awaits its code.

    `pending_fault` is there when we know why that code has not arrived.
    """

    name: str
    email: str | None
    pending_email: str | None
    pending_fault: NotRequired[str]
    aliases: list[str]
    bounce: str | None
    autokeep: bool
    mail: str
    receipts: bool
    program: bool
    language: str
    timezone: str
    quiet: str
    discord: str | None
    slack: str | None
    vacation_until: str | None
    vacation_days_left: float


class TokenDoc(TypedDict):
    id: str
    created_at: str


class SignedInDoc(TypedDict):
    """The token is shown this once."""

    name: str
    token: str


class TokensDoc(TypedDict):
    """`current` is the id of the token that asked."""

    tokens: list[TokenDoc]
    current: str


class DoneDoc(TypedDict):
    message: str


class ProblemDoc(TypedDict):
    """`code` is stable. `applied` is how many of the orders stand."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    applied: NotRequired[int]
    retry_after: NotRequired[int]
