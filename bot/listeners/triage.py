"""The dialog that labels a whole thread. Every click is stored before its ack."""

from functools import partial

from bot.dispatch.redraws import Redraws
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import TRIAGE_BUTTONS, Action, Shortcut
from bot.views import blocks as b
from bot.views import triage as views
from bot.views.ratio import thread_card
from bot.views.state import OnThread
from bot.views.state.labels import ReplyState, TriageState, UndoState
from core.counting.figures import Denominator
from core.counting.ratings import Click
from core.threads import ThreadRef

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    redraws = Redraws()
    router.shortcut(Shortcut.TRIAGE_THREAD, deferred(start))
    router.action(Action.RESUME_TRIAGE, deferred(resume))
    for action in TRIAGE_BUTTONS:
        router.action(action, partial(label, redraws))
    router.action(Action.TRIAGE_BACK, deferred(partial(back, redraws)))
    router.action(Action.TRIAGE_UNDO, partial(undo, redraws))


async def start(request: Request, responder: Responder, services: Services) -> None:
    await _open(request, responder, services, request.thread)


async def resume(request: Request, responder: Responder, services: Services) -> None:
    await _open(
        request,
        responder,
        services,
        OnThread.unpack(request.action["value"]).ref(request.workspace.key),
    )


async def label(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    state = ReplyState.unpack(request.action["value"])
    ref = state.ref(request.workspace.key)
    assert state.reply
    click = Click(state.reply, TRIAGE_BUTTONS[request.action["action_id"]], state.edited_ts)
    change = (await services.labelling.give(ref, request.user, click)).change
    assert change
    draw = partial(
        _view, request, services, ref, _carried(request).after(change), after=state.reply
    )
    responder.after_ack(redraws.redraw(request.view["id"], responder, draw))


async def back(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    state = ReplyState.unpack(request.action["value"])
    ref = state.ref(request.workspace.key)
    await redraws.redraw(
        request.view["id"],
        responder,
        partial(_view, request, services, ref, _carried(request), at=state.reply),
    )


async def undo(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    state = UndoState.unpack(request.action["value"])
    ref = state.ref(request.workspace.key)
    assert state.change
    await services.labelling.take_back(ref, request.user, state.change)
    carried = _carried(request).without(state.change)
    draw = partial(_view, request, services, ref, carried, at=state.change.reply_ts)
    responder.after_ack(redraws.redraw(request.view["id"], responder, draw))


def _carried(request: Request) -> TriageState:
    return TriageState.unpack(request.view.get("private_metadata"))


async def _open(request: Request, responder: Responder, services: Services, ref: ThreadRef) -> None:
    await responder.open_dialog(views.loading())
    await responder.update_dialog(await _view(request, services, ref, TriageState(), fresh=True))


async def _view(
    request: Request,
    services: Services,
    ref: ThreadRef,
    state: TriageState,
    *,
    at: str | None = None,
    after: str | None = None,
    fresh: bool = False,
) -> b.Block:
    """The reply `at`, or else the next that waits for a label, or else the ratio card."""
    report = await services.reports.refresh(request.asker, ref, fresh=fresh)
    progress = report.progress
    if not progress.thread:
        return views.cannot_read(report.problem or "")
    position = progress.thread.positions.get(at or "")
    reply = progress.next_waiting(after) if position is None else progress.replies[position]
    if reply:
        return views.reply_view(
            progress, reply, request.workspace.link_to(progress.ref, reply.ts), state
        )
    if not fresh:  # replies may have come, gone or changed since the thread was read
        return await _view(request, services, ref, state, after=after, fresh=True)
    return views.finished(progress, thread_card(report, Denominator.ALL, services.commands), state)
