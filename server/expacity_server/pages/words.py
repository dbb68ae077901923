"""What every template needs: addresses, and values put into its reader's language."""

from typing import Any
from urllib.parse import urlsplit

from flask import Flask, before_render_template, g, url_for
from markupsafe import Markup, escape

from expacity_engine.phrase import Language, Listed, Phrase
from expacity_engine.wording import amounts, cards, clubs, full_stop, outlook, position, turns

from ..api.current import current_host
from ..times import in_zone, read_stamp


def link(name: str, /, **values: Any) -> str:
    """A page's path, below the public URL's own path if a proxy serves us under one."""
    return urlsplit(current_host().settings.public_url).path + url_for(f"pages.{name}", **values)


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
    jinja.finalize = _worded
    jinja.globals["wording"] = {
        "amounts": amounts,
        "cards": cards,
        "clubs": clubs,
        "outlook": outlook,
        "position": position,
        "turns": turns,
    }
    jinja.filters.update(
        signed=cards.signed,
        bold=Markup("<b>{}</b>").format,
        full_stop=full_stop,
        say=lambda text: _language().say(text),
        capitalised=lambda text: _language().capitalised(text),
        sentence=lambda text: _language().sentence(text),
        listed=lambda parts: _language().say(Listed(parts)),
        moment=lambda stamp, zone: _language().say(in_zone(read_stamp(stamp), zone)),
    )


def _note_language(app: Flask, context: dict[str, Any], **_: object) -> None:
    """An imported macro does not see the context, so the request holds the language."""
    g.language = context["language"]


def _language() -> Language:
    language: Language = g.language
    return language


def _worded(value: object) -> object:
    """What a template prints. A phrase's fields are escaped, but for markup such as a bold name."""
    if type(value) is Phrase:
        fields = {name: _worded(each) for name, each in value.args.items()}
        return escape(_language().gettext(value.template)).format_map(fields)
    return _language().say(value) if isinstance(value, Phrase) else value


def _fit_for_attributes(markup: str) -> str:
    """Jinja escapes a message's fields but not the message, which may hold tags."""
    return markup.replace('"', "&#34;")
