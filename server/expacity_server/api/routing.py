"""What every route shares: its token, transaction, form and idempotency key.

A handler's signature says what it needs, and describes it in the OpenAPI document:

    player    the caller; `Player | None` lets strangers in too
    language  the caller's
    tx        the request's transaction, which reads for GET and writes otherwise
    match     the game in the path, if the caller may see it
    season    the same for a league
    body      a `Form`, from JSON
    query     a `Form`, from the query string

It returns a document. It raises a `Refusal` to take its work back, or returns one to keep it.
A handler that must think returns a function, which is called once the transaction is over.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, get_type_hints

from flask import Response, request

from expacity_engine.api_documents import DoneDoc

from ..clubs.season import Season
from ..games.match import Match
from ..host import Transaction
from ..people import tokens
from ..people.languages import language_of
from ..refusals import Refusal, no_token
from ..repeats import once
from ..store.tables import Player
from . import idempotency
from .current import client, current_host, current_language, speak, wishes
from .problems import encode, problem, respond

PREFIX = "/api/v1"
ACCEPTED = 202

Handler = TypeVar("Handler", bound=Callable[..., object])
Answer = tuple[int, bytes] | Callable[[], tuple[int, bytes]]
"""A status and a body, or what makes them once the transaction is over."""


class Csv(bytes):
    """What a handler returns in place of a document."""


class Later(NamedTuple):
    """What a handler returns for work that it only sets going. The answer is 202.

    `begin` is called once the transaction is over, so a GET can write when it has to.
    """

    begin: Callable[[], DoneDoc]


@dataclass
class Route:
    method: str
    path: str
    handler: Callable[..., object]
    status: int
    is_counted: bool
    """For a GET whose use case counts towards a rate limit, and so has to write."""

    @property
    def name(self) -> str:
        return self.handler.__name__

    @cached_property
    def needs(self) -> dict[str, Any]:
        return get_type_hints(self.handler)

    def serve(self, **path: Any) -> Response:
        host = current_host()
        if self.method != "GET" or (self.is_counted and host.settings.rate_limits == "on"):
            body = request.get_data()  # Before the transaction: a client may send it slowly.
            answer = host.write_with_retry(lambda tx: self._write(tx, path, body))
        else:
            with host.read() as tx:
                answer = self._answer(self._call(tx, self._caller(tx), path, b""))
        status, content = answer() if callable(answer) else answer
        response = respond(status, content)
        if isinstance(content, Csv):
            response.content_type = "text/csv; charset=utf-8"
        return response

    def _write(self, tx: Transaction, path: dict[str, Any], body: bytes) -> Answer:
        player = self._caller(tx)
        key = request.headers.get("Idempotency-Key")
        slot = None
        if key and player and self.method != "GET":
            slot = idempotency.claim(tx, player, key, f"{self.method} {request.path}", body)
            if slot.status:
                return idempotency.recall(slot)
        try:
            with tx.attempt():
                if key and "player" not in self.needs:
                    return self._once(tx, key, path, body)
                answer = self._answer(self._call(tx, player, path, body))
        except Refusal as refusal:
            answer = problem(refusal)
        if slot and not callable(answer):
            idempotency.remember(tx, slot, *answer)
        return answer

    def _once(self, tx: Transaction, key: str, path: dict[str, Any], body: bytes) -> Answer:
        """For signing up and in, whose answers hold tokens."""
        asked = idempotency.of_stranger(key, client(), f"{self.method} {request.path}", body)
        return self.status, once(tx, asked, lambda: encode(self._call(tx, None, path, body)))

    def _caller(self, tx: Transaction) -> Player | None:
        tx.wishes = wishes()
        token = bearer_token() if "player" in self.needs else ""
        player = tokens.bearer(tx, token) if token else None
        if self.needs.get("player") is Player and not player:
            raise no_token()
        speak(language_of(tx, player))
        return player

    def _call(
        self, tx: Transaction, player: Player | None, path: dict[str, Any], body: bytes
    ) -> object:
        needs = self.needs
        given = {**path, "tx": tx, "player": player}
        if "match" in needs:
            given["match"] = match = Match.open(tx, path["game"], player)
            speak(match.language_of(player))
        given["language"] = current_language()
        if "season" in needs:
            given["season"] = Season.open(tx, path["league"], player)
        if "body" in needs:
            given["body"] = needs["body"].from_json(body)
        if "query" in needs:
            given["query"] = needs["query"].from_text(request.args.to_dict())
        return self.handler(**{name: value for name, value in given.items() if name in needs})

    def _answer(self, result: object) -> Answer:
        if isinstance(result, Csv):
            return self.status, result
        if isinstance(result, Later):
            return lambda: (ACCEPTED, encode(result.begin()))
        if callable(result):
            return lambda: (self.status, encode(result()))
        return problem(result) if isinstance(result, Refusal) else (self.status, encode(result))


ROUTES: list[Route] = []


def route(
    method: str, path: str, *, status: int = 200, is_counted: bool = False
) -> Callable[[Handler], Handler]:
    """Add a handler to the API."""

    def add(handler: Handler) -> Handler:
        ROUTES.append(Route(method, path, handler, status, is_counted))
        return handler

    return add


def bearer_token() -> str:
    return token_in(request.environ.get("HTTP_AUTHORIZATION", ""))


def token_in(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    return token if scheme.lower() == "bearer" else ""
