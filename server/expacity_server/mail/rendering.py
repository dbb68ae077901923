"""A mail's blocks as plain text, and as HTML."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from secrets import token_hex
from textwrap import shorten
from typing import Any, NamedTuple, Self

import jinja2
from jinja2.runtime import Context
from pydantic_core import to_json

from expacity_engine import board
from expacity_engine.documents import PositionDoc
from expacity_engine.phrase import Joined, Language, Phrase, Text

from .blocks import Block, Board, Heading, Links, Paragraph, Rows, Sample, Title, Wording
from .clipping import MOST_BYTES, Part, Worth, fits, fitting, size_as_sent, worth_of
from .frame import CLOSING, LONGEST_PREVIEW, OPENING, PREVIEW_MARK
from .picture import GROUND, Picture, draw_city

BOARD_WIDTH = 72
"""Leaves room for quote marks. Prose is not wrapped, so that a phone can do it well."""
_NARROW_BOARD_WIDTH = 50
"""In the HTML, where a wider one would make a phone shrink the whole mail."""

_SHORTENED = Phrase("This mail would be too long to arrive whole, so some details are left out.")
_ON_THE_PAGE = Phrase("The game's page has them all, with any table talk.")
_WORDS = {
    "opening": OPENING,
    "closing": CLOSING,
    "picture": Phrase("A map of the city"),
    "characters": Phrase("The map in characters"),
    "unsubscribe": Phrase("Get no more of these mails"),
}


@jinja2.pass_context
def _worded(context: Context, value: object) -> object:
    return context["language"].say(value) if isinstance(value, Phrase) else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__name__.rpartition(".")[0]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_worded,
    trim_blocks=True,
    auto_reload=False,
)


class Map(NamedTuple):
    """A board, drawn once for both forms of a mail."""

    text: str
    narrow_text: str
    picture: Picture
    cid: str


@dataclass(frozen=True)
class _City:
    """A board, equal to any that looks the same. One move often sends it to several people."""

    look: bytes
    position: PositionDoc = field(compare=False)

    @classmethod
    def of(cls, position: PositionDoc) -> Self:
        players = [(each["name"], each["seat"], each["last"]) for each in position["players"]]
        shown = position["tiles"], position["free"], position["modifiers"], players
        return cls(to_json(shown), position)


def draw_maps(wording: Wording) -> dict[int, Map]:
    """Each board of a mail, by its place among the blocks."""
    return {
        at: Map(
            *_drawn(_City.of(block.position), wording.language, block.has_legend),
            f"city.{token_hex(8)}@expacity",
        )
        for at, block in enumerate(wording.blocks)
        if isinstance(block, Board)
    }


@lru_cache(maxsize=4)
def _drawn(city: _City, language: Language, has_legend: bool) -> tuple[str, str, Picture]:
    return (
        board.plain(city.position, BOARD_WIDTH, language, is_brief=not has_legend),
        board.plain(city.position, _NARROW_BOARD_WIDTH, language, is_brief=True),
        draw_city(city.position, language),
    )


def as_html(wording: Wording, unsubscribe: str | None, maps: Mapping[int, Map]) -> str:
    """At most `MOST_BYTES` as sent. If anything but a map in characters has to go, it says so."""
    show = _macros(wording.language)
    top, bottom = str(show.top(_preview(wording))), str(show.bottom(unsubscribe))
    room = MOST_BYTES - size_as_sent(top + bottom)
    parts = list(_parts(wording, maps))
    if not fits(parts, room):
        why = Joined(" ", [_SHORTENED, _ON_THE_PAGE if wording.has_pages else None])
        parts.insert(0, Part(str(show.Paragraph(Paragraph(why))), Worth.WAY_IN))
    elif len(maps) == 1:
        (only,) = maps.values()
        parts.append(Part(str(show.characters(only.narrow_text)), Worth.EXTRA))
    return "".join([top, *(part.html for part in fitting(parts, room)), bottom])


@cache
def _macros(language: Language) -> Any:
    known = {"language": language, "words": _WORDS, "board": board, "ground": GROUND}
    return _TEMPLATES.get_template("mail.html").make_module(known)


def _parts(wording: Wording, maps: Mapping[int, Map]) -> Iterator[Part]:
    """Each block, with the heading above it. The template has a macro named after each type."""
    show, html = _macros(wording.language), ""
    for at, block in enumerate(wording.blocks):
        macro = show.city if at in maps else getattr(show, type(block).__name__)
        html += str(macro(block, maps[at]) if at in maps else macro(block))
        if not isinstance(block, Heading):
            yield Part(html, worth_of(block))
            html = ""


def _preview(wording: Wording) -> str:
    said = " ".join(wording.language.say(wording.preview).split())
    is_long = len(said) > LONGEST_PREVIEW
    return f"{PREVIEW_MARK} {shorten(said, LONGEST_PREVIEW, placeholder='…') if is_long else said}"


def as_text(wording: Wording, unsubscribe: str | None, maps: Mapping[int, Map]) -> str:
    say = wording.language.say
    lines, before = [_preview(wording), say(OPENING)], None
    for at, block in enumerate(wording.blocks):
        if not _is_close(before, block):
            lines.append("")
        lines += [maps[at].text] if at in maps else _lines(block, say)
        before = block
    footer = Phrase("To get no more of these mails: {link}", link=unsubscribe)
    return "\n".join([*lines, "", *([say(footer)] if unsubscribe else []), say(CLOSING), ""])


def _is_close(before: Block | None, block: Block) -> bool:
    match before, block:
        case (Heading(), _) | (Paragraph(tone="small"), Paragraph(tone="small")):
            return True
        case Sample(is_prominent=False), Sample(is_prominent=False):
            return True
    return False


def _lines(block: Block, say: Callable[[Text], str]) -> Iterator[str]:
    match block:
        case Title(text, subtitle):
            yield say(Joined(": ", [text, subtitle]))
        case Heading(text):
            yield say(text).upper()
        case Paragraph(text):
            yield say(text)
        case Rows(rows):
            for row in rows:
                bullet = "-" if row.seat is None else board.MARKS[row.seat]
                name = say(Joined(", ", [row.name, row.value]))
                yield f"{bullet} {say(Joined(': ', [name, row.detail]))}"
        case Sample(label, typed, remark, is_prominent=True):
            yield from filter(None, [f"{say(label)}: {say(typed)}", say(remark)])
        case Sample(label, typed, remark):
            yield f"{say(label)}: {say(typed)}" + (f"  ({say(remark)})" if remark else "")
        case Links(links):
            yield from (f"{say(link.label)}: {link.url}" for link in links)
