"""Deleting and moving rows in bulk, a batch at a time, so that labels still save meanwhile."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Delete, Select, Table, func, select, tuple_

from core.storage import rows, traces
from core.storage.rows import StorePart, key, transaction
from core.storage.tables import (
    DATED_BY,
    DEPARTURES,
    LABELS,
    RATERS_THREAD,
    REASON_IS_UNUSED,
    REASONS,
    SUMMARIES,
)
from core.threads import ThreadRef

BATCH = 1_000


class Moved(NamedTuple):
    """How many labels moved, and for how many the rater already had one at the destination."""

    labels: int
    clashes: int


class Upkeep(StorePart):
    async def forget(
        self,
        *,
        workspace: str | None = None,
        rater: str | None = None,
        thread: ThreadRef | None = None,
        up_to_version: int | None = None,
    ) -> int:
        """Delete all that matches, and return how many labels that was."""
        if not (workspace or rater):
            raise ValueError("forget needs a workspace or a rater")
        theirs = key(thread, workspace=workspace, rater=rater)
        doomed = {table: table.select().filter_by(**theirs) for table in DATED_BY}
        if up_to_version is not None:
            doomed[LABELS] = doomed[LABELS].where(LABELS.c.version <= up_to_version)
        labels = await self._delete(doomed)
        if workspace and not (rater or thread):
            await self.cancel_departure(workspace)
        return labels

    async def expire(self, before: datetime) -> int:
        return await self._delete({t: t.select().where(at < before) for t, at in DATED_BY.items()})

    async def move(self, workspace: str, to: str) -> Moved:
        """Move a workspace's rows to another key. If it is interrupted, it can be run again."""
        if workspace == to:
            raise ValueError("move needs two different keys")
        await self.cancel_departure(workspace)
        clashes = await self.database.run(partial(_clashes, workspace, to), patient=True)
        moved = {
            table: await self._in_batches(partial(self._move_batch, table, workspace, to))
            for table in DATED_BY
        }
        return Moved(moved[LABELS], clashes)

    @transaction
    def note_departure(self, db: Connection, workspace: str) -> None:
        """Record that the workspace removed the app. A second notice does not change when."""
        departure = self._insert(DEPARTURES).values(workspace=workspace, left_at=rows.now())
        db.execute(departure.on_conflict_do_nothing())

    async def cancel_departure(self, workspace: str) -> None:
        departure = DEPARTURES.delete().filter_by(workspace=workspace)
        await self.database.run(lambda db: db.execute(departure).rowcount, patient=True)

    async def departures(self) -> dict[str, datetime]:
        """Return when each workspace left, for those whose rows are still here."""
        every = DEPARTURES.select()
        return dict(await self.database.run(lambda db: db.execute(every).all(), patient=True))

    async def _delete(self, doomed: dict[Table, Select[Any]]) -> int:
        def batch(table: Table, db: Connection) -> int:
            deleting = _deleting_a_batch(table, doomed[table])
            gone = db.execute(deleting.returning(*table.c[RATERS_THREAD])).all()
            if gone and table is LABELS:  # names go with their labels, however new the names are
                on_those_threads = tuple_(*REASONS.c[RATERS_THREAD]).in_(set(map(tuple, gone)))
                db.execute(REASONS.delete().where(on_those_threads, REASON_IS_UNUSED))
            return len(gone)

        doomed[REASONS] = doomed[REASONS].where(REASON_IS_UNUSED)
        deleted = {table: await self._in_batches(partial(batch, table)) for table in doomed}
        if any(deleted.values()):
            await traces.rebuild(self.database)
            await traces.empty_log(self.database)
        return deleted[LABELS]

    def _move_batch(self, table: Table, workspace: str, to: str, db: Connection) -> int:
        taking = _deleting_a_batch(table, table.select().filter_by(workspace=workspace))
        taken = [row._asdict() | {"workspace": to} for row in db.execute(taking.returning(table))]
        if taken:
            insert = self._insert(table)
            merge = insert.on_conflict_do_update(
                index_elements=table.primary_key,
                set_={column.name: column for column in insert.excluded if not column.primary_key},
                where=tuple_(*_rank(table, insert.excluded)) > tuple_(*_rank(table, table.c)),
            )
            db.execute(merge, taken)
        return len(taken)

    async def _in_batches(self, batch: Callable[[Connection], int]) -> int:
        total = 0
        while True:
            started = time.monotonic()
            total += (done := await self.database.run(batch, patient=True))
            if not done:
                return total
            if done == BATCH:  # pause, so that another process can take SQLite's lock
                await asyncio.sleep(time.monotonic() - started)


def _deleting_a_batch(table: Table, among: Select[Any]) -> Delete:
    """Build a DELETE for one batch. The lock makes PostgreSQL recheck a row that has changed."""
    some = among.with_only_columns(*table.primary_key).limit(BATCH).with_for_update()
    return table.delete().where(tuple_(*table.primary_key).in_(some.correlate(None)))


def _clashes(workspace: str, to: str, db: Connection) -> int:
    labels = select(LABELS.c.channel, LABELS.c.reply_ts, LABELS.c.rater)
    both = labels.filter_by(workspace=workspace).intersect(labels.filter_by(workspace=to))
    return db.scalars(select(func.count()).select_from(both.subquery())).one()


def _rank(table: Table, row: Any) -> list[ColumnElement[Any]]:
    """Rank two rows with one key: the later wins, and a posted summary beats an unposted one."""
    dated = row[DATED_BY[table].name]
    return [row.message_ts.is_not(None), dated] if table is SUMMARIES else [dated]
