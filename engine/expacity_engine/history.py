"""The log as one seat may read it: secrets taken out, and each event told in plain words."""

import json
from collections.abc import Callable, Iterable
from typing import cast

from .log import Data, Entry, upcast
from .phrase import ENGLISH, Language
from .told import ToldEvent
from .wording.turns import event_sentence

NameAt = Callable[[int, int], str]
"""Who held a seat at an event: `name_at(seat, seq)`."""

_OPEN = {
    "created": ("logic", "height_cap", "seats", "commitment"),
    "joined": ("seat",),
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
    "finished": ("awards", "winners"),
    "cancelled": ("reason",),
}
"""The fields that everyone may see. A field that is not listed here is secret."""


def history(
    entries: Iterable[Entry], seat: int | None, name_at: NameAt, language: Language = ENGLISH
) -> list[ToldEvent]:
    """Entries as a seat, or a spectator, may see them, each with a sentence as its `text`."""
    return [_told(entry, seat, name_at, language) for entry in entries]


def _told(entry: Entry, seat: int | None, name_at: NameAt, language: Language) -> ToldEvent:
    data = _redacted(upcast(json.loads(entry.body)), seat)
    told = cast(ToldEvent, {"seq": entry.seq, "time": entry.time, "by": entry.by, **data})
    if "seat" in told:
        told["name"] = name_at(told["seat"], entry.seq)
    told["text"] = language.say(event_sentence(told, lambda each: name_at(each, entry.seq)))
    return told


def _redacted(data: Data, seat: int | None) -> Data:
    if seat is not None and data.get("seat") == seat:
        return data
    seen = {field: data[field] for field in ("type", "v", *_OPEN[data["type"]])}
    if data["type"] == "started" and seat in data["order"]:
        seen["hand"] = data["hands"][data["order"].index(seat)]
    return seen
