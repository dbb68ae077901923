"""Asking for a review and waiting for it. Once it is made, the history shows it."""

from functools import partial

from flask import Response, request

from expacity_engine.message import rehearse
from expacity_engine.review.trying import loss_of

from .. import limits
from ..api.current import asker
from ..games import reviews, turns, views
from ..refusals import refuse_orders
from .history import When, history
from .routing import Context, Screen, Visit, form, go_to, page

LOOK_AGAIN = 3
"""Seconds, after which a browser asks whether the review is ready."""


@page("/games/<game>/review")
def review(visit: Visit) -> Screen | Response:
    """It takes a tap to start one, or every scanner of links in mail would."""
    match, viewer = visit.match, visit.viewer
    if match.table.status != "finished":
        return go_to("game", game=match.id)
    is_asked_for = reviews.is_asked_for(match)
    if made := reviews.read(match, viewer):
        own = (it for it in made["players"] if viewer and it["name"] == viewer.name)
        worst = next(own, max(made["players"], key=lambda it: it["loss"]))["costliest"]
        return go_to("history", game=match.id, turn=worst[0] if worst else None)
    context = {"game": match.id, "is_asked_for": is_asked_for}
    return Screen("review.html", context, refresh=LOOK_AGAIN if is_asked_for else None)


@form("/games/<game>/review", review)
def ask_for_review(visit: Visit) -> Response:
    reviews.ask(visit.match, asker(visit.viewer))
    return go_to("review", game=visit.match.id)


@form("/games/<game>/history/try", history)
def try_turn(visit: Visit) -> Context:
    """The adviser weighs it as the page is rendered, with no lock held."""
    match, turn = visit.match, When.from_text({"turn": request.args.get("turn")}).turn
    match.require("finished")
    limits.spend(visit.tx, limits.HINTS, asker(visit.viewer))
    before = views.before_turn(match, turn)
    assert before.table.to_move is not None
    orders = turns.read(match, visit.viewer, visit.text("orders"))
    tried = rehearse(before, before.table.to_move, orders)
    if tried.error:
        raise refuse_orders(tried.error)
    weigh = partial(loss_of, before, tried.state)
    return {"tried": tried.state, "weigh": weigh, "typed": visit.form}
