"""Where each rater's summary is posted, and who may post it now."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from core.storage import rows
from core.storage.rows import Rows, key, transaction
from core.storage.tables import SUMMARIES
from core.threads import ThreadRef


class Post(NamedTuple):
    """`doubted_at` is when a post was last sent that Slack has neither confirmed nor refused."""

    message_ts: str | None = None
    doubted_at: datetime | None = None


class Summaries(Rows):
    @transaction
    def claim_summary(
        self, db: Connection, thread: ThreadRef, rater: str, holder: str, lease: timedelta
    ) -> Post | None:
        """Take or renew the sole right to post this summary. None while another holds it."""
        now = rows.now()
        free = SUMMARIES.c.holder.is_(None) | (SUMMARIES.c.touched_at < now - lease)
        held = {"holder": holder, "touched_at": now}
        claim = (
            self._insert(SUMMARIES)
            .values(**key(thread, rater=rater), **held)
            .on_conflict_do_update(
                index_elements=SUMMARIES.primary_key,
                set_=held,
                where=free | (SUMMARIES.c.holder == holder),
            )
        )
        row = db.execute(claim.returning(*SUMMARIES.c[Post._fields])).first()
        return Post(*row) if row else None

    @transaction
    def doubt_summary(self, db: Connection, thread: ThreadRef, rater: str) -> None:
        """Before a post is sent, so that a crash too leaves it in doubt."""
        summary = SUMMARIES.update().filter_by(**key(thread, rater=rater))
        db.execute(summary.values(doubted_at=rows.now()))

    @transaction
    def release_summary(
        self, db: Connection, thread: ThreadRef, rater: str, holder: str, post: Post
    ) -> None:
        summary = SUMMARIES.update().filter_by(**key(thread, rater=rater, holder=holder))
        db.execute(summary.values(holder=None, **post._asdict()))
