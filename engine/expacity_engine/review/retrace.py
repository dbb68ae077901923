"""A log as turns: the position before each, the orders that stood, and what was drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from .. import events as ev
from ..folding import evolve, fold
from ..orders import Build, Claim, End, Keep, Order, Roof, Take, Zone
from ..state import State


class Draw(NamedTuple):
    """`state` follows the draw. Any of the `pool` could have come in place of the `offer`."""

    state: State
    offer: Sequence[str]
    pool: Sequence[str]
    of: Literal["tiles", "contracts", "returned"]
    kept: str


@dataclass
class PlayedTurn:
    """`at_its_end` is before its last draw. `first_event` is the one that laid its tile."""

    before: State
    at_its_end: State
    seat: int
    first_event: int = 0
    orders: list[Order] = field(default_factory=list)
    draws: list[Draw] = field(default_factory=list)


def played_turns(events: Sequence[ev.Event]) -> Iterator[PlayedTurn]:
    """What was taken back leaves no trace."""
    state, turn, undrawn = fold(events[:1]), None, 0
    for event in events[1:]:
        after = evolve(state, event)
        if isinstance(event, ev.Started):
            undrawn = len(event.deck)
        elif turn and isinstance(event, get_args(ev.Move)):
            _note(turn, event, state, after, undrawn)
            undrawn -= len(event.drawn) if isinstance(event, ev.Roofed) else 0
        if (after.table.turn, after.table.to_move) != (state.table.turn, state.table.to_move):
            yield from [turn] if turn else []
            seat = after.table.to_move
            turn = None if seat is None else PlayedTurn(after, after, seat)
        state = after


def _note(turn: PlayedTurn, event: ev.Event, state: State, after: State, undrawn: int) -> None:
    """The deck's first `undrawn` cards are as they were shuffled.

    The rest come in the order in which they were put back, so no chance is left in them.
    """
    match event:
        case ev.Zoned(_, tile, at):
            turn.orders.append(Zone(tile, at))
            turn.first_event = after.table.version
        case ev.Took(_, blocks):
            turn.orders.append(Take(blocks))
        case ev.Built(_, at):
            turn.orders.append(Build(at))
        case ev.Claimed(_, contracts):
            turn.orders.append(Claim(*contracts) if len(contracts) == 1 else Claim())
        case ev.Roofed(at=at, drawn=drawn):
            turn.orders.append(Roof(at))
            draw = Draw(after, drawn, state.deck[:undrawn], "contracts", "")
            if undrawn < len(drawn):
                draw = draw._replace(pool=drawn, of="returned")
            turn.draws += [draw] if len(drawn) > 1 else []
        case ev.Ended(_, drawn):
            turn.orders.append(End())
            turn.at_its_end = state
            turn.draws += [Draw(after, drawn, state.bag, "tiles", "")] if len(drawn) > 1 else []
        case ev.KeptContract(_, kept) | ev.KeptTile(_, kept):
            turn.orders.append(Keep((kept,)))
            turn.draws[-1] = turn.draws[-1]._replace(kept=kept)
        case ev.Undone():
            turn.orders.pop()
