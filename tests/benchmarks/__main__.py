"""Measure Expacity beside its peers. docs/performance.md explains each figure."""

import argparse
import os
import platform
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks import (
    client,
    clubs,
    engine,
    footprint,
    growth,
    jobs,
    polling,
    release,
    throughput,
)
from tests.benchmarks.figures import FULL, QUICK

BENCHMARKS = {
    "orders": throughput.orders,
    "turns": throughput.turns,
    "pulse": polling.pulse,
    "rebuild": engine.rebuild,
    "random": engine.random_games,
    "board": client.board,
    "late": growth.late,
    "many": growth.many,
    "clubs": clubs.many,
    "memory": footprint.memory,
    "disk": footprint.disk,
    "mail": jobs.mail,
    "deadlines": jobs.deadlines,
}


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks",
        description=__doc__,
        epilog="\n".join(f"{name:<11}{each.__doc__}" for name, each in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="what to measure; all by default")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, only to see that it runs")
    parser.add_argument("--alone", action="store_true", help="without the release beside it")
    parser.add_argument("--deadlines", type=int, metavar="N", help="so many, in place of 10,000")
    asked = parser.parse_args()
    if unknown := set(asked.names) - set(BENCHMARKS):
        parser.error(f"there is no {', '.join(unknown)}; the names are {', '.join(BENCHMARKS)}")
    for name in [name for name in os.environ if name.startswith("EXPACITY_")]:
        del os.environ[name]  # A host's own settings would send real mail.
    os.environ["NO_PROXY"] = "127.0.0.1"
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores", end="")
    print(f", load average {os.getloadavg()[0]:.1f} at the start")
    size = QUICK if asked.quick else FULL
    size = size._replace(deadlines=asked.deadlines or size.deadlines)
    for name in asked.names or BENCHMARKS:
        with tempfile.TemporaryDirectory(prefix="expacity-benchmark-") as folder:
            is_compared = name in release.COMPARED and not asked.alone
            benchmark = partial(release.beside, name) if is_compared else BENCHMARKS[name]
            for figure in benchmark(size, Path(folder)):
                print(figure, flush=True)


if __name__ == "__main__":
    main()
