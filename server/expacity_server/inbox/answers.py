"""Answering a reply, within caps that keep a responder from looping with us."""

from dataclasses import replace

from expacity_engine.phrase import Phrase

from .. import limits
from ..host import Transaction
from ..notices.kinds import Answer, Notice, StrangeSender
from ..notices.posting import Occasion, post
from ..store.tables import Player
from ..times import DAY, HOUR

IDLE_ANSWERS = limits.Rate(Phrase("answers to replies that play nothing"), 20, HOUR)
"""For each player and turn. A reply that plays is always answered."""
ALIAS_WARNINGS = limits.Rate(Phrase("warnings of a strange sender"), 5, DAY, is_always_on=True)
MAX_IDLE_CHAIN = 12
"""Answers in a row to replies that played nothing, each a reply to the answer before."""
MAX_BLANK_CHAIN = 3
"""The same, for replies in which nothing could be read."""


def answer(
    tx: Transaction, player: Player, occasion: Occasion, answered: Notice, report: Answer
) -> str:
    """Post the receipt or the refusal, unless a cap is reached. Gives a word for which."""
    before = answered if isinstance(answered, Answer) else Answer()
    chain = 0 if report.applied else before.chain + 1
    blanks = before.blanks + 1 if report.error and report.help else 0
    if chain > MAX_IDLE_CHAIN or blanks > MAX_BLANK_CHAIN:
        return "unanswered"
    turn = occasion.game_id and (occasion.game_id, occasion.turn)
    if chain and limits.overrun(tx, IDLE_ANSWERS, (player.id, turn)):
        return "unanswered"
    post(tx, player, replace(report, chain=chain, blanks=blanks), occasion)
    return "refusal" if report.error else "receipt"


def warn_of_stranger(tx: Transaction, player: Player, occasion: Occasion, sender: str) -> None:
    """Tell the address on file that a reply came from another, which it can confirm."""
    if not limits.overrun(tx, ALIAS_WARNINGS, player.id):
        post(tx, player, StrangeSender(sender), occasion)
