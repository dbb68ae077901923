"""A review in words. Points are shown whole, since a tenth would claim too much."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..phrase import Joined, Number, Phrase, Plural, Text, named
from . import full_stop
from .cards import remarked
from .turns import stand_in

if TYPE_CHECKING:
    from ..review_documents import DrawDoc, ReviewDoc, ReviewedPlayerDoc, ReviewedTurnDoc

WORTH_A_WORD = 1
"""A turn that lost less is nobody's costliest."""

TITLE = Phrase("Review")
PLAYED, BETTER = Phrase("Played"), Phrase("Better")
OPEN = Phrase("See the review")
BEING_MADE = Phrase("The review is being made. That takes about ten seconds on an idle server.")
NO_MISTAKES = Phrase("The adviser found nothing clearly better in any turn.")
WHAT_IT_MEANS = Phrase(
    "Points lost are how much lead the turns gave away against the adviser's best. Luck is how many"
    " points the draws were worth above average ones."
)
HOW_ROUGH = Phrase(
    "These are a bot's estimates. It looks further ahead than a hint does, but one turn's figure"
    " can be several points off, and it can miss a long plan. Large totals are too high: a chance"
    " that is missed three times counts three times."
)


def luck(points: float) -> Text:
    return Number(round(points), "+d" if round(points) else "d")


def totals(player: ReviewedPlayerDoc) -> Phrase:
    return Plural(
        "{n} point lost, luck {luck}",
        "{n} points lost, luck {luck}",
        round(player["loss"]),
        luck=luck(player["luck"]),
    )


def reader_first(review: ReviewDoc, reader: str | None) -> list[ReviewedPlayerDoc]:
    return sorted(review["players"], key=lambda player: player["name"] != reader)


def costliest_of(name: Text) -> Phrase:
    return Phrase("The costliest turns of {name}", name=name)


def costliest(review: ReviewDoc, player: ReviewedPlayerDoc) -> list[ReviewedTurnDoc]:
    return [review["turns"][turn - 1] for turn in player["costliest"]]


def cost(turn: ReviewedTurnDoc) -> Text:
    """As in "Turn 7 lost about 6 points (played by the adviser)"."""
    lost: Phrase = Plural(
        "Turn {turn} lost about {n} point",
        "Turn {turn} lost about {n} points",
        round(turn["loss"]),
        turn=turn["turn"],
    )
    if turn["loss"] < WORTH_A_WORD:
        lost = Phrase("Turn {turn} was about as good as the adviser's", turn=turn["turn"])
    return remarked(lost, stand_in(turn["by"], turn["name"]))


def verdict(turn: ReviewedTurnDoc) -> Phrase:
    """The cost and its reason, as a sentence."""
    why = turn["reason"] if turn["loss"] >= WORTH_A_WORD else None
    return full_stop(Joined(": ", [cost(turn), why]))


def drawn(draw: DrawDoc) -> Phrase:
    cards, points = named(draw["drawn"]), luck(draw["luck"])
    if draw["of"] == "deal":
        return Phrase("Dealt {cards}: luck {luck}.", cards=cards, luck=points)
    if draw["of"] == "returned":
        return Phrase("Drew {cards} from those put back, which counts as no luck.", cards=cards)
    return Phrase("Drew {cards}: luck {luck}.", cards=cards, luck=points)


def tried(lost: float | None) -> Phrase:
    if lost is None:
        return Phrase("Add the rest of the turn's actions, and the adviser weighs it.")
    if lost < WORTH_A_WORD:
        return Phrase("That turn is about as good as the adviser's.")
    return Plural(
        "That turn would lose about {n} point.",
        "That turn would lose about {n} points.",
        round(lost),
    )
