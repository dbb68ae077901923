"""Where a game stands, and what each player has, in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..phrase import Listed, Phrase, Plural, Text, named
from . import amounts
from .cards import remarked

if TYPE_CHECKING:
    from ..api_documents import Absence, InvitedDoc, ListedDoc, SeatingDoc, SeatState, ViewDoc
    from ..club_documents import MemberDoc
    from ..documents import PlayerDoc, PositionDoc, YouDoc

CITY = Phrase("The city")
GOALS = Phrase("Goals, for whoever leads at the end")
SCORES = Phrase("Scores")
YOUR_HAND = Phrase("Your hand")
YOUR_CONTRACTS = Phrase("Your contracts")
YOUR_ROOFS = Phrase("If you roofed now")
YOUR_TURN = Phrase("Your turn")
YOU_ARE_AWAY = Phrase("A bot plays your seat until you return")
STARTS_WHEN = Phrase("The game starts when all have joined")

STATUS_NAMES = {
    "waiting": Phrase("waiting"),
    "running": Phrase("running"),
    "finished": Phrase("finished"),
    "cancelled": Phrase("cancelled"),
}
SEAT_STATE_NAMES: dict[SeatState, Phrase] = {
    "open": Phrase("open"),
    "invited": Phrase("invited"),
    "joined": Phrase("joined"),
    "declined": Phrase("declined"),
    "expired": Phrase("expired"),
}
YOU, RESIGNED, AWAY = Phrase("you"), Phrase("resigned"), Phrase("away")
ABSENCE_NAMES: dict[Absence, Phrase] = {
    "resigned": RESIGNED,
    "away": Phrase("away, a bot stands in"),
    "vacation": Phrase("on vacation"),
}
ENDS_THE_GAME = Phrase("Nobody else has a say, so this ends the game at once, with no winner")
SEAT_IS_YOURS = Phrase("The seat is yours.")
YOU_RESIGNED = Phrase("You have resigned.")
OFFER_WITHDRAWN = Phrase("Your seat is no longer on offer.")
WISH_WITHDRAWN = Phrase("You no longer ask to cancel.")

_CANCELLED = Phrase("The game was cancelled")


def turn_of(turn: int, turns: int) -> Phrase:
    """As in "turn 3 of 60"."""
    return Phrase("turn {turn} of {turns}", turn=turn, turns=turns)


def stage(position: PositionDoc) -> Phrase:
    """As in "turn 3 of 60" while the game runs, and otherwise its status."""
    if position["status"] != "running":
        return STATUS_NAMES[position["status"]]
    turn = turn_of(position["turn"], position["turns"])
    return Phrase("{turn}, the last", turn=turn) if position["turn"] == position["turns"] else turn


def bag(position: PositionDoc) -> Phrase:
    """As in "5 tiles in the bag"."""
    return Plural("{n} tile in the bag", "{n} tiles in the bag", position["bag"])


def own_player(position: PositionDoc) -> PlayerDoc | None:
    """The reader's entry among the players. A spectator has none."""
    you = position["you"]
    return next((each for each in position["players"] if you and each["seat"] == you["seat"]), None)


def rivals(position: PositionDoc) -> list[PlayerDoc]:
    """All players but the reader."""
    own = own_player(position)
    return [each for each in position["players"] if each is not own]


def is_your_turn(position: PositionDoc) -> bool:
    """A seat that has resigned still gets turns, but they are the bot's."""
    own = own_player(position)
    return own is not None and own["name"] == position["to_move"] and not own["resigned"]


def standing(position: PositionDoc) -> Phrase:
    """As in "Your turn", "It is bob's turn" and "The game is over, and ann won"."""
    match position["status"]:
        case "waiting":
            return STARTS_WHEN
        case "cancelled":
            return _CANCELLED
        case "finished":
            return Phrase("The game is over, and {who_won}", who_won=who_won(position["winners"]))
        case _ if is_your_turn(position):
            return YOUR_TURN
        case _:
            return Phrase("It is {name}'s turn", name=position["to_move"])


def due(when: Text, is_forecast: bool = False) -> Phrase:
    """As in "due Sun 03 Jan 19:00 CET". A deadline is a forecast while its clock is stopped."""
    if is_forecast:
        return Phrase("due about {when}", when=when)
    return Phrase("due {when}", when=when)


PROGRAM = Phrase("program")


def who_won(winners: Sequence[Text]) -> Phrase:
    """Inside a sentence: "ann and bob won", or "nobody won"."""
    if not winners:
        return Phrase("nobody won")
    return Plural("{names} won", "{names} won", len(winners), names=Listed(winners))


def result(position: PositionDoc) -> Phrase:
    """A headline for a game that is over: "ann won", "Nobody won" or "The game was cancelled"."""
    if position["status"] == "cancelled":
        return _CANCELLED
    return who_won(position["winners"]) if position["winners"] else Phrase("Nobody won")


def seat_name(seat: SeatingDoc | MemberDoc) -> Text:
    """For whoever invited them, as they were typed: "bob (Bob@example.org)"."""
    typed = seat.get("invited_as", seat["name"])
    if typed.startswith(f"{seat['name']} <"):
        return typed
    address = typed.rpartition("<")[2].removesuffix(">")
    if seat.get("program"):
        return remarked(seat["name"], PROGRAM)
    return remarked(seat["name"], None if typed == seat["name"] else address)


def seat_goes_to(name: str, who: str) -> Phrase:
    return Phrase("The seat of {name} goes to {who}.", name=name, who=who)


def handing_over(offer: InvitedDoc) -> Phrase:
    who, fate = offer.get("invited_as", ""), offer.get("invitation_text", "")
    return Phrase(
        "Your seat is offered to {who}, and yours until they join ({fate}).", who=who, fate=fate
    )


def cancel_requests(view: ViewDoc) -> Phrase | None:
    """As in "ann and bob asked to cancel", if anyone has."""
    if not (names := [seat["name"] for seat in view["seats"] if seat["wants_cancel"]]):
        return None
    asked = Listed(names)
    return Plural("{names} asked to cancel", "{names} asked to cancel", len(names), names=asked)


def absence(view: ViewDoc, player: PlayerDoc) -> Phrase | None:
    """`RESIGNED` or `AWAY` if a bot plays for this person, or `PROGRAM` if it is no person."""
    if player["resigned"]:
        return RESIGNED
    seat = view["seats"][player["seat"]]
    return AWAY if seat["away"] else PROGRAM if seat.get("program") else None


def player_name(view: ViewDoc, player: PlayerDoc) -> Text:
    """As in "ann (resigned)", "ann (away)", "ann (you)" or "ann"."""
    is_own = view["you"] and view["you"]["seat"] == player["seat"]
    return remarked(player["name"], absence(view, player) or (YOU if is_own else None))


def listed_players(game: ListedDoc) -> list[Text]:
    """For a list of games: "ann 12", "bob 9 (resigned)". A game that has not begun has no score."""
    remarks = dict.fromkeys(game.get("programs", []), PROGRAM)
    remarks |= {name: ABSENCE_NAMES[why] for name, why in game.get("absences", {}).items()}
    return [
        remarked(f"{name} {score}" if game["turn"] else name, remarks.get(name))
        for name, score in zip(game["players"], game["scores"], strict=True)
    ]


def height_limits(you: YouDoc) -> Phrase:
    """As in "Your homes may rise to 1 floor, offices to 4"."""
    homes, offices = amounts.floors(you["caps"]["residential"]), you["caps"]["commercial"]
    return Phrase(
        "Your homes may rise to {homes}, offices to {offices}", homes=homes, offices=offices
    )


def supply(player: PlayerDoc) -> Phrase:
    """As in "6 blocks in supply"."""
    return Plural("{n} block in supply", "{n} blocks in supply", player["supply"])


def stock(player: PlayerDoc) -> Phrase:
    """As in "6 blocks, 1 contract in hand, 0 claimed"."""
    return Phrase(
        "{blocks}, {contracts} in hand, {claimed} claimed",
        blocks=amounts.blocks(player["supply"]),
        contracts=amounts.contracts(player["contracts"]),
        claimed=len(player["claimed"]),
    )


def claims(player: PlayerDoc, name: Text | None = None) -> Phrase:
    """As in "ann claimed cottages and terrace". `name` replaces the plain name."""
    claimed = named(player["claimed"])
    return Phrase("{name} claimed {contracts}", name=name or player["name"], contracts=claimed)


def piece_columns(player: PlayerDoc) -> dict[Phrase, int]:
    """A player's row in a table of pieces, by the columns' headings."""
    return {
        Phrase("supply"): player["supply"],
        Phrase("reserve"): player["reserve"],
        Phrase("tiles"): player["tiles"],
        Phrase("contracts"): player["contracts"],
        Phrase("claimed"): len(player["claimed"]),
    }


def score_columns(player: PlayerDoc) -> dict[Phrase, int]:
    """A player's row in a table of final scores, by the columns' headings."""
    return {
        Phrase("buildings"): player["points"]["buildings"],
        Phrase("contracts"): player["points"]["contracts"],
        Phrase("goals"): player["points"]["goals"],
        Phrase("total"): player["score"],
    }


def score_breakdown(player: PlayerDoc) -> Phrase:
    """The same in one line: "40 from buildings + 8 from contracts + 12 from goals"."""
    points = player["points"]
    return Phrase(
        "{buildings} from buildings + {contracts} from contracts + {goals} from goals",
        buildings=points["buildings"],
        contracts=points["contracts"],
        goals=points["goals"],
    )


def ranked(position: PositionDoc) -> list[PlayerDoc]:
    """The players of a finished game, winners first. One who resigned may have more points."""
    winners = position["winners"]
    return sorted(position["players"], key=lambda p: (p["name"] not in winners, -p["score"]))
