"""Telling a mistyped order from a greeting: `rof N1` is refused, `Take care` is passed over."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from functools import lru_cache

from expacity_engine import Unreadable
from expacity_engine.cards import LOTS, RuleSet
from expacity_engine.languages.lexicon import folded
from expacity_engine.loose import DONE
from expacity_engine.notation import USAGE, read_phrase
from expacity_engine.phrase import ENGLISH, Language
from expacity_engine.places import read_place

from ..mail.vocabulary import TELLING_VERBS
from . import cues

_FAREWELL = re.compile(
    r"(take (care|heart|that)"
    r"|keep (it|on|up|in|well|safe|warm|cool|calm|healthy|dry|fit|strong|[a-z]+ing))"
    r"( \D+)?"
)
_SHORT = 5
_CHOOSING = ("or", "otherwise", "pick", "choose", "select")
_TRADE = re.compile(r"(zone|build|roof) [^\W\d_]{4,}")
"""`Zone Manager` or `Build well`: the word is too long for a mistyped place."""
_GAME_WORDS = re.compile(
    r"\d\d?|one|two|three|twice|blocks?|turn|moves?|last|tiles?|contracts?|floors?|first|second"
    r"|both|all|everything|best|r|c|home|office"
)
_EVERYDAY = ("home", "office", "one", "two", "all", "last", "first", "take", "keep", "end", "claim")
_FILLERS = re.compile(
    r"and|then|also|now|next|so|ok|okay|please|pls|just|finally|i|ll|will|my|turn|thanks|again"
)


class Likeness(IntEnum):
    """How much a phrase that is no order resembles one."""

    NONE = auto()
    FAINT = auto()
    """It could as well be a name or part of an address."""
    STRONG = auto()


def likeness(phrase: str, rules: RuleSet) -> Likeness:
    words = re.findall(r"[^\W_]+(?:-[^\W_]+)*", phrase)[:40]
    if not words or (_FAREWELL.fullmatch(" ".join(words)) and not set(words[1:]) & set(USAGE)):
        return Likeness.NONE
    first, *rest = words
    if _TRADE.fullmatch(" ".join(words)) and not _is_of_the_game(rest[0], rules):
        return Likeness.FAINT
    if first in USAGE and (len(rest) < 2 or any(_is_of_the_game(w, rules) for w in rest[:3])):
        return Likeness.STRONG
    if _holds_an_order(words, rules) or _is_glued(first, rules):
        return Likeness.STRONG
    if first in _CHOOSING and any(_is_of_the_game(word, rules) for word in rest[:1]):
        return Likeness.STRONG
    if cues.FINISHED.fullmatch(" ".join(words)):
        return Likeness.FAINT
    floor = Likeness.FAINT if first in ("zone", "build", "roof", "claim") else Likeness.NONE
    return max(floor, _likeness_of_a_typo(first, rest, rules))


def _likeness_of_a_typo(first: str, rest: list[str], rules: RuleSet) -> Likeness:
    verbs = [verb for verb in meant_verbs(first) if verb in (*USAGE, DONE)]
    has_place = any(map(_is_place, [first, *rest[:2]]))
    if rest and any(is_order(" ".join([verb, *rest]), rules) for verb in verbs):
        return Likeness.STRONG
    if verbs and has_place:
        return Likeness.STRONG
    is_short = len(rest) <= 1 and (verbs or set(rest) & {"take", "end"})
    return Likeness.FAINT if is_short or (has_place and len(rest) <= 2) else Likeness.NONE


def is_order(phrase: str, rules: RuleSet) -> bool:
    return phrase.partition(" ")[0] in (*USAGE, DONE) and not fault_in(phrase, rules)


@lru_cache(maxsize=1024)
def fault_in(phrase: str, rules: RuleSet) -> Unreadable | None:
    try:
        read_phrase(phrase, rules)
    except Unreadable as error:
        return error.with_traceback(None)
    return None


def meant_verbs(word: str, language: Language = ENGLISH) -> list[str]:
    """The verbs and words that are one slip of the finger from this one."""
    verbs = [verb for verb in (*TELLING_VERBS, "suggested") if verb not in ("talk", DONE)]
    verbs += [DONE] if len(word) == len(DONE) else []  # `Don` and `one` are words of their own.
    # A short word of another language is one slip from too many others.
    own = {it: [folded(x) for x in language.forms(it)[:1] if len(x) > _SHORT] for it in verbs}
    return [
        verb
        for verb in verbs
        if is_one_slip_from(word, verb)
        or any(is_one_slip_from(folded(word), it) for it in own[verb])
    ]


def names_a_place(phrase: str) -> bool:
    return any(map(_is_place, re.findall(r"\w+", phrase[: cues.LOOKED_AT])))


def speaks_of_the_game(text: str, rules: RuleSet) -> bool:
    words = re.findall(r"[a-z][\w-]*", text[: cues.LOOKED_AT].lower())
    return any(_is_of_the_game(word, rules) and word not in _EVERYDAY for word in words)


def is_one_slip_from(word: str, other: str) -> bool:
    """One letter missing, added or changed, or two swapped."""
    if word == other or abs(len(word) - len(other)) > 1:
        return False
    pairs = enumerate(zip(word, other, strict=False))
    same = next((at for at, (a, b) in pairs if a != b), min(len(word), len(other)))
    word, other = word[same:], other[same:]
    swapped = word[1::-1] + word[2:]
    return other in (word[1:], swapped) or other[1:] in (word, word[1:])


def _is_place(word: str) -> bool:
    """City Hall's `0` does not count, since prose has it too."""
    return word != "0" and bool(read_place(word))


def _is_of_the_game(word: str, rules: RuleSet) -> bool:
    is_id = word in LOTS or word in rules.modifiers or word in rules.contracts
    return bool(is_id or word in USAGE or read_place(word) or _GAME_WORDS.fullmatch(word))


def _holds_an_order(words: Sequence[str], rules: RuleSet) -> bool:
    """As in `please build N1`, `then take 2` or `and end`, but not `I'll take 2 weeks off`."""
    for at, verb in enumerate(words):
        is_noun = at and words[at - 1] in ("the", "a", "nice", "good", "great", "that", "your")
        if verb not in USAGE or (is_noun and words[at + 1 : at + 2] in (["on"], ["at"], ["of"])):
            continue
        for end in range(at + 1, min(at + 3, len(words)) + 1):
            if not is_order(" ".join(words[at:end]), rules):
                continue
            around = words[end:] if end > at + 1 else [*words[:at], *words[end:]]
            if verb in ("zone", "build", "roof") or all(map(_FILLERS.fullmatch, around)):
                return True
    return False


def _is_glued(word: str, rules: RuleSet) -> bool:
    """As in `take2`, `roofN1` or `endkeep`."""
    return any(
        word.startswith(verb) and _is_of_the_game(word.removeprefix(verb), rules) for verb in USAGE
    )
