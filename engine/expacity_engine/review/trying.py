"""Another turn from a position of a finished game. It draws nothing, and changes nothing."""

from random import Random

from ..state import State, view
from .findings import rounded
from .loss import depth_for, weigh


def loss_of(before: State, after: State) -> float | None:
    """What a rehearsed turn gives away, its draws apart. None until its actions are spent."""
    table = before.table
    if after.table.phase != "completion":
        return None
    seen = view(before, table.to_move)
    return rounded(weigh(seen, after.table.city, depth_for(table), Random(table.turn)).loss)
