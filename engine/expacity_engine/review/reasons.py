"""Why a turn fell short, in plain words: the part of the judge's estimate that differs most."""

from dataclasses import replace

from ..bots.judge import Judge
from ..bots.planner import Turn
from ..bots.sketch import Sketch
from ..bots.weights import HARD
from ..phrase import Card, Listed, Phrase
from .loss import Verdict

_CONTRACTS = Phrase("it did less for the contracts in hand")
_HAND = Phrase("it spent the tile that was more useful to hold")
_GOALS = Phrase("it lost ground in the race for the goals")
_RIVALS = Phrase("it did a rival's buildings more good, or less harm")
_OPENINGS = Phrase("it left a good place open to a rival")
_ANSWERS = Phrase("it looks as good, but does worse once the rivals have answered")


def shortfall(verdict: Verdict) -> Phrase:
    """Of a turn that was not the best."""
    sketch, played, best, loss = verdict
    had, missed = _parts(sketch, played), _parts(sketch, best)
    gaps = {why: missed[why] - had[why] for why in had}
    at_first_sight = best.value - played.value
    gaps[_of_buildings(played, best)] = at_first_sight - sum(gaps.values())
    gaps[_ANSWERS] = loss - max(at_first_sight, 0)
    return max(gaps, key=gaps.__getitem__)


def wrong_keep(kept: str, better: str) -> Phrase:
    return Phrase(
        "it kept {kept}, and {better} was the better card", kept=Card(kept), better=Card(better)
    )


def _parts(sketch: Sketch, turn: Turn) -> dict[Phrase, float]:
    """Each is what the estimate would fall by without it. The rest is buildings and blocks."""
    land, own, judge = turn.land, turn.own, Judge(sketch, sketch.mover, HARD)
    without = {
        _CONTRACTS: judge.value(land, replace(own, contracts=())),
        _HAND: turn.value
        - judge.holdings(land, own)
        + judge.holdings(land, replace(own, tiles=())),
        _GOALS: Judge(sketch, sketch.mover, replace(HARD, goals=0)).value(land, own),
        _RIVALS: Judge(sketch, sketch.mover, replace(HARD, spoil=0)).value(land, own),
        _OPENINGS: turn.value - judge.openings(land, own),
    }
    return {why: turn.value - rest for why, rest in without.items()}


def _of_buildings(played: Turn, best: Turn) -> Phrase:
    place = played.land.grid.place
    standing = {site.cell for site in best.own.works}
    if early := [place(cell) for cell in played.roofs if cell in standing]:
        return Phrase("it roofed {places} too soon", places=Listed(early))
    standing = {site.cell for site in played.own.works}
    if late := [place(cell) for cell in best.roofs if cell in standing]:
        return Phrase("it left {places} without a roof", places=Listed(late))
    if len(played.builds) < len(best.builds):
        return Phrase("it took blocks when it could have built")
    if len(played.builds) > len(best.builds):
        return Phrase("it spent blocks that were worth more in the supply")
    return Phrase("its tile and blocks earn less where they went")
