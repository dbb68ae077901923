import doctest
import json

import expacity_engine
from expacity_engine import view
from expacity_engine.deal import create
from expacity_engine.documents import describe, describe_cards
from expacity_engine.folding import fold
from expacity_engine.rulebook import standard_rules
from tests.support.cities import NAMES, RIVAL, YOU, after, city

CARDS = standard_rules().contracts
TWO = {seat: NAMES[seat] for seat in (YOU, RIVAL)}


def shown(state, seat=YOU):
    return json.loads(json.dumps(describe(view(state, seat), TWO)))


def test_the_packages_example_runs():
    result = doctest.testmod(expacity_engine)
    assert (result.failed, result.attempted > 0) == (0, True)


def test_a_position_names_people_and_places():
    doc = shown(after(city("hall r1^", phase="zoning", order=(1, 0)), "zone C N1; build N1"))
    assert doc["tiles"] == [
        {"at": "0", "tile": "city-hall", "owner": None, "floors": 0, "roofed": False},
        {"at": "E1", "tile": "residential", "owner": "bob", "floors": 1, "roofed": True},
        {"at": "N1", "tile": "commercial", "owner": "ann", "floors": 1, "roofed": False},
    ]
    assert sorted(doc["free"]) == ["E2", "N1E1", "N1W1", "N2", "S1", "S1E1", "W1"]
    assert (doc["to_move"], doc["phase"], doc["actions_left"]) == ("ann", "construction", 2)
    assert [(p["name"], p["supply"], p["tiles"], p["last"]) for p in doc["players"]] == [
        ("bob", 6, 2, []),
        ("ann", 5, 1, ["N1"]),
    ]
    assert (doc["you"]["hand"], doc["you"]["can_undo"]) == (["residential"], True)


def test_you_see_how_near_each_contract_is():
    mine = shown(city("hall R1^ C4^", contracts=["mayors-house", "portfolio"]))["you"]
    assert [(c["id"], c["claimable"], c["have"], c["need"]) for c in mine["contracts"]] == [
        ("mayors-house", True, 1, 1),
        ("portfolio", False, 2, 4),
    ]


def test_you_see_what_each_roof_would_score_and_how_high_you_may_build():
    mine = shown(city("C2 hall R2 park R1^"))["you"]
    now = ("at", "points", "text", "ready")
    assert [{field: roof[field] for field in now} for roof in mine["roofs"]] == [
        {"at": "W1", "points": 2, "text": "1 × 2 floors = 2", "ready": False},
        {"at": "E1", "points": 4, "text": "(1 + 1 park) × 2 floors = 4", "ready": True},
    ]
    assert mine["caps"] == {"residential": 2, "commercial": 4}


def test_an_offer_of_contracts_is_spelt_out_to_its_seat_alone():
    state = after(city("hall R1", deck=["magnate", "terrace"]), "roof E1")
    mine, theirs = shown(state)["you"], shown(state, RIVAL)
    assert mine["offer"] == [card["id"] for card in mine["offered"]] == ["magnate", "terrace"]
    assert "'keep 2' (terrace)" in mine["next"]
    assert "terrace" not in str(theirs)
    assert (theirs["you"]["next"], shown(state, None)["you"]) == (None, None)


def test_the_final_score_is_broken_down():
    state = city("hall R2", turn=60, bag=[], deck=["mayors-house"], goals=("most-floors",))
    doc = shown(after(state, "roof E1; claim all; end"))
    points = {"buildings": 2, "contracts": CARDS["mayors-house"].points, "goals": 12}
    assert (doc["players"][0]["points"], doc["players"][0]["score"]) == (
        points,
        sum(points.values()),
    )
    assert doc["goals"][0]["counts"] == {"ann": 2, "bob": 0}
    assert (doc["status"], doc["winners"], doc["free"]) == ("finished", ["ann"], [])


def test_a_game_that_waits_for_its_players_can_be_shown():
    doc = shown(fold([create(standard_rules(), 2, "seed")]))
    assert (doc["status"], doc["version"], doc["to_move"]) == ("waiting", 1, None)
    assert ([p["name"] for p in doc["players"]], doc["you"]["hand"]) == (["ann", "bob"], [])


def test_the_cards_are_described_in_words():
    cards = describe_cards(standard_rules())
    assert [len(cards[part]) for part in ("modifiers", "goals", "contracts")] == [9, 6, 50]
    assert {
        "id": "most-commercial",
        "name": "most-commercial",
        "points": 12,
        "text": "your roofed offices",
    } in cards["goals"]
    assert len({card["text"] for card in cards["contracts"]}) == 50
