"""Planned turns: orders with fallbacks, written before the turn comes.

    zone R N1 or N2; build N1 or take; take 2; end; keep best
    otherwise
    zone park S1; take 3; end; keep best

Fallbacks are chosen only up to the first draw, so no plan can peek.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from .cards import RuleSet
from .city import worth
from .errors import Illegal, Unreadable, excerpt
from .message import play
from .notation import USAGE, phrases, read_order
from .orders import End, Order, Roof, Undo, Zone
from .phrase import Phrase
from .places import Place, read_place
from .state import State

MAX_TURNS = 5
MAX_FALLBACKS = 6
MAX_TRIES = 200
"""How many orders are tried in the search for a turn that fits."""

Step = list[Order]
"""An order and its fallbacks."""
Plan = list[list[Step]]
"""Whole turns, in order of preference."""

_BREAK = re.compile(r"(?:otherwise|or else|or|else)(?::| |$) ?")


def read_plan(text: str, rules: RuleSet) -> Plan:
    """The plan that a text gives. Raises `Unreadable`."""
    plan: Plan = [[]]
    for phrase in _rejoined(phrases(text)):
        if _BREAK.fullmatch(phrase):
            plan.append([])
        else:
            plan[-1].append(_step(phrase, rules, plan[-1]))
    if not all(plan):
        raise Unreadable("", Phrase("a plan needs orders, and so does each side of an 'otherwise'"))
    if len(plan) > MAX_TURNS:
        raise Unreadable(
            "", Phrase("a plan may hold at most {most} alternative turns", most=MAX_TURNS)
        )
    phrases(write_plan(plan))  # Written out in full, it must still be within the limits.
    return plan


def write_plan(plan: Plan) -> str:
    """A plan as one line that reads back as it."""
    turns = ("; ".join(" or ".join(map(str, step)) for step in turn) for turn in plan)
    return "; otherwise; ".join(turns)


def fit(plan: Plan, state: State, seat: int, least: Mapping[Place, int]) -> list[Order]:
    """The first of the plan's turns that is legal up to its first draw.

    No roof on a place in `least` may score less than it says. Raises the first choice's
    `Illegal` if nothing fits.
    """
    objections = []
    for turn in plan:
        for tried in islice(_attempts(turn, [], state, seat, least), MAX_TRIES):
            if isinstance(tried, list):
                return tried
            if tried:
                objections.append(tried)
    raise objections[0]


def roof_points(plan: Plan, state: State, seat: int) -> dict[Place, int]:
    """What each roof of the plan would score if the turn came in this position.

    Of several ways to roof one place, the first choice counts. Raises `Illegal` if the plan
    would not fit.
    """
    state = _as_if_to_move(state, seat)
    points = _roofs(fit(plan, state, seat, {}), state, seat)
    for turn in plan:
        for tried in islice(_attempts(turn, [], state, seat, {}), MAX_TRIES):
            if isinstance(tried, list):
                points = _roofs(tried, state, seat) | points
    return points


def _rejoined(said: list[str]) -> list[str]:
    """The phrases, with each fallback that a comma or a new line cut off put back on its order.

    In `zone R N1, or zone R N2` the `or` cannot start a whole turn; after `end` it can.
    """
    joined: list[str] = []
    for phrase in said:
        opening = _BREAK.match(phrase)
        rest = phrase[opening.end() :] if opening and joined else ""
        if rest and (not rest.startswith("zone ") or joined[-1].startswith("zone ")):
            joined[-1] += f" or {rest}"
        elif rest:
            joined += ["otherwise", rest]
        else:
            joined.append(phrase)
    return joined


def _roofs(orders: list[Order], state: State, seat: int) -> dict[Place, int]:
    table = play(state, seat, orders, dry_run=True).state.table
    places = [order.at for order in orders if isinstance(order, Roof)]
    own = [at for at in places if at in table.city and table.city[at].owner == seat]
    return {at: worth(table.rules, table.city, at) for at in own}


def _attempts(
    steps: list[Step], chosen: list[Order], state: State, seat: int, least: Mapping[Place, int]
) -> Iterator[list[Order] | Illegal | None]:
    """Depth first, one item for each order tried: a whole turn, an objection, or None."""
    for order in steps[0]:
        outcome = play(state, seat, [order], dry_run=True)
        if outcome.error:
            yield outcome.error
        elif _draws(order) or len(steps) == 1:
            rest = [order, *(step[0] for step in steps[1:])]
            yield _shortfall(_roofs(rest, state, seat), least) or chosen + rest
        else:
            yield None
            yield from _attempts(steps[1:], [*chosen, order], outcome.state, seat, least)


def _shortfall(points: dict[Place, int], least: Mapping[Place, int]) -> Illegal | None:
    for at, scored in points.items():
        if scored < least.get(at, scored):
            return Illegal(
                Roof(at),
                Phrase(
                    "it would score {points}, and you planned on {planned}",
                    points=scored,
                    planned=least[at],
                ),
            )
    return None


def _as_if_to_move(state: State, seat: int) -> State:
    if not state.hands[seat].tiles:
        raise Illegal("", Phrase("you hold no tile to plan a turn with"))
    state = state.copy()
    table = state.table
    table.to_move, table.phase, table.raised, table.actions_left = seat, "zoning", (), 0
    state.hands[seat].offer = ()
    return state


def _draws(order: Order) -> bool:
    return isinstance(order, Roof | End)


def _step(phrase: str, rules: RuleSet, before: list[Step]) -> Step:
    """An order and its fallbacks, which may leave out the words that they share with it."""
    choices = [phrase] if phrase.startswith("keep ") else phrase.split(" or ")
    if len(choices) > MAX_FALLBACKS:
        raise Unreadable(
            excerpt(phrase), Phrase("an order may have at most {most} choices", most=MAX_FALLBACKS)
        )
    if len(choices) > 1 and any(_draws(order) for step in before for order in step):
        raise Unreadable(
            excerpt(phrase),
            Phrase("fallbacks end at the first roof or end; only a keep has wishes after it"),
        )
    step = [read_order(choices[0], rules)]
    for choice in choices[1:]:
        step.append(read_order(_in_full(choice, step[-1]), rules))
    if any(isinstance(order, Undo) for order in step):
        raise Unreadable("undo", Phrase("a plan has nothing to take back; leave it out"))
    return step


def _in_full(choice: str, before: Order) -> str:
    if choice.partition(" ")[0] in USAGE:
        return choice
    if isinstance(before, Zone) and " " not in choice:
        return f"zone {before.tile if read_place(choice) else before.at.lower()} {choice}"
    return f"{str(before).split()[0]} {choice}"
