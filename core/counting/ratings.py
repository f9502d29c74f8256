"""A label's life: a click asks for it, a rating records it, and a change can take it back."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from core.counting.labels import Label
from core.threads import Message

# Two presses of one button are a double click if, to the nearest millisecond, under 400 apart.
DOUBLE_CLICK = 399_500


def microseconds(ts: str | float) -> int:
    return int(Decimal(ts) * 1_000_000)


class Rating(NamedTuple):
    """One rater's label on one reply, as stored.

    `edited_ts` is the reply's last edit at the time. `version` is the time of the click, in
    microseconds, so it orders clicks and is never used twice. Ratings from 0.1 have version 0.
    """

    label: Label
    edited_ts: str | None
    labelled_at: datetime
    version: int = 0
    reply_deleted: bool = False

    def is_older_than(self, reply: Message) -> bool:
        return Decimal(reply.edited_ts or 0) > Decimal(self.edited_ts or 0)


class Click(NamedTuple):
    """A label that is asked for. `at` is by Slack's clock, in microseconds, where Slack said."""

    reply_ts: str
    label: Label
    edited_ts: str | None = None
    at: int | None = None

    def over(self, old: Rating | None, now: datetime) -> Rating:
        """The rating that stands afterwards: `old` itself, if it is later or the same click."""
        if self.at is None:
            version = max(microseconds(now.timestamp()), old.version + 1 if old else 0)
            return Rating(self.label, self.edited_ts, now, version)
        if old:
            is_repeat = (old.label, old.edited_ts) == (self.label, self.edited_ts)
            if self.at < old.version + (DOUBLE_CLICK if is_repeat else 0):
                return old
        return Rating(self.label, self.edited_ts, now, self.at)


class Change(NamedTuple):
    """What a click did, which is all that Undo needs."""

    reply_ts: str
    label: Label
    version: int
    replaced: Rating | None = None
