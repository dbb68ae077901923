"""What a reply asks for. In doubt it is refused: a wrong move is worse than a second mail."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import pairwise

from expacity_engine import Order, Unreadable
from expacity_engine.errors import excerpt
from expacity_engine.notation import USAGE, parse
from expacity_engine.phrase import Phrase
from expacity_engine.plans import Plan, read_plan

from ..mail.vocabulary import FREE_TEXT, WORD_USAGE, opening_verb, runs_on
from .lines import Context, Kind, Said, objection, read_line, split_line
from .quotes import typed_text
from .typos import is_one_slip_from, is_order

MAX_TYPED = 20_000
MAX_WORDS = 10

_PLAN = re.compile(r"\W{0,4}plan\b(?P<guard> guarded\b)?[\s:;,.*_]*(?P<steps>.*)", re.IGNORECASE)
_PLAN_ENDS = ("clear", "off", "none", "cancel", "delete")
_FALLBACK = re.compile(r"(or|else|otherwise)\b")
_SHORT_NAME = re.compile(r"[A-Z][a-z]{1,3}( [A-Z][a-z]+)*")


@dataclass(frozen=True, slots=True)
class Request:
    """A word and what follows it. Orders come as `play`, or as `preview`."""

    word: str
    text: str = ""
    orders: Sequence[Order] = field(default=(), compare=False)
    plan: Plan | None = field(default=None, compare=False)
    """With `orders`, the text as it was read, so that nobody reads it again."""


def read_reply(plain: str | None, html: str | None, context: Context) -> list[Request]:
    """What a mail asks for, going by both its forms: programs mangle sometimes one, sometimes
    the other. Raises `Unreadable`.
    """
    readings, errors = [], []
    read = cache(partial(read_requests, context=context))  # The two forms mostly agree.
    for text in (html, plain):
        if text is not None:
            try:
                typed = typed_text(text)
                readings.append((re.sub(r"[\W_]", "", typed), read(typed)))
            except Unreadable as error:
                errors.append(error)
    found = [requests for _, requests in readings if requests]
    if errors and not found:
        raise errors[-1]
    if len(readings) == 2 and readings[0][0] == readings[1][0]:
        return readings[0][1]  # The same letters, and only the HTML has no added line breaks.
    if len(found) == 2 and _gist(found[0]) != _gist(found[1]):
        raise Unreadable(
            "",
            Phrase("the plain and the HTML form of your mail say different things; type it afresh"),
        )
    return found[0] if found else []


def read_requests(typed: str, context: Context) -> list[Request]:
    """What typed text asks for, in order; nothing if it is only talk. Raises `Unreadable`."""
    if len(typed) > MAX_TYPED:
        raise Unreadable(
            "", Phrase("a reply may have at most {most:,} characters of your own", most=MAX_TYPED)
        )
    lines = list(_rejoined(typed.split("\n"), context))
    context = replace(context, names=(*context.names, *_signed_name(lines)))
    _refuse_broken_sentences(lines, context)
    plan, lines = _take_plan(lines, context)
    said = [each for line in lines for each in read_line(line, context)]
    _refuse_slips(said, context, has_plan=bool(plan))
    requests = _gathered(said, context) + plan
    if len(requests) > MAX_WORDS:
        raise Unreadable(
            "",
            Phrase("a reply may ask for at most {most} things besides its orders", most=MAX_WORDS),
        )
    return requests


def _gist(requests: Sequence[Request]) -> list[tuple[str, str]]:
    """Talk is left out, as the two forms write its links and emphasis differently."""
    return [
        (request.word, "" if request.word in FREE_TEXT else request.text) for request in requests
    ]


def _signed_name(lines: Sequence[str]) -> list[str]:
    """`Ed` is no mistyped `end` where a gap and a capital set it off from the orders above."""
    orders = [at for at, line in enumerate(lines) if opening_verb(line) in USAGE]
    if not orders or not lines[orders[-1]][0].islower():
        return []
    below = lines[orders[-1] + 1 :]
    name = next(filter(None, below), "")
    return [name.lower()] if _SHORT_NAME.fullmatch(name) and not below[0] else []


def _rejoined(lines: Sequence[str], context: Context) -> Iterator[str]:
    """The lines, with an order or a remark that was broken in two made whole again."""
    whole = last = lines[0]
    for line in lines[1:]:
        is_remark = opening_verb(whole) in FREE_TEXT or "#" in whole
        goes_on = runs_on(last, line) and not opening_verb(line)
        if goes_on if is_remark else _completes(whole, line, context):
            whole += " " + line
        else:
            yield whole
            whole = line
        last = line
    yield whole


def _completes(line: str, following: str, context: Context) -> bool:
    if line.endswith("expacity") and opening_verb(following) in WORD_USAGE:
        return True  # A shell command from our own mail.
    if not (opening_verb(line) and following) or line.endswith((";", ",", ".")):
        return False
    head, tail = split_line(line), split_line(following)
    if not (head and tail) or opening_verb(following):
        return False
    joined = f"{head[-1]} {tail[0]}"
    if opening_verb(line) == "plan" and runs_on(line, following):
        return True
    return is_order(joined, context.rules)


def _refuse_broken_sentences(lines: Sequence[str], context: Context) -> None:
    """Refuse a lone order or word that may be the wrapped end of the sentence above it."""
    for (line, following), after in zip(pairwise(lines), [*lines[2:], ""], strict=False):
        if not (runs_on(line, following) and opening_verb(following)):
            continue
        above, below = read_line(line, context), read_line(following, context)
        is_remark = "#" in line or opening_verb(line) in FREE_TEXT
        is_prose = all(said.kind is Kind.PROSE for said in above)
        is_alone = len(below) == 1 and not opening_verb(after)
        is_ask = any(said.kind in (Kind.ORDER, Kind.WORD) for said in below)
        if is_ask and (is_remark or (is_prose and is_alone)):
            raise Unreadable(
                excerpt(following),
                Phrase(
                    "this may be the end of the sentence above it; leave an empty line between them"
                ),
            )


def _take_plan(lines: list[str], context: Context) -> tuple[list[Request], list[str]]:
    """A plan is the word `plan` and all the orders after it. Also gives the other lines."""
    for at, line in enumerate(lines):
        found = _PLAN.fullmatch(line)
        steps = split_line(found["steps"]) if found else []
        if not found or (steps and opening_verb(steps[0]) not in USAGE):
            if len(steps) == 1 and steps[0] in _PLAN_ENDS:
                return [Request("plan", "clear")], lines[:at] + lines[at + 1 :]
            continue
        others, interruption = lines[:at], None
        for following in lines[at + 1 :]:
            if _is_step(following, context):
                if interruption:
                    raise objection(interruption, context.rules)
                steps += split_line(following)
            else:
                others.append(following)
                said = read_line(following, context)
                if any(each.kind is Kind.ORDER for each in said):
                    raise objection(Said(Kind.SLIP, following.lower()), context.rules)
                interruption = interruption or next((s for s in said if not s.word), None)
        text = "; ".join(steps)
        plan = read_plan(text, context.rules) if steps else None
        return [Request("plan guarded" if found["guard"] else "plan", text, plan=plan)], others
    return [], lines


def _is_step(line: str, context: Context) -> bool:
    first = next(iter(split_line(line)), "")
    return bool(_FALLBACK.match(first)) or is_order(first.partition(" or ")[0], context.rules)


def _refuse_slips(said: Sequence[Said], context: Context, *, has_plan: bool) -> None:
    orders = [at for at, each in enumerate(said) if each.kind is Kind.ORDER]
    has_ask = has_plan or any(each.kind in (Kind.ORDER, Kind.WORD) for each in said)
    for at, each in enumerate(said):
        if each.kind is Kind.SLIP:
            raise objection(each, context.rules)
        if each.kind is Kind.FAINT and (not has_ask or _matters(said, at, orders)):
            raise objection(each, context.rules)
    for each in said[orders[0] : orders[-1]] if orders else []:
        if each.kind in (Kind.PROSE, Kind.FAINT):
            raise objection(each, context.rules)


def _matters(said: Sequence[Said], at: int, orders: Sequence[int]) -> bool:
    """Whether a faint likeness, taken for a slip, would change what the orders do."""
    faint = said[at]
    if not orders:
        return False
    if faint.word:
        return faint.word == "preview" or (faint.word == "plan" and at < orders[0])
    if at < orders[0]:
        return at == orders[0] - 1 and not said[orders[0]].text.startswith("zone")
    if any(said[each].text == "end" for each in orders):
        # Only a `keep` can still be missing, and that takes two words.
        first, _, rest = faint.text.partition(" ")
        is_keep = bool(rest) and is_one_slip_from(first, "keep")
        return at == orders[-1] + 1 and said[at - 1].text == "end" and is_keep
    return at == orders[-1] + 1


def _gathered(said: Sequence[Said], context: Context) -> list[Request]:
    """The words, and all the orders as one request where the first of them stood."""
    orders = "; ".join(each.text for each in said if each.kind is Kind.ORDER)
    is_preview = any(each.kind is Kind.WORD and each.word == "preview" for each in said)
    parsed = parse(orders, context.rules) if orders else []
    if is_preview and not orders:
        raise Unreadable("preview", Phrase("write {usage}", usage=WORD_USAGE["preview"]))
    requests = []
    for each in said:
        if each.kind is Kind.ORDER:
            requests.append(Request("preview" if is_preview else "play", orders, parsed))
        elif each.kind is Kind.WORD and each.word != "preview":
            requests.append(Request(each.word, each.text))
    return list(dict.fromkeys(requests))
