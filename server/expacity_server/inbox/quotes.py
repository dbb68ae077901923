"""From a reply's text to what its sender typed: no quotes, attributions or signatures."""

import re
from collections.abc import Sequence
from itertools import pairwise

from expacity_engine import Unreadable
from expacity_engine.notation import USAGE, parse, tidy
from expacity_engine.phrase import Phrase

from ..mail.vocabulary import WRAP_COLUMN, opening_verb, opens_with_verb, runs_on
from . import our_mail
from .attribution import attribution_length, opens_header_block

MAX_TEXT = 200_000
MAX_LINES = 10_000

_MARK = re.compile(r"(?!>>> .*@.* >>>$)[>|]|&gt;|[A-Za-z]{1,12}>(?: |$)")
"""GroupWise puts `>>>` on both sides of an attribution, and marks nothing below it."""
_SIGNATURE = re.compile(r"--")
_SAMPLE = re.compile(rf":\W{{0,4}}({'|'.join(USAGE)})\b|([:;,]|expacity)$", re.IGNORECASE)
_OURS = ">\0"
"""Stands for a whole mail of ours. No typed line holds a NUL."""


def typed_text(text: str) -> str:
    """Raises `Unreadable` where typed and quoted orders cannot be told apart."""
    lines = tidy(text[: MAX_TEXT + 1]).replace("\0", "").splitlines()
    if len(text) > MAX_TEXT or len(lines) > MAX_LINES:
        raise Unreadable(
            "", Phrase("this mail's text is too long; delete the quote and send it again")
        )
    unframed = _without_our_mail("\n".join(line.strip() for line in lines))
    typed = "\n".join(_typed_lines([line.strip() for line in unframed.split("\n")])).strip()
    if (closing := our_mail.CLOSING.search(typed)) and not _is_clear(typed[: closing.start()]):
        raise _mingled()
    return typed


def _is_clear(text: str) -> bool:
    """Whether text that runs into the unmarked end of our mail holds at most a turn set apart.

    Anything else that asks for something may be what is left of a sample.
    """
    paragraphs = (paragraph.strip().split("\n") for paragraph in text.split("\n\n"))
    match [lines for lines in paragraphs if any(map(opens_with_verb, lines))]:
        case [lines]:
            return lines[0].lower().startswith("zone") and all(map(opens_with_verb, lines))
        case others:
            return not others


def _without_our_mail(text: str) -> str:
    """The text, with all from our first line to our last made one quoted line."""
    opening = our_mail.OPENING.search(text)
    if not opening:
        return text
    before = text[: opening.start()]
    is_marked = _is_marked(before.rpartition("\n")[2])
    # The last closing counts, since table talk within our mail could imitate one.
    closings = list(our_mail.CLOSING.finditer(text, opening.end()))
    if not closings:
        return text if is_marked else f"{before}\n{_OURS}"
    inside = text[opening.start() : closings[-1].start()].split("\n")
    between = _interjections(inside) if is_marked and _is_marked(inside[-1]) else []
    return "\n".join([before, _OURS, "", *between, _OURS, "", text[closings[-1].end() :]])


def _interjections(lines: Sequence[str]) -> list[str]:
    """What was typed between the marked lines of our mail, set off by an empty line."""
    width = max(map(len, lines))
    if any(_is_wedged(line, tail, width) for line, tail in pairwise(lines)):
        raise _mingled()
    paragraphs = "\n".join(lines).split("\n\n")
    if not any("\n" in paragraph.strip() for paragraph in paragraphs):
        return []  # Every line was spaced out, so an empty one sets nothing off.
    typed = []
    for paragraph in paragraphs[1:]:
        for line in paragraph.split("\n"):
            if _is_marked(line):
                break
            typed.append(line)
        typed.append("")
    return typed


def _typed_lines(lines: Sequence[str]) -> list[str]:
    typed: dict[int, str] = {}
    samples: list[str] = []
    in_signature = in_doubt = False
    at = 0
    while at < len(lines):
        line, following = lines[at], at + 1
        if _is_marked(line):
            following, doubt = _end_of_quoted_line(lines, at)
            in_signature, in_doubt = False, in_doubt or doubt
        elif our_mail.SAMPLE.match(line) and not in_signature:
            samples.append(line)
            following, in_doubt = _end_of_quoted_line(lines, at)[0], True
        elif line and opens_header_block(lines, at):
            following, in_signature = _end_of_header_quote(lines, at, typed), False
        elif line and (length := _attribution(lines, at)):
            typed[at] = "" if in_signature else line
            for index in range(at - length + 1, at + 1):
                # An order glued to the attribution stays, to be refused rather than lost.
                if not opens_with_verb(typed.get(index, "")):
                    typed.pop(index, None)
            in_signature = False
            if not _is_marked(_next_text(lines, following)):
                following = _end_of_unmarked_quote(lines, at, typed)
        elif _SIGNATURE.fullmatch(line):
            in_signature = True
        elif not in_signature:
            if in_doubt and (verb := opening_verb(line)) in USAGE:
                if verb != "zone":
                    raise _mingled()
                in_doubt = False
            typed[at] = line
        at = following
    has_orders = any(opening_verb(line) in USAGE for line in typed.values())
    # Alone, a sample was probably copied with its label, and the refusal should say so.
    return [*typed.values(), *([] if has_orders else samples[:1])]


def _attribution(lines: Sequence[str], at: int) -> int:
    before_quote = _is_marked(_next_text(lines, at + 1))
    first = max((i + 1 for i in range(max(at - 4, 0), at) if _is_marked(lines[i])), default=0)
    window = lines[max(first, at - 4) : at + 1]
    return attribution_length(window, len(window) - 1, before_quote=before_quote)


def _end_of_quoted_line(lines: Sequence[str], at: int) -> tuple[int, bool]:
    """Where a quoted line ends, since a second wrapping leaves its tail unmarked.

    Also says whether what was taken for a tail may have been typed orders.
    """
    end = at + 1
    while end < len(lines) and lines[end] and not _is_marked(lines[end]):
        end += 1
    if end == at + 1:
        return end, False
    line, tail = lines[at], lines[at + 1]
    is_enclosed = end < len(lines) and _is_marked(lines[end])
    if is_enclosed and _is_wedged(line, tail, max(map(len, lines[max(at - 9, 0) : end + 9]))):
        raise _mingled()
    is_sample = bool(_SAMPLE.search(line))
    starts_afresh = opening_verb(tail) == "zone" and not line.endswith((":", ";", ","))
    if is_enclosed or (not starts_afresh and (is_sample or runs_on(line, tail))):
        return end, any(map(opens_with_verb, lines[at + 1 : end])) and not is_enclosed
    return at + 1, False


def _is_wedged(line: str, tail: str, width: int) -> bool:
    """Whether an order stands right below a quoted line that had room for it, so is no tail."""
    if not _is_marked(line) or _is_marked(tail) or opening_verb(tail) not in USAGE:
        return False
    has_room = len(line) + 1 + len(tail.partition(" ")[0]) <= min(width, WRAP_COLUMN)
    return has_room and not line.endswith((":", ";", ",")) and _reads_as_orders(tail)


def _reads_as_orders(line: str) -> bool:
    try:
        return bool(parse(line))
    except Unreadable:
        return False


def _end_of_header_quote(lines: Sequence[str], at: int, typed: dict[int, str]) -> int:
    end = at + 1
    while end < len(lines) and lines[end] and not _is_marked(lines[end]):
        end += 1
    following = _next_text(lines, end)
    if following.startswith(">") and following != _OURS:
        return end
    return _end_of_unmarked_quote(lines, at, typed)


def _end_of_unmarked_quote(lines: Sequence[str], at: int, typed: dict[int, str]) -> int:
    """Only our own last line shows where such a quote ends, for those who write below it."""
    if _OURS not in lines[at:] or any(map(opens_with_verb, typed.values())):
        return len(lines)
    return lines.index(_OURS, at)


def _next_text(lines: Sequence[str], start: int) -> str:
    return next((lines[i] for i in range(start, len(lines)) if lines[i]), "")


def _is_marked(line: str) -> bool:
    return bool(_MARK.match(line))


def _mingled() -> Unreadable:
    return Unreadable(
        "", Phrase("your words cannot be told from the quoted mail; write them at the very top")
    )
