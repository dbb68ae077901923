"""What a preview changes, as JSON: the points, everyone's roofs, and the player's contracts."""

from collections.abc import Iterator, Mapping
from typing import TypedDict

from .city import buildings, rate, terms
from .contracts import progress
from .state import Table, View


class RoofChangeDoc(TypedDict):
    """What each floor of a building that had no roof scores, before and after."""

    at: str
    owner: str
    before: int
    after: int
    floors: int


class ContractChangeDoc(TypedDict):
    """How many of the `need` buildings stand, before and after."""

    id: str
    before: int
    after: int
    need: int


class EffectsDoc(TypedDict):
    """What previewed orders would score, and the roofs and held contracts that they change."""

    ends_turn: bool
    from_roofs: int
    from_contracts: int
    roofs: list[RoofChangeDoc]
    contracts: list[ContractChangeDoc]


def effects(
    before: View, after: View, names: Mapping[int, str], *, ends_turn: bool = False
) -> EffectsDoc:
    """The difference between two views that one seat has within a turn."""
    assert before.seat is not None
    was, now = before.table.players[before.seat], after.table.players[before.seat]
    cards = after.table.rules.contracts
    claims = sum(cards[card].points for card in now.claimed)
    claims -= sum(cards[card].points for card in was.claimed)
    return {
        "ends_turn": ends_turn,
        "from_roofs": now.score - was.score - claims,
        "from_contracts": claims,
        "roofs": list(_roofs(before.table, after.table, names)),
        "contracts": list(_contracts(before.table, after, before.seat)),
    }


def _roofs(before: Table, after: Table, names: Mapping[int, str]) -> Iterator[RoofChangeDoc]:
    for at, site in before.city.items():
        if site.owner is not None and not site.roofed and at in after.city:
            was, now = (rate(terms(table.rules, table.city, at)) for table in (before, after))
            if was != now and (floors := after.city[at].floors):
                owner = names[site.owner]
                yield {"at": at, "owner": owner, "before": was, "after": now, "floors": floors}


def _contracts(before: Table, after: View, seat: int) -> Iterator[ContractChangeDoc]:
    rules = before.rules
    for card in after.hand.contracts:
        (was, need), (now, _) = (
            progress(rules, city, buildings(city, seat), rules.contracts[card])
            for city in (before.city, after.table.city)
        )
        if was != now:
            yield {"id": card, "before": was, "after": now, "need": need}
