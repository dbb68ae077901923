"""One language's folder: what it should hold, and what is wrong with it."""

import json
import re
import tomllib
from io import BytesIO

from babel import Locale
from babel.dates import tokenize_pattern
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from babel.numbers import get_decimal_symbol, get_group_symbol
from babel.plural import to_gettext

from expacity_engine.languages import COMPILED, FOLDER
from expacity_engine.languages.translation import CATALOGUE

from .messages import CARD

SOURCE, WORDS, RULES = "messages.po", "words.toml", "rules.md"
SECTIONS = ("orders", "details", "cards", "grammar", "words", "settings", "cues")
SKELETONS = {"moment": "MMMEd", "moment_with_year": "yMMMEd"}

_FIELD = re.compile(r"\{[^{}]*\}|%\(\w+\)s|</?\w+|--[a-z][a-z-]*")
"""What a translation must keep: fields, tags and a command's options."""
_COUNTS = {"{n}", "%(num)s"}
_DATE_FIELDS = {
    ("y", 1): "{when.year}",
    ("M", 1): "{when.month}",
    ("M", 2): "{when.month:02}",
    ("M", 3): "{month}",
    ("d", 1): "{when.day}",
    ("d", 2): "{when.day:02}",
    ("E", 1): "{weekday}",
    ("E", 3): "{weekday}",
    ("H", 1): "{when.hour}",
    ("H", 2): "{when.hour:02}",
    ("m", 2): "{when.minute:02}",
}


def folders():
    return sorted(file.parent for file in FOLDER.glob(f"*/{WORDS}"))


def updated(folder, template):
    """The folder's catalogue with the template's messages. Those that are gone become obsolete."""
    locale = Locale.parse(folder.name)
    if (folder / SOURCE).exists():
        with (folder / SOURCE).open("rb") as file:
            catalogue = read_po(file, locale)
    else:
        catalogue = Catalog(locale, project="Expacity", header_comment="", fuzzy=False)
        catalogue.mime_headers = [("Plural-Forms", to_gettext(locale.plural_form))]
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def files(folder, catalogue):
    """By name, what `make languages` writes."""
    po, mo = BytesIO(), BytesIO()
    write_po(po, catalogue, width=100, include_lineno=False)
    write_mo(mo, _sound_part(catalogue))
    facts = json.dumps(_facts(folder, catalogue), ensure_ascii=False, separators=(",", ":"))
    return {SOURCE: po.getvalue(), CATALOGUE: mo.getvalue(), COMPILED: f"{facts}\n".encode()}


def faults(catalogue):
    for message in catalogue.obsolete.values():
        yield f"stale, so delete it: {message.id!r}"
    for message in catalogue:
        if message.id and (fault := fault_in(message)):
            yield f"{fault}: {message.id!r}"


def fault_in(message):
    ids, strings = _forms(message.id), _forms(message.string)
    if message.fuzzy or not all(strings):
        return "not translated"
    fields = [set(_FIELD.findall(each)) for each in ids]
    needed, allowed = set.intersection(*fields), set.union(*fields) - {"{stem}"}
    for form, string in enumerate(strings):
        own = set(_FIELD.findall(string))
        # Only the form for one may say its number in a word.
        counts = allowed & _COUNTS if message.pluralizable else set()
        missing = (needed | counts) - own - (set() if form else counts)
        if wrong := missing | (own - allowed):
            return f"{', '.join(sorted(wrong))} is missing or unknown"
        if set("{}%") & set(_FIELD.sub("", string)) - set(_FIELD.sub("", ids[0])):
            return "a brace or a percent sign stands outside a field"
    return None


def _forms(text):
    return list(text) if isinstance(text, tuple | list) else [text]


def _sound_part(catalogue):
    """A message with a fault is left out, and so stays English."""
    sound = Catalog(catalogue.locale, fuzzy=False)
    sound.mime_headers = catalogue.mime_headers
    for message in catalogue:
        if message.id and not message.context and not fault_in(message):
            sound.add(message.id, message.string)
    return sound


def _facts(folder, catalogue):
    """The list of words, and what Babel knows of the language, so that no command loads it."""
    locale, words = catalogue.locale, tomllib.loads((folder / WORDS).read_text(encoding="utf-8"))
    facts = {
        section: {key: forms.split(", ") for key, forms in words.get(section, {}).items()}
        for section in SECTIONS
    }
    for message in catalogue:
        if message.context == CARD and not fault_in(message):
            facts["cards"][message.id] = [message.string, *facts["cards"].get(message.id, [])]
    facts["grammar"] = {"fillers": [], "leads": [], "endings": []} | facts["grammar"]
    lists, codes = locale.list_patterns["standard"], ["en", *(it.name for it in folders())]
    return facts | {
        "agreement": words.get("agreement", {}),
        "name": locale.display_name.capitalize(),
        "languages": {code: locale.languages[code] for code in codes},
        "signs": {".": get_decimal_symbol(locale), ",": get_group_symbol(locale)},
        "list": {place: lists[place] for place in ("2", "start", "middle", "end")},
        "months": [locale.months["format"]["abbreviated"][n] for n in range(1, 13)],
        "weekdays": [locale.days["format"]["wide"][n] for n in range(7)],
        **{name: _moment(locale, skeleton) for name, skeleton in SKELETONS.items()},
    }


def _moment(locale, skeleton):
    """A day and a time of day, for `str.format`. The weekday is in full, as its short form may be
    a single letter.
    """
    pattern = " ".join(locale.datetime_skeletons[it].pattern for it in (skeleton, "Hm"))
    tokens = tokenize_pattern(pattern)
    return "".join(_DATE_FIELDS[it] if kind == "field" else it for kind, it in tokens)
