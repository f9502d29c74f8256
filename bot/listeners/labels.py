"""The four label shortcuts, and Undo."""

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router
from bot.slack.ids import LABEL_SHORTCUTS, Action
from bot.views import blocks as b
from bot.views.labels import NOT_A_REPLY, labelled, undone
from bot.views.state import Step, StepState
from core.counting.labels import Counts
from core.counting.progress import Mark
from core.errors import StorageError
from core.messages import is_by_a_person, message_from
from core.storage.store import Labelled
from core.threads import ThreadRef


def register(app: Router) -> None:
    for shortcut in LABEL_SHORTCUTS:
        app.shortcut(shortcut, label_reply)
    app.action(Action.UNDO_LABEL, undo_label)


async def label_reply(request: Request, bot: Services) -> b.Card:
    raw = request.body["message"]
    if "thread_ts" not in raw:
        return b.notice(NOT_A_REPLY["alone"])
    if raw["thread_ts"] == raw["ts"]:
        return b.notice(NOT_A_REPLY["parent"])
    if not is_by_a_person(raw):
        return b.notice(NOT_A_REPLY["bot"])
    thread, reply = thread_of_shortcut(request), message_from(raw)
    mark = Mark(LABEL_SHORTCUTS[request.body["callback_id"]], reply.edited_ts)
    replaced, counts = await save_label(request, bot, thread, reply.ts, mark)
    return labelled(thread, Step(reply=reply.ts, given=mark, replaced=replaced), counts)


async def undo_label(request: Request, bot: Services) -> b.Card | None:
    state = StepState.unpack(request.action["value"])
    if (counts := await take_back(request, bot, state)) is None:
        return b.notice("That label has changed since, so there is nothing to undo.")
    request.after_ack(request.replace(undone(state.ref(request.workspace), state.step, counts)))
    return None


def thread_of_shortcut(request: Request) -> ThreadRef:
    raw = request.body["message"]
    return ThreadRef(
        request.workspace, request.body["channel"]["id"], raw.get("thread_ts", raw["ts"])
    )


async def save_label(
    request: Request, bot: Services, thread: ThreadRef, reply_ts: str, mark: Mark
) -> Labelled:
    try:
        return await bot.store.label(thread, request.user, reply_ts, mark)
    except StorageError as error:
        raise StorageError(f"Your label was not saved. {error} Please try again.") from error


async def take_back(request: Request, bot: Services, state: StepState) -> Counts | None:
    thread, step = state.ref(request.workspace), state.step
    return await bot.store.undo(thread, request.user, step.reply, step.label, step.replaced)
