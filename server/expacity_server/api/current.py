"""What belongs to the request in hand: its host, its client and its reader's language."""

from flask import current_app, g, request

from expacity_engine.phrase import Language

from ..host import Host
from ..people.languages import language_of
from ..store.tables import Player


def current_host() -> Host:
    host: Host = current_app.extensions["expacity"]
    return host


def client() -> str:
    """The network address that the request came from."""
    return str(request.remote_addr)


def speak_to(player: Player | None) -> None:
    g.language = language_of(current_host(), player)


def current_language() -> Language:
    """The caller's, or a stranger's until the caller is known."""
    if "language" not in g:
        speak_to(None)
    language: Language = g.language
    return language
