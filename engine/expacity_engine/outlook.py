"""What anyone at a real table could work out: the tiles to come, the turns left, the goals' pay."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from .cards import Goal, RuleSet
from .goals import shares
from .places import Place
from .state import Table, View


def unseen(seen: View) -> dict[str, int]:
    """The tiles that are in the bag, or that a rival holds or has drawn, sorted."""
    table, hand = seen.table, seen.hand
    known = [site.tile for site in table.city.values()]
    known += hand.tiles + (hand.offer if table.phase == "planning" else ())
    full = _full_bag(table.rules).items()
    return {tile: left for tile, count in full if (left := count - known.count(tile)) > 0}


@lru_cache(maxsize=32)
def _full_bag(rules: RuleSet) -> Counter[str]:
    return Counter(rules.tiles)


def first_turn(table: Table, seat: int, start: int) -> int:
    """The number of this seat's first turn from `start` on. It may lie past the game's end."""
    return start + (table.order.index(seat) + 1 - start) % len(table.order)


def turns_left(table: Table, seat: int) -> int:
    """How many turns this seat has yet to finish, with the one that it is in."""
    if table.status != "running":
        return 0
    return len(range(first_turn(table, seat, table.turn), table.rules.turns + 1, len(table.order)))


def full_height(table: Table, at: Place, cap: int) -> int:
    """How high an unfinished building can rise under this limit, in the turns that are left."""
    site = table.city[at]
    assert site.owner is not None
    has_acted = table.phase in ("completion", "planning") or at in table.raised
    blocks = turns_left(table, site.owner) - (site.owner == table.to_move and has_acted)
    return max(min(cap, site.floors + blocks), site.floors)


def projected(table: Table, goals: Iterable[tuple[Goal, dict[int, int]]]) -> list[int]:
    """Each seat's score if these goals, each with its standings, were paid now."""
    scores = [player.score for player in table.players]
    for goal, counts in goals if table.status != "finished" else ():
        for seat, points in shares(goal, counts).items():
            scores[seat] += points
    return scores
