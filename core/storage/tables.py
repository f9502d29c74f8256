"""The tables. Every row carries its workspace, and none has a message's text or author."""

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
    exists,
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
    Column("reason_id", _ID),
    Column("reason_version", BigInteger, nullable=False, server_default="0"),
    Column("repeated_at", BigInteger, nullable=False, server_default="0"),
    Column("sampled_up_to", _ID),
    Index("labels_by_thread", "workspace", "channel", "thread_ts", "rater"),
    Index("labels_by_rater", "workspace", "rater", "labelled_at"),
    Index("labels_by_age", "labelled_at"),
)

# What a rater calls each of their reasons on a thread. `name` is the only typed text that is kept.
REASONS = Table(
    "reasons",
    SCHEMA,
    *_key("workspace", "rater", "channel", "thread_ts", "id"),
    Column("name", _ID, nullable=False),
    Column("named_at", UtcDateTime, nullable=False),
)
RATERS_THREAD = ("workspace", "channel", "thread_ts", "rater")
REASON_IS_UNUSED = ~exists().where(
    LABELS.c.reason_id == REASONS.c.id,
    *(LABELS.c[name] == REASONS.c[name] for name in RATERS_THREAD),
)

# Where a rater's summary is posted, who is posting it now, and when a post went unanswered.
SUMMARIES = Table(
    "summaries",
    SCHEMA,
    *_key(*RATERS_THREAD),
    Column("message_ts", _ID),
    Column("holder", _ID),
    Column("touched_at", UtcDateTime, nullable=False),
    Column("doubted_at", UtcDateTime),
)

# A rater's choice to be named to others who made the same choice.
SHARES = Table(
    "shares",
    SCHEMA,
    *_key(*RATERS_THREAD),
    Column("shared_at", UtcDateTime, nullable=False),
)

# A rater's choice to take a thread's replies in a random order, from their first label in it.
SAMPLES = Table(
    "samples",
    SCHEMA,
    *_key(*RATERS_THREAD),
    Column("chosen_at", UtcDateTime, nullable=False),
    Column("newest_reply_ts", _ID),  # at that time. Release 0.2.0 did not record it
)

# A workspace that removed the app or revoked its token, and has not come back.
DEPARTURES = Table(
    "departures", SCHEMA, *_key("workspace"), Column("left_at", UtcDateTime, nullable=False)
)

# Every table of raters' rows, with the column that tells a row's age. Forgetting, retention and
# moving all go by this list.
DATED_BY = {
    LABELS: LABELS.c.labelled_at,
    REASONS: REASONS.c.named_at,
    SUMMARIES: SUMMARIES.c.touched_at,
    SHARES: SHARES.c.shared_at,
    SAMPLES: SAMPLES.c.chosen_at,
}
