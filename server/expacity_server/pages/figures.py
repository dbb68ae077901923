"""Small made-up cities that illustrate the pages. The engine works out what they score."""

from functools import cache, partial

from expacity_engine import new_game, view
from expacity_engine.cards import CITY_HALL
from expacity_engine.cards import COMMERCIAL as C
from expacity_engine.cards import RESIDENTIAL as R
from expacity_engine.city import Site
from expacity_engine.documents import describe
from expacity_engine.phrase import ENGLISH, Language
from expacity_engine.places import place_at

from . import city

_NAMES = dict(enumerate(("Ann", "Bob", "Cai", "Dee")))


@cache
def town() -> city.Picture:
    return _sketch(
        [None, Site(C, 1, 5, True), Site("bank"), Site(C, 3, 6, True), Site("stadium")],
        [Site(R, 2, 2, True), Site("park"), Site(CITY_HALL), Site(C, 2, 3), Site(C)],
        [Site("school"), Site(R, 0, 3, True), Site("church"), Site(R, 1, 1, True), None],
    )


@cache
def lessons(language: Language) -> dict[str, city.Picture]:
    scored = partial(_sketch, north=1, language=language)
    return {
        "zoning": _sketch([None, Site(CITY_HALL), Site(R)], free=True),
        "building": _sketch(
            [Site(R), Site(R, 1, 1), Site(R, 1, 2, True), Site(C, 2, 2), Site(C, 2, 4, True)],
            north=1,
        ),
        "good": scored([Site(C)], [Site("school"), Site(R, 0, 3), Site("park")]),
        "office": scored(
            [Site("park"), Site("bank"), Site(C)],
            [Site(R, 1, 1), Site(C, 0, 4), Site("church")],
            [Site(R), Site(CITY_HALL), Site("mall")],
        ),
        "bad": scored([Site(C)], [Site("bar"), Site(R, 0, 2), Site(R)]),
    }


def _sketch(
    *rows: list[Site | None], north: int = 0, free: bool = False, language: Language = ENGLISH
) -> city.Picture:
    """Rows of tiles, centred so far `north` of City Hall, as seat 0 sees them."""
    state = new_game(seats=len(_NAMES), seed="figure")
    state.table.city = {
        place_at(north + len(rows) // 2 - down, across - len(row) // 2): site
        for down, row in enumerate(rows)
        for across, site in enumerate(row)
        if site
    }
    position = describe(view(state, 0), _NAMES, language)
    if not free:
        position["free"] = []
    return city.draw(position, margin=20)
