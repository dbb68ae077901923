"""What a review finds, as plain data that can be stored. Reading it needs no adviser."""

from typing import Any, TypedDict

from ..review_documents import DrawDoc

METHOD = 1
"""Raise it when the figures or this shape change: stored reviews are then made again."""


class Finding(TypedDict):
    """One turn. `event` is the number of its first, and `reason` a phrase's data or None."""

    turn: int
    seat: int
    event: int
    played: str
    best: str
    loss: float
    reason: Any
    draws: list[DrawDoc]


def rounded(points: float) -> float:
    return round(points, 1) + 0.0  # Never -0.0.
