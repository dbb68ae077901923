"""The forms for hooks. They need a session: a forwarded link must not send news elsewhere."""

from expacity_engine.phrase import Phrase

from ..hooks import managing
from ..hooks.managing import NewHook, Scope
from .account import settings
from .game import game
from .leagues import league
from .routing import Context, Visit, form


@form("/settings/hooks", settings, once=True)
def own_hooks(visit: Visit) -> Context:
    return _manage(visit, Scope(visit.tx, visit.member))


@form("/games/<game>/hooks", game, once=True)
def game_hooks(visit: Visit) -> Context:
    return _manage(visit, Scope.of_game(visit.match, visit.member))


@form("/leagues/<league>/hooks", league, once=True)
def league_hooks(visit: Visit) -> Context:
    return _manage(visit, Scope.of_league(visit.season, visit.member))


def _manage(visit: Visit, scope: Scope) -> Context:
    if "remove" in visit.form:
        return {"notice": managing.remove(scope, visit.text("remove"))}
    if "test" in visit.form:
        return {"notice": managing.try_out(scope, visit.text("test"))}
    wanted = NewHook.from_text({"kind": visit.text("kind"), "url": visit.text("url")})
    if secret := managing.add(scope, wanted).get("secret"):
        signed = Phrase("The hook is added. Keep its signing secret: {secret}", secret=secret)
        return {"notice": signed}
    return {"notice": Phrase("The hook is added. Try it, to see that a post arrives.")}
