"""Moving over HTTP."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from expacity_engine.verify import verify
from tests.support.hamlet import HAMLET, code_of


@pytest.fixture
def game(club):
    return club.game("ann", "bob")


def test_a_whole_turn_takes_one_request(club, game):
    mover, waiter = club.mover(game), club.waiter(game)
    answer = mover.play(game, mover.plain_turn(game)).json
    assert answer["applied"] == 4
    assert (answer["view"]["turn"], answer["view"]["to_move"]) == (2, waiter.name)
    assert [event["type"] for event in answer["events"]] == ["zoned", "took", "ended", "kept-tile"]


def test_an_illegal_order_takes_back_those_before_it(club, game):
    mover = club.mover(game)
    before = mover.view(game)
    response = mover.play(game, mover.plain_turn(game).replace("take 3", "take; build N9"))
    assert (response.status_code, response.content_type) == (422, "application/problem+json")
    assert (response.json["code"], response.json["applied"]) == ("illegal", 0)
    assert mover.view(game) == before


def test_a_draw_stands_even_if_a_later_order_fails(club, game):
    mover = club.mover(game)
    response = mover.play(game, mover.plain_turn(game).replace("keep 1", "take"))
    assert (response.status_code, response.json["applied"]) == (422, 3)
    assert response.json["view"] == mover.view(game)
    assert len(mover.view(game)["you"]["offer"]) == 2


def test_a_dry_run_stores_nothing_and_draws_nothing(club, game):
    mover = club.mover(game)
    before = mover.view(game)
    preview = mover.play(game, mover.plain_turn(game), dry_run=True).json["view"]
    assert (len(preview["tiles"]), preview["you"]["offer"]) == (2, [])
    assert mover.view(game) == before


def test_out_of_turn_and_stale_orders_are_conflicts(club, game):
    mover, waiter = club.mover(game), club.waiter(game)
    early = waiter.play(game, waiter.plain_turn(game))
    stale = mover.play(game, mover.plain_turn(game), version=mover.view(game)["version"] - 1)
    assert (early.status_code, early.json["code"]) == (409, "not-your-turn")
    assert (stale.status_code, stale.json["code"]) == (409, "stale")


def test_a_repeated_key_gets_its_first_answer_and_plays_nothing(club, game):
    mover, key = club.mover(game), {"Idempotency-Key": "one"}
    mover.play(game, mover.plain_turn(game).partition(";")[0])
    first, again = (mover.play(game, "take", headers=key) for _ in range(2))
    assert (first.status_code, first.data) == (200, again.data)
    assert mover.view(game)["actions_left"] == 2
    assert mover.play(game, "take 2", headers=key).json["code"] == "key-reused"


def test_a_refusal_is_repeated_too(club, game):
    mover, waiter, key = club.mover(game), club.waiter(game), {"Idempotency-Key": "one"}
    orders = f"zone {waiter.view(game)['you']['hand'][0]} S1"
    assert waiter.play(game, orders, headers=key).status_code == 409
    mover.play(game, mover.plain_turn(game))
    assert waiter.play(game, orders, headers=key).status_code == 409
    assert waiter.play(game, orders).status_code == 200


@pytest.mark.parametrize("guard", ["version", "key"])
def test_eight_racing_submissions_play_once(club, game, guard):
    mover = club.mover(game)
    version = mover.play(game, mover.plain_turn(game).partition(";")[0]).json["view"]["version"]
    options = {"version": version} if guard == "version" else {"headers": {"Idempotency-Key": "k"}}
    with ThreadPoolExecutor(8) as pool:
        statuses = pool.map(lambda _: mover.play(game, "take", **options).status_code, range(8))
    assert sorted(statuses) == [200] + [409 if guard == "version" else 200] * 7
    assert mover.view(game)["version"] == version + 1


def test_autokeep_ends_the_turn_without_a_keep(club, game):
    mover = club.mover(game)
    mover.ok("PATCH", "/me", autokeep=True)
    answer = mover.play(game, mover.plain_turn(game).removesuffix("; keep 1")).json
    assert (answer["applied"], answer["view"]["turn"]) == (3, 2)


def test_a_game_against_a_bot_ends_with_a_record_that_verifies(club):
    game, ann = club.game("ann", "bot:easy"), club.member("ann")
    assert ann.call("GET", f"/games/{game}/record").status_code == 409
    club.finish(game)
    view = ann.view(game)
    club.restart()
    assert ann.view(game) == view
    assert (view["status"], view["turn"], len(view["tiles"])) == ("finished", 60, 61)
    record = ann.call("GET", f"/games/{game}/record").data
    checked = verify(record, commitment=view["commitment"], fingerprints=[view["fingerprint"]])
    assert checked.scores == {player["name"]: player["score"] for player in view["players"]}
    assert len(club.mails(kind="result")) == 1


def test_past_positions_can_be_seen_by_version_and_by_turn(club, game):
    ann, views = club.member("ann"), []
    for _ in range(3):
        club.mover(game).take_turn(game)
        views.append(ann.view(game))
    for turn, then in enumerate(views[:2], 1):
        for query in (f"version={then['version']}", f"turn={turn}"):
            past = ann.ok("GET", f"/games/{game}?{query}")
            assert [past[key] for key in ("version", "tiles", "you")] == [
                then[key] for key in ("version", "tiles", "you")
            ]
    assert ann.call("GET", f"/games/{game}?version=999").status_code == 422


def test_without_advice_there_are_no_hints_but_best_works(club):
    game = club.game("ann", "bob", advice=False)
    mover = club.mover(game)
    assert mover.call("GET", f"/games/{game}/hint").json["code"] == "advice-off"
    orders = mover.plain_turn(game).replace("keep 1", "keep best")
    assert mover.play(game, orders).json["view"]["turn"] == 2


def test_a_whole_turn_is_previewed_past_its_draws_and_never_played(club):
    game = club.game("ann", "bob", rules=HAMLET)
    mover = club.mover(game)
    before, turn = mover.view(game), "zone R N1; build N1; take 2; roof N1; keep 1; end; keep 1"
    answer = mover.play(game, turn, dry_run=True, whole_turn=True).json
    assert (answer["applied"], answer["effects"]["from_roofs"]) == (7, 1)
    assert answer["view"]["you"]["offer"] == answer["view"]["you"]["contracts"] == []
    assert not any(event.get("drawn") for event in answer["events"])
    assert code_of(mover.play(game, turn, whole_turn=True)) == (422, "bad-request")
    assert mover.view(game) == before
