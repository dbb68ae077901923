"""What a chat shows for a link to a public game or league: Open Graph tags, and the picture."""

from typing import NamedTuple

from flask import Response

from expacity_engine.api_documents import ViewDoc
from expacity_engine.club_documents import LeagueDoc
from expacity_engine.phrase import Joined, Text
from expacity_engine.wording import clubs, position
from expacity_engine.wording.cards import tally

from ..games import views
from ..host import Transaction
from ..mail.picture import draw_city
from .routing import Visit, page


class Card(NamedTuple):
    title: Text
    description: Text
    url: str
    image: str | None


def of_game(tx: Transaction, view: ViewDoc) -> Card | None:
    if not view["options"]["public"]:
        return None
    scores = tally({player["name"]: player["score"] for player in view["players"]})
    about = Joined(" · ", [position.stage(view), scores])
    url = f"{tx.settings.public_url}/games/{view['id']}"
    return Card(view["id"], about, url, _picture(tx, view["id"], view["turn"]))


def of_league(tx: Transaction, league: LeagueDoc) -> Card | None:
    """With the city that has grown most."""
    if not league["options"]["public"]:
        return None
    table = max(league["tables"], key=lambda each: each["turn"], default=None)
    image = _picture(tx, table["id"], table["turn"]) if table else None
    url = f"{tx.settings.public_url}/leagues/{league['id']}"
    about = Joined(" · ", [clubs.progress(league), clubs.leaders(league["standings"])])
    return Card(clubs.title(league), about, url, image)


@page("/games/<game>/city.png")
def city_picture(visit: Visit) -> Response:
    """The city as it stands, which is all public."""
    picture = draw_city(views.look(visit.match, None), visit.language)
    return Response(picture.png, content_type="image/png")


def _picture(tx: Transaction, game: str, turn: int) -> str:
    """The turn is only there because a chat keeps one picture for each URL."""
    return f"{tx.settings.public_url}/games/{game}/city.png?turn={turn}"
