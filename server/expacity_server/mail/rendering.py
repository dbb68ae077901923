"""A mail's blocks as plain text, and as HTML."""

from collections.abc import Iterator, Mapping

import jinja2

from expacity_engine import board

from .blocks import Block, Board, Heading, Links, Paragraph, Row, Rows, Sample, Title, Wording
from .frame import CLOSING, OPENING
from .picture import GROUND

BOARD_WIDTH = 72
"""Leaves room for quote marks. Prose is not wrapped, so that a phone can do it well."""


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__name__.rpartition(".")[0]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)


def as_html(
    wording: Wording, unsubscribe: str | None, pictures: Mapping[int, tuple[str, int]]
) -> str:
    """`pictures` has the content id and the width of each board, by its place among the blocks."""
    return (
        _TEMPLATES.get_template("mail.html")
        .render(
            blocks=[(type(block).__name__, block) for block in wording.blocks],
            pictures=pictures,
            unsubscribe=unsubscribe,
            opening=OPENING,
            closing=CLOSING,
            board=board,
            board_width=BOARD_WIDTH,
            ground=GROUND,
        )
        .lstrip()
    )


def as_text(wording: Wording, unsubscribe: str | None) -> str:
    lines, before = [OPENING], None
    for block in wording.blocks:
        if not _is_close(before, block):
            lines.append("")
        lines += _lines(block)
        before = block
    footer = [f"To get no more of these mails: {unsubscribe}"] if unsubscribe else []
    return "\n".join([*lines, "", *footer, CLOSING, ""])


def _is_close(before: Block | None, block: Block) -> bool:
    match before, block:
        case (Heading(), _) | (Paragraph(tone="small"), Paragraph(tone="small")):
            return True
        case Sample(is_prominent=False), Sample(is_prominent=False):
            return True
    return False


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Title(text, subtitle):
            yield f"{text}: {subtitle}" if subtitle else text
        case Heading(text):
            yield text.upper()
        case Paragraph(text):
            yield text
        case Rows(rows):
            yield from map(_row, rows)
        case Sample(label, typed, remark, is_prominent=True):
            yield from filter(None, [f"{label}: {typed}", remark])
        case Sample(label, typed, remark):
            yield f"{label}: {typed}" + (f"  ({remark})" if remark else "")
        case Links(links):
            yield from (f"{link.label}: {link.url}" for link in links)
        case Board(position):
            yield board.plain(position, BOARD_WIDTH)


def _row(row: Row) -> str:
    bullet = "-" if row.seat is None else board.MARKS[row.seat]
    name = ", ".join(filter(None, [row.name, row.value]))
    return f"{bullet} " + ": ".join(filter(None, [name, row.detail]))
