"""A number with its unit: "1 point", "2 points"."""

from ..phrase import Phrase, Plural


def points(n: int) -> Phrase:
    return Plural("{n} point", "{n} points", n)


def blocks(n: int) -> Phrase:
    return Plural("{n} block", "{n} blocks", n)


def floors(n: int) -> Phrase:
    return Plural("{n} floor", "{n} floors", n)


def contracts(n: int) -> Phrase:
    return Plural("{n} contract", "{n} contracts", n)
