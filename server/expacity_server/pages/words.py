"""What every template needs: addresses, and values put into its reader's language."""

from datetime import datetime
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from flask import Flask, before_render_template, g, url_for

from expacity_engine.cards import CITY_HALL, COMMERCIAL, RESIDENTIAL
from expacity_engine.documents import ValuesDoc
from expacity_engine.phrase import Language, Listed, Moment, Phrase, Text

from ..api.routing import current_host

_TILE_NAMES = {
    CITY_HALL: Phrase("City Hall"),
    RESIDENTIAL: Phrase("residential lot"),
    COMMERCIAL: Phrase("commercial lot"),
}


def link(name: str, /, **values: Any) -> str:
    """A page's path, below the public URL's own path if a proxy serves us under one."""
    return urlsplit(current_host().settings.public_url).path + url_for(f"pages.{name}", **values)


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def tile_words(tile: str, values: ValuesDoc | None = None) -> Text:
    """A tile's name, and what it adds if it is a modifier."""
    if not values:
        return _TILE_NAMES.get(tile, tile)
    return Phrase(
        "{tile}, {home} for a home and {office} for an office",
        tile=tile,
        home=signed(values["residential"]),
        office=signed(values["commercial"]),
    )


def install(app: Flask) -> None:
    """Have gettext, the filters and each printed phrase follow the `language` of the context."""
    before_render_template.connect(_note_language, app)
    jinja: Any = app.jinja_env
    jinja.add_extension("jinja2.ext.i18n")
    jinja.install_gettext_callables(
        lambda template: _fit_for_attributes(_language().gettext(template)),
        lambda one, many, n: _fit_for_attributes(_language().ngettext(one, many, n)),
        newstyle=True,
    )
    jinja.finalize = _say
    jinja.filters.update(
        signed=signed,
        sentence=lambda text: _language().sentence(text),
        listed=lambda parts: _say(Listed(parts)),
        moment=lambda stamp, zone: _say(
            Moment(datetime.fromisoformat(stamp).astimezone(ZoneInfo(zone)))
        ),
        tile_words=lambda tile, values=None: _say(tile_words(tile, values)),
    )


def _note_language(app: Flask, context: dict[str, Any], **_: object) -> None:
    """An imported macro does not see the context, so the request holds the language."""
    g.language = context["language"]


def _language() -> Language:
    language: Language = g.language
    return language


def _say(value: object) -> object:
    return _language().say(value) if isinstance(value, Phrase) else value


def _fit_for_attributes(markup: str) -> str:
    """Jinja escapes a message's fields but not the message, which may hold tags."""
    return markup.replace('"', "&#34;")
