"""Knowing our own mail in a reply, by the very phrases that it was written from."""

import re
from collections.abc import Callable

from expacity_engine.phrase import Phrase

from ..mail import frame, samples
from ..people.languages import in_every_language

_NUMBER = "NUMBER"


def _any_of(*phrases: Phrase, pattern: Callable[[str], str] = re.escape) -> str:
    return f"(?:{'|'.join(pattern(said) for it in phrases for said in in_every_language(it))})"


def _however_wrapped(sentence: str) -> str:
    return r"(?:&gt;|[\W_])*+".join(re.findall(r"\w", sentence)) + r"[.*_]*"


OPENING = re.compile(_any_of(frame.OPENING, pattern=_however_wrapped), re.IGNORECASE)
CLOSING = re.compile(_any_of(frame.CLOSING, pattern=_however_wrapped), re.IGNORECASE)
SAMPLE = re.compile(_any_of(*samples.IN_TURN_MAIL) + r": \w")
"""A turn mail's samples are quoted text even in a scrap of it without marks."""
LABEL = re.compile(
    _any_of(*samples.ALL_LABELS, samples.plan_label(_NUMBER)).replace(_NUMBER, r"\d+") + ":",
    re.IGNORECASE,
)
"""One that was wrapped away from its sample, in a scrap of our mail without quote marks."""
