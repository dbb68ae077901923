"""The strict forms of the orders: what we write, and what every looser form comes down to."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache

from .cards import COMMERCIAL, LOTS, RESIDENTIAL, RuleSet
from .errors import Unreadable, did_you_mean, excerpt
from .orders import ALL, BEST, Build, Claim, End, Keep, Order, Roof, Take, Undo, Zone
from .phrase import Card, Joined, Phrase, Typed
from .places import Place, read_place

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

LOT_NAMES = {"r": RESIDENTIAL, "home": RESIDENTIAL, "c": COMMERCIAL, "office": COMMERCIAL}
_COUNTS = {"1": 1, "2": 2, "3": 3, "one": 1, "two": 2, "three": 3}
_WORD = re.compile(r"[a-z0-9-]+")


@lru_cache(maxsize=1024)
def read_order(phrase: str, rules: RuleSet | None = None) -> Order:
    """The order that a phrase in lower case gives, if it has a strict form."""
    try:
        return _order(phrase, rules)
    except Unreadable:
        if second := _second_verb(phrase):
            advice = Phrase(
                "put ';' or a new line between orders, as before '{verb}'", verb=Typed(second)
            )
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
        case ["build" | "roof", first, second] if one := read_place(first + second):
            raise Unreadable(
                excerpt(phrase),
                Phrase(
                    "that may be one place or two; write '{place}' with no space, or two orders",
                    place=one,
                ),
            )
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
            fault = Phrase("'{word}' is not an order", word=Typed(excerpt(verb)))
            hint = did_you_mean(verb, USAGE, Typed) or Phrase(
                "; the orders are {verbs}", verbs=Joined(", ", map(Typed, USAGE))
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
    word = LOT_NAMES.get(word, word)
    if _WORD.fullmatch(word) and (known is None or word in known):
        return word
    usage = Phrase("; write {usage}", usage=USAGE[phrase.split()[0]])
    hint = did_you_mean(word, known or (), Card) or usage
    raise Unreadable(excerpt(phrase), Joined("", [missing(excerpt(word)), hint]))


def _no_tile(word: str) -> Phrase:
    return Phrase("there is no tile '{word}'", word=Card(word))


def _no_contract(word: str) -> Phrase:
    return Phrase("there is no contract '{word}'", word=Card(word))


def _no_card(word: str) -> Phrase:
    return Phrase("there is no tile or contract '{word}'", word=Card(word))


def _wishes(phrase: str, words: list[str], rules: RuleSet | None) -> tuple[str, ...]:
    known = ["1", "2", BEST, *LOTS, *rules.modifiers, *rules.contracts] if rules else None
    wishes = " ".join(words).split(" or ")
    if len(wishes) > MAX_WISHES:
        raise Unreadable(
            excerpt(phrase), Phrase("a keep may list at most {most} wishes", most=MAX_WISHES)
        )
    return tuple(_id(phrase, wish.replace(" ", "-"), _no_card, known) for wish in wishes)
