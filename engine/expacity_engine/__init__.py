"""The rules of Expacity as pure functions: no clock, no network, no global randomness.

The names in `__all__` are the public surface. Submodules may change.

>>> from expacity_engine import legal, new_game, parse, play, view
>>> state = new_game(seats=2, seed="any text")
>>> seat = state.table.to_move
>>> zoning = legal(view(state, seat))[0]
>>> outcome = play(state, seat, [zoning, *parse("take 3; end; keep best")])
>>> outcome.applied, outcome.state.table.turn
(4, 2)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .deal import new_game
    from .errors import BadRules, Illegal, OrderError, Unreadable
    from .folding import evolve
    from .message import play
    from .notation import parse
    from .orders import Build, Claim, End, Keep, Order, Roof, Take, Undo, Zone
    from .referee import decide, legal
    from .rulebook import read_rules
    from .state import State, View, view

__all__ = [
    "BadRules",
    "Build",
    "Claim",
    "End",
    "Illegal",
    "Keep",
    "Order",
    "OrderError",
    "Roof",
    "State",
    "Take",
    "Undo",
    "Unreadable",
    "View",
    "Zone",
    "decide",
    "evolve",
    "legal",
    "new_game",
    "parse",
    "play",
    "read_rules",
    "view",
]

_HOMES = (
    "errors",
    "orders",
    "state",
    "notation",
    "rulebook",
    "folding",
    "deal",
    "referee",
    "message",
)
"""The modules in which a public name is looked for: those that load the least come first."""

if not TYPE_CHECKING:

    def __getattr__(name):
        """The rules load on first use, because a client that only draws a board needs none."""
        if name in __all__:
            for home in _HOMES:
                if found := getattr(import_module(f".{home}", __name__), name, None):
                    return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
