"""What a turn's tile, blocks and roofs gave away against the best that the adviser finds."""

from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from ..bots.attention import focused
from ..bots.lookahead import Foresight, best_turn, guesses, prospect
from ..bots.planner import Effort, Planner, Turn
from ..bots.sketch import Sketch, sketch
from ..bots.weights import HARD
from ..city import City, changes
from ..state import Table, View


class Depth(NamedTuple):
    """How hard the best turn is looked for, and on how many guesses it is then weighed."""

    effort: Effort
    foresight: Foresight
    guesses: int


_DEPTHS = {
    180: Depth(Effort(8, 3, 4), Foresight(8, 2), 5),
    300: Depth(Effort(8, 3, 4), Foresight(8, 1), 5),
    600: Depth(Effort(4, 2, 3), Foresight(4, 1), 3),
}
"""Each is for games of up to so much `work` in `depth_for`.

A standard game of two comes to 180, and one of four to 300.
"""
_SHALLOWEST = Depth(Effort(2, 1, 2), Foresight(2, 1), 1)
_STANDARD_TURNS = 60


class Verdict(NamedTuple):
    """`best` is `played` when nothing better was found."""

    sketch: Sketch
    played: Turn
    best: Turn
    loss: float


def depth_for(table: Table) -> Depth:
    """Longer games and fuller tables get less for each turn, so that all take about as long."""
    turns = table.rules.turns
    work = turns * (len(table.order) + 1) * max(turns / _STANDARD_TURNS, 1)
    return next((depth for most, depth in _DEPTHS.items() if work <= most), _SHALLOWEST)


def weigh(seen: View, after: City, depth: Depth, dice: Random) -> Verdict:
    """Weigh the turn that left the city as `after` against the best that a search finds.

    The winner of the search is weighed on fresh guesses, since those that it won on flatter it.
    """
    drawn = focused(sketch(seen))
    planner = Planner.of(drawn, HARD, depth.effort, dice)
    played = _as_planned(planner, seen.table.city, after)
    best = best_turn(drawn, [played, *planner.whole_turns()], seen, HARD, depth.foresight, dice)
    if best is not played:
        loss = fmean(
            prospect(drawn, best, guess, HARD) - prospect(drawn, played, guess, HARD)
            for guess in islice(guesses(drawn, seen, dice), depth.guesses)
        )
        if loss > 0:
            return Verdict(drawn, played, best, loss)
    return Verdict(drawn, played, played, 0.0)


def _as_planned(planner: Planner, before: City, after: City) -> Turn:
    cell = planner.sketch.land.grid.cell
    [laid], built, roofed = changes(before, after)
    return planner.given((after[laid].tile, cell(laid)), [*map(cell, built)], [*map(cell, roofed)])
