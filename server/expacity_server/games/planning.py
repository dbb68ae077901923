"""Storing a plan for one's next turn. `turns` plays it when that turn comes."""

from typing import NamedTuple

from expacity_engine import Illegal, State, Unreadable
from expacity_engine.api_documents import PlanDoc
from expacity_engine.fitting import roof_points
from expacity_engine.outlook import first_turn
from expacity_engine.phrase import Language, Phrase, from_data
from expacity_engine.places import Place
from expacity_engine.plans import Plan, read_plan, write_plan

from .. import limits
from ..refusals import Conflict, Invalid, refuse_orders
from ..store.tables import Player, StoredPlan
from .match import Match
from .seats import playing
from .turns import come_back


class _Study(NamedTuple):
    """A plan written out, with what its roofs would score now or why it would not fit."""

    orders: str
    points: dict[Place, int]
    warning: Phrase | None = None


def store(match: Match, player: Player, plan: str | Plan, *, guard: bool = False) -> Phrase | None:
    """Replace the player's plan. With `guard`, it lapses if a roof would score less than now.

    A plan that does not fit yet is kept, since a rival may still lay the tile that it needs. Then
    this gives a warning.
    """
    limits.spend(match.tx, limits.ORDERS, player.id)
    seat, table = playing(match, player), match.table
    turn = first_turn(table, seat.number, table.turn + 1)
    if turn > table.rules.turns:
        raise Conflict("no-next-turn", Phrase("you have no later turn in this game to plan for"))
    study = match.tx.thoughts.of(_study, plan, match.state, seat.number, match.language_of(player))
    if isinstance(study, Unreadable):
        raise refuse_orders(study)
    orders, least, warning = study
    if seat is match.mover:
        warning = Phrase(
            "turn {now} is still yours to play; this plan is for turn {turn}",
            now=table.turn,
            turn=turn,
        )
    if guard and warning:
        why = Phrase("this plan has no scores to guard yet: {why}", why=warning)
        raise Invalid("cannot-guard", why, applied=0)
    stored = StoredPlan(orders=orders, turn=turn, least=least if guard else {})
    match.tx.update(seat, plan=stored, lapsed_plan=None)
    come_back(match, seat)
    return warning


def show(match: Match, player: Player, warning: Phrase | None = None) -> PlanDoc:
    seat, language = match.own_seat(player), match.language_of(player)
    plan = seat.plan
    return {
        "orders": plan["orders"] if plan else None,
        "typed": language.typed(plan["orders"]) if plan else None,
        "turn": plan["turn"] if plan else None,
        "least": {str(at): points for at, points in plan["least"].items()} if plan else {},
        "warning": language.say(warning) if warning else None,
        "lapsed": language.say(from_data(seat.lapsed_plan)) if seat.lapsed_plan else None,
    }


def clear(match: Match, player: Player) -> None:
    match.tx.update(match.own_seat(player), plan=None)


def _study(plan: str | Plan, state: State, seat: int, language: Language) -> _Study | Unreadable:
    """Read a plan and try it on the board, unless its player has a turn to finish first."""
    try:
        plan = read_plan(plan, state.table.rules, language) if isinstance(plan, str) else plan
    except Unreadable as error:
        return error
    orders = write_plan(plan)
    try:
        return _Study(orders, {} if seat == state.table.to_move else roof_points(plan, state, seat))
    except Illegal as error:
        why = Phrase("it would not fit the board as it stands ({why})", why=error.phrase)
        return _Study(orders, {}, why)
