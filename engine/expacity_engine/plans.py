"""Planned turns: orders with fallbacks, written before the turn comes.

    zone R N1 or N2; build N1 or take; take 2; end; keep best
    otherwise
    zone park S1; take 3; end; keep best

Fallbacks are chosen only up to the first draw, so no plan can peek.
"""

import re

from .cards import RuleSet
from .errors import Unreadable, excerpt
from .loose import DONE, SITE, cards
from .notation import USAGE, phrases, read_phrase
from .orders import Order, Undo, Zone, draws
from .phrase import ENGLISH, Language, Phrase
from .places import read_place

MAX_TURNS = 5
MAX_FALLBACKS = 6

Step = list[Order]
"""An order and its fallbacks."""
Plan = list[list[Step]]
"""Whole turns, in order of preference."""

_BREAK = re.compile(r"(?:otherwise|or else|or|else)(?::| |$) ?")


def read_plan(text: str, rules: RuleSet, language: Language = ENGLISH) -> Plan:
    """The plan that a text gives. Raises `Unreadable`."""
    plan: Plan = [[]]
    for phrase in _rejoined(phrases(text, rules, language)):
        if _BREAK.fullmatch(phrase):
            plan.append([])
        else:
            plan[-1] += _steps(phrase, rules, plan[-1], language)
    if not all(plan):
        raise Unreadable("", Phrase("a plan needs orders, and so does each side of an 'otherwise'"))
    if len(plan) > MAX_TURNS:
        raise Unreadable(
            "", Phrase("a plan may hold at most {most} alternative turns", most=MAX_TURNS)
        )
    phrases(write_plan(plan))  # Written out in full, it must still be within the limits.
    return plan


def write_plan(plan: Plan) -> str:
    """A plan as one line that reads back as it."""
    turns = ("; ".join(" or ".join(map(str, step)) for step in turn) for turn in plan)
    return "; otherwise; ".join(turns)


def _rejoined(said: list[str]) -> list[str]:
    """The phrases, with each fallback that a comma or a new line cut off put back on its order.

    In `zone R N1, or zone R N2` the `or` cannot start a whole turn; after `end` it can.
    """
    joined: list[str] = []
    for phrase in said:
        opening = _BREAK.match(phrase)
        rest = phrase[opening.end() :] if opening and joined else ""
        if rest and (not rest.startswith("zone ") or joined[-1].startswith("zone ")):
            joined[-1] += f" or {rest}"
        elif rest:
            joined += ["otherwise", rest]
        else:
            joined.append(phrase)
    return joined


def _steps(phrase: str, rules: RuleSet, before: list[Step], language: Language) -> list[Step]:
    """An order and its fallbacks, or the orders of a phrase that gives several."""
    choices = [phrase] if phrase.startswith("keep ") else phrase.split(" or ")
    if len(choices) > MAX_FALLBACKS:
        raise Unreadable(
            excerpt(phrase), Phrase("an order may have at most {most} choices", most=MAX_FALLBACKS)
        )
    if len(choices) > 1 and any(draws(order) for step in before for order in step):
        raise Unreadable(
            excerpt(phrase),
            Phrase("fallbacks end at the first roof or end; only a keep has wishes after it"),
        )
    orders = read_phrase(choices[0], rules, language)
    for choice in choices[1:]:
        orders += read_phrase(_in_full(choice, orders[-1], rules), rules, language)
    if any(isinstance(order, Undo) for order in orders):
        raise Unreadable("undo", Phrase("a plan has nothing to take back; leave it out"))
    if len(choices) == 1:
        return [[order] for order in orders]
    if len(orders) > len(choices):
        raise Unreadable(
            excerpt(phrase),
            Phrase("'and' with 'or' can be read in two ways; give each block its own order"),
        )
    return [orders]


def _in_full(choice: str, before: Order, rules: RuleSet) -> str:
    """A fallback, with the words that it shares with the choice before it."""
    if choice.partition(" ")[0] in USAGE or (choice == DONE and DONE not in cards(rules)):
        return choice
    if isinstance(before, Zone) and SITE.fullmatch(choice):
        return f"zone {before.tile} {choice}"
    if isinstance(before, Zone) and not any(map(read_place, choice.split())):
        return f"zone {before.at.lower()} {choice}"
    return f"{str(before).split()[0]} {choice}"
