"""The log's stored form: canonical bytes for each event, and the keyed chain through them."""

import hmac
import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from . import events as ev
from .rulebook import by_field, rules_from_data, rules_to_data
from .told import Actor

Data = dict[str, Any]

TYPES: dict[str, tuple[Callable[..., ev.Event], int]] = {
    "created": (ev.Created, 1),
    "joined": (ev.Joined, 1),
    "left": (ev.Left, 1),
    "started": (ev.Started, 1),
    "zoned": (ev.Zoned, 1),
    "took": (ev.Took, 1),
    "built": (ev.Built, 1),
    "roofed": (ev.Roofed, 1),
    "kept-contract": (ev.KeptContract, 1),
    "claimed": (ev.Claimed, 1),
    "ended": (ev.Ended, 1),
    "kept-tile": (ev.KeptTile, 1),
    "undone": (ev.Undone, 1),
    "resigned": (ev.Resigned, 1),
    "resumed": (ev.Resumed, 1),
    "finished": (ev.Finished, 1),
    "cancelled": (ev.Cancelled, 1),
}
"""Each stored type, with its class and the version that is written today."""

UPCASTERS: dict[tuple[str, int], Callable[[Data], Data]] = {}
"""For each old (type, version), how to make the fields of the next version from its own."""

_NAMES = {kind: (name, version) for name, (kind, version) in TYPES.items()}

canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode
"""The one text of a JSON value: ASCII, keys sorted, no spaces."""


class Entry(NamedTuple):
    """An event as it is stored: its place in the log, when, by whom, and its link."""

    seq: int
    time: str
    by: str
    body: str
    link: str


def encode(event: ev.Event) -> Data:
    """An event as plain data."""
    name, version = _NAMES[type(event)]
    data: Data = by_field(event)
    if isinstance(event, ev.Created):
        data["rules"] = rules_to_data(event.rules)
        if event.order is None:
            del data["order"]
    return {"type": name, "v": version, **data}


def upcast(data: Data) -> Data:
    """An event's plain data, of this or any earlier version, in today's shape. Uses up `data`."""
    name, version = data["type"], data["v"]
    while name not in TYPES or version != TYPES[name][1]:
        if (name, version) not in UPCASTERS:
            raise ValueError(f"version {version} of the event '{name}' needs a newer release")
        del data["type"], data["v"]
        data, version = UPCASTERS[name, version](data), version + 1
        data.update(type=name, v=version)
    return data


def read_entry(entry: Entry) -> Data:
    """An entry's event as plain data, in today's shape."""
    return upcast(json.loads(entry.body))


def decode(data: Data) -> ev.Event:
    """The event that plain data of this or any earlier version describes. Uses up `data`."""
    name, version = data.pop("type"), data.pop("v")
    kind, newest = TYPES.get(name, (None, None))
    if kind is None or version != newest:
        return decode(upcast(data | {"type": name, "v": version}))
    if kind is ev.Created:
        data["rules"] = rules_from_data(data["rules"])
    return kind(**data)


def decode_all(bodies: Iterable[str]) -> list[ev.Event]:
    """The events that stored bodies describe."""
    return [decode(data) for data in json.loads(f"[{','.join(bodies)}]")]


def link(seed: str, previous: str, seq: int, time: str, by: str, body: str) -> str:
    """The link that ties an event to all before it.

    It is keyed with the seed, because a plain hash would give away a hand to anyone who tried
    its few possible values.
    """
    message = "\n".join(("link", previous, str(seq), time, by, body))
    return hmac.digest(seed.encode(), message.encode(), "sha256")[:16].hex()


def chain(
    seed: str, previous: str, version: int, time: str, by: Actor, events: Iterable[ev.Event]
) -> list[Entry]:
    """The entries that add events to a log of `version` events whose last link is `previous`."""
    entries = []
    for seq, event in enumerate(events, version + 1):
        body = canonical(encode(event))
        previous = link(seed, previous, seq, time, by, body)
        entries.append(Entry(seq, time, by, body, previous))
    return entries


def fingerprint(version: int, last_link: str) -> str:
    """A short, public name for a log so far, such as `41-9f2c0b7e5d31a6c48e07`."""
    return f"{version}-{last_link[:20]}"
