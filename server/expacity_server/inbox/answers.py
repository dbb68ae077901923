"""Answering a reply, within caps that keep a responder from looping with us."""

import logging
from dataclasses import replace

from expacity_engine.phrase import Phrase

from .. import limits
from ..host import Transaction
from ..notices.kinds import Answer, Overview, StrangeSender
from ..notices.posting import Occasion, post
from ..store.tables import Player
from ..times import DAY, HOUR, in_zone
from .answered import Answered

IDLE_ANSWERS = limits.Rate(Phrase("answers to replies that play nothing"), 20, HOUR)
"""For each player and turn. A reply that plays is always answered."""
ALIAS_WARNINGS = limits.Rate(Phrase("warnings of a strange sender"), 5, DAY, is_always_on=True)
OVERVIEWS = limits.Rate(Phrase("answers to mails that are no reply"), 5, DAY, is_always_on=True)
MAX_IDLE_CHAIN = 12
"""Answers in a row to replies that played nothing, each a reply to the answer before."""
MAX_BLANK_CHAIN = 3
"""The same, for replies in which nothing could be read."""

_END_OF_CHAIN = Phrase(
    "This is our last answer in a row to replies that play nothing, in case a machine writes them."
    " Orders that play are always answered. For anything else, reply to your latest turn mail or"
    " invitation, or write us a fresh mail."
)
_END_OF_BLANKS = Phrase(
    "This is our last answer to replies in which we find nothing to do, in case a machine writes"
    " them. To go on, reply with what our mail asks for, or with the one word 'help'."
)

logger = logging.getLogger(__name__)


def answer(tx: Transaction, mail: Answered, occasion: Occasion, report: Answer) -> str:
    """Post the receipt or the refusal, unless a cap is passed. Gives a word for which."""
    if not occasion.game_id:
        occasion = Occasion(league_id=mail.row.league_id)
    capped = report if report.applied else _within_caps(tx, mail, occasion, report)
    if capped is None:
        return _unanswered(mail.player)
    post(tx, mail.player, capped, occasion)
    return "refusal" if report.error else "receipt"


def warn_of_stranger(tx: Transaction, player: Player, occasion: Occasion, sender: str) -> str:
    """Tell the address on file that a reply came from another, which it can confirm."""
    left, resets_at = limits.count(tx, ALIAS_WARNINGS, player.id)
    last = Phrase(
        "This is our last such warning until {when}. Allow that address now, or write from this"
        " one.",
        when=in_zone(resets_at, player.timezone),
    )
    if left < 0:
        _unanswered(player)
    else:
        post(tx, player, StrangeSender(sender, None if left else last), occasion)
    return "from a stranger"


def answer_fresh_mail(tx: Transaction, player: Player) -> str:
    left, resets_at = limits.count(tx, OVERVIEWS, player.id)
    if left < 0:
        return _unanswered(player)
    last = Phrase(
        "This is our last answer to a fresh mail until {when}. To go on, reply to this mail, or to"
        " any other of ours.",
        when=in_zone(resets_at, player.timezone),
    )
    post(tx, player, Overview(None if left else last))
    return "overview"


def _within_caps(
    tx: Transaction, mail: Answered, occasion: Occasion, report: Answer
) -> Answer | None:
    """The answer to a reply that played nothing, with its counts. None if it passes a cap."""
    before = mail.notice if isinstance(mail.notice, Answer) else Answer()
    # Tries at joining, or in an earlier turn, must not count against this one.
    has_moved_on = occasion.game_id == mail.row.game_id and occasion.turn != mail.row.turn
    chain = 1 if has_moved_on else before.chain + 1
    blanks = before.blanks + 1 if report.asks_to_join or (report.error and report.help) else 0
    if chain > MAX_IDLE_CHAIN or blanks > MAX_BLANK_CHAIN:
        return None
    turn = occasion.game_id and (occasion.game_id, occasion.turn)
    left, resets_at = limits.count(tx, IDLE_ANSWERS, (mail.player.id, turn))
    if left < 0:
        return None
    last = None
    if not left:
        last = Phrase(
            "This is our last answer until {when} to replies that play nothing. Orders that play"
            " are always answered.",
            when=in_zone(resets_at, mail.player.timezone),
        )
    elif chain == MAX_IDLE_CHAIN:
        last = _END_OF_CHAIN
    elif blanks == MAX_BLANK_CHAIN:
        last = _END_OF_BLANKS
    return replace(report, chain=chain, blanks=blanks, last_words=last)


def _unanswered(player: Player) -> str:
    """Tell the host, since the player hears nothing."""
    logger.warning("a mail for player %d gets no answer: too many played nothing", player.id)
    return "unanswered"
