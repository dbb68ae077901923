"""Small drawn cities, so that a test reads like the rule: a city, one order, one claim.

    city("hall R3 park / . r1^ C")

Rows run from north to south, split by `/` or new lines. `hall` is City Hall, `.` a free place,
`R` and `C` empty lots, and any other word a modifier. `R3` is your home of 3 floors, `C4^` your
roofed office, and lower case (`r1`, `c4^`) marks the rival's. A drawing without `hall` lies far
from it.
"""

import re
from dataclasses import replace

from expacity_engine import new_game, parse, play
from expacity_engine.cards import CITY_HALL, COMMERCIAL, LOTS, RESIDENTIAL
from expacity_engine.city import Site
from expacity_engine.folding import advance
from expacity_engine.notation import USAGE
from expacity_engine.orders import ALL, BEST
from expacity_engine.places import CENTRE, place_at
from tests.support.pseudo import PSEUDO, english_in

YOU, RIVAL = 0, 1
NAMES = {0: "ann", 1: "bob", 2: "cy", 3: "di"}


def city(
    drawing="hall",
    *,
    phase="completion",
    hand=(COMMERCIAL, RESIDENTIAL),
    contracts=(),
    supply=6,
    reserve=49,
    bag=None,
    deck=None,
    seats=2,
    rules=None,
    **table,
):
    """A game in which you are to move. Further keywords set fields of its table."""
    state = new_game(seats, "a seed", rules)
    fields = {"order": tuple(range(seats)), "to_move": YOU, "city": _drawn(drawing), **table}
    fields.setdefault("actions_left", 3 if phase == "construction" else 0)
    state.table = replace(state.table, phase=phase, **fields)
    state.table.players[YOU].supply, state.table.players[YOU].reserve = supply, reserve
    state.hands[YOU].tiles, state.hands[YOU].contracts = tuple(hand), tuple(contracts)
    state.bag = state.bag if bag is None else sorted(bag)
    state.deck = [card for card in state.deck if card not in contracts] if deck is None else deck
    return advance(state, [])


def attempt(state, orders, **options):
    """The outcome of typing these orders, as whoever is to move."""
    return play(state, state.table.to_move, parse(orders, state.table.rules), **options)


def after(state, orders, **options):
    """The state after orders that must all be legal."""
    outcome = attempt(state, orders, **options)
    assert outcome.error is None, outcome.error
    return outcome.state


def refusal(state, orders, **options):
    """The text of the error that these orders must meet."""
    outcome = attempt(state, orders, **options)
    assert outcome.error is not None, f"{orders!r} was played"
    return worded(outcome.error, orders, *ids(state.table.rules))


def ids(rules):
    """The words that stay as they are in every language: the verbs, and a rule set's ids."""
    return [*USAGE, BEST, ALL, CITY_HALL, *LOTS, *rules.modifiers, *rules.contracts, *rules.goals]


def worded(error, *known):
    """An error's English, once it is seen that another language keeps only `known` words."""
    without_cut_words = re.sub(r"\w+\.\.\.", "", PSEUDO.say(error.phrase))
    assert english_in(without_cut_words, known) == []
    return str(error)


def you(state):
    """Your open pieces and score."""
    return state.table.players[YOU]


def _drawn(drawing):
    rows = [row.split() for row in re.split("[/\n]", drawing) if row.strip()]
    cells = {
        (y, x): cell for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != "."
    }
    top, left = next((at for at, cell in cells.items() if cell == "hall"), (20, -20))
    sites = {place_at(top - y, x - left): _site(cell) for (y, x), cell in cells.items()}
    return {CENTRE: Site(CITY_HALL), **sites}


def _site(cell):
    lot = re.fullmatch(r"([RCrc])([0-9]*)(\^?)", cell)
    if not lot:
        return Site(CITY_HALL if cell == "hall" else cell)
    letter, floors, roof = lot.groups()
    tile = RESIDENTIAL if letter in "Rr" else COMMERCIAL
    owner = YOU if letter.isupper() else RIVAL
    return Site(tile, owner, int(floors), bool(roof)) if floors else Site(tile)
