"""The wording that the shell, mail and pages share."""

import subprocess
import sys
from typing import get_args, get_type_hints

import pytest

from expacity_engine import events as ev
from expacity_engine import view
from expacity_engine.documents import describe
from expacity_engine.history import history
from expacity_engine.log import TYPES, chain
from expacity_engine.told import EventType, ToldEvent
from expacity_engine.wording import cards, full_stop, position, turns
from tests.support.cities import NAMES, RIVAL, YOU, city
from tests.support.pseudo import PSEUDO, english_in
from tests.support.random_games import TIME, entries, random_game


def seen(seat=YOU, **fields):
    state = city("hall R1^ C2 / . r1^ church", contracts=["cottages", "mayors-house"], turn=3)
    seats = [{"name": NAMES[n], "away": False, "wants_cancel": False} for n in (YOU, RIVAL)]
    return describe(view(state, seat), NAMES) | {"seats": seats} | fields


def told(*events, by="player", name_at=lambda seat, seq: NAMES[seat]):
    return history(chain("seed", "", 0, TIME, by, events), YOU, name_at)


def reads(phrase, english):
    """Whether this is its English, and another language is left with only names and ids."""
    known = [*NAMES.values(), "church park cottages residential"]
    assert english_in(PSEUDO.say(phrase), known) == []
    return str(phrase) == english


@pytest.mark.parametrize(
    ("game", "english"),
    [
        (seen(), "Your turn"),
        (seen(RIVAL), "It is ann's turn"),
        (seen(None), "It is ann's turn"),
        (seen(status="waiting"), "The game starts when all have joined"),
        (seen(status="cancelled"), "The game was cancelled"),
        (seen(status="finished", winners=["ann", "bob"]), "The game is over, and ann and bob won"),
        (seen(status="finished"), "The game is over, and nobody won"),
    ],
)
def test_where_a_game_stands(game, english):
    assert reads(position.standing(game), english)


def test_the_turn_of_a_seat_that_resigned_is_not_yours():
    game = seen()
    game["players"][YOU]["resigned"] = True
    assert not position.is_your_turn(game)


def test_the_stage_is_the_turn_or_else_the_status():
    assert reads(position.stage(seen()), "turn 3 of 60")
    assert reads(position.stage(seen(status="finished")), "finished")


def test_a_name_that_opens_a_sentence_keeps_its_case():
    assert reads(full_stop(position.result(seen(status="finished", winners=["ann"]))), "ann won.")
    assert reads(position.result(seen(status="finished")), "Nobody won")


def test_a_name_says_first_who_resigned_then_who_is_away_then_who_you_are():
    game = seen()
    ann, bob = game["players"]
    assert reads(position.player_name(game, bob), "bob")
    assert reads(position.player_name(game, ann), "ann (you)")
    game["seats"][YOU]["away"] = True
    assert reads(position.player_name(game, ann), "ann (away)")
    assert reads(position.player_name(game, ann | {"resigned": True}), "ann (resigned)")


def test_who_asked_to_cancel():
    game = seen()
    assert position.cancel_requests(game) is None
    game["seats"][RIVAL]["wants_cancel"] = True
    assert reads(position.cancel_requests(game), "bob asked to cancel")


def test_a_winner_ranks_above_a_higher_score_that_resigned():
    game = seen(winners=["bob"])
    game["players"][YOU]["score"] = 9
    assert [player["name"] for player in position.ranked(game)] == ["bob", "ann"]


def test_what_a_player_holds():
    you = seen()["you"]
    assert reads(position.height_limits(you), "Your homes may rise to 2 floors, offices to 4")
    assert [str(cards.contract_with_progress(card)) for card in you["contracts"]] == [
        "complete 2 homes of height 1 (1 of 2)",
        "complete a home next to City Hall (ready)",
    ]
    assert [str(cards.roof_worth(roof)) for roof in you["roofs"]] == [
        "(1 - 1 church) × 2 floors = 0 (too low for a roof yet)"
    ]


def test_a_tile_and_what_it_adds():
    adds = seen()["modifiers"]["church"]
    assert reads(cards.tile_in_brief("church", adds), "church (+2/-1)")
    assert reads(cards.tile_in_brief("residential", None), "residential (R)")
    assert reads(cards.tile_use("commercial", None), "a lot for offices")
    assert reads(cards.tile_in_full("city-hall", None), "City Hall")
    assert reads(
        cards.tile_in_full("church", adds),
        "church (next to it, homes get +2 a floor and offices −1)",
    )


def test_a_turn_is_one_sentence_that_names_its_player_once():
    (turn,) = turns.by_turn(told(ev.Zoned(YOU, "park", "N1", 3), ev.Took(YOU, 3, 0), by="plan"))
    deeds = "zoned park at N1 (planned); took 3 blocks (planned)."
    assert reads(turns.turn_sentence(turn), f"ann {deeds}")
    assert str(turns.turn_sentence(turn, "<b>ann</b>")) == f"<b>ann</b> {deeds}"


def test_an_order_that_was_undone_after_a_rival_resigned_is_left_out_of_the_brief():
    moves = ev.Zoned(RIVAL, "residential", "N1", 3), ev.Built(RIVAL, "N1", 1, 2)
    undos = ev.Undone(RIVAL), ev.Undone(RIVAL)
    played = [*moves, ev.Took(RIVAL, 2, 0), ev.Resigned(YOU), *undos]
    log = chain("seed", "", 0, TIME, "player", played)
    events = history(log, YOU, lambda seat, seq: NAMES[seat], withheld={2, 3})
    assert str(turns.turn_in_brief(turns.by_turn(events)[0])) == "bob: R N1"


def test_a_seat_that_changes_hands_is_told_under_who_played():
    events = told(
        ev.Joined(RIVAL, ""),
        ev.Took(RIVAL, 1, 2),
        ev.Took(RIVAL, 2, 0),
        ev.Finished([], [RIVAL]),
        name_at=lambda seat, seq: "bob" if seq < 3 else "deleted player",
    )
    assert [str(turns.turn_sentence(turn)) for turn in turns.by_turn(events)] == [
        "bob took 1 block.",
        "deleted player took 2 blocks.",
        "The game ended; deleted player won.",
    ]


def test_news_leaves_out_the_set_up_and_the_routine_of_rivals():
    events = told(ev.Joined(YOU, ""), ev.Took(RIVAL, 1, 2), ev.Ended(RIVAL, []), ev.Ended(YOU, []))
    assert [e["text"] for e in turns.news(events, YOU)] == [
        "bob took 1 block",
        "ann ended the turn",
    ]


@pytest.mark.parametrize("reason", get_args(ev.CancelReason))
def test_each_reason_for_cancelling_has_a_phrase(reason):
    (event,) = told(ev.Cancelled(reason))
    assert event["reason"] == reason
    assert reads(turns.event_sentence(event, NAMES.get), f"The game was cancelled: {reason}")


def test_the_type_of_a_told_event_has_just_the_fields_that_can_be_told():
    events, _ = random_game(2, "a")
    log = entries([*events, ev.Cancelled(ev.AGREED)])
    fields = {field for event in history(log, YOU, lambda seat, seq: "ann") for field in event}
    assert fields == get_type_hints(ToldEvent).keys()
    assert set(get_args(EventType)) == TYPES.keys()


def test_the_wording_loads_no_rules():
    code = "import sys, expacity_engine.wording.turns, expacity_engine.told; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {f"expacity_engine.{name}" for name in ("events", "state", "rulebook")} & {*loaded}
