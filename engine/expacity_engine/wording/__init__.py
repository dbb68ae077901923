"""One wording of a game, which the shell, mail and pages all draw on. A door adds only layout.

Its modules turn the API's documents into phrases, and load no rules.
A phrase that stands on its own has its capital, unless it opens with a name, which must
keep its case. None has a full stop, so that it can be a heading: `full_stop` adds one.
"""

from ..phrase import Phrase, Text


def full_stop(sentence: Text) -> Phrase:
    """A sentence with its full stop, still as a phrase."""
    return Phrase("{sentence}.", sentence=sentence)
