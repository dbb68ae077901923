"""What every route shares: its token, rate limit, transaction, form and idempotency key.

A handler's signature says what it needs, and describes it in the OpenAPI document:

    player   the caller; `Player | None` lets strangers in too
    tx       the request's transaction, which reads for GET and writes otherwise
    match    the game in the path, if the caller may see it
    body     a `Form`, from JSON
    query    a `Form`, from the query string

It returns a document. It raises a `Refusal` to take its work back, or returns one to keep it.
A handler that must think returns a function, which is called once the transaction is over.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from flask import Response, current_app, request

from .. import limits
from ..games.match import Match
from ..host import Host, Transaction
from ..people import tokens
from ..refusals import NotSignedIn, Refusal
from ..store.tables import Player
from . import idempotency
from .problems import encode, problem, respond

PREFIX = "/api/v1"

Handler = TypeVar("Handler", bound=Callable[..., object])


@dataclass
class Route:
    method: str
    path: str
    handler: Callable[..., object]
    status: int
    rate: limits.Rate | None

    @property
    def name(self) -> str:
        return self.handler.__name__

    @cached_property
    def needs(self) -> dict[str, Any]:
        return get_type_hints(self.handler)

    def serve(self, **path: Any) -> Response:
        host = current_host()
        if self.method != "GET":
            body = request.get_data()  # Before the transaction: a client may send it slowly.
            return respond(*host.write_with_retry(lambda tx: self._write(tx, path, body)))
        if self.rate and host.settings.rate_limits == "on":
            with host.write() as tx:
                self._spend(tx, self._caller(tx))
        with host.read() as tx:
            result = self._call(tx, self._caller(tx), path, b"")
        return respond(*self._answer(result() if callable(result) else result))

    def _write(self, tx: Transaction, path: dict[str, Any], body: bytes) -> tuple[int, bytes]:
        player = self._caller(tx)
        key = request.headers.get("Idempotency-Key")
        slot = None
        if key and player:
            slot = idempotency.claim(tx, player, key, f"{self.method} {request.path}", body)
            if slot.status:
                return idempotency.recall(slot)
        self._spend(tx, player)
        try:
            with tx.savepoint():
                answer = self._answer(self._call(tx, player, path, body))
        except Refusal as refusal:
            answer = problem(refusal)
        if slot:
            idempotency.remember(tx, slot, *answer)
        return answer

    def _caller(self, tx: Transaction) -> Player | None:
        if "player" not in self.needs:
            return None
        if token := bearer_token():
            return tokens.bearer(tx, token)
        if self.needs["player"] is Player:
            raise NotSignedIn("not-signed-in", "this needs a token; run 'expacity login'")
        return None

    def _spend(self, tx: Transaction, player: Player | None) -> None:
        if self.rate:
            limits.spend(tx, self.rate, player.id if player else request.remote_addr)

    def _call(
        self, tx: Transaction, player: Player | None, path: dict[str, Any], body: bytes
    ) -> object:
        needs, given = self.needs, {**path, "tx": tx, "player": player}
        if "match" in needs:
            given["match"] = Match.open(tx, path["game"], player)
        if "body" in needs:
            given["body"] = needs["body"].from_json(body)
        if "query" in needs:
            given["query"] = needs["query"].from_text(request.args.to_dict())
        return self.handler(**{name: value for name, value in given.items() if name in needs})

    def _answer(self, result: object) -> tuple[int, bytes]:
        return problem(result) if isinstance(result, Refusal) else (self.status, encode(result))


ROUTES: list[Route] = []


def route(
    method: str, path: str, *, status: int = 200, rate: limits.Rate | None = None
) -> Callable[[Handler], Handler]:
    """Add a handler to the API."""

    def add(handler: Handler) -> Handler:
        ROUTES.append(Route(method, path, handler, status, rate))
        return handler

    return add


def current_host() -> Host:
    host: Host = current_app.extensions["expacity"]
    return host


def bearer_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""
