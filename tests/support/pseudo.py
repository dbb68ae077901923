"""A pseudo-language. Whatever went through a template comes out in letters that English lacks."""

import re
from string import ascii_letters

from expacity_engine.phrase import Language

_LETTERS = str.maketrans(ascii_letters, "åƀçđéƒğĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇĐÉƑĞĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ")
_FIELD = re.compile(r"(\{[^{}]*\}|%\(\w+\)s|<code>.*?</code>|<[^<>]+>)")


def _accented(template):
    parts = _FIELD.split(template)
    return "".join(part if at % 2 else part.translate(_LETTERS) for at, part in enumerate(parts))


class Pseudo(Language):
    code = "qps"

    def gettext(self, template):
        return _accented(template)

    def ngettext(self, one, many, n):
        return _accented(super().ngettext(one, many, n))

    def listed(self, parts):
        return " & ".join(parts)

    def moment(self, when, zone, *, with_year):
        return f"{when:%Y-%m-%d %H:%M}"


PSEUDO = Pseudo()


def english_in(text, known=()):
    """The words in plain letters, but for `known` ones such as names and ids, and for places."""
    allowed = {word.lower() for each in known for word in re.findall(r"[A-Za-z]+", each)}
    words = re.findall(r"(?<!\w)[A-Za-z]{2,}(?!\w)", text)
    return sorted({word for word in words if word.lower() not in allowed})
