"""A bot's own light picture of a position, made from a view and cheap to try turns on.

It serves estimates only. Whatever a bot decides goes through the referee like anyone's orders.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..cards import LOTS, RuleSet
from ..limits import LOWEST_ROOF
from ..state import View
from .grid import Cell, Cells, Grid

HOME, OFFICE = KINDS = range(len(LOTS))
"""A kind of lot or building is its index in `LOTS`."""
LOWEST = tuple(LOWEST_ROOF[lot] for lot in LOTS)


class Works(NamedTuple):
    """An unfinished building, or with no floors an empty lot."""

    cell: Cell
    kind: int
    floors: int


@dataclass(slots=True)
class Land:
    """The laid tiles. `bonus[kind][cell]` is what the modifiers around a cell add."""

    rules: RuleSet
    grid: Grid
    tiles: dict[str, Cells] = field(default_factory=dict)
    bonus: tuple[dict[Cell, int], ...] = field(default_factory=lambda: ({}, {}))
    laid: Cells = 0
    lots: Cells = 0
    free: Cells = 0

    def zoned(self, tile: str, cell: Cell) -> "Land":
        bonus = self.bonus if tile in LOTS else tuple(map(dict.copy, self.bonus))
        land = Land(self.rules, self.grid, self.tiles.copy(), bonus, self.laid, self.lots)
        land.lay(tile, cell)
        return land

    def lay(self, tile: str, cell: Cell) -> None:
        self.tiles[tile] = self.tiles.get(tile, 0) | 1 << cell
        self.laid |= 1 << cell
        self.free = self.grid.around(self.laid) & ~self.laid
        if tile in LOTS:
            self.lots |= 1 << cell
        elif tile in self.rules.modifiers:
            for lot, bonus in zip(LOTS, self.bonus, strict=True):
                value = self.rules.values[lot][tile]
                for near in self.grid.neighbours(cell):
                    bonus[near] = bonus.get(near, 0) + value

    def lots_of(self, kind: int) -> Cells:
        return self.tiles.get(LOTS[kind], 0)


@dataclass(slots=True)
class Estate:
    """One player's buildings, blocks and cards. `heights` holds the roofed ones by floors."""

    score: float
    supply: int
    reserve: int
    claimed: int
    tiles: tuple[str, ...] = ()
    contracts: tuple[str, ...] = ()
    works: tuple[Works, ...] = ()
    built: Cells = 0
    roofed: Cells = 0
    just_roofed: Cells = 0
    heights: dict[int, Cells] = field(default_factory=dict)
    tallest: tuple[int, int] = (0, 0)
    floors: int = 0

    def copy(self) -> "Estate":
        return Estate(
            self.score, self.supply, self.reserve, self.claimed, self.tiles, self.contracts,
            self.works, self.built, self.roofed, self.just_roofed, self.heights, self.tallest,
            self.floors,
        )  # fmt: skip

    def raised(self, site: Works) -> "Estate":
        """After one more block on this site, for an action that would have been a take."""
        after = self.copy()
        higher = Works(site.cell, site.kind, site.floors + 1)
        after.works = (*[each for each in self.works if each != site], higher)
        after.built |= 1 << site.cell
        after.supply -= 2
        after.reserve += 1
        return after

    def topped(self, site: Works, points: float) -> "Estate":
        """After a roof on this site."""
        after = self.copy()
        after.works = tuple([each for each in self.works if each != site])
        after.score += points
        after.just_roofed |= 1 << site.cell
        after.heights = self.heights.copy()
        after.add_roofed(site)
        return after

    def add_roofed(self, site: Works) -> None:
        cell, kind, floors = site
        self.roofed |= 1 << cell
        self.heights[floors] = self.heights.get(floors, 0) | 1 << cell
        self.floors += floors
        if floors > self.tallest[kind]:
            self.tallest = (self.tallest[HOME], floors) if kind else (floors, self.tallest[OFFICE])


@dataclass(slots=True)
class Sketch:
    """A position. `estates` follows the order of turns; `to_come` counts the turns after this."""

    land: Land
    estates: list[Estate]
    mover: int
    to_come: int
    goals: tuple[str, ...]
    shared_cap: bool

    def pass_turn(self) -> None:
        self.mover, self.to_come = (self.mover + 1) % len(self.estates), self.to_come - 1

    def turns_left(self, player: int) -> int:
        """How many turns a player has after the present one."""
        players = len(self.estates)
        return len(range((player - self.mover - 1) % players, self.to_come, players))


def sketch(seen: View) -> Sketch:
    """The position as the seat that is to move sees it. Rivals' hands are left empty."""
    table = seen.table
    land = Land(table.rules, Grid(table.city))
    estates = {
        seat: Estate(player.score, player.supply, player.reserve, len(player.claimed))
        for seat in table.order
        for player in [table.players[seat]]
    }
    for place, site in table.city.items():
        cell = land.grid.cell(place)
        land.lay(site.tile, cell)
        if site.owner is not None:
            estate, building = estates[site.owner], Works(cell, LOTS.index(site.tile), site.floors)
            estate.built |= 1 << cell
            if site.roofed:
                estate.add_roofed(building)
            else:
                estate.works += (building,)
    mover, to_come = table.order.index(seen.seat), table.rules.turns - table.turn
    own = estates[table.order[mover]]
    own.tiles, own.contracts = seen.hand.tiles, seen.hand.contracts
    return Sketch(land, [*estates.values()], mover, to_come, table.goals, table.height_cap != "own")
