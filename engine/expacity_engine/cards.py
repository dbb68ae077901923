"""A rule set: the tiles, contracts, goals and piece counts that a game is played with."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

RESIDENTIAL = "residential"
COMMERCIAL = "commercial"
CITY_HALL = "city-hall"
LOTS = (RESIDENTIAL, COMMERCIAL)
NOUNS = {RESIDENTIAL: "home", COMMERCIAL: "office"}
"""What a building on each kind of lot is called."""

HeightCap = Literal["own", "city"]
Verb = Literal["complete", "control", "unfinished"]
Shape = Literal["anywhere", "line", "group", "square"]
Measure = Literal["tallest", "homes", "offices", "floors", "contracts", "district"]

NEIGHBOUR_KINDS = ("tile", "modifier", "rival", "own-home", "own-office")
"""What a contract can ask a building to stand next to, besides a tile named by its id."""


@dataclass(frozen=True, slots=True)
class Modifier:
    """A tile that changes what the homes and offices next to it score."""

    id: str
    tiles: int
    residential: int
    commercial: int
    name: str = ""


@dataclass(frozen=True, slots=True)
class Need:
    """One condition of a contract: so many of your buildings, of a sort, in a shape."""

    verb: Verb = "complete"
    count: int = 1
    type: Literal["building", "home", "office"] = "building"
    height: int = 0
    shape: Shape = "anywhere"
    next_to: str = ""
    sides: int = 1
    exactly: bool = False


@dataclass(frozen=True, slots=True)
class Contract:
    """A secret card that scores once all its needs hold."""

    id: str
    points: int
    needs: tuple[Need, ...]


@dataclass(frozen=True, slots=True)
class Goal:
    """An open card whose points go, at the end, to whoever leads in what it counts."""

    id: str
    points: int
    counts: Measure


@dataclass(frozen=True, slots=True)
class Pieces:
    """How many there are of each piece."""

    residential: int = 20
    commercial: int = 20
    supply: int = 6
    reserve: int = 49
    hand: int = 2
    goals: int = 3


@dataclass(frozen=True, eq=False)
class RuleSet:
    """Everything in the box, by id. A game's first event pins it."""

    name: str
    pieces: Pieces
    modifiers: dict[str, Modifier]
    contracts: dict[str, Contract]
    goals: dict[str, Goal]

    @cached_property
    def tiles(self) -> tuple[str, ...]:
        """The full bag, sorted."""
        lots = [RESIDENTIAL] * self.pieces.residential + [COMMERCIAL] * self.pieces.commercial
        others = [each.id for each in self.modifiers.values() for _ in range(each.tiles)]
        return tuple(sorted(lots + others))

    @cached_property
    def ids(self) -> frozenset[str]:
        """Those of what can be drawn, and so be named in an order."""
        return frozenset([*self.modifiers, *self.contracts])

    @cached_property
    def turns(self) -> int:
        """How many turns a game has: one for each tile."""
        return len(self.tiles)

    @cached_property
    def values(self) -> dict[str, dict[str, int]]:
        """What each modifier adds, by kind of lot: `values["residential"]["school"]`."""
        return {
            lot: {each.id: getattr(each, lot) for each in self.modifiers.values()} for lot in LOTS
        }
