"""An event as one reader is told it. A client can import this without the rules."""

from typing import Literal, NotRequired, TypedDict

Actor = Literal["player", "plan", "bot", "timeout"]
EventType = Literal[
    "created",
    "joined",
    "left",
    "started",
    "zoned",
    "took",
    "built",
    "roofed",
    "kept-contract",
    "claimed",
    "ended",
    "kept-tile",
    "undone",
    "resigned",
    "resumed",
    "finished",
    "cancelled",
]


class AwardDoc(TypedDict):
    """One seat's share of a goal."""

    goal: str
    seat: int
    points: int


class ToldEvent(TypedDict):
    """An event, with a sentence as `text`. Which of the optional fields it has depends on `type`.

    `name` is who held `seat` at the time. Only that seat is told `entropy`, `drawn`, `offer` and
    `kept`, and `hand` is the reader's own part of the deal. Until the game ends, an order that was
    undone has null in the fields of its type, for all but the player who gave it.
    """

    seq: int
    time: str
    by: Actor
    type: EventType
    v: int
    text: str
    seat: NotRequired[int]
    name: NotRequired[str]
    logic: NotRequired[int]
    height_cap: NotRequired[Literal["own", "city"]]
    seats: NotRequired[int]
    commitment: NotRequired[str]
    entropy: NotRequired[str]
    order: NotRequired[list[int]]
    goals: NotRequired[list[str]]
    hand: NotRequired[list[str]]
    tile: NotRequired[str | None]
    at: NotRequired[str | None]
    actions: NotRequired[int | None]
    blocks: NotRequired[int | None]
    floors: NotRequired[int | None]
    terms: NotRequired[list[tuple[str, int]]]
    points: NotRequired[int]
    drawn: NotRequired[list[str]]
    offer: NotRequired[list[str] | None]
    kept: NotRequired[str | None]
    contracts: NotRequired[dict[str, int] | None]
    awards: NotRequired[list[AwardDoc]]
    winners: NotRequired[list[int]]
    reason: NotRequired[str]
