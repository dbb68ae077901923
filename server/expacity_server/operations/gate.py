"""What every request passes on its way in and out: an id, a client, a size limit and a log line."""

import ipaddress
import logging
import os
import re
import time
from collections.abc import Callable, Iterable
from functools import lru_cache
from io import BytesIO
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ..api import pulse
from . import logs

MAX_BODY = 64 * 1024

Observer = Callable[[str, str, str, float], None]
"""Is told each request's method, route, status and seconds."""

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_PROBES = {"/healthz", "/metrics", pulse.PATH, "/games/<game>/pulse"}
"""Asked every few seconds, and so logged only when they fail."""
_ID = re.compile(r"[A-Za-z0-9_.-]{1,64}")


class Gate:
    """WSGI middleware. It names a request by its route's pattern, since a URL may hold a code."""

    def __init__(self, app: WSGIApplication, proxies: int, observe: Observer | None) -> None:
        self._app = app
        self._proxies = proxies
        self._observe = observe

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began, given = time.perf_counter(), environ.get("HTTP_X_REQUEST_ID", "")
        name = given if _ID.fullmatch(given) else os.urandom(8).hex()

        def respond(status: str, headers: list[tuple[str, str]], *rest: Any) -> Any:
            self._record(environ, status[:3], time.perf_counter() - began)
            return start_response(status, [*headers, ("X-Request-Id", name)], *rest)

        outer = logs.request_id.set(name)
        try:
            environ["REMOTE_ADDR"] = _client(environ, self._proxies)
            if environ["REQUEST_METHOD"] != "GET":
                _hold_body_to_a_length(environ)
            return _whole(self._app(environ, respond))
        finally:
            logs.request_id.reset(outer)

    def _record(self, environ: WSGIEnvironment, status: str, seconds: float) -> None:
        is_pulse = environ["PATH_INFO"] == pulse.PATH  # Flask may not have seen it.
        route = pulse.PATH if is_pulse else str(environ["werkzeug.request"].url_rule or "unknown")
        method = environ["REQUEST_METHOD"] if environ["REQUEST_METHOD"] in _METHODS else "OTHER"
        if self._observe:
            self._observe(method, route, status, seconds)
        if (route not in _PROBES or status != "200") and logs.requests.isEnabledFor(logging.INFO):
            # `info` would walk the stack, to find a line number that the log does not show.
            line = f"{method} {route} {status} {seconds * 1000:.1f}ms"
            record = logging.LogRecord(logs.requests.name, logging.INFO, "", 0, line, None, None)
            logs.requests.handle(record)


def _whole(body: Iterable[bytes]) -> list[bytes]:
    """granian sends a list in one piece, and anything else by a slower way that is for streams."""
    try:
        return list(body)
    finally:
        if hasattr(body, "close"):
            body.close()


def _client(environ: WSGIEnvironment, proxies: int) -> str:
    """Whom rate limits count. Each trusted proxy appends one address; the rest is hearsay."""
    peer: str = environ.get("REMOTE_ADDR", "")
    if proxies:
        hops = environ.get("HTTP_X_FORWARDED_FOR", "").rsplit(",", proxies)
        if len(hops) >= proxies and (network := _network(hops[-proxies].strip()[:64])):
            return network
    return _network(peer) or peer


@lru_cache(maxsize=1024)
def _network(text: str) -> str | None:
    """An IPv4 address, or the /64 of an IPv6 one, since one household has a whole /64."""
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))


def _hold_body_to_a_length(environ: WSGIEnvironment) -> None:
    """Make Werkzeug refuse a body that is too long or broken off, and not pass on a part of it.

    It checks only where the server does not claim to end the input itself. A chunked body is read
    just far enough to know whether it fits.
    """
    if environ.pop("wsgi.input_terminated", False) and not environ.get("CONTENT_LENGTH"):
        body, stream = bytearray(), environ["wsgi.input"]
        while len(body) <= MAX_BODY and (chunk := stream.read(MAX_BODY + 1 - len(body))):
            body += chunk
        environ.pop("HTTP_TRANSFER_ENCODING", None)
        environ.update({"wsgi.input": BytesIO(body), "CONTENT_LENGTH": str(len(body))})
