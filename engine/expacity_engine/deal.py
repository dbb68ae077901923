"""Setting a game up: its creation and the deal."""

from collections.abc import Sequence

from .cards import HeightCap, RuleSet
from .dice import MAX_SEED, commitment, draw
from .events import Created, Event, Joined, Started
from .folding import fold
from .rulebook import MAX_SEATS, standard_rules
from .state import State

LOGIC = 1
"""The version of the rules' logic. A change of ruling raises it, and keeps the old branch."""

MIN_SEATS = 2


def create(
    rules: RuleSet,
    seats: int,
    seed: str,
    height_cap: HeightCap = "own",
    order: Sequence[int] | None = None,
) -> Created:
    """A game's first event. Without an `order` of turns, the dice choose who starts."""
    if not MIN_SEATS <= seats <= MAX_SEATS:
        raise ValueError(f"a game has {MIN_SEATS} to {MAX_SEATS} players")
    if len(seed.encode()) > MAX_SEED:
        raise ValueError(f"a seed has at most {MAX_SEED} bytes")
    return Created(rules, LOGIC, height_cap, seats, commitment(seed), seed, order)


def deal(state: State) -> Started:
    """Start the game with the seats that have joined."""
    rules = state.table.rules
    seats = sorted(seat for seat, _ in state.entropy)
    if len(seats) < MIN_SEATS:
        raise ValueError(f"a game needs {MIN_SEATS} players to start")
    size = rules.pieces.hand
    tiles = draw(state, "hands", state.bag, size * len(seats))
    return Started(
        order=_order_of_turns(state, seats),
        goals=draw(state, "goals", rules.goals, rules.pieces.goals),
        hands=[tiles[start : start + size] for start in range(0, len(tiles), size)],
        deck=draw(state, "deck", rules.contracts, len(rules.contracts)),
    )


def _order_of_turns(state: State, seats: list[int]) -> list[int]:
    if state.pinned_order:
        return [seat for seat in state.pinned_order if seat in seats]
    first = seats.index(int(draw(state, "start", map(str, seats), 1)[0]))
    return seats[first:] + seats[:first]


def opening(
    seats: int, seed: str, rules: RuleSet | None = None, height_cap: HeightCap = "own"
) -> list[Event]:
    """The events of a game that everyone has joined, up to its first turn."""
    events: list[Event] = [create(rules or standard_rules(), seats, seed, height_cap)]
    events += [Joined(seat, "") for seat in range(seats)]
    return [*events, deal(fold(events))]


def new_game(
    seats: int, seed: str, rules: RuleSet | None = None, height_cap: HeightCap = "own"
) -> State:
    """A game at its first turn, for playing offline."""
    return fold(opening(seats, seed, rules, height_cap))
