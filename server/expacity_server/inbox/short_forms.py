"""A lone `done`, or a lone choice from a draw, is an order only where it cannot be chat."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from expacity_engine import Unreadable
from expacity_engine.errors import excerpt
from expacity_engine.loose import DONE
from expacity_engine.phrase import Phrase, Typed

from ..mail.interpreter import opening_verb
from ..mail.vocabulary import FREE_TEXT
from .lines import Context, Kind, Said, drawn_choice
from .parts import Line, has_ended, is_pleasantry


def with_short_forms(body: Sequence[Line], context: Context) -> list[Line]:
    """The lines, with each short form settled. Raises `Unreadable` for one that is in doubt."""
    lines = list(_without_idle_done(body, context))
    orders = [order for line in lines for order in line.orders]
    for at, line in enumerate(lines):
        choice = drawn_choice(line.text, context)
        if (choice and not orders) or line.orders == orders == [DONE]:
            others = (other for other in lines if other is not line and not other.asks)
            if not all(is_pleasantry(other, context) for other in others):
                raise _in_doubt(line, choice or "end")
            lines[at] = replace(line, said=[Said(Kind.ORDER, (choice or DONE).lower())])
            break
        if choice and opening_verb(orders[0]) not in ("keep", "undo"):
            raise _in_doubt(line, choice)
    return lines


def _without_idle_done(body: Sequence[Line], context: Context) -> Iterator[Line]:
    """Make `done` prose where it cannot mean `end`: below an end, or leading into a reply."""
    has_begun = is_over = False
    for at, line in enumerate(body):
        if line.orders == [DONE] and (is_over if has_begun else _leads_on(body, at, context)):
            line = replace(line, said=[Said(Kind.PROSE, DONE)])
        has_begun, is_over = has_begun or bool(line.orders), is_over or has_ended([line])
        yield line


def _leads_on(body: Sequence[Line], at: int, context: Context) -> bool:
    """Whether a `done` above all orders only answers an invitation, or introduces what follows."""
    asks = (said for line in body[at + 1 :] for said in line.said if said.asks)
    following = next((said.word or opening_verb(said.text) for said in asks), None)
    words = () if "!" in body[at].text else ("plan", *FREE_TEXT)
    return context.invites or following not in (None, "keep", *words)


def _in_doubt(line: Line, order: str) -> Unreadable:
    why = Phrase("this may be mere talk; to play it, write '{order}'", order=Typed(order))
    return Unreadable(excerpt(line.text), why)
