"""Give players a language, and note the one that each mail was written in.

Those who are here already have none, and so get the server's.
"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("player", sa.Column("language", sa.String()))
    op.add_column("reply_secret", sa.Column("language", sa.String()))
