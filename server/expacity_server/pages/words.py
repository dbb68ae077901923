"""What every template needs: addresses, and values put into its reader's language.

A template's message is a whole sentence with named fields: `_("%(name)s is to move", name=name)`.
It may hold tags, with single quotes around an attribute's value. Do not set one at the top of a
file of macros: Jinja runs that part once, so every reader would get the first one's language.
"""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, before_render_template, g, url_for
from jinja2 import pass_context
from markupsafe import Markup, escape

from expacity_engine.phrase import Card, Language, Listed, Number, Phrase, Setting, Typed
from expacity_engine.wording import (
    amounts,
    cards,
    clubs,
    full_stop,
    outlook,
    position,
    review,
    turns,
)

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
    jinja.newstyle_gettext = True
    jinja.globals.update(gettext=_gettext, ngettext=_ngettext)
    jinja.finalize = _worded
    jinja.globals["wording"] = {
        "amounts": amounts,
        "cards": cards,
        "clubs": clubs,
        "outlook": outlook,
        "position": position,
        "review": review,
        "turns": turns,
    }
    jinja.filters.update(
        signed=cards.signed,
        card=_at_each_render(Card),
        typed=_at_each_render(Typed),
        setting=_at_each_render(Setting),
        number=_at_each_render(Number),
        bold=Markup("<b>{}</b>").format,
        full_stop=full_stop,
        say=lambda text: _language().say(text),
        capitalised=lambda text: _language().capitalised(text),
        sentence=lambda text: _language().sentence(text),
        listed=lambda parts: _language().say(Listed(parts)),
        moment=lambda stamp, zone: _language().say(in_zone(read_stamp(stamp), zone)),
    )


def _at_each_render(form: Callable[[Any], Phrase]) -> Callable[..., Phrase]:
    """Jinja would word a constant's phrase once, as it compiles, in its first reader's language."""
    return pass_context(lambda _, value: form(value))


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
        template = _language().fitted(_language().gettext(value.template), fields)
        return escape(template).format_map(fields)
    return _language().say(value) if isinstance(value, Phrase) else value


def _gettext(template: str, /, **fields: object) -> Markup:
    return _filled(_language().gettext(template), fields)


def _ngettext(one: str, many: str, n: int, /, **fields: object) -> Markup:
    return _filled(_language().ngettext(one, many, n), {"num": n} | fields)


def _filled(template: str, fields: dict[str, object]) -> Markup:
    """The fields are escaped. The message may hold tags, and is only made fit for an attribute."""
    fields = {name: _worded(each) for name, each in fields.items()}
    return Markup(_language().fitted(template, fields).replace('"', "&#34;")) % fields
