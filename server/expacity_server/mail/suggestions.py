"""Remembering the turn that a mail suggested, for a reply that says `suggested`.

A mail is worded after it is sealed and recorded after it has gone, so a quick reply can come in
between. Until the record, its secret names the position, in which the adviser says the same again.
"""

import sqlalchemy as sa
from sqlmodel import col

from expacity_engine.bots import hints
from expacity_engine.notation import write

from ..games import views
from ..games.match import Match
from ..host import Transaction
from ..store.rows import table_of
from ..store.tables import Player, ReplySecret
from .scene import Scene

_AT_VERSION = "@"
_RECORD = table_of(ReplySecret).update().where(col(ReplySecret.delivery_id) == sa.bindparam("own"))


def foretold(scene: Scene) -> str | None:
    return f"{_AT_VERSION}{scene.to_advise.table.version}" if scene.to_advise else None


def record(tx: Transaction, scene: Scene) -> None:
    tx.run(_RECORD, {"own": scene.item.delivery.id, "suggested": scene.suggested})


def recall(key: ReplySecret, match: Match, player: Player) -> str | None:
    """The orders that the mail with this secret suggested, if it did."""
    if not (key.suggested and key.suggested.startswith(_AT_VERSION)):
        return key.suggested
    then = views.at_version(match, int(key.suggested.removeprefix(_AT_VERSION)))
    best = match.tx.thoughts.of(hints, views.seen_by(match, player, then), 1)
    return write(best[0].orders) if best else None
