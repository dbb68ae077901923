"""Making what others wrote safe to put in a mail, whose text may come back to us as a reply."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeVar

from expacity_engine.languages import every_language
from expacity_engine.loose import DONE
from expacity_engine.notation import tidy
from expacity_engine.phrase import ENGLISH, Language, Phrase

from ..people.languages import in_every_language
from .frame import CLOSING, OPENING
from .vocabulary import VERBS, any_of

Doc = TypeVar("Doc")

_SPOILER = "\N{COMBINING GRAPHEME JOINER}"
"""Invisible to a person. The inbox, which drops other invisible marks, keeps this one."""
_LETTER = r"[a-zÀ-ž]"
_WORDS = [*VERBS, DONE]
_WORDS += [form for language in every_language() for it in _WORDS for form in language.forms(it)]
_VERB = re.compile(
    rf"(?<!{_LETTER})(?<!{_LETTER}-)(?={any_of(_WORDS)}(?!-?{_LETTER}))\w(?:\w(?=\w))?",
    re.IGNORECASE,
)
"""In every language, since a reader can change theirs and then quote an earlier mail."""
_MOST_GROWTH = 2
"""Tidying, here or in the inbox, spells ligatures out, and the longest has 18 letters."""
_WORDLESS = {int, bool, type(None)}
_IMITATION = Phrase("(words that imitate our own mail are left out)")


@lru_cache(maxsize=2048)
def defused(text: str, language: Language = ENGLISH) -> str:
    """Text that looks the same, but holds no order or word however its lines are broken."""
    if len(plain := tidy(text)) > _MOST_GROWTH * len(text) + 40:
        text = plain = plain[: len(text)] + "…"
    letters = _letters(text)
    if any(line in letters for line in _frame()):
        return language.say(_IMITATION)
    spoiled, count = _VERB.subn(rf"\g<0>{_SPOILER}", plain)
    return spoiled if count else text


def unlinked(text: str) -> str:
    """Defused for someone who asked for no mail: no program makes a link of a name with dots."""
    return defused(tidy(text).replace(".", "\N{MIDDLE DOT}"))


def defused_doc(doc: Doc, defuse: Callable[[str], str] = defused, *, keys: bool = True) -> Doc:
    """Plain data with every string defused, since names and a rule set's cards run through it.

    So are its `keys`, unless none of them is a name.
    """

    def walk(part: Any) -> Any:
        kind = type(part)
        if kind is dict:
            return {
                defuse(key) if keys else key: it if type(it) in _WORDLESS else walk(it)
                for key, it in part.items()
            }
        if kind is list:
            return list(map(walk, part))
        return defuse(part) if isinstance(part, str) else part

    found: Doc = walk(doc)
    return found


@cache
def _frame() -> list[str]:
    return [_letters(line) for each in (OPENING, CLOSING) for line in in_every_language(each)]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", tidy(text).lower().replace("&gt;", ""))
