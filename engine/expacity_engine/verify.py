"""Checking a finished game's record with no server: its envelope, its chain and its play."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from .errors import BadRecord, about, excerpt
from .log import Data, canonical, fingerprint, link
from .phrase import Phrase, Text
from .record import ENVELOPE, FORMAT, FORMAT_VERSION, RecordDoc, without_envelope
from .replay import Replay, is_line
from .state import Table
from .told import Actor

__all__ = ["MAX_RECORD", "BadRecord", "Verified", "verify"]

MAX_RECORD = 16_000_000
"""In bytes, or characters of text. The longest game that the rules allow is well under it."""

_MAX_BRACKETS = 200_000
"""Lists and objects: over ten times as many as the longest game has.

Millions of empty lists would be within `MAX_RECORD`, and fill the memory once they were parsed.
"""


@dataclass(frozen=True, slots=True)
class Verified:
    """What a sound record shows. The id and the names are safe to print, but not proven."""

    game: str
    events: int
    commitment: str
    scores: dict[str, int]
    winners: list[str]


def verify(
    text: str | bytes, *, commitment: str | None = None, fingerprints: Sequence[str] = ()
) -> Verified:
    """Replay a record from its seed. Raises `BadRecord`, which names the first event that fails.

    The `commitment` and `fingerprints` that a player kept from during the game tie the record
    to that game. Without them it is only shown to be some legal game.
    """
    try:
        record = _read(text)
        table = _replay(record["events"])
    except RecursionError:
        raise BadRecord(Phrase("this is nested too deeply to be a record")) from None
    events = record["events"]
    for field in ("seed", "commitment"):
        if record[field] != events[0][field]:
            fault = Phrase("its {field} is not the one at the record's head", field=field)
            raise _bad(1, events[0], fault)
    if commitment is not None:
        _check_commitment(events[0], commitment.strip().lower())
    _check_fingerprints(events, fingerprints)
    names = _names(record["players"], table)
    return Verified(
        game=excerpt(record["id"], 80),
        events=len(events),
        commitment=table.commitment,
        scores={names[seat]: table.players[seat].score for seat in table.order},
        winners=[names[seat] for seat in table.winners],
    )


def _read(text: str | bytes) -> Data:
    if len(text) > MAX_RECORD:
        raise BadRecord(
            Phrase("a record has at most {most:,} bytes, and this has more", most=MAX_RECORD)
        )
    brackets = map(text.count, "[{") if isinstance(text, str) else map(text.count, b"[{")
    if sum(brackets) > _MAX_BRACKETS:
        raise BadRecord(Phrase("this has far more parts than any game's record"))
    try:
        unmarked = text.removeprefix("\ufeff") if isinstance(text, str) else text
        record = json.loads(unmarked, object_pairs_hook=_without_repeats)
    except ValueError as error:
        why = error.phrase if isinstance(error, BadRecord) else excerpt(error, 120)
        raise BadRecord(Phrase("this is not a whole JSON document: {why}", why=why)) from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise BadRecord(Phrase("this is not a game's record; make one with 'expacity export'"))
    version = record.get("format_version")
    if type(version) is not int or version != FORMAT_VERSION:
        raise BadRecord(
            Phrase(
                "the record's format is version {version}, and this release reads"
                " version {known}; try a newer one",
                version=excerpt(version),
                known=FORMAT_VERSION,
            )
        )
    for field in sorted(record.keys() ^ RecordDoc.__required_keys__):
        if field not in record:
            raise BadRecord(Phrase("the record's '{field}' is missing", field=field))
        raise BadRecord(
            Phrase("the record's '{field}' is no part of the format", field=excerpt(field))
        )
    if not isinstance(record["id"], str) or not isinstance(record["events"], list):
        raise BadRecord(Phrase("the record's 'id' must be text, and its 'events' a list"))
    return record


def _without_repeats(pairs: list[tuple[str, Any]]) -> Data:
    """Readers differ on which of two equal keys counts, so one file could tell two stories."""
    data = dict(pairs)
    if len(data) < len(pairs):
        raise BadRecord(Phrase("an object has the same key twice"))
    return data


def _replay(events: list[Any]) -> Table:
    replay, previous = Replay(), ""
    for seq, event in enumerate(events, 1):
        try:
            body = _body(event, seq)
            seed = replay.follow(json.loads(body)).seed
            previous = link(seed, previous, seq, event["time"], event["by"], body)
            if event["link"] != previous:
                raise BadRecord(Phrase("its link does not fit the chain, so it has been changed"))
        except BadRecord as fault:
            raise _bad(seq, event, fault.phrase) from None
    if replay.state is None or replay.state.table.status != "finished":
        raise BadRecord(
            Phrase(
                "event {seq} is missing: the record stops before the game ends", seq=len(events) + 1
            )
        )
    return replay.state.table


def _body(event: object, seq: int) -> str:
    """An event's canonical text, without what the log wraps around it."""
    if not isinstance(event, dict) or not all(field in event for field in ENVELOPE):
        raise BadRecord(Phrase("an event is an object with {fields}", fields=", ".join(ENVELOPE)))
    if type(event["seq"]) is not int or event["seq"] != seq:
        told = excerpt(event["seq"])
        raise BadRecord(Phrase("it is numbered {seq}; events are missing or reordered", seq=told))
    if not is_line(event["time"]):
        raise BadRecord(Phrase("its 'time' must be one short line of text"))
    if event["by"] not in get_args(Actor):
        raise BadRecord(
            Phrase("its 'by' must be one of {actors}", actors=", ".join(get_args(Actor)))
        )
    return canonical(without_envelope(event))


def _bad(seq: int, event: object, fault: Text) -> BadRecord:
    kind = event.get("type") if isinstance(event, dict) else None
    if isinstance(kind, str):
        return BadRecord(about(Phrase("event {seq} ({type})", seq=seq, type=excerpt(kind)), fault))
    return BadRecord(about(Phrase("event {seq}", seq=seq), fault))


def _check_commitment(created: Data, kept: str) -> None:
    if not re.fullmatch("[0-9a-f]{64}", kept):
        raise BadRecord(
            Phrase("'{text}' is no commitment; copy all its 64 hex digits", text=excerpt(kept))
        )
    if kept != (true := created["commitment"]):
        fault = Phrase("its commitment is {true}, not the one that you gave", true=true)
        raise _bad(1, created, fault)


def _check_fingerprints(events: list[Data], kept: Sequence[str]) -> None:
    true = {str(event["seq"]): fingerprint(event["seq"], event["link"]) for event in events}
    given = (each.strip().lower() for each in kept)
    for each in sorted(given, key=lambda each: (len(each), each)):
        seq, _, digits = each.partition("-")
        if seq not in true or not re.fullmatch("[0-9a-f]{20}", digits):
            raise BadRecord(
                Phrase(
                    "'{text}' is no fingerprint of this record; one is an event's number,"
                    " from 1 to {last}, a hyphen and 20 hex digits",
                    text=excerpt(each),
                    last=len(events),
                )
            )
        if each != true[seq]:
            fault = Phrase(
                "its fingerprint is {true}, not {given};"
                " the log up to here is not the one that you were shown",
                true=true[seq],
                given=excerpt(each),
            )
            raise _bad(int(seq), events[int(seq) - 1], fault)


def _names(players: object, table: Table) -> dict[int, str]:
    """Each seat's name, made printable, and numbered if two are alike."""
    names: dict[int, str] = {}
    for player in players if isinstance(players, list) else ():
        match player:
            case {"seat": int(seat), "name": str(name)} if seat not in names:
                names[seat] = excerpt(name, 80)
            case _:
                raise BadRecord(
                    Phrase("each of the record's 'players' needs its own 'seat' and a 'name'")
                )
    if not set(table.order) <= names.keys() <= set(range(len(table.players))):
        raise BadRecord(Phrase("the record's 'players' are not the seats that played"))
    if len(set(names.values())) < len(names):
        return {seat: f"{name} (seat {seat})" for seat, name in names.items()}
    return names
