"""A rater's progress on a thread, as it stood at one moment."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from core.counting.progress import Progress
from core.counting.sample import Sample, random_order
from core.counting.tally import Tally
from core.threads import Message, time_of


@dataclass(frozen=True)
class Report:
    """A rater's progress at one moment. `problem` says why the thread could not be read."""

    progress: Progress
    url: str
    as_of: datetime
    problem: str | None = None
    is_rate_limited: bool = False

    @cached_property
    def tally(self) -> Tally:
        return tally_of(self.progress)


def sample_order(progress: Progress) -> list[Message]:
    """The workspace is no part of the seed: rows may move to an organisation's key."""
    replies = {reply.ts: reply for reply in progress.replies}
    seed = (progress.ref.channel, progress.ref.ts, progress.rater)
    return [replies[ts] for ts in random_order(replies, *seed)]


def tally_of(progress: Progress) -> Tally:
    """Without the rater's choice of a sample there is none, and without the thread, no order."""
    if not (progress.is_sample and progress.thread):
        return Tally(progress.counts, progress.total)
    order, stopped = sample_order(progress), _stopped_at(progress)
    labels = [progress.label_of(reply.ts) for reply in order]
    late = {place for place, reply in enumerate(order) if stopped and reply.sent_at > stopped}
    return Tally(progress.counts, progress.total, Sample.of(labels, late))


def _stopped_at(progress: Progress) -> datetime | None:
    """When the last label was given, which is after its reply even if Slack's clock is ahead."""
    moments = (max(rating.labelled_at, time_of(ts)) for ts, rating in progress.ratings.items())
    return max(moments, default=None)
