"""Which language each reader gets. Every door asks here."""

from expacity_engine.errors import excerpt
from expacity_engine.languages import every_language, find_language, named_language
from expacity_engine.phrase import Language, Phrase, Text

from ..host import Transaction, Wishes
from ..refusals import BadValue
from ..store.tables import Player


def language_of(tx: Transaction, reader: Player | None) -> Language:
    """A player's own or a stranger's browser's, and failing that the server's."""
    if reader is None:
        return for_stranger(tx.wishes, tx.language)
    return tx.wishes.insisted or find_language(reader.language) or tx.language


def for_stranger(wishes: Wishes, default: Language) -> Language:
    return wishes.insisted or wishes.accepted or default


def for_newcomer(tx: Transaction) -> str | None:
    """The code to store with a new account: its browser's or shell's, if we have that language."""
    language = tx.wishes.insisted or tx.wishes.accepted
    return language.code if language else None


def read_language(text: str) -> Language:
    """Raises `BadValue`."""
    if language := named_language(text):
        return language
    raise BadValue(
        Phrase(
            "there is no language '{typed}' here; choose one of: {known}",
            typed=excerpt(text),
            known=", ".join(f"{each.code} ({each.name})" for each in every_language()),
        )
    )


def in_every_language(phrase: Text) -> list[str]:
    """For knowing our own words again, whichever language their reader had at the time."""
    return list(dict.fromkeys(language.say(phrase) for language in every_language()))
