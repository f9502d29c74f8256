"""The dialog that goes through a thread, one reply at a time. It shows no score and no guess."""

from bot.slack.ids import TRIAGE_BUTTONS, Action, BlockId, Dialog
from bot.views import blocks as b
from bot.views.state import place
from bot.views.state.labels import ReplyState, TriageState, UndoState
from core.counting.progress import Progress
from core.counting.ratings import Rating
from core.text.markup import shown
from core.threads import Message
from core.wording import clipped, meter

_TITLE = "Label replies"
_PARENT_ROOM = 300
_REPLY_ROOM = 2_500


def loading() -> b.Block:
    return b.modal(Dialog.TRIAGE, _TITLE, [b.section("Reading the thread…")])


def cannot_read(reason: str) -> b.Block:
    advice = (
        "The Label shortcuts still work on each reply. "
        "Or paste the replies into `tonecheck triage -` in a terminal."
    )
    return b.modal(Dialog.TRIAGE, _TITLE, [*b.notice(reason).blocks, b.small_print(advice)])


def reply_view(progress: Progress, reply: Message, url: str, state: TriageState) -> b.Block:
    assert progress.thread
    position, total = progress.thread.positions[reply.ts], len(progress.replies)
    done = total - len(progress.waiting)
    mark = progress.ratings.get(reply.ts)
    choices = [
        b.button(
            label.capitalize(),
            action,
            ReplyState(
                thread=place(progress.ref), reply=reply.ts, edited_ts=reply.edited_ts
            ).pack(),
            "primary" if mark and mark.label == label else None,
        )
        for action, label in TRIAGE_BUTTONS.items()
    ]
    blocks = [
        b.small_quote(f"The thread began: {_readable(progress.thread.parent, _PARENT_ROOM)}"),
        b.divider(),
        b.section(f"*Reply {position + 1:,} of {total:,}*"),
        # Above the reply, the buttons stay under the pointer however long the reply is.
        b.actions(*choices),
        b.rich([b.run(_readable(reply, _REPLY_ROOM))], "quote"),
        b.small_print(f"{_standing(reply, mark)}{b.link(url, 'Open in Slack')}"),
        b.divider(),
        b.small_print(f"{meter(done, total)} {done:,} of {total:,} labelled"),
        *_ways_back(progress, position, state),
    ]
    return b.modal(Dialog.TRIAGE, _TITLE, blocks, state.pack())


def finished(progress: Progress, card: b.Card, state: TriageState) -> b.Block:
    if not progress.replies:
        return b.modal(Dialog.TRIAGE, _TITLE, [b.section("Nobody has replied to that yet.")])
    blocks = [*card.blocks, *_ways_back(progress, len(progress.replies), state)]
    return b.modal(Dialog.TRIAGE, "Every reply is labelled", blocks, state.pack())


def _ways_back(progress: Progress, position: int, state: TriageState) -> list[b.Block]:
    buttons = []
    if position:
        back = ReplyState(thread=place(progress.ref), reply=progress.replies[position - 1].ts)
        buttons.append(b.button("Back", Action.TRIAGE_BACK, back.pack()))
    if state.history:
        buttons.append(
            b.button(
                "Undo",
                Action.TRIAGE_UNDO,
                UndoState(thread=place(progress.ref), change=state.history[-1]).pack(),
            )
        )
    return [b.actions(*buttons, block_id=BlockId.WAYS_BACK)] if buttons else []


def _standing(reply: Message, mark: Rating | None) -> str:
    if not mark:
        return ""
    if mark.is_older_than(reply):
        return f"Edited since you labelled it *{mark.label}* · "
    return f"You labelled this *{mark.label}* · "


def _readable(message: Message, room: int) -> str:
    files = [f"📎 {clipped(name, 80)}" for name in message.files[:5]]
    return "\n".join([clipped(shown(message.text), room), *files]).strip() or "(no text)"
