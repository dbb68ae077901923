"""The commands run in this process, and speak HTTP to the service on a loopback port."""

import io
import json
import shlex
from typing import NamedTuple

import pytest

from expacity_cli.api import Api
from expacity_cli.main import run
from tests.support.wire import Wire


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def wire(club, monkeypatch):
    served = Wire(club)
    monkeypatch.setenv("EXPACITY_SERVER", served.url)
    yield served
    served.close()


@pytest.fixture
def shell(capsys, monkeypatch):
    """`shell("board --json", who=ann)` runs a command, which must give the `status` named."""
    monkeypatch.setattr(Api, "pauses", (0, 0))
    for name, value in {"COLUMNS": "80", "EXPACITY_DEBUG": "1", "TZ": "UTC"}.items():
        monkeypatch.setenv(name, value)
    for name in "NO_COLOR", "FORCE_COLOR":
        monkeypatch.delenv(name, raising=False)

    def call(line, who=None, status=0, stdin=b""):
        with monkeypatch.context() as patch:
            patch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
            if who:
                patch.setenv("EXPACITY_TOKEN", who.token)
            done = Done(run(shlex.split(line)), *capsys.readouterr())
        assert done.status == status, done
        return done

    return call


@pytest.fixture
def game(club, wire):
    """A running game of ann and bob, in which every tile is a residential lot."""
    rules = """
        pieces = { residential = 12, commercial = 0, supply = 6, reserve = 49, hand = 2, goals = 1 }
        goals = [{ id = "most-homes", points = 5, counts = "homes" }]
        contracts = [
          { id = "first-home", points = 3, needs = [{ type = "home" }] },
          { id = "any-roof", points = 3, needs = [{ type = "building" }] },
        ]
    """
    return club.game("ann", "bob", rules=rules)


@pytest.fixture
def mover(club, game):
    return club.mover(game)


@pytest.fixture
def waiter(club, game):
    return club.waiter(game)
