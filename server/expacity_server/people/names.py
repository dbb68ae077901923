"""Players' names: safe in a terminal, a page and a mail header, and never read as anything else."""

import re
import unicodedata
from email.utils import parseaddr
from itertools import accumulate

from expacity_engine.errors import excerpt
from expacity_engine.phrase import Phrase

from ..refusals import Invalid
from ..store.tables import Seat

MAX_NAME = 24
ANYONE = "anyone"
"""In an invitation, a seat that any player may take."""
BY_LINK = "by:link"
"""In an invitation, a seat for whoever is handed its link."""

_RESERVED = {ANYONE, "bot", "you", "nobody", "expacity"}
_SIGNS = " ._-'’"
_SHAPE = re.compile(r"(?=L)(Lm{0,4}|s)+")
"""Matches a name as `_sort_of` spells it: L a letter or digit, m a combining mark, s a sign."""
_UNSEEN = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
"""Unicode counts these as letters or marks, but they draw nothing."""
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "’": "'"}
)
"""Letters that Unicode does not decompose into a plain one and an accent."""


def key(name: str) -> str:
    """What two names share if they differ only in case, accents or spacing."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", exact_key(name)))
    return " ".join(unicodedata.normalize("NFC", letters).translate(_PLAIN_LETTERS).split())


def exact_key(name: str) -> str:
    """Like `key`, but with the accents.

    A database from before schema 0004 can hold two names that differ only in those, and one of
    them is then stored under this key.
    """
    return unicodedata.normalize("NFKC", name).casefold()


def is_name(text: str) -> bool:
    is_sound = len(text) <= MAX_NAME and _SHAPE.fullmatch("".join(map(_sort_of, text)))
    return bool(is_sound) and key(text) not in _RESERVED


def read_name(text: str) -> str:
    name = _tidied(text)
    if is_name(name):
        return name
    why = Phrase(
        "use 1 to {most} letters or digits, with spaces, dots, hyphens or apostrophes between them",
        most=MAX_NAME,
    )
    if key(name) in _RESERVED:
        why = Phrase("it is reserved; pick another")
    elif _UNSEEN.search(name) or not name.isprintable():
        why = Phrase("it has a character that cannot be seen; type it afresh")
    refusal = Phrase("'{text}' cannot be a name: {why}", text=excerpt(text), why=why)
    raise Invalid("bad-name", refusal).about("name")


def for_guest(invited: str, address: str) -> str:
    """A name to start with: as much as fits of the one in `Ann Lee <ann@example.org>`."""
    given = parseaddr(invited)[0] if invited.rstrip().endswith(">") else ""
    words = _tidied("".join(c for c in given if _sort_of(c) != "?")).split()
    starts = accumulate(words if "@" not in given else [], "{} {}".format)
    return max(filter(is_name, starts), key=len, default=from_address(address))


def from_address(address: str) -> str:
    """The first word of an address, as a name."""
    word = re.split(r"[^a-z0-9]", address)[0][: MAX_NAME - 8]
    return word if is_name(word) else "guest"


def is_from_address(name: str, address: str) -> bool:
    """Whether it looks like one that we made up, such as `ann` or `ann-2`."""
    return re.sub(r"-\d+$", "", name) == from_address(address)


def numbered(name: str, number: int) -> str:
    suffix = f"-{number}"
    return name[: MAX_NAME - len(suffix)].rstrip() + suffix


def erased(seat: int) -> str:
    """What an erased account's seat is called. No player's name can have the colon."""
    return f"erased:{seat + 1}"


def erased_at(seat: Seat) -> str:
    """In a league it is the same at every table, and in the standings."""
    return erased(seat.number if seat.member is None else seat.member)


def _tidied(text: str) -> str:
    """One space between words, whichever sort of space a keyboard or a spreadsheet put there."""
    spaced = (" " if unicodedata.category(c) == "Zs" else c for c in text.strip())
    return re.sub(" +", " ", unicodedata.normalize("NFC", "".join(spaced)))


def _sort_of(character: str) -> str:
    if _UNSEEN.match(character):
        return "?"
    if character.isalnum():
        return "L"
    if unicodedata.category(character) in ("Mn", "Mc"):
        return "m"
    return "s" if character in _SIGNS else "?"
