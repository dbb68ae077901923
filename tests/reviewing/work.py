"""How much processor time a review takes: `python -m tests.reviewing.work`, on an idle machine."""

from statistics import median
from time import process_time

from expacity_engine.review.assessing import assess
from expacity_engine.rulebook import choose_rules
from tests.engine.test_bots_work import GROUP, LINE, largest_rules

from .games import played_out

RUNS = 3
TABLES = {
    "standard, 2 players": (2, None),
    "standard, 4 players": (4, None),
    "short, 2 players": (2, choose_rules("short")),
    "largest, lines, 2 players": (2, largest_rules(LINE)),
    "largest, groups, 4 players": (4, largest_rules(GROUP)),
}


def seconds(work, *arguments):
    start = process_time()
    work(*arguments)
    return process_time() - start


def main():
    baseline = median(seconds(played_out, ["hard"] * 2, str(run)) for run in range(RUNS))
    print(f"a standard game of hard against hard: {baseline:.1f} s")
    for name, (seats, rules) in TABLES.items():
        logs = (played_out(["normal"] * seats, str(run), rules)[0] for run in range(RUNS))
        taken = median(seconds(list, assess(log)) for log in logs)
        print(f"{name}: {taken:.1f} s, {taken / baseline:.1f} times that")


if __name__ == "__main__":
    main()
