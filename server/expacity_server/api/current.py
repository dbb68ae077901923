"""What belongs to the request in hand: its host, its client and its reader's language."""

from functools import lru_cache

from flask import current_app, g, request
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from expacity_engine.languages import find_language
from expacity_engine.phrase import Language

from ..host import Host, Wishes
from ..people.languages import for_stranger
from ..store.tables import Player

INSISTING = "Expacity-Language"
"""A header that overrides the account's language for one request. `Accept-Language` does not."""
_INSISTING_IN_WSGI = f"HTTP_{INSISTING.upper().replace('-', '_')}"


def current_host() -> Host:
    host: Host = current_app.extensions["expacity"]
    return host


def client() -> str:
    """The network address that the request came from."""
    return str(request.remote_addr)


def asker(player: Player | None) -> object:
    """Whom a limit counts against, where strangers may ask too."""
    return player.id if player else client()


def wishes() -> Wishes:
    environ = request.environ
    return _wishes(environ.get("HTTP_ACCEPT_LANGUAGE"), environ.get(_INSISTING_IN_WSGI))


@lru_cache(maxsize=64)
def _wishes(accepting: str | None, insisting: str | None) -> Wishes:
    tags = parse_accept_header(accepting, LanguageAccept)
    accepted = (find_language(tag) for tag, quality in tags if quality)
    return Wishes(next(filter(None, accepted), None), find_language(insisting))


def speak(language: Language) -> None:
    g.language = language


def current_language() -> Language:
    """The caller's, or a stranger's until the caller is known."""
    language: Language | None = g.get("language")
    return language or for_stranger(wishes(), current_host().language)
