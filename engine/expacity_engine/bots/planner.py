"""Planning one whole turn: a few promising zonings, then the best blocks and roofs for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from random import Random
from typing import NamedTuple

from ..cards import LOTS
from ..folding import without
from ..limits import ACTIONS, MAX_UNFINISHED
from .attention import places_each
from .grid import Cell, Cells, each
from .judge import Judge
from .scout import Scout
from .sketch import HOME, KINDS, LOWEST, OFFICE, Estate, Land, Sketch, Works
from .weights import Weights


class Effort(NamedTuple):
    """How many places are tried for each tile, how many empty lots, and how many part turns."""

    places: int
    lots: int
    beam: int


class Turn(NamedTuple):
    """A way to play a turn, and how it leaves the mover. Actions that build nothing take."""

    value: float
    land: Land
    own: Estate
    zoning: tuple[str, Cell] | None
    builds: tuple[Cell, ...] = ()
    roofs: tuple[Cell, ...] = ()


BY_VALUE = attrgetter("value")


@dataclass(slots=True)
class Planner:
    """Plans for the player who is to move in a sketch."""

    sketch: Sketch
    judge: Judge
    effort: Effort
    scout: Scout

    @classmethod
    def of(
        cls, sketch: Sketch, weights: Weights, effort: Effort, dice: Random, whim: float = 0.01
    ) -> "Planner":
        """`whim` is how many points of chance go into the first look at each place."""
        judge = Judge(sketch, sketch.mover, weights)
        scout = Scout(sketch.land, sketch.estates[sketch.mover], judge, dice, whim)
        return cls(sketch, judge, effort, scout)

    def whole_turns(self) -> list[Turn]:
        """The turns worth a thought, best first."""
        land, own = self.sketch.land, self.sketch.estates[self.sketch.mover]
        tiles, turns = dict.fromkeys(own.tiles), []
        places = places_each(self.effort.places, len(tiles))
        for tile in tiles:
            after = own.copy()
            after.tiles = without(own.tiles, tile)
            for cell in self.scout.places(tile, places):
                turns += self._after(land.zoned(tile, cell), after, (tile, cell), ACTIONS, 0)
        return sorted(turns, key=BY_VALUE, reverse=True)

    def rest_of_turn(self, actions: int, raised: Cells) -> list[Turn]:
        """The same for a turn whose tile is laid, and in which `raised` have had their block."""
        own = self.sketch.estates[self.sketch.mover]
        return self._after(self.sketch.land, own, None, actions, raised)

    def given(
        self, zoning: tuple[str, Cell], builds: Sequence[Cell], roofs: Sequence[Cell]
    ) -> Turn:
        """A whole turn that someone else chose, weighed as our own are."""
        land, own = self.sketch.land.zoned(*zoning), self.sketch.estates[self.sketch.mover].copy()
        own.tiles = without(own.tiles, zoning[0])
        own.supply += ACTIONS
        own.reserve -= ACTIONS
        for cell in builds:
            lot = Works(cell, OFFICE if land.lots_of(OFFICE) >> cell & 1 else HOME, 0)
            own = own.raised(next((site for site in own.works if site.cell == cell), lot))
        for site in [site for site in own.works if site.cell in roofs]:
            own = own.topped(site, self.judge.roof(land, own, site))
        return Turn(self.judge.value(land, own), land, own, zoning, tuple(builds), tuple(roofs))

    def _after(
        self, land: Land, own: Estate, zoning: tuple[str, Cell] | None, actions: int, raised: Cells
    ) -> list[Turn]:
        """Start from taking with every action, then decide on one site after another."""
        blocks = min(actions, own.supply + own.reserve, (own.supply + actions) // 2)
        slots = MAX_UNFINISHED - len(own.works)
        lots = self._lots(land, own, zoning) if slots and blocks else []
        taking = own.copy()
        taking.supply += actions
        taking.reserve -= actions
        beam = [Turn(self.judge.value(land, taking), land, taking, zoning)]
        for site in [*lots, *own.works]:
            may_rise = site.floors < self.judge.cap(own, site.kind) and not raised >> site.cell & 1
            most = (blocks if site.floors else min(blocks, slots)) if may_rise else 0
            beam += [new for turn in beam for new in self._options(turn, site, most)]
            beam = sorted(beam, key=BY_VALUE, reverse=True)[: self.effort.beam]
        return beam

    def _lots(self, land: Land, own: Estate, zoning: tuple[str, Cell] | None) -> list[Works]:
        empty = self.judge.empty_lots(land, own)
        lots = [Works(cell, kind, 0) for kind in KINDS for cell in each(empty & land.lots_of(kind))]
        lots.sort(key=lambda lot: self.scout.appeal(land, lot.cell, lot.kind), reverse=True)
        best = lots[: self.effort.lots]
        if zoning and zoning[0] in LOTS:
            laid = Works(zoning[1], LOTS.index(zoning[0]), 0)
            return best if laid in best else [*best, laid]
        return best

    def _options(self, turn: Turn, site: Works, most_builds: int) -> Iterator[Turn]:
        """The turn with a roof on this site, with a block on it, and with both."""
        _, land, own, zoning, builds, roofs = turn
        if site.floors >= LOWEST[site.kind]:
            yield self._roofing(turn, site)
        if len(builds) < most_builds:
            own = own.raised(site)
            if not site.floors:
                # Lots are decided first, so a roof so far is on one floor, and paid 1 for this lot.
                own.score += (land.grid.sides(site.cell) & own.just_roofed).bit_count()
            turn = Turn(self.judge.value(land, own), land, own, zoning, (*builds, site.cell), roofs)
            yield turn
            if site.floors + 1 >= LOWEST[site.kind]:
                yield self._roofing(turn, own.works[-1])

    def _roofing(self, turn: Turn, site: Works) -> Turn:
        _, land, own, zoning, builds, roofs = turn
        own = own.topped(site, self.judge.roof(land, own, site))
        return Turn(self.judge.value(land, own), land, own, zoning, builds, (*roofs, site.cell))
