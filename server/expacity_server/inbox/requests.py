"""What a reply asks for. In doubt it is refused: a wrong move is worse than a second mail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple

from expacity_engine import Order, Unreadable
from expacity_engine.errors import excerpt
from expacity_engine.notation import parse
from expacity_engine.phrase import Phrase
from expacity_engine.plans import Plan, read_plan

from ..mail.interpreter import opening_verb
from ..mail.vocabulary import FREE_TEXT, WORD_USAGE
from . import cues
from .consent import backs_out, consent, gives_up
from .lines import Context, Kind, Said, opens_plan
from .paraphrase import orders_in, wish_in
from .parts import Line, find_parts, is_pleasantry
from .quotes import typed_text
from .short_forms import with_short_forms
from .slips import refuse_slips

MAX_TYPED = 20_000
MAX_WORDS = 10

_ANSWERS = ("join", "decline")
_TOO_LONG = Phrase("a reply may have at most {most:,} characters of your own", most=MAX_TYPED)
_TOO_MANY = Phrase("a reply may ask for at most {most} things besides its orders", most=MAX_WORDS)
_TWO_TURNS = Phrase("that asks for our suggestion and gives orders too; send only one of them")
_AT_ODDS = Phrase("the plain and the HTML form of your mail say different things; type it afresh")


@dataclass(frozen=True, slots=True)
class Request:
    """A word and what follows it. Orders come as `play`, or as `preview`."""

    word: str
    text: str = ""
    orders: Sequence[Order] = field(default=(), compare=False)
    plan: Plan | None = field(default=None, compare=False)
    """This and `orders` are `text` as it was parsed, so that it is not parsed under the lock."""

    @property
    def plays(self) -> bool:
        return self.word in ("play", "suggested")


class Asked(NamedTuple):
    requests: list[Request]
    passed_over: list[str]
    """Lines that start with a word, or nearly, but were taken for prose or a footer."""
    has_prose: bool
    guess: str = ""
    """What its prose may ask for, if nothing else does."""


def read_reply(plain: str | None, html: str | None, context: Context) -> Asked:
    """What a mail asks for, going by both its forms: programs mangle sometimes one, sometimes
    the other. Raises `Unreadable`.
    """
    readings, errors = [], []
    read = cache(partial(read_requests, context=context))  # The two forms mostly agree.
    for text in (html, plain):
        if text is not None:
            try:
                typed = typed_text(text, context.rules)
                readings.append((re.sub(r"[\W_]", "", typed), read(typed)))
            except Unreadable as error:
                errors.append(error)
    found = [asked for _, asked in readings if asked.requests]
    if errors and not found:
        raise errors[-1]
    if len(readings) == 2 and readings[0][0] == readings[1][0]:
        return readings[0][1]  # The same letters, and only the HTML has no added line breaks.
    if len(found) == 2 and _gist(found[0]) != _gist(found[1]):
        raise Unreadable("", _AT_ODDS)
    return found[0] if found else readings[0][1]


def read_requests(typed: str, context: Context) -> Asked:
    """What typed text asks for, in order; nothing if it is only talk. Raises `Unreadable`."""
    if len(typed) > MAX_TYPED:
        raise Unreadable("", _TOO_LONG)
    body, closing = find_parts(typed, context)
    body = with_short_forms(body, context)
    unread = [line for line in body if not line.asks] + closing
    word = _yes_or_no(body, context) if context.invites or context.offered else None
    if context.offered and word == "join" and not any(line.asks for line in body):
        return read_requests(context.offered, replace(context, offered=None))
    answer = [Line(word, [Said(Kind.WORD, "", word)])] if word and context.invites else []
    refuse_slips([*answer, *body], closing, context)
    requests = _gathered([said for line in [*answer, *body] for said in line.said], context)
    if len(requests) > MAX_WORDS:
        raise Unreadable("", _TOO_MANY)
    if {request.word for request in requests}.issuperset(_ANSWERS):
        requests = []
    untaken = closing if answer else unread
    passed_over = [excerpt(line.text, 80) for line in untaken if _has_word(line, context)]
    guess = "" if requests else _guess(body, context)
    return Asked(requests, passed_over[:MAX_WORDS], bool(unread), guess)


def _gist(asked: Asked) -> list[tuple[str, str]]:
    """Talk is left out, as the two forms write its links and emphasis differently."""
    return [(it.word, "" if it.word in FREE_TEXT else it.text) for it in asked.requests]


def _yes_or_no(body: Sequence[Line], context: Context) -> str | None:
    """`join` or `decline`, for prose that says as much."""
    prose = [line.text for line in body if not line.asks]
    return consent(prose, {*context.names, *context.table}, context.language)


def _guess(body: Sequence[Line], context: Context) -> str:
    def of(line: str) -> str | None:
        return wish_in(line) or (orders_in(line, context.rules) if context.offer else None)

    prose = [line.text for line in body[:MAX_WORDS]]
    if context.is_waiting and backs_out(prose, context.language):
        return "decline"
    if context.is_finished and any(map(cues.REVIEW.of(context.language).search, prose)):
        return "review"
    if context.running and gives_up(prose, context.language):
        return "resign"
    return "\n".join(filter(None, map(of, prose)))


def _has_word(line: Line, context: Context) -> bool:
    if any((said.asks and said.word) or said.word == "new" for said in line.said):
        return True
    if cues.NEARLY_TALK.match(line.text):
        return True
    is_sign_off = line.is_name or is_pleasantry(line, context)
    return opening_verb(line.text) in WORD_USAGE and not is_sign_off


def _gathered(said: Sequence[Said], context: Context) -> list[Request]:
    """The words, and the orders as one request where the first stood. A plan takes those below."""
    asks = [each for each in said if each.asks]
    start = next((at for at, each in enumerate(asks) if opens_plan(each)), len(asks))
    orders, steps = (
        "; ".join(each.text for each in part if not each.word)
        for part in (asks[:start], asks[start:])
    )
    words = {each.word for each in asks}
    if "review" in words and orders:
        raise Unreadable("review", Phrase("write {usage}", usage=WORD_USAGE["preview"]))
    if "suggested" in words and orders:
        raise Unreadable("suggested", _TWO_TURNS)
    if "suggested" in words and start < len(asks) and not steps:
        raise Unreadable("plan", Phrase("write {usage}", usage=WORD_USAGE["plan"]))
    if "preview" in words and not orders and "suggested" not in words:
        raise Unreadable("preview", Phrase("write {usage}", usage=WORD_USAGE["preview"]))
    parsed = parse(orders, context.rules) if orders else []
    plan = read_plan(steps, context.rules) if steps else None
    requests = []
    for at, each in enumerate(asks):
        if not each.word and at < start:
            requests.append(Request("preview" if "preview" in words else "play", orders, parsed))
        elif each.word and not (opens_plan(each) or (each.word == "preview" and orders)):
            requests.append(Request(each.word, each.text))
    if start < len(asks):
        requests.append(Request(asks[start].word, steps, plan=plan))
    return list(dict.fromkeys(requests))
