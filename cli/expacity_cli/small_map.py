"""The city with one line for each row, for a screen that the full board does not fit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from expacity_engine.board import FREE, LAST, LETTERS, MARKS, Row, Span, Style, labels, values
from expacity_engine.cards import CITY_HALL, RESIDENTIAL
from expacity_engine.phrase import Card, Phrase
from expacity_engine.places import coordinates, place_at

from . import terminal
from .terminal import words

if TYPE_CHECKING:
    from expacity_engine.documents import PositionDoc, TileDoc

ROOMY, READABLE = 7, 4
"""Widths of a place. Below `READABLE` it loses its gap, then its floors, then its type."""


class SmallMap:
    """Places are as wide as `width` allows. Without `free`, the free places are left out."""

    def __init__(self, position: PositionDoc, width: int, *, free: bool = True) -> None:
        self.position = position
        self.tiles = {coordinates(tile["at"]): tile for tile in position["tiles"]}
        self.free = {coordinates(at) for at in position["free"]}
        self.last = {at for player in position["players"] for at in player["last"]}
        norths = [north for north, _ in (*self.tiles, *(self.free if free else ()))]
        easts = [east for _, east in (*self.tiles, *self.free)]
        self.rows = range(max(norths), min(norths) - 1, -1)
        self.margin = max(len(place_at(north, 0)) for north in self.rows) + 1
        room = width - self.margin
        self.columns = range(min(easts), max(easts) + 1)[:room]
        self.size = min(room // len(self.columns), ROOMY)
        self.face = self.size - (self.size >= READABLE)
        self.labels = labels(position["modifiers"], self.face, terminal.language)
        self.has_right_labels = self.size * len(self.columns) + self.margin <= room
        self.height = len(self.rows) + 1

    def lines(self, most: int) -> list[Row]:
        """At most `most` lines. A map that is cut keeps the latest moves in view, and says so."""
        rows, more = self.rows, []
        if most < self.height:
            count = max(most - 2, 1)
            latest = [coordinates(at)[0] for at in self.last] or [0]
            first = rows[0] - sum(latest) // len(latest) - count // 2
            rows = rows[min(max(first, 0), len(rows) - count) :][:count]
            cut = Phrase("({n} more rows; 'board' shows them all)", n=len(self.rows) - count)
            more = [[Span(words(cut), "free")]]
        return [self._heading(), *map(self._row, rows), *more]

    def legend(self) -> list[Row]:
        """Its entries, to be set side by side."""
        laid = {tile["tile"] for tile in self.tiles.values()}
        modifiers = self.position["modifiers"]
        return [
            [Span(words(Phrase("R2 roofed, r2 not yet")))],
            [Span(words(Phrase("{sign} last moves", sign=LAST)))],
            *(
                [Span(label, "modifier"), Span(f"{name.removeprefix(label)} {values(adds)}")]
                if (name := words(Card(tile))).startswith(label := self.labels[tile])
                else [Span(label, "modifier"), Span(f"={name} {values(adds)}")]
                for tile, adds in modifiers.items()
                if tile in laid
            ),
        ]

    def _heading(self) -> Row:
        def name(east: int) -> str:
            whole = place_at(0, east)
            return whole if len(whole) <= self.face else whole[1:][-self.face :]

        names = (name(east).center(self.face).ljust(self.size) for east in self.columns)
        return [Span(" " * self.margin), Span("".join(names), "label")]

    def _row(self, north: int) -> Row:
        name = place_at(north, 0)
        row = [Span(name.ljust(self.margin), "label")]
        for east in self.columns:
            span, at = self._content(north, east), place_at(north, east)
            text = span.text.center(self.face)
            row += span._replace(text=text), Span((LAST * (at in self.last)).ljust(1))
            if len(text) >= self.size:  # As in `●C10`, or where places have no gap.
                row[-2:] = [span._replace(text=text[: self.size])]
        return [*row, Span(name, "label")] if self.has_right_labels else row

    def _content(self, north: int, east: int) -> Span:
        if tile := self.tiles.get((north, east)):
            return self._tile(tile)
        if (north, east) not in self.free:
            return Span("")
        name = place_at(north, east)
        return Span(name if self.face >= max(len(name), READABLE) else FREE, "free")

    def _tile(self, tile: TileDoc) -> Span:
        kind = tile["tile"]
        if kind == CITY_HALL:
            return Span(words(Phrase("HALL"))[: self.face], "city-hall")
        if kind not in LETTERS:
            return Span(self.labels[kind], "modifier")
        if tile["owner"] is None:
            style: Style = "residential" if kind == RESIDENTIAL else "commercial"
            return Span(LETTERS[kind], style)
        seat = next(p["seat"] for p in self.position["players"] if p["name"] == tile["owner"])
        letter = LETTERS[kind] if tile["roofed"] else LETTERS[kind].lower()
        return Span(f"{MARKS[seat]}{letter}{tile['floors']}", "owner", seat)
