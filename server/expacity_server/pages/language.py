"""Choosing a language. It is stored with whoever is known here, and else kept in the browser."""

from flask import Response, request

from expacity_engine.languages import find_language

from ..accounts import preferences
from . import cookies
from .routing import Screen, Visit, form, page
from .way_back import go_back, page_of


@page("/language")
def language(visit: Visit) -> Screen:
    return Screen("language.html", {"then": _way_back(visit)})


@form("/language", language)
def choose_language(visit: Visit) -> Response:
    then = _way_back(visit)
    wanted = preferences.Preferences.from_text({"language": visit.text("language")})
    if visit.viewer:
        preferences.change(visit.tx, visit.viewer, wanted)
    if find_language(wanted.language):
        cookies.write("language", str(wanted.language))
    return go_back(then, or_else="/")


def _way_back(visit: Visit) -> str | None:
    """The page that the visitor came from. If they hold a link to it, they are known here too."""
    then = page_of(request.values.get("then", ""))
    match (then or "").split("/"):
        case ["", "games" | "leagues" as kind, name, *_]:
            visit.path[kind.removesuffix("s")] = name
    return then
