"""A guess at how likely a contract is to be met, for any card that a rule set can describe."""

from collections.abc import Iterable
from typing import NamedTuple, assert_never

from ..cards import Need
from .grid import EVERYWHERE, Cells
from .sketch import HOME, LOWEST, OFFICE, Estate, Land
from .weights import Chances

KIND_OF = {"home": HOME, "office": OFFICE}


class _Setting(NamedTuple):
    """A need on one land: the lots and places that could serve it, and the chances found so far."""

    need: Need
    lots: Cells
    placed: Cells | None
    """None if that depends on the player's own roofs."""
    known: dict[object, float]


class Odds:
    """One player's prospects with so many turns to come. `rivals` are the others' buildings.

    A search tries many turns on one land in a row, and most leave a need as it was. So what was
    worked out is kept until the land changes.
    """

    def __init__(self, chances: Chances, turns: int, rivals: Cells) -> None:
        self.chances, self.turns, self.rivals = chances, turns, rivals
        self._land: Land | None = None
        self._settings: dict[str, list[_Setting]] = {}

    def of_contract(self, land: Land, own: Estate, contract: str) -> float:
        """The chance of claiming it. Exactly 1 if it can be claimed in this turn."""
        return self.of_contracts(land, own, (contract,))[0]

    def of_contracts(self, land: Land, own: Estate, contracts: Iterable[str]) -> list[float]:
        if land is not self._land:
            self._land, self._settings = land, {}
        roofable, chances = 0, []
        for cell, kind, floors in own.works:
            roofable |= (LOWEST[kind] - floors <= self.turns) << cell
        for contract in contracts:
            chance = 1.0
            settings = self._settings.get(contract) or self._study(land, own, contract)
            for need, lots, placed, known in settings:
                placed = self.placed(land, own, need) if placed is None else placed
                done, coming = self._serving(own, need, lots & placed, roofable)
                tallest = need.height and own.tallest
                case = done, coming, placed, own.built & lots, own.tiles, tallest
                if (found := known.get(case)) is None:
                    found = known[case] = self._of_need(land, own, need, lots, placed, done, coming)
                chance *= found
            chances.append(chance)
        return chances

    def placed(self, land: Land, own: Estate, need: Need) -> Cells:
        """Where a building would have the neighbours that a need asks for."""
        match need.next_to:
            case "":
                return EVERYWHERE
            case "tile":
                wanted = land.laid
            case "modifier":
                wanted = sum([land.tiles.get(tile, 0) for tile in land.rules.modifiers])
            case "rival":
                wanted = self.rivals
            case "own-home":
                wanted = own.roofed & land.lots_of(HOME)
            case "own-office":
                wanted = own.roofed & land.lots_of(OFFICE)
            case tile:
                wanted = land.tiles.get(tile, 0)
        cells = land.grid.touching(wanted, need.sides)
        return cells & ~land.grid.touching(wanted, need.sides + 1) if need.exactly else cells

    def _study(self, land: Land, own: Estate, contract: str) -> list[_Setting]:
        found = self._settings[contract] = []
        for need in land.rules.contracts[contract].needs:
            lots = land.lots_of(KIND_OF[need.type]) if need.type in KIND_OF else land.lots
            is_own = need.next_to in ("own-home", "own-office")
            found.append(_Setting(need, lots, None if is_own else self.placed(land, own, need), {}))
        return found

    def _of_need(
        self,
        land: Land,
        own: Estate,
        need: Need,
        lots: Cells,
        placed: Cells,
        done: Cells,
        coming: Cells,
    ) -> float:
        if done.bit_count() >= need.count and _together(land, need, done, 0) >= need.count:
            return 1.0
        if not self.turns:
            return 0.0
        room = (~land.laid | lots & ~(own.built | self.rivals)) & placed
        have = _together(land, need, done | coming, room)
        missing = max(need.count - have, 0)
        chance = self.chances.on_the_way ** (coming != 0 or not missing)
        if not missing:
            return chance
        office = need.type == "office"
        lead = (need.height or LOWEST[office]) - 1 if need.verb == "complete" else 0
        time = self.turns - lead
        if time <= 0:
            return 0.0
        if need.height:
            chance *= self.chances.per_rung ** max(need.height - _next_rung(own, office), 0)
        each = self._of_building(land, own, need, lots, room & (land.free | lots), missing)
        return chance * each**missing * time / (time + self.chances.pace[office] * missing)

    def _serving(
        self, own: Estate, need: Need, among: Cells, roofable: Cells
    ) -> tuple[Cells, Cells]:
        """The buildings that are of the sort that a need asks for, and those that can become so."""
        if need.verb == "complete":
            done, coming = own.roofed, roofable
        elif need.verb == "control":
            done, coming = own.built, 0
        else:
            done, coming = own.built ^ own.roofed | own.just_roofed, 0
        if height := need.height:
            exact, coming = own.heights.get(height, 0), 0
            for cell, _, floors in own.works:
                exact |= (floors == height) << cell
                coming |= (0 <= height - floors <= self.turns) << cell
            done &= exact
        return done & among, coming & ~done & among

    def _of_building(
        self, land: Land, own: Estate, need: Need, lots: Cells, room: Cells, missing: int
    ) -> float:
        """The chance of one more building that serves, given time enough."""
        chances, tile, office = self.chances, need.next_to, need.type == "office"
        if need.shape != "anywhere":
            return chances.in_shape[office]
        if not tile:
            return chances.of_height[office] if need.height else chances.anywhere
        if tile in own.tiles:
            ready = land.grid.around(own.built & lots) & land.free
            return chances.tile_ready if ready else chances.tile_held
        if room.bit_count() >= missing:
            return chances.open_place
        if modifier := land.rules.modifiers.get(tile):
            unseen = modifier.tiles - land.tiles.get(tile, 0).bit_count()
            return chances.tile_unseen * unseen / (unseen + 1)
        return 0.0 if tile in land.tiles else chances.no_place


def _next_rung(own: Estate, kind: int) -> int:
    return max(own.tallest[kind] + 1, LOWEST[kind])


def _together(land: Land, need: Need, cells: Cells, room: Cells) -> int:
    """How many of these buildings count together, in a shape that `room` lets them finish."""
    grid = land.grid
    if not cells:
        return 0
    match need.shape:
        case "anywhere":
            return cells.bit_count()
        case "group":
            size = grid.largest_group(cells)
            return size if size >= need.count else grid.largest_group(cells, grid.around(room))
        case "square":
            return grid.fullest((0, 1, grid.row, grid.row + 1), cells, room)
        case "line":
            across, along = range(need.count), range(0, need.count * grid.row, grid.row)
            return max(grid.fullest(across, cells, room), grid.fullest(along, cells, room))
    assert_never(need.shape)
