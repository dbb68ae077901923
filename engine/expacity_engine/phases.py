"""What the phases of a turn are called."""

from .phrase import Phrase

PHASE_NAMES = {
    "zoning": Phrase("zoning"),
    "construction": Phrase("construction"),
    "completion": Phrase("completion"),
    "planning": Phrase("planning"),
}
