"""What views keep of a city must never show in them."""

import random

import pytest

from expacity_engine import decide, evolve, legal, new_game, survey, view
from expacity_engine.documents import describe

NAMES = dict(enumerate("abc"))


@pytest.mark.parametrize("cap", ["own", "city"])
def test_a_view_is_the_same_with_nothing_kept_and_after_another_was_changed(cap):
    dice, state = random.Random(1), new_game(3, "deal", height_cap=cap)
    while (seat := state.table.to_move) is not None:
        seen = view(state, dice.randrange(3))
        spoiled = describe(seen, NAMES)
        for part in spoiled["free"], spoiled["you"]["caps"], spoiled["goals"][0]["counts"]:
            part.clear()
        warm = describe(seen, NAMES)
        survey._slot.cache_clear()
        survey._free.cache_clear()
        assert warm == describe(seen, NAMES)
        state = evolve(state, *decide(state, seat, dice.choice(legal(view(state, seat)))))
