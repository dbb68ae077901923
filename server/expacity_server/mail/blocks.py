"""What a mail says, apart from how it looks. `rendering` makes the text and the HTML of it.

No block may begin with an order or with one of a reply's words: samples come after a label.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from expacity_engine.documents import PositionDoc
from expacity_engine.phrase import Language, Text


@dataclass(frozen=True)
class Title:
    text: Text
    subtitle: Text = ""


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Paragraph:
    text: Text
    tone: Literal["plain", "notice", "alert", "small"] = "plain"


class Row(NamedTuple):
    """One entry of a list. `seat` puts that seat's mark before it."""

    name: Text
    detail: Text = ""
    value: Text = ""
    seat: int | None = None


@dataclass(frozen=True)
class Rows:
    rows: Sequence[Row]
    is_vital: bool = False
    """Needed to make a move, and so among the last to go from a mail that is too long."""


@dataclass(frozen=True)
class Sample:
    """Something to type, on one line with its label."""

    label: Text
    typed: Text
    remark: Text = ""
    is_prominent: bool = False


class Link(NamedTuple):
    label: Text
    url: str


@dataclass(frozen=True)
class Links:
    """The first is a button, unless they are an aside."""

    links: Sequence[Link]
    is_aside: bool = False


@dataclass(frozen=True)
class Board:
    position: PositionDoc
    has_legend: bool = True


Block = Title | Heading | Paragraph | Rows | Sample | Links | Board


@dataclass(frozen=True)
class Wording:
    subject: Text
    preview: Text
    blocks: Sequence[Block]
    language: Language
    has_pages: bool = True
