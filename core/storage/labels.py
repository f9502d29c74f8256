"""Labels. Every change is one write, made only if the version that was read is still there."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Connection, Insert, bindparam, func, select

from core.counting.labels import Counts, Label
from core.counting.progress import Progress
from core.counting.ratings import Change, Click, Rating
from core.storage import rows
from core.storage.rows import Rows, key, transaction
from core.storage.tables import LABELS, SAMPLES
from core.threads import ThreadRef

# A label is the hot path, and building a statement costs more than running it.
_THEIRS: dict[str, Any] = {n: bindparam(f"is_{n}") for n in ("workspace", "channel", "rater")}
_ONE: dict[str, Any] = _THEIRS | {"reply_ts": bindparam("is_reply_ts")}
_RATING = LABELS.select().filter_by(**_ONE)
_UPDATE = LABELS.update().filter_by(**_ONE, version=bindparam("is_version"))
_DELETE = LABELS.delete().filter_by(**_ONE, version=bindparam("is_version"))
_COUNTS = (
    select(LABELS.c.label, func.count())
    .filter_by(**_THEIRS, thread_ts=bindparam("is_thread_ts"), reply_deleted=False)
    .group_by(LABELS.c.label)
)

RatersClick: TypeAlias = tuple[ThreadRef, str, Click]


class Labelled(NamedTuple):
    """`change` is None where the click came too late, or twice. `label` is the one that stands."""

    label: Label
    change: Change | None
    counts: Counts


class Holding(NamedTuple):
    """How many labels someone has, and the latest version among them."""

    labels: int
    version: int


class Labels(Rows):
    @transaction
    def label(self, db: Connection, thread: ThreadRef, rater: str, click: Click) -> Labelled:
        return self._label(db, thread, rater, click)

    @transaction
    def label_all(self, db: Connection, clicks: Sequence[RatersClick]) -> list[Labelled]:
        return [self._label(db, *each) for each in clicks]

    @transaction
    def undo(self, db: Connection, thread: ThreadRef, rater: str, change: Change) -> Counts | None:
        """Put back what the change replaced. None if its label has been changed or forgotten."""
        given = _rating(db, thread, rater, change.reply_ts)
        if not given or (given.label, given.version) != (change.label, change.version):
            return None
        earlier = change.replaced and change.replaced._replace(reply_deleted=given.reply_deleted)
        if not self._swap(db, thread, rater, change.reply_ts, given, earlier):
            return None
        return _counts(db, thread, rater)

    @transaction
    def progress(self, db: Connection, thread: ThreadRef, rater: str) -> Progress:
        """All that the database knows of it: the thread itself is left unread."""
        theirs = key(thread, rater=rater)
        labels = db.execute(LABELS.select().filter_by(**theirs))
        ratings = {row.reply_ts: _read(row) for row in labels}
        sample = db.execute(SAMPLES.select().filter_by(**theirs)).first()
        return Progress(thread, rater, ratings, None, is_sample=sample is not None)

    @transaction
    def flag_replies(
        self, db: Connection, thread: ThreadRef, replies: Collection[str], *, deleted: bool
    ) -> None:
        flag = LABELS.update().filter_by(**key(thread)).where(LABELS.c.reply_ts.in_(replies))
        db.execute(flag.values(reply_deleted=deleted))

    @transaction
    def others_labels(
        self, db: Connection, thread: ThreadRef, rater: str
    ) -> dict[str, dict[str, Label]]:
        labels: dict[str, dict[str, Label]] = defaultdict(dict)
        query = LABELS.select().filter_by(**key(thread)).where(LABELS.c.rater != rater)
        for row in db.execute(query):
            labels[row.rater][row.reply_ts] = Label(row.label)
        return labels

    @transaction
    def thread_of(self, db: Connection, message: ThreadRef, rater: str) -> ThreadRef:
        """The thread in which the rater labelled this message. Failing that, the message."""
        query = select(LABELS.c.thread_ts).filter_by(**_label_key(message, rater, message.ts))
        return message._replace(ts=db.scalar(query) or message.ts)

    @transaction
    def recent_threads(
        self, db: Connection, workspace: str, rater: str, limit: int, since: datetime | None = None
    ) -> list[ThreadRef]:
        """The rater's threads, last labelled first. Only the newest labels are read."""
        query = select(LABELS.c.channel, LABELS.c.thread_ts)
        query = query.filter_by(workspace=workspace, rater=rater)
        query = query.order_by(LABELS.c.labelled_at.desc()).limit(1)
        if since:
            query = query.where(LABELS.c.labelled_at >= since)
        threads: list[ThreadRef] = []
        while len(threads) < limit and (row := db.execute(query).first()):
            threads.append(ThreadRef(workspace, *row))
            query = query.where((LABELS.c.channel != row[0]) | (LABELS.c.thread_ts != row[1]))
        return threads

    @transaction
    def holding(
        self, db: Connection, workspace: str, rater: str | None, thread: ThreadRef | None = None
    ) -> Holding:
        query = select(func.count(), func.max(LABELS.c.version)).select_from(LABELS)
        query = query.filter_by(**key(thread, workspace=workspace, rater=rater))
        labels, version = db.execute(query).one()
        return Holding(labels, version or 0)

    def _label(self, db: Connection, thread: ThreadRef, rater: str, click: Click) -> Labelled:
        while True:
            old = _rating(db, thread, rater, click.reply_ts)
            new = click.over(old, rows.now())
            if old and new is old:
                return Labelled(old.label, None, _counts(db, thread, rater))
            if self._swap(db, thread, rater, click.reply_ts, old, new):
                change = Change(click.reply_ts, new.label, new.version, old)
                return Labelled(new.label, change, _counts(db, thread, rater))

    def _swap(
        self,
        db: Connection,
        thread: ThreadRef,
        rater: str,
        reply_ts: str,
        old: Rating | None,
        new: Rating | None,
    ) -> bool:
        """Whether `old` was still there to be replaced."""
        label = _label_key(thread, rater, reply_ts)
        values = new._asdict() | {"thread_ts": thread.ts} if new else {}
        if not old:
            return db.execute(self._add, label | values).first() is not None
        expected = _bound(label | {"version": old.version})
        return db.execute(_UPDATE if new else _DELETE, expected | values).rowcount == 1

    @cached_property
    def _add(self) -> Insert:
        return self._insert(LABELS).on_conflict_do_nothing().returning(LABELS.c.version)


def _bound(columns: Mapping[str, object]) -> dict[str, object]:
    return {f"is_{name}": value for name, value in columns.items()}


def _label_key(thread: ThreadRef, rater: str, reply_ts: str) -> dict[str, str]:
    return key(workspace=thread.workspace, channel=thread.channel, reply_ts=reply_ts, rater=rater)


def _rating(db: Connection, thread: ThreadRef, rater: str, reply_ts: str) -> Rating | None:
    row = db.execute(_RATING, _bound(_label_key(thread, rater, reply_ts))).first()
    return _read(row) if row else None


def _read(row: Any) -> Rating:
    return Rating(Label(row.label), row.edited_ts, row.labelled_at, row.version, row.reply_deleted)


def _counts(db: Connection, thread: ThreadRef, rater: str) -> Counts:
    return Counts(**dict(db.execute(_COUNTS, _bound(key(thread, rater=rater))).all()))
