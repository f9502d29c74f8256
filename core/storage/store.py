"""The bot's interface to its database, which combines the other modules' queries."""

from sqlalchemy import Connection, select

from core.counting.progress import Progress, SampleStart
from core.storage import rows
from core.storage.labels import LabelStore, read_ratings
from core.storage.reasons import ReasonStore, read_names
from core.storage.rows import key, transaction
from core.storage.summaries import SummaryStore
from core.storage.tables import LABELS, SAMPLES, SHARES
from core.storage.upkeep import Upkeep
from core.threads import ThreadRef


class Store(LabelStore, ReasonStore, SummaryStore, Upkeep):
    @transaction
    def progress(self, db: Connection, thread: ThreadRef, rater: str) -> Progress:
        """Return all that is stored of a rater's work on a thread. The thread is not read."""
        start = select(*SAMPLES.c[SampleStart._fields]).filter_by(**key(thread, rater=rater))
        sample = db.execute(start).first()
        return Progress(
            thread,
            rater,
            stored=read_ratings(db, thread, rater),
            names=read_names(db, thread, rater),
            sample_start=SampleStart(*sample) if sample else None,
            as_of=rows.now(),
        )

    @transaction
    def set_sharing(self, db: Connection, thread: ThreadRef, rater: str, share: bool) -> None:
        theirs, dated = key(thread, rater=rater), {"shared_at": rows.now()}
        if share:
            row = self._insert(SHARES).values(**theirs, **dated)
            db.execute(row.on_conflict_do_update(index_elements=SHARES.primary_key, set_=dated))
        else:
            db.execute(SHARES.delete().filter_by(**theirs))

    @transaction
    def sharing(self, db: Connection, thread: ThreadRef) -> set[str]:
        """Return the raters who share their name and labels on this thread."""
        return set(db.scalars(select(SHARES.c.rater).filter_by(**key(thread))))

    @transaction
    def ping(self, db: Connection) -> None:
        db.execute(LABELS.select().limit(1))
