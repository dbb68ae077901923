"""The JSON API. A route parses, calls one use case and serialises."""

from flask import Flask, Response

from . import accounts, clubs, games, hooks, openapi, problems, pulse, seats
from .routing import PREFIX, ROUTES

__all__ = ["accounts", "clubs", "games", "hooks", "pulse", "register", "seats"]


def register(app: Flask) -> None:
    for route in ROUTES:
        app.add_url_rule(PREFIX + route.path, route.name, route.serve, methods=[route.method])
    app.register_error_handler(Exception, problems.answer_exception)

    @app.get(f"{PREFIX}/openapi.json")
    def description() -> Response:
        return problems.respond(200, problems.encode(openapi.document()))
