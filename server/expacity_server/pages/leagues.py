"""A league's page and its forms, the list of leagues, and making one."""

import re

from flask import Response

from expacity_engine.phrase import Joined, Phrase
from expacity_engine.wording import full_stop

from ..api.clubs import Exchange, StandIn
from ..clubs import founding, leaving, lobby, standings, substitutes, views
from ..clubs.invitees import Invitees, as_typed, require_room
from ..clubs.season import Season
from ..hooks import managing
from ..people import players
from ..refusals import concerning
from ..store.tables import Player
from . import cookies, previews
from .downloads import download
from .entrance import GONE, end_session
from .links import choice_screen
from .lists import game_options
from .routing import Context, Screen, Visit, form, go_to, page, sign_in_screen
from .seats import entropy_of, welcome
from .words import link


@page("/leagues")
def leagues(visit: Visit) -> Screen:
    return Screen("leagues.html", {"leagues": views.leagues(visit.tx, visit.member)})


@page("/leagues/new")
def new_league(visit: Visit) -> Screen:
    return Screen("new_league.html", {"account": visit.member, "made": None})


@form("/leagues/new", new_league, once=True)
def create_league(visit: Visit) -> Response | Context:
    organiser, listed = visit.member, _listed(visit.text("players"))
    require_room(len(listed))
    with concerning("players"):
        named = {found.id for who in listed if (found := players.find(visit.tx, who))}
    if "playing" in visit.form and organiser.id not in named:
        listed.insert(0, organiser.name)
    typed = {"name": visit.text("name"), "table": visit.text("table"), "players": listed}
    wanted = {**typed, "roster": visit.text("roster") or None, **game_options(visit)}
    season, notes = founding.new_league(visit.tx, organiser, founding.NewLeague.from_text(wanted))
    return {"made": season.id, "notes": notes} if notes else _back(season)


@page("/leagues/<league>")
def league(visit: Visit) -> Screen:
    season, viewer, account = visit.season, visit.viewer, visit.account
    seen = views.look(season, viewer)
    context: Context = {
        "league": seen,
        "viewer": viewer,
        "card": previews.of_league(visit.tx, seen),
        "opened": list(cookies.game_links()),
        "is_guest": bool(viewer and players.is_guest(viewer)),
        "hooks": None,
    }
    if account and season.is_organiser(account):
        context["hooks"] = managing.listing(managing.Scope.of_league(season, account))
    return Screen("league.html", context)


@page("/leagues/<league>/standings.csv")
def standings_file(visit: Visit) -> Response:
    return download(f"{visit.season.id}.csv", standings.as_csv(visit.season), "text/csv")


@form("/leagues/<league>/join", league)
def join_league(visit: Visit) -> Response:
    player = welcome(visit)
    lobby.join(visit.season, player, entropy_of(visit))
    return _back(visit.season)


@form("/leagues/<league>/decline", league, once=True)
def decline_league(visit: Visit) -> Response:
    lobby.decline(visit.season, visit.player)
    if visit.season.is_open_to(visit.player):
        return _back(visit.season)
    return go_to("leagues" if visit.account else "declined")


@form("/leagues/<league>/resign", league, once=True)
def resign_from_league(visit: Visit) -> Context:
    return {"notice": leaving.resign(visit.season, visit.member)}


@form("/leagues/<league>/start", league)
def start_league(visit: Visit) -> Response:
    lobby.start_without_the_rest(visit.season, visit.member)
    return _back(visit.season)


@form("/leagues/<league>/cancel", league)
def cancel_league(visit: Visit) -> Response:
    lobby.cancel(visit.season, visit.member)
    return _back(visit.season)


@form("/leagues/<league>/invite", league, once=True)
def invite_to_league(visit: Visit) -> Context:
    typed = {"players": _listed(visit.text("players")), "roster": visit.text("roster") or None}
    notes = lobby.invite(visit.season, visit.member, Invitees.from_text(typed))
    return {"notice": Joined(" ", [Phrase("The list is up to date."), *map(full_stop, notes)])}


@form("/leagues/<league>/replace", league, once=True)
def replace_in_league(visit: Visit) -> Response:
    wanted = Exchange.from_text({"name": visit.text("absent"), "who": visit.text("who")})
    lobby.replace(visit.season, visit.member, wanted.name, wanted.who)
    return _back(visit.season)


@form("/leagues/<league>/substitute", league, once=True)
def name_substitute(visit: Visit) -> Context:
    wanted = StandIn.from_text({"name": visit.text("absent"), "who": visit.text("who")})
    done = substitutes.substitute(visit.season, visit.member, wanted.name, wanted.who)
    return {"notice": Joined(" ", map(visit.language.sentence, done))}


@form("/leagues/<league>/next", league, once=True)
def next_season(visit: Visit) -> Response:
    wanted = founding.NextSeason.from_text({it: _listed(visit.text(it)) for it in ("add", "drop")})
    return _back(founding.next_season(visit.season, visit.member, wanted))


@page("/leagues/<league>/link/<secret>")
def league_link(visit: Visit) -> Screen | Response:
    """As with a game's link, the secret moves into a cookie and nothing is stored."""
    invitee, here, league_id = _addressee(visit), visit.account, visit.path["league"].lower()
    if invitee is None:
        return sign_in_screen("expired", f"/leagues/{league_id}", GONE)
    if here is None:
        return _follow(visit)
    season = Season.load(visit.tx, league_id)
    member = season.member_of(invitee)
    if here.id == invitee.id or (member is None and season.member_of(here)):
        return _back(season)
    can_join = member and member.state != "joined" and not lobby.why_not_join(season)
    take = link("join_by_league_link", **visit.path) if can_join else None
    return choice_screen(invitee, take, link("switch_to_league_link", **visit.path))


@form("/leagues/<league>/link/<secret>/switch", league_link)
def switch_to_league_link(visit: Visit) -> Response | Context:
    if not _addressee(visit):
        return {}
    end_session(visit)
    return _follow(visit)


@form("/leagues/<league>/link/<secret>/take", league_link, once=True)
def join_by_league_link(visit: Visit) -> Response | Context:
    if not (invitee := _addressee(visit)):
        return {}
    season = Season.open(visit.tx, visit.path["league"], invitee)
    lobby.join_instead(season, invitee, visit.member, entropy_of(visit))
    return _back(season)


def _addressee(visit: Visit) -> Player | None:
    """Whom the link in the path was mailed to, if it is still good."""
    token = visit.linked("league")
    return visit.owner(token) if token and token.game_id == visit.path["league"].lower() else None


def _follow(visit: Visit) -> Response:
    league_id = visit.path["league"].lower()
    cookies.remember_link(f"league.{league_id}", visit.path["secret"])
    return go_to("league", league=league_id)


def _back(season: Season) -> Response:
    return go_to("league", league=season.id)


def _listed(text: str) -> list[str]:
    """People one to a line, or with commas or semicolons between them, as mail programs copy.

    Words beside one address are its name, as when two columns of a spreadsheet are pasted.
    """
    found: list[str] = []
    for part in re.findall(r'(?:"[^"\n]*"|[^,;\n])+', text):
        words = part.split()
        addresses = [word for word in words if "@" in word]
        if len(addresses) == len(words):
            found += words
        elif len(addresses) == 1 and "<" not in part:
            found.append(as_typed(" ".join(it for it in words if "@" not in it), addresses[0]))
        else:
            found.append(" ".join(words))
    return found
