"""What a rater chose for a thread: to share their labels, or to take a random sample."""

from sqlalchemy import Connection, Table, select

from core.storage import rows
from core.storage.rows import Rows, key, transaction
from core.storage.tables import DATED_BY, SAMPLES, SHARES
from core.threads import ThreadRef


class Choices(Rows):
    @transaction
    def choose_sample(self, db: Connection, thread: ThreadRef, rater: str) -> None:
        self._choose(db, SAMPLES, thread, rater)

    @transaction
    def set_sharing(self, db: Connection, thread: ThreadRef, rater: str, share: bool) -> None:
        if share:
            self._choose(db, SHARES, thread, rater)
        else:
            db.execute(SHARES.delete().filter_by(**key(thread, rater=rater)))

    @transaction
    def sharing(self, db: Connection, thread: ThreadRef) -> set[str]:
        return set(db.scalars(select(SHARES.c.rater).filter_by(**key(thread))))

    def _choose(self, db: Connection, table: Table, thread: ThreadRef, rater: str) -> None:
        dated = {DATED_BY[table].name: rows.now()}
        row = self._insert(table).values(**key(thread, rater=rater), **dated)
        db.execute(row.on_conflict_do_update(index_elements=table.primary_key, set_=dated))
