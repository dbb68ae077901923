"""A short rule set of nothing but homes' lots, so that a test knows every hand."""

from expacity_engine.verify import verify
from expacity_server.games.match import Match

HAMLET = """
name = "hamlet"
pieces = { residential = 24, commercial = 0, supply = 6, reserve = 49, hand = 2, goals = 1 }
goals = [{ id = "most-floors", points = 5, counts = "floors" }]
contracts = [
  { id = "first-home", points = 1, needs = [{ type = "home" }] },
  { id = "foothold", points = 2, needs = [{ verb = "control" }] },
  { id = "pair", points = 3, needs = [{ verb = "control", count = 2 }] },
  { id = "trio", points = 4, needs = [{ verb = "control", count = 3 }] },
]
"""

VILLAGE = """
name = "village"
pieces = { residential = 8, commercial = 5, supply = 6, reserve = 49, hand = 2, goals = 1 }
modifiers = [{ id = "park", tiles = 3, residential = 2, commercial = 1 }]
goals = [{ id = "most-floors", points = 5, counts = "floors" }]
contracts = [
  { id = "foothold", points = 2, needs = [{ verb = "control" }] },
  { id = "townhouses", points = 6, needs = [{ type = "home", count = 2 }] },
  { id = "terrace", points = 9, needs = [{ verb = "control", count = 3 }] },
  { id = "head-office", points = 7, needs = [{ type = "office" }] },
]
"""
"""As short, with real choices in it."""

TWO_SCHOOLS = """
pieces = { residential = 2, commercial = 0, supply = 6, reserve = 49, hand = 2, goals = 0 }
modifiers = [
  { id = "school", tiles = 9, residential = 2, commercial = 0 },
  { id = "iskola", tiles = 1, residential = 1, commercial = 0 },
]
contracts = [
  { id = "first-home", points = 3, needs = [{ type = "home" }] },
  { id = "any-roof", points = 3, needs = [{ type = "building" }] },
]
"""
"""`iskola` is a card of its own here, and also the Hungarian name of `school`."""


def turn_at(place):
    """A whole turn that lays a tile there."""
    return f"zone R {place}; take 3; end; keep 1"


def pass_turn(club, game):
    """Have whoever is to move play a plain turn."""
    mover = club.mover(game)
    return mover.ok("POST", f"/games/{game}/orders", orders=mover.plain_turn(game))["view"]


def actors(club, game):
    """Who laid each tile: `player`, `plan`, `bot` or `timeout`."""
    with club.host.read() as tx:
        match = Match.load(tx, game)
        return [entry.by for entry in match.entries() if '"type":"zoned"' in entry.body]


def code_of(response):
    return response.status_code, response.json.get("code")


def verified(member, game):
    """What the offline check makes of a finished game's record."""
    record = member.call("GET", f"/games/{game}/record").data
    return verify(record, commitment=member.view(game)["commitment"])
