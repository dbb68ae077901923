"""Stepping through a game turn by turn, with a plot of the scores."""

from dataclasses import dataclass

from flask import Response, request

from expacity_engine import State, parse, view
from expacity_engine.documents import describe
from expacity_engine.folding import advance, fold
from expacity_engine.log import decode_all
from expacity_engine.message import rehearse
from expacity_engine.phrase import named
from expacity_engine.review_documents import ReviewedTurnDoc
from expacity_engine.wording.review import WORTH_A_WORD

from ..api.problems import encode
from ..forms import Form
from ..games import reviews, views
from ..games.match import Match
from . import city, two_turns
from .plot import Plot
from .routing import Context, Screen, Visit, page


class When(Form):
    turn: int


@dataclass
class Standing:
    """The public part of the position that a turn left."""

    version: int
    scores: list[int]


@page("/games/<game>/history")
def history(visit: Visit) -> Screen:
    match, viewer = visit.match, visit.viewer
    played = match.table.turn - (match.table.status == "running")
    turn = When.from_text({"turn": request.args.get("turn", played)}).turn
    after = views.after_turn(match, turn)
    seen = views.look(match, viewer, after)
    standings = _standings(match)
    begin = standings[turn - 1].version if turn else 0
    entries = match.entries(begin)[: standings[turn].version - begin]
    context: Context = {
        "view": seen,
        "city": city.draw(seen),
        "turn": turn,
        "last": match.table.turn,
        "events": views.tell(match, viewer, entries),
        "plot": Plot([standing.scores for standing in standings]),
        "review": reviews.read(match, viewer),
        "weigh": None,
    }
    if context["review"] and turn:
        context |= _second_look(visit, context["review"]["turns"][turn - 1], after, context["city"])
    return Screen("history.html", context)


@page("/games/<game>/record")
def record(visit: Visit) -> Response:
    download = {"Content-Disposition": f'attachment; filename="{visit.match.id}.json"'}
    document = encode(views.record(visit.match))
    return Response(document, headers=download, content_type="application/json")


def _second_look(
    visit: Visit, turn: ReviewedTurnDoc, after: State, played: city.Picture
) -> Context:
    """Beside the played turn, the map gets the visitor's own try, or else the better turn."""
    match, seat = visit.match, turn["seat"]
    before = views.before_turn(match, turn["turn"])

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


def _standings(match: Match) -> list[Standing]:
    """One for the deal and one for each turn; the last may be of a turn that goes on."""
    created, *events = decode_all(entry.body for entry in match.entries())
    state = fold([created])
    table, found = state.table, []

    def note() -> None:
        found.append(Standing(table.version, [player.score for player in table.players]))

    for event in events:
        if advance(state, [event]).table.turn > len(found):
            note()
    note()
    return found
