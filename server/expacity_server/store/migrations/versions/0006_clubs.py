"""Add leagues, ratings and hooks, and note who began each seat and whether it resigned.

Hooks take the place of `destination`, to which nothing ever wrote.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_EVENTS = sa.text("SELECT game_id, seq, body FROM game_event WHERE body LIKE :kind")
_BEGAN = sa.text(
    "UPDATE seat SET began_by = (SELECT max(player_id) FROM tenure"
    " WHERE tenure.game_id = seat.game_id AND tenure.seat = seat.number"
    " AND first_event <= :seq AND coalesce(last_event, :seq) >= :seq)"
    " WHERE game_id = :game AND state = 'joined'"
)
_FORFEITED = sa.text("UPDATE seat SET forfeited = true WHERE game_id = :game AND number = :seat")


def upgrade() -> None:
    _add_columns()
    _add_leagues()
    _add_ratings()
    _add_hooks()
    _note_results()


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _refers(table: str, column: str, target: str, ondelete: str | None) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=name, ondelete=ondelete)


def _index(table: str, *columns: str) -> None:
    for column in columns:
        op.create_index(f"ix_{table}_{column}", table, [column])


def _add_columns() -> None:
    for table, name, kind in (
        ("player", "discord", sa.String),
        ("player", "slack", sa.String),
        ("game", "league_id", sa.String),
        ("game", "rated_number", sa.Integer),
        ("seat", "began_by", sa.Integer),
        ("seat", "member", sa.Integer),
        ("notice", "league_id", sa.String),
    ):
        op.add_column(table, sa.Column(name, kind()))
    for table, name, counted in (
        ("game", "rated", sa.Boolean),
        ("seat", "by_organiser", sa.Boolean),
        ("seat", "forfeited", sa.Boolean),
        ("seat", "turns_taken", sa.Integer),
        ("seat", "seconds_taken", sa.Double),
        ("seat", "timeouts", sa.Integer),
    ):
        op.add_column(table, _required(name, counted(), server_default="0"))
    _index("game", "league_id", "rated_number")
    _index("seat", "began_by")
    _index("notice", "league_id")


def _add_leagues() -> None:
    op.create_table(
        "league",
        _required("id", sa.String()),
        _required("name", sa.String()),
        sa.Column("organiser_id", sa.Integer()),
        _required("status", sa.String()),
        _required("season", sa.Integer()),
        sa.Column("previous_id", sa.String()),
        sa.Column("next_id", sa.String()),
        _required("created_at", sa.Double()),
        sa.Column("remind_at", sa.Double()),
        _required("reminders", sa.Integer()),
        _required("table_size", sa.Integer()),
        _required("turn_time", sa.Integer()),
        _required("on_timeout", sa.String()),
        _required("height_cap", sa.String()),
        _required("public", sa.Boolean()),
        _required("rated", sa.Boolean()),
        _required("rules", sa.JSON()),
        sa.PrimaryKeyConstraint("id", name="pk_league"),
        _refers("league", "organiser_id", "player", "SET NULL"),
    )
    _index("league", "organiser_id", "remind_at")
    op.create_table(
        "member",
        _required("league_id", sa.String()),
        _required("number", sa.Integer()),
        sa.Column("player_id", sa.Integer()),
        _required("state", sa.String()),
        sa.Column("invited_as", sa.String()),
        _required("mailed", sa.Boolean()),
        sa.Column("entropy", sa.String()),
        _required("division", sa.Integer()),
        sa.PrimaryKeyConstraint("league_id", "number", name="pk_member"),
        _refers("member", "league_id", "league", "CASCADE"),
        _refers("member", "player_id", "player", "SET NULL"),
    )
    _index("member", "player_id")


def _add_ratings() -> None:
    op.create_table(
        "rating",
        _required("player_id", sa.Integer()),
        _required("games", sa.Integer()),
        _required("game_id", sa.String()),
        _required("mu", sa.Double()),
        _required("sigma", sa.Double()),
        sa.PrimaryKeyConstraint("player_id", "games", name="pk_rating"),
        _refers("rating", "game_id", "game", None),
    )
    _index("rating", "game_id")


def _add_hooks() -> None:
    op.drop_table("destination")
    op.create_table(
        "hook",
        _required("id", sa.String()),
        _required("owner_id", sa.Integer()),
        sa.Column("game_id", sa.String()),
        sa.Column("league_id", sa.String()),
        _required("kind", sa.String()),
        _required("url", sa.String()),
        sa.Column("secret", sa.String()),
        _required("created_at", sa.Double()),
        sa.Column("posted_at", sa.Double()),
        _required("wait_until", sa.Double()),
        _required("failures", sa.Integer()),
        sa.Column("failing_at", sa.Double()),
        sa.Column("trouble", sa.JSON()),
        _required("is_on", sa.Boolean()),
        sa.PrimaryKeyConstraint("id", name="pk_hook"),
        _refers("hook", "owner_id", "player", "CASCADE"),
    )
    _index("hook", "owner_id", "game_id", "league_id")


def _note_results() -> None:
    """An event that is damaged is left for `admin check` to report."""
    database = op.get_bind()
    for game, seq, _ in database.execute(_EVENTS, {"kind": '%"type":"started"%'}).all():
        database.execute(_BEGAN, {"game": game, "seq": seq})
    for game, _, body in database.execute(_EVENTS, {"kind": '{"seat":_,"type":"resigned"%'}).all():
        database.execute(_FORFEITED, {"game": game, "seat": int(body[len('{"seat":')])})
