"""Storing a plan for one's next turn. `turns` plays it when that turn comes."""

from expacity_engine import Illegal, Unreadable
from expacity_engine.api_documents import PlanDoc
from expacity_engine.plans import read_plan, roof_points, write_plan

from ..refusals import Conflict, Invalid, refuse_orders
from ..store.tables import Player
from .match import Match
from .seats import playing
from .turns import come_back


def store(match: Match, player: Player, text: str, *, guard: bool = False) -> PlanDoc:
    """Replace the player's plan. With `guard`, it lapses if a roof would score less than now.

    A plan that does not fit yet is kept, with a warning: a rival may still lay the tile it needs.
    """
    seat, table = playing(match, player), match.table
    seats = len(table.order)
    turn = table.turn + ((table.order.index(seat.number) - table.turn) % seats + 1)
    if turn > table.rules.turns:
        raise Conflict("no-next-turn", "you have no later turn in this game to plan for")
    try:
        plan = read_plan(text, table.rules)
    except Unreadable as error:
        raise refuse_orders(error) from None
    least, warning = {}, None
    if seat is match.mover:
        warning = f"turn {table.turn} is still yours to play; this plan is for turn {turn}"
    else:
        try:
            least = roof_points(plan, match.state, seat.number)
        except Illegal as error:
            warning = f"it would not fit the board as it stands ({error})"
    if guard and warning:
        raise Invalid("cannot-guard", f"this plan has no scores to guard yet: {warning}", applied=0)
    stored = {"orders": write_plan(plan), "turn": turn, "least": least if guard else {}}
    match.tx.update(seat, plan=stored)
    come_back(match, seat)
    return {**show(match, player), "warning": warning}


def show(match: Match, player: Player) -> PlanDoc:
    plan = match.own_seat(player).plan or {}
    return {
        "orders": plan.get("orders"),
        "turn": plan.get("turn"),
        "least": plan.get("least", {}),
        "warning": None,
    }


def clear(match: Match, player: Player) -> None:
    match.tx.update(match.own_seat(player), plan=None)
