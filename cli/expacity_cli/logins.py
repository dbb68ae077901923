"""What the client remembers: its server, a token for each server that gave one, a language."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NotRequired, TypedDict
from urllib.parse import urlsplit

from platformdirs import user_config_path

from expacity_engine.phrase import Phrase

from .failures import Failure, WrongUsage
from .files import write_private

DEFAULT_SERVER = "http://127.0.0.1:8000"


class _Stored(TypedDict):
    server: str
    tokens: dict[str, str]
    earlier: dict[str, list[str]]
    language: NotRequired[str]


def current_server(given: str | None = None) -> str:
    """The server to talk to: the one given, `EXPACITY_SERVER`, or that of the latest login."""
    return _address(given or os.environ.get("EXPACITY_SERVER") or _read()["server"])


def latest() -> tuple[str, str | None]:
    """The server of the latest login and its token, whatever the environment says."""
    stored = _read()
    return stored["server"], stored["tokens"].get(stored["server"])


def token_for(server: str) -> str | None:
    """`EXPACITY_TOKEN`, or the stored token that came from this very server."""
    return os.environ.get("EXPACITY_TOKEN", "").strip() or _read()["tokens"].get(server)


def earlier_tokens(server: str) -> list[str]:
    """Tokens that a later login displaced. One may be the only way into its account."""
    return _read()["earlier"].get(server, [])


def remember(server: str, token: str) -> None:
    stored = _read()
    held = [*stored["earlier"].get(server, []), stored["tokens"].get(server)]
    stored["earlier"][server] = [each for each in held if each and each != token]
    stored["server"], stored["tokens"][server] = server, token
    _write(stored)


def forget(server: str, token: str | None) -> None:
    stored = _read()
    if token and stored["tokens"].get(server) == token:
        del stored["tokens"][server]
        _write(stored)


def remembered_language() -> str | None:
    """A damaged file is reported where a token is needed, and not by every command."""
    with suppress(Failure, OSError):
        return _read().get("language")
    return None


def remember_language(code: str) -> None:
    if code != remembered_language():
        _write(_read() | {"language": code})


def folder() -> Path:
    """Where the client keeps its files."""
    home = os.environ.get("EXPACITY_HOME")
    return Path(home) if home else user_config_path("expacity")


def _path() -> Path:
    return folder() / "client.json"


def _read() -> _Stored:
    try:
        data = json.loads(_path().read_bytes())
        tokens = {server: str(token) for server, token in data["tokens"].items()}
        stored = _Stored(server=str(data["server"]), tokens=tokens, earlier=dict(data["earlier"]))
        return stored | {"language": str(data["language"])} if "language" in data else stored
    except FileNotFoundError:
        return {"server": DEFAULT_SERVER, "tokens": {}, "earlier": {}}
    except (ValueError, LookupError, TypeError, AttributeError):
        damaged = Phrase("{file} is damaged. Delete it, then run 'expacity login'.", file=_path())
        raise Failure(damaged) from None


def _write(stored: _Stored) -> None:
    write_private(_path(), json.dumps(stored, indent=2) + "\n")


def _address(text: str) -> str:
    """One spelling for each server. A bare host name means HTTPS, unless it is this machine."""
    text = text.strip()
    if "://" not in text:
        local = text.lower().partition(":")[0] in ("localhost", "127.0.0.1")
        text = f"{'http' if local else 'https'}://{text}"
    try:
        parts = urlsplit(text)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise WrongUsage(
            Phrase("'{text}' is no server's address. Write it like https://example.org.", text=text)
        )
    base = parts.path.rstrip("/").removesuffix("/api/v1")
    return f"{parts.scheme}://{parts.netloc.lower()}{base}"
