import pytest


def test_new_prints_only_the_id_and_passes_every_option(shell, club, wire):
    ann = club.member("ann")
    options = "--turn-time 12h --on-timeout wait --height-cap city --no-advice --public"
    view = ann.view(shell(f"new bot:easy {options}", ann).out.removesuffix("\n"))
    assert view["height_cap"] == "city"
    assert view["options"] == {
        "turn_time": "12h",
        "on_timeout": "wait",
        "advice": False,
        "public": True,
        "rated": False,
        "rules": "standard",
    }


def test_new_and_join_add_entropy_unasked(shell, club, wire):
    ann, bob = club.member("ann"), club.member("bob")
    game = shell("new bob", ann).out.strip()
    assert "invited: join or decline" in shell("games", bob).out
    assert "The game is on" in shell("join", bob).err
    events = [player.ok("GET", f"/games/{game}/events")["events"] for player in (ann, bob)]
    shares = {event["entropy"] for seen in events for event in seen if "entropy" in event}
    assert [len(share) for share in shares] == [32, 32]


def test_a_game_with_house_rules_lists_its_own_cards(shell, club, wire):
    ann = club.member("ann")
    mine = shell("cards --toml").out.replace("park-view", "duck-pond").encode("utf-16")
    game = shell("new bot:easy --rules -", ann, stdin=mine).out.strip()
    assert "duck-pond" in shell(f"cards --game {game}", ann).out
    assert "duck-pond" not in shell("cards", ann).out


def test_the_creator_replaces_one_who_declines_and_starts_without_another(shell, club, wire):
    ann, bob, _ = map(club.member, ["ann", "bob", "cy"])
    game = shell("new bob cy", ann).out.strip()
    shell(f"decline {game}", bob)
    assert "bob (declined)" in shell("board", ann).out
    shell("replace bob bot:easy", ann)
    shell("start", ann)
    assert {player["name"] for player in ann.view(game)["players"]} == {"ann", "bot:easy"}


def test_an_open_game_is_found_and_joined(shell, club, wire):
    ann, bob = club.member("ann"), club.member("bob")
    game = shell("new anyone", ann).out.strip()
    assert shell("games --open", bob).out.startswith(game)
    assert shell(f"join {game} --json", bob).json["status"] == "running"


def test_an_invitation_is_named_by_argument_or_option(shell, club, wire):
    ann, bob = club.member("ann"), club.member("bob")
    games = [ann.ok("POST", "/games", invite=["bob"])["id"] for _ in range(4)]
    for game, line in zip(games, ["join {}", "join --game {}", "-g {} join"], strict=False):
        assert shell(f"{line.format(game)} --json", bob).json["id"] == game


@pytest.mark.parametrize("command", ["join", "decline"])
def test_the_one_invitation_is_found_in_one_request(shell, club, wire, command):
    bob = club.member("bob")
    game = club.member("ann").ok("POST", "/games", invite=["bob"])["id"]
    shell(command, bob)
    asked = [request["PATH_INFO"] for request in wire.requests]
    assert asked == ["/api/v1/games", f"/api/v1/games/{game}/{command}"]
