"""Findings as a document: with the players' names, in the reader's language."""

from collections.abc import Callable, Sequence

from ..phrase import Language, from_data
from ..review_documents import ReviewDoc, ReviewedPlayerDoc, ReviewedTurnDoc
from ..told import Actor
from ..wording.review import HOW_ROUGH, WORTH_A_WORD
from .findings import Finding, rounded

COSTLIEST = 3


def describe_review(
    findings: Sequence[Finding],
    actors: Sequence[Actor],
    name_at: Callable[[int, int], str],
    language: Language,
) -> ReviewDoc:
    """`actors` has one for each event of the log, and `name_at(seat, event)` is who sat there."""
    turns: list[ReviewedTurnDoc] = [
        {
            "turn": it["turn"],
            "name": name_at(it["seat"], it["event"]),
            "seat": it["seat"],
            "by": actors[it["event"] - 1],
            "played": it["played"],
            "best": it["best"],
            "loss": it["loss"],
            "luck": rounded(sum(draw["luck"] for draw in it["draws"])),
            "reason": language.say(from_data(it["reason"])) if it["reason"] else None,
            "draws": it["draws"],
        }
        for it in findings
    ]
    by_holder: dict[tuple[int, str], list[ReviewedTurnDoc]] = {}
    for turn in turns:
        by_holder.setdefault((turn["seat"], turn["name"]), []).append(turn)
    players = [*map(_totals, by_holder.values())]
    return {"players": players, "turns": turns, "text": language.say(HOW_ROUGH)}


def _totals(own: list[ReviewedTurnDoc]) -> ReviewedPlayerDoc:
    worst = sorted(own, key=lambda turn: -turn["loss"])[:COSTLIEST]
    return {
        "name": own[0]["name"],
        "seat": own[0]["seat"],
        "loss": rounded(sum(turn["loss"] for turn in own)),
        "luck": rounded(sum(turn["luck"] for turn in own)),
        "costliest": [turn["turn"] for turn in worst if turn["loss"] >= WORTH_A_WORD],
    }
