"""The tables. Every row carries its workspace, and none carries text or a reply's author."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Index,
    MetaData,
    String,
    Table,
    TypeDecorator,
)


class UtcDateTime(TypeDecorator[datetime]):
    """Stored without a zone, so that SQLite and PostgreSQL give back the same moment."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


_ID = String(64)


def _key(*names: str) -> list[Column[str]]:
    return [Column(name, _ID, primary_key=True) for name in names]


SCHEMA = MetaData()

LABELS = Table(
    "labels",
    SCHEMA,
    *_key("workspace", "channel", "reply_ts", "rater"),
    Column("thread_ts", _ID, nullable=False),
    Column("label", _ID, nullable=False),
    Column("edited_ts", _ID),
    Column("labelled_at", UtcDateTime, nullable=False),
    # A flag and not a deletion: Slack can also hide old replies, and later show them again.
    Column("reply_deleted", Boolean, nullable=False),
    Column("version", BigInteger, nullable=False, server_default="0"),
    Index("labels_by_thread", "workspace", "channel", "thread_ts", "rater"),
    Index("labels_by_rater", "workspace", "rater", "labelled_at"),
    Index("labels_by_age", "labelled_at"),
)

# Where a rater's summary is posted, who is posting it now, and when a post went unanswered.
SUMMARIES = Table(
    "summaries",
    SCHEMA,
    *_key("workspace", "channel", "thread_ts", "rater"),
    Column("message_ts", _ID),
    Column("holder", _ID),
    Column("touched_at", UtcDateTime, nullable=False),
    Column("doubted_at", UtcDateTime),
)

# A rater's choice to be named to others who made the same choice.
SHARES = Table(
    "shares",
    SCHEMA,
    *_key("workspace", "channel", "thread_ts", "rater"),
    Column("shared_at", UtcDateTime, nullable=False),
)

# A rater's choice to take a thread's replies in a random order.
SAMPLES = Table(
    "samples",
    SCHEMA,
    *_key("workspace", "channel", "thread_ts", "rater"),
    Column("chosen_at", UtcDateTime, nullable=False),
)

# A workspace that removed the app or revoked its token, and has not come back.
DEPARTURES = Table(
    "departures", SCHEMA, *_key("workspace"), Column("left_at", UtcDateTime, nullable=False)
)

# Every table of raters' rows, with the column that tells a row's age. Forgetting, retention and
# moving all go by this list.
DATED_BY = {
    LABELS: LABELS.c.labelled_at,
    SUMMARIES: SUMMARIES.c.touched_at,
    SHARES: SHARES.c.shared_at,
    SAMPLES: SAMPLES.c.chosen_at,
}
