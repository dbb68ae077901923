"""A view of a game as lines for the terminal. The engine's `wording` has the shared phrases."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from expacity_engine.board import LETTERS, Span, layout, mark
from expacity_engine.phases import PHASE_NAMES
from expacity_engine.phrase import Card, Joined, Listed, Moment, Phrase, Text, Typed
from expacity_engine.wording import amounts, cards, clubs, full_stop, outlook, position

from . import terminal
from .terminal import Line, heading, table, width, wrapped

if TYPE_CHECKING:
    from expacity_engine.api_documents import ViewDoc
    from expacity_engine.documents import ContractDoc, PlayerDoc, YouDoc


def whole(view: ViewDoc) -> Iterator[Line]:
    """Everything about a game. What the player needs for a move comes last, nearest the prompt."""
    yield heading(_title(view))
    if view["tiles"] and view["turn"]:
        yield from wrapped(clubs.terms(view))
        yield from ("", *_goals(view), "", *city(view), "", *_players(view))
    if view["status"] == "running":
        yield from wrapped(map(prospects, position.rivals(view)), "  ")
    if view["you"] and view["status"] == "running":
        yield from ("", *_holdings(view, view["you"]))
    yield from ("", *situation(view))


def past(view: ViewDoc) -> Iterator[Line]:
    """An earlier position, in which there is nothing to do."""
    yield heading(Joined(" · ", [view["id"], Phrase("as turn {n} left it", n=view["turn"] - 1)]))
    yield from ("", *_goals(view), "", *city(view), "", *_players(view))


def city(view: ViewDoc) -> list[Line]:
    return [*layout(view, width(), terminal.language)]


def situation(view: ViewDoc) -> Iterator[Line]:
    """Where the game stands, and what the player can do about it."""
    if view["you"] and position.is_your_turn(view):
        yield from wrapped(map(full_stop, filter(None, [outlook.last_turn(view)])))
        yield from choices(view, view["you"])
    yield from wrapped(standing(view))


def standing(view: ViewDoc) -> Iterator[Phrase]:
    """The lobby, whose turn it is or who won, and then anything unusual at the table."""
    you = view["you"]
    if view["status"] == "waiting":
        yield from _lobby(view)
    elif view["status"] == "running":
        yield full_stop(Joined(", ", [position.standing(view), due(view)]))
        if you and position.is_your_turn(view):
            yield Phrase("Next: {step}.", step=you["next"])
    else:
        yield full_stop(position.standing(view))
        return
    yield from remarks_on(view)


def remarks_on(view: ViewDoc) -> Iterator[Phrase]:
    """What is unusual at the table."""
    you = view["you"]
    if offer := view.get("handing_over"):
        yield position.handing_over(offer)
    if asked := position.cancel_requests(view):
        yield Phrase("{asked}; the game ends if all say 'expacity cancel'.", asked=asked)
    if you and view["seats"][you["seat"]]["away"]:
        yield Phrase("{away}. 'expacity back' takes your seat again.", away=position.YOU_ARE_AWAY)


def prospects(player: PlayerDoc) -> Phrase:
    """As in "bob: homes up to 2, offices up to 4; N2 6 (12 at 4 floors)"."""
    roofs = cards.roofs_in_brief(player["roofs"]) if player["roofs"] else None
    return Joined(": ", [player["name"], Joined("; ", [outlook.limits_of(player), roofs])])


def hand(view: ViewDoc, you: YouDoc, *, short: bool = False) -> Phrase:
    tiles = [LETTERS[t] if short and t in LETTERS else _tile(view, t) for t in you["hand"]]
    return Phrase("empty") if not tiles else Joined(", ", tiles) if short else Listed(tiles)


def moment(stamp: str, zone: str) -> Moment:
    """A time of the API in the player's own zone: `Sun 03 Jan 19:00 CET`."""
    when = datetime.fromisoformat(stamp)
    try:
        when = when.astimezone(ZoneInfo(zone))
    except (ZoneInfoNotFoundError, ValueError):
        when = when.astimezone(UTC)
    return Moment(when, with_year=False)


def due(view: ViewDoc) -> Phrase | None:
    if not view["deadline"]:
        return None
    return position.due(moment(view["deadline"], view["timezone"]), view["clock"] != "running")


def _title(view: ViewDoc) -> Phrase:
    parts: list[Text] = [view["id"], position.stage(view)]
    if view["status"] == "running":
        parts += PHASE_NAMES[view["phase"]], position.bag(view)
    return Joined(" · ", parts)


def _lobby(view: ViewDoc) -> Iterator[Phrase]:
    seats = (
        cards.remarked(s["name"], position.SEAT_STATE_NAMES[s["state"]]) for s in view["seats"]
    )
    yield Phrase("Seats: {seats}. {starts}.", seats=Listed(seats), starts=position.STARTS_WHEN)
    for seat in view["seats"]:
        who = seat.get("invited_as", seat["name"])
        if fate := seat.get("invitation_text"):
            yield Phrase("Invitation to {who}: {fate}.", who=who, fate=fate)
        if url := seat.get("invite_url"):
            yield Phrase("To pass on, for the seat of {name}: {url}", name=seat["name"], url=url)
    yield from clubs.terms(view)
    yield clubs.forecast(view["turns"], view["options"]["turn_time"])
    own = view["you"]["seat"] if view["you"] else None
    if own == 0:
        yield Phrase("You can 'expacity replace' someone, or 'expacity start' without the rest.")
    elif own is None or view["seats"][own]["state"] != "joined":
        yield Phrase("Take a seat with 'expacity join {game}'.", game=view["id"])


def _goals(view: ViewDoc) -> Iterator[Line]:
    if view["goals"]:
        yield heading(position.GOALS)
    rows = (
        (Card(g["id"]), amounts.points(g["points"]), cards.tally(g["counts"]))
        for g in view["goals"]
    )
    yield from table(rows, "  ")


def _players(view: ViewDoc) -> Iterator[Line]:
    """Each player's pieces while the game runs, and then where their points came from."""
    if is_over := view["status"] == "finished":
        players = position.ranked(view)
        figures = [position.score_columns(player) for player in players]
    else:
        players = view["players"]
        figures = [
            {Phrase("score"): p["score"], Phrase("with goals"): p["projected"]}
            | position.piece_columns(p)
            for p in players
        ]
    rows: list[list[Text | int]] = [
        [position.player_name(view, player), *own.values()]
        for player, own in zip(players, figures, strict=True)
    ]
    head, *lines = table([["", *figures[0]], *rows], "    ", wrap=False)
    yield head
    for player, line in zip(players, lines, strict=True):
        yield [mark(player["seat"]), Span(line[3:])]
    if is_over:
        claims = (full_stop(position.claims(player)) for player in players if player["claimed"])
        yield from wrapped(["", *claims], "  ")


def _holdings(view: ViewDoc, you: YouDoc) -> Iterator[Line]:
    yield from wrapped([outlook.unseen_line(you)], "  ")
    yield from wrapped([Joined(": ", [position.YOUR_HAND, hand(view, you)])])
    yield from wrapped([full_stop(position.height_limits(you))])
    if you["roofs"]:
        yield heading(position.YOUR_ROOFS)
        yield from table(((roof["at"], cards.roof_in_full(roof)) for roof in you["roofs"]), "  ")
    if you["contracts"]:
        yield heading(position.YOUR_CONTRACTS)
        yield from table(map(contract, you["contracts"]), "  ")


def choices(view: ViewDoc, you: YouDoc, *, wrap: bool = True) -> list[str]:
    """The orders between which the player must now choose, each with what it is worth."""
    if you["offered"]:
        rows = [(Typed(f"keep {n}"), *contract(card)) for n, card in enumerate(you["offered"], 1)]
        return table(rows, "  ", wrap=wrap)
    if you["offer"]:
        return table(
            ((Typed(f"keep {n}"), _tile(view, t)) for n, t in enumerate(you["offer"], 1)), "  "
        )
    if view["phase"] != "completion":
        return []
    roofs = [(Typed(f"roof {roof['at']}"), roof["text"]) for roof in you["roofs"] if roof["ready"]]
    claims = [
        (Typed(f"claim {card['id']}"), amounts.points(card["points"]))
        for card in you["contracts"]
        if card["claimable"]
    ]
    return table([*roofs, *claims], "  ")


def _tile(view: ViewDoc, tile: str) -> Text:
    return cards.tile_in_brief(tile, view["modifiers"].get(tile))


def contract(card: ContractDoc) -> tuple[Text, int, Text]:
    return Card(card["id"]), card["points"], cards.contract_with_progress(card)
