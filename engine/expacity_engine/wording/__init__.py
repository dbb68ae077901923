"""One wording of a game, which the shell, mail and pages all draw on. A door adds only layout.

`amounts`, `cards`, `position` and `turns` turn the API's documents into phrases, and load no
rules. A phrase that stands on its own has its capital, unless it opens with a name, which must
keep its case. None has a full stop, so that it can be a heading: `full_stop` adds one.
"""

import re
from collections.abc import Iterable

from ..phrase import Phrase, Text


def full_stop(sentence: Text) -> Phrase:
    """A sentence with its full stop. Unlike `Language.sentence`, it leaves "ann" as "ann"."""
    return Phrase("{sentence}.", sentence=sentence)


def counted(number: int, noun: str) -> str:
    """A number and its noun, in English only: "1 floor", "2 floors"."""
    if number == 1:
        return f"1 {noun}"
    if re.search("[^aeiou]y$", noun):
        return f"{number} {noun[:-1]}ies"
    return f"{number} {noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'}"


def listed(parts: Iterable[str]) -> str:
    """A list as in a sentence, in English only: "a, b and c"."""
    *rest, last = list(parts) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last
