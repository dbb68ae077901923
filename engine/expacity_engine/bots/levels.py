"""The levels of play, and how a planned turn becomes orders."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from ..folding import evolve
from ..orders import Build, Order, Roof, Take, Zone
from ..referee import decide, legal
from ..state import Hand, State, View, view
from .attention import focused
from .judge import Judge
from .lookahead import Foresight, best_turn, tile_worths
from .planner import Effort, Planner, Turn
from .sketch import sketch
from .weights import EASY, HARD, KEEPER, NORMAL, Weights


class Level(NamedTuple):
    """A way of playing. Its budget is counted in turns tried, never in seconds."""

    weights: Weights
    effort: Effort
    whim: float = 0.01
    foresight: Foresight | None = None


BY_NAME = {
    "easy": Level(EASY, Effort(places=1, lots=1, beam=1), whim=150),
    "normal": Level(NORMAL, Effort(places=2, lots=1, beam=2)),
    "hard": Level(HARD, Effort(places=8, lots=3, beam=4), foresight=Foresight(8, 2)),
}
ADVISER = Level(HARD, Effort(places=4, lots=2, beam=3))


def choose(seen: View) -> str:
    """Which of the two things on offer `keep best` keeps."""
    worth = worths(seen, seen.hand.offer)
    return max(worth, key=worth.__getitem__)


def worths(seen: View, cards: Iterable[str]) -> dict[str, float]:
    """The position with each of these in place of the draw that waits. Only differences count."""
    drawn = sketch(seen)
    if seen.table.phase == "planning":
        return tile_worths(drawn, cards, HARD)
    judge, own = Judge(drawn, drawn.mover, KEEPER), drawn.estates[drawn.mover]
    return {it: judge.value(drawn.land, replace(own, contracts=(it,))) for it in sorted(cards)}


def turns(seen: View, level: Level, dice: Random) -> list[Turn]:
    """The ways to finish a turn in which no draw is waiting, best first.

    A level with foresight gives only the one that it settles on.
    """
    table, drawn = seen.table, focused(sketch(seen))
    planner = Planner.of(drawn, level.weights, level.effort, dice, level.whim)
    if table.phase == "zoning":
        ranked = planner.whole_turns()
    else:
        raised = sum(1 << drawn.land.grid.cell(place) for place in table.raised)
        ranked = planner.rest_of_turn(table.actions_left, raised)
    if level.foresight:
        return [best_turn(drawn, ranked, seen, level.weights, level.foresight, dice)]
    return ranked


def rehearsal(seen: View) -> State:
    """A game that holds only what this seat knows: the bag and the deck are empty."""
    seats = range(len(seen.table.players))
    return State(seen.table, [seen.hand if s == seen.seat else Hand() for s in seats], [], "")


def construct(state: State, seat: int, turn: Turn) -> tuple[list[Order], State]:
    """A turn's orders up to its completion phase, and the state that they lead to."""
    place = turn.land.grid.place
    orders: list[Order] = []
    builds = [Build(place(cell)) for cell in turn.builds]
    while state.table.phase in ("zoning", "construction"):
        player = state.table.players[seat]
        order: Order
        if state.table.phase == "zoning" and turn.zoning:
            order = Zone(turn.zoning[0], place(turn.zoning[1]))
        elif blocks := min(state.table.actions_left - len(builds), player.reserve):
            order = Take(blocks)
        else:  # With the reserve empty, the rules may call for builds that were not planned.
            order = builds.pop(0) if builds else legal(view(state, seat))[0]
        orders.append(order)
        state = evolve(state, *decide(state, seat, order))
    return orders, state


def roofs(turn: Turn) -> list[Roof]:
    return [Roof(turn.land.grid.place(cell)) for cell in turn.roofs]
