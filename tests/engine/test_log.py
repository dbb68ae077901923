"""The stored form. The pinned values may never change: stored games depend on them."""

import json

import pytest

from expacity_engine import events as ev
from expacity_engine import evolve, log, new_game, read_rules
from expacity_engine.deal import create, opening
from expacity_engine.dice import commitment, draw
from expacity_engine.folding import fold
from expacity_engine.history import history
from expacity_engine.log import Entry, canonical, chain, decode, decode_all, encode, fingerprint
from tests.support.cities import NAMES, after, city
from tests.support.random_games import SMALL_SET, TIME

RULES = read_rules(SMALL_SET)
STORED = {
    '{"entropy":"caf\\u00e9","seat":1,"type":"joined","v":1}': ev.Joined(1, "café"),
    '{"deck":["d"],"goals":["g"],"hands":[["a"],["b"]],"order":[1,0],"type":"started","v":1}': (
        ev.Started([1, 0], ["g"], [["a"], ["b"]], ["d"])
    ),
    '{"actions":3,"at":"N1","seat":0,"tile":"park","type":"zoned","v":1}': (
        ev.Zoned(0, "park", "N1", 3)
    ),
    '{"actions":1,"blocks":2,"seat":0,"type":"took","v":1}': ev.Took(0, 2, 1),
    '{"actions":2,"at":"N1","floors":1,"seat":0,"type":"built","v":1}': ev.Built(0, "N1", 1, 2),
    '{"at":"N1","drawn":["a","b"],"floors":2,"points":4,"seat":0,"terms":[["park",1]],'
    '"type":"roofed","v":1}': ev.Roofed(0, "N1", 2, [["park", 1]], 4, ["a", "b"]),
    '{"kept":"b","offer":["a","b"],"seat":0,"type":"kept-contract","v":1}': (
        ev.KeptContract(0, "b", ["a", "b"])
    ),
    '{"contracts":{"a":1,"b":2},"seat":0,"type":"claimed","v":1}': ev.Claimed(0, {"b": 2, "a": 1}),
    '{"drawn":["a"],"seat":0,"type":"ended","v":1}': ev.Ended(0, ["a"]),
    '{"kept":"a","seat":0,"type":"kept-tile","v":1}': ev.KeptTile(0, "a"),
    '{"seat":0,"type":"undone","v":1}': ev.Undone(0),
    '{"seat":0,"type":"resigned","v":1}': ev.Resigned(0),
    '{"awards":[{"goal":"g","points":6,"seat":0}],"type":"finished","v":1,"winners":[0]}': (
        ev.Finished([{"seat": 0, "goal": "g", "points": 6}], [0])
    ),
    '{"reason":"expired","type":"cancelled","v":1}': ev.Cancelled("expired"),
}


@pytest.mark.parametrize("body", STORED)
def test_each_event_has_one_stored_text(body):
    assert canonical(encode(STORED[body])) == body
    assert decode_all([body]) == [STORED[body]]


def test_the_first_event_pins_the_cards_the_logic_and_the_seed():
    data = json.loads(canonical(encode(create(RULES, 3, "example", "city"))))
    cards = data.pop("rules")
    assert data == {
        "type": "created",
        "v": 1,
        "logic": 1,
        "height_cap": "city",
        "seats": 3,
        "seed": "example",
        "commitment": "50d858e0985ecc7f60418aaf0cc5ab587f42c2570a884095a9e8ccacd0f6545c",
    }
    assert cards["contracts"][3] == {"id": "green", "points": 4, "needs": [{"next_to": "park"}]}


def test_draws_match_values_worked_out_with_openssl():
    rolls = (
        0x961E148836660B970485EA9C84D39AE8EC75EF4F0E28018FF6ED9F39D6633C98,
        0x880C0E6C5160C2CAB8DC44AA25D23A5622E9E6DF901642D929DD08315F0FAC20,
    )
    state = fold([create(RULES, 2, "example"), ev.Joined(0, ""), ev.Joined(1, "café")])
    pool = [f"{number:04}" for number in range(1009)]
    drawn = draw(state, "turn 1", reversed(pool), 2)
    assert drawn == [pool.pop(roll % len(pool)) for roll in rolls]


def test_links_match_values_worked_out_with_openssl():
    first, second = chain("example", "", 0, TIME, "player", [ev.Undone(0), ev.Joined(1, "café")])
    assert first.link == "39a935ea8319e8a68ce584403de1a97d"
    assert fingerprint(second.seq, second.link) == "2-c7b4d5598c8c58e4d90b"
    assert chain("example", first.link, 1, TIME, "player", [ev.Joined(1, "café")]) == [second]


def test_a_seed_always_deals_the_same():
    assert opening(2, "example", RULES)[-1] == ev.Started(
        order=[0, 1],
        goals=["most-homes"],
        hands=[["residential", "commercial"], ["residential", "residential"]],
        deck=["green", "pair", "foothold", "first-home"],
    )


def test_a_players_entropy_changes_the_draws():
    lobby = fold([create(RULES, 2, "example")])
    one, other = (evolve(lobby, ev.Joined(0, text)) for text in "ab")
    assert draw(one, "deck", "abcdefgh", 8) != draw(other, "deck", "abcdefgh", 8)


def test_no_choice_of_orders_rolls_the_dice_again():
    turns = ("zone R N1; take 3; end", "zone R S1; undo; zone C W1; build W1; take; take; end")
    one, other = (after(city(phase="zoning"), turn).hands[0].offer for turn in turns)
    assert one == other


def test_a_seed_so_long_that_its_commitment_would_be_the_key_is_refused():
    assert new_game(2, "x" * 64).table.commitment == commitment("x" * 64)
    with pytest.raises(ValueError, match="at most 64 bytes"):
        new_game(2, "x" * 63 + "é")


def test_an_old_event_is_upcast_step_by_step_for_folding_and_for_the_history(monkeypatch):
    monkeypatch.setitem(log.TYPES, "took", (ev.Took, 3))
    monkeypatch.setitem(log.UPCASTERS, ("took", 1), lambda old: {**old, "blocks": 2})
    monkeypatch.setitem(
        log.UPCASTERS, ("took", 2), lambda old: {**old, "actions": 3 - old["blocks"]}
    )
    body = '{"seat":0,"type":"took","v":1}'
    assert decode_all([body]) == [ev.Took(0, 2, 1)]
    (told,) = history([Entry(5, TIME, "player", body, "")], 1, lambda seat, seq: NAMES[seat])
    assert told["text"] == "ann took 2 blocks"


@pytest.mark.parametrize("data", [{"type": "undone", "v": 2, "seat": 0}, {"type": "flew", "v": 1}])
def test_an_event_from_a_later_release_says_so(data):
    with pytest.raises(ValueError, match="needs a newer release"):
        decode(data)
