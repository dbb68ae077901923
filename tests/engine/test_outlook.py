"""What anyone at the table could work out, and what a preview tells."""

from collections import Counter

import pytest

from expacity_engine import parse, view
from expacity_engine.documents import describe
from expacity_engine.effects import effects
from expacity_engine.message import rehearse
from expacity_engine.wording import outlook
from tests.support.cities import NAMES, RIVAL, YOU, after, city
from tests.support.random_games import random_game

TWO_ROOFS = "hall R1 park C4"


def seen(state, seat=YOU):
    return describe(view(state, seat), NAMES)


def previewed(state, orders, **options):
    return rehearse(state, YOU, parse(orders), **options)


def sentences(state, orders):
    changed = effects(view(state, YOU), view(previewed(state, orders).state, YOU), NAMES)
    return [str(each) for each in outlook.changes(changed)]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_figures_agree_with_the_secrets_and_with_what_follows(seats):
    _, moves = random_game(seats, f"outlook {seats}")
    for at, move in enumerate(moves):
        state = move.before
        rivals = [hand for seat, hand in enumerate(state.hands) if seat != YOU]
        drawn = [t for hand in rivals for t in hand.offer if state.table.phase == "planning"]
        hidden = Counter([*state.bag, *drawn, *(t for hand in rivals for t in hand.tiles)])
        later = {m.before.table.turn for m in moves[at:] if m.before.table.to_move == YOU}
        you = seen(state)["you"]
        assert (you["unseen"], you["turns_left"]) == (hidden, len(later))
    last, over = seen(moves[-1].before)["players"], seen(moves[-1].after)["players"]
    assert [p["projected"] for p in last] == [p["score"] for p in over]
    assert [p["projected"] for p in over] == [p["score"] for p in over]


def test_everyone_sees_a_rivals_roofs_and_limits():
    state = city("hall r1^ r1 park c2")
    rival = seen(state, None)["players"][RIVAL]
    assert rival["caps"] == {"residential": 2, "commercial": 4}
    assert [(r["at"], r["points"], r["full_floors"], r["full_points"]) for r in rival["roofs"]] == [
        ("E2", 2, 2, 4),
        ("E4", 4, 4, 8),
    ]
    assert rival["roofs"] == seen(state, RIVAL)["you"]["roofs"]


@pytest.mark.parametrize(
    ("turn", "phase", "floors"),
    [
        (55, "construction", 4),
        (57, "construction", 3),
        (57, "completion", 2),
        (59, "completion", 1),
    ],
)
def test_full_height_is_what_the_turns_that_are_left_allow(turn, phase, floors):
    assert seen(city("hall C1", turn=turn, phase=phase))["you"]["roofs"][0]["full_floors"] == floors


def test_the_last_turn_is_called_that_with_what_would_be_left():
    state = city("hall R1 park C2", turn=59, contracts=["boom-town"])
    assert str(outlook.last_turn(seen(state))) == (
        "This is your last turn. Still unscored:"
        " E1 (2 points), E3 (too low) and boom-town (not met)"
    )
    assert outlook.forgone(seen(state))
    assert not outlook.forgone(seen(after(state, "roof E1; keep 1; claim all")))
    assert (
        str(outlook.last_turn(seen(city(turn=60, order=(RIVAL, YOU)))))
        == "This is the last turn of the game"
    )
    assert outlook.last_turn(seen(city(turn=57))) is None


def test_a_preview_says_whose_roofs_a_tile_changes_and_which_contracts():
    state = city("hall R2 . c3", phase="zoning", hand=["church"], contracts=["congregation"])
    assert sentences(state, "zone church E2") == [
        "For ann, E1 gets +2 a floor: 2 floors score 6, not 2",
        "For bob, E3 gets −1 a floor: 3 floors score 0, not 3",
        "The contract congregation comes nearer: 1 of 2",
    ]


def test_a_whole_turn_totals_two_roofs_and_their_claims_and_draws_nothing():
    state = city(TWO_ROOFS, contracts=["park-view", "lunch-break"])
    turn = "roof E1; keep best; roof E3; keep 2; claim all; end; keep best"
    outcome = previewed(state, turn)
    cards = state.table.rules.contracts
    claims = cards["park-view"].points + cards["lunch-break"].points
    found = effects(view(state, YOU), view(outcome.state, YOU), NAMES)
    assert (found["from_roofs"], found["from_contracts"], outcome.applied) == (10, claims, 7)
    assert (outcome.state.deck, outcome.state.bag) == (state.deck, state.bag)

    other = city(TWO_ROOFS, contracts=["park-view", "lunch-break"], deck=state.deck[::-1])
    assert previewed(other, turn).events == outcome.events


@pytest.mark.parametrize("orders", ["roof E1; roof E1", "end; roof E1", "roof E1; undo"])
def test_a_whole_turn_that_could_not_be_played_is_refused_whole(orders):
    state = city(TWO_ROOFS)
    outcome = previewed(state, orders)
    assert outcome.error
    assert (outcome.applied, outcome.events, outcome.state) == (0, [], state)


def test_a_draw_that_waits_already_is_answered():
    state = after(city(TWO_ROOFS, deck=["cottages", "lunch-break", "quarter"]), "roof E1")
    outcome = previewed(state, "keep 2; roof E3; keep 1; claim all")
    assert outcome.state.table.players[YOU].claimed == ("lunch-break",)
    assert previewed(state, "roof E3").error
    assert not previewed(state, "roof E3", autokeep=True).error
