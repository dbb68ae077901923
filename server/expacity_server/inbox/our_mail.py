"""Knowing our own mail in a reply, by the very phrases that it was written from."""

import re
from collections.abc import Callable

from expacity_engine.phrase import Text

from ..mail import frame, samples
from ..people.languages import in_every_language

_FIELD = "FIELD"


def _any_of(*phrases: Text, pattern: Callable[[str], str] = re.escape) -> str:
    return f"(?:{'|'.join(pattern(said) for it in phrases for said in in_every_language(it))})"


def _however_wrapped(sentence: str) -> str:
    return r"(?:&gt;|[\W_])*+".join(re.findall(r"\w", sentence)) + r"[.*_]*"


OPENING = re.compile(_any_of(frame.OPENING, pattern=_however_wrapped), re.IGNORECASE)
CLOSING = re.compile(_any_of(frame.CLOSING, pattern=_however_wrapped), re.IGNORECASE)
SAMPLE = re.compile(rf"\W{{0,4}}{_any_of(*samples.IN_TURN_MAIL)}[*_ ]*:[*_ ]*", re.IGNORECASE)
"""The label of a turn mail's sample, which is quoted text even in a scrap of it without marks."""
SUGGESTED = re.compile(rf"\W{{0,4}}{_any_of(samples.SUGGESTED)}[*_ ]*:[*_ ]*", re.IGNORECASE)
LABEL = re.compile(
    _any_of(*samples.ALL_LABELS, samples.plan_label(_FIELD)).replace(_FIELD, r"\d+") + ":",
    re.IGNORECASE,
)
_LABELS = [f"{said}:" for it in samples.ALL_LABELS for said in in_every_language(it)]
_REASON = _any_of(samples.reason(_FIELD), pattern=lambda it: re.escape(it.partition(_FIELD)[0]))
_HEADING = _any_of(*samples.HEADINGS, pattern=lambda it: re.escape(it.upper()))
TRACE = re.compile(
    rf"(?m)\S\n(?:It \w+s\b|(?!It ){_REASON})|^(?:YOUR [A-Z]+|{_HEADING})$|\bbody=|/games/\S+/link/"
)
"""What stands around a suggestion in our mail: its reason, the headings and the links."""


def ends_a_label(line: str) -> bool:
    """Whether a line is what wrapping would leave of a label, above the word that it introduces."""
    return " " in line and any(label.endswith(f" {line}") for label in _LABELS)


def start_of(text: str, opening: int) -> int:
    """Where a mail starts whose opening line is at that index: with its preview, if it has one."""
    reach = max(0, opening - 3 * frame.LONGEST_PREVIEW)  # Quote marks make it longer.
    mark = text.rfind(frame.PREVIEW_MARK, reach, opening)
    return opening if mark < 0 else mark
