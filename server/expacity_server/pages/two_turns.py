"""A played turn and another on one map: what each did to which place."""

from collections.abc import Iterator

from expacity_engine.city import City, changes
from expacity_engine.phrase import Joined, Phrase, Text
from expacity_engine.places import Place
from expacity_engine.wording.cards import tile_in_short

from .city import Cell, Picture, framed

_BLOCK, _ROOF = Phrase("block"), Phrase("roof")


def tagged(picture: Picture, before: City, played: City, other: City) -> Picture:
    """The other turn's tile may lie where the picture has only a free place, or none."""
    ours, theirs = _tags(before, played), _tags(before, other)
    cells = {cell.at: cell for cell in picture.cells}
    for at in (*ours, *theirs):
        cell = cells.setdefault(at, Cell(at))
        cell.played, cell.other, cell.roof = ours.get(at), theirs.get(at), None
    return framed(cells.values())


def _tags(before: City, after: City) -> dict[str, Text]:
    """Short enough to stand on a tile."""
    laid, built, roofed = changes(before, after)

    def deeds(at: Place) -> Iterator[Text]:
        yield from [tile_in_short(after[at].tile)] if at in laid else []
        yield from [_BLOCK] if at in built else []
        yield from [_ROOF] if at in roofed else []

    return {at: Joined(", ", deeds(at)) for at in (*laid, *built, *roofed)}
