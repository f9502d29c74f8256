"""Storing labels. Each change is a compare-and-swap on its row, retried if the row has changed."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection, Insert, bindparam, func, select

from core.counting.labels import Counts, Label
from core.counting.ratings import Change, Click, Rating
from core.storage import rows
from core.storage.rows import StorePart, key, transaction
from core.storage.tables import LABELS, REASONS, SAMPLES
from core.threads import ThreadRef

# Built once: a label is the hot path, and building a statement costs more than running it.
_THEIRS: dict[str, Any] = {n: bindparam(f"is_{n}") for n in ("workspace", "channel", "rater")}
_ONE: dict[str, Any] = _THEIRS | {"reply_ts": bindparam("is_reply_ts")}
_GUARDS = ("version", "repeated_at", "reason_version")
_UNCHANGED: dict[str, Any] = _ONE | {name: bindparam(f"is_{name}") for name in _GUARDS}
_RATING = LABELS.select().filter_by(**_ONE)
_UPDATE = LABELS.update().filter_by(**_UNCHANGED)
_DELETE = LABELS.delete().filter_by(**_UNCHANGED)
_COUNTS = (
    select(LABELS.c.label, func.count())
    .filter_by(**_THEIRS, thread_ts=bindparam("is_thread_ts"), reply_deleted=False)
    .group_by(LABELS.c.label)
)


class ClickResult(NamedTuple):
    """The reply's label and the thread's counts. `change` is None for a late or repeated click."""

    label: Label
    change: Change | None
    counts: Counts


class Holding(NamedTuple):
    """How many labels someone has, and the latest version among them."""

    labels: int
    version: int


class LabelStore(StorePart):
    @transaction
    def label(
        self,
        db: Connection,
        thread: ThreadRef,
        rater: str,
        click: Click,
        sampling_up_to: str | None = None,
    ) -> ClickResult:
        """Store a label. One given in a sample passes the newest reply as `sampling_up_to`."""
        while True:
            old = read_rating(db, thread, rater, click.reply_ts)
            new = click.over(old, rows.now())
            if new == old:
                break
            new = new._replace(sampled_up_to=sampling_up_to)
            if self._swap(db, thread, rater, click.reply_ts, old, new):
                break
        if sampling_up_to:
            began = {"chosen_at": rows.now(), "newest_reply_ts": sampling_up_to}
            sample = self._insert(SAMPLES).values(**key(thread, rater=rater), **began)
            db.execute(sample.on_conflict_do_nothing())
        is_changed = not old or (old.label, old.version) != (new.label, new.version)
        change = Change(click.reply_ts, new.label, new.version, old) if is_changed else None
        return ClickResult(new.label, change, _counts(db, thread, rater))

    @transaction
    def undo(self, db: Connection, thread: ThreadRef, rater: str, change: Change) -> Counts | None:
        """Put back what the change replaced. Return None if its label has since changed or gone."""
        while True:
            given = read_rating(db, thread, rater, change.reply_ts)
            if not given or (given.label, given.version) != (change.label, change.version):
                return None
            if self._swap(db, thread, rater, change.reply_ts, given, change.undone(given)):
                break
        theirs = key(thread, rater=rater)
        any_left = LABELS.select().filter_by(**theirs).exists()
        db.execute(REASONS.delete().filter_by(**theirs).where(~any_left))
        return _counts(db, thread, rater)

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
        """Return the thread in which the rater labelled this message, or else the message."""
        query = select(LABELS.c.thread_ts).filter_by(**label_key(message, rater, message.ts))
        return message._replace(ts=db.scalar(query) or message.ts)

    @transaction
    def recent_threads(
        self, db: Connection, workspace: str, rater: str, limit: int
    ) -> list[ThreadRef]:
        """Return a few of the rater's threads, last labelled first, reading only recent labels."""
        query = select(LABELS.c.channel, LABELS.c.thread_ts)
        query = query.filter_by(workspace=workspace, rater=rater)
        query = query.order_by(LABELS.c.labelled_at.desc()).limit(1)
        threads: list[ThreadRef] = []
        while len(threads) < limit and (row := db.execute(query).first()):
            threads.append(ThreadRef(workspace, *row))
            query = query.where((LABELS.c.channel != row[0]) | (LABELS.c.thread_ts != row[1]))
        return threads

    @transaction
    def labelled_threads(
        self, db: Connection, workspace: str, rater: str
    ) -> dict[ThreadRef, datetime]:
        """Return all of the rater's threads with the time of their last label, latest first."""
        thread, last = (LABELS.c.channel, LABELS.c.thread_ts), func.max(LABELS.c.labelled_at)
        query = select(*thread, last).filter_by(workspace=workspace, rater=rater)
        found = db.execute(query.group_by(*thread).order_by(last.desc()))
        return {ThreadRef(workspace, channel, ts): at for channel, ts, at in found}

    @transaction
    def holding(
        self, db: Connection, workspace: str, rater: str | None, thread: ThreadRef | None = None
    ) -> Holding:
        query = select(func.count(), func.max(LABELS.c.version)).select_from(LABELS)
        query = query.filter_by(**key(thread, workspace=workspace, rater=rater))
        labels, version = db.execute(query).one()
        return Holding(labels, version or 0)

    def _swap(
        self,
        db: Connection,
        thread: ThreadRef,
        rater: str,
        reply_ts: str,
        old: Rating | None,
        new: Rating | None,
    ) -> bool:
        """Replace `old` with `new`. Return False, and change nothing, if the row is not `old`."""
        label = label_key(thread, rater, reply_ts)
        values = new._asdict() | {"thread_ts": thread.ts} if new else {}
        if not old:
            return db.execute(self._add, label | values).first() is not None
        expected = _bound(label | {name: getattr(old, name) for name in _GUARDS})
        return db.execute(_UPDATE if new else _DELETE, expected | values).rowcount == 1

    @cached_property
    def _add(self) -> Insert:
        return self._insert(LABELS).on_conflict_do_nothing().returning(LABELS.c.version)


def label_key(thread: ThreadRef, rater: str, reply_ts: str) -> dict[str, str]:
    return key(workspace=thread.workspace, channel=thread.channel, reply_ts=reply_ts, rater=rater)


def read_rating(db: Connection, thread: ThreadRef, rater: str, reply_ts: str) -> Rating | None:
    row = db.execute(_RATING, _bound(label_key(thread, rater, reply_ts))).first()
    return _rating_in(row) if row else None


def read_ratings(db: Connection, thread: ThreadRef, rater: str) -> dict[str, Rating]:
    labels = db.execute(LABELS.select().filter_by(**key(thread, rater=rater)))
    return {row.reply_ts: _rating_in(row) for row in labels}


def _rating_in(row: Any) -> Rating:
    return Rating(Label(row.label), *(getattr(row, name) for name in Rating._fields[1:]))


def _bound(columns: Mapping[str, object]) -> dict[str, object]:
    return {f"is_{name}": value for name, value in columns.items()}


def _counts(db: Connection, thread: ThreadRef, rater: str) -> Counts:
    return Counts(**dict(db.execute(_COUNTS, _bound(key(thread, rater=rater))).all()))
