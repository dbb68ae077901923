"""Hints: whole turns that are legal whatever is drawn, each with its points and a reason."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from ..cards import LOTS, RESIDENTIAL
from ..city import worth
from ..folding import evolve
from ..orders import Build, Claim, End, Keep, Order, Roof, Zone
from ..phrase import Card, Listed, Phrase, named
from ..places import neighbours
from ..referee import claimable, decide
from ..state import State, Table, View, view
from .levels import ADVISER, choose, construct, rehearsal, roofs, turns
from .planner import Turn

_MOST_REASONS = 3


@dataclass(frozen=True, slots=True)
class Hint:
    """The rest of a turn, ready to paste, with the points that it scores and why it is good."""

    orders: tuple[Order, ...]
    points: int
    reason: Phrase


def hints(seen: View, count: int = 3) -> list[Hint]:
    """The best few ways to finish this seat's turn, best first; none when it is not to move."""
    seat, table = seen.seat, seen.table
    if seat is None or table.to_move != seat or count < 1:
        return []
    state = rehearsal(seen)
    first: list[Order] = []
    if seen.hand.offer:
        kept = choose(seen)
        first = [Keep((kept,))]
        if table.phase == "planning":
            reason = Phrase("keeps the {tile} tile, the more useful one now", tile=Card(kept))
            return [Hint(tuple(first), 0, reason)]
        state = rehearsal(view(evolve(state, *decide(state, seat, first[0])), seat))
    ranked = turns(view(state, seat), ADVISER, Random(table.turn))
    chosen = _varied(ranked) if count > 1 else ranked
    return [_hint(seen, state, seat, first, turn) for turn in chosen[:count]]


def as_hint(seen: View, turn: Turn) -> Hint:
    """A whole turn that was planned for this view."""
    assert seen.seat is not None
    return _hint(seen, rehearsal(seen), seen.seat, [], turn)


def _varied(ranked: list[Turn]) -> list[Turn]:
    """Turns that differ only in where the tile goes are one idea, so the others come first."""
    ideas: dict[object, Turn] = {}
    repeats = []
    for turn in ranked:
        tile, cell = turn.zoning or ("", None)
        sites = [frozenset(c for c in cells if c != cell) for cells in (turn.builds, turn.roofs)]
        idea = (tile, len(turn.builds), len(turn.roofs), *sites)
        if ideas.setdefault(idea, turn) is not turn:
            repeats.append(turn)
    return [*ideas.values(), *repeats]


def _hint(seen: View, state: State, seat: int, first: list[Order], turn: Turn) -> Hint:
    built, state = construct(state, seat, turn)
    orders, table = [*first, *built], seen.table
    if claimable(view(state, seat)):
        orders.append(Claim())
        state = evolve(state, *decide(state, seat, Claim()))
    for roof in roofs(turn):
        orders += [roof, Keep(), Claim()]
        for order in (roof, Claim()):
            state = evolve(state, *decide(state, seat, order))
    orders += [End(), Keep()]
    points = state.table.players[seat].score - table.players[seat].score
    reasons = _reasons(table, state.table, seat, orders)[:_MOST_REASONS]
    return Hint(tuple(orders), points, Listed(reasons))


def _reasons(before: Table, after: Table, seat: int, orders: list[Order]) -> list[Phrase]:
    """What a turn does, weightiest first."""
    city = after.city
    roofed = [order.at for order in orders if isinstance(order, Roof)]
    built = [order.at for order in orders if isinstance(order, Build) and order.at not in roofed]
    claims = after.players[seat].claimed[len(before.players[seat].claimed) :]
    reasons = []
    if roofed:
        scores = (
            Phrase("{at} for {points}", at=at, points=worth(after.rules, city, at)) for at in roofed
        )
        reasons.append(Phrase("roofs {buildings}", buildings=Listed(scores)))
    if claims:
        reasons.append(Phrase("claims {contracts}", contracts=named(claims)))
    for zone in (order for order in orders if isinstance(order, Zone)):
        reasons += _effects(before, after, seat, zone)
    for at in built:
        if city[at].floors > 1:
            reasons.append(Phrase("raises {at} to {floors} floors", at=at, floors=city[at].floors))
        elif city[at].tile == RESIDENTIAL:
            reasons.append(Phrase("starts the home at {at}", at=at))
        else:
            reasons.append(Phrase("starts the office at {at}", at=at))
    if after.players[seat].supply > before.players[seat].supply:
        reasons.append(Phrase("stocks up on blocks"))
    return reasons or [Phrase("leaves your buildings as they are")]


def _effects(before: Table, after: Table, seat: int, zone: Zone) -> Iterator[Phrase]:
    """What the tile does for our unfinished buildings, and against the rivals'."""
    left_empty = zone.tile in LOTS and not after.city[zone.at].floors
    for at in neighbours(zone.at):
        site = after.city.get(at)
        if site and site.floors and not before.city[at].roofed:
            adds = after.rules.values[site.tile].get(zone.tile, -left_empty)
            if site.owner == seat and adds > 0:
                yield Phrase("adds {points} a floor to {at}", points=adds, at=at)
            elif site.owner != seat and adds < 0:
                yield Phrase("costs a rival {points} a floor at {at}", points=-adds, at=at)
