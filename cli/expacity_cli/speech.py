"""Which language the shell speaks, and what it tells the server of that.

In order of precedence: `EXPACITY_LANGUAGE`; the account's language, which each of the server's
answers names; the one remembered in `client.json`; the locale's.
"""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from expacity_engine.errors import excerpt
from expacity_engine.languages import codes, every_language, find_language, named_language
from expacity_engine.phrase import ENGLISH, Language, Phrase

from . import logins, terminal
from .failures import Failure, WrongUsage

if TYPE_CHECKING:
    from expacity_engine.documents import PositionDoc

_LOCALE = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")

_insisted: Language | None = None
"""Overrides the account's language."""
_preferred: Language | None = None
"""Holds until the server names the account's language."""
_card_ids: Collection[str] = ()
"""Of the game that is being shown."""


def begin() -> None:
    """Choose the language at the start of a command."""
    global _insisted, _preferred, _card_ids
    _card_ids = ()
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

    A stored login's language is remembered, so that commands which need no server follow a change
    that was made on the page.
    """
    if not _insisted and (language := find_language(code)):
        terminal.language = language.beside(_card_ids)
        if language is not (_preferred or ENGLISH) and not os.environ.get("EXPACITY_TOKEN"):
            with suppress(Failure, OSError):  # The command itself has worked.
                logins.remember_language(language.code)


def follow_game(view: PositionDoc) -> None:
    """`follow_cards`, for the ids in a view: every modifier, and the contracts that it shows."""
    ids = [*view["modifiers"], *(card for player in view["players"] for card in player["claimed"])]
    if you := view["you"]:
        ids += [*you["offer"], *(card["id"] for card in you["contracts"])]
    follow_cards(ids)


def follow_cards(ids: Collection[str]) -> None:
    """From now on, show no card under a translated name that spells one of this game's ids."""
    global _card_ids
    _card_ids = ids
    # The present language may be narrowed for another game, so start from the whole one.
    whole = find_language(terminal.language.code) or terminal.language
    terminal.language = whole.beside(ids)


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
