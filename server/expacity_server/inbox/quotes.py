"""From a reply's text to what its sender typed: no quotes, attributions or `--` signatures."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile

from expacity_engine import Unreadable
from expacity_engine.cards import RuleSet
from expacity_engine.languages import every_language
from expacity_engine.notation import USAGE, tidy
from expacity_engine.phrase import Phrase

from ..mail.interpreter import opening_verb, opens_with_verb
from ..mail.vocabulary import any_of, breaks_off, runs_on
from . import our_mail
from .attribution import WRAPS, attribution_length, opens_header_block
from .lines import is_all_orders, opens_with_order, split_line
from .markup import INDENT

MAX_TEXT = 200_000
MAX_LINES = 10_000

CUT = "\f"
"""The line that stands where a quote was taken out."""

_MARK = re.compile(r"(?!>>> .*@.* >>>$)[>|]|&gt;|[A-Za-z]{1,12}>(?: |$)")
"""GroupWise puts `>>>` on both sides of an attribution, and marks nothing below it."""
_LONG_DASH = re.compile(r"(?m)^[*_ ]{0,3}[–—―][*_\xa0 ]{0,4}$")
_SIGNATURE = re.compile(r"[*_ ]{0,3}(- )?--[*_ ]{0,4}|-+BEGIN PGP SIGNATURE-+")
_VERBS = any_of(
    [*USAGE, *(form for it in every_language() for verb in USAGE for form in it.forms(verb))]
)
_SAMPLE = re.compile(rf":\W{{0,4}}{_VERBS}\b|([:;,]|expacity)$", re.IGNORECASE)
_OURS = ">\0"
"""Stands for a whole mail of ours. No typed line holds a NUL."""

_MINGLED = Phrase("your words cannot be told from the quoted mail; write them at the very top")
_INDENTED = Phrase("this is indented like a quote; send all your orders with no indent")


def typed_text(text: str, rules: RuleSet) -> str:
    """Raises `Unreadable` where typed and quoted orders cannot be told apart."""
    lines = tidy(_LONG_DASH.sub("*--*", text[: MAX_TEXT + 1])).replace("\0", "").splitlines()
    if len(text) > MAX_TEXT or len(lines) > MAX_LINES:
        raise Unreadable(
            "", Phrase("this mail's text is too long; delete the quote and send it again")
        )
    unframed = _without_our_mail("\n".join(line.strip() for line in lines).strip(), rules)
    typed = _without_quotes([line.strip() for line in unframed.split("\n")], rules)
    return "\n".join(_without_scraps(_without_indents(typed, rules), rules)).strip()


def _without_our_mail(text: str, rules: RuleSet) -> str:
    """The text, with all from our first line to our last made one quoted line."""
    opening = our_mail.OPENING.search(text)
    if not opening:
        return text
    before = text[: our_mail.start_of(text, opening.start())]
    is_marked = _is_marked(before.rpartition("\n")[2])
    # The last closing counts, since table talk within our mail could imitate one.
    closings = list(our_mail.CLOSING.finditer(text, opening.end()))
    if not closings:
        return text if is_marked else f"{before}\n{_OURS}"
    inside = text[opening.start() : closings[-1].start()].split("\n")
    between = _interjections(inside, rules) if is_marked and _is_marked(inside[-1]) else []
    return "\n".join([before, _OURS, "", *between, _OURS, "", text[closings[-1].end() :]])


def _interjections(lines: Sequence[str], rules: RuleSet) -> list[str]:
    """What was typed between the marked lines of our mail, set off by an empty line."""
    if not any(line and following for line, following in pairwise(lines)):
        lines = [line for line in lines if line]  # All was spaced out, so nothing is set off.
    first, *paragraphs = [list(run) for has_text, run in groupby(lines, bool) if has_text]
    width, typed = _width(lines), []
    _refuse_wedged(first, width, rules)
    for paragraph in paragraphs:
        own = list(takewhile(lambda line: not _is_marked(line), paragraph))
        _refuse_wedged(paragraph[len(own) :], width, rules)
        typed += [*own, "", _OURS, ""] if own else []
    return typed


def _without_quotes(lines: Sequence[str], rules: RuleSet) -> list[str]:
    """The typed lines, with a `CUT` for each quote. Those marked `INDENT` stay, to be judged."""
    typed: dict[int, str] = {}
    in_signature = in_doubt = is_announced = False
    at, width = 0, _width(lines)
    while at < len(lines):
        line, following = lines[at], at + 1
        if _is_marked(line):
            following = _end_of_quoted_line(lines, at, width, rules)
            tail = lines[at + 1 : following]
            if not _is_marked(_next_text(lines, following)):
                in_doubt = in_doubt or any(opens_with_order(each, rules) for each in tail)
            typed[at] = line if line.startswith(INDENT) and not is_announced else CUT
            in_signature = False
        elif line and opens_header_block(lines, at):
            following = _end_of_header_quote(lines, at, typed)
            typed[at], in_signature, is_announced = CUT, False, True
        elif line and (length := _attribution(lines, at)):
            typed[at] = "" if in_signature else line
            for index in range(at - length + 1, at + 1):
                # An order glued to the attribution stays, to be refused rather than lost.
                if not opens_with_verb(typed.get(index, "")):
                    typed.pop(index, None)
            in_signature, is_announced = False, True
            if not _is_marked(_next_text(lines, following)):
                following = _end_of_unmarked_quote(lines, at, typed)
        elif _opens_signature(lines, at, rules):
            in_signature = True
        elif not in_signature:
            if in_doubt and opens_with_order(line, rules):
                _require_fresh_start(line)
                in_doubt = False
            typed[at], is_announced = line, is_announced and not line
        at = following
    return [*typed.values()]


def _without_indents(lines: Sequence[str], rules: RuleSet) -> list[str]:
    """What may only be indented is a quote, unless it would be missed among the typed orders."""
    bare = [line.removeprefix(INDENT) for line in lines]
    orders = [at for at, line in enumerate(bare) if opens_with_order(line, rules)]
    typed = [at for at in orders if bare[at] == lines[at]]
    if indented := [at for at in orders if bare[at] != lines[at]]:
        is_above = typed and indented[-1] < typed[0] and opening_verb(bare[typed[0]]) == "zone"
        is_below = typed and indented[0] > typed[-1]
        own = [lines[at] for at in typed]
        if not (is_above or (is_below and _is_other_turn(bare[indented[0]], own))):
            raise Unreadable(bare[indented[0]][:40], _INDENTED)
    return [CUT if line.startswith(INDENT) else line for line in lines]


def _without_scraps(lines: Sequence[str], rules: RuleSet) -> list[str]:
    """Drop the sample orders of a turn mail that was quoted in part and with no marks.

    A `Suggested:` line that was pasted with nothing else of that mail counts as typed.
    """
    samples = [at for at, line in enumerate(lines) if our_mail.SAMPLE.match(line)]
    kept = dict(enumerate(lines))
    for at in samples:
        while kept.pop(at, None) and _goes_on(lines, at + 1, rules):
            at += 1
    text = "\n".join(kept.values())
    closing = our_mail.CLOSING.search(text)
    if closing and not _is_clear(text[: closing.start()]):
        raise Unreadable("", _MINGLED)
    if not samples:
        return [*lines]
    first, whole = samples[0], "\n".join(lines)
    label = our_mail.SUGGESTED.match(lines[first])
    is_scrap = closing or our_mail.TRACE.search(whole) or len(our_mail.LABEL.findall(whole)) > 1
    pasted = lines[first][label.end() :] if label and not is_scrap and len(samples) == 1 else None
    orders = {at: line for at, line in kept.items() if opens_with_order(line, rules)}
    if not orders and pasted is not None:
        return [*lines[:first], pasted, *lines[first + 1 :]]
    if not orders:
        return [*kept.values(), CUT, lines[first]]  # To be refused, with the way out.
    if below := [line for at, line in orders.items() if at > first]:
        _require_fresh_start(below[0])
    elif pasted and not _is_other_turn(pasted, [*orders.values()]):
        raise Unreadable("", _MINGLED)
    return [*kept.values()]


def _goes_on(lines: Sequence[str], at: int, rules: RuleSet) -> bool:
    """Whether a line may be the wrapped end of the sample above it."""
    if at == len(lines) or not lines[at].strip():
        return False
    return breaks_off(lines[at - 1]) or not opens_with_order(lines[at], rules)


def _is_other_turn(line: str, typed: Sequence[str]) -> bool:
    """Whether orders that start with this line cannot be the rest of those typed above."""
    verbs = [opening_verb(phrase) for each in typed for phrase in split_line(each)]
    is_whole = verbs[-2:] in (["end", "keep"], ["done", "keep"])
    return is_whole or (opening_verb(line) == "zone" and "zone" in verbs)


def _require_fresh_start(line: str) -> None:
    """Below a quoted sample, an order may be more of it, unless it starts a turn."""
    if opening_verb(line) != "zone":
        raise Unreadable("", _MINGLED)


def _is_clear(text: str) -> bool:
    """Whether text that runs into the unmarked end of our mail holds at most a turn set apart.

    Anything else that asks for something may be what is left of a sample.
    """
    paragraphs = (paragraph.strip().split("\n") for paragraph in text.split("\n\n"))
    match [lines for lines in paragraphs if any(map(opens_with_verb, lines))]:
        case [lines]:
            return opening_verb(lines[0]) == "zone" and all(map(opens_with_verb, lines))
        case others:
            return not others


def _opens_signature(lines: Sequence[str], at: int, rules: RuleSet) -> bool:
    """A `--` that is bold or was made a dash counts too, unless it only rules off some orders."""
    if not _SIGNATURE.fullmatch(lines[at]):
        return False
    return lines[at] == "--" or not opens_with_order(_next_text(lines, at + 1), rules)


def _attribution(lines: Sequence[str], at: int) -> int:
    """How many lines the attribution has that ends here, if one does. None of them is marked."""
    before_quote = _is_marked(_next_text(lines, at + 1))
    reach = max(at - WRAPS, 0)
    first = max((i + 1 for i in range(reach, at) if _is_marked(lines[i])), default=reach)
    window = lines[first : at + 1]
    return attribution_length(window, len(window) - 1, before_quote=before_quote)


def _end_of_quoted_line(lines: Sequence[str], at: int, width: int, rules: RuleSet) -> int:
    """Where a quoted line ends, since a second wrapping leaves its tail unmarked."""
    end = _end_of_run(lines, at)
    if end < len(lines) and lines[end]:
        _refuse_wedged(lines[at:end], width, rules)
        return end
    for following in range(at + 1, end):
        line, tail = lines[following - 1], lines[following]
        if opens_with_order(tail, rules):
            is_tail = breaks_off(line)
        else:
            is_tail = bool(_SAMPLE.search(line)) or runs_on(line, tail) or following > at + 1
        if not is_tail:
            return following
    return end


def _refuse_wedged(lines: Sequence[str], width: int, rules: RuleSet) -> None:
    """Refuse an order among quoted lines, unless wrapping may have left it without its mark."""
    for line, tail in pairwise(lines):
        if not _is_marked(tail) and opens_with_order(tail, rules):
            had_room = len(line) + 1 + len(tail.partition(" ")[0]) <= width
            is_prose = tail.endswith(",") or not is_all_orders(tail, rules)
            is_last_word = tail.rstrip(".,").isalpha() and not line.endswith(tuple(".!?)"))
            if had_room or not (breaks_off(line) or is_prose or is_last_word):
                raise Unreadable("", _MINGLED)


def _width(lines: Sequence[str]) -> int:
    """How long a quoted line may be, at least. One with a link may have been too long to wrap."""
    wrappable = (line for line in lines if _is_marked(line) and not re.search(r"\S{25}", line))
    return max((len(line) for line in wrappable if line.count(" ") > 1), default=0)


def _end_of_header_quote(lines: Sequence[str], at: int, typed: dict[int, str]) -> int:
    end = _end_of_run(lines, at)
    following = _next_text(lines, end)
    if following.startswith(">") and following != _OURS:
        return end
    return _end_of_unmarked_quote(lines, at, typed)


def _end_of_unmarked_quote(lines: Sequence[str], at: int, typed: dict[int, str]) -> int:
    """Only our own last line shows where such a quote ends, for those who write below it."""
    if _OURS not in lines[at:] or any(map(opens_with_verb, typed.values())):
        return len(lines)
    return lines.index(_OURS, at)


def _end_of_run(lines: Sequence[str], at: int) -> int:
    """The next line that is empty or marked."""
    ends = (i for i in range(at + 1, len(lines)) if not lines[i] or _is_marked(lines[i]))
    return next(ends, len(lines))


def _next_text(lines: Sequence[str], start: int) -> str:
    return next((lines[i] for i in range(start, len(lines)) if lines[i]), "")


def _is_marked(line: str) -> bool:
    return bool(_MARK.match(line))
