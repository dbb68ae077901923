"""Store varied finished games of this version: `python -m tests.promises.keep_records FOLDER`.

Run it once for each new record format or `LOGIC`. The folders under `records/` never change.
"""

import json
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from expacity_engine import evolve, legal, view
from expacity_engine.bots import hints
from expacity_engine.folding import fold
from expacity_engine.notation import write
from expacity_engine.record import events_of
from tests.support.club import Club
from tests.support.leagues import league

HOUSE_RULES = """
name = "crossroads"
pieces = { residential = 12, commercial = 6, supply = 4, reserve = 7, hand = 3, goals = 6 }
modifiers = [
  { id = "pond", tiles = 4, residential = 3, commercial = 1 },
  { id = "tip", tiles = 2, residential = -3, commercial = 2, name = "rubbish tip" },
]
goals = [
  { id = "tallest", points = 7, counts = "tallest" },
  { id = "homes", points = 5, counts = "homes" },
  { id = "offices", points = 5, counts = "offices" },
  { id = "floors", points = 3, counts = "floors" },
  { id = "contracts", points = 3, counts = "contracts" },
  { id = "district", points = 9, counts = "district" },
]
contracts = [
  { id = "row", points = 4, needs = [{ verb = "control", count = 2, shape = "line" }] },
  { id = "huddle", points = 6, needs = [{ count = 3, shape = "group" }] },
  { id = "block", points = 9, needs = [{ verb = "control", count = 4, shape = "square" }] },
  { id = "busy", points = 2, needs = [{ verb = "unfinished" }, { type = "home" }] },
  { id = "duplex", points = 3, needs = [{ type = "home", height = 2 }] },
  { id = "shore", points = 2, needs = [{ next_to = "pond" }] },
  { id = "fence", points = 3, needs = [{ next_to = "rival" }] },
  { id = "twins", points = 3, needs = [{ next_to = "own-home" }] },
  { id = "corner", points = 2, needs = [{ next_to = "tile", sides = 2, exactly = true }] },
]
"""
"""Every kind of goal and of need, with reserves and a deck that run out."""


def standard_for_two(club):
    """Each kind of order that can be taken back is, once, and some turns are planned."""
    game = club.game("ann", "bob")
    for _ in range(2):
        waiter = club.waiter(game)
        with_fallbacks = waiter.plain_turn(game).replace(";", " or N1 or S1 or E1 or W1;", 1)
        waiter.ok("POST", f"/games/{game}/plan", orders=with_fallbacks)
        club.mover(game).take_turn(game)
    undone = set()
    while club.match(game).table.status == "running":
        mover = club.mover(game)
        for order in mover.ok("GET", f"/games/{game}/hint")["hints"][0]["orders"].split("; "):
            if order == "keep best" and not mover.view(game)["you"]["offer"]:
                continue
            played = mover.ok("POST", f"/games/{game}/orders", orders=order)
            kinds = {event["type"] for event in played["events"]}
            if played["view"]["you"]["can_undo"] and kinds - undone:
                undone |= kinds
                mover.ok("POST", f"/games/{game}/orders", orders=f"undo; {order}")
    return game


def short_for_four(club):
    """A bot, a turn that runs out, a seat that changes hands, and a resignation."""
    game = club.game("ann", "bob", "cy", "bot:normal", rules="short", height_cap="city")
    _play_until(club, game, 9)
    club.send_mail()
    club.wait("4d")
    club.member("bob").ok("POST", f"/games/{game}/substitute", who=club.member("dee").name)
    club.member("dee").ok("POST", f"/games/{game}/join")
    _play_until(club, game, 20)
    club.member("cy").ok("POST", f"/games/{game}/resign")
    return game


def house_rules_for_three(club):
    """Of its four seats, one is taken and given up before the deal."""
    ann, *others = map(club.member, ("ann", "bob", "cy", "dee"))
    game = ann.ok("POST", "/games", invite=[it.name for it in others], rules=HOUSE_RULES)["id"]
    for name, step in (("bob", "join"), ("bob", "decline"), ("dee", "join"), ("cy", "join")):
        entropy = {"entropy": f"{name}’s “dice”\n🎲"} if step == "join" else {}
        club.member(name).ok("POST", f"/games/{game}/{step}", **entropy)
    ann.ok("POST", f"/games/{game}/start")
    return game


def league_game_for_two(club):
    """Its order of turns is pinned, and a substitute takes up a seat that has resigned."""
    season = league(club, "ann", "bob", rules=HOUSE_RULES, height_cap="city")
    game = club.member("org").ok("GET", season)["games"][1]
    club.member("bob").ok("POST", f"/games/{game}/resign")
    club.tick()
    club.member("org").ok("POST", f"{season}/substitute", name="bob", who=club.member("cy").name)
    club.member("cy").ok("POST", f"/games/{game}/join")
    return game


def choices(events):
    """After each event, how many orders are open. A record shows only those that were given."""
    state, counts = fold(events[:1]), []
    for event in events[1:]:
        state = evolve(state, event)
        counts.append(len(legal(view(state, state.table.to_move))))
    return counts


def keep(club, story, folder):
    game, ann = story(club), club.member("ann")
    _play_until(club, game, float("inf"))
    record, seen = ann.call("GET", f"/games/{game}/record").data, ann.view(game)
    facts = {key: seen[key] for key in ("commitment", "fingerprint", "winners", "tiles")}
    facts["scores"] = {player["name"]: player["score"] for player in seen["players"]}
    facts["points"] = {player["name"]: player["points"] for player in seen["players"]}
    facts["choices"] = choices(events_of(json.loads(record)))
    (folder / f"{story.__name__}.record.json").write_bytes(record)
    (folder / f"{story.__name__}.facts.json").write_text(json.dumps(facts))


def _play_until(club, game, turn):
    """A league gives no hints, so the adviser is asked directly."""
    club.tick()
    while (match := club.match(game)).table.status == "running" and match.table.turn < turn:
        orders = write(hints(view(match.state, match.table.to_move))[0].orders)
        club.mover(game).ok("POST", f"/games/{game}/orders", orders=orders)
        club.tick()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True)
    for story in (standard_for_two, short_for_four, house_rules_for_three, league_game_for_two):
        with TemporaryDirectory() as home, closing(Club(Path(home))) as service:
            keep(service, story, folder)
