"""What a review finds, as plain data that can be stored. Reading it needs no adviser."""

from typing import Any, Literal, TypedDict

METHOD = 1
"""Raise it when the figures or this shape change: stored reviews are then made again."""


class DrawFinding(TypedDict):
    of: Literal["deal", "tiles", "contracts"]
    drawn: list[str]
    luck: float


class Finding(TypedDict):
    """One turn. `event` is the number of its first, and `reason` a phrase's data or None."""

    turn: int
    seat: int
    event: int
    played: str
    best: str
    loss: float
    reason: Any
    draws: list[DrawFinding]
