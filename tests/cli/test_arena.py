"""The arena and the balance report, and the manual's examples of one's own bot."""

import os
import pty
import re
import runpy
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from expacity_cli.selfplay import cards, contest
from expacity_cli.selfplay.estimates import average, rate
from expacity_cli.selfplay.games import Result
from expacity_engine import read_rules
from expacity_engine.events import KeptContract
from expacity_engine.rulebook import standard_rules
from tests.support.processes import EXPACITY
from tests.support.random_games import SMALL_SET

DOCS = Path(__file__).parents[2] / "docs"
QUICK = "--rules small.toml --jobs 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A working folder with a small rule set and the manual's two bots."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "small.toml").write_text(SMALL_SET)
    page = (DOCS / "bots.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"as `(\w+\.py)`:\n\n```python\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code)
    return tmp_path


def result(scores, keeps=(), claimed=None, goals=(), awards=()):
    seats = range(len(scores))
    winners = tuple(seat for seat in seats if scores[seat] == max(scores))
    claimed = claimed or [() for _ in seats]
    return Result(tuple(seats)[::-1], scores, winners, [0] * 4, keeps, claimed, goals, awards)


@pytest.mark.parametrize(
    ("better", "worse"),
    [("normal", "easy"), ("easy", "random"), ("builder", "random"), ("greedy", "random")],
)
def test_the_better_player_wins(shell, better, worse):
    first, second = shell(f"arena {better} {worse} --games 2 --jobs 1 --json").json["players"]
    assert (first["name"], first["wins"]["value"], second["wins"]["value"]) == (better, 1, 0)


def test_normal_still_wins_with_a_rule_set_that_pays_little(shell, folder):
    (folder / "small.toml").write_text("pieces = { goals = 0 }")
    normal, _ = shell(f"arena normal builder --games 2 --json {QUICK}").json["players"]
    assert normal["wins"]["value"] == 1


def test_each_deal_is_played_from_every_seat():
    games = contest.fixtures(["a", "b", "c"], 4, "seed", standard_rules(), "own")
    assert ["".join(game.players) for game in games] == ["abc", "bca", "cab"] * 2
    assert [len({game.deal for game in part}) for part in (games[:3], games[3:], games)] == [
        1,
        1,
        2,
    ]


def test_results_follow_a_player_from_seat_to_seat_and_a_shared_win_is_split():
    results = [result([9, 0, 3]), result([0, 3, 9]), result([6, 6, 0])]
    rows = contest.standings(["a", "b", "c"], results)["players"]
    assert [(row["score"], row["wins"]["value"]) for row in rows] == [
        (8, 0.8333),
        (0, 0),
        (4, 0.1667),
    ]


def test_intervals_are_wilsons_for_rates_and_normal_for_means():
    assert rate([1] * 140 + [0] * 60) == {"value": 0.7, "low": 0.6332, "high": 0.7593}
    assert rate([0] * 10) == {"value": 0, "low": 0, "high": 0.2775}
    assert average([1, 3]) == {"value": 2, "low": 0.04, "high": 3.96}


def test_the_seed_decides_the_games_and_the_cores_do_not(shell):
    def scores(options):
        report = shell(f"arena bot:Easy random my_bot.py --games 9 --json {options}").json
        return [(row["score"], row["lead"]) for row in report["players"]]

    assert scores(QUICK) == scores("--rules small.toml --jobs 2") != scores(f"{QUICK} --seed other")


def test_a_terminal_gets_a_progress_bar_and_the_results_stay_clean():
    ours, theirs = pty.openpty()
    command = [EXPACITY, "arena", "--games", "2", *QUICK.split()]
    env = os.environ | {"TERM": "xterm"}
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as stderr:
        out = subprocess.check_output(command, stderr=stderr, env=env, text=True)
        assert b"Playing" in screen.read(4096)
    assert re.fullmatch(r"2 games.*\nplayer .*\nnormal .*% to .*\neasy .*\n", out)


@pytest.mark.parametrize("name", ["my_bot.py", "my_bot.py:bot", "my_bot:bot"])
def test_the_manuals_bot_plays_in_the_arena(shell, name):
    own, _ = shell(f"arena {name} random --games 2 --jobs 1 --json").json["players"]
    assert own["name"] == name
    assert own["score"] > 0


def test_the_manuals_bot_plays_over_http(club, wire, monkeypatch, capsys):
    monkeypatch.setenv("EXPACITY_TOKEN", club.member("ann").token)
    monkeypatch.setattr("time.sleep", lambda _: club.tick())
    runpy.run_path("http_bot.py")
    game, winner = capsys.readouterr().out.strip().split(" was won by ")
    view = club.member("ann").view(game)
    assert (view["status"], view["winners"]) == ("finished", [winner])


def test_an_own_bot_may_print_answer_in_text_and_scribble_on_its_view(shell, folder):
    (folder / "noisy.py").write_text(
        "from expacity_engine import legal\n"
        "def bot(view):\n"
        "    print('thinking')\n"
        "    view.table.players[view.seat].score = 999\n"
        "    return str(legal(view)[0])\n"
    )
    done = shell(f"arena noisy.py easy --games 2 --json {QUICK}")
    assert done.json["players"][0]["score"] < 99
    assert "thinking" in done.err


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 'end'", "refused in turn .*end: that belongs to completion"),
        ("return 'zome R N1'", "did you mean 'zone'"),
        ("return None", "returned None; return orders"),
        ("return 1 / 0", r"failed in turn .*ZeroDivisionError.*line 3"),
        ("raise SystemExit(3)", "failed in turn .*SystemExit"),
        ("return 'claim all' if view.table.phase == 'completion' else legal(view)[0]", "nothing"),
        ("return (", "while it was loaded: SyntaxError"),
    ],
)
def test_a_fault_in_an_own_bot_stops_the_arena_and_is_named(shell, tmp_path, body, message):
    path = tmp_path / "faulty.py"
    path.write_text(f"from expacity_engine import legal\ndef bot(view):\n    {body}\n")
    assert re.search(message, shell(f"arena {path} easy {QUICK}", status=1).err)


@pytest.mark.parametrize(
    ("body", "message"), [("return 'end'", "refused in turn"), ("os._exit(1)", "A process died")]
)
def test_a_fault_in_another_process_is_named_too(shell, tmp_path, body, message):
    path = tmp_path / "faulty.py"
    path.write_text(f"import os\ndef bot(view):\n    {body}\n")
    assert message in shell(f"arena {path} easy --jobs 2", status=1).err


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("arena hard", 2, "2 to 4 players"),
        ("arena easy easy easy easy easy", 2, "2 to 4 players"),
        ("arena bot:hrad easy", 2, "did you mean 'hard'?"),
        ("arena gone.py easy", 2, "no such file"),
        ("arena my_bot.py:brain easy", 2, "no function 'brain'"),
        ("arena no_such_module:bot easy", 1, "No module named"),
        ("arena --games 0", 2, "--games"),
        ("arena --rules my_bot.py", 1, "my_bot.py: this is not valid TOML"),
        ("balance --plot nowhere/plot.svg", 1, "nowhere/plot.svg"),
    ],
)
def test_bad_input_is_refused_before_any_game(shell, line, status, message):
    assert message in shell(line, status=status).err


def test_balance_counts_offers_keeps_claims_goals_and_seats():
    keeps = [KeptContract(0, "pair", ["pair", "green"]), KeptContract(1, "foothold", ["foothold"])]
    won = {"goal": "most-floors", "seat": 0, "points": 5}
    results = [
        result([10, 6], keeps, [("pair",), ()], ["most-floors"], [won]),
        result([9, 7], keeps, None, ["most-floors"], [won, won | {"seat": 1}]),
        result([0, 0, 1], [KeptContract(2, "green", ["green", "pair"])]),
        result([0, 0, 0, 1]),
    ]
    report = cards.balance(read_rules(SMALL_SET), results)
    rows = {row["id"]: row for row in report["contracts"]}
    assert rows["pair"] | {"edge": rows["pair"]["edge"]["value"]} == {
        "id": "pair",
        "points": 3,
        "offers": 3,
        "kept": 0.6667,
        "kept_by_players": {"2": 1, "3": 0, "4": None},
        "claimed": 0.5,
        "scored": 1.5,
        "edge": 3,
    }
    assert (rows["first-home"]["kept"], report["unbalanced"]) == (None, ["foothold"])
    assert report["goals"][0] == {"id": "most-floors", "games": 2, "tied": 0.5, "decisive": 0.5}
    assert [wins["value"] for wins in report["seats"]["2"]] == [0, 1]


def test_balance_prints_its_tables_and_draws_a_name_as_text(shell, folder):
    (folder / "small.toml").write_text(SMALL_SET.replace('"small"', '"<b> & co"'))
    out = shell(f"balance --games 6 --plot plot.svg {QUICK}").out
    texts = [each.text for each in ElementTree.parse(folder / "plot.svg").iter() if each.text]
    assert re.search(r"^pair +3 +\d+%", out, re.MULTILINE)
    assert {"pair (3)", "Contracts of the rule set “<b> & co” in 6 games"} <= set(texts)


def test_balance_copes_with_a_set_that_has_no_cards(shell, folder):
    (folder / "small.toml").write_text("pieces = { residential = 8, commercial = 0, goals = 0 }")
    report = shell(f"balance --games 1 --plot plot.svg --json {QUICK}").json
    assert (report["games"], report["contracts"], report["goals"]) == (3, [], [])


def test_the_manuals_balance_was_measured_with_todays_points():
    plot = (DOCS / "balance.svg").read_text(encoding="utf-8")
    listed = dict(re.findall(r">([a-z-]+) \((\d+)\)</text>", plot))
    assert listed == {card.id: str(card.points) for card in standard_rules().contracts.values()}
