"""Keep what is tried on the page, why a plan lapsed, and when each game's turn came.

For a running game, the time of its latest event stands in for that of its turn.
"""

from datetime import datetime

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_LATEST = sa.text(
    "SELECT game.id, game_event.time FROM game JOIN game_event"
    " ON game_event.game_id = game.id AND game_event.seq = game.version"
    " WHERE game.status = 'running'"
)
_NOTE = sa.text("UPDATE game SET turn_since = :since WHERE id = :id")


def upgrade() -> None:
    op.add_column("seat", sa.Column("lapsed_plan", sa.JSON()))
    op.add_column("seat", sa.Column("draft", sa.String(), nullable=False, server_default=""))
    op.add_column("game", sa.Column("turn_since", sa.Double()))
    connection = op.get_bind()
    for game, time in connection.execute(_LATEST).all():
        connection.execute(_NOTE, {"id": game, "since": datetime.fromisoformat(time).timestamp()})
