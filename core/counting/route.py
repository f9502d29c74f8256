"""The order in which a rater goes through a thread: as it was written, or the sample's."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from core.counting.progress import Progress
from core.counting.reports import sample_order
from core.threads import Message


@dataclass(frozen=True)
class Route:
    progress: Progress
    shuffled: bool

    @cached_property
    def replies(self) -> list[Message]:
        return sample_order(self.progress) if self.shuffled else list(self.progress.replies)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {reply.ts: position for position, reply in enumerate(self.replies)}

    def find(self, reply_ts: str | None) -> Message | None:
        position = self.positions.get(reply_ts or "")
        return None if position is None else self.replies[position]

    def next_waiting(self, after: str | None = None) -> Message | None:
        """The next reply to label, going round to any that were passed over.

        A sample goes back for those at once, since it ends at its first gap.
        """
        waiting = self.progress.waiting
        if self.shuffled:
            return min(waiting, key=lambda reply: self.positions[reply.ts], default=None)
        later = (reply for reply in waiting if Decimal(reply.ts) > Decimal(after or 0))
        return next(later, waiting[0] if waiting else None)
