"""Which language the shell speaks, and what it tells the server of that.

`EXPACITY_LANGUAGE` comes first. Then comes the account's, as the server's answers name it; the one
that was remembered; and the locale's.
"""

import os
from contextlib import suppress

from expacity_engine.errors import excerpt
from expacity_engine.languages import codes, every_language, find_language, named_language
from expacity_engine.phrase import ENGLISH, Language, Phrase

from . import logins, terminal
from .failures import Failure, WrongUsage

_LOCALE = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")

_insisted: Language | None = None
_preferred: Language | None = None


def begin() -> None:
    """At the start of each command."""
    global _insisted, _preferred
    wanted = os.environ.get("EXPACITY_LANGUAGE", "").strip()
    _insisted = named_language(wanted) if wanted else None
    _preferred = _insisted or find_language(logins.remembered_language()) or _of_the_locale()
    terminal.language = _preferred or ENGLISH
    if wanted and not _insisted:
        raise WrongUsage(Phrase("EXPACITY_LANGUAGE: {fault}", fault=no_such_language(wanted)))


def insist() -> None:
    """Keep to the present language, whatever the account's is."""
    global _insisted
    _insisted = terminal.language


def headers() -> dict[str, str]:
    wishes = {"Accept-Language": _preferred, "Expacity-Language": _insisted}
    return {header: language.code for header, language in wishes.items() if language}


def follow_account(code: str | None) -> None:
    """Speak as the server does, so that no screen has two languages.

    If the stored login's was changed on the page, commands that need no server follow too.
    """
    if not _insisted and (language := find_language(code)):
        terminal.language = language
        if language is not (_preferred or ENGLISH) and not os.environ.get("EXPACITY_TOKEN"):
            with suppress(Failure, OSError):  # The command itself has worked.
                logins.remember_language(language.code)


def remember(code: str | None) -> None:
    if code and (language := find_language(code)):
        terminal.language = _insisted or language
        logins.remember_language(code)


def read_setting(text: str) -> str:
    """A setting's name or value in English. The account's language may not be known yet."""
    readings = (language.read_setting(text) for language in every_language())
    return next((each for each in readings if each != text), text)


def no_such_language(typed: str) -> Phrase:
    return Phrase(
        "there is no language '{typed}' here; choose one of: {known}",
        typed=excerpt(typed),
        known=", ".join(codes()),
    )


def _of_the_locale() -> Language | None:
    """The first variable that is set decides, as in gettext."""
    tags = next(filter(None, map(os.environ.get, _LOCALE)), "")
    return next(filter(None, map(find_language, tags.split(":"))), None)
