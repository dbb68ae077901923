import io
import json
import os
import subprocess
import sys

import pytest

from expacity_cli import terminal
from expacity_server.games import ids
from tests.server.operations.tools import sql
from tests.support.hamlet import HAMLET, pass_turn
from tests.support.processes import EXPACITY, free_port

TURN = "zone R N1; build N1; take 2; end; keep 1"


@pytest.mark.parametrize(
    "line", ["--game {} --json board", "board --game {} --json", "--json board --game={}"]
)
def test_game_and_json_stand_before_or_after_the_command(shell, wire, game, mover, line):
    assert shell(line.format(game), mover).json == mover.view(game)
    assert len(wire.requests) == 1


def test_with_two_running_games_none_is_guessed(shell, club, game, mover):
    other = club.game("ann", "bob")
    err = shell("take", mover, status=2).err
    assert game in err
    assert other in err


def test_a_running_game_is_meant_before_one_that_waits(shell, club, game, mover):
    mover.ok("POST", "/games", invite=["anyone"])
    assert shell("board --json", mover).json["id"] == game


@pytest.mark.parametrize("name", ["no-such", "''", "../me"])
def test_an_unknown_game_is_refused(shell, game, mover, name):
    assert "game" in shell(f"board --game {name}", mover, status=1).err


def test_the_board_shows_the_deadline_in_the_players_zone(shell, club, game, mover):
    shell("set timezone asia/tokyo", mover)
    club.send_mail()
    assert "Your turn, due Thu 07 Jan 21:00 JST." in shell("board", mover).out
    assert "your turn, due Thu 07 Jan 21:00 JST" in shell("games", mover).out


def test_a_past_board_shows_that_turn_and_asks_for_nothing(shell, game, mover, waiter):
    mover.play(game, TURN)
    waiter.play(game, "zone R N2; take 3; end; keep 1")
    past = shell("board --turn 1", mover).out
    assert "as turn 1 left it" in past
    assert "N3" not in past
    assert "Next:" not in past
    assert "N3" in shell("board", mover).out


def test_the_log_counts_turns_through_an_undone_zoning(shell, game, mover, waiter):
    mover.play(game, f"zone R S1; undo; {TURN}")
    waiter.play(game, "zone R N2")
    headings = [line for line in shell("log", mover).out.splitlines() if line[0] != " "]
    assert headings == ["Set-up", "Turn 1", "Turn 2"]


def test_legal_prints_one_order_to_a_line(shell, game, mover, waiter):
    assert sorted(shell("legal", mover).out.splitlines()) == [
        f"zone residential {place}" for place in ("E1", "N1", "S1", "W1")
    ]
    assert shell("legal", waiter).out == ""


def test_a_finished_game_shows_where_the_points_came_from(shell, club, game, mover):
    club.finish(game)
    out = shell("board", mover).out
    for player in mover.view(game)["players"]:
        row = next(line for line in out.splitlines() if line[4:].startswith(player["name"]))
        assert row.split()[-4:] == [*map(str, player["points"].values()), str(player["score"])]


def test_a_public_game_is_watched_with_no_token(shell, club, wire):
    game = club.game("ann", "bob", public=True)
    assert "Your hand" not in shell(f"board --game {game}").out
    assert game in shell("games --public", club.member("cy")).out


def test_a_private_game_asks_a_stranger_to_sign_in(shell, game):
    assert "expacity login" in shell(f"board --game {game}", status=4).err


def test_games_for_a_shell_prompt_is_a_count_or_silence(shell, game, mover, waiter, monkeypatch):
    assert shell("games --prompt", mover).out == "1\n"
    assert shell("games --prompt", waiter).out == ""
    monkeypatch.setenv("EXPACITY_SERVER", f"127.0.0.1:{free_port()}")
    assert shell("games --prompt", mover, status=3)[1:] == ("", "")


@pytest.mark.parametrize("option", ["", "--game {}"])
def test_wait_outlasts_an_outage_and_returns_at_my_turn(
    shell, club, wire, game, mover, waiter, option
):
    def flaky(environ, start_response):
        if 2 <= len(wire.requests) <= 9:  # Each try for the pulse, and each for the game.
            start_response("503 Service Unavailable", [])
            return [b""]
        if len(wire.requests) == 10:
            mover.play(game, TURN)
        return club.app(environ, start_response)

    wire.app = flaky
    assert shell(f"wait {option.format(game)}", waiter).out == f"{game}\n"
    assert len(wire.requests) == 11


@pytest.mark.parametrize("option", ["", "--game {}"])
@pytest.mark.parametrize(("has_pulse", "looks"), [(True, 3), (False, 7)])
def test_wait_looks_only_when_the_pulse_changes_or_the_server_has_none(
    shell, club, wire, game, mover, waiter, option, has_pulse, looks
):
    paths = []

    def server(environ, start_response):
        paths.append(path := environ["PATH_INFO"])
        if path.endswith("/pulse") and paths.count(path) == 6:
            mover.play(game, TURN)
        unknown = {} if has_pulse else {"PATH_INFO": path.replace("pulse", "unknown")}
        return club.app(environ | unknown, start_response)

    wire.app = server
    assert shell(f"wait {option.format(game)}", waiter).out == f"{game}\n"
    assert len(paths) - paths.count("/api/v1/pulse") == looks


def test_wait_gives_up_when_no_turn_can_come(shell, club, game, mover):
    club.finish(game)
    assert "The game is over" in shell(f"wait --game {game}", mover, status=1).err
    shell("wait", mover, status=1)


def test_colour_is_used_only_where_it_is_wanted(shell, game, mover, monkeypatch):
    assert "\x1b" not in shell("board", mover).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[38;5;16;48;5;178m ● " in shell("board", mover).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in shell("board", mover).out


def test_a_terminal_without_unicode_gets_ascii(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    terminal.say("┌─┐ ● 2 × 3 Zoë")
    assert sys.stdout.buffer.getvalue() == b"+-+ @ 2 x 3 Zo?\n"


@pytest.mark.parametrize("line", ["board", "board --json", "log", "games", "account"])
def test_a_server_cannot_steer_the_terminal(shell, club, wire, game, line):
    evil = json.dumps("\x1b]0;x\x07\x9b2J\r\u202e")[1:-1].encode()

    def rename_ann(environ, start_response):
        body = b"".join(club.app(environ, lambda *_: None))
        start_response("200 OK", [])
        return [body.replace(b"ann", b"ann" + evil)]

    wire.app = rename_ann
    out = shell(line, club.member("ann")).out
    assert "]0;x" in out
    assert out.replace("\n", "").isprintable()


def test_the_board_loads_no_heavy_library(game, mover):
    code = "import sys; from expacity_cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "board", "--game", game]
    env = os.environ | {"EXPACITY_TOKEN": mover.token}
    words = subprocess.run(command, env=env, capture_output=True, text=True).stdout.split()
    assert {"HALL", "requests"} <= set(words)
    assert not {"pydantic", "rich", "expacity_server"} & set(words)
    assert not {"expacity_engine.bots", "expacity_engine.referee"} & set(words)


def test_a_game_goes_by_the_start_of_its_id_but_a_whole_id_wins(shell, club, wire, monkeypatch):
    names = iter(["brisk-otter", "brisk-otter-2", "brisk-owl", "calm-fox"])
    monkeypatch.setattr(ids, "candidates", lambda: names)
    club.game("bob", "cy", public=True)
    ann = club.member("ann")
    for _ in range(3):
        club.game("ann", "bob")

    def meant(typed):
        return shell(f"board --json -g {typed}", ann).json["id"]

    assert [meant(it) for it in ("c", "Brisk-OW", "brisk-ot")] == [
        "calm-fox",
        "brisk-owl",
        "brisk-otter-2",
    ]
    assert meant("brisk-otter") == "brisk-otter"
    assert "brisk-owl" in shell("-g br board", ann, status=2).err
    assert "no game 'zz'" in shell("board -g zz", ann, status=1).err


def test_the_shell_completes_ids(game, mover, wire):
    asked = {"_EXPACITY_COMPLETE": "complete_bash", "COMP_CWORD": "3"}
    asked |= {"COMP_WORDS": f"expacity board -g {game[:2]}", "EXPACITY_TOKEN": mover.token}
    done = subprocess.run([EXPACITY], env=os.environ | asked, capture_output=True, text=True)
    assert done.stdout.split() == [game]


def test_next_names_the_turn_that_has_waited_longest(shell, club, wire):
    older, newer = (club.game("ann", "bob", rules=HAMLET) for _ in range(2))
    ann = club.member("ann")
    for game in (older, newer):
        if club.mover(game) is ann:
            pass_turn(club, game)
    assert shell("next", ann, status=1).out == ""
    for game in (older, newer):
        club.now += 60
        pass_turn(club, game)
    club.now += 60
    ann.play(older, ann.plain_turn(older).partition(";")[0])
    assert shell("next", ann).out == f"{older}\n"
    ann.play(older, "take 3; end; keep 1")
    assert shell("next --json", ann).json["id"] == newer


def test_a_finished_game_promises_no_later_turn(shell, club, game, mover):
    club.finish(game)
    assert shell("hint", mover, status=1).err == "the game is finished\n"
    assert "The game is over" in shell("legal", mover).err


def test_a_mail_servers_answer_cannot_steer_the_hosts_terminal(shell, club, game, monkeypatch):
    monkeypatch.setenv("EXPACITY_DATABASE_URL", club.host.settings.database_url)
    sql(club.host, "UPDATE delivery SET error = :error", error="451 \x1b[2Jlater")
    assert "451 ?[2Jlater" in shell("admin outbox").out
