"""Telling English from Hungarian, by the words that only one side of the catalogue has."""

import re
from functools import cache
from urllib.parse import unquote

from babel.messages.pofile import read_po

from expacity_engine.languages import FOLDER, find_language
from expacity_engine.rulebook import rules_page

HUNGARIAN = find_language("hu")

_LITERAL = re.compile(
    r"(?:https?|mailto):\S+|\S+@\S+|expacity(?: (?:league |hooks |admin )?[a-z-]+)?|--[a-z-]+"
    r"|\b(?:bot|by):\w+|\b[A-Z_]+_[A-Z_]+\b|\{[^{}]*\}|%\(\w+\)s|</?\w+[^<>]*>|\b[a-z0-9]{20,}\b"
    r"|(?:English|Magyar)(?:: set language \w+)?"
)
"""Links, addresses, commands, codes, fields, and the way to the other language."""
_NEITHER = {"ann", "bob", "eva", "en", "hu", "json", "short"}


@cache
def catalogue():
    with (FOLDER / "hu" / "messages.po").open("rb") as file:
        return [message for message in read_po(file) if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def words_in(text):
    """What a `mailto:` link fills in counts too."""
    text = text.replace("\N{COMBINING GRAPHEME JOINER}", "")
    bodies = map(unquote, re.findall(r"[?&]body=([^\s\"]+)", text))
    plain = _LITERAL.sub(" ", " ".join([text, *bodies]))
    return set(re.findall(r"(?<!\w)[^\W\d_]{2,}(?!\w)", plain.lower()))


@cache
def _vocabularies():
    """Help and the faults of files name English commands and keys, so they excuse no word."""
    english = words_in(rules_page())
    hungarian = words_in(rules_page(HUNGARIAN).replace("--height-cap city", ""))
    for message in catalogue():
        english |= words_in(" ".join(forms(message.id)))
        files = " ".join(file for file, _ in message.locations)
        if not re.search("rulebook|replay|verify|commands/|main.py|forms.py|api/", files):
            hungarian |= words_in(" ".join(forms(message.string)).replace("'decline'", ""))
        else:
            hungarian |= {
                word for word in words_in(" ".join(forms(message.string))) if not word.isascii()
            }
    return english - hungarian - _NEITHER, hungarian - english - _NEITHER


def english_in(text, *known):
    return sorted(words_in(text) & _vocabularies()[0] - words_in(" ".join(known)))


def hungarian_in(text, *known):
    return sorted(words_in(text) & _vocabularies()[1] - words_in(" ".join(known)))
