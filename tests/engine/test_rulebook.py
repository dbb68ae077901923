import re
import tracemalloc
from pathlib import Path

import pytest

from expacity_engine import BadRules, new_game, read_rules, view
from expacity_engine.documents import describe
from expacity_engine.rulebook import (
    MAX_TOML,
    choose_rules,
    rules_from_data,
    rules_to_data,
    shipped_toml,
    standard_rules,
)
from tests.support.cities import NAMES, after, city, refusal, worded, you
from tests.support.random_games import SMALL_SET, random_moves

KEYS = """
pieces hand goals contracts points tiles name needs exactly key value
tallest homes offices floors district
"""
BARE = "pieces = { goals = 0 }\n"


def pieces(text):
    return f"pieces = {{ goals = 0, {text} }}"


def contract(needs, key="mine"):
    return f'{BARE}contracts = [{{ id = "{key}", points = 1, needs = [{needs}] }}]\n'


def modifier(key):
    return f'modifiers = [{{ id = "{key}", tiles = 2, residential = 1, commercial = 1 }}]\n'


def changed(old, new):
    assert old in SMALL_SET
    return SMALL_SET.replace(old, new, 1)


FAULTS = [
    ("name = ", "not valid TOML"),
    ("name = \u201cmine\u201d", 'type a plain " or - in place of \u201c'),
    ('name = "a"\nname = "b"\n', "line 2"),
    ('name = "a\\nb"', "the file: 'name' must be one line"),
    ("contract = []", "the file: unknown key 'contract'; did you mean 'contracts'?"),
    ("pieces = 3", "pieces: must be a table"),
    ("", "pieces: 3 goals lie face up, but the set has 0; add goals"),
    (pieces("hand = 0"), "pieces: 'hand' must be a whole number from 1 to 5"),
    (pieces("hand = true"), "pieces: 'hand' must be a whole number"),
    (pieces("residential = 101"), "come to 121 tiles; a bag holds 8 to 120"),
    (pieces("residential = 7, commercial = 0"), "come to 7 tiles"),
    ("goals = 3", "goals: must be a list of at most 20"),
    ("goals = [3]", "goals, entry 1: must be a table"),
    (changed("tiles = 3", "tiles = 1.5"), "modifiers, entry 1 (park): 'tiles' must be a whole"),
    (changed("tiles = 3, ", ""), "modifiers, entry 1 (park): 'tiles' is missing"),
    (changed('"homes"', '"huts"'), "goals, entry 2 (most-homes): 'counts' must be one of tallest"),
    (changed('"pair"', '"foothold"'), "contracts, entry 3 (foothold): this id is used twice"),
    (changed("points = 4", "pionts = 4"), "(green): unknown key 'pionts'; did you mean 'points'?"),
    (changed('o = "park"', 'o = "prak"'), "(green): 'next_to' names 'prak', which is no tile"),
    (modifier("Big Park"), "(Big Park): an id is at most 24 lower-case"),
    (modifier("\\u001b[2J"), "(?[2J): 'id' must be one line"),
    (modifier("n1"), "'n1' already means something"),
    (contract("{}", "all"), "'all' already means something"),
    (contract(""), "(mine): 'needs' must be a list of 1 to 4"),
    (contract('{ next_to = "tile", exactly = 1 }'), "(mine): 'exactly' must be true or false"),
    (contract('{ shape = "square" }'), "(mine): a square is 2 × 2"),
    (contract("{ sides = 2 }"), "(mine): 'sides' and 'exactly' count neighbours"),
    (contract('{ next_to = "rival", sides = 0 }'), "(mine): at least 0 sides is always true"),
    (contract('{ type = "home", height = 4 }'), "(mine): a home never passes 3"),
    (contract('{ type = "office", height = 3 }'), "(mine): an office needs 4 floors"),
    (contract('{ verb = "unfinished", count = 4 }'), "(mine): nobody has more than 3"),
    ("a = " + "[" * 20_000, "nested too deeply"),
    (" " * (MAX_TOML + 1), "at most 48,000 characters"),
]

ODD_SETS = {
    "no contracts, modifiers or goals": pieces("residential = 6, commercial = 6"),
    "one contract": contract("{}").replace(
        "goals = 0", "goals = 0, residential = 9, commercial = 0"
    ),
    "a hand of one": changed("hand = 2", "hand = 1"),
    "every tile dealt": pieces("residential = 10, commercial = 10, hand = 5"),
    "tiles that no number of players divides": changed("tiles = 3", "tiles = 6"),
    "no blocks": changed("supply = 2, reserve = 5", "supply = 0, reserve = 0"),
    "no lots": changed("tiles = 3", "tiles = 9").replace(
        "l = 5, commercial = 2", "l = 0, commercial = 0"
    ),
    "a contract named like a tile": changed('"green"', '"park"'),
}


@pytest.mark.parametrize(("toml", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_named_by_entry_and_cause(toml, message):
    with pytest.raises(BadRules) as caught:
        read_rules(toml)
    parser_says = str(caught.value.__context__)
    assert message in worded(caught.value, toml, parser_says, KEYS)


def test_a_key_of_thousands_of_parts_is_refused_before_it_eats_the_memory():
    tracemalloc.start()
    try:
        with pytest.raises(BadRules, match="line 2: more than 40 full stops"):
            read_rules("\n" + "a." * 3000 + "a = 1")
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("odd", ODD_SETS)
def test_an_odd_set_plays_to_the_end(odd, seats):
    rules = read_rules(ODD_SETS[odd])
    for move in random_moves(new_game(seats, odd, rules), seats):
        shown = describe(view(move.after, move.before.table.to_move), NAMES)
    assert (shown["status"], len(shown["tiles"])) == ("finished", rules.turns + 1)
    assert shown["winners"]


@pytest.mark.parametrize(("old", "new"), [("\n", "\r\n"), ("\n", "\r"), (" ", "\u00a0")])
def test_a_file_reads_the_same_from_any_editor(old, new):
    saved = "\ufeff" + shipped_toml().replace(old, new)
    assert rules_to_data(read_rules(saved)) == rules_to_data(standard_rules())


def test_a_set_survives_being_stored():
    rules = standard_rules()
    stored = rules_from_data(rules_to_data(rules))
    for part in ("name", "pieces", "modifiers", "contracts", "goals"):
        assert getattr(stored, part) == getattr(rules, part)


def test_a_house_contract_is_played_as_it_is_worded():
    rules = read_rules(
        contract('{ next_to = "church", sides = 0, exactly = true }') + modifier("church")
    )
    assert "complete a building next to exactly 0 churches" in refusal(
        city("R1^ church", rules=rules, contracts=["mine"]), "claim mine"
    )
    assert you(after(city("R1^ R", rules=rules, contracts=["mine"]), "claim mine")).score == 1


def test_the_manuals_example_is_a_valid_set():
    page = (Path(__file__).parents[2] / "docs" / "house-rules.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    assert read_rules(example).turns == 24


def test_a_set_that_is_shipped_is_chosen_by_its_name():
    assert [choose_rules(it).turns for it in (None, "standard", " Short ")] == [60, 60, 36]
    with pytest.raises(BadRules, match="name one of standard, short"):
        choose_rules("shrot")
