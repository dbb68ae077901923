"""The city as a PNG, in the symbols of `expacity_engine.board`.

It has a dark ground of its own, so it looks the same in a light and a dark window. Colour only
repeats what a mark says. The font has the Latin, Greek and Cyrillic letters.
"""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from font_source_sans_pro import SourceSansPro
from PIL import Image, ImageColor, ImageDraw, ImageFont

from expacity_engine import board
from expacity_engine.cards import CITY_HALL
from expacity_engine.documents import PositionDoc, TileDoc
from expacity_engine.phrase import ENGLISH, Language
from expacity_engine.places import coordinates, place_at

from . import png

GROUND = "#1c232d"

_PHONE = 700
"""The pixels across a mail on a phone that has two to a point. More would not show there."""
_CELLS = (48, 56, 64, 72, 84, 100, 128)
"""A tile's side in pixels. There are few sizes, so that most tiles have been drawn before."""
_CELL_ON_THE_PAGE = 72
_MOST_PIXELS = 2400
_ROOMY_COLUMNS = 9
"""In a wider city, a tile is too small on a phone for a whole name."""
_INK, _CHALK, _FAINT, _LOT, _STONE = GROUND, "#ffffff", "#9aa7b8", "#3b4656", "#d5dbe3"
_MASTER = 200
"""Each face is drawn this large and then shrunk, which smooths its edges."""


class Picture(NamedTuple):
    png: bytes
    width: int
    """On the page."""


class _Face(NamedTuple):
    kind: Literal["free", "hall", "modifier", "lot", "unfinished", "roofed"]
    top: str
    bottom: str = ""
    seat: int = 0
    is_last: bool = False


def draw_city(position: PositionDoc, language: Language = ENGLISH) -> Picture:
    places = [*(tile["at"] for tile in position["tiles"]), *position["free"]]
    norths, easts = zip(*map(coordinates, places), strict=True)
    rows, columns = range(max(norths), min(norths) - 1, -1), range(min(easts), max(easts) + 1)
    cell = next((it for it in _CELLS if it * (len(columns) + 1) >= _PHONE), _CELLS[-1])
    cell = min(cell, _MOST_PIXELS // max(len(rows), len(columns)) // 2 * 2)
    margin = 2 * (cell * 5 // 16 if len(columns) > _ROOMY_COLUMNS else cell // 4)
    size = min(margin * 0.62, cell * 0.42)
    faces = _faces(position, language, is_roomy=len(columns) <= _ROOMY_COLUMNS)
    corner, gap = png.blank(margin, margin), png.blank(cell, cell)
    heading = [corner, *(_label(place_at(0, east), cell, margin, size) for east in columns), corner]
    bands = []
    for north in rows:
        label = _label(place_at(north, 0), margin, cell, size)
        row = (faces.get(place_at(north, east)) for east in columns)
        bands.append([label, *(_tile(face, cell) if face else gap for face in row), label])
    width = len(columns) * cell + 2 * margin
    return Picture(
        png.encode([heading, *bands, heading], _palette()), width * _CELL_ON_THE_PAGE // cell
    )


@lru_cache(maxsize=256)
def _label(text: str, width: int, height: int, size: float) -> png.Patch:
    image = Image.new("RGB", (width, height), GROUND)
    _write(ImageDraw.Draw(image), (width / 2, height / 2), text, size, _CHALK, width)
    return png.patch(image, _palette())


def _faces(position: PositionDoc, language: Language, *, is_roomy: bool) -> dict[str, _Face]:
    last = {at for player in position["players"] for at in player["last"]}
    faces = {at: _Face("free", at) for at in position["free"]}
    for tile in position["tiles"]:
        face = _face(position, tile, language, is_roomy)
        faces[tile["at"]] = face._replace(is_last=True) if tile["at"] in last else face
    return faces


def _face(position: PositionDoc, tile: TileDoc, language: Language, is_roomy: bool) -> _Face:
    kind = tile["tile"]
    if kind == CITY_HALL:
        top, bottom = map(language.say, board.HALL_FACE)
        return _Face("hall", top, bottom)
    if kind not in board.LETTERS:
        if not is_roomy or len(name := language.card(kind)) > 8:
            name = board.labels(position["modifiers"], language=language)[kind]
        values = board.values(position["modifiers"][kind])
        return _Face("modifier", name, values if is_roomy else values.replace("+", ""))
    letter, floors = board.LETTERS[kind], str(tile["floors"])
    if tile["owner"] is None:
        return _Face("lot", letter, tile["at"])
    seat = next(each["seat"] for each in position["players"] if each["name"] == tile["owner"])
    if tile["roofed"]:
        return _Face("roofed", board.ROOFED.format(letter), floors, seat)
    return _Face("unfinished", board.UNFINISHED.format(letter), floors, seat)


@lru_cache(maxsize=640)
def _tile(face: _Face, cell: int) -> png.Patch:
    image = Image.new("RGB", (_MASTER, _MASTER), GROUND)
    pen, box = ImageDraw.Draw(image), (6, 6, 193, 193)
    if face.kind == "free":
        pen.rounded_rectangle(box, 18, outline=_LOT, width=max(3, 3 * _MASTER // (2 * cell)))
        _write(pen, (100, 100), face.top, 62, _FAINT)
    elif face.kind == "lot":
        pen.rounded_rectangle(box, 18, _LOT)
        _write(pen, (100, 72), face.top, 104, _CHALK, is_bold=True)
        _write(pen, (100, 154), face.bottom, 54, _STONE)
    elif face.kind in ("hall", "modifier"):
        pen.rounded_rectangle(box, 18, _CHALK if face.kind == "hall" else _STONE)
        _write(pen, (100, 72), face.top, 72, _INK, is_bold=face.kind == "hall")
        _write(pen, (100, 146), face.bottom, 72, _INK, is_bold=True)
    else:
        _building(pen, face)
    if face.is_last:
        _star(pen, 173, 26)
    return png.patch(image.resize((cell, cell), Image.Resampling.HAMMING), _palette())


def _building(pen: ImageDraw.ImageDraw, face: _Face) -> None:
    """A roofed one is solid, under a gable. An unfinished one is walls, open to the sky."""
    colour = board.COLOURS[face.seat]
    if face.kind == "roofed":
        pen.polygon([(6, 193), (6, 46), (100, 2), (193, 46), (193, 193)], colour)
    else:
        pen.line([(11, 8), (11, 188), (188, 188), (188, 8)], colour, 11, "curve")
    ink = _INK if face.kind == "roofed" else colour
    _write(pen, (100, 66 if face.kind == "roofed" else 54), face.top, 80, ink, is_bold=True)
    _mark(pen, board.MARKS[face.seat], (62, 142), ink)
    _write(pen, (136, 142), face.bottom, 92, ink, 84, is_bold=True)


def _star(pen: ImageDraw.ImageDraw, x: int, y: int) -> None:
    pen.circle((x, y), 26, _CHALK, _INK, 4)
    for across, down in ((0, 16), (14, 8), (14, -8)):
        pen.line((x - across, y - down, x + across, y + down), _INK, 6)


def _mark(pen: ImageDraw.ImageDraw, mark: str, centre: tuple[int, int], ink: str) -> None:
    x, y = centre
    match mark:
        case "●":
            pen.circle(centre, 29, ink)
        case "■":
            pen.regular_polygon((x, y, 37), 4, fill=ink)
        case "▲":
            pen.regular_polygon((x, y + 9, 38), 3, fill=ink)
        case _:
            pen.regular_polygon((x, y, 35), 4, rotation=45, fill=ink)


def _write(
    pen: ImageDraw.ImageDraw,
    centre: tuple[float, float],
    text: str,
    size: float,
    ink: str,
    room: int = 180,
    *,
    is_bold: bool = False,
) -> None:
    """Centred text, made smaller if it would not fit its room."""
    text = text.replace("\N{COMBINING GRAPHEME JOINER}", "")  # An id may be defused.
    length = _font(int(size)).getlength(text) or 1  # Letters that the font lacks have no width.
    size = min(size, size * room * 0.92 / length)
    weight = size / (36 if is_bold else 90)
    pen.text(centre, text, ink, _font(int(size)), "mm", stroke_width=weight, stroke_fill=ink)


@cache
def _palette() -> bytes:
    """The ground first, each colour, and a shade for its edges: 16 at most."""
    ground = ImageColor.getrgb(GROUND)
    solid = [ImageColor.getrgb(each) for each in (*board.COLOURS, _STONE, _FAINT)]
    edges = [[(low + high) // 2 for low, high in zip(ground, it, strict=True)] for it in solid]
    colours = ground, *map(ImageColor.getrgb, (_CHALK, _LOT)), *solid, *edges
    return bytes(part for colour in colours for part in colour)


@lru_cache(maxsize=128)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(SourceSansPro, max(size, 1), layout_engine=ImageFont.Layout.BASIC)
