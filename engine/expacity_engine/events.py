"""Events: the facts that a game is made of.

Each carries what was drawn and what was scored, so folding a log needs no dice and no rulings.
They name seats by number, never people. Their fields are a stored format: to change one, raise
the event's version and add an upcaster in `log.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal, TypedDict

from .cards import HeightCap, RuleSet
from .city import Term
from .places import Place

CancelReason = Literal[
    "no player is left",
    "the players agreed to",
    "it was asked for while the rest were away",
    "its only remaining player asked for that",
    "its creator called it off",
    "a player has left",
    "not everyone joined in time",
]
"""Ids, though they read as English: they stand in hashed logs, so none may change."""
NOBODY_LEFT: Final = "no player is left"
AGREED: Final = "the players agreed to"
REST_AWAY: Final = "it was asked for while the rest were away"
ASKED_ALONE: Final = "its only remaining player asked for that"
CALLED_OFF: Final = "its creator called it off"
PLAYER_LEFT: Final = "a player has left"
NOT_JOINED: Final = "not everyone joined in time"


class Award(TypedDict):
    """One seat's share of a goal."""

    goal: str
    seat: int
    points: int


@dataclass(slots=True)
class Created:
    """A game exists. Its cards, the version of the rules' logic and its seed are pinned.

    So is the `order` of turns, if the dice are not to choose who starts. Only then is it stored.
    """

    rules: RuleSet
    logic: int
    height_cap: HeightCap
    seats: int
    commitment: str
    seed: str
    order: Sequence[int] | None = None


@dataclass(slots=True)
class Joined:
    """A seat was taken, and its entropy added to the seed."""

    seat: int
    entropy: str


@dataclass(slots=True)
class Left:
    """A seat was given up before the deal, and its entropy with it."""

    seat: int


@dataclass(slots=True)
class Started:
    """The deal. `hands` follows `order`, which begins with the start player."""

    order: Sequence[int]
    goals: Sequence[str]
    hands: Sequence[Sequence[str]]
    deck: Sequence[str]


@dataclass(slots=True)
class Zoned:
    """A tile was laid. Here and below, `actions` are left after any that lapsed."""

    seat: int
    tile: str
    at: Place
    actions: int


@dataclass(slots=True)
class Took:
    """Blocks went from reserve to supply."""

    seat: int
    blocks: int
    actions: int


@dataclass(slots=True)
class Built:
    """A building rose to so many floors."""

    seat: int
    at: Place
    floors: int
    actions: int


@dataclass(slots=True)
class Roofed:
    """A building was completed and scored, and contracts were drawn."""

    seat: int
    at: Place
    floors: int
    terms: Sequence[Term]
    points: int
    drawn: Sequence[str]


@dataclass(slots=True)
class KeptContract:
    """One contract of the `offer` was kept; the other went under the deck."""

    seat: int
    kept: str
    offer: Sequence[str]


@dataclass(slots=True)
class Claimed:
    """Contracts were scored: their points, by id."""

    seat: int
    contracts: dict[str, int]


@dataclass(slots=True)
class Ended:
    """The completion phase was closed and tiles were drawn. With no choice, the turn is over."""

    seat: int
    drawn: Sequence[str]


@dataclass(slots=True)
class KeptTile:
    """One tile of the two was kept and the other returned, which ends the turn."""

    seat: int
    kept: str


@dataclass(slots=True)
class Undone:
    """The latest order that still stood was taken back."""

    seat: int


@dataclass(slots=True)
class Resigned:
    """A seat gave up. It is played on, but cannot win."""

    seat: int


@dataclass(slots=True)
class Resumed:
    """A substitute took up a seat that had resigned, and it can win again."""

    seat: int


@dataclass(slots=True)
class Finished:
    """The last turn is over, and the goals are scored."""

    awards: Sequence[Award]
    winners: Sequence[int]


@dataclass(slots=True)
class Cancelled:
    """The game was called off. `reason` is a `CancelReason`."""

    reason: str


Undoable = Zoned | Took | Built | KeptContract | Claimed
Move = Undoable | Roofed | Ended | KeptTile | Undone
Event = Created | Joined | Left | Started | Move | Resigned | Resumed | Finished | Cancelled
