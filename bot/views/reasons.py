"""The dialog in which a rater gives reasons to the replies that have one label.

The buttons are the rater's own names, in the order in which they were named, whatever the reply
says, so their order suggests nothing.
"""

from collections.abc import Iterable, Sequence

from bot.slack.ids import REASON_BUTTONS, Action, BlockId, Dialog
from bot.slack.links import reply_link
from bot.views import blocks as b
from bot.views.labels import opening_runs, reply_quote, thread_opening
from bot.views.navigation import Navigation, note_blocks
from bot.views.state import place
from bot.views.state.reasons import ReasonsState, ReasonTarget, ReasonUndo
from core.counting.labels import Label
from core.counting.progress import Progress
from core.counting.ratings import ReasonChange
from core.counting.reasons import LONGEST_NAME, MOST_REASONS
from core.reporting.summary import EXPLAINED, Summary
from core.threads import Message
from core.wording import meter

_TITLE = "Add reasons"
_STORED = "Names are stored with your labels, and deleted with them. Leave people's names out."
_HOW_TO_NAME = "Type a short name for the reason below. From then on, it is a button."
_NAVIGATION = Navigation(
    Action.REASONS_BACK, Action.REASONS_NEXT, Action.REASONS_UNDO, Action.REASONS_STOP
)


def loading() -> b.Block:
    return b.modal(Dialog.REASONS, _TITLE, [b.section("Reading the thread…")])


def reply_view(
    progress: Progress, reply: Message, offered: Sequence[str], state: ReasonsState, note: str
) -> b.Block:
    """Ask why one reply has its label. `offered` are the rater's names from any thread."""
    assert state.label
    replies = progress.labelled(state.label)
    position = replies.index(reply)
    here = ReasonTarget(thread=state.thread, label=state.label, reply=reply.ts)
    given, url = progress.reason_of(reply.ts), reply_link(progress.url, progress.ref, reply.ts)
    choices, from_other_threads = _choices(progress, offered, here, given)
    blocks = [
        _top_row(replies, reply, state),
        thread_opening(progress),
        b.divider(),
        b.section(f"*Why is this {state.label}?* Reply {position + 1:,} of {len(replies):,}"),
        choices,
        *note_blocks(note),
        reply_quote(reply),
        b.small_print(b.link(url, "Open in Slack")),
        *from_other_threads,  # under the reply, which a long list would push out of sight
        _name_box(reply.ts, "A new reason") | {"optional": True, "hint": b.plain(_STORED)},
        b.divider(),
        *_last_given(progress, state),
        *_how_far(progress, state.label),
        *_more(progress, here, given),
    ]
    carried = state.model_copy(update={"reply": reply.ts}).pack()
    return b.modal(Dialog.REASONS, _TITLE, blocks, carried, submit=b.plain("Add reason"))


def ratio_view(
    progress: Progress, stopped_at: Message | None, card: b.Card, state: ReasonsState, note: str
) -> b.Block:
    replies = progress.labelled(state.label) if state.label else []
    blocks = [
        _top_row(replies, stopped_at, state, is_stopped=True),
        *note_blocks(note),
        *_last_given(progress, state),
        b.divider(),
        *card.blocks,
    ]
    return b.modal(Dialog.REASONS, "Your reasons so far", blocks, state.pack())


def names_view(progress: Progress, state: ReasonsState) -> b.Block:
    """Offer every name for editing. Two that are given one name are merged."""
    here = ReasonTarget(thread=state.thread, label=state.label, reply=state.reply)
    blocks = [
        b.actions(b.button("Back", Action.REASONS_BACK, here.pack())),
        b.section("Change any names, and press *Save*. To merge reasons, give them the same name."),
        *(_name_box(id_, name, name) for id_, name in progress.names.distinct.items()),
        b.small_print(_STORED),
    ]
    return b.modal(
        Dialog.REASON_NAMES, "Rename or merge", blocks, state.pack(), submit=b.plain("Save")
    )


def typed_name(view: b.Block) -> str:
    """Return the new name in a submitted view. Slack can file it under an earlier box's id."""
    values: dict[str, b.Block] = view["state"]["values"]
    current = next(block["block_id"] for block in view["blocks"] if block["type"] == "input")
    held = values.get(current) or next(reversed(values.values()), {})
    return str(held.get(BlockId.REASON_NAME, {}).get("value") or "")


def edited_names(view: b.Block) -> dict[str, str]:
    """Return the names that were changed in a submitted view, by the reason's id.

    A box that is as it was drawn is left out, so it cannot undo a rename made elsewhere.
    """
    values, typed = view["state"]["values"], {}
    for block in (each for each in view["blocks"] if each["type"] == "input"):
        box = values.get(block["block_id"], {}).get(BlockId.REASON_NAME, {})
        if box.get("value") and box["value"] != block["element"].get("initial_value"):
            typed[block["block_id"].partition(":")[2]] = box["value"]
    return typed


def _name_box(id_: str, label: str, name: str = "") -> b.Block:
    """Draw a text box. Slack keeps what is typed in it for as long as `id_` stays the same."""
    block_id = f"{BlockId.REASON_NAME}:{id_}"
    box = {"type": "plain_text_input", "action_id": BlockId.REASON_NAME, "max_length": LONGEST_NAME}
    element = box | ({"initial_value": name} if name else {})
    return {"type": "input", "block_id": block_id, "label": b.plain(label), "element": element}


def _top_row(
    replies: Sequence[Message],
    current: Message | None,
    state: ReasonsState,
    *,
    is_stopped: bool = False,
) -> b.Block:
    undo = ReasonUndo(thread=state.thread, step=state.history[-1] if state.history else None)
    target = ReasonTarget(thread=state.thread, label=state.label)
    return _NAVIGATION.row(replies, current, target, undo, is_stopped=is_stopped)


def _choices(
    progress: Progress, offered: Iterable[str], here: ReasonTarget, given: str | None
) -> tuple[b.Block, list[b.Block]]:
    """Draw the buttons for this thread's reasons, and those for names from other threads."""
    actions = iter(REASON_BUTTONS)

    def button(name: str, /, **choice: str) -> b.Block:
        value = here.model_copy(update=choice).pack()
        return b.button(name, next(actions), value, "primary" if name == given else None)

    listed = [*progress.names.distinct.items()][:MOST_REASONS]  # a `move` can join two lists
    own = [button(name, reason_id=id_) for id_, name in listed]
    unlisted = [name for name in offered if not progress.names.id_of(name)]
    others = [button(name, name=name) for name in unlisted[: MOST_REASONS - len(own)]]
    return (
        b.actions(*own, block_id=BlockId.CHOICES) if own else b.small_print(_HOW_TO_NAME),
        [b.small_print("From your other threads:"), b.actions(*others)] if others else [],
    )


def _last_given(progress: Progress, state: ReasonsState) -> list[b.Block]:
    step = state.history[-1] if state.history else None
    if not (isinstance(step, ReasonChange) and progress.thread):
        return []
    if not (reason := progress.reason_of(step.reply_ts)):
        return []
    reply = progress.replies[progress.thread.positions[step.reply_ts]]
    return [b.rich([b.run(f"✓ {reason}: ", "bold"), *opening_runs(reply.whole)])]


def _how_far(progress: Progress, label: Label) -> list[b.Block]:
    total = progress.counts[label]
    done = total - len(progress.unexplained(label))
    lines = [f"{meter(done, total, 15)} {done:,} of {total:,} have a reason"]
    return [b.small_quote(line) for line in [*lines, Summary(progress.tally).why(label)] if line]


def _more(progress: Progress, here: ReasonTarget, given: str | None) -> list[b.Block]:
    buttons = [b.button("Clear this reason", Action.CLEAR_REASON, here.pack())] if given else []
    if progress.names.by_id:
        buttons.append(b.button("Rename or merge", Action.RENAME_REASONS, here.pack()))
    for label in EXPLAINED:
        if label != here.label and (count := progress.counts[label]):
            start = ReasonTarget(thread=place(progress.ref), label=label).pack()
            text = f"{label.capitalize()} replies ({count:,})"
            buttons.append(b.button(text, Action(f"reasons_for_{label}"), start))
    return [b.actions(*buttons)] if buttons else []
