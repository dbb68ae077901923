"""What a bot works out on its sketch, held against the referee's figures, under random rules."""

from dataclasses import replace
from functools import cache
from random import Random
from typing import get_args

import pytest

from expacity_engine import Build, End, read_rules, view
from expacity_engine.bots.judge import Judge
from expacity_engine.bots.levels import construct, rehearsal, roofs
from expacity_engine.bots.planner import Effort, Planner
from expacity_engine.bots.races import Races
from expacity_engine.bots.sketch import sketch
from expacity_engine.bots.weights import HARD
from expacity_engine.cards import Measure, Shape
from expacity_engine.city import buildings, worth
from expacity_engine.conditions import condition
from expacity_engine.contracts import holds
from expacity_engine.goals import shares, standings
from expacity_engine.wording import cards
from tests.support.cities import YOU, city
from tests.support.random_games import random_game

GAMES = 12
SHAPES, MEASURES = get_args(Shape), get_args(Measure)
NO_DRAW = replace(HARD, draw=0, draw_early=0)
"""Leaves out of a roof's value the guess at the contract that it draws."""


def house_rules(dice):
    """Random modifiers and points, with a goal for each measure and a contract for each shape."""
    pick = dice.randint
    rows = [f"pieces = {{ residential = {pick(12, 20)}, commercial = {pick(0, 8)}, goals = 1 }}"]
    for name in "lake", "dump", "mill":
        rows += ["[[modifiers]]", f"id = '{name}'", f"tiles = {pick(1, 3)}"]
        rows += [f"residential = {pick(-9, 9)}", f"commercial = {pick(-9, 9)}"]
    for counts in MEASURES:
        rows += ["[[goals]]", f"id = 'most-{counts}'", f"counts = '{counts}'"]
        rows += [f"points = {pick(1, 30)}"]
    for shape in SHAPES:
        for verb in "control", "complete":
            count = 4 if shape == "square" else pick(2, 4)
            rows += ["[[contracts]]", f"id = '{verb}-{shape}'", f"points = {pick(1, 9)}"]
            rows += [f"needs = [{{ verb = '{verb}', shape = '{shape}', count = {count} }}]"]
    return read_rules("\n".join(rows))


@cache
def positions():
    """Each turn's start and end in games of random orders. Every fourth has the standard set."""
    found = []
    for number in range(GAMES):
        dice = Random(number)
        rules = house_rules(dice) if number % 4 else None
        _, moves = random_game(2 + number % 3, "sums", rules, dice.choice(["own", "city"]))
        for move in moves:
            if move.before.table.phase == "zoning" or isinstance(move.order, End):
                found.append(view(move.before, move.before.table.to_move))
    return found


def scattered(dice, sites, **options):
    """A city of four by four places, each drawn from these sites."""
    return city("/".join(" ".join(dice.choices(sites, k=4)) for _ in range(4)), **options)


def races(drawn, player, goal):
    """A player's view of one goal in their last turn."""
    rivals = [estate for index, estate in enumerate(drawn.estates) if index != player]
    return Races([goal], drawn.land, rivals, HARD, turns=0)


def test_a_roof_scores_what_the_referee_gives():
    scores = set()
    for seen in positions():
        table, drawn = seen.table, sketch(seen)
        for player, own in enumerate(drawn.estates):
            judge = Judge(drawn, player, NO_DRAW)
            for site in own.works:
                scores.add(due := worth(table.rules, table.city, drawn.land.grid.place(site.cell)))
                assert judge.roof(drawn.land, own, site) == due
    assert min(scores) < -10 < 10 < max(scores)


def test_a_planned_turn_scores_and_counts_what_it_would_when_played():
    dice, roofed = Random(0), 0
    starts = [each for each in positions() if each.table.phase == "zoning"][::7]
    for _ in range(10):  # Random players leave few lots empty side by side.
        sites = ["R", "R", "C", "R1^", "lake", "dump"]
        starts += [view(scattered(dice, sites, phase="zoning", rules=house_rules(dice)), YOU)]
    for seen in starts:
        drawn = sketch(seen)
        for turn in Planner.of(drawn, NO_DRAW, Effort(1, 3, 30), Random(0)).whole_turns():
            orders, state = construct(rehearsal(seen), seen.seat, turn)
            if sum(isinstance(order, Build) for order in orders) > len(turn.builds):
                continue  # An empty reserve forced a block that was not planned.
            table, places = state.table, [roof.at for roof in roofs(turn)]
            due = sum(worth(table.rules, table.city, at) for at in places)
            assert turn.own.score - drawn.estates[drawn.mover].score == due
            tops = {at: table.city[at]._replace(roofed=True) for at in places}
            table = replace(table, city=table.city | tops)
            for goal in table.rules.goals.values():
                count = races(drawn, drawn.mover, goal).standing(turn.land, turn.own, goal.counts)
                assert count == standings(table, goal)[seen.seat], goal
            roofed += len(places)
    assert roofed > 500


def test_goals_are_counted_as_the_referee_counts_them():
    highest = dict.fromkeys(MEASURES, 0)
    for seen in positions()[::2]:
        table, drawn = seen.table, sketch(seen)
        for goal in table.rules.goals.values():
            race, due = races(drawn, 0, goal), [*standings(table, goal).values()]
            assert [race.standing(drawn.land, own, goal.counts) for own in drawn.estates] == due
            highest[goal.counts] = max(highest[goal.counts], *due)
    assert min(highest.values()) > 1, highest


def test_in_a_last_turn_a_goal_is_worth_what_the_referee_would_award():
    leaders = set()
    for seen in positions()[::3]:
        table, drawn = seen.table, sketch(seen)
        for goal in table.rules.goals.values():
            due = shares(goal, standings(table, goal))
            leaders.add(len(due))
            for player, seat in enumerate(table.order):
                value = races(drawn, player, goal).value(drawn.land, drawn.estates[player], 0)
                assert value == due.get(seat, 0), goal
    assert leaders >= {0, 1, 2, 3}


def one_contract(shape):
    """A rule set whose one contract asks for four buildings in a shape, known or not."""
    rules = house_rules(Random(0))
    card = rules.contracts["complete-square"]
    card = replace(card, needs=(replace(card.needs[0], shape=shape),))
    return replace(rules, contracts={card.id: card}), card


def bot_would_claim(state, card):
    drawn = sketch(view(state, YOU))
    odds = Judge(drawn, YOU, HARD).odds
    return odds.of_contract(drawn.land, drawn.estates[YOU], card.id) == 1


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_met_when_the_referee_says_so(shape):
    (rules, card), dice, answers = one_contract(shape), Random(shape), set()
    for _ in range(100):
        sites = ["R1^"] * dice.randint(1, 6) + ["R1", "r1^", "R", "."]
        state = scattered(dice, sites, rules=rules)
        laid = state.table.city
        answers.add(is_met := holds(rules, laid, buildings(laid, YOU), card))
        assert bot_would_claim(state, card) == is_met
    assert answers == {True, False}


def test_an_unknown_shape_does_not_count_as_a_line():
    rules, card = one_contract("ring")
    with pytest.raises(AssertionError, match="ring"):
        bot_would_claim(city("hall R1^ R1^ R1^ R1^", rules=rules), card)


def test_each_shape_and_measure_has_words_of_its_own():
    assert len({str(condition(*one_contract(shape))) for shape in SHAPES}) == len(SHAPES)
    assert len({str(cards.MEASURES[counts]) for counts in MEASURES}) == len(MEASURES)
