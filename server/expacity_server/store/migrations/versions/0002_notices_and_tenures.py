"""Plain names for three tables and a column."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _rename_tables()
    with op.batch_alter_table("seat") as seat:
        seat.drop_index("ix_seat_heir_id")
        seat.drop_constraint("fk_seat_heir_id", type_="foreignkey")
        seat.alter_column("heir_id", new_column_name="substitute_id")
    with op.batch_alter_table("seat") as seat:
        seat.create_index("ix_seat_substitute_id", ["substitute_id"])
        seat.create_foreign_key(
            "fk_seat_substitute_id", "player", ["substitute_id"], ["id"], ondelete="SET NULL"
        )


def _rename_tables() -> None:
    """By copying, so that their keys and indexes get the new names on either database."""
    _create(
        "idempotent_response",
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("request", sa.String(), nullable=False),
        sa.Column("status", sa.Integer(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        key=["player_id", "key"],
        indexed=["created_at"],
        refers={"player_id": ("player", "CASCADE")},
    )
    _create(
        "rate_counter",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("resets_at", sa.Double(), nullable=False),
        sa.Column("spent", sa.Integer(), nullable=False),
        key=["key"],
        indexed=["resets_at"],
        refers={},
    )
    _create(
        "heartbeat",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        key=["id"],
        indexed=[],
        refers={},
    )
    renamed = {"answer": "idempotent_response", "allowance": "rate_counter", "pulse": "heartbeat"}
    for old, new in renamed.items():
        op.execute(f"INSERT INTO {new} SELECT * FROM {old}")
        op.drop_table(old)


def _create(
    name: str,
    *columns: sa.schema.SchemaItem,
    key: list[str],
    indexed: list[str],
    refers: dict[str, tuple[str, str | None]],
) -> sa.Table:
    """`refers` gives a column's parent table, and what deleting the parent does."""
    parents = (
        sa.ForeignKeyConstraint([column], [f"{to}.id"], f"fk_{name}_{column}", ondelete=then)
        for column, (to, then) in refers.items()
    )
    table = op.create_table(
        name, *columns, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"), *parents
    )
    for column in indexed:
        op.create_index(f"ix_{name}_{column}", name, [column])
    return table
