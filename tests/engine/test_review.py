"""A finished game's review. `python -m tests.reviewing` measures how true it is."""

import json
import re
from collections import Counter
from functools import cache
from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from expacity_engine import (
    Claim,
    End,
    Keep,
    Roof,
    Undo,
    legal,
    new_game,
    parse,
    play,
    read_rules,
    view,
)
from expacity_engine.bots import choose, finish_turn
from expacity_engine.bots.attention import focused
from expacity_engine.bots.planner import Effort, Planner
from expacity_engine.bots.sketch import sketch
from expacity_engine.bots.weights import HARD
from expacity_engine.deal import opening
from expacity_engine.folding import fold
from expacity_engine.message import rehearse
from expacity_engine.phrase import ENGLISH, from_data
from expacity_engine.referee import claimable
from expacity_engine.review import luck
from expacity_engine.review.assessing import assess
from expacity_engine.review.loss import depth_for, weigh
from expacity_engine.review.report import describe_review
from expacity_engine.review.retrace import played_turns
from expacity_engine.review.trying import loss_of
from expacity_engine.rulebook import rules_to_data
from expacity_engine.view_data import view_from_data, view_to_data
from tests.engine.test_bots_work import LINE, calls, late_in_the_largest_game
from tests.reviewing.games import at_random, idly, played_out
from tests.support.cities import YOU
from tests.support.hamlet import VILLAGE

RULES = read_rules(VILLAGE)
TURNS = range(1, RULES.turns + 1)


@cache
def reviewed(*levels, **options):
    events, _ = played_out(levels, "review", RULES, **options)
    return events, [*played_turns(events)], [*assess(events)]


@cache
def aimless(seats):
    thrown = dict.fromkeys(TURNS, at_random)
    events, _ = played_out(["easy"] * seats, "aimless", RULES, thrown)
    return events, [*played_turns(events)], [*assess(events)]


@pytest.mark.parametrize("seats", [2, 4])
def test_both_turns_can_be_played_and_each_loss_has_a_reason(seats):
    _, turns, findings = aimless(seats)
    assert [it["turn"] for it in findings] == [*TURNS]
    for turn, found in zip(turns, findings, strict=True):
        for orders in found["played"], found["best"]:
            outcome = play(turn.before, turn.seat, parse(orders, RULES))
            assert outcome.error is None
            assert outcome.state.table.to_move != turn.seat
        assert found["loss"] >= 0
        assert bool(found["reason"]) == bool(found["loss"])
        assert found["loss"] or found["best"] == found["played"]
    assert json.loads(json.dumps(findings)) == findings


def test_a_reason_credits_the_better_turn_only_with_what_the_played_one_did_not_do():
    told = 0
    for found in (*aimless(2)[2], *reviewed("normal", "easy")[2]):
        merit = str(from_data(found["reason"])).partition("the better turn")[2]
        for at in re.findall(r"roofs (\w+) for", merit):
            assert f"roof {at};" in found["best"]
            assert f"roof {at};" not in found["played"]
        for tile, at in re.findall(r"lays (\w+) at (\w+)", merit):
            assert f"zone {tile} {at};" in found["best"]
            assert f"zone {tile} {at};" not in found["played"]
            told += 1
        assert found["best"].endswith("end") == found["played"].endswith("end")
    assert told > 5


def test_the_same_log_gives_the_same_review():
    events, _, findings = aimless(2)
    assert [*assess(events)] == findings


def test_better_play_loses_less():
    *_, careful = reviewed("hard", "hard")
    *_, careless = aimless(2)
    assert 3 * sum(it["loss"] for it in careful) < sum(it["loss"] for it in careless)


def test_a_thrown_turn_is_its_players_costliest():
    events, _ = played_out(["normal"] * 2, "thrown", RULES, {9: idly})
    review = describe_review(
        [*assess(events)], ["player"] * len(events), lambda s, _: str(s), ENGLISH
    )
    assert review["players"][0]["costliest"][0] == 9
    assert "; the better turn " in review["turns"][8]["reason"]


def test_the_advisers_own_turns_are_weighed_as_it_planned_them():
    for turn in reviewed("hard", "hard")[1]:
        planner = Planner.of(
            focused(sketch(view(turn.before, turn.seat))), HARD, Effort(2, 2, 3), Random(0)
        )
        for planned in planner.whole_turns():
            given = planner.given(planned.zoning, planned.builds, planned.roofs)
            assert given.value == pytest.approx(planned.value)


def test_the_best_turn_does_not_depend_on_what_its_player_could_not_see():
    turn = aimless(2)[1][4]
    other = turn.before.copy()
    rival = other.hands[1 - turn.seat]
    rival.tiles, other.bag[:2] = tuple(other.bag[:2]), rival.tiles
    rival.contracts, other.seed = tuple(other.deck[:2]), "another"
    other.deck.reverse()
    assert loss_of(other, turn.at_its_end) == loss_of(turn.before, turn.at_its_end) > 0


def steered(choice):
    """A game of bots, in which `choice(seen, order)` may put another order for a bot's, or none."""
    events = opening(2, "steered", RULES)
    state = fold(events)
    while (seat := state.table.to_move) is not None:
        order = choice(view(state, seat), finish_turn(state, "normal", "")[0])
        outcome = play(state, seat, order if isinstance(order, list) else [order])
        events, state = [*events, *outcome.events], outcome.state
    return events, state


def test_what_was_undone_is_not_reviewed():
    def wavering(seen, order):
        return [legal(seen)[-1], Undo(), order] if seen.table.phase == "zoning" else order

    plain, undone = ([*played_turns(steered(it)[0])] for it in (lambda _, order: order, wavering))
    assert [it.orders for it in undone] == [it.orders for it in plain]


def test_a_contract_left_unclaimed_costs_its_points_once_in_the_last_turn():
    def roofing(seen):
        return next((it for it in legal(seen) if isinstance(it, Roof)), End())

    events, end = steered(lambda seen, order: roofing(seen) if isinstance(order, Claim) else order)
    last = [*assess(events)][-1]
    met = claimable(view(end, last["seat"]))
    assert last["loss"] >= sum(RULES.contracts[it].points for it in met) > 0
    assert "unclaimed" in str(from_data(last["reason"]))


def test_the_worse_card_of_a_draw_is_a_loss_and_no_bad_luck():
    def contrary(seen, order):
        others = [it for it in seen.hand.offer if it != choose(seen)]
        return Keep((others[0],)) if others else order

    kept_badly, kept_well = ([*assess(steered(it)[0])] for it in (contrary, lambda _, order: order))
    assert any("was the better card" in str(from_data(it["reason"])) for it in kept_badly)
    assert kept_badly[0]["draws"][:2] == kept_well[0]["draws"][:2]


def test_the_luck_of_all_possible_draws_sums_to_nothing():
    worth, pool = {"a": 1.0, "b": 4.0, "c": 9.5}, "aaabbc"
    lucks = {offer: luck.of_draw(worth, offer, pool) for offer in combinations(pool, 2)}
    assert fmean(lucks[offer] for offer in combinations(pool, 2)) == pytest.approx(0)
    assert lucks["a", "a"] < 0 < lucks["b", "c"] == lucks["a", "c"]


def test_each_draw_comes_from_its_pool_and_each_seat_has_one_deal():
    _, turns, findings = aimless(4)
    for draw in (draw for turn in turns for draw in turn.draws):
        assert Counter(draw.offer) <= Counter(draw.pool)
    dealt = [it["seat"] for it in findings for draw in it["draws"] if draw["of"] == "deal"]
    assert sorted(dealt) == [0, 1, 2, 3]


def test_contracts_that_were_put_back_bring_no_luck():
    """Their order is no chance. Measured against the whole deck, they would average above zero."""
    draws = [draw for it in reviewed("hard", "hard")[2] for draw in it["draws"]]
    lucks = [draw["luck"] for draw in draws if draw["of"] in ("contracts", "returned")]
    assert lucks[0]
    assert set(lucks[len(RULES.contracts) // 2 :]) == {0}


def test_half_a_turn_is_not_weighed():
    start = new_game(2, "half", RULES)
    seat = start.table.to_move
    zoning = legal(view(start, seat))[0]
    assert loss_of(start, rehearse(start, seat, [zoning]).state) is None
    assert loss_of(start, rehearse(start, seat, [zoning, *parse("take 3")]).state) > 0


def test_the_largest_game_is_no_more_work_than_a_standard_one():
    def whole_game(state, seat):
        """As if each turn were like this one."""
        seen = view(state, seat)
        after = rehearse(state, seat, [legal(seen)[0]]).state.table.city
        return state.table.rules.turns * calls(
            weigh, seen, after, depth_for(state.table), Random(0)
        )

    usual = [*played_turns(played_out(["normal"] * 2, "work")[0])][40]
    largest = late_in_the_largest_game(LINE)
    assert whole_game(largest, YOU) < 2 * whole_game(usual.before, usual.seat)


def test_a_view_comes_back_whole_from_json():
    for turn in aimless(4)[1]:
        for state in turn.at_its_end, *(draw.state for draw in turn.draws):
            seen = view(state, turn.seat)
            data = json.loads(json.dumps(view_to_data(seen)))
            data["table"]["of_a_newer_server"] = 1
            back = view_from_data(data)
            assert rules_to_data(back.table.rules) == rules_to_data(RULES)
            back.table.rules = RULES  # A rule set equals only itself.
            assert back == seen
