"""Players' names: safe in a terminal, a page and a mail header, and never read as anything else."""

import re
import unicodedata

from expacity_engine.errors import excerpt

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
        rule = f"use 1 to {MAX_NAME} letters, digits, dots, hyphens or underscores, with no spaces"
        why = "it is reserved; pick another" if key(name) in _RESERVED else rule
        raise Invalid("bad-name", f"'{excerpt(text)}' cannot be a name: {why}")
    return name


def from_address(address: str) -> str:
    """A name to start a guest with: the first word of their address."""
    word = re.split(r"[^a-z0-9]", address)[0][: MAX_NAME - 8]
    return word if is_name(word) else "guest"
