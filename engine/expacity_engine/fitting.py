"""The search for the turn of a plan that fits a position. Its work is counted in orders tried."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, repeat

from .cards import LOTS
from .city import worth
from .errors import Illegal
from .message import play
from .orders import Build, Claim, Order, Roof, draws
from .phrase import Joined, Phrase
from .places import Place
from .plans import MAX_TURNS, Plan, Step
from .state import State

MAX_TRIES = 200
"""How many orders are tried to fit a plan, over all its alternatives."""
_STINT = MAX_TRIES // MAX_TURNS
"""How many of those an alternative gets before the next has its go."""
_NEEDS_A_TRY = 16
"""A claim checks the whole hand, so it takes one more try for each so many needs in it."""

Try = list[Order] | Illegal | None
"""What came of trying one order: a whole turn, an objection, or nothing yet."""


def fit(plan: Plan, state: State, seat: int, least: Mapping[Place, int]) -> list[Order]:
    """The first of the plan's turns that is found to be legal up to its first draw.

    No roof on a place in `least` may score less than it says. Raises the first choice's
    `Illegal` if nothing fits.
    """
    searches = [_Search(seat, least).tries(turn, [], state) for turn in plan]
    tries = list(islice(_in_stints(searches), MAX_TRIES))
    if found := [tried for tried in tries if isinstance(tried, list)]:
        return found[-1]
    objections = [tried for tried in tries if isinstance(tried, Illegal)]
    if len(tries) < MAX_TRIES:
        raise objections[0]
    spent = Phrase("{most} tries found no turn, so plan more simply", most=MAX_TRIES)
    raise Illegal("", Joined("; ", [objections[0].phrase if objections else None, spent]))


def roof_points(plan: Plan, state: State, seat: int) -> dict[Place, int]:
    """What each roof of the plan would score if the turn came in this position.

    Of several ways to roof one place, the first choice counts. Raises `Illegal` if the plan
    would not fit. Any one alternative may get all the tries later, so each gets them here.
    """
    state = _as_if_to_move(state, seat)
    points = _roofs(fit(plan, state, seat, {}), state, seat)
    for turn in plan:
        for tried in islice(_Search(seat, {}).tries(turn, [], state), MAX_TRIES):
            if isinstance(tried, list):
                points = _roofs(tried, state, seat) | points
    return points


def _in_stints(searches: list[Iterator[Try]]) -> Iterator[Try]:
    """The searches take turns, so that a hopeless one starves no other.

    They come in the plan's order of preference. Once one finds a turn, only those before it go on,
    so the last turn that is found is the one that the player likes best.
    """
    while searches:
        unfinished = []
        for search in searches:
            stint = []
            for tried in islice(search, _STINT):
                stint.append(tried)
                yield tried
                if isinstance(tried, list):
                    break
            if stint and isinstance(stint[-1], list):
                break
            if len(stint) == _STINT:
                unfinished.append(search)
        searches = unfinished


@dataclass
class _Search:
    """Depth first through one alternative, with no try spent where the answer is known."""

    seat: int
    least: Mapping[Place, int]
    has_objected: bool = False
    """Nothing is skipped before the first objection, since that is the one the player is told."""
    reached: set[tuple[str, ...]] = field(default_factory=set)
    """The sets of orders that were played. In another sequence they lead to the same position."""

    def tries(self, steps: list[Step], chosen: list[Order], state: State) -> Iterator[Try]:
        for order in steps[0]:
            position = tuple(sorted(map(str, [*chosen, order])))
            if position in self.reached or self._is_in_vain(order, steps[1:], state):
                continue
            if isinstance(order, Claim):
                yield from repeat(None, _needs_held(state, self.seat) // _NEEDS_A_TRY)
            outcome = play(state, self.seat, [order], dry_run=True)
            if outcome.error:
                self.has_objected = True
                yield outcome.error
                continue
            self.reached.add(position)
            if draws(order) or len(steps) == 1:
                rest = [order, *(step[0] for step in steps[1:])]
                yield _shortfall(_roofs(rest, state, self.seat), self.least) or chosen + rest
            else:
                yield None
                yield from self.tries(steps[1:], [*chosen, order], outcome.state)

    def _is_in_vain(self, order: Order, later: list[Step], state: State) -> bool:
        """Whether this order, or a step that must follow it before a draw, has no lot to go on."""
        if not self.has_objected or state.table.phase == "zoning":
            return False
        for step in [[order], *later]:
            if all(self._lacks_its_lot(choice, state) for choice in step):
                return True
            if any(map(draws, step)):
                break
        return False

    def _lacks_its_lot(self, order: Order, state: State) -> bool:
        if not isinstance(order, Build | Roof):
            return False
        site = state.table.city.get(order.at)
        return (
            not site or site.tile not in LOTS or site.roofed or site.owner not in (None, self.seat)
        )


def _needs_held(state: State, seat: int) -> int:
    return sum(len(state.table.rules.contracts[held].needs) for held in state.hands[seat].contracts)


def _roofs(orders: list[Order], state: State, seat: int) -> dict[Place, int]:
    """What each roof among the orders would score, in the city as it is at their first draw."""
    table = play(state, seat, orders, dry_run=True).state.table
    places = [order.at for order in orders if isinstance(order, Roof)]
    own = [at for at in places if at in table.city and table.city[at].owner == seat]
    return {at: worth(table.rules, table.city, at) for at in own}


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
