"""The web pages. Like the API's routes, they parse, call one use case and answer."""

import hashlib
from functools import cache
from pathlib import Path

from flask import Flask, Response, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import MethodNotAllowed

from expacity_engine import board
from expacity_engine.languages import every_language

from ..api import problems
from ..api.current import current_host
from ..people import tokens
from ..people.languages import for_stranger
from . import (
    account,
    careers,
    cookies,
    entrance,
    faults,
    history,
    hooks,
    language,
    leagues,
    links,
    lists,
    play,
    reference,
    review,
    seats,
    way_back,
    words,
)
from .routing import blueprint, refusal_screen

# Importing a module is what adds its routes to the blueprint.
__all__ = [
    "account",
    "careers",
    "entrance",
    "history",
    "hooks",
    "language",
    "leagues",
    "links",
    "lists",
    "play",
    "reference",
    "register",
    "review",
    "seats",
]

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_FOR_PROGRAMS = ("api", "healthz", "metrics")
_A_YEAR = "public, max-age=31536000, immutable"


def register(app: Flask) -> None:
    """Add the pages, after the API, whose error handler then keeps only its own paths."""
    app.register_blueprint(blueprint)
    app.register_error_handler(Exception, _answer_exception)
    jinja = app.jinja_env
    jinja.undefined, jinja.trim_blocks, jinja.lstrip_blocks = StrictUndefined, True, True
    jinja.globals.update(symbols=board, link=words.link, asset=_asset, csrf=cookies.form_token)
    jinja.globals.update(fault_in=faults.claim, nonce=tokens.new_secret)
    jinja.globals.update(languages=every_language, this_page=lambda: way_back.page_of(request.path))
    words.install(app)


@blueprint.after_request
def _guard(response: Response) -> Response:
    is_asset = request.endpoint == "pages.static" and response.status_code < 400
    response.headers.update(_HEADERS)
    cookies.attach(response)
    response.headers["Cache-Control"] = _A_YEAR if is_asset else "no-store"
    return response


def _answer_exception(error: Exception) -> Response:
    if request.path.split("/")[1] in _FOR_PROGRAMS:
        return problems.answer_exception(error)
    screen = refusal_screen(problems.as_refusal(error))
    screen.language = for_stranger(cookies.wishes(), current_host().language)
    # Enough for the menu. The store is not asked, since it may be what failed.
    screen.context["account"] = bool(cookies.read("session"))
    response = _guard(screen.render())
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    return response


def _asset(name: str) -> str:
    """A file's address changes with its content, so browsers may keep it for good."""
    return words.link("static", filename=name, v=_content_hash(name))


@cache
def _content_hash(name: str) -> str:
    return hashlib.sha256((Path(__file__).parent / "static" / name).read_bytes()).hexdigest()[:10]
