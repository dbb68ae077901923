"""The parts of typed text: its body, which is read, and what closes it, which never acts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from expacity_engine.cards import RuleSet
from expacity_engine.loose import DONE
from expacity_engine.notation import USAGE

from ..mail.interpreter import opening_verb
from ..mail.vocabulary import FREE_TEXT, WORD_USAGE, runs_on
from . import cues
from .lines import Context, Kind, Said, opens_plan, read_line, split_line
from .paraphrase import is_command
from .quotes import CUT
from .typos import fault_in, is_order, names_a_place, speaks_of_the_game

_PARTICLES = ("van", "von", "de", "der", "da", "di", "of", "x", "xx")
_NOTICE = re.compile(r"\W*N(?i:otes?): ?([A-Z]|.*\.$)")
"""A footer's `Note: This mail is ...`, as against the word `note`."""
_RULE = re.compile(r"[-_=*~ ]+")


@dataclass(frozen=True, slots=True)
class Line:
    """A typed line, made whole if it was wrapped, and what it says."""

    text: str
    said: list[Said]
    above: str = ""
    """The line above it, which may be empty."""

    def has(self, *kinds: Kind) -> bool:
        return any(said.kind in kinds for said in self.said)

    @property
    def asks(self) -> bool:
        return any(said.asks for said in self.said)

    @property
    def orders(self) -> list[str]:
        return [said.text for said in self.said if said.kind is Kind.ORDER]

    @property
    def is_capital(self) -> bool:
        return next(filter(str.isalpha, self.text), "").isupper()

    @property
    def is_name(self) -> bool:
        return _is_name(self.text) and not self.has(Kind.ORDER, Kind.WORD, Kind.SLIP)


def find_parts(typed: str, context: Context) -> tuple[list[Line], list[Line]]:
    """The body, and the sign-offs and footers. Each stretch between quotes may have its own."""
    body: list[Line] = []
    closing: list[Line] = []
    in_plan = False
    for stretch in filter(str.strip, typed.split(CUT)):
        lines = []
        for above, text in _rejoined(stretch.strip().split("\n"), context):
            lines.append(Line(text, read_line(text, context, in_plan=in_plan), above))
            in_plan |= any(map(opens_plan, lines[-1].said))
        end = _end_of_body(lines, context)
        body += lines[:end]
        closing += lines[end:]
    return body, closing


def has_ended(lines: Iterable[Line]) -> bool:
    return any(opening_verb(order) in ("end", DONE) for line in lines for order in line.orders)


def is_particular(text: str, rules: RuleSet) -> bool:
    """Whether a slip names a place, or tells us what to do with a contract."""
    return names_a_place(text) or is_command(text, rules)


def is_pleasantry(line: Line, context: Context) -> bool:
    """Whether a line only greets, takes leave or signs."""
    text, language = line.text[: cues.LOOKED_AT].strip(",.!*_ "), context.language
    is_greeting = cues.is_just(text, language, cues.GREETING, cues.COURTESY)
    return is_greeting or cues.FOOTER.is_in(text, language) or _signs_off(line, context)


def _rejoined(texts: Sequence[str], context: Context) -> Iterator[tuple[str, str]]:
    """Each line with text, after the one above it. What wrapping broke is made whole again."""
    above, whole, last = "", texts[0], texts[0]
    for text in texts[1:]:
        if _goes_on(whole, last, text, context):
            whole += " " + text
        else:
            yield from [(above, whole)] if whole else []
            above, whole = last, text
        last = text
    yield above, whole


def _goes_on(whole: str, last: str, following: str, context: Context) -> bool:
    """Whether `following` continues `whole`, which is joined so far and ends with `last`."""
    verb = opening_verb(whole)
    if (verb in FREE_TEXT or "#" in whole) and runs_on(last, following):
        line = Line(following, read_line(following, context))
        return not (line.asks or (line.has(Kind.SLIP) and following.count(" ") < 3))
    if whole.endswith("expacity") and following.partition(" ")[0] in WORD_USAGE:
        return True  # A shell command from our own mail.
    if verb in (None, *FREE_TEXT) or "#" in whole or whole.endswith((";", ",", ".")):
        return False
    head, tail = split_line(whole[-200:]), split_line(following)
    if not (head and tail) or opening_verb(following):
        return False
    if verb == "plan" and runs_on(last, following):
        return True
    across_the_break = context.in_english(f"{head[-1]} {tail[0]}").lower()
    return is_order(across_the_break, context.rules)


def _end_of_body(lines: Sequence[Line], context: Context) -> int:
    """Where the sign-off or the footer starts.

    Above the last order it takes a clear signature. Below what is asked, weaker signs are enough.
    """
    last_order = max((at for at, line in enumerate(lines) if line.orders), default=-1)
    lower_case_asks = (at for at, line in enumerate(lines) if line.asks and not line.is_capital)
    last_in_lower_case = max(lower_case_asks, default=-1)
    is_over, has_text = has_ended(lines), False
    last_ask: Line | None = None
    for at, line in enumerate(lines):
        below = lines[at + 1] if at + 1 < len(lines) else Line("", [])
        if at < last_order:
            closes = has_text and _is_signed(line, below, context)
        elif last_ask:
            is_footer = _is_footer(line, last_ask, context, is_over=is_over)
            closes = is_footer or _signs_off(line, context)
        else:
            may_be_card = at > last_in_lower_case or below.is_name
            is_card = may_be_card and _is_name_card(line, below, context, has_text=has_text)
            closes = is_card or _is_signed(line, below, context)
        if closes:
            return at
        last_ask = line if line.asks else last_ask
        has_text |= not (line.is_name or is_pleasantry(line, context))
    return len(lines)


def _signs_off(line: Line, context: Context) -> bool:
    """A farewell or the writer's name, or both."""
    if line.asks or line.has(Kind.SLIP):
        return False
    text = line.text.strip("-~*_ ")
    farewell = cues.FAREWELL.of(context.language).match(text)
    rest = text[farewell.end() :] if farewell else text
    words = re.findall(r"\w+", rest.lower())
    is_own = bool(words) and all(word in (*context.names, "x", "xx") for word in words)
    return is_own or bool(farewell and (not words or _is_name(rest)))


def _is_signed(line: Line, below: Line, context: Context) -> bool:
    """Whether a letter plainly ends here: with a farewell and a name, or with a program's line."""
    if cues.FOOTER.is_in(line.text, context.language) and not line.asks:
        return not line.text.endswith(":")
    is_own = not {*context.names}.isdisjoint(re.findall(r"\w+", line.text.lower()))
    return (is_own or below.is_name) and _signs_off(line, context)


def _is_name_card(line: Line, below: Line, context: Context, *, has_text: bool) -> bool:
    """Whether a full name starts a signature block. With no text above, it may be a greeting."""
    is_greeting = cues.GREETING.of(context.language).match(line.text)
    is_full_name = line.is_name and " " in line.text and not is_greeting
    is_block = is_full_name and not line.above and bool(below.above)
    return is_block and (has_text or not below.asks or bool(_NOTICE.match(below.text)))


def _is_footer(line: Line, last_ask: Line, context: Context, *, is_over: bool) -> bool:
    """Whether a line below all the orders is no longer addressed to us."""
    is_apart = not (line.above and last_ask.text.endswith(line.above))
    # Whoever types in lower case did not type a capitalised line that stands apart.
    is_other_hand = is_apart and line.is_capital and not last_ask.is_capital
    if line.orders or any(_bears_on_orders(said, context) for said in line.said):
        return False
    if line.asks:
        word, text = line.said[0].word, line.said[0].text
        is_slogan = word in FREE_TEXT and is_other_hand and re.match(r"\w+ +[a-zà-ž]", line.text)
        is_firm = word in FREE_TEXT and _is_name(line.text) and " " in text
        is_notice = is_slogan or (is_apart and (is_firm or _NOTICE.match(line.text)))
        return bool(is_notice) and not speaks_of_the_game(text, context.rules)
    if cues.FOOTER.is_in(line.text, context.language) or _RULE.fullmatch(line.text):
        return True
    if not line.has(Kind.FAINT, Kind.SLIP):
        return line.is_name
    if line.is_name:  # `Ed` may be `end`.
        return is_over or (is_other_hand and opening_verb(line.text) not in USAGE)
    return is_over and is_apart and line.is_capital


def _bears_on_orders(said: Said, context: Context) -> bool:
    """Whether it would be rash to take this for a footer, and play what stands above it."""
    if said.word == "preview":
        return said.asks or bool(cues.PERSONAL.search(said.text))
    if said.kind is not Kind.SLIP:
        return not said.asks and cues.SECOND_THOUGHTS.is_in(said.text, context.language)
    if said.word:
        return said.word == "say" or bool(re.match(r"\w+( \d|$| th(at|is)$)", said.text))
    fault = fault_in(said.text, context.rules)
    is_keep = said.text.startswith(("keep", "undo")) and said.text.count(" ") < 3
    return is_keep or is_particular(said.text, context.rules) or bool(fault and fault.meant)


def _is_name(text: str) -> bool:
    """Whether it is shaped like a name, a title or a firm."""
    words = [word for word in re.findall(r"[^\W\d_][\w'’-]*", text) if word not in _PARTICLES]
    is_plain = not re.search(r"[!?:\d]", text)
    return is_plain and 0 < len(words) <= 5 and all(word[0].isupper() for word in words)
