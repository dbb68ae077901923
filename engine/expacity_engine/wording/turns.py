"""Told events in words: each by itself, and together as turns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ..phrase import Card, Joined, Listed, Phrase, Plural, Text, named
from . import full_stop
from .cards import arithmetic, remarked, tile_in_short
from .position import who_won

if TYPE_CHECKING:
    from ..told import ToldEvent

CANCEL_REASONS = {
    "no player is left": Phrase("no player is left"),
    "the players agreed to": Phrase("the players agreed to"),
    "it was asked for while the rest were away": Phrase(
        "it was asked for while the rest were away"
    ),
    "its only remaining player asked for that": Phrase("its only remaining player asked for that"),
    "its creator called it off": Phrase("its creator called it off"),
    "a player has left": Phrase("a player has left"),
    "not everyone joined in time": Phrase("not everyone joined in time"),
}
"""By each `events.CancelReason`."""

_STAND_INS = {
    "plan": Phrase("planned"),
    "timeout": Phrase("played by the adviser"),
    "bot": Phrase("played by a bot"),
}
_PLAIN_DEEDS = {
    "joined": Phrase("joined"),
    "left": Phrase("left"),
    "zoned": Phrase("zoned a tile"),
    "took": Phrase("took blocks"),
    "built": Phrase("built a floor"),
    "kept-contract": Phrase("kept a contract"),
    "claimed": Phrase("made a claim"),
    "ended": Phrase("ended the turn"),
    "kept-tile": Phrase("kept a tile"),
    "undone": Phrase("took back the last order"),
    "resigned": Phrase("resigned"),
    "resumed": Phrase("took up the seat that had resigned"),
}


def is_setup(event: ToldEvent) -> bool:
    """Whether it comes before the deal."""
    return event["type"] in ("created", "joined", "left")


def is_routine(event: ToldEvent) -> bool:
    """Whether it tells a rival nothing: every turn is ended, and what is kept stays secret."""
    return event["type"] in ("ended", "kept-tile", "kept-contract")


def news(events: Iterable[ToldEvent], seat: int | None) -> list[ToldEvent]:
    """What is worth telling this seat: no set-up, and of the routine only its own."""
    return [e for e in events if not is_setup(e) and (not is_routine(e) or e["seat"] == seat)]


def by_turn(events: Iterable[ToldEvent]) -> list[list[ToldEvent]]:
    """From the deal on, runs of events by the same person in one seat, or by the game itself."""
    moves = (event for event in events if not is_setup(event))
    return [list(run) for _, run in groupby(moves, lambda e: (e.get("seat"), e.get("name")))]


def not_undone(turn: Iterable[ToldEvent]) -> list[ToldEvent]:
    """One run of `by_turn` without its undos, and without what they took back.

    Another seat's resignation can split a turn, so that the undo is in a later run. The order is
    then known by the nulls that it is told with.
    """
    standing: list[ToldEvent] = []
    for event in turn:
        standing = standing[:-1] if event["type"] == "undone" else [*standing, event]
    return [event for event in standing if None not in event.values()]


def turn_sentence(turn: Sequence[ToldEvent], name: Text | None = None) -> Phrase:
    """One run of `by_turn`, with its full stop: "ann zoned park at N1; took 3 blocks."

    `name` replaces the plain name, for a door that sets it in bold.
    """
    if "seat" not in turn[0]:
        return full_stop(Joined("; ", (event["text"] for event in turn)))
    return full_stop(_did(name or turn[0]["name"], Joined("; ", map(deed, turn))))


def turn_in_brief(turn: Sequence[ToldEvent]) -> Text:
    """One run of `by_turn` in a line or two: "bob: park N1; built N2, S1; roofed N2 for 9".

    It leaves out routine, and whatever was taken back.
    """
    if "seat" not in turn[0]:
        return turn_sentence(turn)
    runs = groupby(news(not_undone(turn), None), lambda event: event["type"])
    deeds = [_deeds_in_brief(list(run)) for _, run in runs] or [_deed(turn[-1])]
    name = remarked(turn[0]["name"], _stand_in(turn[-1]))
    return Joined(": ", [name, Joined("; ", deeds)])


def event_sentence(event: ToldEvent, name_of: Callable[[int], str]) -> Phrase:
    """What `history` words as an event's `text`. `name_of` gives each seat's holder then."""
    match event["type"]:
        case "created":
            return Phrase("The game was created for {seats} players", seats=event["seats"])
        case "started":
            began = Phrase("The game began with {name} to move", name=name_of(event["order"][0]))
            goals = Phrase("the goals are {goals}", goals=named(event["goals"]))
            return Joined("; ", [began, goals if event["goals"] else None])
        case "finished":
            awards = (
                Phrase(
                    "{name} got {points} for {goal}",
                    name=name_of(award["seat"]),
                    points=award["points"],
                    goal=Card(award["goal"]),
                )
                for award in event["awards"]
            )
            winners = who_won([name_of(seat) for seat in event["winners"]])
            return Joined("; ", [Phrase("The game ended"), *awards, winners])
        case "cancelled":
            reason = CANCEL_REASONS.get(event["reason"], event["reason"])
            return Phrase("The game was cancelled: {reason}", reason=reason)
        case _:
            return _did(event["name"], deed(event))


def deed(event: ToldEvent) -> Text:
    """What a seat did, without its name: "took 2 blocks (planned)"."""
    return remarked(_deed(event), _stand_in(event))


def stand_in(by: str, name: str) -> Phrase | None:
    """Who moved, unless it was the seat's holder in person."""
    is_own_turn = by == "bot" and name.startswith("bot:")  # No person's name starts so.
    return None if is_own_turn else _STAND_INS.get(by)


def taken_over(name: Text, other: Text) -> Phrase:
    return Phrase("{name} has taken over from {other}.", name=name, other=other)


def what_stands(applied: int) -> Phrase:
    """What is left of a refused message, of which so many orders were played."""
    if not applied:
        return Phrase("Nothing was played")
    return Plural(
        "The first order stands, since a draw cannot be taken back",
        "The first {n} orders stand, since a draw cannot be taken back",
        applied,
    )


def _did(name: Text, deeds: Text) -> Phrase:
    return Phrase("{name} {deeds}", name=name, deeds=deeds)


def _stand_in(event: ToldEvent) -> Phrase | None:
    return stand_in(event["by"], event["name"])


def _deeds_in_brief(events: Sequence[ToldEvent]) -> Text:
    """Events of one type, as one."""
    match events[0]["type"]:
        case "zoned" if tile := events[0]["tile"]:
            return Joined(" ", [tile_in_short(tile), events[0]["at"]])
        case "took":
            return Phrase("took {n}", n=sum(event["blocks"] or 0 for event in events))
        case "built":
            return Phrase("built {places}", places=", ".join(str(e["at"]) for e in events))
        case "roofed":
            roofs = (Phrase("{at} for {points}", at=e["at"], points=e["points"]) for e in events)
            return Phrase("roofed {buildings}", buildings=Joined(", ", roofs))
    return Joined("; ", map(_deed, events))


def _deed(event: ToldEvent) -> Phrase:
    """An event whose particulars are left out, or null, gets a plain deed."""
    match event["type"]:
        case "zoned" if event["tile"]:
            zoned = Phrase("zoned {tile} at {at}", tile=Card(event["tile"]), at=event["at"])
            if event["actions"]:
                return zoned
            return Phrase("{zoned}, and could take no action", zoned=zoned)
        case "took" if event["blocks"]:
            return Plural("took {n} block", "took {n} blocks", event["blocks"])
        case "built" if event["floors"]:
            return Phrase("built floor {floor} at {at}", floor=event["floors"], at=event["at"])
        case "roofed" if event["floors"]:
            score = arithmetic(event["terms"], event["floors"], event["points"])
            roofed = Phrase("roofed {at} for {score}", at=event["at"], score=score)
            if not event.get("drawn"):
                return roofed
            return Phrase("{roofed}, and drew {drawn}", roofed=roofed, drawn=named(event["drawn"]))
        case "claimed" if event["contracts"]:
            cards = event["contracts"].items()
            scored = (Phrase("{id} for {points}", id=Card(card), points=n) for card, n in cards)
            return Phrase("claimed {contracts}", contracts=Listed(scored))
        case "ended" if event.get("drawn"):
            return Phrase("ended the turn and drew {drawn}", drawn=named(event["drawn"]))
        case "kept-contract" | "kept-tile" if event.get("kept"):
            return Phrase("kept {id}", id=Card(event["kept"]))
        case plain:
            return _PLAIN_DEEDS[plain]
