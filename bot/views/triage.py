"""The dialog that goes through a thread, one reply at a time. It shows no score and no guess."""

from bot.slack.ids import TRIAGE_BUTTONS, Action, BlockId, Dialog
from bot.views import blocks as b
from bot.views.labels import opening_runs, reply_quote, thread_opening
from bot.views.navigation import Navigation, NextScreen, note_blocks
from bot.views.state import OnThread, place
from bot.views.state.labels import ReplyState, TriageState, UndoState
from core.counting.progress import Progress
from core.counting.route import Route
from core.counting.sample import ENOUGH_SAMPLED, LONG_THREAD
from core.reporting.summary import Summary
from core.threads import Message, ThreadRef
from core.wording import counted, meter

_TITLE = "Label replies"
_NAVIGATION = Navigation(
    Action.TRIAGE_BACK, Action.TRIAGE_NEXT, Action.TRIAGE_UNDO, Action.TRIAGE_STOP
)


def loading() -> b.Block:
    return _dialog([b.section("Reading the thread…")], TriageState())


def cannot_read(ref: ThreadRef, reason: str, state: TriageState) -> b.Block:
    again = b.button("Try again", Action.TRIAGE_NEXT, ReplyState(thread=place(ref)).pack())
    advice = (
        "The Label shortcuts still work on each reply. "
        "Or paste the replies into `tonecheck triage -` in a terminal."
    )
    return _dialog([*b.notice(reason, again).blocks, b.small_print(advice)], state)


def reply_view(route: Route, reply: Message, url: str, screen: NextScreen[TriageState]) -> b.Block:
    progress, position = route.progress, route.positions[reply.ts]
    order = " · random order" if route.shuffled else ""
    blocks = [
        _top_row(route, reply, screen.state),
        thread_opening(progress),
        b.divider(),
        b.section(f"*Reply {position + 1:,} of {len(route.replies):,}*{order}"),
        _choices(route, reply),
        *note_blocks(screen.note),
        reply_quote(reply),
        b.small_print(f"{_standing(progress, reply)}{b.link(url, 'Open in Slack')}"),
        b.divider(),
        *_last_labelled(route, screen.state),
        _how_far(route),
        *_offer(route),
    ]
    return _dialog(blocks, screen.state)


def ratio_view(
    route: Route, stopped_at: Message | None, card: b.Card, screen: NextScreen[TriageState]
) -> b.Block:
    if not route.replies:
        return _dialog([b.section("Nobody has replied to that yet.")], screen.state)
    blocks = [
        _top_row(route, stopped_at, screen.state, is_stopped=True),
        *note_blocks(screen.note),
        *_last_labelled(route, screen.state),
        b.divider(),
        *card.blocks,
    ]
    title = "Your labels so far" if route.progress.waiting else "Every reply is labelled"
    return _dialog(blocks, screen.state, title)


def shows_a_reply(view: b.Block) -> bool:
    buttons = (button for block in view["blocks"] for button in block.get("elements", ()))
    return any(button.get("action_id") in TRIAGE_BUTTONS for button in buttons)


def _dialog(blocks: list[b.Block], state: TriageState, title: str = _TITLE) -> b.Block:
    return b.modal(Dialog.TRIAGE, title, blocks, state.pack(), notify_on_close=True)


def _top_row(
    route: Route, current: Message | None, state: TriageState, *, is_stopped: bool = False
) -> b.Block:
    thread = place(route.progress.ref)
    undo = UndoState(thread=thread, change=state.history[-1] if state.history else None)
    target = ReplyState(thread=thread)
    return _NAVIGATION.row(route.replies, current, target, undo, is_stopped=is_stopped)


def _choices(route: Route, reply: Message) -> b.Block:
    progress = route.progress
    state = ReplyState(
        thread=place(progress.ref),
        reply=reply.ts,
        edited_ts=reply.edited_ts,
        sampling_up_to=progress.replies[-1].ts if route.shuffled else None,
    )
    given = progress.label_of(reply.ts)
    buttons = (
        b.button(label.capitalize(), action, state.pack(), "primary" if label == given else None)
        for action, label in TRIAGE_BUTTONS.items()
    )
    return b.actions(*buttons, block_id=BlockId.CHOICES)


def _standing(progress: Progress, reply: Message) -> str:
    if not (rating := progress.ratings.get(reply.ts)):
        return ""
    if rating.is_older_than(reply):
        return f"Edited since you labelled it *{rating.label}* · "
    return f"You labelled this *{rating.label}* · "


def _last_labelled(route: Route, state: TriageState) -> list[b.Block]:
    for change in state.history[-1:]:
        reply = route.find(change.reply_ts)
        if reply and route.progress.label_of(reply.ts) == change.label:
            said = b.run(f"✓ Just labelled {change.label}: ", "bold")
            return [b.rich([said, *opening_runs(reply.whole)])]
    return []


def _how_far(route: Route) -> b.Block:
    total = len(route.replies)
    done = total - len(route.progress.waiting)
    lines = [f"{meter(done, total, 15)} {done:,} of {total:,} labelled"]
    if route.shuffled:
        tally = route.progress.tally
        if tally.sample and tally.sample.size and not tally.is_whole:
            lines.append(f"A {Summary(tally).brief_basis}.")
            if newer := tally.sample.newer:
                lines.append(
                    f"It does not yet cover {counted(newer, 'newer reply', 'newer replies')}."
                )
        lines.append(
            f"Stop whenever you like. From {ENOUGH_SAMPLED} labels on, you get an interval."
        )
    return b.small_print(*lines)


def _offer(route: Route) -> list[b.Block]:
    progress = route.progress
    if route.shuffled or not (progress.sample_start or len(route.replies) >= LONG_THREAD):
        return []
    text = "Go on with your sample" if progress.sample_start else "Label a random sample"
    button = b.button(text, Action.MENU_LABEL_SAMPLE, OnThread(thread=place(progress.ref)).pack())
    why = (
        "The first replies may not stand for the rest. Take them in a random order, and from "
        f"{ENOUGH_SAMPLED} on you can stop with an estimate for the whole thread."
    )
    return [b.small_print(why), b.actions(button)]
