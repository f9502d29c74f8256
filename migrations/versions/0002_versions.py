"""Versions of labels, posts in doubt, choices of a sample, and workspaces that have left."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _key(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String(64), primary_key=True) for name in names]


def upgrade() -> None:
    op.add_column("labels", sa.Column("version", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("summaries", sa.Column("doubted_at", sa.DateTime))
    op.create_table(
        "samples",
        *_key("workspace", "channel", "thread_ts", "rater"),
        sa.Column("chosen_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "departures", *_key("workspace"), sa.Column("left_at", sa.DateTime, nullable=False)
    )
