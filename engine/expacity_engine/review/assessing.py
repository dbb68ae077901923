"""Going through a log, turn by turn. The same log always gives the same findings."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from ..bots.advice import as_hint
from ..bots.levels import worths
from ..events import Event
from ..message import rehearse
from ..notation import write
from ..orders import End, Order
from ..phrase import Phrase, named, to_data
from ..referee import claimable
from ..review_documents import DrawDoc
from ..state import State, view
from . import luck, reasons
from .findings import Finding, rounded
from .loss import Depth, Verdict, depth_for, weigh
from .retrace import Draw, PlayedTurn, played_turns


class _Slip(NamedTuple):
    points: float
    why: Phrase


def assess(events: Sequence[Event]) -> Iterator[Finding]:
    """A finding for each turn of a finished game, as soon as it is made."""
    start: State | None = None
    for turn in played_turns(events):
        start = start or turn.before
        yield _finding(turn, start, depth_for(start.table))


def lucks(turn: PlayedTurn, start: State) -> list[DrawDoc]:
    """The luck of each of a turn's draws. A seat's first turn also has that of its first hand."""
    found: list[DrawDoc] = []
    if turn.before.table.turn <= len(start.table.order):
        hand, dealt = list(start.hands[turn.seat].tiles), luck.of_deal(start, turn.seat)
        found.append({"of": "deal", "drawn": hand, "luck": rounded(dealt)})
    for draw in turn.draws:
        worth = worths(view(draw.state, turn.seat), draw.pool)
        found.append(
            {
                "of": draw.of,
                "drawn": list(draw.offer),
                "luck": rounded(luck.of_draw(worth, draw.offer, draw.pool)),
            }
        )
    return found


def _finding(turn: PlayedTurn, start: State, depth: Depth) -> Finding:
    seen = view(turn.before, turn.seat)
    verdict = weigh(seen, turn.at_its_end.table.city, depth, Random(seen.table.turn))
    slips = [*(_keep(draw, turn.seat) for draw in turn.draws), _unclaimed(turn)]
    if verdict.loss:
        slips.append(_Slip(verdict.loss, reasons.shortfall(verdict)))
    loss = rounded(sum(slip.points for slip in slips))
    best, reason = write(turn.orders), None
    if loss:
        orders = _better_orders(turn, verdict)
        best, reason = write(orders), max(slips, key=lambda slip: slip.points).why
        better = rehearse(turn.before, turn.seat, orders).state.table
        if merit := reasons.difference(seen.table, turn.at_its_end.table, better):
            reason = Phrase("{fault}; the better turn {merit}", fault=reason, merit=merit)
    return {
        "turn": seen.table.turn,
        "seat": turn.seat,
        "event": turn.first_event,
        "played": write(turn.orders),
        "best": best,
        "loss": loss,
        "reason": to_data(reason),
        "draws": lucks(turn, start),
    }


def _better_orders(turn: PlayedTurn, verdict: Verdict) -> Sequence[Order]:
    """The best turn's orders. Like the played ones, they end with no `keep` if none is needed."""
    orders = as_hint(view(turn.before, turn.seat), verdict.best).orders
    return orders[:-1] if turn.orders[-1] == End() else orders


def _keep(draw: Draw, seat: int) -> _Slip:
    worth = worths(view(draw.state, seat), draw.offer)
    better = max(worth, key=worth.__getitem__)
    return _Slip(worth[better] - worth[draw.kept], reasons.wrong_keep(draw.kept, better))


def _unclaimed(turn: PlayedTurn) -> _Slip:
    """A contract that is met can wait, except in its holder's last turn."""
    table = turn.before.table
    is_last = table.turn + len(table.order) > table.rules.turns
    met = claimable(view(turn.at_its_end, turn.seat)) if is_last else []
    points = sum(table.rules.contracts[card].points for card in met)
    return _Slip(points, Phrase("it left {contracts} unclaimed", contracts=named(met)))
