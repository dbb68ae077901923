"""Stepping through a game turn by turn, with a plot of the scores."""

from dataclasses import dataclass

from flask import Response, request

from expacity_engine.folding import advance, fold
from expacity_engine.log import decode_all

from ..api.problems import encode
from ..forms import Form
from ..games import views
from ..games.match import Match
from . import city
from .plot import Plot
from .routing import Screen, Visit, page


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
    view = views.look(match, viewer, views.after_turn(match, turn))
    standings = _standings(match)
    begin = standings[turn - 1].version if turn else 0
    entries = match.entries(begin)[: standings[turn].version - begin]
    context = {
        "view": view,
        "city": city.draw(view),
        "turn": turn,
        "last": match.table.turn,
        "events": views.tell(match, viewer, entries),
        "plot": Plot([standing.scores for standing in standings]),
    }
    return Screen("history.html", context)


@page("/games/<game>/record")
def record(visit: Visit) -> Response:
    download = {"Content-Disposition": f'attachment; filename="{visit.match.id}.json"'}
    document = encode(views.record(visit.match))
    return Response(document, headers=download, content_type="application/json")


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
