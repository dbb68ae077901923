"""Cards and scores in words, made from the same rows that the rules read."""

import re
from collections.abc import Iterable

from .cards import Goal, Measure
from .city import Term

_MEASURES: dict[Measure, str] = {
    "tallest": "floors of your tallest roofed building",
    "homes": "your roofed homes",
    "offices": "your roofed offices",
    "floors": "floors in all your roofed buildings",
    "contracts": "contracts you claimed",
    "district": "your roofed buildings in one connected group",
}


def measure(goal: Goal) -> str:
    """What a goal counts."""
    return _MEASURES[goal.counts]


def arithmetic(terms: Iterable[Term], floors: int, points: int) -> str:
    """A roof's score, worked out: "(1 + 2 school - 1 empty lot) × 3 floors = 6"."""
    parts = "".join(f" {'-' if value < 0 else '+'} {abs(value)} {what}" for what, value in terms)
    return f"{f'(1{parts})' if parts else '1'} × {counted(floors, 'floor')} = {points}"


def counted(number: int, noun: str) -> str:
    """A number and its noun: "1 floor", "2 floors"."""
    if number == 1:
        return f"1 {noun}"
    if re.search("[^aeiou]y$", noun):
        return f"{number} {noun[:-1]}ies"
    return f"{number} {noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'}"


def listed(parts: Iterable[str]) -> str:
    """A list as in a sentence: "a, b and c"."""
    *rest, last = list(parts) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last
