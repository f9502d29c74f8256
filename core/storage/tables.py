"""The tables. Every row carries its workspace, and none carries text or a reply's author."""

from datetime import UTC, datetime

from sqlalchemy import DateTime, Dialect, Index, String, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class UtcDateTime(TypeDecorator[datetime]):
    """Stored without a zone, so that SQLite and PostgreSQL give back the same moment."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    type_annotation_map = {str: String(64), datetime: UtcDateTime}  # noqa: RUF012


class LabelRow(Base):
    __tablename__ = "labels"
    __table_args__ = (
        Index("labels_by_thread", "workspace", "channel", "thread_ts", "rater"),
        Index("labels_by_rater", "workspace", "rater", "labelled_at"),
        Index("labels_by_age", "labelled_at"),
    )

    workspace: Mapped[str] = mapped_column(primary_key=True)
    channel: Mapped[str] = mapped_column(primary_key=True)
    reply_ts: Mapped[str] = mapped_column(primary_key=True)
    rater: Mapped[str] = mapped_column(primary_key=True)
    thread_ts: Mapped[str]
    label: Mapped[str]
    edited_ts: Mapped[str | None]
    labelled_at: Mapped[datetime]
    # A flag and not a deletion: Slack can also hide old replies, and later show them again.
    reply_deleted: Mapped[bool]


class _RaterAndThread(Base):
    __abstract__ = True

    workspace: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    channel: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    thread_ts: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    rater: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)


class SummaryRow(_RaterAndThread):
    """Where a rater's summary is posted, and who is posting it right now."""

    __tablename__ = "summaries"

    message_ts: Mapped[str | None]
    holder: Mapped[str | None]
    touched_at: Mapped[datetime]


class ShareRow(_RaterAndThread):
    """A rater's choice to be named to others who made the same choice."""

    __tablename__ = "shares"

    shared_at: Mapped[datetime]
