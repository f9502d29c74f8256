"""The dialog that gives reasons to labelled replies. Every click is stored before its ack."""

from functools import partial

from bot.dispatch.presses import guarded_view, once, pressed_at, unless_just_drawn
from bot.dispatch.redraws import Redraws, already_saved
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.services.saving import saving, undoing
from bot.slack.ids import REASON_BUTTONS, Action, Dialog
from bot.views import blocks as b
from bot.views import reasons as views
from bot.views.navigation import NextScreen
from bot.views.ratio import thread_card
from bot.views.state.reasons import ReasonsState, ReasonTarget, ReasonUndo
from core.counting.figures import Denominator
from core.counting.labels import Label
from core.counting.progress import Progress
from core.counting.ratings import ReasonChange, ReasonClick
from core.counting.reasons import parse_name
from core.reporting.summary import EXPLAINED
from core.threads import Message

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    redraws = Redraws()
    for action in (Action.ADD_REASONS, *(Action(f"reasons_for_{each}") for each in EXPLAINED)):
        router.action(action, once(deferred(start)))
    for action in (*REASON_BUTTONS, Action.CLEAR_REASON):
        router.action(action, unless_just_drawn(partial(choose, redraws)))
    for action in (Action.REASONS_BACK, Action.REASONS_NEXT, Action.REASONS_STOP):
        router.action(action, once(deferred(partial(move, redraws))))
    router.action(Action.REASONS_UNDO, once(partial(undo, redraws)))
    router.action(Action.RENAME_REASONS, once(deferred(partial(show_names, redraws))))
    router.submission(Dialog.REASONS, add_name)
    router.submission(Dialog.REASON_NAMES, rename)


async def start(request: Request, responder: Responder, services: Services) -> None:
    await responder.open_dialog(views.loading())
    state = _carried(request, ReasonTarget.unpack(request.action["value"]))
    progress = await services.progress.read(request.asker, state.ref(request.workspace.key))
    label = state.label or _label_to_resume(progress)
    first = next(iter(progress.unexplained(label) or progress.labelled(label)), None)
    screen = NextScreen(state.model_copy(update={"label": label}), first.ts if first else None)
    await responder.update_dialog(guarded_view(await _draw(request, services, screen), request))


async def choose(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    target = ReasonTarget.unpack(request.action["value"])
    assert target.reply and target.label, "a reason's button names its reply"
    click = ReasonClick(
        target.reply, target.label, target.reason_id, target.name, pressed_at(request)
    )
    with redraws.telling_of_failure(request, responder):
        screen = await _give(request, services, _carried(request, target), click)
    if screen:  # a late or repeated click needs no redraw
        redraw = redraws.redraw(request, responder, partial(_draw, request, services, screen))
        responder.after_ack(already_saved("Your reason is saved", redraw))


async def add_name(request: Request, responder: Responder, services: Services) -> b.Block:
    state = ReasonsState.unpack(request.view["private_metadata"])
    assert state.reply and state.label, "only a reply's screen has the box"
    name = parse_name(views.typed_name(request.view))
    screen = await _give(request, services, state, ReasonClick(state.reply, state.label, name=name))
    return await _draw(request, services, screen or NextScreen(state, state.reply))


async def undo(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> b.Card | None:
    if not (step := ReasonUndo.unpack(request.action["value"]).step):
        return b.notice("There is nothing to undo here. To change a reason, give another.")
    state = ReasonsState.unpack(request.view["private_metadata"])
    ref, at = state.ref(request.workspace.key), state.reply
    with redraws.telling_of_failure(request, responder), undoing():
        if isinstance(step, ReasonChange):
            at, is_undone = step.reply_ts, await services.store.undo_reason(ref, request.user, step)
        else:
            is_undone = await services.store.undo_renames(ref, request.user, step)
    note = "That is undone" if is_undone else "That has changed since, so nothing was undone"
    screen = NextScreen(state.without(step), at, note=f"{note}.")
    redraw = redraws.redraw(request, responder, partial(_draw, request, services, screen))
    responder.after_ack(already_saved(note, redraw))
    return None


async def move(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    target = ReasonTarget.unpack(request.action["value"])
    stop = request.action["action_id"] == Action.REASONS_STOP or not target.reply
    screen = NextScreen(_carried(request, target), target.reply, target.reply, stop)
    await redraws.redraw(request, responder, partial(_draw, request, services, screen))


async def show_names(
    redraws: Redraws, request: Request, responder: Responder, services: Services
) -> None:
    state = _carried(request, ReasonTarget.unpack(request.action["value"]))

    async def draw() -> b.Block:
        progress = await services.store.progress(state.ref(request.workspace.key), request.user)
        return views.names_view(progress, state)

    await redraws.redraw(request, responder, draw)


async def rename(request: Request, responder: Responder, services: Services) -> b.Block:
    state = ReasonsState.unpack(request.view["private_metadata"])
    typed = {id_: parse_name(name) for id_, name in views.edited_names(request.view).items()}
    with saving("change"):
        ref = state.ref(request.workspace.key)
        renames = await services.store.rename_reasons(ref, request.user, typed)
    note = "The names are saved." if renames else "No name was changed."
    screen = NextScreen(state.after(renames) if renames else state, state.reply, note=note)
    return await _draw(request, services, screen)


def _carried(request: Request, target: ReasonTarget) -> ReasonsState:
    """Return where the button points, with the history of the dialog that it is in."""
    is_ours = request.view.get("callback_id") in (Dialog.REASONS, Dialog.REASON_NAMES)
    history = ReasonsState.unpack(request.view["private_metadata"] if is_ours else None).history
    return ReasonsState(
        thread=target.thread, label=target.label, reply=target.reply, history=history
    )


def _label_to_resume(progress: Progress) -> Label:
    """Choose the label that the rater was working on, or else the first with work left."""
    last = max(progress.ratings.values(), key=lambda each: each.reason_version, default=None)
    order = [last.label, *EXPLAINED] if last and last.reason_id else [*EXPLAINED]
    with_work_left = [*filter(progress.unexplained, order), *filter(progress.labelled, EXPLAINED)]
    return next(iter(with_work_left), Label.NEGATIVE)


async def _give(
    request: Request, services: Services, state: ReasonsState, click: ReasonClick
) -> NextScreen[ReasonsState] | None:
    with saving("reason"):
        ref = state.ref(request.workspace.key)
        change = await services.store.give_reason(ref, request.user, click)
    if not change:
        return None
    stay_at = None if change.reason_id else click.reply_ts
    return NextScreen(state.after(change), stay_at, after=click.reply_ts)


async def _draw(
    request: Request, services: Services, screen: NextScreen[ReasonsState], *, fresh: bool = False
) -> b.Block:
    state = screen.state
    ref = state.ref(request.workspace.key)
    progress = await services.progress.read(request.asker, ref, fresh=fresh)
    if reply := _reply_for(screen, progress):
        state = state.model_copy(update={"label": progress.label_of(reply.ts)})
    if reply and not screen.stop:
        offered = await services.store.recent_reason_names(ref.workspace, request.user)
        return views.reply_view(progress, reply, offered, state, screen.note)
    if not fresh:  # replies may have come, gone or changed since the thread was read
        return await _draw(request, services, screen, fresh=True)
    card = thread_card(progress, Denominator.ALL, services.commands, in_dialog=True)
    return views.ratio_view(progress, reply, card, state, screen.note)


def _reply_for(screen: NextScreen[ReasonsState], progress: Progress) -> Message | None:
    for reply in progress.replies:
        if reply.ts == screen.at and progress.label_of(reply.ts) in EXPLAINED:
            return reply
    if screen.stop or not screen.state.label:
        return None
    return next(iter(progress.unexplained(screen.state.label, screen.after)), None)
