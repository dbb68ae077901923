"""What is yet to come, in words: unseen tiles, the goals' pay, the last turn, and previews."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..board import LETTERS
from ..phrase import Card, Joined, Listed, Phrase, Plural, Text
from . import amounts
from .cards import LOW, remarked, signed, tile_in_short
from .position import is_your_turn, own_player

if TYPE_CHECKING:
    from ..documents import PlayerDoc, PositionDoc, YouDoc
    from ..effects import ContractChangeDoc, EffectsDoc, RoofChangeDoc

UNSEEN = Phrase("Unseen tiles")
UNSEEN_MEANS = Phrase("in the bag, or held by a rival")
RIVALS_ROOFS = Phrase("If your rivals roofed now")
NOTHING_DRAWN = Phrase("Nothing was played or drawn")


def unseen_tiles(you: YouDoc) -> Text:
    """As in "12 R, 9 C, 3 park", or "none": lots first, and then the commonest."""
    left = sorted(you["unseen"].items(), key=lambda it: (it[0] not in LETTERS, -it[1], it[0]))
    counted = (Joined(" ", [str(count), tile_in_short(tile)]) for tile, count in left)
    return Joined(", ", counted) if left else Phrase("none")


def unseen_line(you: YouDoc) -> Phrase:
    return Joined(": ", [UNSEEN, unseen_tiles(you)])


def with_goals(player: PlayerDoc) -> Phrase:
    """As in "52 with goals"."""
    return Phrase("{points} with goals", points=player["projected"])


def and_with_goals(score: Text, player: PlayerDoc) -> Text:
    """As in "40 (52 with goals)", or the score alone where the goals add nothing."""
    return remarked(score, with_goals(player) if player["projected"] != player["score"] else None)


def limits_of(player: PlayerDoc) -> Phrase:
    """As in "homes up to 2, offices up to 4"."""
    caps = player["caps"]
    return Phrase(
        "homes up to {homes}, offices up to {offices}",
        homes=caps["residential"],
        offices=caps["commercial"],
    )


def last_turn(position: PositionDoc) -> Phrase | None:
    """Says that the reader is in their last turn, and what would go unscored if it stopped here."""
    you = position["you"]
    if not (you and you["turns_left"] == 1 and is_your_turn(position)):
        return None
    if position["turn"] == position["turns"]:
        last = Phrase("This is the last turn of the game")
    else:
        last = Phrase("This is your last turn")
    if not (left := unscored(you)):
        return last
    return Phrase("{last}. Still unscored: {left}", last=last, left=Listed(left))


def unscored(you: YouDoc) -> list[Text]:
    """Each unfinished building and held contract, with what it is worth or why it is not."""
    unmet = Phrase("not met")
    roofs = (
        remarked(roof["at"], amounts.points(roof["points"]) if roof["ready"] else LOW)
        for roof in you["roofs"]
    )
    cards = (
        remarked(Card(card["id"]), amounts.points(card["points"]) if card["claimable"] else unmet)
        for card in you["contracts"]
    )
    return [*roofs, *cards]


def forgone(position: PositionDoc) -> Phrase | None:
    """Why ending the turn now is probably a slip: points are there to be had, and may not stay."""
    you = position["you"]
    if not you or position["phase"] != "completion":
        return None
    met = [Card(card["id"]) for card in you["contracts"] if card["claimable"]]
    if you["turns_left"] == 1:
        has_roof = any(roof["ready"] and roof["points"] > 0 for roof in you["roofs"])
        return last_turn(position) if met or has_roof else None
    return Phrase("You have not claimed {contracts}", contracts=Listed(met)) if met else None


def changes(effects: EffectsDoc) -> Iterator[Phrase]:
    """A sentence for each roof that gains or loses, and for each contract that moves."""
    yield from map(_roof_change, effects["roofs"])
    yield from map(_contract_change, effects["contracts"])


def total(effects: EffectsDoc, after: PositionDoc) -> Phrase:
    """What previewed orders would score, and where that would leave their player."""
    own = own_player(after)
    assert own
    roofs, claims = effects["from_roofs"], effects["from_contracts"]
    gain = Phrase(
        "That scores {points}: {roofs} from roofs and {claims} from contracts",
        points=amounts.points(roofs + claims),
        roofs=roofs,
        claims=claims,
    )
    then = Phrase(
        "You would have {points}", points=and_with_goals(amounts.points(own["score"]), own)
    )
    ending = Phrase("That would end your turn") if effects["ends_turn"] else None
    return Joined(". ", [gain if roofs or claims else None, then, ending])


def _roof_change(change: RoofChangeDoc) -> Phrase:
    before, after, floors = change["before"], change["after"], change["floors"]
    return Plural(
        "For {name}, {at} gets {change} a floor: {n} floor scores {after}, not {before}",
        "For {name}, {at} gets {change} a floor: {n} floors score {after}, not {before}",
        floors,
        name=change["owner"],
        at=change["at"],
        change=signed(after - before),
        after=after * floors,
        before=before * floors,
    )


def _contract_change(change: ContractChangeDoc) -> Phrase:
    card, have, need = Card(change["id"]), change["after"], change["need"]
    if have == need:
        return Phrase("The contract {id} is met", id=card)
    if have > change["before"]:
        return Phrase(
            "The contract {id} comes nearer: {have} of {need}", id=card, have=have, need=need
        )
    return Phrase("The contract {id} falls back: {have} of {need}", id=card, have=have, need=need)
