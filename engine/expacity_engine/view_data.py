"""A seat's `View` as JSON and back, so that a bot gets from a server what the arena gives it."""

from typing import Any, TypedDict, TypeVar

from .city import Site
from .rulebook import by_field, rules_from_data, rules_to_data
from .state import Hand, Player, Table, View

Part = TypeVar("Part", Hand, Player, Table)


class EngineViewDoc(TypedDict):
    """The fields of the engine's `View`, by their own names. A site is a list of its four."""

    table: dict[str, Any]
    seat: int | None
    hand: dict[str, Any]


def view_to_data(seen: View) -> EngineViewDoc:
    table = by_field(seen.table)
    table["rules"] = rules_to_data(seen.table.rules)
    table["players"] = [*map(by_field, seen.table.players)]
    return {"table": table, "seat": seen.seat, "hand": by_field(seen.hand)}


def view_from_data(data: EngineViewDoc) -> View:
    table = _read(Table, data["table"])
    table.rules = rules_from_data(data["table"]["rules"])
    table.players = [_read(Player, each) for each in data["table"]["players"]]
    table.city = {at: Site(*site) for at, site in data["table"]["city"].items()}
    return View(table, data["seat"], _read(Hand, data["hand"]))


def _read(kind: type[Part], data: dict[str, Any]) -> Part:
    """Fields that a newer server has added are left out."""
    given: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in data.items()
        if name in kind.__dataclass_fields__
    }
    return kind(**given)
