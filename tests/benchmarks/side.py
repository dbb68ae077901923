"""One benchmark as a process, of today's code or of the release's, whichever is on its path.

It works only while it holds the baton: it asks for that with an empty line before each round, and
gets it with one. Its last line is its figures.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path
from statistics import mean

from tests.benchmarks import figures

LONGEST = 3 * 3600


def main(name, size, folder):
    _await_baton()
    figures.interleaved = _taking_turns(figures.interleaved)
    benchmark = import_module("tests.benchmarks.__main__").BENCHMARKS[name]
    if benchmark.__module__.endswith("chores"):
        _count_the_mail_too(sys.modules[benchmark.__module__])
    found = list(benchmark(figures.Size(*json.loads(size)[: len(figures.FULL)]), Path(folder)))
    if name in ("mail", "deadlines"):
        sizes = [
            len(mail.read_bytes().replace(b"\n", b"\r\n")) / 1000
            for mail in Path(folder).glob("mail/new/*")
        ]
        found.append(figures.Figure("  mails sent", "", len(sizes)))
        found.append(figures.Figure("  their size as sent, mean", "kB", mean(sizes)))
        found.append(
            figures.Figure(
                "  the largest", "kB", max(sizes), at_most=70 if name == "mail" else None
            )
        )
    print(json.dumps(found), flush=True)


def _await_baton():
    print(flush=True)
    input()


def _taking_turns(interleaved):
    def by_turns(sides, rounds):
        first = next(iter(sides))
        return interleaved(sides | {first: lambda: _await_baton() or sides[first]()}, rounds)

    return by_turns


def _count_the_mail_too(chores):
    """The release stopped its clock when the turns were played."""
    until_played, chores.LONGEST = chores._seconds_until_none, LONGEST
    theirs = chores.Mail.game_id == chores.Game.id, chores.Game.turn > chores.PLAYED + 1

    def until_sent(stock, conditions):
        start = time.perf_counter()
        until_played(stock, conditions)
        while stock.count(chores.Mail, chores.Mail.status == "queued", *theirs):
            time.sleep(1)
        return time.perf_counter() - start

    chores._seconds_until_none = until_sent


if __name__ == "__main__":
    main(*sys.argv[1:])
