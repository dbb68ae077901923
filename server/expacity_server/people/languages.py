"""Which language each reader gets. Every door asks here."""

from expacity_engine.phrase import ENGLISH, Language, Phrase

from ..host import Host, Transaction
from ..store.tables import Player

LANGUAGES = (ENGLISH,)


def language_of(where: Host | Transaction, reader: Player | None) -> Language:
    """The language of a player or a stranger. Nobody has their own yet, so it is the host's."""
    return where.language


def in_every_language(phrase: Phrase) -> list[str]:
    """For knowing our own words again, whichever language their reader had at the time."""
    return [language.say(phrase) for language in LANGUAGES]
