"""Asking for a finished game's review, and reading it. `jobs.reviewing` makes it."""

import sqlalchemy as sa

from expacity_engine.phrase import Phrase
from expacity_engine.review.findings import METHOD
from expacity_engine.review.report import describe_review
from expacity_engine.review_documents import ReviewDoc

from .. import limits
from ..refusals import Conflict
from ..store.rows import table_of
from ..store.tables import GameEvent, Player, Review
from .match import Match

_LOG = table_of(GameEvent).c
_ACTORS = sa.select(_LOG.actor).where(_LOG.game_id == sa.bindparam("game")).order_by(_LOG.seq)
_FAILED = Phrase(
    "the review could not be made; we will try again, and the server's log tells its host why"
)


def read(match: Match, reader: Player | None) -> ReviewDoc | None:
    """None until it has been made."""
    row = _row(match)
    if row is None or row.due_at is not None:
        return None
    actors = [actor for (actor,) in match.tx.run(_ACTORS, {"game": match.id})]
    return describe_review(row.findings, actors, match.name_at, match.language_of(reader))


def is_asked_for(match: Match) -> bool:
    """Whether it is made or on its way. Refuses an unfinished game, and a review that failed."""
    if (status := match.table.status) == "cancelled":
        why = Phrase("{game} was cancelled, so it has no review", game=match.id)
        raise Conflict("game-cancelled", why)
    if status != "finished":
        why = Phrase("{game} is not over; ask for its review when it is", game=match.id)
        raise Conflict(f"game-{status}", why)
    row = _row(match)
    if row and row.failures:
        raise Conflict("review-failed", _FAILED)
    return row is not None


def ask(match: Match, asker: object, mail_to: Player | None = None) -> bool:
    """Queue it, unless it is made or queued. Gives whether it is ready.

    Only queueing counts against `asker`'s rate limit. `mail_to` is mailed once it is made.
    """
    tx = match.tx
    if not is_asked_for(match):
        limits.spend(tx, limits.REVIEWS, asker)
        tx.delete(Review, game_id=match.id)
        tx.insert(Review, game_id=match.id, method=METHOD, asked_at=tx.now, due_at=tx.now)
    row = tx.one(Review, game_id=match.id)
    if mail_to and row.due_at is not None:
        readers = sorted({*row.readers, mail_to.id})
        tx.update_all(Review, Review.game_id == match.id, readers=readers)
    return row.due_at is None


def _row(match: Match) -> Review | None:
    """One that was made by another method does not count."""
    row = match.tx.get(Review, game_id=match.id)
    return row if row and (row.method == METHOD or row.due_at is not None) else None
