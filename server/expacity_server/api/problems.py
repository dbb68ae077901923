"""Answers as bytes, and errors as RFC 9457 problem documents."""

import json
import logging
from collections.abc import Iterable
from http import HTTPStatus
from wsgiref.types import WSGIEnvironment

from flask import Response, current_app
from pydantic_core import to_json
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from expacity_engine.phrase import Phrase

from ..refusals import Refusal, Unavailable
from ..store.database import FAILURES
from ..store.patience import WAIT_SECONDS
from .current import current_language

HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

logger = logging.getLogger(__name__)


class _Answer(Response):
    """Its body is at hand and it names no address, so Werkzeug has nothing to work out."""

    def get_wsgi_response(
        self, environ: WSGIEnvironment
    ) -> tuple[Iterable[bytes], str, list[tuple[str, str]]]:
        if environ["REQUEST_METHOD"] == "HEAD" or self.status_code == HTTPStatus.NO_CONTENT:
            return super().get_wsgi_response(environ)
        return self.response, self.status, self.headers.to_wsgi_list()  # type: ignore[return-value]


def encode(document: object) -> bytes:
    return to_json(document)


def problem(refusal: Refusal) -> tuple[int, bytes]:
    """A refusal's status and body."""
    document = {
        "type": "about:blank",
        "title": HTTPStatus(refusal.status).phrase,
        "status": refusal.status,
        "code": refusal.code,
        "detail": current_language().say(refusal.phrase),
    }
    return refusal.status, encode(document | refusal.facts)


def respond(status: int, body: bytes) -> Response:
    headers = HEADERS | {"Content-Language": current_language().code}
    if status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    elif status >= 400 and (wait := json.loads(body).get("retry_after")) is not None:
        headers["Retry-After"] = str(wait)
    kind = "application/json" if status < 400 else "application/problem+json"
    return _Answer(body, status, headers, content_type=kind)


def as_refusal(error: Exception) -> Refusal:
    """Whatever went wrong, in words that are fit for a player."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, FAILURES):
        logger.warning("the database is not available: %s", str(error).splitlines()[0])
        return Unavailable(
            "unavailable",
            Phrase("the server cannot use its database; try again soon"),
            retry_after=WAIT_SECONDS,
        )
    status = (error.code if isinstance(error, HTTPException) else None) or 500
    if status == 500:
        logger.error("a request failed", exc_info=error)
    most = current_app.config["MAX_CONTENT_LENGTH"]
    known = {
        404: (
            "no-such-route",
            Phrase("there is nothing here; /api/v1/openapi.json lists the routes"),
        ),
        405: ("wrong-method", Phrase("this route takes another method; see the Allow header")),
        413: ("too-large", Phrase("a body may have {most:,} bytes", most=most)),
        500: (
            "server-error",
            Phrase("the server failed; try again, and tell its host if it lasts"),
        ),
    }
    refusal = Refusal(*known.get(status, ("bad-request", Phrase("this request is not valid HTTP"))))
    refusal.status = status
    return refusal


def answer_exception(error: Exception) -> Response:
    response = respond(*problem(as_refusal(error)))
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    return response
