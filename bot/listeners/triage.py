"""The dialog that labels a thread, or a sample of it. Every click is stored before its ack."""

from contextlib import suppress
from functools import partial

from bot.dispatch.presses import guarded_view, once, pressed_at, unless_just_drawn
from bot.dispatch.redraws import Redraws, already_saved
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.services.saving import saving, undoing
from bot.slack.client import SLACK_FAILURES
from bot.slack.ids import TRIAGE_BUTTONS, Action, Dialog, Shortcut
from bot.views import blocks as b
from bot.views import triage as views
from bot.views.labels import STALE_UNDO, now_stands
from bot.views.navigation import NextScreen
from bot.views.ratio import thread_card
from bot.views.state import OnThread
from bot.views.state.labels import ReplyState, TriageState, UndoState
from core.counting.figures import Denominator
from core.counting.ratings import Click
from core.counting.route import Route
from core.threads import ThreadRef

FEATURES = (Feature.LABELS,)

# The buttons that open the dialog, and the order in which each goes through the replies.
_ORDERS = {
    Action.MENU_LABEL_THREAD: TriageState(),
    Action.MENU_LABEL_SAMPLE: TriageState(starts_sample=True),
    Action.RESUME_TRIAGE: TriageState(shuffled=True),
}


def register(router: Router) -> None:
    redraws = Redraws()
    router.shortcut(Shortcut.TRIAGE_THREAD, deferred(partial(start, TriageState())))
    for action, order in _ORDERS.items():
        router.action(action, once(deferred(partial(start, order))))
    for action in TRIAGE_BUTTONS:
        router.action(action, unless_just_drawn(partial(label, redraws)))
    for action in (Action.TRIAGE_BACK, Action.TRIAGE_NEXT, Action.TRIAGE_STOP):
        router.action(action, once(deferred(partial(move, redraws))))
    router.action(Action.TRIAGE_UNDO, once(partial(undo, redraws)))
    router.closing(Dialog.TRIAGE, deferred(update_home))


async def start(
    order: TriageState, request: Request, responder: Responder, services: Services
) -> None:
    await responder.open_dialog(views.loading())
    screen = NextScreen(order.model_copy(update={"history": _carried(request).history}))
    view = await _draw(request, services, screen, fresh=True)
    await responder.update_dialog(guarded_view(view, request))


async def label(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    state = ReplyState.unpack(request.action["value"])
    assert state.reply, "a label's button names its reply"
    given = TRIAGE_BUTTONS[request.action["action_id"]]
    click = Click(state.reply, given, state.edited_ts, pressed_at(request))
    with redraws.telling_of_failure(request, responder), saving("label"):
        ref = _thread(request)
        result = await services.store.label(ref, request.user, click, state.sampling_up_to)
    if change := result.change:  # a late or repeated click needs no redraw
        screen = NextScreen(_carried(request).after(change), after=state.reply)
        redraw = _show(redraws, request, responder, services, screen)
        responder.after_ack(already_saved(f"Your label ({given}) is saved", redraw))


async def undo(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> b.Card | None:
    if not (change := UndoState.unpack(request.action["value"]).change):
        return b.notice("There is nothing to undo here. To change a label, give another.")
    with redraws.telling_of_failure(request, responder), undoing():
        counts = await services.store.undo(_thread(request), request.user, change)
    note = STALE_UNDO if counts is None else f"Undone: this reply {now_stands(change)}."
    screen = NextScreen(_carried(request).without(change), change.reply_ts, note=note)
    saved = "Nothing was undone" if counts is None else "That is undone"
    responder.after_ack(already_saved(saved, _show(redraws, request, responder, services, screen)))
    return None


async def move(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    reply = ReplyState.unpack(request.action["value"]).reply
    screen = NextScreen(
        _carried(request), reply, stop=request.action["action_id"] == Action.TRIAGE_STOP
    )
    await _show(redraws, request, responder, services, screen)


async def update_home(request: Request, responder: Responder, services: Services) -> None:
    with suppress(*SLACK_FAILURES):  # no need to report it: opening the tab draws it again
        await services.home.publish(request.asker)


def _thread(request: Request) -> ThreadRef:
    if "actions" not in request.body:
        return request.thread
    return OnThread.unpack(request.action["value"]).ref(request.workspace.key)


def _carried(request: Request) -> TriageState:
    is_ours = request.view.get("callback_id") == Dialog.TRIAGE
    return TriageState.unpack(request.view.get("private_metadata") if is_ours else None)


async def _show(
    redraws: Redraws,
    request: Request,
    responder: Responder,
    services: Services,
    screen: NextScreen[TriageState],
) -> None:
    draw = partial(_draw, request, services, screen)
    view = await redraws.redraw(request, responder, draw)
    if view and not views.shows_a_reply(view) and views.shows_a_reply(request.view):
        await update_home(request, responder, services)


async def _draw(
    request: Request, services: Services, screen: NextScreen[TriageState], *, fresh: bool = False
) -> b.Block:
    ref = _thread(request)
    progress, state = await services.progress.read(request.asker, ref, fresh=fresh), screen.state
    if not progress.thread:
        return views.cannot_read(ref, progress.problem or "", state)
    route = Route(progress, state.starts_sample or bool(state.shuffled and progress.sample_start))
    reply = route.find(screen.at) or route.next_waiting(screen.after)
    if reply and not screen.stop:
        return views.reply_view(route, reply, request.workspace.link_to(ref, reply.ts), screen)
    if not fresh:  # replies may have come, gone or changed since the thread was read
        return await _draw(request, services, screen, fresh=True)
    card = thread_card(progress, Denominator.ALL, services.commands, in_dialog=True)
    return views.ratio_view(route, reply, card, screen)
