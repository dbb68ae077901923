"""Keep the reviews of finished games, and let an account declare itself a program."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for table in ("player", "seat"):
        op.add_column(
            table, sa.Column("program", sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.create_table(
        "review",
        sa.Column("game_id", sa.String(), nullable=False),
        sa.Column("method", sa.Integer(), nullable=False),
        sa.Column("asked_at", sa.Double(), nullable=False),
        sa.Column("due_at", sa.Double()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("readers", sa.JSON(), nullable=False),
        sa.Column("findings", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("game_id", name="pk_review"),
        sa.ForeignKeyConstraint(["game_id"], ["game.id"], name="fk_review_game_id"),
    )
    op.create_index("ix_review_asked_at", "review", ["asked_at"])
    op.create_index("ix_review_due_at", "review", ["due_at"])
