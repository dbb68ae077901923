"""The HTTP client. A retry has the same Idempotency-Key, so that orders never play twice."""

import os
import time
from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import quote, urlsplit

import requests
from urllib3.exceptions import ConnectTimeoutError

from expacity_engine.phrase import Joined, Phrase

from . import speech
from .failures import Failure, NotReached, NotSignedIn

_AWAY = (502, 503, 504)
_THIS_MACHINE = "localhost,127.0.0.1,::1"
"""Never reached through a proxy. Other variables, such as REQUESTS_CA_BUNDLE, still apply."""


class Api:
    """One server, as one player or as nobody."""

    pauses: tuple[float, ...] = (0.2, 0.6, 1.5)
    """Seconds before each retry."""
    timeout: tuple[float, float] = (5, 30)
    """Seconds to connect, and to wait for the answer."""

    def __init__(self, server: str, token: str | None = None) -> None:
        if token and not (token.isascii() and token.isprintable()):
            raise NotSignedIn(Phrase("That is not a token. Get one with 'expacity login'."))
        self.server = server
        self.token = token
        self._http = requests.Session()
        self._http.auth = self._sign
        self._http.headers.update(speech.headers())
        self.language: str | None = None
        """The code of the language that the latest answer came in."""
        self._is_local = urlsplit(server).hostname in _THIS_MACHINE.split(",")

    def close(self) -> None:
        self._http.close()

    def impatient(self, seconds: float = 1) -> Self:
        """From now on, try each request once and briefly."""
        self.pauses, self.timeout = (), (seconds, seconds)
        return self

    def get(self, path: str, **query: str | int | None) -> Any:
        """One of `api_documents`. The caller knows which, and names it."""
        return self._read(self._try("GET", path, params=query))

    def download(self, path: str) -> bytes:
        """The bytes of an answer that is not JSON."""
        response = self._try("GET", path)
        if response.status_code != 200:
            self._read(response)
        return response.content

    def send(self, method: str, path: str, body: Mapping[str, object] | None = None) -> Any:
        """Ask for a change. Fields that are None are left to the server's defaults."""
        given = body and {key: value for key, value in body.items() if value is not None}
        key = {"Idempotency-Key": os.urandom(16).hex()}
        return self._read(self._try(method, path, json=given, headers=key))

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.token:
            request.headers["Authorization"] = f"Bearer {self.token}"
        return request

    def _try(self, method: str, path: str, **details: Any) -> requests.Response:
        url, may_have_arrived = f"{self.server}/api/v1{path}", False
        for pause in (0, *self.pauses):
            time.sleep(pause)
            try:
                response = self._http.request(
                    method,
                    url,
                    timeout=self.timeout,
                    allow_redirects=False,
                    proxies={"no_proxy": _THIS_MACHINE} if self._is_local else None,
                    **details,
                )
            except requests.exceptions.SSLError:
                raise NotReached(
                    Phrase(
                        "No secure connection to {server}. Check its address and certificate."
                        " REQUESTS_CA_BUNDLE can name a file of authorities to trust.",
                        server=self.server,
                    )
                ) from None
            except requests.RequestException as error:
                may_have_arrived |= not _never_connected(error)
                continue
            if response.status_code not in _AWAY:
                return response
            may_have_arrived = True
        advice = Phrase("Is it running? EXPACITY_SERVER names another.")
        if may_have_arrived and method != "GET":
            advice = Phrase("Your request may have arrived, so look before you send it again.")
        silent = Phrase("The server at {server} does not answer.", server=self.server)
        raise NotReached(Joined(" ", [silent, advice]))

    def _read(self, response: requests.Response) -> dict[str, Any]:
        server, status = self.server, response.status_code
        self.language = response.headers.get("Content-Language", self.language)
        if self.token and response.ok:
            speech.follow_account(self.language)
        try:
            answer = {} if status == 204 else response.json()
        except (ValueError, RecursionError):
            answer = None
        if response.is_redirect:
            target = response.headers["Location"].partition("/api/")[0]
            raise NotReached(
                Phrase(
                    "{server} points to {target}. Sign in there, if you trust it.",
                    server=server,
                    target=target,
                )
            )
        if not isinstance(answer, dict):
            if status == 413:
                raise Failure(Phrase("That is more than the server takes at once. Send less."))
            raise NotReached(
                Phrase(
                    "{server} does not answer as Expacity does (HTTP {status}).",
                    server=server,
                    status=status,
                )
            )
        if response.ok:
            return answer
        refused = Phrase("The server refused (HTTP {status}).", status=status)
        detail = str(answer.get("detail") or "") or refused
        if status == 401:
            raise NotSignedIn(Joined(": ", [server, detail]), answer)
        if answer.get("code") == "no-such-game" and not self.token:
            raise NotSignedIn(
                Phrase("No public game has that id. For your own, run 'expacity login'."), answer
            )
        raise Failure(detail, answer)


def segment(text: str) -> str:
    """What a person typed, escaped as one segment of a route."""
    return quote(text, "", errors="replace")


def _never_connected(error: requests.RequestException) -> bool:
    return bool(error.args) and isinstance(getattr(error.args[0], "reason", 0), ConnectTimeoutError)
