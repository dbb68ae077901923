"""Who meets whom in a season, and in which division. Pure arithmetic."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, permutations
from typing import TypeVar

SMALLEST_DIVISION = 6
MOST_DIVISIONS = 8
PROMOTED = 2
"""How many change places at each border between two divisions."""

_WIDEST_GAP = 9
"""Enough: every size of league has an even schedule with no larger offset."""

Entrant = TypeVar("Entrant")


def tables(players: Sequence[Entrant], size: int) -> list[list[Entrant]]:
    """A table for each player, in the order of turns. Everyone sits once in each seat.

    The players stand in a ring, and one pattern of offsets goes round it. Two players then meet as
    often as their distance occurs in the pattern, so the most even pattern is taken.
    """
    count = len(players)
    choices = combinations(range(1, min(count, _WIDEST_GAP + 1)), min(size, count) - 1)
    offsets = min(((0, *rest) for rest in choices), key=lambda each: _unevenness(each, count))
    return [[players[(first + step) % count] for step in offsets] for first in range(count)]


def divisions(ranked: Sequence[Entrant]) -> list[Sequence[Entrant]]:
    """Runs of nearly equal length, from the top. Too few players for two make one."""
    count = min(max(len(ranked) // SMALLEST_DIVISION, 1), MOST_DIVISIONS)
    borders = [len(ranked) * each // count for each in range(count + 1)]
    return [ranked[borders[each] : borders[each + 1]] for each in range(count)]


def promoted(final: Sequence[Sequence[Entrant]]) -> list[Entrant]:
    """One ranking from the divisions' own, with the top of each above the foot of the next up."""
    ranked: list[Entrant] = []
    for division in final:
        stay, relegated = ranked[:-PROMOTED], ranked[-PROMOTED:]
        ranked = [*stay, *division[:PROMOTED], *relegated, *division[PROMOTED:]]
    return ranked


def _unevenness(offsets: Sequence[int], count: int) -> int:
    meetings = Counter((one - other) % count for one, other in permutations(offsets, 2))
    return sum(times**2 for times in meetings.values())
