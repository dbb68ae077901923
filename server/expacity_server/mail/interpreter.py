"""A typed line in another language, put into the English that the inbox reads.

Only what would be a word or an order is changed. Talk, names and addresses stay as they were typed.
"""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from expacity_engine.languages import every_language
from expacity_engine.languages.lexicon import folded
from expacity_engine.loose import DONE
from expacity_engine.notation import USAGE
from expacity_engine.phrase import ENGLISH, Language

from .vocabulary import FREE_TEXT, TELLING_VERBS, WITH_ID, WORD_USAGE, any_of

_LONGEST_PART = 200
_OPENING = 80
"""So much of a line tells how it opens."""
_VERB = re.compile(rf"(?:[^\w;,]|[\d_]){{0,8}}((?i:{'|'.join(TELLING_VERBS)}))")
_FIRST_WORD = re.compile(r"([-*•\s]{0,8})([^\W\d_]+)(:?\s+|:)(\S.*)")
_BETWEEN = re.compile(r"([;,:]|(?<=\w)[.!]+ )")
_DRESSED = re.compile(r"([\W_]*)(.*[^\W_]|)(.*)")
_LISTED = re.compile(r"\d{1,3}(?:[.)]+| ?-| ) ?")
_ID = re.compile(r"\w+(-\w+)+|\S+@\S+")


def opening_verb(line: str) -> str | None:
    """The order's verb or the word that a line starts with, after any bullet, in English.

    It goes by every language. That only tells typed lines from quoted ones, and plays nothing.
    """
    readings = (line, *in_any_language(line[:_OPENING])[1:])
    return next(filter(None, map(_english_verb, readings)), None)


def opens_with_verb(line: str) -> bool:
    return opening_verb(line) is not None


def in_any_language(line: str, ids: Collection[str] = ()) -> list[str]:
    """The line as it is, and as each language that has a word in it would read it."""
    others = (it for it in every_language() if it is not ENGLISH and _words_of(it).search(line))
    return [line, *(in_english(line, language, frozenset(ids)) for language in others)]


@lru_cache(maxsize=1024)
def in_english(line: str, language: Language, ids: frozenset[str]) -> str:
    """`ids` are the rule set's own, which come before the language's words."""
    if language is ENGLISH:
        return line
    if (first := _FIRST_WORD.fullmatch(line)) and (whole := _whole_line(first, language)):
        return whole
    text, sign, comment = line.partition("#")
    parts = _BETWEEN.split(text)
    parts[::2] = (_part(it, language, ids) if len(it) <= _LONGEST_PART else it for it in parts[::2])
    return "".join(parts) + sign + comment


def _english_verb(line: str) -> str | None:
    """A small letter after it makes it the start of another word: "planéta"."""
    found = _VERB.match(line)
    return found[1].lower() if found and not line[found.end() :][:1].islower() else None


@cache
def _words_of(language: Language) -> re.Pattern[str]:
    forms = (form for word in (*USAGE, *TELLING_VERBS) for form in language.forms(word))
    return re.compile(rf"(?<![^\W_]){any_of(forms)}(?![^\W_])", re.IGNORECASE)


def _whole_line(first: re.Match[str], language: Language) -> str | None:
    """A line whose first word takes all the rest, such as `say` or `set`. None for any other."""
    bullet, typed, gap, rest = first.groups()
    word = language.read_word(typed) or typed.lower()
    if word == "set" and not re.search("[;,]", rest):
        name, space, value = rest.partition(" ")
        name = language.read_setting(name.rstrip(":"))
        rest = name + space + (value if name == "name" else language.read_setting(value))
    elif word in ("new", "replace"):
        rest = re.sub(r"(?<= )\w+(?= )", lambda it: _joint(it[0], language), rest)
    elif word not in FREE_TEXT or _is_idiom(f"{typed} {rest}", language):
        return None
    return bullet + _in_case_of(typed, word) + gap + rest


def _joint(word: str, language: Language) -> str:
    """Of the words in a list of names, only `and` and `with` are put into English."""
    english = language.read_setting(word)
    return english if english in ("and", "with") else word


def _is_idiom(line: str, language: Language) -> bool:
    return any(
        f"{folded(line[:_OPENING])} ".startswith(f"{folded(it)} ") for it in language.cues("idiom")
    )


def _part(part: str, language: Language, ids: frozenset[str]) -> str:
    """The text between two separators. Signs around it and a list's number stay as they are."""
    dressed = _DRESSED.fullmatch(part)
    before, phrase, after = dressed.groups() if dressed else ("", part, "")
    english = _phrase(phrase, language, ids)
    if english == phrase and (number := _LISTED.match(phrase)):
        before, phrase = before + number[0], phrase[number.end() :]
        english = _phrase(phrase, language, ids)
    is_changed = english.lower() != phrase.lower()
    return before + _in_case_of(phrase, english) + after if is_changed else part


def _phrase(phrase: str, language: Language, ids: frozenset[str]) -> str:
    """A mail word is changed only if its arguments fit, since prose may start with it too."""
    typed, _, rest = phrase.partition(" ")
    word = language.read_word(typed) or typed.lower()
    if word not in WORD_USAGE or word in (*USAGE, DONE) or phrase.lower() in ids:
        return language.read_order(phrase, ids)
    value = language.read_setting(rest)
    if word in ("plan", "preview"):
        mode, _, orders = rest.partition(" ")
        if (mode := language.read_setting(mode)) not in ("clear", "guarded", "off"):
            mode, orders = "", rest
        orders = language.read_order(orders, ids)
        fits = not orders or _english_verb(orders) in USAGE
        return " ".join(filter(None, [word, mode, orders])) if fits else phrase
    if word == "set" or (word == "vacation" and not _is_idiom(phrase, language)):
        return f"{word} {value}".strip()
    fits = not rest or bool(_ID.fullmatch(rest)) or (word in WITH_ID and rest.count(" ") < 2)
    return f"{word} {rest}".strip() if fits else phrase


def _in_case_of(typed: str, english: str) -> str:
    """A capital tells a signature from what is typed to us, so it carries over."""
    return english[:1].upper() + english[1:] if typed[:1].isupper() else english
