"""Which league a command means."""

from __future__ import annotations

from typing import TYPE_CHECKING

from expacity_engine.phrase import Phrase

from . import game_ids, logins
from .api import Api
from .failures import Failure, WrongUsage
from .session import Session

if TYPE_CHECKING:
    from expacity_engine.club_documents import LeaguesDoc, ListedLeagueDoc


def league_path(
    session: Session,
    typed: str | None,
    status: str | None = None,
    *,
    you: str | None = None,
    organises: bool = False,
) -> str:
    """The route of the league that is named by its id, its name or the start of either.

    Among several, those with this `status`, in which the player's state is `you` and, if asked,
    which the player `organises` come first. Among a league's seasons, the latest does.
    """
    start = (typed or "").strip().lower()
    server = logins.current_server()
    if start and not logins.token_for(server):  # A public league can be seen by anyone.
        session.api, own = Api(server), []
    else:
        listed: LeaguesDoc = session.api.get("/leagues")
        own = listed["leagues"]
    named = [it for it in own if it["id"] == start] or [
        it for it in own if it["id"].startswith(start) or it["name"].lower().startswith(start)
    ]

    def fits(league: ListedLeagueDoc) -> bool:
        is_timely = (
            league["status"] == status if status else league["status"] in ("waiting", "running")
        )
        return (
            is_timely and you in (None, league["you"]) and (league["you_organise"] or not organises)
        )

    ids = [league["id"] for league in _latest_seasons(list(filter(fits, named)) or named)]
    if len(ids) > 1:
        which = Phrase("Which league? Add --league and one of: {ids}", ids=game_ids.some_of(ids))
        raise WrongUsage(which)
    if ids or game_ids.ID.fullmatch(start):
        return f"/leagues/{ids[0] if ids else start}"
    raise Failure(Phrase("You have no such league; 'expacity league' lists yours."))


def _latest_seasons(leagues: list[ListedLeagueDoc]) -> list[ListedLeagueDoc]:
    return [
        league
        for league in leagues
        if not any(
            it["name"] == league["name"] and it["season"] > league["season"] for it in leagues
        )
    ]
