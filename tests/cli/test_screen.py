"""What a real terminal shows, and how few keys a morning's turns take."""

import re
import shutil
from contextlib import ExitStack, closing

import pytest

from expacity_cli import frames, panels, terminal
from expacity_engine.board import MARKS
from expacity_engine.places import coordinates, place_at
from tests.support.hamlet import HAMLET, pass_turn, turn_at
from tests.support.processes import until
from tests.support.tmux import Tmux

ONE_COMMAND_AT_A_TIME = 1040
"""Keystrokes for a turn in each of six games, with `games`, `board`, `hint` and `play`."""


@pytest.fixture
def window(require, club, wire):
    require(shutil.which("tmux"), "tmux")
    env = {"EXPACITY_SERVER": wire.url, "EXPACITY_TOKEN": club.member("ann").token}
    with ExitStack() as stack:
        yield lambda *args, **size: stack.enter_context(closing(Tmux(*args, env, **size)))


def until_anns_turn(club, game, turn=1):
    while (table := club.match(game).table).status == "running":
        if table.turn >= turn and club.mover(game).name == "ann":
            break
        club.mover(game).take_turn(game)
        club.now += 60


def rows_of(view):
    return {place_at(coordinates(tile["at"])[0], 0) for tile in view["tiles"]}


def shows_the_map(screen, view):
    return rows_of(view) <= {line.split(" ")[0] for line in screen.splitlines()}


def abbreviated(orders):
    short = re.sub(r"(^|; )(\w)\w+", lambda found: found[1].strip() + found[2], orders.lower())
    for word, letter in {"residential": " r", "commercial": " c", "best": " b", "all": ""}.items():
        short = short.replace(f" {word}", letter)
    return short


def test_the_map_the_hand_and_what_to_do_stay_in_view_through_a_whole_game(club, window):
    game, ann = club.game("ann", "bob", "cy", "di"), club.member("ann")
    until_anns_turn(club, game)
    tmux, phases = window("play"), set()

    def check(*texts):
        view = ann.view(game)
        screen = tmux.wait_for(f"turn {view['turn']} of 60", *texts, f"{view['phase']}>")
        assert shows_the_map(screen, view), screen
        assert "Your hand: " in screen
        assert "Next: " in screen
        assert screen.startswith(game), screen
        phases.add(view["phase"])

    while club.match(game).table.status == "running":
        check()
        tmux.type("hint", "Enter")
        check("auto 1:")
        orders = ann.ok("GET", f"/games/{game}/hint")["hints"][0]["orders"]
        turn = club.match(game).table.turn
        for part in re.split(r"; (?=keep)", orders.replace("; ", "\n", 1)):
            for line in part.split("\n"):
                version = club.match(game).table.version
                if club.match(game).table.turn == turn and ann.view(game)["to_move"]:
                    tmux.type(line, "Enter")
                    until(lambda v=version: club.match(game).table.version > v)
                if ann.view(game)["to_move"] == "ann":
                    check()
        until_anns_turn(club, game)
        tmux.type("", "Enter")
    assert phases == {"zoning", "construction", "completion", "planning"}
    tmux.wait_for("The game is over", "exit 0")


def test_six_turns_take_less_than_a_third_of_the_keys(club, window):
    games, ann = [club.game("ann", "bob") for _ in range(6)], club.member("ann")
    for number, game in enumerate(games):
        until_anns_turn(club, game, 5 + 8 * number)
    tmux = window("next")
    for game in games:
        tmux.wait_for(f"{game} · turn", "zoning>")
        orders = ann.ok("GET", f"/games/{game}/hint")["hints"][0]["orders"]
        tmux.type(abbreviated(orders), "Enter")
    tmux.wait_for("No turn waits for you", "exit 0")
    keys = tmux.keys + len("expacity next\n")
    print(keys, "keystrokes")
    assert keys <= ONE_COMMAND_AT_A_TIME / 3


def test_tab_completes_a_place_and_steps_through_the_choices(club, window):
    game = club.game("ann", "bob", rules=HAMLET)
    until_anns_turn(club, game)
    free = club.member("ann").view(game)["free"]
    tmux = window("play")
    tmux.wait_for("zoning>")
    tmux.type("zo", "Tab", "Tab", "Tab")
    tmux.wait_for("zoning> zone R ", " ".join(free))
    tmux.type("", "Tab", "Tab", "Enter")
    tmux.wait_for(f"zoned residential at {free[1]}", "construction>")


def test_what_is_typed_ahead_never_plays_in_the_next_game(club, window):
    games = [club.game("ann", "bob", rules=HAMLET) for _ in range(2)]
    for game in games:
        until_anns_turn(club, game, 2)
    before, tmux = club.match(games[1]).table.version, window("next")
    tmux.wait_for(games[0], "zoning>")
    tmux.type("half a line", "C-c")
    tmux.type("auto\nauto\n")
    tmux.wait_for(f"{games[1]} · turn", "typed ahead was dropped", "zoning>")
    tmux.type("quit", "Enter")
    tmux.wait_for("exit 0")
    assert club.match(games[1]).table.version == before


def test_an_idle_prompt_goes_to_whichever_game_comes_round(club, window):
    games = [club.game("ann", "bob", rules=HAMLET) for _ in range(2)]
    for game in games:
        if club.mover(game).name == "ann":
            pass_turn(club, game)
    tmux = window("play")
    [other] = [game for game in games if game not in tmux.wait_for("waiting>")]
    pass_turn(club, other)
    tmux.wait_for(f"{other} · turn", "bob: R ", "zoning>")


def test_a_wide_terminal_has_the_rest_beside_the_map(club, window):
    game = club.game("ann", "bob")
    until_anns_turn(club, game, 40)
    screen = window("board", columns=140, lines=30).wait_for("exit 0")
    assert shows_the_map(screen, club.member("ann").view(game))
    assert re.search(r"^[NS0]\S* .{40,}Unseen tiles: ", screen, re.M), screen


def test_a_compact_board_keeps_its_bounds_all_through_a_game(shell, club, wire):
    game = club.game("ann", "bob", "W" * 24, "M" * 24)
    while True:
        view, lines = club.member("ann").view(game), shell("board --compact", club.member("ann"))
        assert shows_the_map(lines.out, view)
        assert len(lines.out.splitlines()) <= len(rows_of(view)) + 11
        assert max(map(len, lines.out.splitlines())) <= 80
        for player in view["players"]:
            assert re.search(
                rf"{MARKS[player['seat']]} \S+( \(you\))? {player['score']}\b", lines.out
            )
        if view["status"] == "finished":
            break
        club.mover(game).take_turn(game)


@pytest.mark.parametrize("columns", ["80", "160"])
def test_wide_characters_push_nothing_off_the_screen(club, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    game = club.game("ann", "bob")
    club.member("bob").ok("PATCH", "/me", name="山田太郎の長い名前です")
    talk = panels.Rank.TALK, "こんにちは" * 30 + " 世界 " * 30
    rows = frames.frame(club.member("ann").view(game), 23, news=[talk])
    assert max(map(terminal.length, rows)) <= int(columns)


@pytest.mark.parametrize("way", ["N", "E"])
def test_a_city_in_one_line_still_fits(club, monkeypatch, way):
    monkeypatch.setenv("COLUMNS", "80")
    game = club.game("ann", "bob", rules=HAMLET.replace("24", "60").replace("49", "99"))
    for step in range(1, 51):
        club.mover(game).play(game, turn_at(f"{way}{step}"))
    rows = frames.frame(club.mover(game).view(game), 23)
    text = "\n".join("".join(span.text for span in row) for row in rows)
    assert len(rows) <= 23
    assert max(map(terminal.length, rows)) <= 80
    assert "Your hand" in text
    assert ("N50 " in text and "more rows" in text) if way == "N" else "R" * 50 in text
