"""Why a turn fell short, in plain words: the part of the judge's estimate that differs most."""

from dataclasses import replace

from ..bots.judge import Judge
from ..bots.planner import Turn
from ..bots.sketch import Sketch
from ..bots.weights import HARD
from ..city import changes, worth
from ..phrase import Card, Listed, Phrase, named
from ..state import Table
from .loss import Verdict

_CONTRACTS = Phrase("it did less for the contracts in hand")
_HAND = Phrase("it spent the tile that was more useful to hold")
_GOALS = Phrase("it lost ground in the race for the goals")
_RIVALS = Phrase("it left a rival's buildings worth more")
_OPENINGS = Phrase("it left a good place open to a rival")
_ANSWERS = Phrase("it left less to gain in the next round")
_WEIGHTY = 0.25
"""A second cause is named if it has this share of the loss."""
_MOST_DEEDS = 3


def shortfall(verdict: Verdict) -> Phrase:
    """The main cause of a turn's loss, and the second if that is weighty too."""
    sketch, played, best, loss = verdict
    had, missed = _parts(sketch, played), _parts(sketch, best)
    gaps = {why: missed[why] - had[why] for why in had}
    at_first_sight, of_roofs = best.value - played.value, _of_roofs(played, best)
    gaps[of_roofs or _of_blocks(played, best)] = at_first_sight - sum(gaps.values())
    later = of_roofs or _ANSWERS  # A roof's timing shows only as the game goes on.
    gaps[later] = gaps.get(later, 0) + loss - max(at_first_sight, 0)
    first, second, *_ = sorted(gaps, key=gaps.__getitem__, reverse=True)
    return Listed([first, second]) if gaps[second] > _WEIGHTY * loss else first


def difference(before: Table, played: Table, better: Table) -> Phrase | None:
    """What the better turn does that the played one did not, weightiest first."""
    seat, city = before.to_move, better.city
    assert seat is not None
    _, had_built, had_roofed = changes(before.city, played.city)
    [laid], built, roofed = changes(before.city, city)
    scores = [
        Phrase("{at} for {points}", at=at, points=worth(better.rules, city, at))
        for at in roofed
        if at not in had_roofed
    ]
    claims = [it for it in better.players[seat].claimed if it not in played.players[seat].claimed]
    is_same_tile = laid in played.city and played.city[laid].tile == city[laid].tile
    lays = Phrase("lays {tile} at {at}", tile=Card(city[laid].tile), at=laid)
    builds = [at for at in built if at not in had_built]
    deeds = (
        Phrase("roofs {buildings}", buildings=Listed(scores)) if scores else None,
        Phrase("claims {contracts}", contracts=named(claims)) if claims else None,
        None if is_same_tile else lays,
        Phrase("builds on {places}", places=Listed(builds)) if builds else None,
    )
    return Listed(found[:_MOST_DEEDS]) if (found := [*filter(None, deeds)]) else None


def wrong_keep(kept: str, better: str) -> Phrase:
    return Phrase(
        "it kept {kept}, and {better} was the better card", kept=Card(kept), better=Card(better)
    )


def _parts(sketch: Sketch, turn: Turn) -> dict[Phrase, float]:
    """For each cause, by how much the turn's estimate would fall without that part of it.

    What these leave over comes from buildings and blocks.
    """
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


def _of_roofs(played: Turn, best: Turn) -> Phrase | None:
    place = played.land.grid.place
    standing = {site.cell for site in best.own.works}
    if early := [place(cell) for cell in played.roofs if cell in standing]:
        return Phrase("it roofed {places} too soon", places=Listed(early))
    standing = {site.cell for site in played.own.works}
    if late := [place(cell) for cell in best.roofs if cell in standing]:
        return Phrase("it left {places} without a roof", places=Listed(late))
    return None


def _of_blocks(played: Turn, best: Turn) -> Phrase:
    if len(played.builds) < len(best.builds):
        return Phrase("it took blocks when it could have built")
    if len(played.builds) > len(best.builds):
        return Phrase("it spent blocks that were worth more in the supply")
    return Phrase("its tile and blocks earn less where they went")
