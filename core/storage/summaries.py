"""Where each rater's summary is posted, and a lock on its row while a replica posts it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from core.storage import rows
from core.storage.rows import StorePart, key, transaction
from core.storage.tables import SUMMARIES
from core.threads import ThreadRef


class PostedSummary(NamedTuple):
    """A summary's message, if any. `doubted_at` is when a post was sent and got no answer."""

    message_ts: str | None = None
    doubted_at: datetime | None = None


class SummaryStore(StorePart):
    @transaction
    def lock_summary(
        self, db: Connection, thread: ThreadRef, rater: str, holder: str, timeout: timedelta
    ) -> PostedSummary | None:
        """Lock the summary's row. Return None if another holder renewed it within `timeout`."""
        now = rows.now()
        is_free = SUMMARIES.c.holder.is_(None) | (SUMMARIES.c.touched_at < now - timeout)
        held = {"holder": holder, "touched_at": now}
        lock = (
            self._insert(SUMMARIES)
            .values(**key(thread, rater=rater), **held)
            .on_conflict_do_update(index_elements=SUMMARIES.primary_key, set_=held, where=is_free)
        )
        row = db.execute(lock.returning(*SUMMARIES.c[PostedSummary._fields])).first()
        return PostedSummary(*row) if row else None

    @transaction
    def renew_summary_lock(
        self, db: Connection, thread: ThreadRef, rater: str, holder: str
    ) -> None:
        summary = SUMMARIES.update().filter_by(**key(thread, rater=rater, holder=holder))
        db.execute(summary.values(touched_at=rows.now()))

    @transaction
    def doubt_summary(self, db: Connection, thread: ThreadRef, rater: str) -> None:
        """Mark a post as unanswered before it is sent, in case the bot crashes meanwhile."""
        summary = SUMMARIES.update().filter_by(**key(thread, rater=rater))
        db.execute(summary.values(doubted_at=rows.now()))

    @transaction
    def unlock_summary(
        self, db: Connection, thread: ThreadRef, rater: str, holder: str, posted: PostedSummary
    ) -> None:
        """Store what was posted and release the lock. If nothing was, no row is left."""
        held = key(thread, rater=rater, holder=holder)
        if any(posted):
            db.execute(SUMMARIES.update().filter_by(**held).values(holder=None, **posted._asdict()))
        else:
            db.execute(SUMMARIES.delete().filter_by(**held))
