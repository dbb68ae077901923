"""Playing a message of orders: all or nothing up to each draw."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .bots import choose
from .errors import Illegal
from .events import Event, Roofed
from .folding import advance
from .orders import BEST, End, Keep, Order, Undo, draws
from .phrase import Phrase
from .referee import decide, granted
from .state import State, view

_RAN_OVER = Phrase("your turn is over by then; leave out what follows its end and keep")


@dataclass(slots=True)
class Outcome:
    """What came of a message: the first `applied` orders stand, and `error` stopped the rest."""

    state: State
    events: list[Event] = field(default_factory=list)
    applied: int = 0
    error: Illegal | None = None


def play(
    state: State,
    seat: int,
    orders: Sequence[Order],
    *,
    autokeep: bool = False,
    dry_run: bool = False,
) -> Outcome:
    """Play a seat's orders.

    An illegal order takes back those before it, but never a draw, or failing on purpose would
    be a way to peek. A dry run stops at the first draw and does not make it. With `autokeep`,
    each draw that the orders do not answer gets `keep best`.
    """
    # `standing` is the outcome up to the latest draw, which an illegal order falls back to.
    standing, trial = Outcome(state), Outcome(state.copy())
    no_choice = False  # The latest order drew fewer than two, so a `keep` after it is passed over.
    for index, order in enumerate(orders):
        trial.applied = index + 1
        if no_choice and isinstance(order, Keep):
            no_choice, standing.applied = False, trial.applied
            continue
        try:
            completing = state.table.phase == "completion"
            if autokeep and index == 0 and completing and not isinstance(order, Undo):
                _keep_unasked(trial, seat, order)
            events = decide(trial.state, seat, _advised(trial.state, seat, order))
        except Illegal as error:
            ran_over = state.table.to_move == seat != trial.state.table.to_move
            standing.error = type(error)(order, _RAN_OVER if ran_over else error.why)
            return standing
        is_draw = draws(order)
        if is_draw and dry_run:
            _extend(trial, [replace(e, drawn=[]) for e in events if isinstance(e, Roofed)])
            break
        _extend(trial, events)
        no_choice = is_draw and not trial.state.hands[seat].offer
        if autokeep and (is_draw or isinstance(order, Undo)):
            following = orders[index + 1] if index + 1 < len(orders) else None
            if is_draw or (following and not isinstance(following, Undo)):
                _keep_unasked(trial, seat, following)
        if is_draw:
            standing = Outcome(trial.state.copy(), trial.events.copy(), trial.applied)
    return trial


def rehearse(
    state: State, seat: int, orders: Sequence[Order], *, autokeep: bool = False
) -> Outcome:
    """A dry run of a whole turn: it goes past each draw without making it.

    So the only `keep` that counts is one for a draw that was waiting already. The position stays
    in this turn, as it stands before its `end`.
    """
    trial, has_ended = Outcome(state.copy(), applied=len(orders)), False
    for index, order in enumerate(orders):
        if isinstance(order, Keep) and not trial.state.hands[seat].offer:
            continue
        if has_ended:
            return Outcome(state, error=Illegal(order, _RAN_OVER))
        is_last = isinstance(order, Keep) and trial.state.table.phase == "planning"
        step = play(trial.state, seat, [order], autokeep=autokeep and not index, dry_run=True)
        if step.error:
            return Outcome(state, error=step.error)
        has_ended = is_last or isinstance(order, End)
        trial.events += step.events
        trial.state = trial.state if is_last else step.state
    return trial


def _extend(trial: Outcome, events: Sequence[Event]) -> None:
    advance(trial.state, events)
    trial.events += events


def _keep_unasked(trial: Outcome, seat: int, following: Order | None) -> None:
    """Answer a waiting draw with `keep best`, unless the next order answers it."""
    if trial.state.hands[seat].offer and not isinstance(following, Keep):
        _extend(trial, decide(trial.state, seat, _advised(trial.state, seat, Keep())))


def _advised(state: State, seat: int, order: Order) -> Order:
    """The order, with the adviser's pick if it is a keep that comes down to `best`."""
    offer = state.hands[seat].offer
    if not (offer and isinstance(order, Keep) and BEST in order.wishes):
        return order
    before = Keep(order.wishes[: order.wishes.index(BEST)])
    return Keep((granted(before, offer) or choose(view(state, seat)),))
