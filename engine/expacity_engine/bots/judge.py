"""A bot's estimate of a position, in points: what is scored, and what is likely to be."""

from functools import lru_cache
from typing import NamedTuple

from ..cards import LOTS, RuleSet
from ..limits import ACTIONS, MAX_UNFINISHED, TALLEST_HOME
from .grid import Cell, Cells
from .odds import Odds
from .races import Races
from .sketch import HOME, KINDS, LOWEST, OFFICE, Estate, Land, Sketch, Works
from .weights import Weights

_STANDARD_YIELD = 5.4
"""Roughly what a block earns with the standard set, for which the weights were found."""
_USUAL_CAP = 5
_ENOUGH_BLOCKS = 12
_ENOUGH_DISTRICT = 6


class Judge:
    """Weighs the ways in which one player's turn could end, while the rivals stand still."""

    def __init__(self, sketch: Sketch, player: int, weights: Weights) -> None:
        land, box = sketch.land, _box(sketch.land.rules)
        others = {index: each for index, each in enumerate(sketch.estates) if index != player}
        rivals = list(others.values())
        self.weights = weights
        self.turns = turns = sketch.turns_left(player)
        self.later = turns / (turns + weights.horizon)
        self.rivals: Cells = sum([rival.built for rival in rivals])
        self.odds = Odds(weights.chances, turns, self.rivals)
        self._rivalry = 1 / len(rivals)
        self._shared = [
            max([rival.tallest[kind] for rival in rivals]) if sketch.shared_cap else 0
            for kind in KINDS
        ]
        self.targets = [
            (site, weights.spoil * self._rivalry * self.likely_height(rival, site, left))
            for index, rival in others.items()
            if weights.spoil
            for left in [sketch.turns_left(index)]
            for site in rival.works
        ]
        """Rivals' unfinished buildings, each with what a point off its multiplier is worth."""
        goals = [land.rules.goals[name] for name in sketch.goals if weights.goals]
        self._races = Races(goals, land, rivals, weights, turns)
        self._scale = box.scale
        self._far = box.scale * turns / (turns + weights.far_horizon)
        self._block = box.scale * weights.block * turns / (turns + weights.block_horizon)
        self._block += weights.block_early * self._far
        self._draw = box.card * (weights.draw + weights.draw_early * self.later)
        self._gifts = [self._gift(rivals, kind) for kind in KINDS]
        self._modifier = weights.modifiers_left * (_modifiers_left(land, box) - 1)
        # Most turns of a search differ in little, so the parts of an estimate are kept.
        self._rungs: dict[tuple[int, int], float] = {}
        self._promises: dict[object, tuple[float, int]] = {}
        self._districts: dict[Cells, float] = {}
        self._findings: _Findings | None = None

    def value(self, land: Land, own: Estate) -> float:
        """All that a player has and can hope for, less what the turn leaves to the rivals."""
        value = self.holdings(land, own, 1 + self._rivalry) + self.openings(land, own)
        known = self._of(land).spoils
        if own.built not in known:
            weights, empty = self.weights, self.empty_lots(land, own)
            hope, fear = weights.rival_free_side, weights.rival_empty_side
            known[own.built] = [
                stake * self._multiplier(land, site, empty, hope, fear)
                for site, stake in self.targets
            ]
        for spoil in known[own.built]:
            value -= spoil
        return value

    def holdings(self, land: Land, own: Estate, goal_stake: float = 1.0) -> float:
        """A player's score, and the promise of their cards, goals, blocks, buildings and tiles."""
        weights, value, claims = self.weights, own.score, 0.0
        held, cards = own.contracts if weights.contracts else (), land.rules.contracts
        for index, chance in enumerate(self.odds.of_contracts(land, own, held)):
            value += weights.contracts * chance * cards[held[index]].points
            claims += chance
        value += goal_stake * self._races.value(land, own, claims)
        if not self.turns:
            return value
        supply = min(own.supply, ACTIONS * self.turns)
        glut = weights.hoard * self._scale * min(supply, _ENOUGH_BLOCKS)
        value += supply * (weights.supply * self._block - glut)
        if own.tallest not in self._rungs:
            self._rungs[own.tallest] = sum(map(self._ladder, KINDS, own.tallest))
        value += self._rungs[own.tallest]
        return value + self._district(land, own) + self._works(land, own) + self._hand(land, own)

    def openings(self, land: Land, own: Estate) -> float:
        """What the best places that are still open mean to us, since a rival picks first."""
        found = self._of(land)
        case = own.built, own.tiles, len(own.works) < MAX_UNFINISHED, own.tallest[OFFICE]
        if case in found.openings:
            return found.openings[case]
        weights, empty, value = self.weights, self.empty_lots(land, own), 0.0
        for kind, ranked in enumerate(found.best_places):
            first, second = _best_two(ranked, own.built)
            value -= self._gifts[kind] * first
            if len(own.works) < MAX_UNFINISHED:
                value += second * weights.leftover[kind] * (LOTS[kind] in own.tiles)
                if kind == OFFICE:
                    value += second * weights.leftover_per_rung * (self.cap(own, kind) - _USUAL_CAP)
            spare = min((empty & land.lots_of(kind)).bit_count(), 2)
            value += weights.spare_lot[kind] * self._scale * spare
        found.openings[case] = value * self.later
        return found.openings[case]

    def empty_lots(self, land: Land, own: Estate) -> Cells:
        return land.lots & ~(own.built | self.rivals)

    def cap(self, own: Estate, kind: int) -> int:
        """How high a building of this kind may rise."""
        cap = max(own.tallest[kind] + 1, self._shared[kind] + 1, LOWEST[kind])
        return cap if kind == OFFICE else min(cap, TALLEST_HOME)

    def likely_height(self, own: Estate, site: Works, turns: int) -> int:
        """The floors that a building may have when it is roofed, or 0 if it is too late."""
        height = min(self.cap(own, site.kind), site.floors + turns)
        return height if turns and height >= LOWEST[site.kind] else 0

    def roof(self, land: Land, own: Estate, site: Works) -> float:
        """What a roof scores now, with the contract that it draws."""
        multiplier = self._multiplier(land, site, self.empty_lots(land, own), hope=0, fear=1)
        return multiplier * site.floors + self._draw

    def _multiplier(self, land: Land, site: Works, empty: Cells, hope: float, fear: float) -> float:
        """What a floor may score, with `hope` for each free side and `fear` for each empty lot."""
        sides = land.grid.sides(site.cell)
        return (
            1
            + land.bonus[site.kind].get(site.cell, 0)
            + hope * self.later * (sides & land.free).bit_count()
            - fear * (sides & empty).bit_count()
        )

    def _works(self, land: Land, own: Estate) -> float:
        """Each unfinished building at its best height, less the blocks and slots that it needs."""
        if not own.works:
            return 0.0
        weights, turns, empty = self.weights, self.turns, self.empty_lots(land, own)
        blocks = min((ACTIONS * turns + own.supply) // 2, own.supply + own.reserve)
        value, slots, soonest = 0.0, 0.0, MAX_UNFINISHED
        for site in sorted(own.works, key=_tall_first):
            _, kind, floors = site
            slots += weights.slot[kind]
            highest = min(self.cap(own, kind), floors + turns, floors + blocks)
            if highest >= LOWEST[kind]:
                hope, fear = weights.free_side[kind], weights.empty_side
                multiplier = self._multiplier(land, site, empty, hope, fear)
                case = site, multiplier, highest, own.tallest[kind]
                if case not in self._promises:
                    self._promises[case] = max(
                        self._promise(own, site, multiplier, max(floors, LOWEST[kind])),
                        self._promise(own, site, multiplier, highest),
                    )
                promise, height = self._promises[case]
                value += promise
                blocks -= height - floors
                soonest = min(soonest, max(height - floors, 1))
        if len(own.works) == MAX_UNFINISHED:
            quickest = min([site.kind for site in own.works])
            slots += weights.last_slot[quickest] + weights.stuck * (soonest - 1)
        return value - self.later * self._scale * slots

    def _promise(
        self, own: Estate, site: Works, multiplier: float, height: int
    ) -> tuple[float, int]:
        """What a building is worth if it is to be roofed at this height, and the height."""
        weights, (_, kind, floors) = self.weights, site
        coming = weights.coming_floor[kind]
        standing = weights.standing_floor if floors >= LOWEST[kind] else coming
        each = coming * multiplier + weights.growth[kind] * self._scale - self._block
        value = standing * multiplier * floors + each * (height - floors)
        if height > (tallest := own.tallest[kind]):
            climb = self._ladder(kind, height) - self._ladder(kind, tallest)
            value += weights.coming_rung * climb
        return value + weights.draw_coming * self._draw, height

    def _ladder(self, kind: int, tallest: int) -> float:
        """What it is worth to have roofed so tall a building, and so to have a higher cap."""
        tallest = max(tallest, self._shared[kind])
        rungs = tallest - LOWEST[kind] if kind == OFFICE else min(tallest, TALLEST_HOME - 1) - 1
        if rungs < 0:
            return 0.0
        return self._far * (self.weights.first_rung[kind] + self.weights.next_rung[kind] * rungs)

    def _district(self, land: Land, own: Estate) -> float:
        weights = self.weights
        if weights.huddle and own.built not in self._districts:
            touching = (own.built & land.grid.around(own.built)).bit_count()
            largest = min(land.grid.largest_group(own.built), _ENOUGH_DISTRICT)
            worth = weights.huddle * touching + weights.district * largest
            self._districts[own.built] = self.later * self._scale * worth
        return self._districts.get(own.built, 0.0)

    def _hand(self, land: Land, own: Estate) -> float:
        weights, value, lots, boost = self.weights, 0.0, 0, 0
        for tile in own.tiles:
            if tile in LOTS:
                value += weights.lot[LOTS.index(tile)] * self._scale
                lots += 1
                continue
            adds = [land.rules.values[lot][tile] for lot in LOTS]
            value += self._modifier + weights.modifier[HOME] * max(adds[HOME], 0)
            value += weights.modifier[OFFICE] * max(adds[OFFICE], 0)
            for site in own.works:
                if land.grid.sides(site.cell) & land.free:
                    boost = max(boost, adds[site.kind] * self.likely_height(own, site, self.turns))
        alike = max(lots - 1, 0) + max(len(own.tiles) - lots - 1, 0)
        return self.later * (value - weights.alike * alike) + weights.boost * boost

    def _gift(self, rivals: list[Estate], kind: int) -> float:
        """What each point of bonus on the best open place is worth to the rivals."""
        weights, gift = self.weights, self.weights.gift[kind]
        if kind == OFFICE:
            cap = sum([self.cap(rival, kind) for rival in rivals]) * self._rivalry
            gift += weights.gift_per_rung * (cap - _USUAL_CAP)
        able = [1 if len(r.works) < MAX_UNFINISHED else weights.gift_when_busy for r in rivals]
        return gift * sum(able) * self._rivalry**2

    def _best_places(self, land: Land) -> list[list[tuple[float, Cell]]]:
        """For each kind, the places with a bonus that no rival has built on, best first."""
        ranked = []
        for kind, bonus in enumerate(land.bonus):
            lots, zoned = land.lots_of(kind) & ~self.rivals, self.weights.zoned[kind]
            room = land.free | lots
            places = [
                (adds + zoned * (lots >> cell & 1), cell)
                for cell, adds in bonus.items()
                if adds > 0 and room >> cell & 1
            ]
            ranked.append(sorted(places, reverse=True))
        return ranked

    def _of(self, land: Land) -> "_Findings":
        if not self._findings or self._findings.land is not land:
            self._findings = _Findings(land, self._best_places(land), {}, {})
        return self._findings


class _Findings(NamedTuple):
    """What a judge has worked out for the land that it saw last."""

    land: Land
    best_places: list[list[tuple[float, Cell]]]
    openings: dict[object, float]
    spoils: dict[Cells, list[float]]


class _Box(NamedTuple):
    """A rule set's average contract, its count of modifiers, and how rich it is."""

    card: float
    modifiers: int
    scale: float


@lru_cache(maxsize=32)
def _box(rules: RuleSet) -> _Box:
    card = sum(each.points for each in rules.contracts.values()) / max(len(rules.contracts), 1)
    modifiers = rules.modifiers.values()
    bonus = sum(each.tiles * max(each.residential, each.commercial, 0) for each in modifiers)
    tiles = sum(each.tiles for each in modifiers)
    # A modifier serves about three lots and a lot has four sides; a roof takes about 2.7 blocks.
    per_block = 1 + 3 * bonus / max(rules.turns - tiles, tiles) + card / 2.7
    return _Box(card, tiles, per_block / _STANDARD_YIELD)


def _modifiers_left(land: Land, box: _Box) -> float:
    """The share of modifiers among the tiles still to be laid, against that in a full bag."""
    laid = land.laid.bit_count() - 1
    left = box.modifiers - (laid - land.lots.bit_count())
    return min(left * land.rules.turns / max((land.rules.turns - laid) * box.modifiers, 1), 2)


def _best_two(ranked: list[tuple[float, Cell]], taken: Cells) -> tuple[float, float]:
    first = None
    for bonus, cell in ranked:
        if not taken >> cell & 1:
            if first is not None:
                return first, bonus
            first = bonus
    return first or 0.0, 0.0


def _tall_first(site: Works) -> tuple[int, int]:
    return -site.floors, site.cell
