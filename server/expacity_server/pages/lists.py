"""Lists of games, and making a new one."""

from flask import Response, request

from expacity_engine.bots import LEVELS
from expacity_engine.rulebook import MAX_SEATS

from ..api.games import Which
from ..games import creation, listing
from ..people.players import why_marked
from .routing import Screen, Visit, form, go_to, page

_SEATS = [f"invite{number}" for number in range(1, MAX_SEATS)]
_OPTIONS = ("turn_time", "on_timeout", "height_cap", "entropy", "rules")


@page("/games")
def games(visit: Visit) -> Screen:
    which = Which.from_text({k: v for k, v in request.args.items() if k in Which.model_fields})
    found = listing.games(visit.tx, visit.member, which.scope, which.page)
    has_more = len(found) == listing.PAGE
    context = {"games": found, "which": which, "has_more": has_more}
    return Screen("games.html", context | {"bounce": why_marked(visit.member, visit.language)})


@page("/new")
def new_game(visit: Visit) -> Screen:
    return Screen("new.html", {"account": visit.member, "levels": LEVELS, "seats": _SEATS})


@form("/new", new_game)
def create_game(visit: Visit) -> Response:
    creator = visit.member
    wanted = creation.NewGame.from_text(
        {
            "invite": [who for seat in _SEATS if (who := visit.text(seat).strip())],
            "advice": "advice" in visit.form,
            "public": "public" in visit.form,
            **{name: visit.text(name) for name in _OPTIONS if visit.text(name).strip()},
        }
    )
    return go_to("game", game=creation.new_game(visit.tx, creator, wanted).id)
