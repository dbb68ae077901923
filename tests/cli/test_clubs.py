"""Leagues, ratings and hooks from the shell."""

import pytest

from tests.support.leagues import invite, league, play_out, rated_game


@pytest.fixture
def org(club, wire):
    return club.member("org")


def test_a_league_starts_from_one_command_and_one_answer_each(shell, club, org, tmp_path):
    ann, bob = club.member("ann"), club.member("bob")
    (roster := tmp_path / "club.csv").write_text("name,email\nCy Lee,cy@exampel.org\nDee,\n")
    made = shell(f"league new 'Winter cup' ann,bob --roster {roster} --rules short --rated", org)
    assert made.out.startswith("winter-cup-")
    for said in ("'Dee' is left out", "36 turns lasts 108 days", "It is rated", "You do not play"):
        assert said in made.err
    assert "A league invites you" in shell("games", ann).err
    assert "You have joined" in shell("join", ann).err
    assert "Yet to answer: 1" in shell("league join winter", bob).err
    shell("league replace cy@exampel.org cy@example.org", org)
    assert "Cy Lee (cy@example.org)  invited" in shell("league show", org).out
    assert "Games over: 0 of 2" in shell("league start", org).err
    assert "Who is slow" in shell("league show", org).out
    assert "Who is slow" not in shell("league show", ann).out


@pytest.mark.parametrize("command", ["join", "league join"])
def test_a_members_own_entropy_goes_into_each_of_their_games(shell, club, org, command):
    path = invite(club, "ann", "bob")
    shell(f"{command} --entropy my-own", club.member("ann"))
    games = club.member("bob").ok("POST", f"{path}/join")["games"]
    assert ["my-own" in dict(club.match(it).state.entropy).values() for it in games] == [True] * 2


def test_a_season_goes_to_its_end_and_on_to_the_next(shell, club, org):
    games = org.ok("GET", league(club, "ann", "bob"))["games"]
    club.member("bob").ok("POST", f"/games/{games[0]}/resign")
    assert "A seat is vacant" in shell("league show", org).out
    assert "is asked to take over" in shell("league substitute bob cy@example.org", org).err
    for game in games:
        play_out(club, game, "ann")
    shown = shell("league show", org).out
    assert max(map(len, shown.splitlines())) <= 80
    assert " 1. ann  2       2       100%" in shown
    assert shell("league show --csv", org).out.splitlines()[1] == "1,ann,2,2,1.0,1"
    following = shell("league next winter", org).out.strip()
    assert shell("league show winter --json", org).json["id"] == following


def test_of_several_leagues_one_must_be_named(shell, club, org):
    first = invite(club, "ann", "bob").rpartition("/")[2]
    invite(club, "ann", "bob", name="Spring", public=True)
    assert "Which league?" in shell("league cancel --yes", org, status=2).err
    assert "called off" in shell(f"league cancel {first} --yes", org).err
    assert "in no league" in shell("league show autumn", org, status=1).err
    spring = shell("league --json", org).json["leagues"][0]["id"]
    assert "Spring" in shell(f"league show {spring}").out


def test_ratings_and_a_players_record(shell, club, org):
    assert "Nobody has finished" in shell("ratings", org).err
    rated_game(club, "ann", "bob", winner="ann")
    assert shell("ratings", org).out.startswith("1  ann  1605?  1 game\n")
    assert "Head to head" in shell("ratings ann", club.member("bob")).out
    assert "Head to head" not in shell("ratings ann", org).out


def test_a_new_game_gives_its_length_and_a_rated_one_says_so_before_the_join(shell, club, org):
    assert "36 turns lasts 18 days" in shell("new bot:easy --rules short --turn-time 12h", org).err
    bob = club.member("bob")
    shell("new bob --rated", org)
    assert "(rated)" in shell("games", bob).out


@pytest.mark.parametrize("scope", ["", "-g GAME", "--league winter"])
def test_a_hook_is_added_tried_and_removed(shell, club, chat, wire, scope):
    org, url = club.member("org"), chat.hook("json")["url"]
    invite(club, "ann", "bob")
    scope = scope.replace("GAME", club.game("org", "bob"))
    added = shell(f"hooks add json - {scope}", org, stdin=f"{url}\n".encode())
    assert "whsec_" in added.err
    assert "queued" in shell(added.err.rpartition("expacity ")[2], org).err
    assert shell(f"hooks {scope}", org).out.split()[:3] == [added.out.strip(), "json", chat.origin]
    shell(f"hooks {scope} remove {added.out}", org)
    assert shell(f"hooks --json {scope}", org).json == {"hooks": []}


def test_a_member_thinks_again_and_later_drops_out(shell, club, org):
    path, ann = invite(club, "ann", "bob", "cy"), club.member("ann")
    shell("league decline", ann)
    assert "You have joined" in shell("league join", ann).err
    club.member("bob").ok("POST", f"{path}/join")
    shell("league start --league winter", org)
    assert "Add --yes" in shell("league resign", ann, status=2).err
    assert shell("league resign --yes", ann).err.count("You have resigned from") == 2
    assert (
        "You keep your win"
        in shell(f"resign -g {org.ok('GET', path)['games'][0]}", club.member("bob")).err
    )
