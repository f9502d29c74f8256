"""What the two dialogs that go through replies share: the one for labels and the one for reasons.

Every control that is pressed often stands above everything that changes in height, and none is
ever left out, so nothing moves under the pointer or drops the keyboard's focus.
"""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from bot.slack.ids import Action, BlockId
from bot.views import blocks as b
from bot.views.state import CarriedState
from core.threads import Message

S = TypeVar("S", bound=CarriedState)


class NextScreen(NamedTuple, Generic[S]):
    """What to draw after a press. With no reply left to show, that is the ratio card."""

    state: S  # the dialog's metadata
    at: str | None = None  # the reply to show
    after: str | None = None  # or else, show the first reply after this one that needs work
    stop: bool = False  # show the ratio card, though there is work left
    note: str = ""


class Navigation(NamedTuple):
    """The ids of a dialog's top row of buttons."""

    back: Action
    next: Action
    undo: Action
    stop: Action

    def row(
        self,
        replies: Sequence[Message],
        current: Message | None,
        target: CarriedState,
        undo: CarriedState,
        *,
        is_stopped: bool = False,
    ) -> b.Block:
        """Draw the row. Each button that moves carries `target`, with the reply that it goes to.

        `current` is the reply on show, or the one at which the rater stopped. None is the end.
        """
        position = replies.index(current) if current else len(replies)

        def to(position: int) -> str:
            reply = replies[position].ts if position < len(replies) else None
            return target.model_copy(update={"reply": reply}).pack()

        return b.actions(
            b.button("Back", self.back, to(max(position - 1, 0))),
            b.button("Next", self.next, to(position if is_stopped else position + 1)),
            b.button("Undo", self.undo, undo.pack()),
            b.button("Recount" if is_stopped else "Stop here", self.stop, to(position)),
            block_id=BlockId.WAYS_BACK,
        )


def note_blocks(note: str) -> list[b.Block]:
    """Draw a note under the id of a notice, so that the next notice replaces it."""
    return [b.section(note, block_id=f"{BlockId.NOTICE}:note")] if note else []
