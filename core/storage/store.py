"""Everything that the bot reads and writes. Each method is one transaction."""

from collections import defaultdict
from collections.abc import Callable, Collection, Coroutine
from datetime import UTC, datetime, timedelta
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import ColumnElement, Connection, and_, bindparam, delete, func, select, update
from sqlalchemy.dialects import postgresql, sqlite

from core.counting.labels import Counts, Label
from core.counting.progress import Mark, Rating
from core.storage.database import Database
from core.storage.tables import LabelRow, ShareRow, SummaryRow
from core.threads import ThreadRef

P = ParamSpec("P")
T = TypeVar("T")
Table = type[LabelRow | SummaryRow | ShareRow]

_TABLES: tuple[Table, ...] = (LabelRow, SummaryRow, ShareRow)


class Labelled(NamedTuple):
    replaced: Mark | None
    counts: Counts


class Claim(NamedTuple):
    message_ts: str | None


def _transaction(
    method: Callable[Concatenate["Store", Connection, P], T],
) -> Callable[Concatenate["Store", P], Coroutine[Any, Any, T]]:
    async def run(store: "Store", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await store.database.run(lambda db: method(store, db, *args, **kwargs))

    return run


def _in_thread(table: Table) -> ColumnElement[bool]:
    return and_(
        table.workspace == bindparam("in_workspace"),
        table.channel == bindparam("in_channel"),
        table.thread_ts == bindparam("in_thread"),
    )


def _by_rater(table: Table) -> ColumnElement[bool]:
    return and_(_in_thread(table), table.rater == bindparam("by_rater"))


def _where(thread: ThreadRef, rater: str | None = None, **more: str) -> dict[str, str | None]:
    names = ("in_workspace", "in_channel", "in_thread", "by_rater")
    return dict(zip(names, (*thread, rater), strict=True)) | more


def _key(thread: ThreadRef, rater: str) -> dict[str, str]:
    names = ("workspace", "channel", "thread_ts", "rater")
    return dict(zip(names, (*thread, rater), strict=True))


# Built once: a label is the hot path, and building a statement costs more than running it.
_ONE_LABEL = and_(_by_rater(LabelRow), LabelRow.reply_ts == bindparam("on_reply"))
_MARK = select(LabelRow.label, LabelRow.edited_ts).where(_ONE_LABEL)
_COUNTS = (
    select(LabelRow.label, func.count())
    .where(_by_rater(LabelRow), ~LabelRow.reply_deleted)
    .group_by(LabelRow.label)
)


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._insert = sqlite.insert if database.is_sqlite else postgresql.insert
        insert = self._insert(LabelRow)
        self._upsert_label = insert.on_conflict_do_update(
            index_elements=LabelRow.__table__.primary_key,
            set_={c.name: c for c in insert.excluded if not c.primary_key},
        )

    @_transaction
    def label(
        self, db: Connection, thread: ThreadRef, rater: str, reply_ts: str, mark: Mark
    ) -> Labelled:
        replaced = self._mark(db, thread, rater, reply_ts)
        self._write(db, thread, rater, reply_ts, mark)
        return Labelled(replaced, self._counts(db, thread, rater))

    @_transaction
    def undo(
        self,
        db: Connection,
        thread: ThreadRef,
        rater: str,
        reply_ts: str,
        given: Label,
        replaced: Mark | None,
    ) -> Counts | None:
        """Put back what `given` replaced. None if the label has changed again since."""
        current = self._mark(db, thread, rater, reply_ts)
        if not current or current.label != given:
            return None
        if replaced:
            self._write(db, thread, rater, reply_ts, replaced)
        else:
            db.execute(delete(LabelRow).where(_ONE_LABEL), _where(thread, rater, on_reply=reply_ts))
        return self._counts(db, thread, rater)

    @_transaction
    def ratings(self, db: Connection, thread: ThreadRef, rater: str) -> dict[str, Rating]:
        rows = db.execute(select(LabelRow).where(_by_rater(LabelRow)), _where(thread, rater))
        return {
            row.reply_ts: Rating(
                Mark(Label(row.label), row.edited_ts), row.labelled_at, row.reply_deleted
            )
            for row in rows
        }

    @_transaction
    def flag_replies(
        self, db: Connection, thread: ThreadRef, replies: Collection[str], *, deleted: bool
    ) -> None:
        flag = update(LabelRow).where(_in_thread(LabelRow), LabelRow.reply_ts.in_(replies))
        db.execute(flag.values(reply_deleted=deleted), _where(thread))

    @_transaction
    def others_labels(
        self, db: Connection, thread: ThreadRef, rater: str
    ) -> dict[str, dict[str, Label]]:
        query = select(LabelRow).where(_in_thread(LabelRow), LabelRow.rater != rater)
        labels: dict[str, dict[str, Label]] = defaultdict(dict)
        for row in db.execute(query, _where(thread)):
            labels[row.rater][row.reply_ts] = Label(row.label)
        return labels

    @_transaction
    def thread_of(self, db: Connection, message: ThreadRef, rater: str) -> ThreadRef:
        """The thread in which the rater labelled this message. Failing that, the message."""
        query = select(LabelRow.thread_ts).filter_by(
            workspace=message.workspace, channel=message.channel, reply_ts=message.ts, rater=rater
        )
        return message._replace(ts=db.scalar(query) or message.ts)

    @_transaction
    def recent_threads(
        self, db: Connection, workspace: str, rater: str, limit: int
    ) -> list[ThreadRef]:
        """The rater's threads, last labelled first."""
        query = (
            select(LabelRow.channel, LabelRow.thread_ts)
            .filter_by(workspace=workspace, rater=rater)
            .order_by(LabelRow.labelled_at.desc())
            .limit(1)
        )
        threads: list[ThreadRef] = []
        while len(threads) < limit and (row := db.execute(query).first()):
            threads.append(ThreadRef(workspace, *row))
            query = query.where((LabelRow.channel != row[0]) | (LabelRow.thread_ts != row[1]))
        return threads

    @_transaction
    def count_labels(
        self, db: Connection, workspace: str, rater: str, thread: ThreadRef | None
    ) -> int:
        query = select(func.count()).where(*_owned(LabelRow, workspace, rater, thread))
        return db.scalar(query) or 0

    @_transaction
    def sharing(self, db: Connection, thread: ThreadRef) -> set[str]:
        return set(db.scalars(select(ShareRow.rater).where(_in_thread(ShareRow)), _where(thread)))

    @_transaction
    def set_sharing(self, db: Connection, thread: ThreadRef, rater: str, share: bool) -> None:
        if share:
            row = self._insert(ShareRow).values(**_key(thread, rater), shared_at=_now())
            db.execute(row.on_conflict_do_nothing())
        else:
            db.execute(delete(ShareRow).where(_by_rater(ShareRow)), _where(thread, rater))

    @_transaction
    def claim_summary(
        self, db: Connection, thread: ThreadRef, rater: str, holder: str, lease: timedelta
    ) -> Claim | None:
        """Take or renew the sole right to post this summary. None while another holds it."""
        now = _now()
        free = SummaryRow.holder.is_(None) | (SummaryRow.touched_at < now - lease)
        claim = (
            self._insert(SummaryRow)
            .values(**_key(thread, rater), holder=holder, touched_at=now)
            .on_conflict_do_update(
                index_elements=SummaryRow.__table__.primary_key,
                set_={"holder": holder, "touched_at": now},
                where=free | (SummaryRow.holder == holder),
            )
        )
        row = db.execute(claim.returning(SummaryRow.message_ts)).first()
        return Claim(row.message_ts) if row else None

    @_transaction
    def release_summary(
        self, db: Connection, thread: ThreadRef, rater: str, holder: str, message_ts: str | None
    ) -> None:
        release = update(SummaryRow).where(_by_rater(SummaryRow), SummaryRow.holder == holder)
        db.execute(release.values(holder=None, message_ts=message_ts), _where(thread, rater))

    async def forget(
        self,
        *,
        workspace: str | None = None,
        rater: str | None = None,
        thread: ThreadRef | None = None,
    ) -> int:
        """Delete all that matches, and return how many labels that was."""
        if not (workspace or rater):
            raise ValueError("forget needs a workspace or a rater")
        return await self._delete({t: _owned(t, workspace, rater, thread) for t in _TABLES})

    async def expire(self, before: datetime) -> int:
        return await self._delete(
            {
                LabelRow: [LabelRow.labelled_at < before],
                SummaryRow: [SummaryRow.touched_at < before],
                ShareRow: [ShareRow.shared_at < before],
            }
        )

    @_transaction
    def ping(self, db: Connection) -> None:
        db.execute(select(LabelRow.workspace).limit(1))

    async def _delete(self, conditions: dict[Table, list[ColumnElement[bool]]]) -> int:
        def work(db: Connection) -> int:
            deleted = {t: db.execute(delete(t).where(*c)).rowcount for t, c in conditions.items()}
            return deleted[LabelRow]

        return await self.database.run(work, patient=True)

    def _mark(self, db: Connection, thread: ThreadRef, rater: str, reply_ts: str) -> Mark | None:
        row = db.execute(_MARK, _where(thread, rater, on_reply=reply_ts)).first()
        return Mark(Label(row.label), row.edited_ts) if row else None

    def _write(
        self, db: Connection, thread: ThreadRef, rater: str, reply_ts: str, mark: Mark
    ) -> None:
        row = {"reply_ts": reply_ts, "label": mark.label.value, "edited_ts": mark.edited_ts}
        state = {"labelled_at": _now(), "reply_deleted": False}
        db.execute(self._upsert_label, _key(thread, rater) | row | state)

    def _counts(self, db: Connection, thread: ThreadRef, rater: str) -> Counts:
        return Counts(**dict(db.execute(_COUNTS, _where(thread, rater)).all()))


def _owned(
    table: Table, workspace: str | None, rater: str | None, thread: ThreadRef | None
) -> list[ColumnElement[bool]]:
    wanted = [(table.workspace, workspace), (table.rater, rater)]
    if thread:
        wanted += [(table.channel, thread.channel), (table.thread_ts, thread.ts)]
    return [column == value for column, value in wanted if value]


def _now() -> datetime:
    return datetime.now(UTC)
