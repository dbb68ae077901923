"""A language from its folder's compiled files: a gettext catalogue, Babel's facts and the words."""

import copy
import json
import re
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from gettext import GNUTranslations
from pathlib import Path

from ..phrase import Language
from . import COMPILED
from .lexicon import Lexicon, folded

CATALOGUE = "messages.mo"

_FIELD = r"\{(?P<name>\w+)(?::(?P<spec>[^{}]*))?\}|%\((?P<old>\w+)\)s"
_NUMBER = re.compile(r"\{(\w+):([^{}]+)\}")
_UNSPOKEN = r"(?:<[^<>]*>|[^\w{%])*"
"""Tags and quotation marks, which an article looks past."""


class Translation(Language):
    """A message that the catalogue lacks stays English."""

    def __init__(self, folder: Path) -> None:
        self._facts = facts = json.loads((folder / COMPILED).read_bytes())
        with (folder / CATALOGUE).open("rb") as file:
            self._messages = GNUTranslations(file)
        self.code, self.name = folder.name, facts["name"]
        self._signs = str.maketrans(facts["signs"])
        self._words = Lexicon(facts)
        self._narrowed: dict[frozenset[str], Translation] = {}

    def gettext(self, template: str) -> str:
        return self._messages.gettext(template) if template else ""

    def ngettext(self, one: str, many: str, n: int) -> str:
        return self._messages.ngettext(one, many, abs(n))

    def fitted(self, template: str, values: Mapping[str, object]) -> str:
        for sign, rule in self._facts["agreement"].items():
            if sign in template.lower():
                template = _agreeing(template, sign, rule, values)
        return _NUMBER.sub(lambda field: self.number(values[field[1]], field[2]), template)

    def number(self, value: object, spec: str) -> str:
        return format(value, spec).translate(self._signs)

    def listed(self, parts: Sequence[str]) -> str:
        patterns: dict[str, str] = self._facts["list"]
        *rest, said = parts or [""]
        for at, part in reversed(list(enumerate(rest))):
            place = "end" if at == len(rest) - 1 else "middle" if at else "start"
            said = patterns["2" if len(rest) == 1 else place].format(part, said)
        return said

    def moment(self, when: datetime, zone: str, *, with_year: bool) -> str:
        facts = self._facts
        pattern: str = facts["moment_with_year" if with_year else "moment"]
        month, weekday = facts["months"][when.month - 1], facts["weekdays"][when.weekday()]
        return f"{pattern.format(when=when, month=month, weekday=weekday)} {zone}"

    def language_called(self, name: str) -> str | None:
        names: dict[str, str] = self._facts["languages"]
        return next(
            (code for code, it in names.items() if folded(it) == folded(name.strip())), None
        )

    def beside(self, ids: Collection[str]) -> Language:
        taken = self._words.taken_by(ids)
        if taken and taken not in self._narrowed:
            self._narrowed[taken] = narrowed = copy.copy(self)
            narrowed._words = self._words.without(taken)
        return self._narrowed[taken] if taken else self

    def card(self, card: str) -> str:
        return self._words.card(card)

    def typed(self, text: str) -> str:
        return self._words.typed(text)

    def setting(self, text: str) -> str:
        return self._words.setting(text)

    def read_word(self, word: str) -> str | None:
        return self._words.read_word(word)

    def read_setting(self, text: str) -> str:
        return self._words.read_setting(text)

    def read_order(self, phrase: str, ids: Collection[str]) -> str:
        return self._words.read_order(phrase, ids)

    def guess_order(self, phrase: str, ids: Collection[str]) -> str | None:
        return self._words.guess_order(phrase, ids)

    def forms(self, word: str) -> Sequence[str]:
        return self._words.forms(word)

    def cues(self, kind: str) -> Sequence[str]:
        cues: list[str] = self._facts["cues"].get(kind, [])
        return cues


def _agreeing(
    template: str, sign: str, rule: Mapping[str, str], values: Mapping[str, object]
) -> str:
    """Each `sign`, such as Hungarian's "a(z)", in the form that the field after it calls for."""

    def form(found: re.Match[str]) -> str:
        value = str(values.get(found["name"] or found["old"], ""))
        fits = re.match(rule["before"], re.sub(f"^{_UNSPOKEN}", "", value[:200]))
        word = rule["then" if fits else "otherwise"]
        return word.capitalize() if found[0][0].isupper() else word

    return re.sub(rf"(?i:{re.escape(sign)})(?={_UNSPOKEN}(?:{_FIELD}))", form, template)
