"""Looking a round ahead: each promising turn is played on against guesses at the hidden tiles."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from random import Random
from typing import NamedTuple

from .. import outlook
from ..referee import DRAW
from ..state import View
from .attention import guesses_in
from .judge import Judge
from .planner import Effort, Planner, Turn
from .sketch import Sketch
from .weights import Weights

_RIVAL = Effort(places=1, lots=1, beam=1)
_OWN = Effort(places=2, lots=1, beam=1)
_PRIOR = 0.6
"""How much the first estimate of a turn still counts, which steadies a few noisy guesses."""


class Foresight(NamedTuple):
    """How many turns are played on, and how many guesses it takes to drop the worse half."""

    turns: int
    guesses: int


class Guess(NamedTuple):
    """One way that the hidden tiles could lie: in the rivals' hands, and in the mover's draw."""

    hands: list[tuple[str, ...]]
    drawn: tuple[str, ...]
    seed: float


def best_turn(
    sketch: Sketch,
    ranked: list[Turn],
    seen: View,
    weights: Weights,
    foresight: Foresight,
    dice: Random,
) -> Turn:
    """The turn that does best. All meet the same guesses, so luck favours none of them."""
    turns = _distinct(ranked)[: foresight.turns]
    guessed = guesses(sketch, seen, dice)
    totals = dict.fromkeys(range(len(turns)), 0.0)
    while len(totals) > 1:
        for guess in islice(guessed, guesses_in(sketch, foresight.guesses)):
            for index in totals:
                totals[index] += prospect(sketch, turns[index], guess, weights)
        better = sorted(totals, key=totals.__getitem__, reverse=True)[: (len(totals) + 1) // 2]
        totals = {index: totals[index] for index in better}
    return turns[min(totals)]


def guesses(sketch: Sketch, seen: View, dice: Random) -> Iterator[Guess]:
    """Without end, and from nothing but the view."""
    unseen = [tile for tile, count in outlook.unseen(seen).items() for _ in range(count)]
    held = [seen.table.players[seat].tiles for seat in seen.table.order]
    while True:
        dice.shuffle(unseen)
        tiles = iter(unseen)
        hands = [tuple(islice(tiles, n * (i != sketch.mover))) for i, n in enumerate(held)]
        yield Guess(hands, tuple(islice(tiles, DRAW)), dice.random())


def prospect(sketch: Sketch, turn: Turn, guess: Guess, weights: Weights) -> float:
    """What a turn is worth if the guess is right, in points of lead."""
    return (_outlook(sketch, turn, guess, weights) + _PRIOR * turn.value) / (1 + _PRIOR)


def _distinct(ranked: list[Turn]) -> list[Turn]:
    """Turns that the judge cannot tell apart mostly mirror each other, so one stands for all."""
    found: dict[float, Turn] = {}
    for turn in ranked:
        found.setdefault(round(turn.value, 3), turn)
    return list(found.values())


def _outlook(sketch: Sketch, turn: Turn, guess: Guess, weights: Weights) -> float:
    """The mover's lead after this turn, the rivals' answers and the mover's next turn."""
    player, dice = sketch.mover, Random(guess.seed)
    estates = [replace(e, tiles=hand) for e, hand in zip(sketch.estates, guess.hands, strict=True)]
    estates[player] = own = replace(turn.own, just_roofed=0)
    sketch = replace(sketch, land=turn.land, estates=estates)
    if guess.drawn:
        own.tiles += (better_tile(sketch, guess.drawn, weights),)
    for _ in range(min(len(sketch.estates), sketch.to_come)):
        sketch.pass_turn()
        effort = _OWN if sketch.mover == player else _RIVAL
        for answer in Planner.of(sketch, weights, effort, dice).whole_turns()[:1]:
            sketch.land, sketch.estates[sketch.mover] = answer.land, answer.own
    return _lead(sketch, player, weights)


def better_tile(sketch: Sketch, drawn: tuple[str, ...], weights: Weights) -> str:
    """Which tile of a draw the mover should keep."""
    worth = tile_worths(sketch, drawn, weights)
    return max(worth, key=worth.__getitem__)


def tile_worths(sketch: Sketch, tiles: Iterable[str], weights: Weights) -> dict[str, float]:
    """The mover's position with each of these in hand."""
    judge, own = Judge(sketch, sketch.mover, weights), sketch.estates[sketch.mover]
    hands = {tile: replace(own, tiles=(*own.tiles, tile)) for tile in sorted(set(tiles))}
    return {tile: judge.value(sketch.land, hand) for tile, hand in hands.items()}


def _lead(sketch: Sketch, player: int, weights: Weights) -> float:
    lead = 0.0
    for index, estate in enumerate(sketch.estates):
        judge = Judge(sketch, index, weights)
        if index == player:
            lead += judge.holdings(sketch.land, estate) + judge.openings(sketch.land, estate)
        else:
            lead -= judge.holdings(sketch.land, estate) / (len(sketch.estates) - 1)
    return lead
