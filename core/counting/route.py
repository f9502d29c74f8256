"""Which reply a rater is shown next."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from core.counting.progress import Progress
from core.threads import Message


@dataclass(frozen=True)
class Route:
    """The order in which a rater labels a thread: as it was written, or the sample's."""

    progress: Progress
    shuffled: bool

    @cached_property
    def replies(self) -> list[Message]:
        replies = self.progress.replies
        return [replies[at] for at in self.progress.sample_order] if self.shuffled else [*replies]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {reply.ts: position for position, reply in enumerate(self.replies)}

    def find(self, reply_ts: str | None) -> Message | None:
        position = self.positions.get(reply_ts or "")
        return None if position is None else self.replies[position]

    def next_waiting(self, after: str | None = None) -> Message | None:
        """Return the next reply to label, going round to any that were passed over.

        A sample always takes the first gap in its order, since it ends there.
        """
        waiting = self.progress.waiting
        if self.shuffled:
            return min(waiting, key=lambda reply: self.positions[reply.ts], default=None)
        later = (reply for reply in waiting if Decimal(reply.ts) > Decimal(after or 0))
        return next(later, waiting[0] if waiting else None)
