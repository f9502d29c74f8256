"""The four label shortcuts, and Undo."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import LABEL_SHORTCUTS, Action
from bot.views import blocks as b
from bot.views.labels import NOT_A_REPLY, labelled, undone
from bot.views.state.labels import Step, StepState
from core.counting.progress import Mark
from core.messages import is_by_a_person, message_from

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    for shortcut in LABEL_SHORTCUTS:
        router.shortcut(shortcut, label_reply)
    router.action(Action.UNDO_LABEL, undo_label)


async def label_reply(request: Request, responder: Responder, services: Services) -> b.Card:
    raw = request.message
    if "thread_ts" not in raw:
        return b.notice(NOT_A_REPLY["alone"])
    if raw["thread_ts"] == raw["ts"]:
        return b.notice(NOT_A_REPLY["parent"])
    if not is_by_a_person(raw):
        return b.notice(NOT_A_REPLY["bot"])
    thread, reply = request.thread, message_from(raw)
    mark = Mark(LABEL_SHORTCUTS[request.body["callback_id"]], reply.edited_ts)
    replaced, counts = await services.labelling.give(thread, request.user, reply.ts, mark)
    return labelled(thread, Step(reply=reply.ts, given=mark, replaced=replaced), counts)


async def undo_label(request: Request, responder: Responder, services: Services) -> b.Card | None:
    state = StepState.unpack(request.action["value"])
    ref, step = state.ref(request.workspace.key), state.step
    counts = await services.labelling.take_back(
        ref, request.user, step.reply, step.label, step.replaced
    )
    if counts is None:
        return b.notice("That label has changed since, so there is nothing to undo.")
    responder.after_ack(responder.replace(undone(ref, step, counts)))
    return None
