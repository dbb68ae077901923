"""A player's latest turn, as the orders that caused its events."""

from expacity_engine.orders import Build, Claim, End, Keep, Order, Roof, Take, Zone
from expacity_engine.places import Place
from expacity_engine.told import ToldEvent
from expacity_engine.wording.turns import by_turn, not_undone


def latest_orders(events: list[ToldEvent], name: str) -> list[str]:
    """The orders that stand from this player's latest turn, as they could have been typed."""
    moves = [event for event in events if event["type"] not in ("resigned", "resumed")]
    own = [turn for turn in by_turn(moves) if turn[0].get("name") == name]
    standing = not_undone(own[-1]) if own else []
    return [str(order) for event in standing for order in _orders(event)]


def _orders(event: ToldEvent) -> list[Order]:
    match event:
        case {"type": "zoned", "tile": str(tile), "at": str(at)}:
            return [Zone(tile, Place(at))]
        case {"type": "took", "blocks": int(blocks)}:
            return [Take(blocks)]
        case {"type": "built", "at": str(at)}:
            return [Build(Place(at))]
        case {"type": "roofed", "at": str(at)}:
            return [Roof(Place(at))]
        case {"type": "claimed", "contracts": dict(contracts)}:
            return [Claim(contract) for contract in contracts]
        case {"type": "ended"}:
            return [End()]
        case {"kept": str(kept)}:
            return [Keep((kept,))]
    return []
