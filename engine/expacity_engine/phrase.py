"""Things to say, before they are said in any language.

Rules and use cases state facts as a `Phrase`. Only a door makes a sentence of one, at the last
moment, with its reader's `Language`. A template is always a literal, so that translators' tools
can find it, and what people typed is always an argument, so that it stays text.

>>> str(Phrase("{name} took {blocks}", name="ann", blocks=Plural("{n} block", "{n} blocks", 2)))
'ann took 2 blocks'
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, LiteralString


class Language:
    """English, in which templates and orders are written. `languages` has the others."""

    code, name = "en", "English"

    def say(self, text: "Text") -> str:
        """A phrase's words. A plain string, such as a name or an id, stays as it is."""
        return text if isinstance(text, str) else text.worded(self)

    def capitalised(self, text: "Text") -> str:
        """The same as a heading: with a capital, unless it opens with a name or an order."""
        said = self.say(text)
        is_verbatim = isinstance(text, Phrase) and text.opens_verbatim(self)
        return said if is_verbatim else said[:1].upper() + said[1:]

    def sentence(self, text: "Text") -> str:
        """The same, standing on its own: with a capital and a full stop."""
        said = self.capitalised(text)
        return said + ("" if said.endswith((".", "?")) else ".")

    def gettext(self, template: str) -> str:
        return template

    def ngettext(self, one: str, many: str, n: int) -> str:
        return one if n == 1 else many

    def fitted(self, template: str, values: Mapping[str, object]) -> str:
        """A translated template, with what depends on its values settled: articles and numbers."""
        return template

    def number(self, value: object, spec: str) -> str:
        return format(value, spec)

    def listed(self, parts: Sequence[str]) -> str:
        *rest, last = parts or [""]
        return f"{', '.join(rest)} and {last}" if rest else last

    def moment(self, when: datetime, zone: str, *, with_year: bool) -> str:
        return f"{when:%a %d %b{' %Y' * with_year} %H:%M} {zone}"

    def language_called(self, name: str) -> str | None:
        """The code of the language that has this name here."""
        return self.code if name.strip().lower() == self.name.lower() else None

    def beside(self, ids: Collection[str]) -> "Language":
        """For a game with these ids, which come first: no name is shown that spells one of them."""
        return self

    def card(self, card: str) -> str:
        """The name of a tile, a contract or a goal, by its id."""
        return card

    def typed(self, text: str) -> str:
        """Strict orders, or a reply's words, as this language's players type them."""
        return text

    def setting(self, text: str) -> str:
        """The same for a setting's name or value, such as `mail`, `off` or `3d`."""
        return text

    def forms(self, word: str) -> Sequence[str]:
        """Its own ways to type a verb or another word that opens a line."""
        return ()

    def read_word(self, word: str) -> str | None:
        """The English word that has this among its `forms`."""
        return None

    def read_setting(self, text: str) -> str:
        return text

    def read_order(self, phrase: str, ids: Collection[str]) -> str:
        """One phrase with its words in English, if it is an order. `ids` are the rule set's."""
        return phrase

    def guess_order(self, phrase: str, ids: Collection[str]) -> str | None:
        """What a phrase in this language that is no order may have been meant as, in English."""
        return None

    def cues(self, kind: str) -> Sequence[str]:
        """Its own turns of phrase of one kind, such as greetings, for the reader of replies."""
        return ()


ENGLISH = Language()


class Phrase:
    """A template for `str.format`, and its arguments, which may be phrases. `str()` is English."""

    __slots__ = ("args", "template")

    def __init__(self, template: LiteralString, /, **args: object) -> None:
        self.template: str = template
        self.args: dict[str, Any] = args

    def worded(self, language: Language) -> str:
        return self._filled(language.gettext(self.template), language)

    def opens_verbatim(self, language: Language) -> bool:
        """Whether its first word is an argument's own, whose letter case must stay."""
        template = language.gettext(self.template) if self.template else ""
        first = self.args.get(template[1:].partition("}")[0]) if template[:1] == "{" else None
        first = next(iter(self.args.get("parts", ())), first)
        return first.opens_verbatim(language) if isinstance(first, Phrase) else first is not None

    def _filled(self, template: str, language: Language) -> str:
        values = {
            name: value.worded(language) if isinstance(value, Phrase) else value
            for name, value in self.args.items()
        }
        return language.fitted(template, values).format_map(values)

    def __str__(self) -> str:
        return self.worded(ENGLISH)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {str(self)!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and to_data(self) == to_data(other)

    def __hash__(self) -> int:
        return hash(self.template)


Text = Phrase | str
"""A phrase, or a string that is the same in every language."""


class Plural(Phrase):
    """A phrase whose template depends on the number `n`."""

    __slots__ = ()

    def __init__(self, one: LiteralString, many: LiteralString, n: int, /, **args: object) -> None:
        super().__init__(one, many=many, n=n, **args)

    def worded(self, language: Language) -> str:
        template = language.ngettext(self.template, self.args["many"], self.args["n"])
        return self._filled(template, language)


class Listed(Phrase):
    """A list as in a sentence: "a, b and c"."""

    __slots__ = ()

    def __init__(self, parts: Iterable[Text]) -> None:
        super().__init__("", parts=list(parts))

    def worded(self, language: Language) -> str:
        return language.listed([language.say(part) for part in self.args["parts"]])


class Joined(Phrase):
    """Parts in a row, with a separator that has no words. Empty parts are left out."""

    __slots__ = ()

    def __init__(self, separator: LiteralString, parts: Iterable[Text | None]) -> None:
        super().__init__(separator, parts=[part for part in parts if part])

    def worded(self, language: Language) -> str:
        return self.template.join(language.say(part) for part in self.args["parts"])


class Moment(Phrase):
    """A time on its reader's wall clock: "Sun 03 Jan 2027 19:00 CET"."""

    __slots__ = ()

    def __init__(self, when: datetime, *, with_year: bool = True) -> None:
        super().__init__("", when=when.isoformat(), zone=when.tzname(), with_year=with_year)

    def worded(self, language: Language) -> str:
        when = datetime.fromisoformat(self.args["when"])
        return language.moment(when, self.args["zone"], with_year=self.args["with_year"])


class _Verbatim(Phrase):
    """Something that is typed as it is shown, and so keeps its letter case."""

    __slots__ = ()

    def __init__(self, text: object) -> None:
        super().__init__("", text=str(text))

    def __bool__(self) -> bool:
        return bool(self.args["text"])

    def opens_verbatim(self, language: Language) -> bool:
        return True


class Card(_Verbatim):
    """A tile, a contract or a goal, given by its id. In English, that is its name."""

    __slots__ = ()

    def worded(self, language: Language) -> str:
        return language.card(self.args["text"])


class Typed(_Verbatim):
    """Orders or a reply's words, given in their strict form."""

    __slots__ = ()

    def worded(self, language: Language) -> str:
        return language.typed(self.args["text"])


class Setting(_Verbatim):
    """A setting's name or value, given in its strict form. A duration is one: `3d`."""

    __slots__ = ()

    def worded(self, language: Language) -> str:
        return language.setting(self.args["text"])


class Number(Phrase):
    """A number on its own, with the format that a template's field would have."""

    __slots__ = ()

    def __init__(self, value: float, spec: str = "g") -> None:
        super().__init__("", value=value, spec=spec)

    def worded(self, language: Language) -> str:
        return language.number(self.args["value"], self.args["spec"])


def named(cards: Iterable[str]) -> Listed:
    """Cards by their ids, as in "park and school"."""
    return Listed(map(Card, cards))


class WordedError(Exception):
    """An error for a player to read. `str()` gives its English."""

    def __init__(self, phrase: Text) -> None:
        super().__init__(phrase)
        self.phrase = phrase


_FORMS: dict[str, type[Phrase]] = {
    form.__name__: form
    for form in (Phrase, Plural, Listed, Joined, Moment, Card, Typed, Setting, Number)
}


def to_data(value: object) -> Any:
    """A phrase as JSON, to be worded later. An argument that JSON lacks becomes its `str()`."""
    if isinstance(value, Phrase):
        args = {name: to_data(each) for name, each in value.args.items()}
        return {"form": type(value).__name__, "template": value.template, "args": args}
    if isinstance(value, list):
        return [to_data(each) for each in value]
    return value if isinstance(value, str | int | float | None) else str(value)


def from_data(data: Any) -> Any:
    """What `to_data` was given."""
    if isinstance(data, list):
        return [from_data(each) for each in data]
    if not isinstance(data, dict):
        return data
    phrase = object.__new__(_FORMS[data["form"]])
    phrase.template = data["template"]
    phrase.args = {name: from_data(each) for name, each in data["args"].items()}
    return phrase
