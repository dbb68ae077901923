"""Folding events into a state. Nothing here judges an order or rolls a die."""

from bisect import insort
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import events as ev
from .cards import CITY_HALL
from .city import Site
from .places import CENTRE
from .state import Hand, Player, State, Table


def evolve(state: State, *events: ev.Event) -> State:
    """The state after these events. The one passed in is unchanged."""
    return advance(state.copy(), events)


def fold(events: Sequence[ev.Event]) -> State:
    """The state after a whole log."""
    created = events[0]
    if not isinstance(created, ev.Created):
        raise ValueError("a log starts with the game's creation")
    rules, seats = created.rules, range(created.seats)
    table = Table(
        rules=rules,
        height_cap=created.height_cap,
        commitment=created.commitment,
        players=[Player(rules.pieces.supply, rules.pieces.reserve) for _ in seats],
        city={CENTRE: Site(CITY_HALL)},
        bag=rules.turns,
    )
    state = State(table, [Hand() for _ in seats], list(rules.tiles), created.seed)
    state.pinned_order = tuple(created.order or ())
    return advance(state, events[1:])


def advance(state: State, events: Iterable[ev.Event]) -> State:
    """`evolve` without the copy, for a state that nobody else holds."""
    table = state.table
    for event in events:
        _EFFECTS[type(event)](state, event)
        table.version += 1
    table.can_undo = bool(state.steps)
    table.bag = len(state.bag)
    for player, hand in zip(table.players, state.hands, strict=True):
        player.tiles, player.contracts = len(hand.tiles), len(hand.contracts)
    return state


def _joined(state: State, event: ev.Joined) -> None:
    state.entropy += ((event.seat, event.entropy),)


def _left(state: State, event: ev.Left) -> None:
    state.entropy = tuple(share for share in state.entropy if share[0] != event.seat)


def _started(state: State, event: ev.Started) -> None:
    table = state.table
    table.status, table.order, table.goals = "running", tuple(event.order), tuple(event.goals)
    state.deck = list(event.deck)
    for seat, tiles in zip(event.order, event.hands, strict=True):
        state.hands[seat].tiles = tuple(sorted(tiles))
        for tile in tiles:
            state.bag.remove(tile)
    _pass_turn(state)


def _zoned(state: State, event: ev.Zoned) -> None:
    hand = state.hands[event.seat]
    hand.tiles = without(hand.tiles, event.tile)
    state.table.city[event.at] = Site(event.tile)
    state.table.players[event.seat].touched += (event.at,)
    _step(state, event, event.actions)


def _took(state: State, event: ev.Took) -> None:
    player = state.table.players[event.seat]
    player.reserve -= event.blocks
    player.supply += event.blocks
    _step(state, event, event.actions)


def _built(state: State, event: ev.Built) -> None:
    table = state.table
    player = table.players[event.seat]
    player.supply -= 1
    player.touched += (event.at,)
    table.city[event.at] = Site(table.city[event.at].tile, event.seat, event.floors)
    table.raised += (event.at,)
    _step(state, event, event.actions)


def _roofed(state: State, event: ev.Roofed) -> None:
    table, hand = state.table, state.hands[event.seat]
    table.city[event.at] = Site(table.city[event.at].tile, event.seat, event.floors, True)
    table.players[event.seat].score += event.points
    table.players[event.seat].touched += (event.at,)
    del state.deck[: len(event.drawn)]
    state.steps = ()
    if len(event.drawn) > 1:
        hand.offer = tuple(event.drawn)
    else:
        hand.contracts = _with(hand.contracts, *event.drawn)


def _kept_contract(state: State, event: ev.KeptContract) -> None:
    hand = state.hands[event.seat]
    state.deck += without(hand.offer, event.kept)
    hand.contracts, hand.offer = _with(hand.contracts, event.kept), ()
    _step(state, event, 0)


def _claimed(state: State, event: ev.Claimed) -> None:
    player, hand = state.table.players[event.seat], state.hands[event.seat]
    player.score += sum(event.contracts.values())
    player.claimed += tuple(sorted(event.contracts))
    hand.contracts = tuple(held for held in hand.contracts if held not in event.contracts)
    _step(state, event, 0)


def _ended(state: State, event: ev.Ended) -> None:
    hand = state.hands[event.seat]
    for tile in event.drawn:
        state.bag.remove(tile)
    state.steps = ()
    if len(event.drawn) > 1:
        hand.offer, state.table.phase = tuple(event.drawn), "planning"
    else:
        hand.tiles = _with(hand.tiles, *event.drawn)
        _pass_turn(state)


def _kept_tile(state: State, event: ev.KeptTile) -> None:
    hand = state.hands[event.seat]
    for tile in without(hand.offer, event.kept):
        insort(state.bag, tile)
    hand.tiles, hand.offer = _with(hand.tiles, event.kept), ()
    _pass_turn(state)


def _undone(state: State, event: ev.Undone) -> None:
    table, hand = state.table, state.hands[event.seat]
    player = table.players[event.seat]
    (step, actions), state.steps = state.steps[-1], state.steps[:-1]
    table.actions_left, table.undos = actions, table.undos + 1
    table.phase = "construction" if actions else "completion"
    match step:
        case ev.Zoned(_, tile, at):
            del table.city[at]
            hand.tiles, table.phase = _with(hand.tiles, tile), "zoning"
            player.touched = player.touched[:-1]
        case ev.Took(_, blocks):
            player.reserve += blocks
            player.supply -= blocks
        case ev.Built(seat, at, floors):
            table.city[at] = Site(table.city[at].tile, seat if floors > 1 else None, floors - 1)
            table.raised, player.touched = table.raised[:-1], player.touched[:-1]
            player.supply += 1
        case ev.KeptContract(_, kept, offer):
            state.deck.pop()
            hand.contracts, hand.offer = without(hand.contracts, kept), tuple(offer)
        case ev.Claimed(_, contracts):
            player.score -= sum(contracts.values())
            player.claimed = player.claimed[: -len(contracts)]
            hand.contracts = _with(hand.contracts, *contracts)


def _resigned(state: State, event: ev.Resigned) -> None:
    state.table.players[event.seat].resigned = True


def _resumed(state: State, event: ev.Resumed) -> None:
    state.table.players[event.seat].resigned = False


def _finished(state: State, event: ev.Finished) -> None:
    table = state.table
    table.status, table.awards, table.winners = "finished", (*event.awards,), (*event.winners,)
    for award in event.awards:
        table.players[award["seat"]].score += award["points"]


def _cancelled(state: State, event: ev.Cancelled) -> None:
    state.table.status, state.table.to_move, state.steps = "cancelled", None, ()


def _step(state: State, event: ev.Undoable, actions: int) -> None:
    table = state.table
    state.steps += ((event, table.actions_left),)
    table.actions_left = actions
    table.phase = "construction" if actions else "completion"


def _pass_turn(state: State) -> None:
    table = state.table
    if table.turn == table.rules.turns:
        table.to_move = None
        return
    table.to_move = seat = table.order[table.turn % len(table.order)]
    table.turn += 1
    table.phase, table.raised, table.undos = "zoning", (), 0
    table.players[seat].touched = ()


def _with(held: tuple[str, ...], *more: str) -> tuple[str, ...]:
    return tuple(sorted(held + more))


def without(held: tuple[str, ...], one: str) -> tuple[str, ...]:
    index = held.index(one)
    return held[:index] + held[index + 1 :]


_EFFECTS: dict[type, Callable[[State, Any], None]] = {
    ev.Joined: _joined,
    ev.Left: _left,
    ev.Started: _started,
    ev.Zoned: _zoned,
    ev.Took: _took,
    ev.Built: _built,
    ev.Roofed: _roofed,
    ev.KeptContract: _kept_contract,
    ev.Claimed: _claimed,
    ev.Ended: _ended,
    ev.KeptTile: _kept_tile,
    ev.Undone: _undone,
    ev.Resigned: _resigned,
    ev.Resumed: _resumed,
    ev.Finished: _finished,
    ev.Cancelled: _cancelled,
}
