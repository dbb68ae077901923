"""A review as JSON. The API serves it; the terminal, mail and pages all draw from it."""

from typing import Literal, TypedDict

from .told import Actor


class DrawDoc(TypedDict):
    """`luck` is what it was worth, less the average worth of what could have been drawn.

    `returned` are contracts that had been put back. Their order is no chance, and so no luck.
    """

    of: Literal["deal", "tiles", "contracts", "returned"]
    drawn: list[str]
    luck: float


class ReviewedTurnDoc(TypedDict):
    """`best` is `played` where nothing better was found, and `reason` is then null.

    `loss` and `luck` are in points. `luck` is the sum over `draws`, and `by` who began the turn.
    """

    turn: int
    name: str
    seat: int
    by: Actor
    played: str
    best: str
    loss: float
    luck: float
    reason: str | None
    draws: list[DrawDoc]


class ReviewedPlayerDoc(TypedDict):
    """The sums of this person's turns. `costliest` has up to three turns' numbers, worst first."""

    name: str
    seat: int
    loss: float
    luck: float
    costliest: list[int]


class ReviewDoc(TypedDict):
    """A seat that changed hands has a player for each holder. `text` says how rough it is."""

    players: list[ReviewedPlayerDoc]
    turns: list[ReviewedTurnDoc]
    text: str
