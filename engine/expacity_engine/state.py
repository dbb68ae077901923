"""A game at one moment: the open table, the secrets, and the view that one seat has of them.

Treat all of these as read-only. `evolve` changes only a copy that nobody else holds yet.
"""

from dataclasses import dataclass, field
from typing import Literal

from .cards import HeightCap, RuleSet
from .city import City
from .events import Award, Undoable
from .places import Place

Status = Literal["waiting", "running", "finished", "cancelled"]
Phase = Literal["zoning", "construction", "completion", "planning"]


@dataclass(slots=True)
class Player:
    """What everyone can see of a seat. `tiles` and `contracts` count what it holds."""

    supply: int
    reserve: int
    score: int = 0
    tiles: int = 0
    contracts: int = 0
    claimed: tuple[str, ...] = ()
    touched: tuple[Place, ...] = ()
    """The places zoned, built on or roofed in this player's latest turn."""
    resigned: bool = False

    def copy(self) -> "Player":
        return Player(
            self.supply, self.reserve, self.score, self.tiles, self.contracts,
            self.claimed, self.touched, self.resigned,
        )  # fmt: skip


@dataclass(slots=True)
class Hand:
    """What only one seat can see. `offer` is the draw that awaits its `keep`."""

    tiles: tuple[str, ...] = ()
    contracts: tuple[str, ...] = ()
    offer: tuple[str, ...] = ()

    def copy(self) -> "Hand":
        return Hand(self.tiles, self.contracts, self.offer)


@dataclass(slots=True)
class Table:
    """Everything that lies open. `players` is indexed by seat; `order` is the order of turns."""

    rules: RuleSet
    height_cap: HeightCap
    commitment: str
    players: list[Player]
    city: City
    bag: int
    version: int = 1
    status: Status = "waiting"
    order: tuple[int, ...] = ()
    goals: tuple[str, ...] = ()
    turn: int = 0
    to_move: int | None = None
    phase: Phase = "zoning"
    actions_left: int = 0
    raised: tuple[Place, ...] = ()
    """The buildings that have gained their one block of this turn."""
    can_undo: bool = False
    undos: int = 0
    awards: tuple[Award, ...] = ()
    winners: tuple[int, ...] = ()

    def copy(self) -> "Table":
        return Table(
            self.rules, self.height_cap, self.commitment,
            [player.copy() for player in self.players], self.city.copy(), self.bag,
            self.version, self.status, self.order, self.goals, self.turn, self.to_move,
            self.phase, self.actions_left, self.raised, self.can_undo, self.undos,
            self.awards, self.winners,
        )  # fmt: skip


@dataclass(slots=True)
class State:
    """A whole game, secrets included. Only `view` decides what a player learns of it."""

    table: Table
    hands: list[Hand]
    bag: list[str]
    """Sorted; the dice decide what is drawn."""
    seed: str
    deck: list[str] = field(default_factory=list)
    entropy: tuple[tuple[int, str], ...] = ()
    """Each seat that has joined, and the text that it added to the seed."""
    steps: tuple[tuple[Undoable, int], ...] = ()
    """What `undo` can take back, each with the actions that were left before it."""
    pinned_order: tuple[int, ...] = ()
    """The order of turns, if the game's creation fixed it."""

    def copy(self) -> "State":
        return State(
            self.table.copy(), [hand.copy() for hand in self.hands], self.bag.copy(),
            self.seed, self.deck.copy(), self.entropy, self.steps, self.pinned_order,
        )  # fmt: skip


@dataclass(slots=True)
class View:
    """What one seat knows. A spectator has no seat and an empty hand."""

    table: Table
    seat: int | None
    hand: Hand


def view(state: State, seat: int | None) -> View:
    """The game as this seat, or a spectator, may see it."""
    return View(state.table, seat, Hand() if seat is None else state.hands[seat])
