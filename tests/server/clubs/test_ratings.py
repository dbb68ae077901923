"""Ratings, and a player's page."""

from functools import partial

import pytest

from expacity_cli.main import run
from expacity_server.accounts.merging import merge
from expacity_server.games import ratings
from expacity_server.operations import audit
from expacity_server.store.tables import Player
from tests.server.operations.tools import sql
from tests.support.hamlet import code_of
from tests.support.leagues import TINY, play_out, rated_game, turn_in
from tests.support.processes import together


def listed(club):
    return [
        (it["name"], it["rating"], it["games"])
        for it in club.member("x").ok("GET", "/ratings")["ratings"]
    ]


ONE_WIN = [("ann", 1605, 1), ("bob", 1395, 1)]


def test_only_a_finished_game_that_was_made_as_rated_counts(club):
    play_out(club, club.game("ann", "bob", rules=TINY), "bob")
    cancelled = rated_game(club, "ann", "bob")
    for name in ("ann", "bob"):
        club.member(name).ok("POST", f"/games/{cancelled}/cancel")
    assert listed(club) == []
    rated_game(club, "ann", "bob", winner="ann")
    assert listed(club) == ONE_WIN


def test_a_tie_between_equals_moves_neither(club):
    play_out(club, rated_game(club, "ann", "bob", "cy"))
    assert {rating for _, rating, _ in listed(club)} == {1500}


def test_everyone_sees_that_it_is_rated_before_joining_and_nobody_gets_a_hint(club):
    ann, bob = club.member("ann"), club.member("bob")
    game = ann.ok("POST", "/games", invite=["bob"], rated=True, advice=True)["id"]
    assert (
        bob.view(game)["options"]["rated"] is bob.ok("GET", "/games")["games"][0]["rated"] is True
    )
    bob.ok("POST", f"/games/{game}/join")
    assert code_of(club.mover(game).call("GET", f"/games/{game}/hint")) == (403, "advice-off")


def test_a_rated_game_takes_no_bot(club):
    ann, refused = club.member("ann"), (422, "rated-bot")
    assert code_of(ann.call("POST", "/games", invite=["bot:easy"], rated=True)) == refused
    game = ann.ok("POST", "/games", invite=["anyone"], rated=True)["id"]
    assert code_of(ann.call("POST", f"/games/{game}/replace", name="anyone", who="bot")) == refused


def test_handing_over_sheds_no_loss(club):
    game = rated_game(club, "ann", "bob")
    club.member("bob").ok("POST", f"/games/{game}/substitute", who=club.member("cy").name)
    club.member("cy").ok("POST", f"/games/{game}/join")
    play_out(club, game, "ann")
    assert listed(club) == ONE_WIN


def test_one_who_left_before_the_deal_has_no_result(club):
    ann, _, cy = (club.member(name) for name in ("ann", "bob", "cy"))
    game = ann.ok("POST", "/games", invite=["cy", "anyone"], rated=True, rules=TINY)["id"]
    for step in ("join", "decline"):
        cy.ok("POST", f"/games/{game}/{step}")
    ann.ok("POST", f"/games/{game}/replace", name="cy", who="bob")
    club.member("bob").ok("POST", f"/games/{game}/join")
    ann.ok("POST", f"/games/{game}/start")
    play_out(club, game, "ann")
    assert listed(club) == ONE_WIN


def test_resigning_sheds_no_loss_even_where_it_would_cancel_another_game(club):
    game = rated_game(club, "ann", "bob")
    club.member("ann").ok("POST", f"/games/{game}/cancel")
    assert club.member("bob").ok("POST", f"/games/{game}/resign")["status"] == "running"
    assert code_of(club.member("ann").call("POST", f"/games/{game}/cancel")) == (
        409,
        "result-stands",
    )
    play_out(club, game)
    assert listed(club) == ONE_WIN


def test_nobody_cancels_a_rated_game_while_a_rival_is_away(club):
    game = rated_game(club, "ann", "bob")
    sql(club.host, "UPDATE seat SET bot = 'normal', missed = 3 WHERE name = 'ann'")
    assert club.member("bob").ok("POST", f"/games/{game}/cancel")["status"] == "running"


def test_games_racing_to_their_ends_are_rated_in_an_order_that_can_be_repeated(club):
    games, ends = [rated_game(club, "ann", name) for name in ("bob", "cy", "dee", "eve")], []
    for game in games:
        while True:
            mover, path = club.mover(game), f"/games/{game}/orders"
            orders = {"orders": turn_in(view := mover.view(game), mover.name == "ann")}
            if view["turn"] == view["turns"]:
                ends.append(partial(mover.ok, "POST", path, **orders))
                break
            mover.ok("POST", path, **orders)
    together(len(ends), lambda n: ends[n]())
    assert listed(club)[0][::2] == ("ann", 4)
    assert list(audit.check_ratings(club.host)) == []


def test_a_crash_while_a_game_is_rated_takes_its_last_turn_back_too(club, monkeypatch):
    game = rated_game(club, "ann", "bob")
    with monkeypatch.context() as patch:
        patch.setattr(ratings, "func", None)  # It fails once the players' rows are written.
        with pytest.raises(AssertionError, match="server-error"):
            play_out(club, game, "ann")
    assert (listed(club), club.match(game).table.status) == ([], "running")
    play_out(club, game, "ann")
    assert listed(club) == ONE_WIN


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE rating SET mu = mu + 0.01 WHERE games = 1",
        "DELETE FROM rating",
        "UPDATE seat SET forfeited = true WHERE name = 'ann'",
    ],
)
def test_admin_check_finds_a_wrong_rating_and_rebuild_mends_it(club, monkeypatch, capsys, damage):
    monkeypatch.setenv("EXPACITY_DATABASE_URL", club.host.settings.database_url)
    for winner in ("ann", "bob", "bob"):
        rated_game(club, "ann", "bob", winner=winner)
    before = listed(club)
    assert run(["admin", "check"]) == 0
    sql(club.host, damage)
    assert run(["admin", "check"]) == 1
    assert "the rating of ann is not what" in capsys.readouterr().out
    assert [run(["admin", step]) for step in ("rebuild", "check")] == [0, 0]
    assert listed(club) == before


def test_an_erased_rival_leaves_the_list_and_the_others_ratings_still_check(club):
    rated_game(club, "ann", "bob", winner="bob")
    rated_game(club, "cy", "bob", winner="cy")
    running, before = rated_game(club, "ann", "bob"), listed(club)
    club.member("bob").ok("DELETE", "/me")
    assert listed(club) == [row for row in before if row[0] != "bob"]
    play_out(club, running)
    assert listed(club)[1][1] > 1500
    assert list(audit.check_ratings(club.host)) == []


def test_two_accounts_that_become_one_are_rated_as_one(club):
    rated_game(club, "ann", "bob", winner="ann")
    rated_game(club, "twin", "bob", winner="twin")
    with club.host.write() as tx:
        merge(tx, tx.one(Player, name="twin"), tx.one(Player, name="ann"))
    assert [row[::2] for row in listed(club)] == [("ann", 2), ("bob", 2)]
    assert list(audit.check_ratings(club.host)) == []


def test_a_rating_is_young_for_its_first_games(club, monkeypatch):
    monkeypatch.setattr(ratings, "YOUNG", 2)
    rated_game(club, "ann", "bob", winner="ann")
    rated_game(club, "ann", "cy", winner="ann")
    assert [it["young"] for it in club.stranger.ok("GET", "/ratings")["ratings"]] == [
        False,
        True,
        True,
    ]


def test_a_players_page_shows_each_reader_only_the_games_that_they_may_see(club):
    private = rated_game(club, "ann", "bob", winner="ann")
    public = rated_game(club, "ann", "cy", winner="cy", public=True)
    play_out(club, club.game("ann", "bot:easy", "bot:easy", rules=TINY))
    own, bobs, strangers = (
        each.ok("GET", "/players/ann")
        for each in (club.member("ann"), club.member("bob"), club.stranger)
    )
    assert [(it["played"], it["won"], len(it["history"])) for it in (own, bobs, strangers)] == [
        (3, 1, 2),
        (2, 1, 2),
        (1, 0, 2),
    ]
    assert own["bots"] == [{"name": "bot:easy", "ahead": 0, "level": 0, "behind": 2}]
    assert own["rivals"][0] == {"name": "bob", "ahead": 1, "level": 0, "behind": 0}
    assert [game["id"] for game in strangers["games"]] == [public]
    assert not {private, "bob", "bot"} & set(str(strangers).split("'"))


def test_a_closed_server_tells_strangers_of_no_player(club):
    club.member("ann")
    club.restart(signup="closed")
    assert {club.stranger.call("GET", it).status_code for it in ("/ratings", "/players/ann")} == {
        401
    }
    assert club.member("ann").call("GET", "/players/ann@example.org").status_code == 404


def test_two_wins_and_a_loss_rate_above_three_second_places(club):
    for first, last in ("ann", "cy"), ("ann", "cy"), ("cy", "ann"):
        game = rated_game(club, "ann", "bob", "cy")
        club.member(last).ok("POST", f"/games/{game}/resign")
        play_out(club, game, first)
    assert listed(club) == [("ann", 1578, 3), ("bob", 1500, 3), ("cy", 1422, 3)]


def test_whoever_is_left_alone_has_won_and_need_not_play_on(club):
    game, ann = rated_game(club, "ann", "bob"), club.member("ann")
    assert not ann.view(game)["has_won"]
    club.member("bob").ok("POST", f"/games/{game}/resign")
    assert ann.view(game)["has_won"]
    ann.ok("POST", f"/games/{game}/resign")
    play_out(club, game)
    assert (listed(club), ann.view(game)["winners"]) == (ONE_WIN, ["ann"])


def test_the_offer_of_a_seat_that_has_won_goes_with_its_holders_account(club):
    game, ann, cy = rated_game(club, "ann", "bob"), club.member("ann"), club.member("cy")
    club.member("bob").ok("POST", f"/games/{game}/resign")
    ann.ok("POST", f"/games/{game}/substitute", who="cy")
    ann.ok("DELETE", "/me")
    answer = cy.call("POST", f"/games/{game}/decline")
    assert code_of(answer) == (404, "no-such-game")
    assert "no longer stands" in answer.json["detail"]


@pytest.mark.parametrize("rated", [True, False])
def test_silence_holds_up_no_rated_game_even_one_that_waits(club, rated):
    game = club.game("ann", "bob", rated=rated, rules=TINY, on_timeout="wait", turn_time="1d")
    silent, turns = club.mover(game), []
    for days in ("1d", "1d", "2d", "4d"):
        club.send_mail()
        club.wait(days)
        turns.append(silent.view(game)["turn"])
    assert turns == [1, 1, 1, 2 if rated else 1]
