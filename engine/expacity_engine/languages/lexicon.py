"""The words that a language's players type, to and from the English ones.

Orders have one grammar, and it is English. Another language is put into it word by word on the way
in, and out of it on the way out, so what is shown can always be typed. Places are never
translated, and never lose an accent: `É1` may mean the north, and must not become `E1`.
"""

import copy
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ..board import LETTERS
from ..places import read_place

_LONGEST = 200
"""No order has more characters."""
_MOST_WORDS = 4
"""In one name or form."""
_LIKENESS = 0.75
_JOINTS = ("or", "otherwise")
"""What may stand before an order's verb in a plan."""
_ORDERS_FOLLOW = ("plan", "preview")
_SETTINGS_FOLLOW = ("set", "vacation")
_AMOUNT = re.compile(r"(?<!\S)(\d+)(?=[^\W\d_]+$)")
"""The number in `3d`, but not the last digit of an id such as `U012AB3BE`."""

Kind = Literal["verb", "detail", "name", "filler", "unknown"]


class _Token(NamedTuple):
    kind: Kind
    english: str
    typed: str


def folded(text: str) -> str:
    """In lower case and without accents, for comparing."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(each for each in letters if not unicodedata.combining(each))


class Lexicon:
    """Each section gives an English word its forms. The first is the one that is shown."""

    def __init__(self, facts: Mapping[str, Any]) -> None:
        self._verbs: dict[str, list[str]] = facts["orders"]
        self._words: dict[str, list[str]] = facts["words"]
        self._details: dict[str, list[str]] = facts["details"]
        self._cards: dict[str, list[str]] = facts["cards"]
        self._settings: dict[str, list[str]] = facts["settings"]
        self._grammar: dict[str, list[str]] = facts["grammar"]
        self._hidden: frozenset[str] = frozenset()

    def taken_by(self, ids: Collection[str]) -> frozenset[str]:
        """The English words whose shown form would be read as another of these ids."""
        own = set(ids)
        return frozenset(it for key, it in self._shown_keys.items() if key in own and key != it)

    def without(self, hidden: frozenset[str]) -> "Lexicon":
        """One that shows these words in English."""
        narrowed = copy.copy(self)
        narrowed._hidden = hidden
        return narrowed

    def forms(self, word: str) -> Sequence[str]:
        return self._verbs.get(word) or self._words.get(word) or ()

    def card(self, card: str) -> str:
        return self._shown(self._cards, card)

    def setting(self, text: str) -> str:
        words = _AMOUNT.sub(r"\1 ", text).split(" ")
        shown = [self._shown(self._settings, word) for word in words]
        return text if shown == words else " ".join(shown)

    def typed(self, text: str) -> str:
        return "\n".join(map(self._typed_line, text.split("\n")))

    def read_word(self, word: str) -> str | None:
        return self._openers.get(_key(word))

    def read_setting(self, text: str) -> str:
        words = _AMOUNT.sub(r"\1 ", text).split()
        read = [self._setting_words.get(_key(word), word) for word in words]
        return text if read == words else " ".join(read)

    def read_order(self, phrase: str, ids: Collection[str]) -> str:
        """Talk stays as it is, unless it opens with a verb. Then it is an order with a fault."""
        tokens = self._tokens(phrase, ids)
        if order := self._whole(tokens):
            return order
        if tokens and tokens[0].kind == "verb":
            read = (it.typed if it.kind == "filler" else it.english for it in tokens)
            return " ".join(read)
        return phrase

    def guess_order(self, phrase: str, ids: Collection[str]) -> str | None:
        """The order that it would be with one word mended, or with the talk around it cut off."""
        tokens = self._tokens(phrase, ids)
        unknown = [at for at, token in enumerate(tokens) if token.kind == "unknown"]
        has_verb = any(token.kind == "verb" for token in tokens)
        if len(unknown) == 1:
            words = [token.typed for token in tokens]
            forms = [key for key, (kind, _) in self._known.items() if (kind == "verb") != has_verb]
            for close in get_close_matches(_key(words[unknown[0]]), forms, 3, _LIKENESS):
                words[unknown[0]] = close
                if order := self._whole(self._tokens(" ".join(words), ids)):
                    return order
        known = [token for token in tokens if token.kind != "unknown"]
        is_plain = unknown == [0] or any(read_place(token.english) for token in known)
        return self._whole(known) if unknown and has_verb and is_plain else None

    def _typed_line(self, line: str) -> str:
        first, space, rest = re.split(r"(\?|:? |$)", line, maxsplit=1)
        if first not in self._words:
            return re.sub(r"(?<![^\s;])[a-z][a-z0-9-]*(?![^\s;])", self._typed_in_order, line)
        if first in _ORDERS_FOLLOW:
            rest = self._typed_line(rest)
        elif first in _SETTINGS_FOLLOW:
            rest = self.setting(rest)
        elif first == "replace":
            rest = rest.replace(" with ", f" {self.setting('with')} ")
        return self._shown(self._words, first) + space + rest

    def _typed_in_order(self, found: re.Match[str]) -> str:
        word, before = found[0], found.string[: found.start()].rstrip()
        if word in self._verbs and (not before or before.endswith((";", ":", *_JOINTS))):
            return self._shown(self._verbs, word)
        return word if word.isdecimal() else self._shown(self._details, self.card(word))

    def _shown(self, section: Mapping[str, list[str]], word: str) -> str:
        return section[word][0] if word in section and word not in self._hidden else word

    def _whole(self, tokens: list[_Token]) -> str | None:
        """The order that these words make, if each is known. The verb need not come first."""
        while len(tokens) > 1 and _key(tokens[0].typed) in self._leads:
            tokens = tokens[1:]
        meant = [token for token in tokens if token.kind != "filler"]
        if not meant or any(token.kind == "unknown" for token in meant):
            return None
        verb = next((token for token in meant if token.kind == "verb"), None)
        before = tokens[: tokens.index(verb)] if verb else []
        if verb and before and before[-1].english not in _JOINTS:
            if _key(verb.typed) in (verb.english, _key(self._verbs[verb.english][0])):
                return None  # The plain form is a noun there, as in "the roof on N1".
            meant.insert(0, meant.pop(meant.index(verb)))
        is_choice = len(meant) == 1 and meant[0].kind == "name"
        if not (verb or is_choice or meant[0].english in _JOINTS):
            return None
        return " ".join(token.english for token in meant)

    def _tokens(self, phrase: str, ids: Collection[str]) -> list[_Token]:
        words = phrase.split() if len(phrase) <= _LONGEST else []
        own, found = set(ids), list[_Token]()
        while words:
            runs = (" ".join(words[:length]) for length in range(_MOST_WORDS, 0, -1))
            may_be_verb = not found and (len(words) > 1 or words[0].lower() not in own)
            known = (self._token(run, own, may_be_verb=may_be_verb) for run in runs)
            found.append(next(filter(None, known), _Token("unknown", words[0], words[0])))
            words = words[len(found[-1].typed.split()) :]
        return found

    def _token(self, typed: str, own: set[str], *, may_be_verb: bool) -> _Token | None:
        """The rule set's own ids come first, but for a verb at the start."""
        key = _key(typed)
        kind, english = self._known.get(key) or self._english.get(typed.lower()) or (None, key)
        if kind == "verb" and may_be_verb:
            return _Token(kind, english, typed)
        if key in own:
            return _Token("name", key, typed)
        if kind:
            return _Token(kind, english, typed)
        for stem in self._stems(key):
            kind, english = ("name", stem) if stem in own else self._known.get(stem, (None, stem))
            if kind == "name":
                return _Token("name", english, typed)
            if (stem.isdecimal() or read_place(stem)) and typed.lower().startswith(stem):
                return _Token("detail", typed[: len(stem)], typed)
        return None

    def _stems(self, key: str) -> Iterator[str]:
        yield key
        for ending in self._endings:
            if key.endswith(ending):
                yield key.removesuffix(ending).removesuffix("-")

    @cached_property
    def _known(self) -> dict[str, tuple[Kind, str]]:
        """What can stand in an order."""
        fillers = [*map(_key, self._grammar["fillers"]), *self._leads]
        known: dict[str, tuple[Kind, str]] = {it: ("filler", it) for it in fillers}
        known |= {letter.lower(): ("name", letter) for letter in LETTERS.values()}
        for kind, section in self._in_orders.items():
            known |= {key: (kind, it) for key, it in _by_form(section).items()}
        return known

    @cached_property
    def _english(self) -> dict[str, tuple[Kind, str]]:
        """These can too, so the two may be mixed. With an accent, they are other words."""
        return {it: (kind, it) for kind, section in self._in_orders.items() for it in section}

    @property
    def _in_orders(self) -> dict[Kind, dict[str, list[str]]]:
        return {"name": self._cards, "detail": self._details, "verb": self._verbs}

    @cached_property
    def _openers(self) -> dict[str, str]:
        return _by_form(self._words | self._verbs)

    @cached_property
    def _setting_words(self) -> dict[str, str]:
        return _by_form(self._settings)

    @cached_property
    def _shown_keys(self) -> dict[str, str]:
        return {_key(forms[0]): it for it, forms in (self._cards | self._details).items()}

    @cached_property
    def _leads(self) -> set[str]:
        return set(map(_key, self._grammar["leads"]))

    @cached_property
    def _endings(self) -> list[str]:
        return sorted(set(map(_key, self._grammar["endings"])), key=lambda it: (len(it), it))


def _key(text: str) -> str:
    """A form as it is looked up, which is also how an id would spell it."""
    return "-".join(folded(text).split())


def _by_form(section: Mapping[str, list[str]]) -> dict[str, str]:
    return {_key(form): english for english, forms in section.items() for form in forms}
