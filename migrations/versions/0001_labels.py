"""Labels, posted summaries, and choices to share."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _key(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String(64), primary_key=True) for name in names]


def upgrade() -> None:
    op.create_table(
        "labels",
        *_key("workspace", "channel", "reply_ts", "rater"),
        sa.Column("thread_ts", sa.String(64), nullable=False),
        sa.Column("label", sa.String(64), nullable=False),
        sa.Column("edited_ts", sa.String(64)),
        sa.Column("labelled_at", sa.DateTime, nullable=False),
        sa.Column("reply_deleted", sa.Boolean, nullable=False),
    )
    op.create_index("labels_by_thread", "labels", ["workspace", "channel", "thread_ts", "rater"])
    op.create_index("labels_by_rater", "labels", ["workspace", "rater", "labelled_at"])
    op.create_index("labels_by_age", "labels", ["labelled_at"])
    op.create_table(
        "summaries",
        *_key("workspace", "channel", "thread_ts", "rater"),
        sa.Column("message_ts", sa.String(64)),
        sa.Column("holder", sa.String(64)),
        sa.Column("touched_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "shares",
        *_key("workspace", "channel", "thread_ts", "rater"),
        sa.Column("shared_at", sa.DateTime, nullable=False),
    )
