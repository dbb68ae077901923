"""The log as one seat may read it: secrets taken out, and each event told in plain words."""

from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple, cast, get_args

from .events import Undoable
from .log import TYPES, Data, Entry, read_entry
from .phrase import ENGLISH, Language
from .told import ToldEvent
from .wording.turns import event_sentence

NameAt = Callable[[int, int], str]
"""Who held a seat at an event: `name_at(seat, seq)`."""

_OPEN = {
    "created": ("logic", "height_cap", "seats", "commitment", "order"),
    "joined": ("seat",),
    "left": ("seat",),
    "started": ("order", "goals"),
    "zoned": ("seat", "tile", "at", "actions"),
    "took": ("seat", "blocks", "actions"),
    "built": ("seat", "at", "floors", "actions"),
    "roofed": ("seat", "at", "floors", "terms", "points"),
    "kept-contract": ("seat",),
    "claimed": ("seat", "contracts"),
    "ended": ("seat",),
    "kept-tile": ("seat",),
    "undone": ("seat",),
    "resigned": ("seat",),
    "resumed": ("seat",),
    "finished": ("awards", "winners"),
    "cancelled": ("reason",),
}
"""The fields that everyone may see. A field that is not listed here is secret."""

_UNDOABLE = {name for name, (kind, _) in TYPES.items() if kind in get_args(Undoable)}


class TakenBack(NamedTuple):
    """An order that was undone: its seat, and the numbers of its event and of the undo."""

    seat: int
    given: int
    undone: int


def taken_back(entries: Sequence[Entry]) -> list[TakenBack]:
    """The orders that are both given and undone in this stretch of a log."""
    if not any('"undone"' in entry.body for entry in entries):
        return []
    standing: list[int] = []
    found = []
    for entry in entries:
        data = read_entry(entry)
        if data["type"] in _UNDOABLE:
            standing.append(entry.seq)
        elif data["type"] == "undone" and standing:
            found.append(TakenBack(data["seat"], standing.pop(), entry.seq))
    return found


def history(
    entries: Iterable[Entry],
    seat: int | None,
    name_at: NameAt,
    language: Language = ENGLISH,
    withheld: Container[int] = (),
) -> list[ToldEvent]:
    """Entries as a seat, or a spectator, may see them, each with a sentence as its `text`.

    Those whose numbers are `withheld` keep their type and seat, and have null in all else.
    """
    told = []
    for entry in entries:
        data = _redacted(read_entry(entry), seat)
        if entry.seq in withheld:
            data |= dict.fromkeys(data.keys() - {"type", "v", "seat"})
        told.append(_told(entry, data, name_at, language))
    return told


def _told(entry: Entry, data: Data, name_at: NameAt, language: Language) -> ToldEvent:
    told = cast(ToldEvent, {"seq": entry.seq, "time": entry.time, "by": entry.by, **data})
    if "seat" in told:
        told["name"] = name_at(told["seat"], entry.seq)
    told["text"] = language.say(event_sentence(told, lambda each: name_at(each, entry.seq)))
    return told


def _redacted(data: Data, seat: int | None) -> Data:
    if seat is not None and data.get("seat") == seat:
        return data
    seen = {field: data[field] for field in ("type", "v", *_OPEN[data["type"]]) if field in data}
    if data["type"] == "started" and seat in data["order"]:
        seen["hand"] = data["hands"][data["order"].index(seat)]
    return seen
