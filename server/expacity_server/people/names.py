"""Players' names: safe in a terminal, a page and a mail header, and never read as anything else."""

import re
import unicodedata

from expacity_engine.errors import excerpt
from expacity_engine.phrase import Phrase

from ..refusals import Invalid

MAX_NAME = 24
ANYONE = "anyone"
"""In an invitation, a seat that any player may take."""

_NAME = re.compile(r"[^\W_][\w.-]*")
_RESERVED = {ANYONE, "bot", "you", "nobody", "expacity"}


def key(name: str) -> str:
    """What two names share if they count as the same."""
    return unicodedata.normalize("NFKC", name).casefold()


def is_name(text: str) -> bool:
    return len(text) <= MAX_NAME and bool(_NAME.fullmatch(text)) and key(text) not in _RESERVED


def read_name(text: str) -> str:
    name = unicodedata.normalize("NFC", text.strip())
    if not is_name(name):
        why = Phrase(
            "use 1 to {most} letters, digits, dots, hyphens or underscores, with no spaces",
            most=MAX_NAME,
        )
        if key(name) in _RESERVED:
            why = Phrase("it is reserved; pick another")
        raise Invalid(
            "bad-name", Phrase("'{text}' cannot be a name: {why}", text=excerpt(text), why=why)
        )
    return name


def from_address(address: str) -> str:
    """A name to start a guest with: the first word of their address."""
    word = re.split(r"[^a-z0-9]", address)[0][: MAX_NAME - 8]
    return word if is_name(word) else "guest"


def erased(seat: int) -> str:
    """What an erased account's seat is called. No player's name can have the colon."""
    return f"erased:{seat + 1}"
