"""The dialog that labels a whole thread. Every click is stored before its ack."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from slack_sdk.errors import SlackApiError

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router, after_ack
from bot.listeners.labels import save_label, take_back, thread_of_shortcut
from bot.services.reports import report_on
from bot.slack.client import error_code, retry_after
from bot.slack.ids import TRIAGE_BUTTONS, Action, Shortcut
from bot.views import blocks as b
from bot.views import triage as views
from bot.views.ratio import thread_card
from bot.views.state import BackState, OnThread, StepState, TriageState
from core.counting.figures import Denominator
from core.threads import ThreadRef

_UNDO_DEPTH = 20  # as many steps as a dialog's metadata holds

Draw = Callable[[], Awaitable[b.Block]]


class Redraws:
    """One update in flight for each dialog. Clicks made meanwhile are caught up with once."""

    def __init__(self) -> None:
        self._latest: dict[str, Draw] = {}

    async def request(self, request: Request, draw: Draw) -> None:
        dialog = request.body["view"]["id"]
        is_under_way = dialog in self._latest
        self._latest[dialog] = draw
        if is_under_way:
            return
        try:
            drawn = None
            while (draw := self._latest[dialog]) is not drawn:
                try:
                    await request.update_dialog(await draw(), retry=False)
                    drawn = draw
                except SlackApiError as error:
                    if error_code(error) != "ratelimited":
                        raise
                    await asyncio.sleep(retry_after(error.response.headers))
        finally:
            del self._latest[dialog]


def register(app: Router) -> None:
    redraws = Redraws()
    app.shortcut(Shortcut.TRIAGE_THREAD, after_ack(start))
    app.action(Action.RESUME_TRIAGE, after_ack(resume))
    for action in TRIAGE_BUTTONS:
        app.action(action, partial(label, redraws))
    app.action(Action.TRIAGE_BACK, after_ack(partial(back, redraws)))
    app.action(Action.TRIAGE_UNDO, partial(undo, redraws))


async def start(request: Request, bot: Services) -> None:
    await _open(request, bot, thread_of_shortcut(request))


async def resume(request: Request, bot: Services) -> None:
    await _open(request, bot, OnThread.unpack(request.action["value"]).ref(request.workspace))


async def label(redraws: Redraws, request: Request, bot: Services) -> None:
    state = StepState.unpack(request.action["value"])
    ref, step = state.ref(request.workspace), state.step
    await save_label(request, bot, ref, step.reply, step.given)
    carried = TriageState(history=(*_carried(request).history, step)[-_UNDO_DEPTH:])
    draw = partial(_view, request, bot, ref, carried, after=step.reply)
    request.after_ack(redraws.request(request, draw))


async def back(redraws: Redraws, request: Request, bot: Services) -> None:
    state = BackState.unpack(request.action["value"])
    ref = state.ref(request.workspace)
    await redraws.request(
        request, partial(_view, request, bot, ref, _carried(request), at=state.reply)
    )


async def undo(redraws: Redraws, request: Request, bot: Services) -> None:
    state = StepState.unpack(request.action["value"])
    await take_back(request, bot, state)
    ref, carried = state.ref(request.workspace), TriageState(history=_carried(request).history[:-1])
    draw = partial(_view, request, bot, ref, carried, at=state.step.reply)
    request.after_ack(redraws.request(request, draw))


def _carried(request: Request) -> TriageState:
    return TriageState.unpack(request.body["view"].get("private_metadata"))


async def _open(request: Request, bot: Services, ref: ThreadRef) -> None:
    await request.open_dialog(views.loading())
    await request.update_dialog(await _view(request, bot, ref, TriageState(), fresh=True))


async def _view(
    request: Request,
    bot: Services,
    ref: ThreadRef,
    state: TriageState,
    *,
    at: str | None = None,
    after: str | None = None,
    fresh: bool = False,
) -> b.Block:
    """The reply `at`, or else the next that waits for a label, or else the ratio card."""
    report = await report_on(request, bot, ref, fresh=fresh)
    progress = report.progress
    if not progress.thread:
        return views.cannot_read(report.problem or "")
    position = progress.thread.positions.get(at or "")
    reply = progress.next_waiting(after) if position is None else progress.replies[position]
    if reply:
        return views.reply_view(progress, reply, bot.link_to(progress.ref, reply.ts), state)
    if not fresh:  # replies may have come, gone or changed since the thread was read
        return await _view(request, bot, ref, state, after=after, fresh=True)
    return views.finished(progress, thread_card(report, Denominator.ALL, bot.commands), state)
