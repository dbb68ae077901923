"""How much to measure, how to take turns at it, and how to print what was found."""

from statistics import median
from typing import NamedTuple


class Size(NamedTuple):
    rounds: int = 5
    tables: int = 16
    """Games that are played at once."""
    seconds: float = 2.5
    """A peer's round stops after this long, if its games are not over by then."""
    rebuilt: int = 160
    few: int = 1_000
    many: int = 100_000
    deadlines: int = 10_000
    rated: int = 5_000


FULL = Size()
QUICK = Size(rounds=1, tables=2, seconds=0.3, rebuilt=2, few=4, many=20, deadlines=4, rated=12)


class Figure(NamedTuple):
    """Ours, perhaps beside another's. The target bounds their ratio, or else our figure."""

    what: str
    unit: str
    ours: float
    beside: str = ""
    theirs: float | None = None
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self):
        line = f"{self.what:<46}{_number(self.ours):>9} {self.unit:<9}"
        judged = self.ours
        if self.theirs is not None:
            judged = self.ours / self.theirs
            line += f"{self.beside:<30}{_number(self.theirs):>9}  ratio {judged:5.2f}"
        if self.at_least is not None:
            line += f"  {'holds' if judged >= self.at_least else 'MISSED'}: >= {self.at_least}"
        if self.at_most is not None:
            line += f"  {'holds' if judged <= self.at_most else 'MISSED'}: <= {self.at_most}"
        return line.rstrip()


def interleaved(sides, rounds):
    """The median of what each side gives: a number, or a named tuple of numbers.

    The sides take turns, so that a busy spell hits them all. The first round only warms up.
    """
    results = [{name: side() for name, side in sides.items()} for _ in range(1 + rounds)][1:]
    return {name: _median([result[name] for result in results]) for name in sides}


def percentile(values, share):
    return sorted(values)[int(share * (len(values) - 1))]


def _median(results):
    if isinstance(results[0], tuple):
        return type(results[0])(*map(median, zip(*results, strict=True)))
    return median(results)


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
