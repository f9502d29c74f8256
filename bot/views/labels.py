"""What a label shortcut answers."""

from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.state import place
from bot.views.state.labels import UndoState
from bot.views.state.ratio import RatioState
from core.counting.labels import Counts
from core.counting.ratings import Change
from core.threads import ThreadRef

NOT_A_REPLY = {
    "parent": "That is the thread's first message, so it takes no label. Label the replies to it.",
    "alone": "That message is not in a thread. Labels are for the replies in a thread.",
    "bot": "That reply is from a bot. Only people's replies are counted, so it takes no label.",
}


def labelled(thread: ThreadRef, change: Change, counts: Counts) -> b.Card:
    before = change.replaced.label if change.replaced else change.label
    was = f" (it was {before})" if before != change.label else ""
    undo = b.button(
        "Undo", Action.UNDO_LABEL, UndoState(thread=place(thread), change=change).pack()
    )
    return _confirmation(f"Labelled *{change.label}*{was}.", thread, counts, undo)


def undone(thread: ThreadRef, change: Change, counts: Counts) -> b.Card:
    now = f"is *{change.replaced.label}* again" if change.replaced else "has no label"
    return _confirmation(f"Undone: that reply {now}.", thread, counts)


def _confirmation(said: str, thread: ThreadRef, counts: Counts, *buttons: b.Block) -> b.Card:
    show = b.button("Show ratio", Action.SHOW_RATIO, RatioState(thread=place(thread)).pack())
    so_far = f"Your labels in this thread: {counts}" if counts.labelled else "No labels here yet."
    return b.Card(
        f"{said.replace('*', '')} {so_far}",
        [b.section(said), b.small_print(so_far), b.actions(*buttons, show)],
    )
