"""The dialog that labels a thread, or a sample of it. Every click is stored before its ack."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from bot.dispatch.outcome import in_words
from bot.dispatch.presses import Presses, press_of, pressed_at
from bot.dispatch.redraws import Redraws
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.client import SLACK_FAILURES
from bot.slack.ids import TRIAGE_BUTTONS, Action, Dialog, Shortcut
from bot.views import blocks as b
from bot.views import triage as views
from bot.views.labels import STALE_UNDO, now_stands
from bot.views.ratio import thread_card
from bot.views.state import OnThread
from bot.views.state.labels import ReplyState, TriageState, UndoState
from bot.views.triage import Turn
from core.counting.figures import Denominator
from core.counting.ratings import Click
from core.counting.route import Route
from core.errors import StorageError, ToneCheckError
from core.threads import ThreadRef

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    redraws, presses = Redraws(), Presses()
    router.shortcut(Shortcut.TRIAGE_THREAD, deferred(start))
    router.action(Action.MENU_LABEL_THREAD, presses.guard(deferred(start)))
    router.action(Action.MENU_LABEL_SAMPLE, presses.guard(deferred(start_sample)))
    router.action(Action.RESUME_TRIAGE, presses.guard(deferred(resume)))
    for action in TRIAGE_BUTTONS:
        router.action(action, presses.guard(partial(label, redraws)))
    for action in (Action.TRIAGE_BACK, Action.TRIAGE_NEXT, Action.TRIAGE_STOP):
        router.action(action, presses.guard(deferred(partial(move, redraws))))
    router.action(Action.TRIAGE_UNDO, presses.guard(partial(undo, redraws)))
    router.closing(Dialog.TRIAGE, deferred(update_home))


async def start(request: Request, responder: Responder, services: Services) -> None:
    await responder.open_dialog(views.loading())
    await _begin(request, responder, services, shuffled=False)


async def start_sample(request: Request, responder: Responder, services: Services) -> None:
    await responder.open_dialog(views.loading())
    await services.store.choose_sample(_thread(request), request.user)
    await _begin(request, responder, services, shuffled=True)


async def resume(request: Request, responder: Responder, services: Services) -> None:
    await responder.open_dialog(views.loading())
    await _begin(request, responder, services, shuffled=True)  # if they have chosen a sample


async def label(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    state = ReplyState.unpack(request.action["value"])
    assert state.reply, "a label's button names its reply"
    given = TRIAGE_BUTTONS[request.action["action_id"]]
    click = Click(state.reply, given, state.edited_ts, pressed_at(request))
    with _never_unheard(redraws, request, responder):
        labelled = await services.labelling.give(_thread(request), request.user, click)
    if change := labelled.change:  # or else the click that stands has redrawn the dialog
        turn = Turn(_carried(request).after(change), press_of(request), after=state.reply)
        saved = f"Your label ({given}) is saved"
        responder.after_ack(_show_saved(redraws, request, responder, services, turn, saved))


async def undo(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> b.Card | None:
    if not (change := UndoState.unpack(request.action["value"]).change):
        return b.notice("There is nothing to undo here. To change a label, give another.")
    with _never_unheard(redraws, request, responder):
        counts = await services.labelling.take_back(_thread(request), request.user, change)
    note = STALE_UNDO if counts is None else f"Undone: this reply {now_stands(change)}."
    turn = Turn(_carried(request).without(change), press_of(request), change.reply_ts, note=note)
    saved = "Nothing was undone" if counts is None else "That is undone"
    responder.after_ack(_show_saved(redraws, request, responder, services, turn, saved))
    return None


async def move(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    press, state = press_of(request), ReplyState.unpack(request.action["value"])
    turn = Turn(_carried(request), press, state.reply, stop=press.action == Action.TRIAGE_STOP)
    await _show(redraws, request, responder, services, turn)


async def update_home(request: Request, responder: Responder, services: Services) -> None:
    with suppress(*SLACK_FAILURES):  # nobody asked for it, and opening the tab draws it too
        await services.home.publish(request.asker)


def _thread(request: Request) -> ThreadRef:
    if "actions" not in request.body:
        return request.thread
    return OnThread.unpack(request.action["value"]).ref(request.workspace.key)


def _carried(request: Request) -> TriageState:
    is_ours = request.view.get("callback_id") == Dialog.TRIAGE
    return TriageState.unpack(request.view.get("private_metadata") if is_ours else None)


@contextmanager
def _never_unheard(redraws: Redraws, request: Request, responder: Responder) -> Iterator[None]:
    """A failure is told in the dialog, where a redraw that Slack has held up would cover it."""
    try:
        yield
    except StorageError as error:
        if redraws.is_under_way(request.view["id"]):
            responder.after_ack(responder.tell_by_message(b.notice(str(error))))
        raise


async def _begin(
    request: Request, responder: Responder, services: Services, *, shuffled: bool
) -> None:
    turn = Turn(TriageState(history=_carried(request).history, shuffled=shuffled))
    await responder.update_dialog(await _draw(request, services, turn, fresh=True))


async def _show_saved(
    redraws: Redraws,
    request: Request,
    responder: Responder,
    services: Services,
    turn: Turn,
    saved: str,
) -> None:
    try:
        await _show(redraws, request, responder, services, turn)
    except (StorageError, *SLACK_FAILURES) as error:
        kind = StorageError if isinstance(error, StorageError) else ToneCheckError
        raise kind(f"{saved}, but I could not redraw the dialog. {in_words(error)}") from error


async def _show(
    redraws: Redraws, request: Request, responder: Responder, services: Services, turn: Turn
) -> None:
    draw = partial(_draw, request, services, turn)
    view = await redraws.redraw(request.view["id"], responder, draw)
    if view and not views.shows_a_reply(view) and views.shows_a_reply(request.view):
        await update_home(request, responder, services)


async def _draw(
    request: Request, services: Services, turn: Turn, *, fresh: bool = False
) -> b.Block:
    ref = _thread(request)
    report = await services.reports.refresh(request.asker, ref, fresh=fresh)
    progress = report.progress
    if not progress.thread:
        return views.cannot_read(ref, report.problem or "", turn.state)
    route = Route(progress, turn.state.shuffled and progress.is_sample)
    reply = route.find(turn.at) or route.next_waiting(turn.after)
    if reply and not turn.stop:
        return views.reply_view(route, reply, request.workspace.link_to(ref, reply.ts), turn)
    if not fresh:  # replies may have come, gone or changed since the thread was read
        return await _draw(request, services, turn, fresh=True)
    return views.ratio_view(
        route, reply, thread_card(report, Denominator.ALL, services.commands), turn
    )
