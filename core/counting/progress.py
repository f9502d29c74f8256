"""A thread's replies, set against one rater's labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from core.counting.labels import Counts, Label
from core.counting.ratings import Rating
from core.threads import Message, Thread, ThreadRef


@dataclass(frozen=True)
class Progress:
    """One rater's work on one thread.

    `thread` is None where it was not read. `is_sample` says that the rater chose a random order.
    """

    ref: ThreadRef
    rater: str
    stored: Mapping[str, Rating]
    thread: Thread | None
    is_sample: bool = False

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        """The ratings of replies that still exist, by the reply's timestamp."""
        if self.thread is None:
            return {ts: rating for ts, rating in self.stored.items() if not rating.reply_deleted}
        return {ts: rating for ts, rating in self.stored.items() if ts in self.thread.positions}

    @property
    def replies(self) -> tuple[Message, ...]:
        return self.thread.replies if self.thread else ()

    @property
    def total(self) -> int | None:
        return len(self.thread.replies) if self.thread else None

    @cached_property
    def counts(self) -> Counts:
        return Counts.of(rating.label for rating in self.ratings.values())

    @cached_property
    def waiting(self) -> list[Message]:
        """Replies with no label, or edited since they were given one."""
        return [
            reply
            for reply in self.replies
            if (rating := self.ratings.get(reply.ts)) is None or rating.is_older_than(reply)
        ]

    @property
    def edited(self) -> int:
        return sum(reply.ts in self.ratings for reply in self.waiting)

    @property
    def days(self) -> set[date]:
        return {rating.labelled_at.date() for rating in self.ratings.values()}

    def label_of(self, reply_ts: str) -> Label | None:
        rating = self.ratings.get(reply_ts)
        return rating.label if rating else None
