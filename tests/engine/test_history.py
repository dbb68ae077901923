import pytest

from expacity_engine import events as ev
from expacity_engine.deal import create
from expacity_engine.history import history
from expacity_engine.log import TYPES, chain
from expacity_engine.rulebook import standard_rules
from tests.support.cities import NAMES, RIVAL, YOU
from tests.support.random_games import TIME

ROOF = "ann roofed N1 for (1 + 2 school - 1 empty lot) × 3 floors = 6"
TOLD = [  # The event, its sentence for ann, and for everyone else if that differs.
    (create(standard_rules(), 2, "SECRET"), "The game was created for 2 players"),
    (ev.Joined(YOU, "SECRET"), "ann joined"),
    (ev.Left(YOU), "ann left"),
    (
        ev.Started([1, 0], ["a", "b"], [["bar"], ["SECRET"]], ["SECRET"]),
        "The game began with bob to move; the goals are a and b",
    ),
    (ev.Zoned(YOU, "park", "N1", 3), "ann zoned park at N1"),
    (ev.Zoned(YOU, "park", "N1", 0), "ann zoned park at N1, and could take no action"),
    (ev.Took(YOU, 1, 2), "ann took 1 block"),
    (ev.Built(YOU, "N1", 2, 2), "ann built floor 2 at N1"),
    (
        ev.Roofed(YOU, "N1", 3, [("school", 2), ("empty lot", -1)], 6, ["SECRET", "b"]),
        f"{ROOF}, and drew SECRET and b",
        ROOF,
    ),
    (ev.KeptContract(YOU, "SECRET", ["SECRET", "b"]), "ann kept SECRET", "ann kept a contract"),
    (ev.Claimed(YOU, {"a": 1, "b": 2}), "ann claimed a for 1 and b for 2"),
    (ev.Ended(YOU, ["SECRET"]), "ann ended the turn and drew SECRET", "ann ended the turn"),
    (ev.KeptTile(YOU, "SECRET"), "ann kept SECRET", "ann kept a tile"),
    (ev.Undone(YOU), "ann took back the last order"),
    (ev.Resigned(YOU), "ann resigned"),
    (ev.Resumed(YOU), "ann took up the seat that had resigned"),
    (
        ev.Finished([{"goal": "a", "seat": 1, "points": 12}], [0, 1]),
        "The game ended; bob got 12 for a; ann and bob won",
    ),
    (ev.Finished([], []), "The game ended; nobody won"),
    (ev.Cancelled("by agreement"), "The game was cancelled: by agreement"),
]


def seen(event, seat, by="player"):
    (told,) = history(chain("seed", "", 6, TIME, by, [event]), seat, lambda seat, seq: NAMES[seat])
    return told


def test_every_type_of_event_is_told_here():
    assert {seen(row[0], None)["type"] for row in TOLD} == set(TYPES)


@pytest.mark.parametrize("row", TOLD, ids=lambda row: type(row[0]).__name__)
def test_an_event_is_told_in_plain_words_with_no_secret_for_others(row):
    event, *sentences = row
    assert seen(event, YOU)["text"] == sentences[0]
    for other in (RIVAL, None):
        assert seen(event, other)["text"] == sentences[-1]
        assert "SECRET" not in str(seen(event, other))


def test_a_seat_sees_its_own_hand_in_the_deal_but_neither_deck_nor_seed():
    deal = ev.Started([1, 0], [], [["SECRET"], ["park"]], ["SECRET"])
    assert seen(deal, YOU)["hand"] == ["park"]
    assert "SECRET" not in str([seen(deal, YOU), seen(TOLD[0][0], YOU)])


def test_an_entry_says_when_and_by_whom_it_was_played():
    told = seen(ev.Took(YOU, 2, 1), RIVAL, "plan")
    assert (told["seq"], told["time"], told["by"]) == (7, TIME, "plan")
    assert told["text"] == "ann took 2 blocks (planned)"
