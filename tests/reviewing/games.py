"""Games between bots, as logs, in which a turn can be thrown away."""

from random import Random

from expacity_engine import End, Keep, Take, Undo, legal, play, view
from expacity_engine.bots import finish_turn
from expacity_engine.deal import opening
from expacity_engine.folding import fold


def played_out(levels, seed, rules=None, thrown=None):
    """A game's events and its last state. `thrown` maps a turn's number to a way of wasting it."""
    events = opening(len(levels), seed, rules)
    state, dice = fold(events), Random(seed)
    while (seat := state.table.to_move) is not None:
        if waste := (thrown or {}).get(state.table.turn):
            orders = [waste(view(state, seat), dice)]
        else:
            orders = finish_turn(state, levels[seat], seed)
        outcome = play(state, seat, orders)
        events, state = [*events, *outcome.events], outcome.state
    return events, state


def at_random(seen, dice):
    """Any legal order."""
    return dice.choice([order for order in legal(seen) if not isinstance(order, Undo)])


def idly(seen, dice):
    """The tile goes anywhere, and nothing is built or roofed that need not be."""
    if seen.hand.offer:
        return Keep()
    lazy = [order for order in legal(seen) if isinstance(order, Take | End)]
    return lazy[-1] if lazy else at_random(seen, dice)
