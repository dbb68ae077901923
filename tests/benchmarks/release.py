"""A benchmark beside the same one of the release, which runs its own copy on its own code."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks import peers
from tests.benchmarks.figures import Figure

ROOT = Path(__file__).parents[2]
NOISE = 1.05
"""What counts as no worse, since the same code differs by about this much between runs."""

COMPARED = {
    "rebuild": {0: {"at_least": round(1 / NOISE, 2)}},
    "random": {0: {"at_least": round(1 / NOISE, 2)}},
    "board": {0: {"at_most": NOISE}},
    "late": {0: {"at_most": NOISE}},
    "many": {place: {"at_most": NOISE} for place in range(3)},
    "memory": {0: {}, 2: {"at_most": NOISE}, 4: {}},
    "mail": {0: {"at_least": 5}, 2: {}, 3: {}},
    "deadlines": {0: {"at_most": 0.333}, 2: {}, 3: {}, 4: {}, 5: {}},
}
"""For each benchmark, the figures to compare, by their place, and the target for the ratio."""


def beside(name, size, folder):
    """Today's figures, each followed by its ratio to the release's."""
    ours, theirs = _by_turns(name, size, folder, [ROOT, peers.release(ROOT)])
    for place, figure in enumerate(ours):
        target = COMPARED[name].get(place)
        if target is None or figure.theirs or figure.at_most:
            yield figure
        if target is not None:
            yield Figure(*figure[:3], "the release", theirs[place].ours, **target)


def _by_turns(name, size, folder, roots):
    """Only one side works at a time, and they change after each round."""
    with ExitStack() as stack:
        sides = [
            stack.enter_context(_start(name, size, folder / str(number), root))
            for number, root in enumerate(roots)
        ]
        said = [side.stdout.readline() for side in sides]
        while "\n" in said:
            for number, side in enumerate(sides):
                if said[number] == "\n":
                    print(file=side.stdin, flush=True)
                    said[number] = side.stdout.readline()
    assert all(said), f"{name} failed"
    return [[Figure(*each) for each in json.loads(line)] for line in said]


def _start(name, size, folder, root):
    folder.mkdir()
    script = Path(__file__).with_name("side.py")
    return subprocess.Popen(
        [sys.executable, "-P", script, name, json.dumps(size), folder],
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(root)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
