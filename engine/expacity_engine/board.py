"""The board in characters, and the symbols that the terminal, mail and pages share.

Colour only ever repeats what a letter or a shape already says.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, Literal, NamedTuple

from .cards import CITY_HALL, COMMERCIAL, RESIDENTIAL
from .phrase import ENGLISH, Language, Phrase
from .places import coordinates, place_at

if TYPE_CHECKING:
    from .documents import PositionDoc, TileDoc, ValuesDoc

MARKS = ("●", "■", "▲", "◆")
"""Each seat's owner mark."""
COLOURS = ("#E69F00", "#56B4E9", "#F0E442", "#CC79A7")
"""Each seat's colour, from Okabe and Ito's colour-blind-safe set. Write on them in black."""
LETTERS = {RESIDENTIAL: "R", COMMERCIAL: "C"}
ROOFED = "/{}\\"
UNFINISHED = ":{}:"
FREE = "·"
LAST = "*"
HALL_FACE = Phrase("CITY"), Phrase("HALL")
"""The two lines of City Hall's tile."""

LEGEND = {
    "R": Phrase("home"),
    "C": Phrase("office"),
    UNFINISHED.format("R"): Phrase("unfinished"),
    ROOFED.format("R"): Phrase("roofed"),
    f"{MARKS[0]} 2": Phrase("owner and floors"),
    LAST: Phrase("last moves"),
    "2/1": Phrase("adds 2 to a home and 1 to an office"),
}
"""A sample of each symbol on a map, and what it means."""

_NARROW_HALL_FACE = Phrase("CTY"), Phrase("HAL")

_CORNERS = " ╴╶─╵┘└┴╷┐┌┬│┤├┼"
"""Indexed by the lines that meet: 1 left, 2 right, 4 up, 8 down."""
ASCII = str.maketrans("●■▲◆·─│┘└┴┐┌┬┤├┼×−–’“”…", '@$%&.-|+++++++++x--\'""~')
"""For `str.translate`, where only ASCII can be shown."""

_WIDEST, _NARROWEST = 8, 3

Style = Literal[
    "plain", "label", "grid", "free", "residential", "commercial", "modifier", "city-hall", "owner"
]


class Span(NamedTuple):
    """A run of text in one style. `seat` tells whose colour the style `owner` has."""

    text: str
    style: Style = "plain"
    seat: int = 0


Row = list[Span]
Face = tuple[Span, Span]
"""A tile's two lines."""
_WALL, _NO_WALL = ((Span(it, "grid"), Span(it, "grid")) for it in "│ ")
_NOTHING = Span("")


def labels(
    modifiers: Iterable[str], length: int = 4, language: Language = ENGLISH
) -> dict[str, str]:
    """A different label of at most `length` characters for each modifier's id."""
    names = {tile: language.card(tile) for tile in sorted(modifiers)}
    found = {tile: name for tile, name in names.items() if len(name) <= length}
    for tile, name in names.items():
        if tile not in found:
            found[tile] = next(x for x in _short_forms(name, length) if x not in found.values())
    return found


def values(modifier: ValuesDoc) -> str:
    """What a modifier adds to a home and to an office: "+2/-1"."""
    both = modifier["residential"], modifier["commercial"]
    return "/".join(f"{value:+}" if value else "0" for value in both)


def layout(
    position: PositionDoc, width: int = 80, language: Language = ENGLISH, *, is_brief: bool = False
) -> list[Row]:
    """The city and its legend. Tiles shrink to fit `width`; past that, the city is cut in bands.

    A brief legend has only what differs from game to game: the owners and the abbreviations.
    """
    if not position["tiles"]:
        return []
    grid = _Grid(position, width, language)
    rows: list[Row] = []
    for band in grid.bands(width):
        rows += [*grid.draw(band, width), []]
    return rows + list(flow(_legend(position, grid.labels, language, is_brief=is_brief), width))


def plain(
    position: PositionDoc, width: int = 80, language: Language = ENGLISH, *, is_brief: bool = False
) -> str:
    """The board as text without styles. None of its lines reads as an order."""
    rows = layout(position, width, language, is_brief=is_brief)
    return "\n".join("".join([span.text for span in row]).rstrip() for row in rows)


def mark(seat: int) -> Span:
    """A seat's owner mark, in its colour."""
    return Span(f" {MARKS[seat]} ", "owner", seat)


class _Grid:
    """The city with the widest tiles that fit. A column grows for a face that needs it."""

    def __init__(self, position: PositionDoc, width: int, language: Language) -> None:
        laid = [coordinates(tile["at"]) for tile in position["tiles"]]
        self.free = {coordinates(at) for at in position["free"]}
        norths, easts = zip(*laid, *self.free, strict=True)
        self.rows = range(max(norths), min(norths) - 1, -1)
        self.columns = range(min(easts), max(easts) + 1)
        self.margin = max(len(place_at(north, 0)) for north in self.rows) + 1
        self.walls = {(north, east + step) for north, east in laid for step in (0, 1)}
        """The places with a line on their left."""
        self.ceilings = {(north - step, east) for north, east in laid for step in (0, 1)}
        self.walled = {east for _, east in self.walls}
        """The columns that need room for such a line. The free margin needs none."""
        room = (width - self.margin - len(self.walled)) // len(self.columns)
        for size in range(max(min(room, _WIDEST), _NARROWEST), _NARROWEST - 1, -1):
            self._put_faces(position, size, language)
            if self.span(self.columns) <= width:
                break

    def _put_faces(self, position: PositionDoc, size: int, language: Language) -> None:
        short = labels(position["modifiers"], min(size, 4), language)
        names = {tile: language.card(tile) for tile in short}
        self.labels = {it: name if len(name) <= size else short[it] for it, name in names.items()}
        last = {at for player in position["players"] for at in player["last"]}
        self.faces = {
            coordinates(it["at"]): _face(
                position, it, self.labels, size, language, it["at"] in last
            )
            for it in position["tiles"]
        }
        self.widths = dict.fromkeys(self.columns, size)
        for (_, east), (top, bottom) in self.faces.items():
            self.widths[east] = max(self.widths[east], len(top.text), len(bottom.text))
        self.narrowest = min(self.widths.values())

    def span(self, band: range) -> int:
        """How many characters these columns take, with their row labels."""
        walls = len(self.walled.intersection(range(band.start, band.stop + 1)))
        return self.margin + walls + sum(self.widths[east] for east in band)

    def bands(self, width: int) -> Iterator[range]:
        """Runs of columns that fit. Each repeats the last column of the one before."""
        start, stop = self.columns.start, self.columns.stop
        for end in range(start + 3, stop + 1) if self.span(self.columns) > width else ():
            if self.span(range(start, end)) > width and end - start > 2:
                yield range(start, end - 1)
                start = end - 2
        yield range(start, stop)

    def draw(self, band: range, width: int) -> Iterator[Row]:
        """The rows of one band, with labels on every side that has room."""
        names = (" " * (e in self.walled) + place_at(0, e).center(self.widths[e]) for e in band)
        heading = [Span(" " * self.margin), Span("".join(names), "label")]
        both_sides = self.span(band) + self.margin <= width
        yield heading
        for north in self.rows:
            yield from self._border(north, band)
            name = place_at(north, 0)
            right = [Span(f" {name}", "label")] if both_sides else []
            top, bottom = self._lines(north, band)
            yield [Span(name.ljust(self.margin), "label"), *top, *right]
            if any((north, east) in self.faces for east in band):
                yield [Span(" " * self.margin), *bottom]
        yield from self._border(self.rows[-1] - 1, band)
        yield heading

    def _border(self, north: int, band: range) -> Iterator[Row]:
        """The line above a row, if any tile touches it."""
        line, left = "", (north, band.start - 1) in self.ceilings
        for east in range(band.start, band.stop + 1):
            right = (north, east) in self.ceilings
            if east in self.walled:
                up, down = (north + 1, east) in self.walls, (north, east) in self.walls
                line += _CORNERS[left + 2 * right + 4 * up + 8 * down]
            if east == band.stop - 1 and not (right or line.strip()):
                return
            if east in band:
                line += ("─" if right else " ") * self.widths[east]
            left = right
        yield [Span(" " * self.margin), Span(line.rstrip(), "grid")]

    def _lines(self, north: int, band: range) -> Iterable[Iterable[Span]]:
        """The two lines of a row of tiles."""
        cells = []
        for east in range(band.start, band.stop + 1):
            if east in self.walled:
                cells.append(_WALL if (north, east) in self.walls else _NO_WALL)
            if east in band:
                face = self.faces.get((north, east)) or self._unbuilt(north, east)
                cells.append(_centred(face, self.widths[east]))
        return zip(*cells, strict=True)

    def _unbuilt(self, north: int, east: int) -> Face:
        if (north, east) not in self.free:
            return _NOTHING, _NOTHING
        name = place_at(north, east)
        return Span(name if self.narrowest >= max(len(name), 4) else FREE, "free"), _NOTHING


@lru_cache(maxsize=1024)
def _centred(face: Face, width: int) -> Face:
    top, bottom = (span._replace(text=span.text.center(width)) for span in face)
    return top, bottom


def _face(
    position: PositionDoc,
    tile: TileDoc,
    names: dict[str, str],
    size: int,
    language: Language,
    is_last: bool,
) -> Face:
    at, kind = tile["at"], tile["tile"]
    last = LAST if is_last else ""
    if kind == CITY_HALL:
        top, bottom = map(language.say, HALL_FACE if size > _NARROWEST else _NARROW_HALL_FACE)
        return Span(top, "city-hall"), Span(bottom, "city-hall")
    if kind not in LETTERS:
        both = values(position["modifiers"][kind])
        both = both if size >= len("+1/+1") else both.replace("+", "")
        return Span(names[kind] + last, "modifier"), Span(both, "modifier")
    style: Style = "residential" if kind == RESIDENTIAL else "commercial"
    if tile["owner"] is None:
        return Span(LETTERS[kind] + last, style), Span(at if size >= max(len(at), 4) else "", style)
    seat = next(player["seat"] for player in position["players"] if player["name"] == tile["owner"])
    roof = (ROOFED if tile["roofed"] else UNFINISHED).format(LETTERS[kind])
    gap = " " if size > _NARROWEST or not last else ""
    return Span(roof, style), Span(f"{MARKS[seat]}{gap}{tile['floors']}{last}", "owner", seat)


def _legend(
    position: PositionDoc, names: dict[str, str], language: Language, *, is_brief: bool
) -> list[Row]:
    def entry(symbol: str, style: Style) -> Row:
        shown = f" {symbol} " if symbol in LETTERS.values() else symbol
        return [Span(shown, style), Span(f" {language.say(LEGEND[symbol])}")]

    laid = {tile["tile"] for tile in position["tiles"]}
    owners = [[mark(each["seat"]), Span(f" = {each['name']}")] for each in position["players"]]
    abbreviations = [
        [Span(label, "modifier"), Span(f" = {language.card(tile)}")]
        for tile, label in names.items()
        if tile in laid and label != language.card(tile)
    ]
    if is_brief:
        return owners + abbreviations
    key = [
        entry("R", "residential"),
        entry("C", "commercial"),
        entry(UNFINISHED.format("R"), "residential"),
        entry(ROOFED.format("R"), "residential"),
        entry(f"{MARKS[0]} 2", "label"),
        *owners,
        entry(LAST, "plain"),
    ]
    if position["free"]:
        meaning = language.say(Phrase("or bare name: free place"))
        key.append([Span(FREE, "free"), Span(f" {meaning}")])
    if laid & names.keys():
        key.append(entry("2/1", "modifier"))
    return key + abbreviations


def flow(items: Sequence[Row], width: int, gap: int = 3) -> Iterator[Row]:
    """Items side by side, in as few rows as will hold them."""
    row: Row = []
    for item in items:
        if row and sum(len(span.text) for span in row + item) + gap > width:
            yield row
            row = []
        row += [Span(" " * gap), *item] if row else item
    yield row


def _short_forms(name: str, length: int) -> Iterator[str]:
    """Ever less telling abbreviations of a name."""
    letters = name.replace("-", "")
    yield letters[:length]
    yield from (letters[: length - 1] + letter for letter in reversed(letters[length - 1 :]))
    yield from (f"{letters[: length - len(str(number))]}{number}" for number in count(2))
