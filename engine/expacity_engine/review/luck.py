"""The luck of a draw: its worth, less the average worth of what could have been drawn.

Whatever errors the judge makes, it makes them on both sides, so luck has a mean of zero.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import comb
from statistics import fmean

from ..bots.attention import focused
from ..bots.lookahead import tile_worths
from ..bots.sketch import sketch
from ..bots.weights import HARD
from ..state import Hand, State, view


def of_draw(worth: Mapping[str, float], offer: Sequence[str], pool: Sequence[str]) -> float:
    """A draw is worth its best card, whichever the player kept.

    A card with `below` worse ones in the pool is the best of `comb(below, size - 1)` draws.
    """
    rising, size = sorted(worth[card] for card in pool), len(offer)
    best_of_each = sum(value * comb(below, size - 1) for below, value in enumerate(rising))
    return max(worth[card] for card in offer) - best_of_each / comb(len(pool), size)


def of_deal(start: State, seat: int) -> float:
    """Each tile of the first hand by itself, against an average tile of the box."""
    box = [*start.bag, *(tile for hand in start.hands for tile in hand.tiles)]
    empty_handed = replace(view(start, seat), hand=Hand())
    worth = tile_worths(focused(sketch(empty_handed)), box, HARD)
    usual = fmean(worth[tile] for tile in box)
    return sum(worth[tile] - usual for tile in start.hands[seat].tiles)
