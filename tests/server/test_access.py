"""Who may call what, and what they learn by it."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from expacity_server.api.routing import ROUTES
from expacity_server.games import creation, lobby
from expacity_server.store.tables import Token
from tests.support.club import Member
from tests.support.hamlet import HAMLET, turn_at
from tests.support.leagues import invite

GAME = "/games/<game>"
WHO = ("anonymous", "stranger", "spectator", "rival", "owner")
"""The first two call on a private game, the third on a public one. The owner made both."""

OPEN = (401, 404, 200, 200, 200)
SEATED = (401, 404, 403, 200, 200)
OWNER = (401, 404, 403, 403, 200)
CREATED = (401, 404, 403, 201, 201)
SIGNED_IN = (401, 200, 200, 200, 200)

TABLE = {
    # route: the stage of the game, a body, and the status for each caller
    "POST /players": ("running", {"name": "new"}, (201,) * 5),
    "POST /sign-in": ("running", {"who": "owner"}, (202,) * 5),
    "POST /confirm": ("running", {"code": "guess"}, (422,) * 5),
    "POST /tokens": ("running", {"code": "guess"}, (422,) * 5),
    "GET /me": ("running", {}, SIGNED_IN),
    "PATCH /me": ("running", {"autokeep": True}, SIGNED_IN),
    "DELETE /me": ("running", {}, SIGNED_IN),
    "GET /me/export": ("running", {}, SIGNED_IN),
    "GET /me/tokens": ("running", {}, SIGNED_IN),
    "DELETE /me/tokens/<token>": ("running", {}, (401, 404, 404, 404, 200)),
    "DELETE /me/aliases/<address>": ("running", {}, SIGNED_IN),
    "PUT /me/vacation": ("running", {"duration": "1d"}, SIGNED_IN),
    "DELETE /me/vacation": ("running", {}, SIGNED_IN),
    "GET /games": ("running", {}, SIGNED_IN),
    "GET /pulse": ("running", {}, SIGNED_IN),
    "POST /games": ("running", {"invite": ["bot"]}, (401, 201, 201, 201, 201)),
    f"GET {GAME}": ("running", {}, OPEN),
    f"GET {GAME}/legal": ("running", {}, OPEN),
    f"GET {GAME}/events": ("running", {}, OPEN),
    f"GET {GAME}/cards": ("running", {}, OPEN),
    f"GET {GAME}/record": ("running", {}, (401, 404, 409, 409, 409)),
    f"GET {GAME}/review": ("running", {}, (401, 404, 409, 409, 409)),
    f"GET {GAME}/table": ("running", {}, OPEN),
    f"GET {GAME}/hint": ("running", {}, (401, 404, 403, 409, 200)),
    f"POST {GAME}/orders": ("running", {"orders": "zone R S1"}, (401, 404, 403, 409, 200)),
    f"GET {GAME}/plan": ("running", {}, SEATED),
    f"POST {GAME}/plan": ("running", {"orders": "take"}, SEATED),
    f"DELETE {GAME}/plan": ("running", {}, SEATED),
    f"POST {GAME}/join": ("waiting", {}, (401, 404, 409, 200, 200)),
    f"POST {GAME}/decline": ("waiting", {}, (401, 404, 403, 200, 409)),
    f"POST {GAME}/replace": ("waiting", {"name": "late", "who": "bot"}, OWNER),
    f"POST {GAME}/start": ("waiting", {}, OWNER),
    f"POST {GAME}/rematch": ("cancelled", {}, CREATED),
    f"POST {GAME}/cancel": ("running", {}, SEATED),
    f"DELETE {GAME}/cancel": ("running", {}, SEATED),
    f"POST {GAME}/resign": ("running", {}, SEATED),
    f"POST {GAME}/substitute": ("running", {"who": "late"}, SEATED),
    f"DELETE {GAME}/substitute": ("running", {}, SEATED),
    f"POST {GAME}/mute": ("running", {}, SEATED),
    f"DELETE {GAME}/mute": ("running", {}, SEATED),
    f"POST {GAME}/back": ("running", {}, SEATED),
    f"GET {GAME}/talk": ("running", {}, SEATED),
    f"POST {GAME}/talk": ("running", {"text": "hi"}, CREATED),
    f"DELETE {GAME}/talk/<int:remark>": ("running", {}, (401, 404, 404, 404, 200)),
    f"GET {GAME}/note": ("running", {}, SEATED),
    f"POST {GAME}/note": ("running", {"text": "hi"}, SEATED),
    f"PUT {GAME}/note": ("running", {"text": "hi"}, SEATED),
}


LEAGUE = "/leagues/<league>"
HOOK = {"kind": "ntfy", "url": "https://ntfy.sh/never-posted-to"}
ADDS, TRIES = (401, 404, 403, 403, 201), (401, 404, 403, 403, 202)

TABLE |= {
    "POST /me/hooks": ("running", HOOK, (401, 201, 201, 201, 201)),
    "GET /me/hooks": ("running", {}, SIGNED_IN),
    "POST /me/hooks/<hook>/test": ("running", {}, (401, 404, 404, 404, 202)),
    "DELETE /me/hooks/<hook>": ("running", {}, (401, 404, 404, 404, 200)),
    "GET /ratings": ("running", {}, (200,) * 5),
    "GET /players/<name>": ("running", {}, (200,) * 5),
    "GET /leagues": ("running", {}, SIGNED_IN),
    "POST /leagues": ("", {"name": "W", "players": ["a@b.org", "c@b.org"]}, (401, *[201] * 4)),
    f"GET {LEAGUE}": ("running", {}, OPEN),
    f"GET {LEAGUE}/standings.csv": ("running", {}, OPEN),
    f"POST {LEAGUE}/join": ("waiting", {}, SEATED),
    f"POST {LEAGUE}/decline": ("waiting", {}, SEATED),
    f"POST {LEAGUE}/resign": ("running", {}, (401, 404, 409, 200, 200)),
    f"POST {LEAGUE}/invite": ("waiting", {"players": ["a@b.org"]}, OWNER),
    f"POST {LEAGUE}/replace": ("waiting", {"name": "late", "who": "a@b.org"}, OWNER),
    f"POST {LEAGUE}/start": ("waiting", {}, OWNER),
    f"POST {LEAGUE}/cancel": ("waiting", {}, OWNER),
    f"POST {LEAGUE}/next": ("running", {}, (401, 404, 403, 403, 409)),
    f"POST {LEAGUE}/substitute": ("running", {"name": "rival", "who": "late"}, (*OWNER[:4], 409)),
}
for scope in GAME, LEAGUE:
    TABLE[f"POST {scope}/hooks"] = "running", HOOK, ADDS
    TABLE[f"GET {scope}/hooks"] = "running", {}, OWNER
    TABLE[f"POST {scope}/hooks/<hook>/test"] = "running", {}, TRIES
    TABLE[f"DELETE {scope}/hooks/<hook>"] = "running", {}, OWNER


def test_the_table_has_every_route():
    assert set(TABLE) == {f"{route.method} {route.path}" for route in ROUTES}


def staged(club, stage, public):
    """A game at this stage, with the owner to move if it runs, and a remark of the owner's."""
    owner, rival, _ = (club.member(name) for name in ("owner", "rival", "late"))
    invited = ["rival"] if stage == "running" else ["rival", "late"]
    game = owner.ok("POST", "/games", invite=invited, rules=HAMLET, public=public)["id"]
    if rival.ok("POST", f"/games/{game}/join")["to_move"] == "rival":
        rival.play(game, turn_at("N1"))
    if stage == "cancelled":
        owner.ok("POST", f"/games/{game}/cancel")
    return game, owner.ok("POST", f"/games/{game}/talk", text="mine")["talk"][0]["id"]


def staged_league(club, stage, public):
    names = ("owner", "rival") if stage == "running" else ("owner", "rival", "late")
    path = invite(club, *names, organiser="owner", public=public)
    return club.member("rival").ok("POST", f"{path}/join")["id"]


def filled(pattern, values):
    return re.sub("<(.*?)>", lambda found: str(values[found[1]]), pattern)


@pytest.mark.parametrize("route", TABLE)
def test_each_route_admits_whom_it_should(club, route):
    (stage, body, expected), (method, pattern) = TABLE[route], route.split()
    statuses = {}
    for who in WHO:
        game, remark = staged(club, stage, who == "spectator") if GAME in route else ("", 0)
        club.member("owner")
        with club.host.read() as tx:
            token = tx.all(Token, player_id=1)[0].digest[:8]
        values = {"game": game, "int:remark": remark, "token": token, "address": "a@example.org"}
        values["league"] = LEAGUE in route and staged_league(club, stage, who == "spectator")
        values["name"] = "owner"
        if "<hook>" in route:
            hooks = filled(pattern.partition("/<hook>")[0], values)
            values["hook"] = club.member("owner").ok("POST", hooks, **HOOK)["id"]
        path = filled(pattern, values)
        caller = club.stranger if who == "anonymous" else club.member(who)
        own = {"name": f"new-{who}"} if route == "POST /players" else {}
        statuses[who] = caller.call(method, path, **body | own).status_code
    assert statuses == dict(zip(WHO, expected, strict=True))


def test_a_wrong_token_opens_nothing_not_even_a_public_game(club):
    game = club.game("ann", "bob", public=True)
    response = Member(club, "eve", "a" * 26).call("GET", f"/games/{game}")
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def play_in_secret(club, monkeypatch, secrets):
    """The same open moves in every game. Bob's hand, draws, keeps, plan and note differ."""
    deal = lobby.deal

    def stacked(state):
        started = deal(state)
        deck = list(started.deck)
        hands = [["residential", secrets.tile], ["residential", "commercial"]]
        return replace(started, order=[1, 0], hands=hands, deck=deck[:: secrets.direction])

    monkeypatch.setattr(creation, "secrets", SimpleNamespace(token_hex=lambda _: "5eed"))
    monkeypatch.setattr(lobby, "secrets", SimpleNamespace(token_hex=lambda _: "stir"))
    monkeypatch.setattr(lobby, "deal", stacked)
    game, bob = club.game("ann", "bob", public=True), club.member("bob")
    keep = f"keep {secrets.keep}"
    orders = f"zone R N1; build N1; take 2; roof N1; keep 1; undo; {keep}; end; {keep}"
    bob.ok("POST", f"/games/{game}/orders", orders=orders)
    bob.ok("POST", f"/games/{game}/plan", orders=f"zone {secrets.tile} S1")
    bob.ok("PUT", f"/games/{game}/note", text=secrets.tile)
    return game


def all_that_is_shown(member, game):
    """Every GET route's answer, at every version. Only the keyed fingerprint may differ."""
    view = member.view(game)
    paths = [route.path for route in ROUTES if route.method == "GET" and GAME in route.path]
    paths += [f"{GAME}?version={number + 1}" for number in range(view["version"])]
    paths += [f"{GAME}?turn={number}" for number in range(view["turn"])]
    shown = {path: member.call("GET", path.replace("<game>", game)).text for path in paths}
    shown = {path: text.replace(view["fingerprint"], "") for path, text in shown.items()}
    return {path: text.replace(game, "") for path, text in shown.items()}


def test_games_that_differ_only_in_a_rivals_secrets_look_the_same(club, monkeypatch):
    games = []
    for tile, direction, keep in (("park", 1, 1), ("commercial", -1, 2)):
        with monkeypatch.context() as patch:
            secrets = SimpleNamespace(tile=tile, direction=direction, keep=keep)
            games.append(play_in_secret(club, patch, secrets))
    for onlooker in (club.member("ann"), club.member("cy"), club.stranger):
        assert all_that_is_shown(onlooker, games[0]) == all_that_is_shown(onlooker, games[1])
    ann, bob = club.member("ann"), club.member("bob")
    assert all_that_is_shown(bob, games[0]) != all_that_is_shown(bob, games[1])
    assert "5eed" not in repr(all_that_is_shown(bob, games[0]))
    for listed in (ann.ok("GET", "/games")["games"], ann.ok("GET", "/me/export")["seats"]):
        one, other = ({**each, "id": "", "game": ""} for each in listed)
        assert one == other
