"""Which lines refuse a reply, why, and what was probably meant."""

import re
from collections.abc import Iterator, Sequence

from expacity_engine import Unreadable
from expacity_engine.cards import RuleSet
from expacity_engine.errors import did_you_mean, excerpt
from expacity_engine.loose import DONE
from expacity_engine.notation import USAGE, no_order_but, parse, write
from expacity_engine.phrase import Phrase, Typed

from ..mail.interpreter import opening_verb
from ..mail.vocabulary import BARE_WORDS, FREE_TEXT, WITH_ID, WORD_USAGE, runs_on
from . import cues, our_mail
from .lines import Context, Kind, Said, opens_plan, own_slip, read_line
from .paraphrase import orders_in
from .parts import Line, has_ended, is_particular
from .typos import fault_in, is_one_slip_from, is_order, meant_verbs, names_a_place

MAX_NAMED = 10

_GRAVE = ("suggested", "resign", "new", "start", "replace", "join", "decline")
_LABELLED = re.compile(rf"([^:]{{1,40}}):\W*((?:{'|'.join(USAGE)})\b.*)|(.{{1,50}}):", re.I)

_BROKEN = Phrase("this may be the end of the sentence above it; leave an empty line between them")
_IN_DOUBT = Phrase("this casts doubt on what you ask; if you mean it, send it without this line")
_WAY_OUT = Phrase("; put each order alone on a line, and other words above or below them all")
_UNKNOWN = Phrase("nobody here is called that; write {usage}", usage=WORD_USAGE["new"])
_TOO_LOW = Phrase("this stands below your sign-off; put all your orders together above it")


class Slips(Unreadable):
    """The first line that could not be read, with the others, and the reply as it was meant."""

    def __init__(self, faults: Sequence[Unreadable], corrected: str | None) -> None:
        super().__init__(faults[0].order, faults[0].why)
        self.more = [fault.phrase for fault in faults[1:MAX_NAMED]]
        self.corrected = corrected


def refuse_slips(body: Sequence[Line], closing: Sequence[Line], context: Context) -> None:
    """Raises `Slips`, with a corrected reply if every fault has one clear correction."""
    said = [each for line in body for each in line.said]
    blamed = {id(said[at]): _objection(said[at], context) for at in _blamed(said)}
    doubts = [*_doubts(body, context), *_left_out(closing, body, context)]
    if faults := [*blamed.values(), *doubts]:
        mended = [_mended(line, blamed, context) for line in body]
        is_clear = not doubts and None not in mended
        raise Slips(faults, _in_order(list(filter(None, mended))) if is_clear else None)


def how_to_resign(context: Context) -> Phrase:
    """The word and the id stand apart, so that no quote of this can resign."""
    game, league = context.game, context.league
    if league not in context.running:
        way = Phrase("to give up, write 'resign' and this game's id, {game}", game=game)
    elif not context.is_of_league and game in context.running:
        way = Phrase(
            "to give up this game, write 'resign' and its id, {game}; to drop out of the whole"
            " league, its id is {league}",
            game=game,
            league=league,
        )
    else:
        way = Phrase(
            "to give up one game, answer its own mail; to drop out of the whole league, write"
            " 'resign' and its id, {league}",
            league=league,
        )
    return Phrase("{way}. That cannot be taken back", way=way)


def _blamed(said: Sequence[Said]) -> Iterator[int]:
    """The indexes of what refuses the reply: each slip, any prose between two orders, and a
    faint likeness that stands alone, follows another fault, or may be a missing order.
    """
    orders = [at for at, each in enumerate(said) if each.kind is Kind.ORDER]
    plan = next((at for at, each in enumerate(said) if opens_plan(each)), len(said))
    now = [at for at in orders if at < plan]
    runs = [range(now[0], now[-1]) if now else (), range(plan, orders[-1]) if orders else ()]
    has_ask = any(each.asks for each in said)
    last_blamed = None
    for at, each in enumerate(said):
        if each.asks:
            continue
        is_lone = not has_ask and (each.word or " " not in each.text or names_a_place(each.text))
        is_next = last_blamed == at - 1
        is_missed = each.kind is Kind.FAINT and (is_lone or is_next or _matters(said, at, orders))
        if each.kind is Kind.SLIP or is_missed or any(at in run for run in runs):
            last_blamed = at
            yield at


def _matters(said: Sequence[Said], at: int, orders: Sequence[int]) -> bool:
    """Whether a faint likeness, taken for a slip, would change what the orders do."""
    faint = said[at]
    if not orders:
        return False
    if faint.word:
        return faint.word == "preview" or (faint.word == "plan" and at < orders[0])
    if at < orders[0]:
        return at == orders[0] - 1 and not said[orders[0]].text.startswith("zone")
    if at != orders[-1] + 1:
        return False
    verbs = [opening_verb(said[each].text) for each in orders]
    if {"end", DONE}.isdisjoint(verbs):
        return not (cues.FINISHED.search(faint.text) and verbs[-1] in ("keep", "undo"))
    first, _, rest = faint.text.partition(" ")  # After an `end`, only a `keep` can be missing.
    return verbs[-1] != "keep" and bool(rest) and is_one_slip_from(first, "keep")


def _doubts(body: Sequence[Line], context: Context) -> Iterator[Unreadable]:
    """Prose that makes the orders a mere idea, takes them back, or may run on into one."""
    moves = [at for at, line in enumerate(body) if _moves(line)]
    if moves and _is_inside_a_sentence(body, moves[0], moves[-1]):
        yield Unreadable(excerpt(body[moves[0] - 1].text), _IN_DOUBT)
    for at, line in enumerate(body):
        if moves and not line.asks and not moves[0] < at < moves[-1]:
            doubt = cues.CONDITION if at < moves[0] else cues.SECOND_THOUGHTS
            if doubt.is_in(line.text, context.language) and not line.has(Kind.SLIP):
                yield Unreadable(excerpt(line.text), _IN_DOUBT)
        if line.asks and not line.orders and our_mail.ends_a_label(line.above):
            yield Unreadable(excerpt(line.text), _BROKEN)
        is_wrapped = runs_on(line.above, line.text)
        is_unfinished = cues.UNFINISHED.is_in(line.above[-20:], context.language)
        if at and line.asks and (is_wrapped or is_unfinished):
            above, below = body[at - 1], body[at + 1 : at + 2]
            is_remark = "#" in above.text or opening_verb(above.text) in FREE_TEXT
            is_alone = len(line.said) == 1 and not any(it.above and it.asks for it in below)
            if (is_remark and is_wrapped) or (is_alone and not above.asks):
                yield Unreadable(excerpt(line.text), _BROKEN)


def _is_inside_a_sentence(body: Sequence[Line], first: int, last: int) -> bool:
    """Whether prose runs into these lines with no stop, and on out of them with no capital."""
    if first == 0 or last + 1 == len(body) or not (body[first].above and body[last + 1].above):
        return False
    before, after = body[first - 1], body[last + 1]
    runs_in = before.text[-1].isalpha() and before.is_capital and before.text.count(" ") > 1
    runs_out = not after.is_capital and after.text.count(" ") > 1
    return runs_in and runs_out and not (before.asks or after.asks)


def _moves(line: Line) -> bool:
    """Whether it asks for what cannot be taken back."""
    is_grave = any(it.asks and it.word in _GRAVE for it in line.said)
    return is_grave or line.has(Kind.ORDER)


def _left_out(
    closing: Sequence[Line], body: Sequence[Line], context: Context
) -> Iterator[Unreadable]:
    """Orders and doubts below a sign-off. They never act, but to ignore them would misplay."""
    moves = any(map(_moves, body))
    second_thoughts = cues.SECOND_THOUGHTS.of(context.language)
    may_end = any(line.orders for line in body) and not has_ended(body)
    for line in closing:
        if postscript := cues.POSTSCRIPT.of(context.language).match(line.text):
            text = line.text[postscript.end() :]
            line = Line(text, read_line(text, context))
        elif runs_on(line.above, line.text) and " " not in line.text:
            continue  # The last word of some small print.
        if line.orders == [DONE] and not may_end:
            continue
        is_typed = bool(postscript) or not line.is_capital
        is_wish = is_typed and cues.PERSONAL.search(line.text)
        wants_preview = any(it.word == "preview" and (it.asks or is_wish) for it in line.said)
        if any(_holds_order(said, context.rules, is_typed=is_typed) for said in line.said):
            yield Unreadable(excerpt(line.text), _TOO_LOW)
        elif moves and (wants_preview or (postscript and second_thoughts.search(line.text))):
            yield Unreadable(excerpt(line.text), _IN_DOUBT)


def _holds_order(said: Said, rules: RuleSet, *, is_typed: bool) -> bool:
    """Whether it is an order or spells one out. `Room N1` is a slip only where it looks typed."""
    if said.kind is not Kind.SLIP or said.word:
        return said.kind is Kind.ORDER
    words = said.text.split()[:40]
    pieces = (" ".join(words[at : at + size]) for at in range(len(words)) for size in (2, 3))
    is_last = is_order(" ".join(words[-2:]), rules)
    is_spelt_out = is_last or any(names_a_place(it) and is_order(it, rules) for it in pieces)
    return is_spelt_out or (is_typed and (len(words) <= 3 or is_particular(said.text, rules)))


def _objection(said: Said, context: Context) -> Unreadable:
    """Why a phrase is not understood, and what was probably meant."""
    phrase, shown, rules = said.text, excerpt(said.text), context.rules
    if said.word == "say" and " " in phrase:
        remark, _, orders = phrase.partition(";")
        why = Phrase("the table would hear your orders; give them a line of their own")
        return Unreadable(shown, why, _apart(remark, context.in_english(orders), rules))
    if said.word == "new":
        return Unreadable(shown, _UNKNOWN)
    if said.word == "resign" and context.running:
        return Unreadable(shown, how_to_resign(context))
    if said.word in WITH_ID and context.is_of_league:
        why = Phrase(
            "write '{word}' and the league's id, {league}, so that it cannot happen by accident",
            word=Typed(said.word),
            league=context.league,
        )
        return Unreadable(shown, why)
    if said.word in WITH_ID and context.game:
        why = Phrase(
            "write {usage}; a reply to this mail can name only {game}",
            usage=WORD_USAGE[said.word],
            game=context.game,
        )
        return Unreadable(shown, why)
    if said.word:
        is_correctable = said.word in (*BARE_WORDS, "preview", "plan", "suggested")
        is_typo = is_correctable and said.word in meant_verbs(phrase, context.language)
        meant = said.word if is_typo else None
        return Unreadable(shown, Phrase("write {usage}", usage=WORD_USAGE[said.word]), meant)
    if phrase.startswith("'"):
        return Unreadable(shown, Phrase("leave out the quotation marks"))
    if labelled := _LABELLED.fullmatch(phrase):
        label = excerpt(labelled[1] or labelled[3]).capitalize()
        why = Phrase("leave out '{label}:' and send the orders alone", label=label)
        return Unreadable(shown, why, labelled[2] if is_order(labelled[2] or "", rules) else None)
    if said.kind is not Kind.PROSE and (meant := own_slip(phrase, context)):
        return Unreadable(shown, no_order_but(meant), meant)
    first, fault = phrase.partition(" ")[0], fault_in(phrase, rules)
    if fault and first in USAGE:
        return fault
    if fault and fault.meant and said.kind is not Kind.PROSE:
        return Unreadable(shown, no_order_but(fault.meant), fault.meant)
    hint = did_you_mean(first, USAGE, Typed) if len(phrase.split()) == 2 else None
    return Unreadable(shown, Phrase("that is no order{way_out}", way_out=hint or _WAY_OUT))


def _apart(remark: str, orders: str, rules: RuleSet) -> str | None:
    try:
        return f"{remark.strip()}\n{write(parse(orders, rules))}"
    except Unreadable:
        return None


def _mended(line: Line, blamed: dict[int, Unreadable], context: Context) -> str | None:
    """What a line asks, with each slip put right. None if one has no clear correction."""
    faults = [blamed[id(said)] for said in line.said if id(said) in blamed]
    if not faults:
        return context.in_english(line.text) if line.asks else ""
    if not all(fault.meant for fault in faults):
        return None if any(said.word for said in line.said) else orders_in(line.text, context.rules)
    kept = (said for said in line.said if said.asks or id(said) in blamed)
    return "; ".join(
        f"{it.word} {it.text}".strip() if it.asks else str(blamed[id(it)].meant) for it in kept
    )


def _in_order(lines: list[str]) -> str | None:
    """A last line that builds, roofs or claims goes before the `end` that it came too late for."""
    ends = [at for at, line in enumerate(lines[:-1]) if re.search(r"(?i)\b(end|done)\b", line)]
    if not ends or opening_verb(lines[-1]) not in ("build", "take", "roof", "claim"):
        return "\n".join(lines)
    if opening_verb(lines[ends[0]]) not in ("end", DONE):
        return None
    late = re.sub(r"(roof \w+)(?!\w|; keep)", r"\1; keep best", lines[-1])
    return "\n".join([*lines[: ends[0]], late, *lines[ends[0] : -1]])
