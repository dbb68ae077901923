"""A player's latest turn, as the orders that caused its events."""

from expacity_engine.orders import Build, Claim, End, Keep, Order, Roof, Take, Zone
from expacity_engine.places import Place
from expacity_engine.told import ToldEvent
from expacity_engine.wording.turns import by_turn


def latest_orders(events: list[ToldEvent], name: str) -> list[str]:
    """The orders that stand from this player's latest turn, as they could have been typed."""
    moves = [event for event in events if event["type"] != "resigned"]
    own = [turn for turn in by_turn(moves) if turn[0].get("name") == name]
    steps: list[list[Order]] = []
    for event in own[-1] if own else []:
        steps = steps[:-1] if event["type"] == "undone" else [*steps, _orders(event)]
    return [str(order) for step in steps for order in step]


def _orders(event: ToldEvent) -> list[Order]:
    match event["type"]:
        case "zoned":
            return [Zone(event["tile"], Place(event["at"]))]
        case "took":
            return [Take(event["blocks"])]
        case "built":
            return [Build(Place(event["at"]))]
        case "roofed":
            return [Roof(Place(event["at"]))]
        case "claimed":
            return [Claim(contract) for contract in event["contracts"]]
        case "ended":
            return [End()]
        case _:
            return [Keep((event["kept"],))]
