"""What a label shortcut answers, and how a reply is shown to its rater."""

from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.state import place
from bot.views.state.labels import UndoState
from bot.views.state.ratio import RatioState
from core.counting.labels import Counts, Label
from core.counting.progress import Progress
from core.counting.ratings import Change
from core.threads import Message, ThreadRef
from core.wording import clipped

NOT_A_REPLY = {
    "parent": "That is the thread's first message, so it takes no label. Label the replies to it.",
    "alone": "That message is not in a thread. Labels are for the replies in a thread.",
    "bot": "That reply is from a bot. Only people's replies are counted, so it takes no label.",
}
STALE_UNDO = "That label has changed since, so nothing was undone."

_OPENING_ROOM = 80
_PARENT_ROOM = 300
_REPLY_ROOM = 2_500
_FORWARDED_ROOM = 600
_CARRIED_ROOM = 200  # markup is longer than what it shows


def labelled(thread: ThreadRef, reply: Message, url: str, change: Change, counts: Counts) -> b.Card:
    before = change.replaced.label if change.replaced else change.label
    was = f" (it was {before})" if before != change.label else ""
    state = UndoState(thread=place(thread), change=change, opening=reply.whole[:_CARRIED_ROOM])
    undo = b.button("Undo", Action.UNDO_LABEL, state.pack())
    return _confirmation(f"Labelled *{change.label}*{was}.", thread, reply.whole, url, counts, undo)


def unchanged(thread: ThreadRef, reply: Message, url: str, label: Label, counts: Counts) -> b.Card:
    said = f"Your latest choice for this reply stands: *{label}*."
    return _confirmation(said, thread, reply.whole, url, counts)


def undone(thread: ThreadRef, opening: str, url: str, change: Change, counts: Counts) -> b.Card:
    return _confirmation(f"Undone: that reply {now_stands(change)}.", thread, opening, url, counts)


def now_stands(undone: Change) -> str:
    return f"is *{undone.replaced.label}* again" if undone.replaced else "has no label"


def opening_runs(markup: str, room: int = _OPENING_ROOM) -> list[b.Block]:
    return b.message_runs(" ".join(markup.split()), room) or [b.run("(no text)")]


def thread_opening(progress: Progress) -> b.Block:
    assert progress.thread
    began = opening_runs(progress.thread.parent.whole, _PARENT_ROOM)
    return b.rich([b.run("The thread began: ", "italic"), *began])


def reply_quote(reply: Message) -> b.Block:
    """Show a reply with what it forwards and the names of its files, but never its author."""
    lines = [b.message_runs(reply.text, _REPLY_ROOM)] if reply.text.strip() else []
    for words in reply.forwarded[:3]:
        lines.append([b.run("Forwarded: ", "italic"), *b.message_runs(words, _FORWARDED_ROOM)])
    lines += [[b.run(f"📎 {clipped(name, 80)}")] for name in reply.files[:5]]
    runs = [run for line in lines for run in (b.run("\n"), *line)][1:]
    return b.rich(runs or [b.run("(no text)")], "quote")


def _confirmation(
    said: str, thread: ThreadRef, opening: str, url: str, counts: Counts, *buttons: b.Block
) -> b.Card:
    """Draw a confirmation. Undo comes last, so that nothing takes its place under the pointer."""
    show = b.button("Show ratio", Action.SHOW_RATIO, RatioState(thread=place(thread)).pack())
    so_far = f"Your labels in this thread: {counts}" if counts.labelled else "No labels here yet."
    quotation = [b.rich(opening_runs(opening), "quote")] if opening else []
    small_print = b.small_print(b.link(url, "Open the reply"), so_far)
    return b.Card(
        f"{said.replace('*', '')} {so_far}",
        [b.section(said), *quotation, small_print, b.actions(show, *buttons)],
    )
