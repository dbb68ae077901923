"""Where the lines and ticks of a plot lie."""

import math
from collections.abc import Sequence


class Plot:
    """`steps` has each line's value at each step, such as each seat's score after each turn."""

    width, height = 300, 150

    def __init__(self, steps: Sequence[Sequence[int]]) -> None:
        self.steps = steps
        values = [value for step in steps for value in step]
        gap = 5 * max(math.ceil((max(values) - min(values)) / 25), 1)
        low = min(values) // gap * gap
        self.ticks = range(low, max(math.ceil(max(values) / gap) * gap, low + gap) + 1, gap)

    def x(self, step: int) -> float:
        return round(self.width * step / max(len(self.steps) - 1, 1), 1)

    def y(self, value: int) -> float:
        return round(self.height * (self.ticks[-1] - value) / (self.ticks[-1] - self.ticks[0]), 1)

    def rise(self, points: float) -> float:
        """The height of a bar, on the lines' own scale."""
        return round(min(self.height * points / (self.ticks[-1] - self.ticks[0]), self.height), 1)

    def line(self, number: int) -> str:
        return " ".join(f"{self.x(at)},{self.y(it[number])}" for at, it in enumerate(self.steps))
