"""A finished game as one document that can be checked without a server."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from .events import Event
from .log import Data, Entry, decode

FORMAT = "expacity-record"
FORMAT_VERSION = 1
ENVELOPE = ("seq", "time", "by", "link")
"""The fields that the log adds to an event's own."""


class SeatDoc(TypedDict):
    seat: int
    name: str


class RecordDoc(TypedDict):
    """A whole game, secrets and seed included."""

    format: str
    format_version: int
    id: str
    seed: str
    commitment: str
    players: list[SeatDoc]
    events: list[dict[str, Any]]


def make_record(game: str, entries: Sequence[Entry], names: Mapping[int, str]) -> RecordDoc:
    """The record of a finished game's log."""
    events = [
        {"seq": seq, "time": time, "by": by, **json.loads(body), "link": link}
        for seq, time, by, body, link in entries
    ]
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "id": game,
        "seed": events[0]["seed"],
        "commitment": events[0]["commitment"],
        "players": [{"seat": seat, "name": name} for seat, name in names.items()],
        "events": events,
    }


def without_envelope(event: Data) -> Data:
    return {field: value for field, value in event.items() if field not in ENVELOPE}


def events_of(record: RecordDoc) -> list[Event]:
    """A record's events, taken on trust. `verify` checks them."""
    return [decode(without_envelope(event)) for event in record["events"]]
