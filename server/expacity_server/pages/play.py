"""Playing on a game's page. Every tap is one order of the common language."""

from flask import Response

from expacity_engine.phrase import Joined, Phrase
from expacity_engine.wording.turns import what_stands

from ..games import drafts, views
from ..refusals import Invalid, Refusal
from .game import game
from .routing import Context, Visit, form, go_to


@form("/games/<game>/orders", game)
def orders(visit: Visit) -> Response | Context | Refusal:
    """A hint is previewed in place of what was typed."""
    player, match = visit.player, visit.match
    if "leave" in visit.form:
        return {"typed": visit.form}
    if not visit.text("version").isdecimal() or len(visit.text("version")) > 9:
        raise Invalid("bad-request", Phrase("a part of the form is missing; load the page again"))
    drafts.require_as_shown(match, player, int(visit.text("version")), visit.text("draft"))
    text = visit.text("hint") or visit.text("orders")
    dry_run = "dry_run" in visit.form or "hint" in visit.form
    if visit.text("tap"):
        played, dry_run = drafts.tap(match, player, visit.text("tap")), False
    else:
        played = drafts.go_on(match, player, text, dry_run=dry_run)
    if refusal := played.refusal:
        if played.applied:
            refusal.phrase = Joined(". ", [refusal.phrase, what_stands(played.applied)])
        return refusal
    if dry_run:
        return {"preview": played, "typed": {"orders": text}, "version": match.table.version}
    return go_to("game", game=match.id)


@form("/games/<game>/hint", game)
def hint(visit: Visit) -> Context:
    """The adviser thinks when the template asks, which is outside any transaction."""
    match, player, language = visit.match, visit.player, visit.language
    tried = drafts.tried(match, player)
    seen = views.view_to_advise(match, player, tried.state if tried else None)
    return {"hints": lambda: views.advise(seen, language), "version": match.table.version}
