"""The options that a new game and a new league share."""

import os
from typing import Annotated, Literal

import typer

TurnTime = Annotated[str, typer.Option(metavar="TIME", help="Such as 12h or 3d.")]
OnTimeout = Annotated[
    Literal["bot", "wait"], typer.Option(help="Who or what finishes a late turn.")
]
HeightCap = Annotated[
    Literal["own", "city"], typer.Option(help="Whose roofs raise your height limit.")
]
Public = Annotated[bool, typer.Option("--public", help="Let anyone watch.")]
Rated = Annotated[bool, typer.Option("--rated", help="Count for ratings: no bots, no hints.")]
Rules = Annotated[
    str | None, typer.Option(metavar="FILE", help="Your own cards, or 'short' for 36 turns.")
]
Entropy = Annotated[
    str | None,
    typer.Option("--entropy", metavar="TEXT", help="Mixed into each draw; random if left out."),
]


def entropy(given: str | None = None) -> str:
    """The player's own share in the shuffle, which keeps the host from choosing the deal."""
    return given or os.urandom(16).hex()
