"""Routes about hooks: my own, a game's and a league's."""

from expacity_engine.api_documents import DoneDoc
from expacity_engine.club_documents import HookDoc, HooksDoc

from ..clubs.season import Season
from ..games.match import Match
from ..hooks import managing
from ..hooks.managing import NewHook, Scope
from ..host import Transaction
from ..store.tables import Player
from .accounts import done
from .routing import route


@route("POST", "/me/hooks", status=201)
def add_own_hook(tx: Transaction, player: Player, body: NewHook) -> HookDoc:
    """Be told my turns, reminders and results through a hook too."""
    return managing.add(Scope(tx, player), body)


@route("GET", "/me/hooks")
def list_own_hooks(tx: Transaction, player: Player) -> HooksDoc:
    """List my own hooks."""
    return {"hooks": managing.listing(Scope(tx, player))}


@route("POST", "/me/hooks/<hook>/test", status=202)
def test_own_hook(tx: Transaction, player: Player, hook: str) -> DoneDoc:
    """Send a trial post to one of my own hooks, and switch it on if it is off."""
    return done(managing.try_out(Scope(tx, player), hook))


@route("DELETE", "/me/hooks/<hook>")
def remove_own_hook(tx: Transaction, player: Player, hook: str) -> DoneDoc:
    """Remove one of my own hooks."""
    return done(managing.remove(Scope(tx, player), hook))


@route("POST", "/games/<game>/hooks", status=201)
def add_game_hook(match: Match, player: Player, body: NewHook) -> HookDoc:
    """As the creator, have each turn posted to a shared room."""
    return managing.add(Scope.of_game(match, player), body)


@route("GET", "/games/<game>/hooks")
def list_game_hooks(match: Match, player: Player) -> HooksDoc:
    """List a game's hooks."""
    return {"hooks": managing.listing(Scope.of_game(match, player))}


@route("POST", "/games/<game>/hooks/<hook>/test", status=202)
def test_game_hook(match: Match, player: Player, hook: str) -> DoneDoc:
    """Send a trial post to one of a game's hooks, and switch it on if it is off."""
    return done(managing.try_out(Scope.of_game(match, player), hook))


@route("DELETE", "/games/<game>/hooks/<hook>")
def remove_game_hook(match: Match, player: Player, hook: str) -> DoneDoc:
    """Remove one of a game's hooks."""
    return done(managing.remove(Scope.of_game(match, player), hook))


@route("POST", "/leagues/<league>/hooks", status=201)
def add_league_hook(season: Season, player: Player, body: NewHook) -> HookDoc:
    """As the organiser, have each turn of every game posted to a shared room."""
    return managing.add(Scope.of_league(season, player), body)


@route("GET", "/leagues/<league>/hooks")
def list_league_hooks(season: Season, player: Player) -> HooksDoc:
    """List a league's hooks."""
    return {"hooks": managing.listing(Scope.of_league(season, player))}


@route("POST", "/leagues/<league>/hooks/<hook>/test", status=202)
def test_league_hook(season: Season, player: Player, hook: str) -> DoneDoc:
    """Send a trial post to one of a league's hooks, and switch it on if it is off."""
    return done(managing.try_out(Scope.of_league(season, player), hook))


@route("DELETE", "/leagues/<league>/hooks/<hook>")
def remove_league_hook(season: Season, player: Player, hook: str) -> DoneDoc:
    """Remove one of a league's hooks."""
    return done(managing.remove(Scope.of_league(season, player), hook))
