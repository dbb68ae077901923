"""A view as JSON. The API serves it; the terminal, mail and pages all draw from it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypedDict

from . import limits
from .cards import LOTS, Contract, HeightCap, RuleSet
from .city import buildings, free_places, terms, worth
from .conditions import condition
from .contracts import progress
from .goals import standings
from .phrase import ENGLISH, Language
from .referee import next_step
from .state import Phase, Status, Table, View
from .wording.cards import MEASURES, arithmetic


class TileDoc(TypedDict):
    at: str
    tile: str
    owner: str | None
    floors: int
    roofed: bool


class ValuesDoc(TypedDict):
    """One number for homes and one for offices."""

    residential: int
    commercial: int


class GoalDoc(TypedDict):
    id: str
    points: int
    text: str
    counts: dict[str, int]


class PointsDoc(TypedDict):
    """Where a score came from."""

    buildings: int
    contracts: int
    goals: int


class PlayerDoc(TypedDict):
    """`tiles` and `contracts` count what is held. `last` is the places of their latest turn."""

    name: str
    seat: int
    score: int
    points: PointsDoc
    supply: int
    reserve: int
    tiles: int
    contracts: int
    claimed: list[str]
    last: list[str]
    resigned: bool


class ContractDoc(TypedDict):
    """`have` of the `need` buildings that it asks for stand."""

    id: str
    points: int
    text: str
    claimable: bool
    have: int
    need: int


class RoofDoc(TypedDict):
    """What a roof on an unfinished building would score now. `ready` if it is tall enough."""

    at: str
    points: int
    text: str
    ready: bool


class YouDoc(TypedDict):
    """`offered` spells out an `offer` of contracts. `next` is what to do, on your turn."""

    name: str
    seat: int
    hand: list[str]
    offer: list[str]
    offered: list[ContractDoc]
    contracts: list[ContractDoc]
    roofs: list[RoofDoc]
    caps: dict[str, int]
    can_undo: bool
    next: str | None


class PositionDoc(TypedDict):
    """A position as one seat sees it. `free` is where a tile may be laid."""

    version: int
    status: Status
    turn: int
    turns: int
    to_move: str | None
    phase: Phase
    actions_left: int
    bag: int
    commitment: str
    height_cap: HeightCap
    modifiers: dict[str, ValuesDoc]
    goals: list[GoalDoc]
    tiles: list[TileDoc]
    free: list[str]
    players: list[PlayerDoc]
    you: YouDoc | None
    winners: list[str]


class CardDoc(TypedDict):
    id: str
    points: int
    text: str


class ModifierDoc(ValuesDoc):
    id: str
    tiles: int


class CardsDoc(TypedDict):
    """A rule set's cards, in words."""

    name: str
    modifiers: list[ModifierDoc]
    goals: list[CardDoc]
    contracts: list[CardDoc]


def describe(seen: View, names: Mapping[int, str], language: Language = ENGLISH) -> PositionDoc:
    """A view as plain data, with each seat's name in place of its number."""
    table, rules = seen.table, seen.table.rules
    return {
        "version": table.version,
        "status": table.status,
        "turn": table.turn,
        "turns": rules.turns,
        "to_move": None if table.to_move is None else names[table.to_move],
        "phase": table.phase,
        "actions_left": table.actions_left,
        "bag": table.bag,
        "commitment": table.commitment,
        "height_cap": table.height_cap,
        "modifiers": {
            each.id: {"residential": each.residential, "commercial": each.commercial}
            for each in rules.modifiers.values()
        },
        "goals": [_goal(table, goal, names, language) for goal in table.goals],
        "tiles": [
            {
                "at": at,
                "tile": tile,
                "owner": None if owner is None else names[owner],
                "floors": floors,
                "roofed": roofed,
            }
            for at, (tile, owner, floors, roofed) in table.city.items()
        ],
        "free": [*free_places(table.city)] if table.status == "running" else [],
        "players": [_player(table, seat, names[seat]) for seat in table.order or names],
        "you": None if seen.seat is None else _you(seen, seen.seat, names[seen.seat], language),
        "winners": [names[seat] for seat in table.winners],
    }


def describe_cards(rules: RuleSet, language: Language = ENGLISH) -> CardsDoc:
    """Every card of a rule set as plain data."""
    return {
        "name": rules.name,
        "modifiers": [
            {"id": m.id, "tiles": m.tiles, "residential": m.residential, "commercial": m.commercial}
            for m in rules.modifiers.values()
        ],
        "goals": [
            {"id": goal.id, "points": goal.points, "text": language.say(MEASURES[goal.counts])}
            for goal in rules.goals.values()
        ],
        "contracts": [
            {"id": card.id, "points": card.points, "text": _condition(rules, card, language)}
            for card in rules.contracts.values()
        ],
    }


@lru_cache(maxsize=1024)
def _condition(rules: RuleSet, contract: Contract, language: Language) -> str:
    return language.say(condition(rules, contract))


def _goal(table: Table, name: str, names: Mapping[int, str], language: Language) -> GoalDoc:
    goal = table.rules.goals[name]
    counts = {names[seat]: count for seat, count in standings(table, goal).items()}
    text = language.say(MEASURES[goal.counts])
    return {"id": goal.id, "points": goal.points, "text": text, "counts": counts}


def _player(table: Table, seat: int, name: str) -> PlayerDoc:
    player = table.players[seat]
    contracts = sum(table.rules.contracts[card].points for card in player.claimed)
    goals = sum(award["points"] for award in table.awards if award["seat"] == seat)
    return {
        "name": name,
        "seat": seat,
        "score": player.score,
        "points": {
            "buildings": player.score - contracts - goals,
            "contracts": contracts,
            "goals": goals,
        },
        "supply": player.supply,
        "reserve": player.reserve,
        "tiles": player.tiles,
        "contracts": player.contracts,
        "claimed": list(player.claimed),
        "last": [*dict.fromkeys(player.touched)],
        "resigned": player.resigned,
    }


def _you(seen: View, seat: int, name: str, language: Language) -> YouDoc:
    table, hand = seen.table, seen.hand
    rules, city = table.rules, table.city
    own = buildings(city, seat)

    def contract(card: str) -> ContractDoc:
        held = rules.contracts[card]
        have, need = progress(rules, city, own, held)
        return {
            "id": card,
            "points": held.points,
            "text": _condition(rules, held, language),
            "claimable": have == need,
            "have": have,
            "need": need,
        }

    roofs: list[RoofDoc] = []
    for at in limits.unfinished(own, seat):
        points = worth(rules, city, at)
        text = language.say(arithmetic(terms(rules, city, at), city[at].floors, points))
        ready = not limits.why_not_roof(table, seat, at)
        roofs.append({"at": at, "points": points, "text": text, "ready": ready})
    to_move = table.to_move == seat
    return {
        "name": name,
        "seat": seat,
        "hand": list(hand.tiles),
        "offer": list(hand.offer),
        "offered": [contract(card) for card in hand.offer if table.phase == "completion"],
        "contracts": [contract(card) for card in hand.contracts],
        "roofs": roofs,
        "caps": {lot: limits.height_cap(table, seat, lot) for lot in LOTS},
        "can_undo": to_move and not limits.why_not_undo(table),
        "next": language.say(next_step(seen)) if to_move else None,
    }
