"""The list of ratings, and a player's page."""

from ..clubs import careers
from ..games.ratings import Skill
from .plot import Plot
from .routing import Screen, Visit, page


@page("/ratings")
def ratings(visit: Visit) -> Screen:
    return Screen("ratings.html", {"ratings": careers.listing(visit.tx, visit.account)})


@page("/players/<name>")
def player(visit: Visit) -> Screen:
    career = careers.career(visit.tx, visit.path["name"], visit.account)
    steps = [[rating] for rating in (Skill().rating, *career["history"])]
    return Screen("player.html", {"career": career, "plot": Plot(steps)})
