"""The one way to the terminal, where phrases become words.

Whatever a server or a file said is only ever printed as text.
"""

import json
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO
from unicodedata import east_asian_width

from expacity_engine.board import ASCII, COLOURS, Row, Span
from expacity_engine.phrase import ENGLISH, Phrase, Text

Line = Text | Row

language = ENGLISH
"""The language that phrases are worded in. `speech` chooses it."""

_FILLER = "\uffff"
"""Put after each wide character, so that `len` and `textwrap` count its two columns."""
_limits: list[int] = []
_STYLES = {
    "label": "1",
    "grid": "38;5;244",
    "free": "38;5;244",
    "residential": "38;5;231;48;5;22",
    "commercial": "38;5;231;48;5;18",
    "modifier": "38;5;231;48;5;88",
    "city-hall": "1;38;5;16;48;5;252",
}
_SHADES = (0, 95, 135, 175, 215, 255)
"""The levels of red, green and blue in a terminal's 256 colours."""


def words(text: Text) -> str:
    return language.say(text)


def say(*lines: Line) -> None:
    """Print results."""
    _write(sys.stdout, lines)


def tell(*sentences: Text) -> None:
    """Print messages, which a script that reads the results does not want."""
    sys.stdout.flush()
    lines = (line for each in sentences for line in words(each).split("\n"))
    _write(sys.stderr, wrapped(lines) if sys.stderr.isatty() else lines)


def say_json(document: object) -> None:
    """Print a document. JSON's escapes keep it ASCII, and so free of control characters."""
    print(json.dumps(document, indent=2))


def attended() -> bool:
    """Whether a person is there to answer a question."""
    return sys.stdin is not None and _is_terminal(sys.stdin) and _is_terminal(sys.stdout)


def width() -> int:
    """How many characters fit on a line."""
    return min([max(shutil.get_terminal_size().columns, 30), *_limits])


def height() -> int:
    return max(shutil.get_terminal_size().lines, 12)


@contextmanager
def narrowed(columns: int) -> Iterator[None]:
    """Lay out what is made in the block for at most so many columns."""
    _limits.append(columns)
    try:
        yield
    finally:
        _limits.pop()


def rows_of(lines: Iterable[Line]) -> list[Row]:
    return [[Span(words(line))] if isinstance(line, str | Phrase) else line for line in lines]


def length(row: Row) -> int:
    """In columns, of which a character of an East Asian script, or an emoji, takes two."""
    return sum(len(_with_wide_characters_doubled(span.text)) for span in row)


def cut(row: Row, *, has_more: bool = False) -> Row:
    """A row that fits the line, and ends in an ellipsis if anything is missing."""
    if length(row) <= width() and not has_more:
        return row
    kept: Row = []
    for span in row:
        kept.append(span._replace(text=span.text[: width()]))
        while length(kept) >= width():
            kept[-1] = span._replace(text=kept[-1].text[:-1])
    return [*kept, Span("…")]


def heading(text: Text) -> Row:
    return [Span(words(text), "label")]


def wrapped(lines: Iterable[Text], indent: str = "", first: str = "") -> list[str]:
    """Long lines broken between words, so that no id or address is cut.

    Each starts with `first`, and goes on with `indent`.
    """
    wrapper = textwrap.TextWrapper(
        width(), subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    padded = (_with_wide_characters_doubled(first + words(line)) for line in lines)
    return [part.replace(_FILLER, "") for line in padded for part in wrapper.wrap(line) or [""]]


def table(
    rows: Iterable[Sequence[Text | int]], indent: str = "", *, wrap: bool = True
) -> list[str]:
    """Rows in columns, numbers to the right. On a terminal, the last column can wrap."""
    cells = [[cell if isinstance(cell, int) else words(cell) for cell in row] for row in rows]
    columns = list(zip(*cells, strict=True))
    widths = [max(len(str(cell)) for cell in column) for column in columns]
    sides = [">" if any(isinstance(cell, int) for cell in column) else "<" for column in columns]
    hanging = indent + " " * min(sum(widths[:-1]) + 2 * len(widths[:-1]), width() // 2)
    lines = (
        indent + "  ".join(f"{cell!s:{sides[i]}{widths[i]}}" for i, cell in enumerate(row)).rstrip()
        for row in cells
    )
    return wrapped(lines, hanging) if wrap and (sys.stdout.isatty() or _limits) else list(lines)


def _with_wide_characters_doubled(text: str) -> str:
    if text.isascii():
        return text
    return "".join(char + _FILLER * (east_asian_width(char) in "WF") for char in text)


def _printable(text: str) -> str:
    """Text with `?` for each character that could steer a terminal or reorder a line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def _write(stream: TextIO, lines: Iterable[Line]) -> None:
    colour = _shows_colour(stream)
    rows = rows_of(lines)
    text = "".join("".join(_paint(span, colour) for span in row).rstrip() + "\n" for row in rows)
    encoding = stream.encoding or "ascii"
    if not encoding.lower().startswith("utf"):
        text = text.translate(ASCII).encode(encoding, "replace").decode(encoding)
    stream.write(text)
    stream.flush()


def _shows_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    capable = stream.isatty() and os.environ.get("TERM") != "dumb"
    if capable and sys.platform == "win32":
        from . import console

        capable = console.turn_on_colour(stream)
    return capable or bool(os.environ.get("FORCE_COLOR"))


def _is_terminal(stream: TextIO) -> bool:
    if sys.platform == "win32" and stream.isatty():
        from . import console

        return console.mode(stream) is not None
    return stream.isatty()


def _paint(span: Span, colour: bool) -> str:
    text = _printable(span.text)
    if not colour or span.style == "plain":
        return text
    if span.style == "owner":
        return f"\x1b[38;5;16;48;5;{_nearest(COLOURS[span.seat])}m{text}\x1b[0m"
    return f"\x1b[{_STYLES[span.style]}m{text}\x1b[0m"


def _nearest(colour: str) -> int:
    """The number of the terminal colour that comes closest to `#RRGGBB`."""
    red, green, blue = (
        min((abs(shade - level), step) for step, shade in enumerate(_SHADES))[1]
        for level in bytes.fromhex(colour[1:])
    )
    return 16 + 36 * red + 6 * green + blue
