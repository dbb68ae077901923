"""What the demo teaches, each the first time that its step comes up."""

from expacity_engine.phrase import Phrase

LESSONS = {
    "zoning": Phrase(
        "A turn starts with a tile. Lay one from your hand on a free place. R is a lot for a home"
        " and C one for an office. Any other tile changes what its neighbours score. Type 'hint'"
        " for advice, 'help' for more, or 'quit'."
    ),
    "construction": Phrase(
        "Now three actions. 'build PLACE' puts a block on an empty lot, or on your own unfinished"
        " building, one block a turn on each. 'take' adds a block to your supply."
    ),
    "completion": Phrase(
        "A roof finishes a building and scores (1 + modifiers next to it - empty lots next to it)"
        " × floors. A home can have one at any height, an office from 4 floors. Each roof lets "
        "your next building of that kind rise one floor higher."
    ),
    "contract": Phrase(
        "Each roof draws two contracts, and you keep one. When its condition holds, 'claim all' "
        "scores it. A draw is the one thing that 'undo' cannot take back."
    ),
    "planning": Phrase(
        "Last, keep one of two tiles. Once you know the steps, you can type a whole turn on one "
        "line, with ';' between the orders."
    ),
}
