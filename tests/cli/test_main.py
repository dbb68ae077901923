import os
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest

from expacity_cli.main import COMMANDS
from tests.support.processes import EXPACITY

GROUPS = [
    names for part in COMMANDS.values() for module, names in part.items() if module != "hosting"
]


def test_version(shell):
    assert shell("--version").out == f"expacity {version('expacity')}\n"


def test_a_mistyped_command_gets_a_suggestion(shell):
    assert "'board'" in shell("baord", status=2).err


@pytest.mark.parametrize("names", GROUPS)
def test_each_command_has_an_example_in_its_help_and_a_row_in_the_manual(shell, names):
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    for name in names.split():
        assert f"expacity {name}" in shell(f"{name} --help").out.partition("\n")[2]
        assert re.search(f"`{name}[ `]", manual)


def test_a_shell_completes_commands():
    asked = {"_EXPACITY_COMPLETE": "complete_bash", "COMP_WORDS": "expacity re", "COMP_CWORD": "1"}
    done = subprocess.run([EXPACITY], env=os.environ | asked, capture_output=True, text=True)
    assert done.stdout.split() == ["replace", "rematch", "resign", "review"]


def test_an_answer_that_makes_no_sense_gives_no_traceback(shell, club, wire, monkeypatch):
    monkeypatch.delenv("EXPACITY_DEBUG")
    wire.app = lambda _, start_response: start_response("200 OK", []) and [b"{}"]
    assert "did not expect" in shell("board", club.member("ann"), status=1).err
