"""Whether a contract's condition holds, and how near it is."""

from .cards import COMMERCIAL, LOTS, NOUNS, RESIDENTIAL, Contract, Need, RuleSet
from .city import City, Site, largest_group
from .places import Place, neighbours, squares

_NORTH, _EAST = 0, 1
_ROOFED = {"complete": (True,), "unfinished": (False,), "control": (True, False)}
_LOTS = {"building": LOTS, "home": (RESIDENTIAL,), "office": (COMMERCIAL,)}


def holds(rules: RuleSet, city: City, own: City, contract: Contract) -> bool:
    """Whether the player whose buildings are `own` may claim the contract now."""
    return all(count(rules, city, own, need) >= need.count for need in contract.needs)


def progress(rules: RuleSet, city: City, own: City, contract: Contract) -> tuple[int, int]:
    """How many of the buildings that a contract asks for stand, and how many it asks for."""
    have = asked = 0
    for need in contract.needs:
        have, asked = have + min(count(rules, city, own, need), need.count), asked + need.count
    return have, asked


def count(rules: RuleSet, city: City, own: City, need: Need) -> int:
    """How many of a player's buildings serve a need together."""
    places = _of_sort(own, need)
    if need.next_to:
        places = {place for place in places if is_placed(rules, city, place, need)}
    match need.shape:
        case "anywhere":
            return len(places)
        case "group":
            return largest_group(places)
        case "line":
            return _longest_line(places)
        case "square":
            return _fullest_square(places)


def is_placed(rules: RuleSet, city: City, place: Place, need: Need) -> bool:
    """Whether the building on this place has the neighbours that a need asks for."""
    seat, sides = city[place].owner, 0
    for near in neighbours(place):
        if near in city and _is_wanted(rules, city[near], need.next_to, seat):
            sides += 1
    return sides == need.sides if need.exactly else sides >= need.sides


def _of_sort(own: City, need: Need) -> set[Place]:
    roofed, lots = _ROOFED[need.verb], _LOTS[need.type]
    return {
        place
        for place, site in own.items()
        if site.tile in lots and site.roofed in roofed and need.height in (0, site.floors)
    }


def _is_wanted(rules: RuleSet, site: Site, wanted: str, seat: int | None) -> bool:
    match wanted:
        case "tile":
            return True
        case "modifier":
            return site.tile in rules.modifiers
        case "rival":
            return site.owner is not None and site.owner != seat
        case "own-home" | "own-office":
            return site.owner == seat and site.roofed and wanted == f"own-{NOUNS[site.tile]}"
        case _:
            return site.tile == wanted


def _longest_line(places: set[Place]) -> int:
    longest = 0
    for start in places:
        for way in _NORTH, _EAST:
            length, place = 0, start
            while place in places:
                length, place = length + 1, neighbours(place)[way]
            longest = max(longest, length)
    return longest


def _fullest_square(places: set[Place]) -> int:
    return max((len(places & square) for place in places for square in squares(place)), default=0)
