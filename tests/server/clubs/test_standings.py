"""How a league's games count, who sees what, and the organiser's care of seats."""

import csv
import io

import pytest

from expacity_server.accounts.merging import merge
from expacity_server.refusals import Conflict
from expacity_server.store.tables import Player
from expacity_server.times import DAY, HOUR
from tests.support.hamlet import code_of, verified
from tests.support.leagues import invite, league, play_out, turn_in
from tests.support.processes import together


@pytest.fixture
def org(club):
    return club.member("org")


@pytest.fixture
def path(club):
    return league(club, "ann", "bob", "cy")


@pytest.fixture
def games(org, path):
    return org.ok("GET", path)["games"]


def table(org, path):
    return [
        (it["rank"], it["name"], it["points"], it["played"])
        for it in org.ok("GET", path)["standings"]
    ]


def test_a_rival_beaten_is_a_point_and_a_tie_is_half(club, org, path, games):
    play_out(club, games[0], "cy")
    assert table(org, path) == [(1, "cy", 2, 1), (2, "ann", 0.5, 1), (2, "bob", 0.5, 1)]


def test_the_share_of_the_winners_score_breaks_a_tie(club, org):
    path = league(club, "ann", "bob")
    first, second = org.ok("GET", path)["games"]
    play_out(club, first, "ann")
    for _ in range(2):
        mover = club.mover(second)
        mover.ok("POST", f"/games/{second}/orders", orders=turn_in(mover.view(second), True))
    play_out(club, second, "bob")
    assert table(org, path) == [(1, "ann", 1, 2), (2, "bob", 1, 2)]


def test_whoever_resigns_comes_last_whatever_the_bot_then_scores(club, org, path, games):
    club.member("ann").ok("POST", f"/games/{games[0]}/resign")
    play_out(club, games[0])
    seats = {it["name"]: it for it in org.ok("GET", path)["tables"][0]["seats"]}
    assert seats["ann"]["score"] > seats["bob"]["score"]
    assert table(org, path) == [(1, "bob", 1.5, 1), (1, "cy", 1.5, 1), (3, "ann", 0, 1)]


def test_a_cancelled_game_counts_for_nobody_and_the_last_game_ends_the_season(
    club, org, path, games
):
    for name in ("ann", "bob", "cy"):
        club.member(name).ok("POST", f"/games/{games[0]}/cancel")
    play_out(club, games[1], "bob")
    assert org.ok("GET", path)["status"] == "running"
    play_out(club, games[2], "bob")
    assert (org.ok("GET", path)["status"], table(org, path)[0]) == ("finished", (1, "bob", 4, 2))
    assert sorted(it.address[:2] for it in club.mails(kind="standings")) == ["an", "bo", "cy", "or"]


def test_two_last_games_racing_end_the_season_once(club, org):
    path = league(club, "ann", "bob")
    games = org.ok("GET", path)["games"]
    for game in games:
        club.member("ann").ok("POST", f"/games/{game}/cancel")
    together(len(games), lambda n: club.member("bob").ok("POST", f"/games/{games[n]}/cancel"))
    assert (org.ok("GET", path)["status"], len(club.mails(kind="standings"))) == ("finished", 3)


def test_an_erased_account_keeps_its_place_without_its_name(club, org, path, games):
    play_out(club, games[0], "ann")
    club.member("ann").ok("DELETE", "/me")
    assert table(org, path)[0] == (1, "erased:1", 2, 1)
    assert "ann" not in org.call("GET", path).text
    offered = org.ok("POST", f"{path}/substitute", name="erased:1", who=club.member("dee").name)
    assert offered["notes"] == [f"dee is asked to take over in {games[1]} and {games[2]}."]


def test_a_league_outlasts_its_organiser_once_it_runs(club, org, path, games):
    waiting = invite(club, "ann", "bob")
    org.ok("DELETE", "/me")
    for game in games:
        play_out(club, game, "ann")
    seen = [club.member("ann").ok("GET", each) for each in (path, waiting)]
    assert [(it["status"], it["organiser"]) for it in seen] == [
        ("finished", None),
        ("cancelled", None),
    ]


def test_a_private_league_shows_its_table_to_members_and_its_games_to_the_organiser(club, org):
    path = league(club, "ann", "bob", "cy", table=2)
    [other] = [
        it["id"] for it in club.member("ann").ok("GET", path)["tables"] if not it["can_watch"]
    ]
    for path_of in (path, f"{path}/standings.csv", f"/games/{other}"):
        callers = club.stranger, club.member("outsider"), org
        assert [each.call("GET", path_of).status_code for each in callers] == [401, 404, 200]
    assert club.member("ann").call("GET", f"/games/{other}").status_code == 404
    assert club.member("ann").ok("GET", path)["pace"] == []
    assert '"hand"' not in org.call("GET", f"/games/{other}/events").text + str(org.view(other))
    assert (
        "@" not in club.stranger.call("GET", invite(club, "ann", "x@example.org", public=True)).text
    )


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("Szűcs Éva", "Szűcs Éva"),
        ("007", "'007"),
        ("1-2", "'1-2"),
        ("May 4", "'May 4"),
        ("TRUE", "'TRUE"),
    ],
)
def test_a_spreadsheet_takes_each_name_for_text(club, org, path, games, name, cell):
    play_out(club, games[0], "ann")
    club.member("ann").ok("PATCH", "/me", name=name)
    answer = org.call("GET", f"{path}/standings.csv")
    assert (answer.content_type, answer.data[:3]) == ("text/csv; charset=utf-8", b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(answer.data.decode("utf-8-sig"))))
    assert [(it["name"], it["points"], it["played"]) for it in rows[:2]] == [
        (cell, "2", "1"),
        ("bob", "0.5", "1"),
    ]


def test_the_organiser_sees_who_is_slow(club, org):
    path = league(club, "ann", "bob", table=2)
    game = next(it for it in org.ok("GET", path)["games"] if club.mover(it).name == "ann")
    club.send_mail()
    club.wait("2h")
    club.member("ann").ok(
        "POST", f"/games/{game}/orders", orders=club.member("ann").plain_turn(game)
    )
    club.wait("3h")
    bob, ann = org.ok("GET", path)["pace"]
    assert (bob["name"], bob["waiting"], len(bob["owes"])) == ("bob", 5 * HOUR, 2)
    assert (ann["mean"], ann["turns"], ann["owes"]) == (2 * HOUR, 1, [])


def test_a_substitute_plays_on_in_a_seat_that_resigned_and_it_stays_last(club, org, path, games):
    game, dee = games[0], club.member("dee")
    offer = {"name": "ann", "who": "dee"}
    assert code_of(org.call("POST", f"{path}/substitute", **offer)) == (409, "seat-not-vacant")
    club.member("ann").ok("POST", f"/games/{game}/resign")
    for _ in range(2):
        seen = org.call("POST", f"{path}/substitute", **offer)
    assert "http" not in seen.text + org.call("GET", f"/games/{game}").text
    assert [mail.row.kind for mail in club.mails(address=org.email)][1:] == ["SeatVacated"]
    assert len(club.mails(address=dee.email)) == 1
    club.member("ann").ok("DELETE", f"/games/{game}/substitute")
    assert dee.ok("POST", f"/games/{game}/join")["you"]["hand"]
    play_out(club, game, "dee")
    assert verified(org, game).winners == ["dee"]
    assert table(org, path)[-1] == (3, "ann", 0, 1)
    assert "dee" in [seat["substitute"] for seat in org.ok("GET", path)["tables"][0]["seats"]]


def test_an_offer_goes_with_the_account_of_its_substitute(club, org, path, games):
    club.member("ann").ok("POST", f"/games/{games[0]}/resign")
    org.ok("POST", f"{path}/substitute", name="ann", who=club.member("dee").name)
    club.member("dee").ok("DELETE", "/me")
    vacant = {"game": games[0], "why": "left", "offered_to": None, "invitation": None}
    assert org.ok("GET", path)["pace"][0]["vacant"] == [vacant]


def go_away(club, game):
    """Have whoever is to move in a game that waits take the time of three turns."""
    club.send_mail()
    club.wait(9 * DAY)
    return club.mover(game)


def test_a_substitute_for_one_who_is_away_earns_their_points(club, org):
    path = league(club, "ann", "bob", table=2, on_timeout="wait")
    game = org.ok("GET", path)["games"][0]
    gone, dee = go_away(club, game), club.member("dee")
    org.ok("POST", f"{path}/substitute", name=gone.name, who="dee")
    dee.ok("POST", f"/games/{game}/join")
    play_out(club, game, "dee")
    assert table(org, path)[0] == (1, gone.name, 1, 1)


def test_whoever_comes_back_in_time_keeps_their_seat(club, org):
    path = league(club, "ann", "bob", table=2, on_timeout="wait")
    game = org.ok("GET", path)["games"][0]
    gone, dee = go_away(club, game), club.member("dee")
    org.ok("POST", f"{path}/substitute", name=gone.name, who="bot")
    club.tick()
    assert club.match(game).table.turn == 2
    org.ok("POST", f"{path}/substitute", name=gone.name, who="dee", game=game)
    assert gone.ok("POST", f"/games/{game}/back")["handing_over"] is None
    assert "no longer stands" in dee.call("POST", f"/games/{game}/join").json["detail"]


@pytest.mark.parametrize("who", ["org", "ORG@example.org", "org+sub@example.org"])
def test_the_organiser_is_never_the_substitute(club, org, path, games, who):
    club.member("ann").ok("POST", f"/games/{games[0]}/resign")
    refused = (422, "organiser-substitute")
    assert code_of(org.call("POST", f"{path}/substitute", name="ann", who=who)) == refused
    assert (
        code_of(club.member("bob").call("POST", f"/games/{games[1]}/substitute", who=who))
        == refused
    )
    assert code_of(org.call("POST", f"{path}/substitute", name="ann", who="bob")) == (
        422,
        "seated-twice",
    )


def test_two_accounts_that_become_one_keep_one_place(club, org):
    waiting = invite(club, "ann", "twin", "bob")
    club.member("twin").ok("POST", f"{waiting}/join")
    league(club, "bob", "cy", "dee", "eve", "fay", "gus", table=2)
    with club.host.write() as tx:
        merge(tx, tx.one(Player, name="twin"), tx.one(Player, name="ann"))
    seen = club.member("bob").ok("POST", f"{waiting}/join")
    assert [row["name"] for row in seen["standings"]] == ["ann", "bob"]
    with pytest.raises(Conflict, match="both play in winter"), club.host.write() as tx:
        merge(tx, tx.one(Player, name="cy"), tx.one(Player, name="dee"))


def test_one_who_drops_out_is_last_everywhere_and_one_yes_fills_all_their_seats(club, org, path):
    ann, dee = club.member("ann"), club.member("dee")
    games = ann.ok("POST", f"{path}/resign")["games"]
    assert code_of(ann.call("POST", f"{path}/resign")) == (409, "not-playing")
    org.ok("POST", f"{path}/substitute", name="ann", who="dee")
    dee.ok("POST", f"/games/{games[1]}/decline")
    assert not any(it["offered_to"] for it in org.ok("GET", path)["pace"][0]["vacant"])
    org.ok("POST", f"{path}/substitute", name="ann", who="eve@example.org")
    notes = org.ok("POST", f"{path}/substitute", name="ann", who="dee")["notes"]
    assert notes[1].startswith("The offer to eve@example.org in")
    dee.ok("POST", f"/games/{games[1]}/join")
    assert [dee.view(game)["you"]["name"] for game in games] == ["dee"] * 3


def test_an_erased_member_has_one_name_at_every_table(club, org, path, games):
    club.member("bob").ok("DELETE", "/me")
    names = {seat["name"] for game in games for seat in org.view(game)["seats"]}
    assert names == {name for _, name, *_ in table(org, path)} == {"ann", "erased:2", "cy"}
    org.ok("POST", f"{path}/substitute", name="erased:2", who=club.member("dee").name)


def test_a_result_shows_that_a_bot_earned_it(club, org):
    path = league(club, "ann", "bob", table=2, on_timeout="wait")
    gone = go_away(club, org.ok("GET", path)["games"][0])
    seen = org.ok("POST", f"{path}/substitute", name=gone.name, who="bot")
    assert [it["name"] for it in seen["tables"][0]["seats"] if it["away"]] == [gone.name]


def test_the_organiser_sees_their_leagues_games_on_a_players_page(club, org, games):
    play_out(club, games[0], "ann")
    seen = [each.ok("GET", "/players/ann")["played"] for each in (org, club.member("outsider"))]
    assert seen == [1, 0]
