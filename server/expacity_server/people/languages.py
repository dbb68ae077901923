"""Which language each reader gets. Every door asks here."""

from expacity_engine.phrase import Language

from ..host import Host, Transaction
from ..store.tables import Player


def language_of(where: Host | Transaction, reader: Player | None) -> Language:
    """The language of a player or a stranger. Nobody has their own yet, so it is the host's."""
    return where.language
