"""Replaying a log that is not trusted: each event must be the one that rules and dice give."""

from typing import TypeGuard, get_args

from . import events as ev
from .cards import HeightCap
from .deal import LOGIC, MIN_SEATS, create, deal
from .dice import MAX_SEED
from .errors import BadRecord, BadRules, OrderError, excerpt
from .folding import advance, fold
from .log import Data, canonical, decode, encode
from .notation import read_order
from .orders import ALL
from .phrase import Phrase
from .referee import decide
from .rulebook import MAX_SEATS
from .state import State

MAX_ENTROPY = 10_000
"""Every draw hashes each seat's entropy, so this bounds the work of a replay."""

_FROM_THE_SEED = ("order", "goals", "hands", "deck", "drawn")


class Replay:
    """A game that is rebuilt one checked event at a time."""

    def __init__(self) -> None:
        self.state: State | None = None
        self._due: list[ev.Event] = []

    def follow(self, data: Data) -> State:
        """The state after one more stored event. Raises `BadRecord` if it cannot come next."""
        told = _decoded(data)
        if not self._due:
            self._due = _expected(self.state, told) if self.state else [_creation(told)]
        true = self._due.pop(0)
        _compare(encode(told), encode(true))
        self.state = advance(self.state, [true]) if self.state else fold([true])
        return self.state


def is_line(value: object) -> TypeGuard[str]:
    """Whether this is one short line of printable text."""
    return isinstance(value, str) and len(value) <= 200 and value.isprintable()


def _decoded(data: Data) -> ev.Event:
    logic = data.get("logic", LOGIC)
    if type(logic) is not int or not 1 <= logic <= LOGIC:
        raise BadRecord(
            Phrase(
                "it was played by version {version} of the rules' logic, which this release"
                " does not know; try a newer one",
                version=excerpt(logic),
            )
        )
    try:
        if type(data["v"]) is int:
            return decode(data)
    except BadRules as error:
        raise BadRecord(Phrase("its rule set is faulty: {fault}", fault=error.phrase)) from None
    except (KeyError, TypeError, ValueError):
        pass
    raise BadRecord(
        Phrase("its type, version and fields are not those of any event in this release")
    )


def _creation(told: ev.Event) -> ev.Created:
    if not isinstance(told, ev.Created):
        raise BadRecord(Phrase("a record starts with the game's creation"))
    if type(told.seats) is not int or not MIN_SEATS <= told.seats <= MAX_SEATS:
        raise BadRecord(
            Phrase("a game has {least} to {most} seats", least=MIN_SEATS, most=MAX_SEATS)
        )
    if told.height_cap not in get_args(HeightCap):
        raise BadRecord(Phrase("its 'height_cap' must be own or city"))
    if not is_line(told.seed) or len(told.seed.encode()) > MAX_SEED:
        raise BadRecord(
            Phrase("its 'seed' must be one line of at most {most} bytes", most=MAX_SEED)
        )
    if told.order is not None and not _is_order_of(told.order, told.seats):
        raise BadRecord(Phrase("its 'order' must name each seat once"))
    return create(told.rules, told.seats, told.seed, told.height_cap, told.order)


def _is_order_of(order: object, seats: int) -> bool:
    if not isinstance(order, list) or any(type(seat) is not int for seat in order):
        return False
    return sorted(order) == list(range(seats))


def _expected(state: State, told: ev.Event) -> list[ev.Event]:
    """What truly follows from the choice that this event tells of."""
    table = state.table
    if table.status == "finished":
        raise BadRecord(Phrase("nothing follows the end of the game"))
    match told:
        case ev.Created():
            raise BadRecord(Phrase("the game has been created already"))
        case ev.Cancelled():
            raise BadRecord(Phrase("the game was cancelled, so it has no result to check"))
        case ev.Finished():
            raise BadRecord(
                Phrase(
                    "the game is in turn {turn} of {turns}",
                    turn=table.turn,
                    turns=table.rules.turns,
                )
            )
        case ev.Joined() | ev.Left() | ev.Started() if table.status != "waiting":
            raise BadRecord(Phrase("the game has started already"))
        case ev.Started():
            if len(state.entropy) < MIN_SEATS:
                raise BadRecord(Phrase("a game needs {least} players to start", least=MIN_SEATS))
            started = deal(state)
            if state.pinned_order and told.order != started.order:
                why = Phrase("its 'order' is not {order}, which event 1 pins", order=started.order)
                raise BadRecord(why)
            return [started]
    _check_seat(state, told)
    if isinstance(told, ev.Joined | ev.Left | ev.Resigned | ev.Resumed):
        return [told]
    try:
        events = decide(state, told.seat, read_order(_order_text(told).lower(), table.rules))
    except OrderError as error:
        fault = Phrase("seat {seat} could not play {refusal}", seat=told.seat, refusal=error.phrase)
        raise BadRecord(fault) from None
    if not events:
        raise BadRecord(
            Phrase("seat {seat} held no contract that could be claimed", seat=told.seat)
        )
    return events


def _check_seat(
    state: State, told: ev.Joined | ev.Left | ev.Resigned | ev.Resumed | ev.Move
) -> None:
    seat, players = told.seat, state.table.players
    if type(seat) is not int or not 0 <= seat < len(players):
        raise BadRecord(Phrase("there is no seat {seat}", seat=excerpt(seat)))
    has_joined = seat in dict(state.entropy)
    if isinstance(told, ev.Joined):
        if has_joined:
            raise BadRecord(Phrase("seat {seat} has joined already", seat=seat))
        if not isinstance(told.entropy, str) or len(told.entropy) > MAX_ENTROPY:
            raise BadRecord(
                Phrase(
                    "its 'entropy' must be text of at most {most:,} characters", most=MAX_ENTROPY
                )
            )
    elif not has_joined:
        raise BadRecord(Phrase("seat {seat} never joined", seat=seat))
    elif isinstance(told, ev.Resigned) and players[seat].resigned:
        raise BadRecord(Phrase("seat {seat} has resigned already", seat=seat))
    elif isinstance(told, ev.Resumed) and not players[seat].resigned:
        raise BadRecord(Phrase("seat {seat} has not resigned", seat=seat))


def _order_text(move: ev.Move) -> str:
    """The order behind a move, as text, so that the notation checks what the record says."""
    match move:
        case ev.Zoned():
            return f"zone {excerpt(move.tile)} {excerpt(move.at)}"
        case ev.Took():
            return f"take {excerpt(move.blocks)}"
        case ev.Built():
            return f"build {excerpt(move.at)}"
        case ev.Roofed():
            return f"roof {excerpt(move.at)}"
        case ev.KeptContract() | ev.KeptTile():
            return f"keep {excerpt(move.kept)}"
        case ev.Claimed():
            is_one = isinstance(move.contracts, dict) and len(move.contracts) == 1
            return f"claim {excerpt(next(iter(move.contracts))) if is_one else ALL}"
        case ev.Ended():
            return "end"
        case ev.Undone():
            return "undo"


def _compare(told: Data, true: Data) -> None:
    """As canonical text, because to Python 1, 1.0 and true are all equal."""
    for field, value in true.items():
        said, wanted = canonical(told[field]), canonical(value)
        if said != wanted:
            truth = _truth(field, excerpt(wanted, 80))
            raise BadRecord(
                Phrase(
                    "its '{field}' is {value}, but {truth}",
                    field=field,
                    value=excerpt(said, 80),
                    truth=truth,
                )
            )


def _truth(field: str, value: str) -> Phrase:
    if field == "commitment":
        return Phrase("the seed hashes to {value}", value=value)
    if field in _FROM_THE_SEED:
        return Phrase("the seed gives {value}", value=value)
    return Phrase("the rules give {value}", value=value)
