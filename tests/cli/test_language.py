"""With client and server in the pseudo-language, the shell shows no English of its own."""

import ast
import re
from contextlib import closing
from pathlib import Path

import pytest

import expacity_cli
from expacity_cli import speech
from expacity_engine.rulebook import standard_rules
from tests.support.club import Club
from tests.support.pseudo import PSEUDO, english_in

RULES = standard_rules()
IDS = [*RULES.modifiers, *RULES.goals, *RULES.contracts, "residential", "commercial"]
ORDER = re.compile(r"(^  |')(zone|keep|roof|claim)\s", re.MULTILINE)
LINK = re.compile(r"http://\S+")


@pytest.fixture
def club(database_url, tmp_path, monkeypatch):
    monkeypatch.setattr(speech, "_of_the_locale", lambda: PSEUDO)
    with closing(Club(tmp_path, language=PSEUDO, database_url=database_url)) as service:
        yield service


@pytest.fixture
def game(club, wire):
    return club.game("ann", "bob")


@pytest.fixture
def english(shell, game):
    """The English in a command's answer, but for names, ids, places and orders to type."""

    def find(line, who, status=0, known=()):
        done = shell(line, who, status)
        text = LINK.sub("", ORDER.sub("", done.out + done.err))
        assert not text.isascii()
        short = [name.replace("-", "")[:4] for name in RULES.modifiers]
        return english_in(text, ["ann", "bob", game, *IDS, *short, *known])

    return find


def test_an_early_board(english, mover, waiter):
    assert english("board", mover) == english("board", waiter) == []


def test_a_board_with_a_draw_waiting(english, club, game, mover):
    while "residential" not in (view := club.mover(game).view(game))["you"]["hand"]:
        club.mover(game).play(game, club.mover(game).plain_turn(game))
    mover, at = club.mover(game), view["free"][0]
    for orders in f"zone R {at}; build {at}; take 2", f"roof {at}", "keep 1; end":
        assert english(f"play --dry-run '{orders}'", mover) == []
        assert english(f"play '{orders}'", mover) == []
        assert english("board", mover) == []
    assert mover.view(game)["you"]["offer"]


def test_a_late_and_a_finished_board_and_their_log(english, club, game, mover):
    for _ in range(50):
        club.mover(game).take_turn(game)
    for line in "board", "board --turn 20", "games":
        assert english(line, mover) == []
    club.finish(game)
    for line in "board", "log", "games":
        assert english(line, mover) == []


def test_a_waiting_and_a_cancelled_game(english, club, mover, waiter):
    other = mover.ok("POST", "/games", invite=[waiter.name])["id"]
    for line, who in ("board", mover), ("board", waiter), ("cancel", mover), ("log", mover):
        assert english(f"{line} --game {other}", who, known=[other]) == []


def test_a_player_who_resigned(english, game, mover, waiter):
    assert english("cancel", waiter) == english("resign --yes", mover) == []
    assert english("board", waiter) == []


@pytest.mark.parametrize("line", ["cards", "notes", "talk", "plan", "vacation 7d", "tokens"])
def test_other_answers(english, mover, line):
    token = mover.ok("GET", "/me/tokens")["current"]
    assert english(line, mover, known=[RULES.name, token]) == []


def test_a_refusal(english, waiter):
    assert english("take", waiter, status=1, known=["take"]) == []


def test_no_sentence_of_the_client_is_a_plain_string():
    """Commands for hosts and for makers of bots and cards stay English."""
    english_only = {"hosting", "arena.py", "selfplay"}
    outputs = {"Failure", "WrongUsage", "NotReached", "NotSignedIn", "say", "tell", "report"}
    found = []
    for path in Path(expacity_cli.__file__).parent.rglob("*.py"):
        if english_only.isdisjoint(path.parts):
            for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(call, ast.Call) and ast.unparse(call.func).split(".")[-1] in outputs:
                    parts = (p for arg in call.args for p in getattr(arg, "values", [arg]))
                    found += (str(part.value) for part in parts if isinstance(part, ast.Constant))
    assert [text for text in found if re.search(r"[a-z] [a-z]|[a-z]\.", text)] == []
