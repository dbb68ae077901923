"""Which URLs a hook may have. No refusal repeats one, since it is a secret."""

import re
from urllib.parse import parse_qsl

from expacity_engine.api_documents import HookKind
from expacity_engine.phrase import Listed, Phrase

from .. import origins
from ..refusals import Invalid
from ..settings import Settings
from .services import SERVICES


def read(settings: Settings, kind: HookKind, text: str) -> str:
    """The URL in one spelling, so that the same room is known again."""
    if not (parts := origins.split(text.strip())):
        raise _bad(Phrase("give the hook's whole URL, from https:// on, with no login in it"))
    (origin, rest), service = parts, SERVICES[kind]
    if why := why_not_allowed(settings, origin):
        raise _bad(why)
    for other, its in SERVICES.items():
        if its.host == origin.host and service.host not in (None, origin.host):
            raise _bad(Phrase("that is a URL for the kind {other}; choose that", other=other))
    path, _, query = rest.partition("?")
    if origin.host == service.host and not re.fullmatch(service.path, path := path.rstrip("/")):
        raise _bad(Phrase("a {kind} hook looks like {url}", kind=kind, url=service.example))
    options = (name for name, _ in parse_qsl(query, keep_blank_values=True))
    if service.options is not None and not set(options) <= set(service.options):
        raise _bad(Phrase("leave out what follows the ? in that URL"))
    return f"{origin}{path}{'?' if query else ''}{query}"


def origin_of(url: str) -> origins.Origin:
    parts = origins.split(url)
    assert parts, "a stored URL has been read"
    return parts[0]


def why_not_allowed(settings: Settings, origin: origins.Origin) -> Phrase | None:
    if origin in (allowed := settings.hook_origins):
        return None
    if not allowed:
        return Phrase("this server's host has turned hooks off")
    return Phrase(
        "hooks here go only to {hosts}; the server's host can allow more with EXPACITY_HOOK_HOSTS",
        hosts=Listed(map(str, allowed)),
    )


def _bad(why: Phrase) -> Invalid:
    return Invalid("bad-hook", why).about("url")
