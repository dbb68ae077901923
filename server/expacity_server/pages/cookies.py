"""What a browser keeps: a session, the game links that it opened, its forms' secret, a language."""

import hmac
from typing import Literal

from flask import Response, g, request

from expacity_engine.languages import find_language
from expacity_engine.phrase import Phrase

from ..api import current
from ..api.current import current_host
from ..host import Wishes
from ..people import tokens
from ..refusals import Forbidden

Name = Literal["session", "games", "forms", "language"]

KEPT_LINKS = 30
"""How many fit in the one cookie that holds them, which signing out deletes."""


def read(name: Name) -> str:
    return request.cookies.get(_full_name(name), "")


def write(name: Name, value: str) -> None:
    """Set a cookie with this request's answer; no value deletes it."""
    written()[name] = value


def written() -> dict[Name, str]:
    values: dict[Name, str] = g.setdefault("cookies", {})
    return values


def attach(response: Response) -> None:
    for name, value in written().items():
        age = tokens.LIFETIMES["session"] if value else 0
        # Lax, not Strict: a link in webmail must arrive signed in.
        response.set_cookie(
            _full_name(name), value, age, secure=_is_https(), httponly=True, samesite="Lax"
        )
    written().clear()


def wishes() -> Wishes:
    """A language that was chosen on the page comes before the browser's own."""
    return Wishes(find_language(read("language")) or current.wishes().accepted)


def game_links() -> dict[str, str]:
    """The secret of each link to a game or a league that this browser has opened, oldest first."""
    return dict(pair.partition(":")[::2] for pair in read("games").split("|") if pair)


def remember_link(key: str, secret: str) -> None:
    """`key` is a game's id, or `league.` and a league's."""
    others = [f"{other}:{old}" for other, old in game_links().items() if other != key]
    write("games", "|".join([*others, f"{key}:{secret.strip().lower()}"][-KEPT_LINKS:]))


def form_token() -> str:
    """What each form carries to show that it came from one of our pages."""
    if "form_secret" not in g:
        g.form_secret = read("forms") or tokens.new_secret()
        if not read("forms"):
            write("forms", g.form_secret)
    return tokens.digest(g.form_secret)


def require_own_form() -> None:
    """Refuse a POST that another site made this browser send."""
    given, secret = request.form.get("csrf", ""), read("forms")
    is_ours = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    matches = hmac.compare_digest(given.encode(), tokens.digest(secret).encode())
    if not (is_ours and secret and matches):
        raise Forbidden(
            "foreign-form",
            Phrase(
                "this form is too old or came from another site, so nothing was done;"
                " allow cookies, load the page again and retry"
            ),
        )


def _full_name(name: Name) -> str:
    """With the prefix, a neighbouring subdomain cannot plant a cookie of its own."""
    return f"{'__Host-' if _is_https() else ''}expacity-{name}"


def _is_https() -> bool:
    return current_host().settings.public_url.lower().startswith("https:")
