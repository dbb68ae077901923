"""Where each part of the city goes in its picture, and what a tap on it would order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from expacity_engine import limits
from expacity_engine.cards import COMMERCIAL, LOTS, RESIDENTIAL
from expacity_engine.documents import PositionDoc, RoofDoc, TileDoc, ValuesDoc
from expacity_engine.phrase import Joined, Phrase, Text
from expacity_engine.places import coordinates, place_at
from expacity_engine.state import Table
from expacity_engine.wording import amounts
from expacity_engine.wording.cards import roof_in_full, tile_in_full

PITCH = 112
"""From one tile to the next: a tile is 100 units wide, and the rest is street."""
MARGIN = 40

_EMPTY = {RESIDENTIAL: Phrase("empty residential lot"), COMMERCIAL: Phrase("empty commercial lot")}
_TAPS = {"zone": Phrase("zone here"), "build": Phrase("build here"), "roof": Phrase("roof here")}


@dataclass
class Cell:
    """A tile, or a free place if it has none. `last` is the seat that has just moved here."""

    at: str
    tile: TileDoc | None = None
    values: ValuesDoc | None = None
    seat: int | None = None
    last: int | None = None
    roof: RoofDoc | None = None
    is_yours: bool = False
    objection: Phrase | None = None
    orders: list[str] = field(default_factory=list)
    played: Text | None = None
    other: Text | None = None
    """With `played`: in a review, what each of two turns does here."""

    @property
    def x(self) -> int:
        return coordinates(self.at)[1] * PITCH

    @property
    def y(self) -> int:
        return -coordinates(self.at)[0] * PITCH

    @property
    def label(self) -> Phrase:
        """All that the picture shows here, and what a tap would do, in words."""
        parts: list[Phrase] = [Joined(": ", [self.at, self._contents()])]
        if self.roof:
            parts.append(Phrase("a roof now would score {sum}", sum=roof_in_full(self.roof)))
        if self.last is not None:
            parts.append(Phrase("a last move"))
        if self.played:
            parts.append(Phrase("the turn that was played: {deeds}", deeds=self.played))
        if self.other:
            parts.append(Phrase("the other turn: {deeds}", deeds=self.other))
        if self.orders:
            parts.append(_TAPS[self.orders[0].split()[0]])
        return Joined("; ", [*parts, self.objection])

    def _contents(self) -> Text:
        tile = self.tile
        if tile is None:
            return Phrase("free place")
        if tile["owner"] is None:
            return _EMPTY.get(tile["tile"]) or tile_in_full(tile["tile"], self.values)
        owner = tile["owner"]
        if tile["tile"] == RESIDENTIAL and tile["roofed"]:
            building = Phrase("{owner}’s roofed home", owner=owner)
        elif tile["tile"] == RESIDENTIAL:
            building = Phrase("{owner}’s unfinished home", owner=owner)
        elif tile["roofed"]:
            building = Phrase("{owner}’s roofed office", owner=owner)
        else:
            building = Phrase("{owner}’s unfinished office", owner=owner)
        return Joined(", ", [building, amounts.floors(tile["floors"])])


@dataclass
class Picture:
    """`cells` run from the north, so that a tower stands in front of what lies behind it."""

    cells: list[Cell]
    box: tuple[int, int, int, int]
    columns: dict[str, int]
    rows: dict[str, int]


def objections(table: Table) -> dict[str, Phrase | None]:
    """For each lot, why the player who is to move cannot put a block there now."""
    if table.to_move is None or table.phase != "construction":
        return {}
    lots = (at for at, site in table.city.items() if site.tile in LOTS)
    return {at: limits.why_not_build(table, table.to_move, at) for at in lots}


def draw(
    position: PositionDoc,
    legal: Sequence[str] = (),
    objected: Mapping[str, Phrase | None] | None = None,
    margin: int = MARGIN,
) -> Picture:
    seats = {player["name"]: player["seat"] for player in position["players"]}
    cells = {at: Cell(at) for at in position["free"]}
    for tile in position["tiles"]:
        values = position["modifiers"].get(tile["tile"])
        cells[tile["at"]] = Cell(tile["at"], tile, values, seats.get(tile["owner"] or ""))
    for player in position["players"]:
        for at in player["last"]:
            cells[at].last = player["seat"]
        for roof in player["roofs"] if position["status"] == "running" else []:
            cells[roof["at"]].roof = roof
    for roof in position["you"]["roofs"] if position["you"] else []:
        cells[roof["at"]].is_yours = True
    for at, why in (objected or {}).items():
        cells[at].objection = why and Phrase("you cannot build here: {why}", why=why)
    for order in legal:
        if order.startswith(("zone ", "build ", "roof ")):
            cells[order.rpartition(" ")[2]].orders.append(order)
    return framed(cells.values(), margin)


def framed(unsorted: Iterable[Cell], margin: int = MARGIN) -> Picture:
    cells = sorted(unsorted, key=lambda cell: (cell.y, cell.x))
    xs, ys = sorted({cell.x for cell in cells}), sorted({cell.y for cell in cells})
    around = 100 + 2 * margin
    box = xs[0] - margin, ys[0] - margin, xs[-1] - xs[0] + around, ys[-1] - ys[0] + around
    columns = {str(place_at(0, x // PITCH)): x for x in xs}
    return Picture(cells, box, columns, {place_at(-y // PITCH, 0): y for y in ys})
