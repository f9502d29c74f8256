"""Reasons and their names, repeated clicks, and the replies that a sample was drawn from."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _key(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String(64), primary_key=True) for name in names]


def upgrade() -> None:
    for name in ("reason_id", "sampled_up_to"):
        op.add_column("labels", sa.Column(name, sa.String(64)))
    for name in ("reason_version", "repeated_at"):
        op.add_column("labels", sa.Column(name, sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("samples", sa.Column("newest_reply_ts", sa.String(64)))
    op.create_table(
        "reasons",
        *_key("workspace", "rater", "channel", "thread_ts", "id"),
        sa.Column("name", sa.String(64), nullable=False),
        sa.Column("named_at", sa.DateTime, nullable=False),
    )
