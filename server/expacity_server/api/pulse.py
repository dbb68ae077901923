"""Whether anything has happened in a player's games. Every shell that waits keeps asking this."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import sqlalchemy as sa

from expacity_engine.api_documents import PulseDoc

from ..games.match import PRESENT
from ..host import Host, Transaction
from ..people import tokens
from ..store.database import FAILURES
from ..store.rows import is_one_of, table_of
from ..store.tables import Game, Player, Seat, Token
from .problems import HEADERS, encode
from .routing import PREFIX, bearer_token, route, token_in

PATH = f"{PREFIX}/pulse"

_TOKEN, _SEAT, _GAME = table_of(Token), table_of(Seat), table_of(Game)
_IS_HELD = (_SEAT.c.player_id == _TOKEN.c.player_id) & is_one_of(Seat.state, *PRESENT)
_IS_OWN = _IS_HELD | (_SEAT.c.substitute_id == _TOKEN.c.player_id)
_SEATS = (
    sa.select(_GAME.c.id, _GAME.c.version, _SEAT.c.state, _SEAT.c.bot, _IS_HELD)
    .select_from(_TOKEN.outerjoin(_SEAT, _IS_OWN).outerjoin(_GAME, _GAME.c.id == _SEAT.c.game_id))
    .where(_TOKEN.c.digest == sa.bindparam("digest"), _TOKEN.c.purpose == "api")
)
"""A valid token gives at least one row."""


@route("GET", "/pulse")
def show_pulse(tx: Transaction, player: Player) -> PulseDoc:
    """A mark that changes with each event in my games, and with my seats and invitations to games.

    It is the cheapest thing to ask. Take it first, then look, and look again once it differs.
    """
    return _pulse(tx.run(_SEATS, {"digest": tokens.digest(bearer_token())}))


def answering_first(host: Host, app: WSGIApplication) -> WSGIApplication:
    """Answer a valid token ahead of Flask, whose share would be more than all the rest.

    Any other request for the pulse goes on to the route, which knows how to refuse it.
    """

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        seats: list[Sequence[Any]] = []
        if environ["PATH_INFO"] == PATH and environ["REQUEST_METHOD"] == "GET":
            digest = tokens.digest(token_in(environ.get("HTTP_AUTHORIZATION", "")))
            with suppress(*FAILURES):
                seats = host.database.glance(_SEATS, {"digest": digest})
        if not seats:
            return app(environ, start_response)
        body = encode(_pulse(seats))
        kind = [("Content-Type", "application/json"), ("Content-Length", str(len(body)))]
        start_response("200 OK", [*HEADERS.items(), *kind])
        return [body]

    return answer


def _pulse(seats: Iterable[Sequence[Any]]) -> PulseDoc:
    return {"pulse": tokens.digest(repr(sorted(map(repr, seats))))[:16]}
