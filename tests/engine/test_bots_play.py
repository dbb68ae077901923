"""Good play in small drawn cities, and a bot's own sketch held against the real rules."""

from random import Random

import pytest

from expacity_engine import Build, Roof, Zone, new_game, play, view
from expacity_engine.bots import choose, finish_turn, hints
from expacity_engine.bots.judge import Judge
from expacity_engine.bots.planner import Effort, Planner
from expacity_engine.bots.sketch import KINDS, sketch
from expacity_engine.bots.weights import HARD
from expacity_engine.cards import LOTS
from expacity_engine.city import buildings
from expacity_engine.contracts import holds
from expacity_engine.limits import height_cap
from expacity_engine.places import neighbours
from tests.support.cities import YOU, after, city, you

GOOD_LEVELS = pytest.mark.parametrize("level", ["normal", "hard"])


def turn(drawing, level, **options):
    """A bot's orders from the start of a turn in this city, and the state that they lead to."""
    state = city(drawing, **{"phase": "zoning", "turn": 21, "goals": (), **options})
    orders = finish_turn(state, level, "seed")
    return orders, play(state, YOU, orders).state


def zoning(orders):
    return next(order for order in orders if isinstance(order, Zone))


@GOOD_LEVELS
def test_a_bonus_goes_next_to_its_own_office(level):
    orders, _ = turn("C3 hall c3", level, hand=["mall"])
    assert zoning(orders).at in neighbours("W1")


def test_hard_spoils_a_rivals_office():
    orders, _ = turn("hall park c4", "hard", hand=["church"])
    assert zoning(orders).at in neighbours("E2")


@GOOD_LEVELS
def test_a_bot_takes_the_best_place_at_once(level):
    orders, _ = turn("mall . bank / hall park R1^", level, hand=["commercial"])
    assert orders[0] == Zone("commercial", "N1E1")
    assert Build("N1E1") in orders


@GOOD_LEVELS
def test_a_bot_climbs_the_height_ladder_before_it_roofs(level):
    orders, _ = turn("C4^ hall C3 mall / . . bank", level, hand=["park"])
    assert Build("E1") in orders
    assert Roof("E1") not in orders


@GOOD_LEVELS
def test_a_bot_steers_toward_its_contract(level):
    _, state = turn("bar hall park", level, hand=["residential"], contracts=["last-orders"])
    assert "last-orders" in you(state).claimed


@GOOD_LEVELS
def test_in_its_last_turn_a_bot_roofs_what_pays_and_leaves_what_would_cost(level):
    drawing = "R1 park hall bar R3 stadium / . . . . bar"
    orders, _ = turn(drawing, level, hand=["mall"], turn=60, bag=[])
    assert [order for order in orders if isinstance(order, Roof)] == [Roof("W2")]


@GOOD_LEVELS
def test_in_its_last_turn_a_bot_pays_for_a_goal(level):
    drawing = "hall bar R3 stadium / . . bar"
    _, state = turn(drawing, level, hand=["mall"], turn=60, bag=[], goals=("tallest-building",))
    assert state.table.city["E2"].roofed


def test_keep_best_prefers_a_card_that_is_met_to_a_dearer_one_out_of_reach():
    state = after(city("hall R1 park", deck=["business-park", "park-view"], turn=57), "roof E1")
    assert choose(view(state, YOU)) == "park-view"


def test_keep_best_prefers_the_tile_that_helps_its_office():
    state = after(city("hall C3", hand=["residential"], bag=["church", "mall"], turn=9), "end")
    assert choose(view(state, YOU)) == "mall"


def test_a_hint_tells_its_points_and_its_reason():
    state = city("hall C4 mall", phase="zoning", hand=["bank"], contracts=["shop-front"], turn=60)
    best = hints(view(state, YOU))[0]
    assert best.points == (1 + 2 + 2) * 4 + state.table.rules.contracts["shop-front"].points
    assert str(best.reason) == "roofs E1 for 20, claims shop-front and adds 2 a floor to E1"


@pytest.mark.parametrize(("seats", "cap"), [(2, "own"), (3, "city")])
def test_the_sketch_agrees_with_the_rules_on_caps_and_contracts(seats, cap):
    state, met = new_game(seats, "deal", height_cap=cap), set()
    while (seat := state.table.to_move) is not None:
        table, drawn = state.table, sketch(view(state, seat))
        judge, own = Judge(drawn, drawn.mover, HARD), drawn.estates[drawn.mover]
        assert [judge.cap(own, k) for k in KINDS] == [height_cap(table, seat, t) for t in LOTS]
        for card in table.rules.contracts.values():
            is_met = holds(table.rules, table.city, buildings(table.city, seat), card)
            assert (judge.odds.of_contract(drawn.land, own, card.id) == 1) == is_met, card
            met |= {card.id} if is_met else set()
        state = play(state, seat, finish_turn(state, "normal", "seed")).state
    assert len(met) > 30


@pytest.mark.parametrize("way", range(4))
def test_a_sketch_has_room_for_a_whole_round_of_tiles_in_any_direction(way):
    drawn = sketch(view(city("hall", seats=4), YOU))
    land, cell = drawn.land, drawn.land.grid.cell("0")
    for _ in range(5):
        cell = land.grid.neighbours(cell)[way]
        land = land.zoned("park", cell)
    assert land.free.bit_count() == 2 * 6 + 2
    assert min(land.bonus[0]) >= 0


@pytest.mark.parametrize("seats", [2, 4])
def test_what_a_judge_keeps_from_other_turns_changes_no_estimate(seats):
    state, judged = new_game(seats, "deal"), 0
    while (seat := state.table.to_move) is not None:
        drawn = sketch(view(state, seat))
        for each in Planner.of(drawn, HARD, Effort(3, 2, 4), Random(1)).whole_turns():
            assert each.value == Judge(drawn, drawn.mover, HARD).value(each.land, each.own)
            judged += 1
        state = play(state, seat, finish_turn(state, "normal", "seed")).state
    assert judged > 1000
