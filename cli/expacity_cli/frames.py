"""A game on one screen: the map, and as much else as there is room for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from expacity_engine.board import Row, Span, layout
from expacity_engine.phrase import Joined, Phrase, Text
from expacity_engine.places import coordinates

from . import panels, terminal
from .panels import News, Panel, Rank
from .small_map import READABLE, SmallMap

if TYPE_CHECKING:
    from expacity_engine.api_documents import ViewDoc

COMPACT_WIDTH, COMPACT_LINES = 80, 11
"""The columns of `board --compact`, and its lines besides one for each row that has a tile."""
WIDE, SIDE = 100, 46
"""From `WIDE` columns on, the panels stand beside the map, if it leaves them `SIDE` columns."""
TALL = 40
"""From this many lines on, the full board is drawn where it fits, with two lines for a tile."""
_PRESSING = (Rank.NEWS, Rank.SCORES)
_GUTTER, _MORE_SIDE = 3, 20
_TYPE_BOARD = Phrase("more: board")
_LEAST_MAP = 5
_BESIDE_THE_MAP = 4
"""Lines that always stand with the map: the title, the hand, and two for what to do."""


def compact(view: ViewDoc) -> list[Row]:
    rows = {coordinates(tile["at"])[0] for tile in view["tiles"]}
    if not view["fingerprint"]:  # An earlier position has nothing to do in it.
        view = {**view, "you": None}
    with terminal.narrowed(COMPACT_WIDTH):
        return frame(view, len(rows) + COMPACT_LINES, is_small=True)


def spare_lines(view: ViewDoc, height: int) -> int:
    """How long an answer can be, and leave all of the map in view."""
    return height - SmallMap(view, terminal.width()).height - _BESIDE_THE_MAP


def frame(
    view: ViewDoc,
    height: int,
    to_do: Iterable[Panel] | None = None,
    *,
    news: News = (),
    said: Sequence[Row] = (),
    more: Text | None = None,
    rest_is: Text = _TYPE_BOARD,
    is_small: bool = False,
) -> list[Row]:
    """At most `height` lines. `said` answers what was just typed, and `more` adds to the title.

    If a panel finds no room, `rest_is` is added to the title, to say how to see the rest.
    """
    title = panels.title(view, more)
    said = [*map(terminal.cut, said[: max(height - _LEAST_MAP - _BESIDE_THE_MAP, 1)])]
    bottom = [Panel(Rank.VITAL, said, said), *(to_do or panels.to_do(view))]
    if terminal.width() >= WIDE and (wide := _side_by_side(view, height, title, news, bottom)):
        return wide
    below = [*_around(view, news), *bottom]
    room = height - _vital([title, *below])
    full = None if is_small or height < TALL else _full_board(view, room - len(below))
    wanted = sum(each.rank in _PRESSING for each in below)
    city, legend = (full, []) if full else _small_board(view, room, 0 if is_small else wanted)
    top, *rest = _fitted([title, *legend, *below], height - len(city))
    if not is_small and any(
        each.short and not rows for each, rows in zip([*legend, *below], rest, strict=True)
    ):
        top = panels.title(view, Joined(" · ", [more, rest_is])).full
    return [*top, *city, *(row for rows in rest for row in rows)][-height:]


def _side_by_side(
    view: ViewDoc, height: int, title: Panel, news: News, bottom: list[Panel]
) -> list[Row] | None:
    most = terminal.width() - SIDE - _GUTTER
    if SmallMap(view, most).size < READABLE:
        return None
    if height < TALL and SmallMap(view, most - _MORE_SIDE).size > READABLE:
        most -= _MORE_SIDE
    under = [row for each in bottom for row in each.full]
    room = height - len(under) - 1
    with terminal.narrowed(most):
        full = _full_board(view, room) if height >= TALL else None
        city, legend = (full, []) if full else _small_board(view, room)
        city += [row for rows in _fitted(legend, room - len(city)) for row in rows]
    left = max(map(terminal.length, city)) + _GUTTER
    with terminal.narrowed(terminal.width() - left):
        right = [row for rows in _fitted(_around(view, news), room) for row in rows]
    pairs = zip_longest(city, right, fillvalue=Row())
    middle = [[*one, Span(" " * (left - terminal.length(one))), *other] for one, other in pairs]
    return [*title.full, *middle, *under][-height:]


def _around(view: ViewDoc, news: News) -> list[Panel]:
    told = (panels.panel(rank, text) for rank, text in news)
    return [*panels.the_table(view), *told, *panels.yours(view)]


def _full_board(view: ViewDoc, room: int) -> list[Row] | None:
    rows = layout(view, terminal.width(), terminal.language)
    is_in_one_piece = rows.count([]) == 1
    return rows if is_in_one_piece and len(rows) <= room else None


def _small_board(view: ViewDoc, room: int, wanted: int = 0) -> tuple[list[Row], list[Panel]]:
    """The map and its legend. To leave `wanted` lines over, it drops the rows that have no tile."""
    small = SmallMap(view, terminal.width())
    if small.height + wanted > room:
        small = SmallMap(view, terminal.width(), free=False)
    legend = panels.of_entries(Rank.LEGEND, small.legend())
    return small.lines(max(room, _LEAST_MAP)), [legend]


def _vital(some: Iterable[Panel]) -> int:
    return sum(len(each.short) for each in some if each.rank == Rank.VITAL)


def _fitted(some: Sequence[Panel], room: int) -> list[list[Row]]:
    """Each panel's lines, within `room`. A vital panel has its short form in any case.

    Room then goes, by rank, to the pressing panels' short forms, the vital ones' full forms, the
    other short forms, and the other full forms.
    """
    chosen = [each.short if each.rank == Rank.VITAL else [] for each in some]
    by_rank = sorted(enumerate(some), key=lambda it: it[1].rank)
    wishes = [(at, each.short) for at, each in by_rank if each.rank in _PRESSING]
    wishes += [(at, each.full if each.rank == Rank.VITAL else each.short) for at, each in by_rank]
    for at, form in wishes + [(at, each.full) for at, each in by_rank]:
        if sum(map(len, chosen)) - len(chosen[at]) + len(form) <= room:
            chosen[at] = form
    return chosen
