"""How true a review is, measured by self-play: `python -m tests.reviewing`.

docs/bots.md has the figures. The exit status is 1 if one of its four claims fails.

Half of the thrown turns build nothing and half are random orders; the other turns are `normal`'s.
It also prints how far a turn's loss moves with other guesses at the hidden tiles, and how many
points of the final margin go with one point of loss or luck.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice

from . import claims, trials

MIXED = (("hard", "normal"), ("normal", "easy"), ("hard", "easy"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=60, help="for each reviewed series")
    parser.add_argument("--seed", default="review")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:

        def series(name, trial, tables, times=1):
            seeds = [f"{options.seed} {name} {n}" for n in range(round(options.games * times))]
            return [*pool.map(trial, islice(cycle(tables), len(seeds)), seeds)]

        equals = [("normal", "normal")]
        mixed = series("mixed", trials.reviewed, MIXED)
        verdicts = [
            claims.loss_ranks_the_levels(mixed),
            claims.thrown_turns_stand_out(series("thrown", trials.with_thrown_turns, equals, 0.75)),
            claims.luck_averages_zero(series("luck", trials.luck_alone, equals, 10)),
            claims.both_explain_more("unequal players", mixed),
            claims.both_explain_more("equal players", series("even", trials.reviewed, equals, 2)),
        ]
        claims.roughness(series("twice", trials.weighed_twice, equals, 0.1))
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
