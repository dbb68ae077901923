"""The referee: what an order leads to, and which orders are open."""

from typing import TypeVar

from . import events as ev
from . import limits
from .city import buildings, free_places, terms, worth
from .conditions import condition
from .contracts import holds
from .dice import draw
from .errors import Illegal, OutOfTurn
from .folding import evolve
from .goals import shares, standings
from .orders import ALL, Build, Claim, End, Keep, Order, Roof, Take, Undo, Zone
from .phases import PHASE_NAMES
from .phrase import Card, Joined, Phrase, Plural, Typed, named
from .state import Phase, State, Status, Table, View, view

DRAW = 2

_PHASES: dict[type, Phase] = {
    Zone: "zoning",
    Build: "construction",
    Take: "construction",
    Roof: "completion",
    Claim: "completion",
    End: "completion",
}
_NOT_TO_MOVE: dict[Status, Phrase] = {
    "waiting": Phrase("the game is waiting"),
    "running": Phrase("it is not your turn"),
    "finished": Phrase("the game is finished"),
    "cancelled": Phrase("the game is cancelled"),
}

Action = TypeVar("Action", ev.Zoned, ev.Took, ev.Built)


def decide(state: State, seat: int, order: Order) -> list[ev.Event]:
    """The events that an order leads to. Raises `Illegal`.

    The wish `best` is a question for the adviser, which `play` asks before it comes here.
    """
    seen = view(state, seat)
    table, hand = seen.table, seen.hand
    if table.to_move != seat:
        raise OutOfTurn(order, _NOT_TO_MOVE[table.status])
    _unless(order, _why_not_now(seen, order))
    match order:
        case Zone(tile, at):
            if tile not in hand.tiles:
                raise Illegal(
                    order,
                    Phrase("your hand holds {tiles}; lay one of those", tiles=named(hand.tiles)),
                )
            _unless(order, limits.why_not_zone(table.city, at))
            return [_lapsing(state, ev.Zoned(seat, tile, at, limits.ACTIONS))]
        case Take(blocks):
            _unless(order, limits.why_not_take(table, seat, blocks))
            return [_lapsing(state, ev.Took(seat, blocks, table.actions_left - blocks))]
        case Build(at):
            _unless(order, limits.why_not_build(table, seat, at))
            floors = table.city[at].floors + 1
            return [_lapsing(state, ev.Built(seat, at, floors, table.actions_left - 1))]
        case Roof(at):
            _unless(order, limits.why_not_roof(table, seat, at))
            counted = terms(table.rules, table.city, at)
            points = worth(table.rules, table.city, at)
            return [ev.Roofed(seat, at, table.city[at].floors, counted, points, state.deck[:DRAW])]
        case Claim():
            return _claim(seen, seat, order)
        case End():
            ended = ev.Ended(seat, draw(state, f"turn {table.turn}", state.bag, DRAW))
            return [ended, _finish(table)] if table.turn == table.rules.turns else [ended]
        case Keep():
            kept = granted(order, hand.offer)
            if kept is None:
                raise Illegal(
                    order,
                    Phrase(
                        "you drew {drawn}; keep one of those, or add 'or best'",
                        drawn=named(hand.offer),
                    ),
                )
            if table.phase == "planning":
                return [ev.KeptTile(seat, kept)]
            return [ev.KeptContract(seat, kept, list(hand.offer))]
        case Undo():
            _unless(order, limits.why_not_undo(table))
            return [ev.Undone(seat)]


def legal(seen: View) -> list[Order]:
    """Each single order that is open to this seat, with ids in full."""
    table, seat, hand = seen.table, seen.seat, seen.hand
    if seat is None or table.to_move != seat:
        return []
    orders: list[Order]
    if hand.offer:
        orders = [Keep((drawn,)) for drawn in dict.fromkeys(hand.offer)]
    elif table.phase == "zoning":
        places = free_places(table.city)
        orders = [Zone(tile, at) for tile in dict.fromkeys(hand.tiles) for at in places]
    elif table.phase == "construction":
        orders = [Build(at) for at in limits.building_places(table, seat)]
        if not limits.why_not_take(table, seat, 1):
            orders.append(Take())
    else:
        places = limits.unfinished(table.city, seat)
        orders = [Roof(at) for at in places if not limits.why_not_roof(table, seat, at)]
        orders += [Claim(contract) for contract in claimable(seen)]
        orders.append(End())
    if not limits.why_not_undo(table):
        orders.append(Undo())
    return orders


def claimable(seen: View) -> list[str]:
    """The contracts in this seat's hand whose condition holds."""
    if seen.seat is None or not seen.hand.contracts:
        return []
    rules, city = seen.table.rules, seen.table.city
    own = buildings(city, seen.seat)
    return [held for held in seen.hand.contracts if holds(rules, city, own, rules.contracts[held])]


def granted(keep: Keep, offer: tuple[str, ...]) -> str | None:
    """What the first wish that the draw allows would keep."""
    for wish in keep.wishes:
        if wish in ("1", "2"):
            return offer[int(wish) - 1]
        if wish in offer:
            return wish
    return None


def next_step(seen: View) -> Phrase:
    """What the seat that is to move has to do now."""
    table, hand = seen.table, seen.hand
    if hand.offer:
        return Phrase(
            "keep one of your draw: 'keep 1' ({first}) or 'keep 2' ({second})",
            first=Card(hand.offer[0]),
            second=Card(hand.offer[1]),
        )
    if table.phase == "zoning":
        example = Zone(hand.tiles[0], free_places(table.city)[0])
        return Phrase("lay a tile, as in '{order}'", order=Typed(example))
    if table.phase == "construction":
        return Plural(
            "use your {n} action left, with 'build PLACE' or 'take'",
            "use your {n} actions left, with 'build PLACE' or 'take'",
            table.actions_left,
        )
    return Phrase("roof or claim if you can, then 'end'")


def _unless(order: Order, objection: Phrase | None) -> None:
    if objection:
        raise Illegal(order, objection)


def _why_not_now(seen: View, order: Order) -> Phrase | None:
    if isinstance(order, Undo) or (seen.hand.offer and isinstance(order, Keep)):
        return None
    if seen.hand.offer:
        fault = Phrase("a draw is waiting")
    elif isinstance(order, Keep):
        fault = Phrase("nothing is drawn to keep")
    elif (phase := _PHASES[type(order)]) != seen.table.phase:
        fault = Phrase(
            "that belongs to {phase}, and you are in {current}",
            phase=PHASE_NAMES[phase],
            current=PHASE_NAMES[seen.table.phase],
        )
    else:
        return None
    return Joined("; ", [fault, next_step(seen)])


def _lapsing(state: State, event: Action) -> Action:
    """The event, with no actions left if neither a take nor a build could follow it."""
    taken = event.blocks if isinstance(event, ev.Took) else 0
    if event.actions and state.table.players[event.seat].reserve == taken:
        after = evolve(state, event).table
        if not limits.building_places(after, event.seat):
            event.actions = 0
    return event


def _claim(seen: View, seat: int, order: Claim) -> list[ev.Event]:
    rules, ready = seen.table.rules, claimable(seen)
    if order.contract != ALL:
        if order.contract not in seen.hand.contracts:
            cards = Joined(", ", map(Card, seen.hand.contracts))
            held = cards if seen.hand.contracts else Phrase("none; each roof draws one")
            raise Illegal(
                order, Phrase("you do not hold that contract; you hold {held}", held=held)
            )
        if order.contract not in ready:
            wanted = condition(rules, rules.contracts[order.contract])
            raise Illegal(
                order,
                Phrase("its condition does not hold yet; first {condition}", condition=wanted),
            )
        ready = [order.contract]
    points = {contract: rules.contracts[contract].points for contract in ready}
    return [ev.Claimed(seat, points)] if points else []


def _finish(table: Table) -> ev.Finished:
    awards = [
        ev.Award(goal=goal.id, seat=seat, points=points)
        for goal in (table.rules.goals[name] for name in table.goals)
        for seat, points in shares(goal, standings(table, goal)).items()
    ]
    totals = {
        seat: table.players[seat].score + sum(a["points"] for a in awards if a["seat"] == seat)
        for seat in table.order
        if not table.players[seat].resigned
    }
    best = max(totals.values(), default=0)
    return ev.Finished(awards, [seat for seat, total in totals.items() if total == best])
