"""A stored label (`Rating`), a request to change it (`Click`), and what Undo needs (`Change`).

Reasons have their own `ReasonClick` and `ReasonChange`.
"""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from core.counting.labels import Label
from core.threads import Message

# Two presses are a double click if, to the nearest millisecond, they are under 400 ms apart.
DOUBLE_CLICK = 399_500  # microseconds


def microseconds(ts: str | float) -> int:
    return int(Decimal(ts) * 1_000_000)


class Rating(NamedTuple):
    """One rater's label on one reply, as stored. Times of clicks are in microseconds."""

    label: Label
    edited_ts: str | None  # the reply's last edit when it was labelled
    labelled_at: datetime
    version: int = 0  # the time of the click, which orders clicks. 0 for a label from release 0.1
    reply_deleted: bool = False
    reason_id: str | None = None
    reason_version: int = 0  # the time of the last click on a reason
    repeated_at: int = 0  # the time of the second half of a double click
    sampled_up_to: str | None = None  # if given in a sample: the thread's newest reply then

    def is_older_than(self, reply: Message) -> bool:
        return Decimal(reply.edited_ts or 0) > Decimal(self.edited_ts or 0)

    def says_the_same_as(self, other: "Rating") -> bool:
        return (self.label, self.edited_ts) == (other.label, other.edited_ts)

    def with_reason_of(self, other: "Rating") -> "Rating":
        return self._replace(reason_id=other.reason_id, reason_version=other.reason_version)


class Click(NamedTuple):
    """A request for a label. `at` is by Slack's clock, in microseconds, where Slack gave one."""

    reply_ts: str
    label: Label
    edited_ts: str | None = None
    at: int | None = None

    def over(self, old: Rating | None, now: datetime) -> Rating:
        """Return the rating to store after this click. The latest click wins, in any order.

        A double click keeps its first version, so that one Undo takes back both halves.
        """
        latest = max(old.version, old.repeated_at) if old else -1
        at = max(microseconds(now.timestamp()), latest + 1) if self.at is None else self.at
        new = Rating(self.label, self.edited_ts, now, at)
        if not old:
            return new
        if at < latest:
            return old
        if not new.says_the_same_as(old):
            return new
        if self.at is not None and at < old.version + DOUBLE_CLICK:
            return old._replace(repeated_at=at)
        return new.with_reason_of(old)


class Change(NamedTuple):
    """What a click on a label did, which is all that Undo needs."""

    reply_ts: str
    label: Label
    version: int
    replaced: Rating | None = None

    def undone(self, given: Rating) -> Rating | None:
        """Return the rating to put back in place of `given`, with the reason that it had."""
        if not self.replaced:
            return None
        earlier = self.replaced._replace(reply_deleted=given.reply_deleted)
        return earlier.with_reason_of(given) if earlier.says_the_same_as(given) else earlier


class ReasonClick(NamedTuple):
    """A request to set a reason, by `reason_id` or by `name`. With neither, it clears the reason.

    `label` is the one that the rater saw, since a reason explains one label only.
    """

    reply_ts: str
    label: Label
    reason_id: str | None = None
    name: str | None = None
    at: int | None = None


class ReasonChange(NamedTuple):
    """What a click on a reason did. `is_new_name` says that it also added the name to the list."""

    reply_ts: str
    label_version: int
    reason_id: str | None
    replaced_id: str | None
    is_new_name: bool = False


class Rename(NamedTuple):
    """A reason's old and new name, for Undo."""

    reason_id: str
    before: str
    after: str
