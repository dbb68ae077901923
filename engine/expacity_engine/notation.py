"""The order language: from text, as people type it, to orders and back.

A text is cut into phrases here. `grammar` reads the strict forms, `loose` puts others into those,
and `guesses` mends what neither can read. A player's own language is put into English first.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from .cards import RuleSet
from .errors import Unreadable, excerpt
from .grammar import USAGE, read_order
from .guesses import guesses
from .loose import choice, strict_forms
from .orders import Order
from .phrase import ENGLISH, Language, Phrase, Typed

__all__ = [
    "MAX_ORDERS",
    "MAX_TEXT",
    "USAGE",
    "meant_in",
    "no_order_but",
    "parse",
    "phrases",
    "read_choice",
    "read_order",
    "read_phrase",
    "tidy",
    "write",
]

MAX_TEXT = 10_000
MAX_ORDERS = 100

_MARKS = r"[-*+•◦‣\u2043·∙▪▫●○■□◆►▸➢➤→\uf0a7\uf0b7]+"  # The last two are Word's, from symbol fonts.
_NUMBER = r"\(?[0-9]{1,3}(?:[.):]+| ?-| )"
_BULLET = re.compile(rf"^(?:{_MARKS} ?)?(?:{_NUMBER} ?(?=\w))?")
_FACE = r"[:=]['o-]?(?:[()\]/]+|[dpo]\b)|\^[_-]?\^|(?<!take)(?<!take )<3"
_EMOJI = r"(?![👎🙅🚫🛑🔙🔟🧱])[\U0001f300-\U0001faff☹☺☻♀♂♥❤✨⭐✅✔\ufe0f\uf04a]"
"""Emoji to ignore after an order, less any that could mean "no" or a number of blocks.

U+F04A is the smiley that Word puts in, from a symbol font.
"""
_FLOURISH = re.compile(rf"(?:[ .!]|{_FACE}|{_EMOJI})+")
_WINK = re.compile(r";(?=-?(?:\)|[dp]\b))")
"""The semicolon of a winking smiley, which must not be taken for the end of an order."""

_USUAL = 24
"""A text this short is one of a few, such as `take` or `build N1`, so its reading is kept."""


def parse(text: str, rules: RuleSet | None = None, language: Language = ENGLISH) -> list[Order]:
    """Every order in a text. With `rules`, ids that are not in that set are unreadable too.

    Without them, whatever stands in the place of an id is taken for one, even `house`.
    """
    return list((_parse_usual if len(text) <= _USUAL else _parse)(text, rules, language))


def _parse(text: str, rules: RuleSet | None, language: Language) -> list[Order]:
    if keep := read_choice(text, rules, language):
        return [keep]
    said = phrases(text, rules, language)
    orders = [order for phrase in said for order in read_phrase(phrase, rules, language)]
    if not orders:
        raise Unreadable("", Phrase("there are no orders here; a turn starts like 'zone R N1'"))
    _check_count(len(orders))
    return orders


_parse_usual = lru_cache(maxsize=512)(_parse)


def write(orders: Iterable[Order]) -> str:
    """Orders as one line, ready to paste."""
    return "; ".join(map(str, orders))


def tidy(text: str) -> str:
    """Text without what editors and phones add: invisible marks, odd spaces and dashes."""
    if text.isascii():
        return text
    return "".join(
        "-" if kind == "Pd" or char == "−" else char
        for char in unicodedata.normalize("NFKC", text)
        if (kind := unicodedata.category(char)) != "Cf"
    )


def phrases(text: str, rules: RuleSet | None = None, language: Language = ENGLISH) -> list[str]:
    """The text of each order: English and lower case, with no comments, bullets or smileys."""
    found = [part for part in _parts(text) if _BULLET.sub("", part)]
    _check_count(len(found))
    # In another language an order may open with its number, which is then no bullet.
    unlisted = (_BULLET.sub("", _in_english(part, rules, language)) for part in found)
    return [_in_english(phrase, rules, language) for phrase in unlisted]


def read_phrase(
    phrase: str, rules: RuleSet | None = None, language: Language = ENGLISH
) -> list[Order]:
    """The orders that one of `phrases` gives, in a strict form or a loose one."""
    try:
        return _read(phrase, rules)
    except Unreadable as error:
        why = error.why
    if wish := choice(phrase, rules):
        why = Phrase(
            "'{word}' is not an order here; to choose from a draw, write '{order}'",
            word=Typed(excerpt(phrase)),
            order=Typed(f"keep {wish}"),
        )
    elif meant := meant_in(language, phrase, rules):
        raise Unreadable(excerpt(phrase), no_order_but(meant), meant)
    raise Unreadable(excerpt(phrase), why, None if wish else _meant(phrase, rules))


def meant_in(language: Language, phrase: str, rules: RuleSet | None) -> str | None:
    """The strict orders that a slip in a player's own language was probably meant as."""
    if guess := language.guess_order(phrase, rules.ids if rules else ()):
        with suppress(Unreadable):
            return write(_read(guess.lower(), rules))
    return None


def no_order_but(meant: str) -> Phrase:
    return Phrase("that is no order; did you mean '{shown}'?", shown=Typed(meant))


def read_choice(
    text: str, rules: RuleSet | None = None, language: Language = ENGLISH
) -> Order | None:
    """The `keep` that a whole text stands for, if it says no more than `1`, `2` or an id.

    A bullet counts as more, or `+1` and `1 2` would be choices.
    """
    parts = _parts(text)
    wish = choice(_in_english(parts[0], rules, language), rules) if len(parts) == 1 else None
    return read_order(f"keep {wish}", rules) if wish else None


def _in_english(phrase: str, rules: RuleSet | None, language: Language) -> str:
    return language.read_order(phrase, rules.ids if rules else ()).lower()


def _read(phrase: str, rules: RuleSet | None) -> list[Order]:
    """The strict reading goes first, so that a loose form can never take an id's place."""
    with suppress(Unreadable):
        return [read_order(phrase, rules)]
    return [read_order(each, rules) for each in strict_forms(phrase, rules)]


def _meant(phrase: str, rules: RuleSet | None) -> str | None:
    for guess in guesses(phrase, rules):
        if guess != [phrase]:
            with suppress(Unreadable):
                return write(order for each in guess for order in _read(each, rules))
    return None


def _parts(text: str) -> list[str]:
    if len(text) > MAX_TEXT:
        raise Unreadable(
            "", Phrase("a message may have at most {most:,} characters", most=MAX_TEXT)
        )
    lines = (line.partition("#")[0] for line in tidy(text).lower().splitlines())
    parts = (part for line in lines for part in re.split("[;,]", _WINK.sub(":", line)))
    return [plain for part in parts if (plain := _unadorned(" ".join(part.split())))]


def _unadorned(part: str) -> str:
    """Without its last flourish. A pattern that ended in `$` would take quadratic time."""
    return _FLOURISH.sub(lambda found: found[0] if found.end() < len(part) else "", part)


def _check_count(orders: int) -> None:
    if orders > MAX_ORDERS:
        raise Unreadable(
            "", Phrase("a message may hold at most {most} orders; split it in two", most=MAX_ORDERS)
        )
