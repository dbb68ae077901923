"""Stepping through a game turn by turn, with a plot of the scores."""

from flask import Response, request

from expacity_engine import State, parse, view
from expacity_engine.documents import describe
from expacity_engine.folding import advance, fold
from expacity_engine.log import Entry, decode_all
from expacity_engine.message import rehearse
from expacity_engine.phrase import named
from expacity_engine.review_documents import ReviewedTurnDoc
from expacity_engine.wording.review import WORTH_A_WORD

from ..api.problems import encode
from ..forms import Form
from ..games import reviews, views
from . import city, two_turns
from .downloads import download
from .plot import Plot
from .routing import Context, Screen, Visit, page


class When(Form):
    turn: int


@page("/games/<game>/history")
def history(visit: Visit) -> Screen:
    match, viewer = visit.match, visit.viewer
    played = match.table.turn - (match.table.status == "running")
    turn = When.from_text({"turn": request.args.get("turn", played)}).turn
    entries = match.entries()
    past = _after_past_turns(entries)
    # For any other turn, `after_turn` reads no log: it gives the present, or refuses.
    after = past[turn] if 0 <= turn < len(past) else views.after_turn(match, turn)
    begin = past[turn - 1].table.version if turn else 0
    seen = views.look(match, viewer, after)
    scores = [[player.score for player in state.table.players] for state in (*past, match.state)]
    review = reviews.read(match, viewer)
    context: Context = {
        "view": seen,
        "city": city.draw(seen),
        "turn": turn,
        "last": match.table.turn,
        "events": views.tell(match, viewer, entries[begin : after.table.version]),
        "plot": Plot(scores),
        "review": review,
        "weigh": None,
    }
    if review and turn:
        reviewed = review["turns"][turn - 1]
        context |= _second_look(visit, reviewed, past[turn - 1], after, context["city"])
    return Screen("history.html", context)


@page("/games/<game>/record")
def record(visit: Visit) -> Response:
    document = encode(views.record(visit.match))
    return download(f"{visit.match.id}.json", document, "application/json")


def _second_look(
    visit: Visit, turn: ReviewedTurnDoc, before: State, after: State, played: city.Picture
) -> Context:
    """Beside the played turn, the map gets the visitor's own try, or else the better turn."""
    match, seat = visit.match, turn["seat"]

    def rehearsed(orders: str) -> State:
        return rehearse(before, seat, parse(orders, match.table.rules)).state

    has_better = turn["loss"] >= WORTH_A_WORD
    other = visit.extra.get("tried") or (rehearsed(turn["best"]) if has_better else before)
    picture = two_turns.tagged(played, before.table.city, after.table.city, other.table.city)
    you = describe(view(before, seat), match.names, match.language_of(visit.viewer))["you"]
    assert you
    return {
        "city": picture,
        "reviewed": turn,
        "has_better": has_better,
        "hand": named(you["hand"]),
        "held": you["contracts"],
    }


def _after_past_turns(entries: list[Entry]) -> list[State]:
    """The game as the deal and each turn left it, but for the latest turn."""
    created, *events = decode_all(entry.body for entry in entries)
    state = fold([created])
    found: list[State] = []
    for event in events:
        if advance(state, [event]).table.turn > len(found):
            found.append(state.copy())
    return found
