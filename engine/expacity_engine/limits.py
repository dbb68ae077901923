"""The limits on zoning, building and roofing. Each check gives its objection, or None."""

from .cards import COMMERCIAL, LOTS, RESIDENTIAL
from .city import City, buildings
from .phrase import Card, Phrase, Plural
from .places import Place, neighbours
from .state import Table

ACTIONS = 3
MAX_UNFINISHED = 3
TALLEST_HOME = 3
LOWEST_ROOF = {RESIDENTIAL: 1, COMMERCIAL: 4}
MAX_UNDOS = 50
"""In one turn. It bounds the log, and cannot keep a turn from being finished."""

# `legal` meets these in nearly every position, so they are made once.
_RIVALS = Phrase("a rival has built on that lot; pick an empty one or your own")
_RAISED = Phrase("a building gains at most one block a turn; build elsewhere or take")
_NO_SUPPLY = Phrase("your supply is empty; take a block first")
_NO_UNDO = Phrase("there is nothing to take back; undo stops at the turn's start and at each draw")


def height_cap(table: Table, seat: int, lot: str) -> int:
    """How high this seat's buildings may rise on this kind of lot."""
    tallest, is_shared = 0, table.height_cap == "city"
    for tile, owner, floors, roofed in table.city.values():
        if floors > tallest and roofed and tile == lot and (is_shared or owner == seat):
            tallest = floors
    cap = max(tallest + 1, LOWEST_ROOF[lot])
    return min(cap, TALLEST_HOME) if lot == RESIDENTIAL else cap


def unfinished(city: City, seat: int) -> list[Place]:
    """Where this seat's buildings without a roof stand."""
    return [place for place, site in buildings(city, seat).items() if not site.roofed]


def why_not_zone(city: City, at: Place) -> Phrase | None:
    if at in city:
        return Phrase(
            "a tile ({tile}) already lies there; pick a free place", tile=Card(city[at].tile)
        )
    if not any(near in city for near in neighbours(at)):
        return Phrase("a tile must share an edge with another; pick a free place next to the city")
    return None


def why_not_take(table: Table, seat: int, blocks: int) -> Phrase | None:
    reserve = table.players[seat].reserve
    if not reserve:
        return Phrase("your reserve is empty; build instead")
    left = table.actions_left
    if blocks > reserve and reserve < left:
        return Phrase("your reserve holds only {reserve}; take {reserve}", reserve=reserve)
    if not 1 <= blocks <= left:
        return Phrase("each block is one action, and you have {left} left; take {left}", left=left)
    return None


def why_not_build(table: Table, seat: int, at: Place) -> Phrase | None:
    site = table.city.get(at)
    if site is None:
        return Phrase("no tile lies there; build on an empty lot or your own unfinished building")
    if site.tile not in LOTS:
        return Phrase(
            "nothing is built on the {tile}; pick a residential or commercial lot",
            tile=Card(site.tile),
        )
    if site.owner not in (None, seat):
        return _RIVALS
    if site.roofed:
        return Phrase("a roofed building never grows; pick another lot")
    if at in table.raised:
        return _RAISED
    if not table.players[seat].supply:
        return _NO_SUPPLY
    if not site.floors:
        if len(places := unfinished(table.city, seat)) >= MAX_UNFINISHED:
            return Phrase(
                "you have {count} unfinished buildings ({places}); roof one first",
                count=len(places),
                places=", ".join(places),
            )
    elif site.floors >= (cap := height_cap(table, seat, site.tile)):
        return _too_high(table, site.tile, cap)
    return None


def why_not_roof(table: Table, seat: int, at: Place) -> Phrase | None:
    site = table.city.get(at)
    if site is None or site.owner != seat:
        if places := ", ".join(unfinished(table.city, seat)):
            return Phrase(
                "you have no building there; your unfinished ones: {places}", places=places
            )
        return Phrase("you have no building there; your unfinished ones: none")
    if site.roofed:
        return Phrase("that building has its roof already; roof another, or end")
    if site.floors < (lowest := LOWEST_ROOF[site.tile]):
        return Phrase(
            "an office needs {lowest} floors for a roof, and this has {floors}; build on",
            lowest=lowest,
            floors=site.floors,
        )
    return None


def why_not_undo(table: Table) -> Phrase | None:
    if not table.can_undo:
        return _NO_UNDO
    if table.undos >= MAX_UNDOS:
        return Phrase(
            "a turn allows {most} undos; play on, and try ideas with a dry run", most=MAX_UNDOS
        )
    return None


def building_places(table: Table, seat: int) -> list[Place]:
    """Every place where this seat may put a block now."""
    return [
        place
        for place, site in table.city.items()
        if not site.roofed and site.tile in LOTS and not why_not_build(table, seat, place)
    ]


def _too_high(table: Table, lot: str, cap: int) -> Phrase:
    if lot == RESIDENTIAL and cap == TALLEST_HOME:
        return Phrase("a home never passes {most} floors; roof it", most=TALLEST_HOME)
    floors = Plural("{n} floor", "{n} floors", cap)
    if lot == RESIDENTIAL:
        limit = Phrase("your homes may rise to {floors}", floors=floors)
    else:
        limit = Phrase("your offices may rise to {floors}", floors=floors)
    if table.height_cap == "city":
        return Phrase("{limit} until anyone roofs one of that height", limit=limit)
    return Phrase("{limit} until you roof one of that height", limit=limit)
