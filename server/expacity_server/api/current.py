"""What belongs to the request in hand: its host, its client and its reader's language."""

from flask import current_app, g, request

from expacity_engine.languages import find_language
from expacity_engine.phrase import Language

from ..host import Host, Wishes
from ..people.languages import for_stranger
from ..store.tables import Player

INSISTING = "Expacity-Language"
"""A header that overrides the account's language for one request. `Accept-Language` does not."""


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
    tags = request.accept_languages if "HTTP_ACCEPT_LANGUAGE" in request.environ else ()
    accepted = (find_language(tag) for tag, quality in tags if quality)
    return Wishes(next(filter(None, accepted), None), find_language(request.headers.get(INSISTING)))


def speak(language: Language) -> None:
    g.language = language


def current_language() -> Language:
    """The caller's, or a stranger's until the caller is known."""
    if "language" not in g:
        speak(for_stranger(wishes(), current_host().language))
    language: Language = g.language
    return language
