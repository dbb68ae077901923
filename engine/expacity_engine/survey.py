"""What a view works out from the city alone. Half of all orders leave that as it was."""

from functools import lru_cache
from typing import NamedTuple

from . import contracts, goals, limits
from .cards import LOTS, Goal
from .city import City, Term, buildings, free_places, terms
from .places import Place
from .state import Table


class Holding(NamedTuple):
    """A seat's buildings, its height limits, and the terms of each roof that is to come."""

    buildings: City
    roofed: City
    caps: dict[str, int]
    unfinished: dict[Place, tuple[Term, ...]]


class Survey:
    """The facts of one city. Games with the same city share it, so treat its parts as read-only."""

    def __init__(self, table: Table) -> None:
        self._rules, self._city = table.rules, table.city.copy()
        self.free = _free(*table.city)
        self.holdings = [_holding(table, seat) for seat in range(len(table.players))]
        self._standings: dict[object, dict[int, int]] = {}
        self._progress: dict[tuple[int, str], tuple[int, int]] = {}

    def standings(self, table: Table, goal: Goal) -> dict[int, int]:
        case = goal.counts, *[len(player.claimed) for player in table.players], table.order
        if case not in self._standings:
            self._standings[case] = {
                it: goals.measure(goal, table.players[it], self.holdings[it].roofed)
                for it in table.order
            }
        return self._standings[case]

    def progress(self, seat: int, contract: str) -> tuple[int, int]:
        if (seat, contract) not in self._progress:
            own, held = self.holdings[seat].buildings, self._rules.contracts[contract]
            self._progress[seat, contract] = contracts.progress(self._rules, self._city, own, held)
        return self._progress[seat, contract]


def survey(table: Table) -> Survey:
    known = _slot(
        table.rules, table.height_cap, len(table.players), *table.city, *table.city.values()
    )
    if not known:
        known.append(Survey(table))
    return known[0]


@lru_cache(maxsize=64)
def _slot(*city: object) -> list[Survey]:
    """A table cannot be a key, so this keeps a place for its survey."""
    return []


@lru_cache(maxsize=64)
def _free(*places: Place) -> list[Place]:
    return free_places(dict.fromkeys(places))


def _holding(table: Table, seat: int) -> Holding:
    own = buildings(table.city, seat)
    return Holding(
        own,
        {at: site for at, site in own.items() if site.roofed},
        {lot: limits.height_cap(table, seat, lot) for lot in LOTS},
        {at: tuple(terms(table.rules, table.city, at)) for at in own if not own[at].roofed},
    )
