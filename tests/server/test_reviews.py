"""Asking for a review at each door, and the worker that makes it."""

import re
import sys
import threading

import pytest

from expacity_server.games import reviews
from expacity_server.jobs import bot_turns, pruning, reviewing
from expacity_server.store.tables import Review
from tests.server.mail.post import Post, after, text
from tests.support.hamlet import VILLAGE, code_of, pass_turn
from tests.support.tabs import Tab
from tests.support.tongues import english_in


@pytest.fixture
def game(club):
    """Its first turns are wasted."""
    game = club.game("ann", "bob", rules=VILLAGE, public=True)
    for _ in range(4):
        pass_turn(club, game)
    club.finish(game)
    return game


@pytest.fixture
def ann(club):
    return club.member("ann")


def ask(member, game):
    return member.call("GET", f"/games/{game}/review")


def made(club, game):
    assert ask(club.member("ann"), game).status_code == 202
    assert reviewing.make_one(club.host)
    return ask(club.member("ann"), game).json


def running(monkeypatch, code):
    monkeypatch.setattr(reviewing, "COMMAND", (sys.executable, "-c", code))


def test_it_is_made_once_and_only_when_it_is_asked_for(club, game, ann):
    assert not reviewing.make_one(club.host)
    assert [ask(it, game).status_code for it in (ann, ann, club.stranger)] == [202] * 3
    assert [reviewing.make_one(club.host) for _ in range(2)] == [True, False]
    review = ask(ann, game).json
    assert review == ask(club.stranger, game).json
    assert [it["turn"] for it in review["turns"]] == [*range(1, ann.view(game)["turns"] + 1)]
    for player in review["players"]:
        own = [it for it in review["turns"] if it["name"] == player["name"]]
        for figure in "loss", "luck":
            assert player[figure] == pytest.approx(sum(it[figure] for it in own))
        assert player["costliest"][0] == max(own, key=lambda it: it["loss"])["turn"]


def test_a_game_that_is_not_finished_has_none(club, ann):
    game = club.game("ann", "bot:easy")
    assert code_of(ask(ann, game)) == (409, "game-running")
    ann.ok("POST", f"/games/{game}/cancel")
    assert code_of(ask(ann, game)) == (409, "game-cancelled")
    assert not reviewing.make_one(club.host)


@pytest.mark.parametrize("loss", ["deleted", "pruned", "outdated"])
def test_one_that_is_dropped_is_made_again_the_same(club, game, loss):
    first = made(club, game)
    with club.host.write() as tx:
        if loss == "deleted":
            tx.delete(Review, game_id=game)
        tx.update_all(Review, Review.game_id == game, method=reviews.METHOD - (loss == "outdated"))
    club.now += (pruning.KEEP_REVIEWS + 1) * (loss == "pruned")
    pruning.prune_some(club.host)
    assert made(club, game) == first


def test_it_stores_no_name_and_no_language(club, game, ann):
    made(club, game)
    club.member("bob").ok("DELETE", "/me")
    ann.ok("PATCH", "/me", language="hu")
    review = ask(ann, game).json
    assert "bob" not in str(review)
    assert (
        english_in(" ".join([review["text"], *(it["reason"] or "" for it in review["turns"])]))
        == []
    )


def test_a_substitute_answers_only_for_their_own_turns(club, ann):
    game = club.game("ann", "bob", rules=VILLAGE)
    for _ in range(4):
        pass_turn(club, game)
    club.member("bob").ok("POST", f"/games/{game}/substitute", who=club.member("cy").name)
    club.member("cy").ok("POST", f"/games/{game}/join")
    club.finish(game)
    review = made(club, game)
    assert [it["name"] for it in review["turns"]].count("bob") == 2
    assert sorted(it["name"] for it in review["players"]) == ["ann", "bob", "cy"]


def test_each_turn_says_who_played_it(club):
    club.finish(game := club.game("ann", "bot:easy", rules=VILLAGE))
    played = {(it["name"], it["by"]) for it in made(club, game)["turns"]}
    assert played == {("ann", "player"), ("bot:easy", "bot")}


def test_it_gives_way_to_bots_but_not_for_ever(club, game, ann, monkeypatch):
    running(monkeypatch, "print([])")
    other = club.game("ann", "bot:easy")
    if not club.match(other).mover.bot:
        pass_turn(club, other)
    ask(ann, game)
    assert not reviewing.make_one(club.host)
    club.now += reviewing.YIELDS_FOR
    assert reviewing.make_one(club.host)
    assert bot_turns.move_one(club.host)


def test_a_failure_is_told_to_the_asker_and_the_host_and_tried_again(
    club, game, ann, monkeypatch, caplog
):
    ask(ann, game)
    with monkeypatch.context() as patch:
        running(patch, "raise MemoryError")
        assert [reviewing.make_one(club.host) for _ in range(2)] == [True, False]
    assert "MemoryError" in caplog.text
    assert code_of(ask(ann, game)) == (409, "review-failed")
    club.now += reviewing.RETRY_AFTER
    assert reviewing.make_one(club.host)
    assert ask(ann, game).status_code == 200


def test_a_worker_that_stops_leaves_it_to_the_next(club, game, ann, monkeypatch):
    ask(ann, game)
    (stopping := threading.Event()).set()
    with monkeypatch.context() as patch:
        running(patch, "import time; time.sleep(600)")
        reviewing.make_one(club.host, stopping)
    assert ask(ann, game).status_code == 202
    assert reviewing.make_one(club.host)
    assert ask(ann, game).status_code == 200


def test_of_two_workers_the_second_waits_until_the_firsts_lease_is_over(
    club, game, ann, monkeypatch
):
    def die(*_):
        raise KeyboardInterrupt

    ask(ann, game)
    with monkeypatch.context() as patch:
        patch.setattr(reviewing, "_assessed", die)
        with pytest.raises(KeyboardInterrupt):
            reviewing.make_one(club.host)
    assert not reviewing.make_one(club.host)
    club.now += reviewing.LEASE
    assert reviewing.make_one(club.host)


def test_only_new_reviews_count_against_the_limit(club, game, ann, monkeypatch):
    club.finish(second := club.game("ann", "bob", rules=VILLAGE))
    monkeypatch.setattr(reviews.limits, "REVIEWS", reviews.limits.REVIEWS._replace(most=1))
    club.restart(rate_limits="on")
    assert [ask(ann, it).status_code for it in (game, game, second)] == [202, 202, 429]


def test_a_reply_asks_for_it_and_it_follows_by_mail(club, smtp, game, ann):
    post = Post(club, smtp)
    result = post.last(ann, "result")
    for _ in range(2):
        assert "a mail follows" in text(post.reply(result, "Review"))
    assert reviewing.make_one(club.host)
    [mail] = post.send()
    again = post.reply(result, "review please")
    worst = max(ask(ann, game).json["turns"], key=lambda it: it["loss"])
    for each in mail, again:
        assert f"Turn {worst['turn']} lost about {round(worst['loss'])} points" in text(each)
        assert "a bot's estimates" in text(each)
    assert post.send() == []


@pytest.mark.parametrize(
    "typed",
    [
        "Can I see the review?",
        "where did I go wrong?",
        "review turn 14",
        "reveiw",
        "Kérem az elemzést",
    ],
)
def test_it_can_be_asked_for_in_ones_own_words(club, smtp, game, ann, typed):
    ann.ok("PATCH", "/me", language="en" if typed.isascii() else "hu")
    post = Post(club, smtp)
    assert post.reply(post.last(ann, "result"), typed)["X-Expacity-Kind"] == "receipt"
    with club.host.read() as tx:
        assert tx.one(Review, game_id=game).readers


def test_other_talk_about_a_finished_game_is_told_what_it_can_ask(club, smtp, game, ann):
    post = Post(club, smtp)
    assert "write 'review'" in text(post.reply(post.last(ann, "result"), "What now?"))


def test_review_in_place_of_preview_plays_nothing(club, smtp):
    post, game = Post(club, smtp), club.game("ann", "bob")
    mover = club.mover(game)
    answer = post.reply(post.last(mover, "turn"), f"review\n{mover.plain_turn(game)}")
    assert "'preview' alone" in text(answer)
    assert club.match(game).table.turn == 1


def test_the_results_link_leads_to_it_and_a_scanner_starts_nothing(club, smtp, game, ann):
    [link] = after("See the review", Post(club, smtp).last(ann, "result"))
    tab = Tab(club).open(re.sub("http://[^/]+", "", link))
    assert not reviewing.make_one(club.host)
    tab.press("See the review")
    assert "is being made" in tab.text
    assert tab.response.headers["Refresh"]
    reviewing.make_one(club.host)
    tab.open(f"/games/{game}/review")
    review = ask(ann, game).json
    own = next(it for it in review["players"] if it["name"] == "ann")
    assert review["turns"][own["costliest"][0] - 1]["best"] in tab.text
    assert tab.find("//*[@class='tag played']")
    assert tab.find("//*[@class='tag other']")
    assert len(tab.find("//*[@class='costly']")) == sum(
        len(it["costliest"]) for it in review["players"]
    )


def test_another_turn_can_be_tried_and_changes_nothing(club, game, ann):
    review, version = made(club, game), ann.view(game)["version"]
    tab = Tab(club).open(f"/games/{game}/history?turn=3")
    played, zoning = review["turns"][2]["played"], review["turns"][2]["played"].partition(";")[0]
    assert "That turn would lose about" in tab.press("Try it", orders=played).text
    assert "about as good" in tab.press("Try it", orders=review["turns"][2]["best"]).text
    assert "Add the rest" in tab.press("Try it", orders=zoning).text
    for wrong in "zone R N9", "<b>hello", "":
        assert tab.press("Try it", orders=wrong).status == 422
        assert tab.alert
        assert tab.find("//textarea")[0].text_content() == wrong
    assert ann.view(game)["version"] == version


def test_every_turn_of_the_history_can_be_shown(club, game):
    turns = made(club, game)["turns"]
    for turn in range(len(turns) + 1):
        tab = Tab(club).open(f"/games/{game}/history?turn={turn}")
        assert (tab.status, "Try another turn" in tab.text) == (200, turn > 0)


def test_no_turn_of_a_running_game_can_be_tried(club):
    game = club.game("ann", "bob", public=True)
    pass_turn(club, game)
    tab = Tab.from_mail(club, "ann", game).post(f"/games/{game}/history/try?turn=1", orders="take")
    assert tab.status == 409
    assert "In hand before" not in tab.text
