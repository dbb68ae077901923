"""The order language: from text, as people type it, to orders and back."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from .cards import COMMERCIAL, LOTS, RESIDENTIAL, RuleSet
from .errors import Unreadable, did_you_mean, excerpt
from .orders import ALL, BEST, Build, Claim, End, Keep, Order, Roof, Take, Undo, Zone
from .phrase import Joined, Phrase
from .places import Place, read_place

MAX_TEXT = 10_000
MAX_ORDERS = 100
MAX_WISHES = 20

USAGE = {
    "zone": Phrase("zone TILE PLACE, as in 'zone R N1'"),
    "build": Phrase("build PLACE, as in 'build N2E1', one order for each block"),
    "take": Phrase("'take', 'take 2' or 'take 3'"),
    "roof": Phrase("roof PLACE, as in 'roof N2E1'"),
    "claim": Phrase("'claim all', or claim and one contract's id"),
    "end": Phrase("'end' alone"),
    "keep": Phrase("'keep 1', 'keep 2', 'keep best', or keep and an id"),
    "undo": Phrase("'undo' alone"),
}
"""Each verb, and how it is written."""

_LOT_NAMES = {"r": RESIDENTIAL, "home": RESIDENTIAL, "c": COMMERCIAL, "office": COMMERCIAL}
_COUNTS = {"1": 1, "2": 2, "3": 3, "one": 1, "two": 2, "three": 3}
_MARKS = r"[-*+•◦‣\u2043·∙▪▫●○■□◆►▸➢➤→\uf0a7\uf0b7]+"  # The last two are Word's, from symbol fonts.
_NUMBER = r"\(?[0-9]{1,3}(?:[.):]+| ?-| )"
_BULLET = re.compile(rf"^(?:{_MARKS} ?)?(?:{_NUMBER} ?(?=\w))?")
_WORD = re.compile(r"[a-z0-9-]+")


def parse(text: str, rules: RuleSet | None = None) -> list[Order]:
    """Every order in a text. With `rules`, ids that are not in that set are unreadable too."""
    orders = [read_order(phrase, rules) for phrase in phrases(text)]
    if not orders:
        raise Unreadable("", Phrase("there are no orders here; a turn starts like 'zone R N1'"))
    return orders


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


def phrases(text: str) -> list[str]:
    """The text of each order: lower case, without comments, bullets or closing full stops."""
    if len(text) > MAX_TEXT:
        raise Unreadable(
            "", Phrase("a message may have at most {most:,} characters", most=MAX_TEXT)
        )
    found = []
    for line in tidy(text).lower().splitlines():
        for part in line.partition("#")[0].replace(",", ";").split(";"):
            if phrase := _BULLET.sub("", " ".join(part.split())).rstrip(". "):
                found.append(phrase)
    if len(found) > MAX_ORDERS:
        raise Unreadable(
            "", Phrase("a message may hold at most {most} orders; split it in two", most=MAX_ORDERS)
        )
    return found


@lru_cache(maxsize=1024)
def read_order(phrase: str, rules: RuleSet | None = None) -> Order:
    """The order that one of `phrases` gives."""
    try:
        return _order(phrase, rules)
    except Unreadable:
        if second := _second_verb(phrase):
            advice = Phrase("put ';' or a new line between orders, as before '{verb}'", verb=second)
            raise Unreadable(excerpt(phrase), advice) from None
        raise


def _second_verb(phrase: str) -> str | None:
    """Where one order runs on into the next, as in `take 3. end` or `take 3 then end`."""
    first, *rest = [word.rstrip(".") for word in phrase.split()] or [""]
    return next((word for word in rest if word in USAGE), None) if first in USAGE else None


def _order(phrase: str, rules: RuleSet | None) -> Order:
    match phrase.split():
        case ["zone", first, second]:
            tile, place = (second, first) if read_place(first) else (first, second)
            tiles = [*LOTS, *rules.modifiers] if rules else None
            return Zone(_id(phrase, tile, _no_tile, tiles), _place(phrase, place))
        case ["build", place]:
            return Build(_place(phrase, place))
        case ["take"]:
            return Take()
        case ["take", count] if count in _COUNTS:
            return Take(_COUNTS[count])
        case ["roof", place]:
            return Roof(_place(phrase, place))
        case ["claim", *words] if words:
            contracts = [ALL, *rules.contracts] if rules else None
            return Claim(_id(phrase, "-".join(words), _no_contract, contracts))
        case ["end"]:
            return End()
        case ["keep", *words] if words:
            return Keep(_wishes(phrase, words, rules))
        case ["undo"]:
            return Undo()
        case [verb, *_] if verb in USAGE:
            raise Unreadable(excerpt(phrase), Phrase("write {usage}", usage=USAGE[verb]))
        case words:
            verb = words[0] if words else ""
            fault = Phrase("'{word}' is not an order", word=excerpt(verb))
            hint = did_you_mean(verb, USAGE) or Phrase(
                "; the orders are {verbs}", verbs=", ".join(USAGE)
            )
            raise Unreadable(excerpt(phrase), Joined("", [fault, hint]))


def _place(phrase: str, word: str) -> Place:
    if place := read_place(word):
        return place
    raise Unreadable(
        excerpt(phrase),
        Phrase(
            "'{word}' is not a place; count from City Hall, as in N1, W2 or S3E1",
            word=excerpt(word),
        ),
    )


def _id(
    phrase: str, word: str, missing: Callable[[str], Phrase], known: Collection[str] | None
) -> str:
    word = _LOT_NAMES.get(word, word)
    if _WORD.fullmatch(word) and (known is None or word in known):
        return word
    usage = Phrase("; write {usage}", usage=USAGE[phrase.split()[0]])
    hint = did_you_mean(word, known or ()) or usage
    raise Unreadable(excerpt(phrase), Joined("", [missing(excerpt(word)), hint]))


def _no_tile(word: str) -> Phrase:
    return Phrase("there is no tile '{word}'", word=word)


def _no_contract(word: str) -> Phrase:
    return Phrase("there is no contract '{word}'", word=word)


def _no_card(word: str) -> Phrase:
    return Phrase("there is no tile or contract '{word}'", word=word)


def _wishes(phrase: str, words: list[str], rules: RuleSet | None) -> tuple[str, ...]:
    known = ["1", "2", BEST, *LOTS, *rules.modifiers, *rules.contracts] if rules else None
    wishes = " ".join(words).split(" or ")
    if len(wishes) > MAX_WISHES:
        raise Unreadable(
            excerpt(phrase), Phrase("a keep may list at most {most} wishes", most=MAX_WISHES)
        )
    return tuple(_id(phrase, wish.replace(" ", "-"), _no_card, known) for wish in wishes)
