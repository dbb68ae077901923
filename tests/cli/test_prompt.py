import os
import pty
import re
import select
import subprocess
from contextlib import contextmanager
from itertools import groupby

import pytest
from prompt_toolkit import PromptSession
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import DummyInput
from prompt_toolkit.output import DummyOutput

from expacity_cli.prompt.words import completions
from tests.support.hamlet import HAMLET, TWO_SCHOOLS, pass_turn
from tests.support.processes import EXPACITY


@pytest.fixture
def sit(shell, monkeypatch):
    """Type lines at the prompt. A function among them is called in its place."""
    monkeypatch.setattr("expacity_cli.terminal.attended", lambda: True)
    monkeypatch.setenv("LINES", "24")

    def type_in(who, *lines, command="play", status=0):
        script = iter(lines)

        async def answer(*_):
            for line in script:
                if not callable(line):
                    return line
                line()
            raise EOFError

        monkeypatch.setattr(PromptSession, "prompt_async", answer)
        with create_app_session(DummyInput(), DummyOutput()):
            return shell(command, who, status)

    return type_in


def turn_of_ann(club, **options):
    game = club.game("ann", "bob", **{"rules": HAMLET} | options)
    if club.mover(game).name != "ann":
        pass_turn(club, game)
    club.now += 60
    return game


def test_the_prompt_plays_orders_and_survives_mistakes(sit, game, mover):
    done = sit(mover, "zonk R N1", "preview zone R S1", "zone R N1", "build N9", "take", "quit")
    assert "did you mean 'zone'?" in done.out
    assert "no tile lies there" in done.out
    assert "Next: 3 actions, of take, build N1." in done.out
    assert [tile["at"] for tile in mover.view(game)["tiles"]] == ["0", "N1"]
    assert mover.view(game)["actions_left"] == 2


def test_the_prompt_answers_its_own_words(sit, game, mover):
    done = sit(mover, "", "help", "legal", "log", "cards", "rules", "hint", "board", "games")
    for text in "the game is kept", "N1 / E1", "Set-up", "any-roof", "Ruling", "auto 1:", "ann 0,":
        assert text in done.out
    assert done.err == ""


def test_the_prompt_talks_notes_and_plans_while_it_is_a_rivals_turn(sit, game, mover, waiter):
    plan = "pl z r n1 or s1; t 3; e; k b"
    sit(waiter, "tal t is for take; e too", "not b careful", plan)
    assert mover.ok("GET", f"/games/{game}/talk")["talk"][0]["text"] == "t is for take; e too"
    assert waiter.ok("GET", f"/games/{game}/note")["text"] == "b careful"
    stored = waiter.ok("GET", f"/games/{game}/plan")["orders"]
    assert stored == "zone residential N1 or zone residential S1; take 3; end; keep best"
    assert "“t is for take; e too”" in sit(mover).out
    assert "You have no plan" in sit(waiter, "plan clear").out


def test_an_abbreviation_with_two_meanings_does_nothing(sit, game, mover):
    done = sit(mover, "z r n1", "ta 2", "p", "h")
    for text in "take, talk", "preview, plan", "hint, help":
        assert f"starts several: {text}." in done.out
    assert mover.view(game)["actions_left"] == 3


def test_while_a_draw_waits_a_letter_is_its_tile(sit, club, game, mover):
    sit(mover, "z r n1;b n1;t 2;r n1", "k any", "c", "e", "r")
    assert club.match(game).table.turn == 2
    assert next(p for p in mover.view(game)["players"] if p["score"])["claimed"] == ["any-roof"]


def test_the_prompt_plays_nothing_into_a_game_that_has_moved_on(sit, game, mover):
    done = sit(mover, lambda: mover.play(game, "zone R S1"), "take", "build S1")
    assert "has moved on, so that was not played" in done.out
    assert mover.view(game)["actions_left"] == 2


def test_the_prompt_tells_a_rivals_turn_in_a_line_and_ends_with_the_game(sit, game, mover, waiter):
    def rival_plans():
        view = waiter.view(game)
        places = " or ".join(view["free"][:3])
        waiter.ok("POST", f"/games/{game}/plan", orders=f"zone R {places}; take 3; end; keep 1")

    done = sit(mover, *[rival_plans, "auto"] * 6)
    assert len(re.findall(rf"^{waiter.name} \(planned\): R \w+; took 3$", done.out, re.M)) == 5
    assert done.out.endswith(f"The game is over, and {mover.name} won.\n")


@pytest.mark.parametrize("command", ["next", "play"])
def test_a_walk_takes_the_oldest_turn_first_and_passes_no_game(sit, club, wire, command):
    games = [turn_of_ann(club) for _ in range(3)]
    done = sit(club.member("ann"), "auto", "next", "auto", "next", "auto", command=command)
    shown = [game for game, _ in groupby(re.findall(r"^(\S+) · turn", done.out, re.M))]
    assert shown == [games[0], games[1], games[2], games[1]][: 4 if command == "play" else 3]
    if command == "next":
        assert f"It is still your turn in {games[1]}." in done.err


def test_yes_plays_the_preview_on_the_screen_and_no_older_one(sit, game, mover):
    done = sit(mover, "pre z r s1", "", "yes", "a", "no wait", "pre z r n1\nb n1", "yes")
    assert "'yes' plays it" in done.out
    view = mover.view(game)
    assert ([tile["at"] for tile in view["tiles"]], view["actions_left"]) == (["0", "N1"], 2)
    assert mover.ok("GET", f"/games/{game}/note")["text"] == ""


def test_a_walk_tells_of_a_game_that_ends_elsewhere_and_of_commands_it_lacks(sit, club, wire):
    first, second, third = (turn_of_ann(club) for _ in range(3))
    done = sit(club.member("ann"), "resign", lambda: club.finish(third), "auto", "talk hello")
    assert "run 'expacity resign'" in done.out
    assert done.out.count(f"{third} is over, and ") == 1
    assert f"Played in {first}: " in done.out
    assert f"Said at the table of {second}." in done.out


def test_a_game_that_is_named_is_stayed_in(sit, club, wire):
    _, game = turn_of_ann(club), turn_of_ann(club)
    done = sit(club.member("ann"), "auto", "", command=f"play -g {game}")
    assert set(re.findall(r"^(\S+) · turn", done.out, re.M)) == {game}
    assert "1 more game waits" in done.out


def test_a_walk_that_begins_in_a_finished_game_goes_on_to_one_that_waits(sit, club, wire):
    over, waiting = turn_of_ann(club), turn_of_ann(club)
    club.finish(over)
    done = sit(club.member("ann"), "", command=f"next -g {over}")
    assert done.out.index("The game is over") < done.out.index(f"{waiting} · turn")


def test_an_unclear_word_after_a_finished_game_does_not_end_the_walk(sit, club, wire):
    over, waiting = turn_of_ann(club), turn_of_ann(club)
    club.finish(over)
    done = sit(club.member("ann"), "h", "", command=f"next -g {over}")
    assert done.out.index("that did nothing") < done.out.index(f"{waiting} · turn")


def test_the_prompt_names_cards_as_the_game_on_its_screen_does(sit, club, wire):
    house = turn_of_ann(club, rules=TWO_SCHOOLS)
    plain = turn_of_ann(club, rules=TWO_SCHOOLS.replace("iskola", "pond"))
    ann = club.member("ann")
    ann.ok("PATCH", "/me", language="hu")
    first, _, second = sit(ann, "legal", "next", "legal").out.partition(f"{plain} · ")
    assert house in first
    assert re.search(r"^lerak school \w+ / ", first, re.M)
    assert re.search(r"^lerak iskola \w+ / ", second, re.M)
    assert "school" not in second


def test_next_says_so_when_nothing_waits(sit, game, waiter):
    assert "No turn waits for you" in sit(waiter, command="next").err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("zone R ", "N1 E1 S1 W1"),
        ("z r n", "N1"),
        ("zone ", "R"),
        ("pre", "preview"),
        ("preview z ", "R"),
        ("plan zone R N1; b ", "N1"),
        ("zone R S1; t", "take"),
        ("keep b", "best"),
        ("next br", "brisk-otter"),
        ("talk ", ""),
    ],
)
def test_tab_knows_what_can_come_next(game, mover, typed, offered):
    assert completions(typed, mover.view(game), ["brisk-otter"]) == offered.split()


@contextmanager
def demo_on_a_terminal():
    """Gives `expect(text, line)`, which waits for a text, types a line and gives what came."""
    ours, theirs = pty.openpty()

    def expect(text, line):
        seen = b""
        while text.encode() not in seen:
            assert select.select([ours], [], [], 120)[0], seen.decode()
            seen += os.read(ours, 65536)
        os.write(ours, f"{line}\n".encode())
        return seen.decode()

    env = os.environ | {"NO_COLOR": "1", "TERM": "dumb"}
    demo = subprocess.Popen([EXPACITY, "demo"], stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    os.close(theirs)
    try:
        yield expect
        assert demo.wait(60) == 0
    finally:
        demo.terminate()
        demo.wait()
        os.close(ours)


def test_the_demo_teaches_resumes_and_leaves_the_users_own_settings_alone(
    shell, wire, smtp, tmp_path, monkeypatch
):
    shell("signup ann")
    login = (tmp_path / "home" / "client.json").read_text()
    wire.requests.clear()
    monkeypatch.setenv("EXPACITY_MAIL_URL", smtp.url)
    monkeypatch.setenv("EXPACITY_DATABASE_URL", f"sqlite:///{tmp_path}/real.db")
    with demo_on_a_terminal() as expect:
        first = expect("zoning> ", "auto")
        left = expect("zoning> ", "quit")
    with demo_on_a_terminal() as expect:
        resumed = expect("zoning> ", "quit")
    title = re.compile(r"\S+ · turn \d+")
    assert "A turn starts with a tile" in first
    assert title.findall(first)[-1] != title.findall(left)[-1] == title.findall(resumed)[-1]
    assert (tmp_path / "home" / "client.json").read_text() == login
    assert wire.requests == smtp.messages == []
    assert not (tmp_path / "real.db").exists()


def test_with_no_terminal_the_demo_plays_itself_to_the_end():
    done = subprocess.run([EXPACITY, "demo"], input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "The game is over" in done.stdout
    assert done.stdout.count("│") > 120
