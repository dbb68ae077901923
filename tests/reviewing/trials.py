"""One game of each kind of series, played and reviewed."""

from random import Random
from typing import NamedTuple

from expacity_engine import view
from expacity_engine.review.assessing import assess, lucks
from expacity_engine.review.loss import depth_for, weigh
from expacity_engine.review.retrace import played_turns

from .games import at_random, idly, played_out


class Totals(NamedTuple):
    level: str
    score: int
    loss: float
    luck: float


def reviewed(levels, seed):
    """Each seat's totals."""
    events, end = played_out(levels, seed)
    findings = [*assess(events)]
    return [
        Totals(
            level,
            end.table.players[seat].score,
            sum(it["loss"] for it in findings if it["seat"] == seat),
            sum(draw["luck"] for it in findings if it["seat"] == seat for draw in it["draws"]),
        )
        for seat, level in enumerate(levels)
    ]


def with_thrown_turns(levels, seed):
    """Each of two players wastes a turn, anywhere in the game. Its rank among their losses."""
    dice = Random(seed)
    ways = dice.sample([idly, at_random], 2)
    thrown = {dice.randrange(first, 61, 2): way for first, way in enumerate(ways, 1)}
    findings = [*assess(played_out(levels, seed, thrown=thrown)[0])]
    return [
        (
            way.__name__,
            sum(it["loss"] >= own["loss"] for it in findings if it["seat"] == own["seat"]),
        )
        for turn, way in thrown.items()
        for own in [findings[turn - 1]]
    ]


def luck_alone(levels, seed):
    """Each seat's luck, which is far cheaper to find than its loss."""
    turns = [*played_turns(played_out(levels, seed)[0])]
    totals = [0.0] * len(levels)
    for turn in turns:
        totals[turn.seat] += sum(draw["luck"] for draw in lucks(turn, turns[0].before))
    return totals


def weighed_twice(levels, seed):
    """Each turn's loss as the review has it, and again from other guesses at the hidden tiles."""
    turns = [*played_turns(played_out(levels, seed)[0])]
    depth = depth_for(turns[0].before.table)
    return [
        [
            weigh(view(it.before, it.seat), it.at_its_end.table.city, depth, Random(n)).loss
            for n in (1, 2)
        ]
        for it in turns
    ]
