"""The list of ratings, and a player's page."""

from ..clubs import careers
from ..games.ratings import Skill
from .history import Plot, Standing
from .routing import Screen, Visit, page


@page("/ratings")
def ratings(visit: Visit) -> Screen:
    return Screen("ratings.html", {"ratings": careers.listing(visit.tx, visit.account)})


@page("/players/<name>")
def player(visit: Visit) -> Screen:
    career = careers.career(visit.tx, visit.path["name"], visit.account)
    steps = [Standing(0, [rating]) for rating in (Skill().rating, *career["history"])]
    return Screen("player.html", {"career": career, "plot": Plot(steps)})
