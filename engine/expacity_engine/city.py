"""The city: which tile lies where, what stands on it, and what a roof would score."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from .cards import LOTS, RuleSet
from .places import Place, neighbours


class Site(NamedTuple):
    """A laid tile and the building on it, if any."""

    tile: str
    owner: int | None = None
    floors: int = 0
    roofed: bool = False


City = dict[Place, Site]
"""Every laid tile, in the order of laying."""

Term = tuple[str, int]
"""A neighbour's part in a score: a modifier's id or `EMPTY_LOT`, and what it adds."""

EMPTY_LOT = "empty lot"


def free_places(city: Collection[Place]) -> list[Place]:
    """Where the next tile may go."""
    return list({near: None for place in city for near in neighbours(place) if near not in city})


def is_empty_lot(site: Site) -> bool:
    """Whether this is a residential or commercial tile with no block on it."""
    return not site.floors and site.tile in LOTS


def buildings(city: City, seat: int) -> City:
    """One player's buildings, roofed or not."""
    return {place: site for place, site in city.items() if site.owner == seat}


def changes(before: City, after: City) -> tuple[list[Place], list[Place], list[Place]]:
    """The places that were laid, built on and roofed in between."""
    was = {at: before.get(at, Site(site.tile)) for at, site in after.items()}
    return (
        [at for at in after if at not in before],
        [at for at, site in after.items() if site.floors > was[at].floors],
        [at for at, site in after.items() if site.roofed and not was[at].roofed],
    )


def terms(rules: RuleSet, city: City, place: Place) -> list[Term]:
    """The neighbours that count when the building on this lot is roofed."""
    values = rules.values[city[place].tile]
    found = []
    for near in neighbours(place):
        if site := city.get(near):
            if site.tile in values:
                found.append((site.tile, values[site.tile]))
            elif is_empty_lot(site):
                found.append((EMPTY_LOT, -1))
    return found


def rate(counted: Iterable[Term]) -> int:
    """What a floor with these `terms` scores: 1 + adjacent modifiers − adjacent empty lots."""
    return 1 + sum(value for _, value in counted)


def worth(rules: RuleSet, city: City, place: Place) -> int:
    """What a roof here would score."""
    return rate(terms(rules, city, place)) * city[place].floors


def largest_group(places: Iterable[Place]) -> int:
    """The size of the largest group among these places that is connected by adjacency."""
    unseen, largest = set(places), 0
    while len(unseen) > largest:
        group = [unseen.pop()]
        for place in group:  # The list grows while it is walked.
            for near in neighbours(place):
                if near in unseen:
                    unseen.remove(near)
                    group.append(near)
        largest = max(largest, len(group))
    return largest
