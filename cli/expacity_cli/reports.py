"""The API's other answers as lines for the terminal: moves, logs, hints and cards."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from expacity_engine.phrase import Joined, Phrase, Typed
from expacity_engine.wording import amounts, full_stop, outlook
from expacity_engine.wording.cards import tally
from expacity_engine.wording.turns import taken_over, what_stands

from . import screens
from .terminal import Line, heading, table, words, wrapped

if TYPE_CHECKING:
    from expacity_engine.api_documents import EventsDoc, HintDoc, HintsDoc, PlayedDoc
    from expacity_engine.documents import CardsDoc


def happened(answer: EventsDoc) -> list[str]:
    """What the answer's events did, a sentence for each."""
    return wrapped((full_stop(event["text"]) for event in answer["events"]), "  ")


def played(answer: PlayedDoc) -> Iterator[Line]:
    """What orders did, and what can be done next."""
    view = answer["view"]
    yield from happened(answer) if answer["events"] else [Phrase("Nothing changed.")]
    if view["status"] == "finished":
        yield from ("", *screens.whole(view))
        return
    if any(event["type"] in ("roofed", "claimed", "undone") for event in answer["events"]):
        scores = tally({player["name"]: player["score"] for player in view["players"]})
        yield from wrapped([Phrase("Score: {scores}.", scores=scores)])
    yield from screens.situation(view)


def previewed(answer: PlayedDoc, *, whole_turn: bool = False) -> Iterator[Line]:
    """What a dry run would do."""
    view, effects = answer["view"], answer["effects"]
    closing = Phrase(
        "This was a dry run, as far as the first draw. Nothing was played. 'expacity play"
        " --whole-turn' goes further"
    )
    sentences = [*outlook.changes(effects), outlook.total(effects, view), outlook.last_turn(view)]
    sentences.append(outlook.NOTHING_DRAWN if whole_turn else closing)
    yield from (*screens.city(view), "", *happened(answer))
    yield from wrapped(map(full_stop, filter(None, sentences)))


def how_many_stand(applied: int) -> Phrase:
    """What is left of a message that was refused."""
    stands = full_stop(what_stands(applied))
    return Joined(" ", [stands, Phrase("Go on from there.")]) if applied else stands


def log(answer: EventsDoc, last: int | None = None) -> Iterator[Line]:
    """Events under the number of their turn; with `last`, only so many turns.

    Each event's text names whoever held the seat at the time.
    """
    turns: dict[int, list[Phrase]] = defaultdict(list)
    holders: dict[int, str] = {}
    turn, is_between = 0, True
    for event in answer["events"]:
        if event["type"] == "zoned" and is_between:
            turn, is_between = turn + 1, False
        is_between |= event["type"] == "ended"
        if "seat" in event:
            if (before := holders.get(event["seat"], event["name"])) != event["name"]:
                turns[turn].append(taken_over(event["name"], before))
            holders[event["seat"]] = event["name"]
        turns[turn].append(full_stop(event["text"]))
    for turn in list(turns)[-(last or 0) :]:
        yield heading(Phrase("Turn {n}", n=turn) if turn else Phrase("Set-up"))
        yield from wrapped(turns[turn], "    ", first="  ")


def hints(answer: HintsDoc) -> Iterator[Line]:
    """Each hint's orders on a line of their own, never wrapped, so that they can be pasted."""
    for hint in answer["hints"]:
        yield heading(hint.get("typed", hint["orders"]))
        yield from wrapped([why_hinted(hint)], "  # ", first="  # ")


def why_hinted(hint: HintDoc) -> Phrase:
    return Joined(": ", [amounts.points(hint["points"]), hint["reason"]])


def options(orders: list[str]) -> list[str]:
    """Legal orders in few lines: those that differ only in their last word share one."""
    lines, orders = [], [words(Typed(order)) for order in orders]
    for stem, group in groupby(orders, lambda order: order.rpartition(" ")[0] or order):
        endings = [order.removeprefix(stem) for order in group]
        lines.append(stem + " /".join(endings))
    return lines


def cards(answer: CardsDoc) -> Iterator[Line]:
    """Every card of a rule set."""
    modifiers = [
        (m.get("name", m["id"]), m["tiles"], f"{m['residential']:+}", f"{m['commercial']:+}")
        for m in answer["modifiers"]
    ]
    yield heading(Phrase("Cards of the set '{name}'", name=answer["name"]))
    head = Phrase("Modifier"), Phrase("tiles"), Phrase("home"), Phrase("office")
    yield from ("", *table([head, *modifiers]))
    for title, text, kind in (
        (Phrase("Goal"), Phrase("counts"), answer["goals"]),
        (Phrase("Contract"), Phrase("condition"), answer["contracts"]),
    ):
        rows = [(card.get("name", card["id"]), card["points"], card["text"]) for card in kind]
        yield from ("", *table([(title, Phrase("points"), text), *rows]))
