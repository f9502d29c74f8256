"""One rater's work on one thread: their labels and reasons, set against its replies."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from core.counting.labels import Counts, Label
from core.counting.ratings import Rating, microseconds
from core.counting.reasons import ReasonNames, count_reasons
from core.counting.sample import longest_run, random_order
from core.counting.tally import Tally
from core.threads import Message, Thread, ThreadRef

_DIALOG_LAG = microseconds(120)  # how old the dialog's copy of a thread can be


class SampleStart(NamedTuple):
    """When the rater gave their first label in a sample, and the newest reply at that time."""

    chosen_at: datetime
    newest_reply_ts: str | None


@dataclass(frozen=True)
class Progress:
    """What a rater has stored for a thread, and the thread itself where it could be read."""

    ref: ThreadRef
    rater: str
    stored: Mapping[str, Rating]  # by the reply's timestamp, deleted replies included
    names: ReasonNames
    sample_start: SampleStart | None
    as_of: datetime
    thread: Thread | None = None
    url: str = ""
    problem: str | None = None  # why the thread could not be read
    is_rate_limited: bool = False  # whether that was Slack's rate limit

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        """The ratings of replies that still exist, by the reply's timestamp."""
        if self.thread is None:
            return {ts: rating for ts, rating in self.stored.items() if not rating.reply_deleted}
        return {ts: rating for ts, rating in self.stored.items() if ts in self.thread.positions}

    @property
    def replies(self) -> tuple[Message, ...]:
        return self.thread.replies if self.thread else ()

    @cached_property
    def counts(self) -> Counts:
        return Counts.of(rating.label for rating in self.ratings.values())

    @cached_property
    def tally(self) -> Tally:
        given = ((each.label, self.reason_of(ts) or "", 1) for ts, each in self.ratings.items())
        total, sample = len(self.replies) if self.thread else None, None
        if self.thread and self.sample_start:
            labels = [self.label_of(reply.ts) for reply in self.replies]
            sample = longest_run(labels, self.sample_order, self._totals(self.sample_start))
        return Tally(self.counts, total, sample, count_reasons(given))

    @cached_property
    def sample_order(self) -> list[int]:
        """The replies' positions, shuffled. The seed omits the workspace, which `move` changes."""
        positions = self.thread.positions if self.thread else {}
        order = random_order(positions, self.ref.channel, self.ref.ts, self.rater)
        return [positions[ts] for ts in order]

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

    def reason_of(self, reply_ts: str) -> str | None:
        rating = self.ratings.get(reply_ts)
        return self.names.name_of(rating.reason_id) if rating else None

    def labelled(self, label: Label) -> list[Message]:
        return [reply for reply in self.replies if self.label_of(reply.ts) == label]

    def unexplained(self, label: Label, after: str | None = None) -> list[Message]:
        """Return the replies that have this label and no reason, or those after a given reply."""
        later = (each for each in self.labelled(label) if Decimal(each.ts) > Decimal(after or 0))
        return [reply for reply in later if not self.reason_of(reply.ts)]

    def _totals(self, start: SampleStart) -> set[int]:
        """Return the sizes that the thread had while the rater was sampling it.

        A label from the sampling dialog records the newest reply. For one from a shortcut or from
        release 0.2.0, the size is worked out from the time at which it was given.
        """
        sent = [microseconds(reply.ts) for reply in self.replies]
        newest = {rating.sampled_up_to for rating in self.stored.values()}
        recorded = {bisect_right(sent, microseconds(ts)) for ts in newest if ts}
        # A label comes after its reply, even where Slack's clock is ahead of the bot's.
        times = [
            max(microseconds(rating.labelled_at.timestamp()), microseconds(ts))
            for ts, rating in self.ratings.items()
            if not rating.sampled_up_to
        ]
        chosen_at = min(microseconds(start.chosen_at.timestamp()), max(times, default=0))
        began = microseconds(start.newest_reply_ts) if start.newest_reply_ts else chosen_at
        spans = {
            (bisect_right(sent, max(at - _DIALOG_LAG, began)), bisect_right(sent, max(at, began)))
            for at in times
        }
        return recorded | {total for fewest, most in spans for total in range(fewest, most + 1)}
