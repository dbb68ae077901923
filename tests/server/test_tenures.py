"""Who played each turn is kept when a seat changes hands."""

import pytest

from expacity_server.times import stamp
from tests.server.operations.tools import contents
from tests.support.hamlet import HAMLET, pass_turn


def hand_over(club, game, old, new):
    club.member(new)
    club.member(old).ok("POST", f"/games/{game}/substitute", who=new)
    club.member(new).ok("POST", f"/games/{game}/join")


@pytest.fixture
def game(club):
    """Ann has played two turns, and Bob and then Cleo one each."""
    game = club.game("ann", "bob", rules=HAMLET)
    for turn in range(4):
        if turn == 2:
            hand_over(club, game, "bob", "cleo")
        pass_turn(club, game)
    return game


def told(club, game):
    return club.member("ann").ok("GET", f"/games/{game}/events")["events"]


def zoners(club, game):
    zoned = (e for e in told(club, game) if e["type"] == "zoned" and e["seat"] == 1)
    return [(event["name"], event["text"].split()[0]) for event in zoned]


def tenures(club, game):
    return club.member("ann").view(game)["seats"][1]["tenures"]


def test_each_turn_is_told_under_who_played_it(club, game):
    assert zoners(club, game) == [("bob", "bob"), ("cleo", "cleo")]
    assert [e["text"] for e in told(club, game)[1:3]] == ["ann joined", "bob joined"]


def test_the_view_says_who_held_a_seat_from_which_event_to_which(club, game):
    assert tenures(club, game) == [
        {"name": "bob", "first_event": 3, "last_event": 12},
        {"name": "cleo", "first_event": 13, "last_event": None},
    ]


def test_one_who_passes_a_seat_straight_on_is_told_no_turn(club, game):
    hand_over(club, game, "cleo", "dee")
    hand_over(club, game, "dee", "bob")
    pass_turn(club, game)
    pass_turn(club, game)
    assert [name for name, _ in zoners(club, game)] == ["bob", "cleo", "bob"]
    assert [tenure["name"] for tenure in tenures(club, game)] == ["bob", "cleo", "dee", "bob"]


def test_an_earlier_holder_keeps_their_turns_under_a_new_name(club, game):
    club.member("bob").ok("PATCH", "/me", name="robert")
    assert zoners(club, game)[0] == ("robert", "robert")


def test_an_earlier_holder_can_export_their_tenure_and_erase_it(club, game):
    bob = club.member("bob")
    [own] = bob.ok("GET", "/me/export")["tenures"]
    assert own == {"game": game, "seat": 1, "first_event": 3, "last_event": 12}
    bob.ok("DELETE", "/me")
    assert zoners(club, game) == [("erased:2", "erased:2"), ("cleo", "cleo")]
    assert "'bob" not in repr(contents(club.host))


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_a_game_keeps_the_time_at_which_it_ended(club, game, is_cancelled):
    ann = club.member("ann")
    assert ann.view(game)["finished_at"] is None
    club.now += 100
    if is_cancelled:
        for name in ("ann", "cleo"):
            club.member(name).ok("POST", f"/games/{game}/cancel")
    else:
        club.finish(game)
    club.now += 100
    assert ann.view(game)["finished_at"] == stamp(club.now - 100)


def test_a_bot_that_plays_for_a_person_is_named_as_one(club):
    game = club.game("ann", "bob", "bot:easy", rules=HAMLET)
    club.member("bob").ok("POST", f"/games/{game}/cancel")
    seats = club.member("bob").ok("POST", f"/games/{game}/resign")["seats"]
    assert not seats[1]["wants_cancel"]
    club.finish(game)
    zoned = (event for event in told(club, game) if event["type"] == "zoned")
    marks = {(event["name"], event["text"].endswith("(played by a bot)")) for event in zoned}
    assert marks == {("ann", False), ("bob", True), ("bot:easy", False)}
