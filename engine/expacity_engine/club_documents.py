"""The API's answers about leagues, ratings and hooks, named as in `api_documents`."""

from typing import Literal, NotRequired, TypedDict

from .api_documents import (
    HookKind,
    InvitationState,
    InvitedDoc,
    LeagueNameDoc,
    MemberState,
    OptionsDoc,
)
from .state import Status

Vacancy = Literal["left", "away"]


class StandingDoc(TypedDict):
    """`rank` is within the division. `share` is of the winner's score, averaged over `played`."""

    rank: int
    name: str
    division: int
    points: float
    played: int
    share: float


class ResultDoc(TypedDict):
    """One seat. It counts for `name`, who began it. `place` and `points` come with the end."""

    name: str
    substitute: str | None
    score: int
    resigned: bool
    away: bool
    place: int | None
    points: float | None


class LeagueGameDoc(TypedDict):
    """`seats` are in the order of turns. `can_watch` is whether the caller may open the game."""

    id: str
    status: str
    division: int
    turn: int
    to_move: str | None
    is_yours: bool
    can_watch: bool
    seats: list[ResultDoc]


class MemberDoc(InvitedDoc):
    name: str
    state: MemberState


class VacantSeatDoc(TypedDict):
    game: str
    why: Vacancy
    offered_to: str | None
    invitation: InvitationState | None


class PaceDoc(TypedDict):
    """How quickly someone plays. Times are seconds, and run through quiet hours and vacations.

    `owes` lists the games that wait for them, the first of them for `waiting`.
    """

    name: str
    turns: int
    mean: int | None
    timeouts: int
    owes: list[str]
    waiting: int | None
    on_vacation: bool
    vacant: list[VacantSeatDoc]


class ListedLeagueDoc(LeagueNameDoc):
    """`you` is the caller's state as a member, if they are one."""

    status: Status
    you: MemberState | None
    you_organise: bool


class LeagueDoc(ListedLeagueDoc):
    """One season. `standings` are by division, best first, and `tables` has each of `games`.

    Only the organiser sees `pace`, slowest first, and the `members` who have not joined; `awaited`
    counts those who may yet. `notes` tell what the request left out or changed.
    """

    organiser: str | None
    table: int
    turns: int
    options: OptionsDoc
    rooms: list[HookKind]
    members: list[MemberDoc]
    programs: list[str]
    awaited: int
    games: list[str]
    tables: list[LeagueGameDoc]
    standings: list[StandingDoc]
    pace: list[PaceDoc]
    previous: str | None
    next: str | None
    notes: list[str]


class LeaguesDoc(TypedDict):
    leagues: list[ListedLeagueDoc]


class RatingDoc(TypedDict):
    """A `young` rating rests on few games."""

    name: str
    rating: int
    games: int
    young: bool


class RatingsDoc(TypedDict):
    ratings: list[RatingDoc]


class TallyDoc(TypedDict):
    """How often a player finished ahead of, level with and behind one rival."""

    name: str
    ahead: int
    level: int
    behind: int


class PastGameDoc(TypedDict):
    id: str
    finished_at: str
    rated: bool
    place: int
    score: int
    rivals: list[str]
    can_watch: bool


class CareerDoc(TypedDict):
    """`history` is the rating after each rated game. All else counts only the games that the
    caller may see, of which `games` has the latest. `won` includes shared wins.
    """

    name: str
    rating: RatingDoc | None
    history: list[int]
    is_you: bool
    program: bool
    played: int
    won: int
    rivals: list[TallyDoc]
    bots: list[TallyDoc]
    games: list[PastGameDoc]


class HookDoc(TypedDict):
    """Of its URL, only the `origin` is ever shown. `trouble` is why the last post failed.

    A `json` hook has its signing `secret` in the answer that adds it.
    """

    id: str
    kind: HookKind
    origin: str
    state: Literal["on", "failing", "off"]
    trouble: str | None
    posted_at: str | None
    secret: NotRequired[str]


class HooksDoc(TypedDict):
    hooks: list[HookDoc]
