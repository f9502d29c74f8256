"""The four label shortcuts, and Undo."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import LABEL_SHORTCUTS, Action
from bot.views import blocks as b
from bot.views.labels import NOT_A_REPLY, labelled, undone
from bot.views.state.labels import UndoState
from core.counting.ratings import Click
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
    click = Click(reply.ts, LABEL_SHORTCUTS[request.body["callback_id"]], reply.edited_ts)
    _, change, counts = await services.labelling.give(thread, request.user, click)
    assert change
    return labelled(thread, change, counts)


async def undo_label(request: Request, responder: Responder, services: Services) -> b.Card | None:
    state = UndoState.unpack(request.action["value"])
    ref = state.ref(request.workspace.key)
    assert state.change
    counts = await services.labelling.take_back(ref, request.user, state.change)
    if counts is None:
        return b.notice("That label has changed since, so there is nothing to undo.")
    responder.after_ack(responder.replace(undone(ref, state.change, counts)))
    return None
