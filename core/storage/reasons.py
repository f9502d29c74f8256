"""Reasons: which one each label has, and what the rater calls them.

Each change locks the rater's labels on the thread first. So two replicas cannot together pass the
limit on names, and a name cannot be stored for labels that are being deleted.
"""

import secrets
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, select

from core.counting.ratings import (
    DOUBLE_CLICK,
    ReasonChange,
    ReasonClick,
    Rename,
    microseconds,
)
from core.counting.reasons import MOST_REASONS, ReasonNames
from core.errors import InputError
from core.storage import rows
from core.storage.labels import label_key, read_rating
from core.storage.rows import StorePart, key, transaction
from core.storage.tables import LABELS, REASON_IS_UNUSED, REASONS
from core.threads import ThreadRef

_TOO_MANY = f"A thread holds {MOST_REASONS} reasons. Merge two of them to make room."
_NAMES_TO_OFFER_FROM = 200


class ReasonStore(StorePart):
    @transaction
    def give_reason(
        self, db: Connection, thread: ThreadRef, rater: str, click: ReasonClick
    ) -> ReasonChange | None:
        """Set or clear a label's reason. Return None if the click was late or a double click."""
        names = _lock(db, thread, rater)
        old = read_rating(db, thread, rater, click.reply_ts)
        if not old or old.label != click.label:
            raise InputError("That reply's label has changed since, so no reason was saved.")
        at = click.at or max(microseconds(rows.now().timestamp()), old.reason_version + 1)
        if at <= old.reason_version:
            return None
        reason_id = names.id_of(click.name) if click.name else click.reason_id
        if click.name and not reason_id:
            reason_id = _add_name(db, thread, rater, names, click.name)
        elif reason_id and reason_id not in names.by_id:
            raise InputError("That reason is no longer on your list, so it was not saved.")
        _set_reason(db, thread, rater, click.reply_ts, reason_id, at)
        if reason_id == old.reason_id and click.at and at < old.reason_version + DOUBLE_CLICK:
            return None
        is_new_name = bool(reason_id and reason_id not in names.by_id)
        return ReasonChange(click.reply_ts, old.version, reason_id, old.reason_id, is_new_name)

    @transaction
    def undo_reason(
        self, db: Connection, thread: ThreadRef, rater: str, change: ReasonChange
    ) -> bool:
        """Put back the reason that was replaced, unless the label or reason has since changed."""
        _lock(db, thread, rater)
        now = read_rating(db, thread, rater, change.reply_ts)
        if not now or (now.version, now.reason_id) != (change.label_version, change.reason_id):
            return False
        _set_reason(db, thread, rater, change.reply_ts, change.replaced_id, now.reason_version + 1)
        if change.is_new_name:
            name = REASONS.delete().filter_by(**key(thread, rater=rater, id=change.reason_id))
            db.execute(name.where(REASON_IS_UNUSED))
        return True

    @transaction
    def rename_reasons(
        self, db: Connection, thread: ThreadRef, rater: str, typed: Mapping[str, str]
    ) -> tuple[Rename, ...]:
        """Give reasons new names, by id. Two that end up with one name are merged."""
        names = _lock(db, thread, rater)
        renames = tuple(
            Rename(each, names.by_id[each], name)
            for reason_id, name in typed.items()
            for each in names.ids_merged_with(reason_id)
        )
        _set_names(db, thread, rater, names, {each.reason_id: each.after for each in renames})
        return renames

    @transaction
    def undo_renames(
        self, db: Connection, thread: ThreadRef, rater: str, renames: Sequence[Rename]
    ) -> bool:
        """Put back the earlier names, unless any of them has since been renamed again."""
        names = _lock(db, thread, rater)
        if any(names.by_id.get(each.reason_id) != each.after for each in renames):
            return False
        _set_names(db, thread, rater, names, {each.reason_id: each.before for each in renames})
        return True

    @transaction
    def recent_reason_names(self, db: Connection, workspace: str, rater: str) -> list[str]:
        """Return the rater's names from any thread, each once, newest first."""
        query = select(REASONS.c.id, REASONS.c.name).filter_by(workspace=workspace, rater=rater)
        query = query.order_by(REASONS.c.named_at.desc()).limit(_NAMES_TO_OFFER_FROM)
        return list(ReasonNames(dict(db.execute(query).all())).distinct.values())


def read_names(db: Connection, thread: ThreadRef, rater: str) -> ReasonNames:
    query = select(REASONS.c.id, REASONS.c.name).filter_by(**key(thread, rater=rater))
    return ReasonNames(dict(db.execute(query.order_by(REASONS.c.named_at, REASONS.c.id)).all()))


def _lock(db: Connection, thread: ThreadRef, rater: str) -> ReasonNames:
    """Lock the rater's labels on the thread, and return their names as they then are.

    A write that changes nothing is the one way to take a lock in both databases.
    """
    labels = LABELS.update().filter_by(**key(thread, rater=rater))
    db.execute(labels.values(reason_version=LABELS.c.reason_version))
    return read_names(db, thread, rater)


def _add_name(db: Connection, thread: ThreadRef, rater: str, names: ReasonNames, name: str) -> str:
    if len(names.distinct) >= MOST_REASONS:
        raise InputError(_TOO_MANY)
    row = key(thread, rater=rater, id=secrets.token_urlsafe(4), name=name)
    db.execute(REASONS.insert().values(**row, named_at=rows.now()))
    return row["id"]


def _set_names(
    db: Connection, thread: ThreadRef, rater: str, names: ReasonNames, new: dict[str, str]
) -> None:
    if len(ReasonNames(names.by_id | new).distinct) > max(len(names.distinct), MOST_REASONS):
        raise InputError(_TOO_MANY)  # undoing a merge, after the room that it made was used
    for reason_id, name in new.items():
        reason = REASONS.update().filter_by(**key(thread, rater=rater, id=reason_id))
        db.execute(reason.values(name=name))


def _set_reason(
    db: Connection, thread: ThreadRef, rater: str, reply_ts: str, reason_id: str | None, at: int
) -> None:
    label = LABELS.update().filter_by(**label_key(thread, rater, reply_ts))
    db.execute(label.values(reason_id=reason_id, reason_version=at))
