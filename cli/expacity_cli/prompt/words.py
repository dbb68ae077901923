"""What can be typed at the prompt, with its abbreviations and completions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from expacity_engine.board import LETTERS
from expacity_engine.grammar import LOT_NAMES, USAGE
from expacity_engine.languages.lexicon import folded
from expacity_engine.orders import ALL, BEST
from expacity_engine.phrase import Joined, Phrase, Typed
from expacity_engine.places import read_place

from .. import terminal
from ..failures import Failure

if TYPE_CHECKING:
    from expacity_engine.api_documents import ViewDoc

WORDS = {
    "hint": Phrase("the adviser's best turns"),
    "auto": Phrase("play the first of them; 'auto 2' plays the second"),
    "preview": Phrase("try the orders that follow, as in 'preview zone R N1; build N1'"),
    "yes": Phrase("play the orders that you have just previewed"),
    "board": Phrase("the full board, with all that this screen has no room for"),
    "legal": Phrase("every order that is open to you"),
    "log": Phrase("the last few turns"),
    "talk": Phrase("read the table's talk, or say what follows"),
    "notes": Phrase("read your private notes, or add what follows"),
    "plan": Phrase("show your plan, or store one; also 'plan --guard ORDERS' and 'plan --clear'"),
    "games": Phrase("list your games"),
    "next": Phrase("go to the next game that waits, or to the one that you name"),
    "cards": Phrase("modifiers, goals and contracts"),
    "rules": Phrase("the rules"),
    "help": Phrase("this list"),
    "quit": Phrase("leave; the game is kept"),
}
SHORT_FORMS = Phrase(
    "The orders are zone, build, take, roof, claim, end, keep and undo, and the first letter of"
    " each will do: 'z r n1; b n1; t 2; e'. Other words need as many letters as set them apart."
    " Tab completes."
)
_SYNONYMS = {"?": "help", "exit": "quit", "say": "talk", "note": "notes"}
_ORDERS_FOLLOW = ("preview", "plan")
_NO_ABBREVIATIONS = ("a", "no")
"""People type these as words."""
_BETWEEN = re.compile(r"([;,\n])")


def split(line: str, view: ViewDoc) -> tuple[str | None, str]:
    """The prompt's word and what follows it, or None and the orders, each written out."""
    line = line.strip().removeprefix("expacity ").lstrip()
    first, rest = line.split()[0], line.removeprefix(line.split()[0]).strip()
    if not rest and _is_choice(first.lower(), view):
        return None, first
    word = _in_full(_BETWEEN.split(first)[0], [*USAGE, *WORDS])
    if word not in WORDS:
        return None, _written_out(line, view)
    return word, _written_out(rest, view) if word in _ORDERS_FOLLOW else rest


def completions(text: str, view: ViewDoc, games: Sequence[str]) -> list[str]:
    *earlier, latest = _BETWEEN.split(text)[::2]
    *before, begun = latest.lstrip().lower().split(" ")
    before = [word for word in before if word]
    found = _meanings(before[0], [*USAGE, *WORDS]) if before else []
    if found in (["preview"], ["plan"]):
        before, earlier = before[1:], [" ".join(before[1:]), *earlier[1:], ""]
        found = _meanings(before[0], USAGE) if before else []
    if not before:
        choices: Iterable[str] = [*USAGE, *([] if earlier else WORDS)]
    elif found == ["next"]:
        choices = games
    else:
        choices = _arguments(found[0], len(before), view, " ".join(earlier)) if found else []
    shown = dict.fromkeys(terminal.language.typed(each).replace(" ", "-") for each in choices)
    return [each for each in shown if folded(each).startswith(folded(begun))]


def _is_choice(word: str, view: ViewDoc) -> bool:
    """While a draw waits, `r` and `c` are its tiles, and a card's own id comes before our words."""
    offer = view["you"]["offer"] if view["you"] else []
    word = terminal.language.read_order(word, offer)
    return LOT_NAMES.get(word, word) in offer or (bool(offer) and word in LOT_NAMES)


def _meanings(word: str, known: Iterable[str]) -> list[str]:
    """The `known` words that `word` is, or starts, in English or in the player's language.

    A single letter means an order if one starts with it, and an English one first.
    """
    language = terminal.language
    known = [] if word.lower() in ("", *_NO_ABBREVIATIONS) else [*known]
    word = language.read_word(word) or word.lower()
    word = _SYNONYMS.get(word, word)
    english = [it for it in known if it.startswith(word)]
    own = [
        it
        for it in known
        if any(folded(x).startswith(folded(word)) for x in language.forms(it)[:1])
    ]
    orders = [it for it in english if it in USAGE] or [it for it in own if it in USAGE]
    if word in english:
        return [word]
    return (orders if len(word) == 1 else []) or list(dict.fromkeys(english + own))


def _in_full(word: str, known: Iterable[str]) -> str:
    found = _meanings(word, known)
    if len(found) > 1:
        several = Joined(", ", map(Typed, found))
        raise Failure(Phrase("'{word}' starts several: {words}.", word=word, words=several))
    return found[0] if found else word


def _written_out(orders: str, view: ViewDoc) -> str:
    return "".join(_order_in_full(part, view) for part in _BETWEEN.split(orders))


def _order_in_full(order: str, view: ViewDoc) -> str:
    typed, *rest = order.split() or [""]
    verb = _in_full(typed, USAGE)
    if verb not in USAGE:
        return order
    if verb == "claim" and not rest:
        rest = [ALL]
    if len(rest) == {"zone": 2, "claim": 1, "keep": 1}.get(verb):
        rest[0] = _card_in_full(rest[0], verb, view)
    return " ".join([verb, *rest])


def _card_in_full(word: str, verb: str, view: ViewDoc) -> str:
    """The one held or drawn card that `word` starts. A word with a meaning of its own stays."""
    meant = terminal.language.read_order(word.lower(), view["modifiers"])
    if meant in (*LOT_NAMES, *view["modifiers"], "1", "2") or read_place(word):
        return word
    names = ((it, terminal.language.typed(it)) for it in _arguments(verb, 1, view, ""))
    ids = [it for it, name in names if any(folded(x).startswith(folded(word)) for x in (it, name))]
    return ids[0] if len(set(ids)) == 1 else word


def _arguments(verb: str, at: int, view: ViewDoc, earlier: str) -> list[str]:
    """What can stand as an order's word number `at`, after the `earlier` orders of its line."""
    you = view["you"]
    if not you:
        return []
    named = [
        place for word in earlier.split() if word[:1].isalpha() and (place := read_place(word))
    ]
    unfinished = [roof["at"] for roof in you["roofs"]]
    empty = [t["at"] for t in view["tiles"] if t["tile"] in LETTERS and not t["owner"]]
    return {
        ("zone", 1): [LETTERS.get(tile, tile) for tile in you["hand"]],
        ("zone", 2): view["free"],
        ("build", 1): [*unfinished, *named, *empty],
        ("take", 1): ["2", "3"],
        ("roof", 1): [*unfinished, *named],
        ("claim", 1): [ALL, *(card["id"] for card in you["contracts"])],
        ("keep", 1): [*you["offer"], BEST],
    }.get((verb, at), [])
