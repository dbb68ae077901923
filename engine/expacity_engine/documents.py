"""A view as JSON. The API serves it; the terminal, mail and pages all draw from it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NotRequired, TypedDict

from . import limits, outlook
from .cards import Contract, Goal, HeightCap, RuleSet
from .city import Term, rate
from .conditions import condition
from .phrase import ENGLISH, Language
from .places import Place
from .referee import next_step
from .state import Phase, Status, Table, View
from .survey import Holding, Survey, survey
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


class RoofDoc(TypedDict):
    """What a roof on an unfinished building would score now. `ready` if it is tall enough.

    It would score `full_points` at `full_floors`: as high as its owner's limit and turns allow.
    """

    at: str
    points: int
    text: str
    ready: bool
    full_floors: int
    full_points: int


class PlayerDoc(TypedDict):
    """`tiles` and `contracts` count what is held. `last` is the places of their latest turn.

    `projected` is the score if the goals were paid now, and `caps` are the height limits.
    """

    name: str
    seat: int
    score: int
    projected: int
    points: PointsDoc
    supply: int
    reserve: int
    tiles: int
    contracts: int
    claimed: list[str]
    last: list[str]
    resigned: bool
    roofs: list[RoofDoc]
    caps: dict[str, int]


class ContractDoc(TypedDict):
    """`have` of the `need` buildings that it asks for stand."""

    id: str
    points: int
    text: str
    claimable: bool
    have: int
    need: int


class YouDoc(TypedDict):
    """`offered` spells out an `offer` of contracts. `next` is what to do, on your turn.

    `unseen` counts the tiles that are not laid, in your hand or on offer to you. `turns_left`
    includes a turn that you are in.
    """

    name: str
    seat: int
    hand: list[str]
    offer: list[str]
    offered: list[ContractDoc]
    contracts: list[ContractDoc]
    roofs: list[RoofDoc]
    caps: dict[str, int]
    unseen: dict[str, int]
    turns_left: int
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
    """`name` is what the reader's language calls it. In English, that is its id."""

    id: str
    name: NotRequired[str]
    points: int
    text: str


class ModifierDoc(ValuesDoc):
    id: str
    name: NotRequired[str]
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
    facts = survey(table)
    goals = [(rules.goals[it], facts.standings(table, rules.goals[it])) for it in table.goals]
    projected = outlook.projected(table, goals)
    players = {
        seat: _player(table, facts, seat, names[seat], projected[seat], language)
        for seat in table.order or names
    }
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
        "goals": [_goal(goal, counts, names, language) for goal, counts in goals],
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
        "free": [*facts.free] if table.status == "running" else [],
        "players": list(players.values()),
        "you": None if seen.seat is None else _you(seen, facts, players[seen.seat], language),
        "winners": [names[seat] for seat in table.winners],
    }


def describe_cards(rules: RuleSet, language: Language = ENGLISH) -> CardsDoc:
    """Every card of a rule set as plain data."""
    language = language.beside(rules.ids)

    def card(it: Goal | Contract, text: str) -> CardDoc:
        return {"id": it.id, "name": language.card(it.id), "points": it.points, "text": text}

    return {
        "name": rules.name,
        "modifiers": [
            {
                "id": m.id,
                "name": language.card(m.id),
                "tiles": m.tiles,
                "residential": m.residential,
                "commercial": m.commercial,
            }
            for m in rules.modifiers.values()
        ],
        "goals": [card(it, language.say(MEASURES[it.counts])) for it in rules.goals.values()],
        "contracts": [card(it, _condition(rules, it, language)) for it in rules.contracts.values()],
    }


@lru_cache(maxsize=1024)
def _condition(rules: RuleSet, contract: Contract, language: Language) -> str:
    return language.say(condition(rules, contract))


@lru_cache(maxsize=1024)
def _arithmetic(counted: tuple[Term, ...], floors: int, points: int, language: Language) -> str:
    return language.say(arithmetic(counted, floors, points))


def _goal(
    goal: Goal, counts: dict[int, int], names: Mapping[int, str], language: Language
) -> GoalDoc:
    by_name = {names[seat]: count for seat, count in counts.items()}
    text = language.say(MEASURES[goal.counts])
    return {"id": goal.id, "points": goal.points, "text": text, "counts": by_name}


def _roof(table: Table, seat: int, holding: Holding, at: Place, language: Language) -> RoofDoc:
    site, counted = table.city[at], holding.unfinished[at]
    floors, each = site.floors, rate(counted)
    full = outlook.full_height(table, at, holding.caps[site.tile])
    return {
        "at": at,
        "points": each * floors,
        "text": _arithmetic(counted, floors, each * floors, language),
        "ready": not limits.why_not_roof(table, seat, at),
        "full_floors": full,
        "full_points": each * full,
    }


def _player(
    table: Table, facts: Survey, seat: int, name: str, projected: int, language: Language
) -> PlayerDoc:
    player = table.players[seat]
    holding = facts.holdings[seat]
    contracts = sum([table.rules.contracts[card].points for card in player.claimed])
    goals = sum([award["points"] for award in table.awards if award["seat"] == seat])
    return {
        "name": name,
        "seat": seat,
        "score": player.score,
        "projected": projected,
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
        "roofs": [_roof(table, seat, holding, at, language) for at in holding.unfinished],
        "caps": holding.caps.copy(),
    }


def _you(seen: View, facts: Survey, player: PlayerDoc, language: Language) -> YouDoc:
    table, hand, seat = seen.table, seen.hand, player["seat"]
    rules = table.rules

    def contract(card: str) -> ContractDoc:
        held = rules.contracts[card]
        have, need = facts.progress(seat, card)
        return {
            "id": card,
            "points": held.points,
            "text": _condition(rules, held, language),
            "claimable": have == need,
            "have": have,
            "need": need,
        }

    to_move = table.to_move == seat
    return {
        "name": player["name"],
        "seat": seat,
        "hand": list(hand.tiles),
        "offer": list(hand.offer),
        "offered": [contract(card) for card in hand.offer if table.phase == "completion"],
        "contracts": [contract(card) for card in hand.contracts],
        "roofs": player["roofs"],
        "caps": player["caps"],
        "unseen": outlook.unseen(seen),
        "turns_left": outlook.turns_left(table, seat),
        "can_undo": to_move and not limits.why_not_undo(table),
        "next": language.say(next_step(seen)) if to_move else None,
    }
