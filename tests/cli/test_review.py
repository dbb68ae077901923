"""`expacity review`, from a server and from a record."""

import pytest

from expacity_cli.commands import review
from expacity_server.jobs import reviewing
from tests.support.hamlet import VILLAGE, pass_turn
from tests.support.tongues import english_in


@pytest.fixture
def game(club, wire):
    game = club.game("ann", "bob", rules=VILLAGE)
    pass_turn(club, game)
    club.finish(game)
    return game


@pytest.fixture
def ann(club):
    return club.member("ann")


@pytest.fixture
def worker(club, monkeypatch):
    """It works while the command waits."""
    monkeypatch.setattr(review, "sleep", lambda _: reviewing.make_one(club.host))


def test_it_waits_for_the_server_and_a_record_gives_the_same(shell, game, ann, worker, tmp_path):
    served = shell("review", ann)
    assert "is being made" in served.err
    assert "The costliest turns of ann" in served.out
    assert "Better: zone " in served.out
    assert max(map(len, served.out.splitlines())) <= 80
    (record := tmp_path / "game.json").write_text(shell("export", ann).out)
    assert shell(f"review {record} --json").json == shell(f"review {game[:-1]} --json", ann).json
    assert shell("review --all", ann).out.count("Played: ") > 16


def test_it_speaks_hungarian(shell, game, ann, worker):
    ann.ok("PATCH", "/me", language="hu")
    done = shell("elemzés --all", ann)
    assert english_in(done.out + done.err, game) == []


def test_it_does_not_wait_for_ever(shell, game, ann, monkeypatch):
    monkeypatch.setattr(review, "PAUSE", 0)
    monkeypatch.setattr(review, "PATIENCE", 2)
    assert "Ask again later" in shell("review", ann, status=1).err


def test_what_cannot_be_reviewed(shell, club, wire, ann):
    club.game("ann", "bob")
    assert "is not over" in shell("review", ann, status=1).err
    assert "not a game's record" in shell("review -", status=1, stdin=b"{}").err
    assert "Cannot read gone.json" in shell("review gone.json", status=2).err
