"""The four label shortcuts, and Undo."""

from bot.dispatch.presses import once, pressed_at
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router
from bot.features import Feature
from bot.services import Services
from bot.services.saving import saving, undoing
from bot.slack.ids import LABEL_SHORTCUTS, Action
from bot.views import blocks as b
from bot.views import labels as views
from bot.views.state.labels import UndoState
from core.counting.ratings import Click
from core.messages import message_from, sender_in_doubt

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    for shortcut in LABEL_SHORTCUTS:
        router.shortcut(shortcut, label_reply)
    router.action(Action.UNDO_LABEL, once(undo_label))


async def label_reply(request: Request, responder: Responder, services: Services) -> b.Card | None:
    raw = request.message
    if "thread_ts" not in raw:
        return b.notice(views.NOT_A_REPLY["alone"])
    if raw["thread_ts"] == raw["ts"]:
        return b.notice(views.NOT_A_REPLY["parent"])
    if sender_in_doubt(raw):  # looking up whether a person sent it may be too slow for the ack
        responder.after_ack(_label_if_a_persons(request, services))
        return None
    return await _label_if_a_persons(request, services)


async def undo_label(request: Request, responder: Responder, services: Services) -> b.Card | None:
    state = UndoState.unpack(request.action["value"])
    ref, change = state.ref(request.workspace.key), state.change
    assert change, "a confirmation's Undo carries its change"
    with undoing():
        counts = await services.store.undo(ref, request.user, change)
    if counts is None:
        return b.notice(views.STALE_UNDO)
    url = request.workspace.link_to(ref, change.reply_ts)
    responder.after_ack(responder.replace(views.undone(ref, state.opening, url, change, counts)))
    return None


async def _label_if_a_persons(request: Request, services: Services) -> b.Card:
    if not await services.people.is_a_person(request.workspace, request.message):
        return b.notice(views.NOT_A_REPLY["bot"])
    thread, reply = request.thread, message_from(request.message)
    given = LABEL_SHORTCUTS[request.body["callback_id"]]
    click = Click(reply.ts, given, reply.edited_ts, pressed_at(request))
    with saving("label"):
        label, change, counts = await services.store.label(thread, request.user, click)
    url = request.workspace.link_to(thread, reply.ts)
    if change:
        return views.labelled(thread, reply, url, change, counts)
    return views.unchanged(thread, reply, url, label, counts)
