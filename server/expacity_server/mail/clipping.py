"""Keeping HTML short enough that Gmail does not clip it, by leaving out the least useful."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from .blocks import Block, Board, Links, Paragraph, Rows, Sample
from .mime import quoted_printable

MOST_BYTES = 92_000
"""As sent. Gmail clips at 102 kB, and a relay on the way may lengthen the links."""
_MOST_GROWTH = 4
"""Quoted-printable makes three bytes of one, and breaks lines."""


class Worth(IntEnum):
    EXTRA = auto()
    DETAIL = auto()
    PICTURE = auto()
    HAND = auto()
    MOVE = auto()
    WAY_IN = auto()


class Part(NamedTuple):
    """HTML that stays or goes as one."""

    html: str
    worth: Worth


def worth_of(block: Block) -> Worth:
    match block:
        case Paragraph(tone="small") | Sample(is_prominent=False):
            return Worth.EXTRA
        case Paragraph(tone="plain") | Rows(is_vital=False) | Links(is_aside=True):
            return Worth.DETAIL
        case Board():
            return Worth.PICTURE
        case Rows():
            return Worth.HAND
        case Paragraph() | Sample():
            return Worth.MOVE
    return Worth.WAY_IN


def size_as_sent(html: str) -> int:
    """In quoted-printable, with CRLF. The sizes of a text's lines add up to that of the text."""
    return len(quoted_printable(html))


def fits(parts: Sequence[Part], room: int) -> bool:
    html = "".join(part.html for part in parts)
    return _MOST_GROWTH * len(html.encode()) <= room or size_as_sent(html) <= room


def fitting(parts: Sequence[Part], room: int) -> list[Part]:
    """Those that have room, in their order. Of equal worth, the earlier gets it first."""
    if fits(parts, room):
        return list(parts)
    kept = set()
    for at in sorted(range(len(parts)), key=lambda at: -parts[at].worth):
        if (size := size_as_sent(parts[at].html)) <= room:
            room -= size
            kept.add(at)
    return [part for at, part in enumerate(parts) if at in kept]
