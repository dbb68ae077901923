"""Tiles, roofs, contracts and goals in words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ..board import LETTERS, values
from ..cards import CITY_HALL, COMMERCIAL, RESIDENTIAL, Measure
from ..city import EMPTY_LOT, Term
from ..phrase import Card, Joined, Phrase, Text
from . import amounts

if TYPE_CHECKING:
    from ..documents import ContractDoc, GoalDoc, RoofDoc, ValuesDoc

MEASURES: dict[Measure, Phrase] = {
    "tallest": Phrase("floors of your tallest roofed building"),
    "homes": Phrase("your roofed homes"),
    "offices": Phrase("your roofed offices"),
    "floors": Phrase("floors in all your roofed buildings"),
    "contracts": Phrase("contracts you claimed"),
    "district": Phrase("your roofed buildings in one connected group"),
}
"""What each kind of goal counts."""

TOO_LOW, LOW = Phrase("too low for a roof yet"), Phrase("too low")

_TILE_NAMES = {
    CITY_HALL: Phrase("City Hall"),
    RESIDENTIAL: Phrase("residential lot"),
    COMMERCIAL: Phrase("commercial lot"),
}
_LOT_USES = {RESIDENTIAL: Phrase("a lot for homes"), COMMERCIAL: Phrase("a lot for offices")}
_TERM_NAMES = {EMPTY_LOT: Phrase("empty lot")}


def signed(number: int) -> str:
    """A number with its sign: "+2", "0", "−1"."""
    return f"{number:+}".replace("-", "−") if number else "0"


def remarked(text: Text, remark: Text | None) -> Text:
    """A text with its remark, if it has one, in brackets."""
    return Phrase("{text} ({remark})", text=text, remark=remark) if remark else text


def tile_name(tile: str) -> Text:
    """As in "City Hall" and "residential lot". A modifier goes by its id."""
    return _TILE_NAMES.get(tile, Card(tile))


def tile_in_short(tile: str) -> Text:
    """A lot's letter, or a modifier's name."""
    return LETTERS.get(tile, Card(tile))


def tile_in_brief(tile: str, adds: ValuesDoc | None) -> Text:
    """A tile of a hand, with its face: "residential (R)", "church (+2/-1)".

    Here and below, `adds` is `position["modifiers"].get(tile)`.
    """
    return remarked(Card(tile), values(adds) if adds else LETTERS[tile])


def tile_use(tile: str, adds: ValuesDoc | None) -> Phrase:
    """As in "a lot for homes" and "next to it, homes get +2 a floor and offices −1"."""
    if not adds:
        return _LOT_USES[tile]
    home, office = signed(adds["residential"]), signed(adds["commercial"])
    return Phrase(
        "next to it, homes get {home} a floor and offices {office}", home=home, office=office
    )


def tile_in_full(tile: str, adds: ValuesDoc | None) -> Text:
    """Any tile's name, and what it adds if it is a modifier."""
    return remarked(tile_name(tile), tile_use(tile, adds) if adds else None)


def arithmetic(terms: Iterable[Term], floors: int, points: int) -> Phrase:
    """A roof's score, worked out: "(1 + 2 school - 1 empty lot) × 3 floors = 6"."""
    parts: list[Text] = []
    for what, value in terms:
        parts += f"{'-' if value < 0 else '+'} {abs(value)}", _TERM_NAMES.get(what, Card(what))
    rate = Joined("", ["(1 ", Joined(" ", parts), ")"]) if parts else "1"
    return Phrase(
        "{rate} × {floors} = {points}", rate=rate, floors=amounts.floors(floors), points=points
    )


def roof_worth(roof: RoofDoc) -> Text:
    """What a roof would score, worked out, with `TOO_LOW` if it cannot go on yet."""
    return remarked(roof["text"], None if roof["ready"] else TOO_LOW)


def at_full_height(roof: RoofDoc) -> Phrase | None:
    """As in "12 at 4 floors", if the building can still grow to be worth something else."""
    if roof["full_points"] == roof["points"]:
        return None
    floors = amounts.floors(roof["full_floors"])
    return Phrase("{points} at {floors}", points=roof["full_points"], floors=floors)


def roof_in_full(roof: RoofDoc) -> Phrase:
    """`roof_worth`, and then `at_full_height`."""
    full = at_full_height(roof)
    return Joined("; ", [roof_worth(roof), full and Phrase("it would be {full}", full=full)])


def roof_in_brief(roof: RoofDoc) -> Text:
    """As in "N2 6 (too low; 12 at 4 floors)"."""
    remarks = list(filter(None, [None if roof["ready"] else LOW, at_full_height(roof)]))
    return remarked(f"{roof['at']} {roof['points']}", Joined("; ", remarks) if remarks else None)


def roofs_in_brief(roofs: Iterable[RoofDoc]) -> Phrase:
    return Joined(", ", map(roof_in_brief, roofs))


def contract_progress(contract: ContractDoc) -> Phrase:
    """As in "1 of 2", or "ready"."""
    if contract["claimable"]:
        return Phrase("ready")
    return Phrase("{have} of {need}", have=contract["have"], need=contract["need"])


def contract_with_progress(contract: ContractDoc) -> Text:
    """As in "complete 2 homes (1 of 2)"."""
    return remarked(contract["text"], contract_progress(contract))


def tally(counts: Mapping[str, int]) -> str:
    """A goal's counts, or the scores, by name: "ann 2, bob 0"."""
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def goal_with_counts(goal: GoalDoc) -> Text:
    """As in "counts your roofed homes (ann 2, bob 0)"."""
    return remarked(Phrase("counts {measure}", measure=goal["text"]), tally(goal["counts"]))
