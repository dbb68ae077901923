"""The ways in which the engine says no."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

from .phrase import Phrase, Text, Typed, WordedError


class OrderError(WordedError):
    """An order that was not played. Its phrase names the order, the rule and the way out.

    `why` is the same without the order, and `reason` is `why` in English.
    """

    code = "order"

    def __init__(self, order: object, reason: Text) -> None:
        self.order, self.why = str(order), reason
        super().__init__(about(Typed(self.order), reason) if order else reason)

    @property
    def reason(self) -> str:
        return str(self.why)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.order, self.why), self.__dict__


class Unreadable(OrderError):
    """Text that is not in the order language.

    After a near miss, `meant` is what was probably meant in place of `order`, in the strict form.
    """

    code = "unreadable"

    def __init__(self, order: object, reason: Text, meant: str | None = None) -> None:
        super().__init__(order, reason)
        self.meant = meant


class Illegal(OrderError):
    """An order that the rules forbid in this position."""

    code = "illegal"


class OutOfTurn(Illegal):
    """An order from a seat that is not to move."""

    code = "not-your-turn"


class BadRules(WordedError, ValueError):
    """A rule set that cannot be played. Its text names the entry and the cause."""


class BadRecord(WordedError, ValueError):
    """A record that does not check. Its text names the first event that fails, and why."""


def about(subject: Text, fault: Text) -> Phrase:
    """A fault, after the order, entry or event that has it."""
    return Phrase("{subject}: {fault}", subject=subject, fault=fault)


def excerpt(text: object, length: int = 40) -> str:
    """Someone's text, made short and harmless enough to repeat in a message."""
    whole = str(text)
    shown = "".join(char if char.isprintable() else "?" for char in whole[:length])
    return shown + "..." if len(whole) > length else shown


def did_you_mean(
    word: str, choices: Iterable[str], shown: Callable[[str], Text] = str
) -> Phrase | None:
    """A suggestion to append to a message, with its "; ", or None when no choice is close."""
    close = closest(word, choices)
    return Phrase("; did you mean '{choice}'?", choice=shown(close)) if close else None


def closest(word: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    """The choice that is most like a word, if any has that much likeness, from 0 to 1."""
    return next(iter(get_close_matches(word[:40], list(choices), n=1, cutoff=likeness)), None)
