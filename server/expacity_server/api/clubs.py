"""Routes about leagues, ratings and players' careers."""

from collections.abc import Sequence

from pydantic import Field

from expacity_engine.club_documents import CareerDoc, LeagueDoc, LeaguesDoc, RatingsDoc
from expacity_engine.phrase import Text

from ..clubs import careers, founding, leaving, lobby, standings, substitutes, views
from ..clubs.founding import NewLeague, NextSeason
from ..clubs.invitees import Invitees
from ..clubs.season import Season
from ..forms import Form
from ..games.creation import Who
from ..host import Transaction
from ..store.tables import Player
from .current import current_language
from .routing import Csv, route
from .seats import Joining


class Exchange(Form):
    name: Who = Field(description="The one who has not joined")
    who: Who = Field(description="A name or an address")


class StandIn(Form):
    name: Who = Field(description="The player who has left or is away")
    who: Who = Field(description="A name, an address, or `bot`")
    game: Who | None = Field(None, description="Only this game; else all their vacant seats")


def _noted(season: Season, player: Player, notes: Sequence[Text]) -> LeagueDoc:
    return {**views.look(season, player), "notes": list(map(current_language().sentence, notes))}


@route("POST", "/leagues", status=201)
def create_league(tx: Transaction, player: Player, body: NewLeague) -> LeagueDoc:
    """Organise a league, and invite its players."""
    season, notes = founding.new_league(tx, player, body)
    return _noted(season, player, notes)


@route("GET", "/leagues")
def list_leagues(tx: Transaction, player: Player) -> LeaguesDoc:
    """The leagues that I organise, play in or am invited to."""
    return {"leagues": views.leagues(tx, player)}


@route("GET", "/leagues/<league>")
def show_league(season: Season, player: Player | None) -> LeagueDoc:
    """A league with its standings and games. A public one needs no token."""
    return views.look(season, player)


@route("GET", "/leagues/<league>/standings.csv")
def export_standings(season: Season, player: Player | None) -> Csv:
    """The standings, for a spreadsheet."""
    return Csv(standings.as_csv(season))


@route("POST", "/leagues/<league>/join")
def join_league(season: Season, player: Player, body: Joining) -> LeagueDoc:
    """Accept my invitation. The last answer starts every game."""
    lobby.join(season, player, body.entropy)
    return views.look(season, player)


@route("POST", "/leagues/<league>/decline")
def decline_league(season: Season, player: Player) -> LeagueDoc:
    """Turn my invitation down, or leave a league that has yet to start."""
    lobby.decline(season, player)
    return views.look(season, player)


@route("POST", "/leagues/<league>/resign")
def resign_from_league(season: Season, player: Player) -> LeagueDoc:
    """Drop out of a running league, by resigning each of my games in it."""
    return _noted(season, player, [leaving.resign(season, player)])


@route("POST", "/leagues/<league>/invite")
def invite_to_league(season: Season, player: Player, body: Invitees) -> LeagueDoc:
    """As the organiser, invite more players before the start."""
    return _noted(season, player, lobby.invite(season, player, body))


@route("POST", "/leagues/<league>/replace")
def replace_in_league(season: Season, player: Player, body: Exchange) -> LeagueDoc:
    """As the organiser, invite someone in place of one who has not joined."""
    lobby.replace(season, player, body.name, body.who)
    return views.look(season, player)


@route("POST", "/leagues/<league>/start")
def start_league(season: Season, player: Player) -> LeagueDoc:
    """As the organiser, start with those who have joined."""
    lobby.start_without_the_rest(season, player)
    return views.look(season, player)


@route("POST", "/leagues/<league>/cancel")
def cancel_league(season: Season, player: Player) -> LeagueDoc:
    """As the organiser, call off a league that has yet to start."""
    lobby.cancel(season, player)
    return views.look(season, player)


@route("POST", "/leagues/<league>/substitute")
def name_substitute(season: Season, player: Player, body: StandIn) -> LeagueDoc:
    """As the organiser, offer the seats of a player who has left or is away to someone else."""
    done = substitutes.substitute(season, player, body.name, body.who, body.game)
    return _noted(season, player, done)


@route("POST", "/leagues/<league>/next", status=201)
def next_season(season: Season, player: Player, body: NextSeason) -> LeagueDoc:
    """As the organiser, invite the players of a finished season to the next."""
    return views.look(founding.next_season(season, player, body), player)


@route("GET", "/ratings")
def list_ratings(tx: Transaction, player: Player | None) -> RatingsDoc:
    """Everyone's rating, best first. It needs a token unless sign-up is open."""
    return {"ratings": careers.listing(tx, player)}


@route("GET", "/players/<name>")
def show_player(tx: Transaction, player: Player | None, name: str) -> CareerDoc:
    """A player's rating, and their results in the games that I may see."""
    return careers.career(tx, name, player)
