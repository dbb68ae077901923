"""`expacity bot`: the arena's function, on a server."""

import re
from pathlib import Path

import pytest

from expacity_cli.api import Api
from expacity_cli.failures import NotReached
from expacity_cli.selfplay import online
from expacity_server import limits
from expacity_server.games import listing
from expacity_server.jobs import bot_turns
from tests.support.hamlet import VILLAGE, actors, pass_turn

MANUAL = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"`my_bot.py`:\n\n```python\n(.*?)```", MANUAL, re.S)[1]


@pytest.fixture
def robo(club, wire):
    return club.member("robo")


@pytest.fixture
def saved(tmp_path):
    def save(code=EXAMPLE):
        (file := tmp_path / "my_bot.py").write_text(code)
        return file

    return save


@pytest.fixture
def pauses(club, monkeypatch):
    """Each passes on the club's clock, and the server's bots move in it."""
    taken = []

    def pause(seconds):
        taken.append(seconds)
        club.now += seconds
        has_moved = [bot_turns.move_one(club.host) for _ in range(4)]
        if len(taken) > 40 and not any(has_moved):
            raise KeyboardInterrupt

    monkeypatch.setattr(online, "sleep", pause)
    monkeypatch.setattr(online, "monotonic", lambda: club.now)
    return taken


def its_turn(club, rival="ann", **options):
    game = club.game(rival, "robo", rules=VILLAGE, **options)
    if club.mover(game).name != "robo":
        pass_turn(club, game)
    return game


def has_moved(club, game):
    return club.mover(game).name != "robo"


@pytest.mark.parametrize(("how", "status"), [("", 130), ("--once", 0)])
def test_the_manuals_bot_plays_all_its_games_to_the_end(
    shell, club, robo, saved, pauses, how, status
):
    games = [club.game("robo", *["bot:easy"] * n, rules=VILLAGE) for n in (1, 3)]
    done = shell(f"bot {saved()} {how}", robo, status)
    assert [robo.view(it)["status"] for it in games] == ["finished"] * 2
    assert done.out.count(f"{games[0]}: played turn") == actors(club, games[0]).count("player") == 8
    assert "set program on" in done.err


def test_it_accepts_what_is_unrated_unless_told_not_to(shell, club, robo, saved):
    ann = club.member("ann")
    plain, rated = (
        ann.ok("POST", "/games", invite=["robo"], rated=it)["id"] for it in (False, True)
    )
    league = ann.ok("POST", "/leagues", name="Cup", players=["ann", "robo"], rated=False)["id"]
    assert "waits for your own answer" in shell(f"bot {saved()} --once --no-accept", robo).err
    assert ann.view(plain)["status"] == "waiting"
    assert f"{rated} is rated" in shell(f"bot {saved()} --once", robo).err
    assert [ann.view(it)["status"] for it in (plain, rated)] == ["running", "waiting"]
    assert ann.ok("GET", f"/leagues/{league}")["status"] == "running"


def test_a_program_declines_what_it_could_never_join(shell, club, robo, saved):
    game = club.member("ann").ok("POST", "/games", invite=["robo"], rated=True)["id"]
    robo.ok("PATCH", "/me", program=True, autokeep=True)
    assert "autokeep off" in shell(f"bot {saved()} --once", robo).err
    assert club.member("ann").view(game)["seats"][1]["state"] == "declined"


def test_it_leaves_a_rated_game_and_those_not_named(shell, club, robo, saved):
    rated, named, other = its_turn(club, rated=True), its_turn(club), its_turn(club)
    shell(f"bot {saved()} --once --game {named}", robo)
    assert [has_moved(club, it) for it in (rated, named, other)] == [False, True, False]
    shell(f"bot {saved()} --once", robo)
    assert [has_moved(club, it) for it in (rated, other)] == [False, True]


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("return 1 / 0", r"ZeroDivisionError.*my_bot\.py, line"),
        ("raise SystemExit", "SystemExit"),
        ("return 'build N9'", "refused in turn"),
        ("return 'nonsense'", "refused in turn"),
        ("while True: pass", "no answer in 1 seconds"),
        ("return None", "returned None"),
        ("return Undo() if view.table.can_undo else legal(view)[0]", "did not end turn|refused"),
    ],
)
def test_a_fault_in_one_game_is_told_and_stops_no_other(
    shell, club, robo, saved, fault, said, monkeypatch
):
    monkeypatch.setattr(online, "THINKS_FOR", 1 if "while" in fault else 60)
    bad, good = its_turn(club, height_cap="city"), its_turn(club)
    code = f"{EXAMPLE}\nplain = bot\ndef bot(view):\n    if view.table.height_cap == 'city':\n"
    done = shell(
        f"bot {saved(code + f'        {fault}{chr(10)}    return plain(view)')} --once", robo, 1
    )
    assert len(re.findall(f"{bad}: .*(?:{said})", done.err)) == 1
    assert (has_moved(club, bad), has_moved(club, good)) == (False, True)


def test_it_sits_out_a_rate_limit(shell, club, wire, robo, saved, pauses, monkeypatch):
    game = its_turn(club)
    monkeypatch.setattr(limits, "ORDERS", limits.ORDERS._replace(most=2))
    club.restart(rate_limits="on")
    wire.app = club.app
    assert "asks for a pause" in shell(f"bot {saved()} --once", robo).err
    assert (has_moved(club, game), pauses[0]) == (True, 60)


@pytest.mark.parametrize("calls", range(1, 6))
def test_it_outlasts_the_server_being_away(shell, club, robo, saved, pauses, monkeypatch, calls):
    """The last request before the silence arrives, and its answer is lost."""
    game, real, count = its_turn(club), Api._try, iter(range(10_000))

    def unreliable(api, *request, **details):
        number = next(count)
        answer = real(api, *request, **details) if not calls < number < calls + 6 else None
        if calls <= number < calls + 6:
            raise NotReached("The server does not answer.")
        return answer

    monkeypatch.setattr(Api, "_try", unreliable)
    assert "answers again" in shell(f"bot {saved()} --once", robo).err
    assert has_moved(club, game)


def test_it_outlasts_a_fault_of_the_server(shell, club, robo, saved, pauses, monkeypatch):
    game, real = its_turn(club), listing.games
    monkeypatch.setattr(listing, "games", lambda *asked: real(*asked) if pauses else 1 / 0)
    assert "answers again" in shell(f"bot {saved()} --once", robo).err
    assert has_moved(club, game)


def test_it_takes_its_seat_back_after_a_long_absence(shell, club, robo, saved):
    game = club.game("robo", "bob", turn_time="1h")
    while not robo.view(game)["seats"][0]["away"]:
        if club.mover(game).name == "bob":
            pass_turn(club, game)
        club.send_mail()
        club.wait("2h")
    assert "took the seat back" in shell(f"bot {saved()} --once", robo).out


def test_what_it_cannot_start_with(shell, robo, saved, monkeypatch):
    assert "no function 'bot'" in shell(f"bot {saved('x = 1')}", robo, status=2).err
    assert "no such file" in shell("bot gone.py", robo, status=2).err
    assert "not signed in" in shell("bot random", status=4).err
    monkeypatch.setattr(robo, "token", "ended")
    assert shell("bot random", robo, status=4).err
