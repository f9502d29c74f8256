"""Improving a draft: the buttons on its card, and the draft dialog.

A press in the dialog may come with words typed since it was drawn. Those are never lost.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.dispatch.waiting import with_notice_if_slow
from bot.features import Feature
from bot.rewriter.client import RewriteError, Rewriter
from bot.services import Services
from bot.slack.ids import Action, Dialog, Shortcut
from bot.views import blocks as b
from bot.views import draft as views
from bot.views.state.draft import ChangedBy, DraftState, FixState
from bot.views.tone import changed_card
from core.errors import InputError
from core.text.edits import edited, merged
from core.text.markup import shown
from core.text.rich_text import as_edited
from core.tone.result import ToneResult

FEATURES = (Feature.DRAFTS,)


def register(router: Router) -> None:
    router.shortcut(Shortcut.CHECK_DRAFT, deferred(start_draft))
    router.action(Action.EDIT_DRAFT, deferred(edit_draft))
    router.action(Action.APPLY_FIX, deferred(apply_fix))
    router.action(Action.DROP_SENTENCE, deferred(apply_fix))  # only in dialogs drawn by 0.2
    router.action(Action.APPLY_ALL_FIXES, deferred(apply_all))
    router.action(Action.UNDO_DRAFT, deferred(undo))
    router.action(Action.REWRITE_DRAFT, deferred(rewrite))
    router.action(Action.USE_REWRITE, deferred(use_rewrite))
    router.submission(Dialog.DRAFT, check_again)


async def start_draft(request: Request, responder: Responder, services: Services) -> None:
    await responder.open_dialog(views.draft_dialog(DraftState(), rewriter=services.rewriter_host))


async def edit_draft(request: Request, responder: Responder, services: Services) -> None:
    press = _DraftPress(request, responder, services)
    card = DraftState.unpack(request.action["value"])
    state = DraftState(markup=as_edited(card.markup), rules=card.rules, changes=card.changes)
    if state.markup and services.scorer.is_quick(state.markup, state.rules):
        await responder.open_dialog(await press.dialog(state))
        return
    # Open it first: the trigger lasts three seconds, and a busy model may take longer.
    await responder.open_dialog(views.draft_dialog(state, rewriter=services.rewriter_host))
    if state.markup:
        await press.redraw(state)


async def check_again(request: Request, responder: Responder, services: Services) -> b.Block:
    return await _DraftPress(request, responder, services).dialog(_as_typed(request))


async def apply_fix(request: Request, responder: Responder, services: Services) -> None:
    edit = FixState.unpack(request.action["value"]).edit
    fixed = edited(DraftState.as_drawn(request.view).markup, [edit])
    await _DraftPress(request, responder, services).merge(fixed, "fixes")


async def use_rewrite(request: Request, responder: Responder, services: Services) -> None:
    offered = views.offered_rewrite(request.view)
    await _DraftPress(request, responder, services).merge(offered, "rewriter")


async def apply_all(request: Request, responder: Responder, services: Services) -> b.Card | None:
    press = _DraftPress(request, responder, services)
    state = DraftState.unpack(request.action["value"]) if press.is_on_card else _as_typed(request)
    before = await press.check(state.markup, state.rules)
    if press.is_on_card:
        if not before.mended:  # the rules have changed since the card was drawn
            return b.notice(views.NO_FIX)
        return press.card(state, before, await press.check(before.mended, state.rules), "fixes")
    if before.mended:
        await press.change(state.but(last_score=before.score), before.mended, "fixes")
    else:
        await press.redraw(state, views.said(views.NO_FIX))
    return None


async def undo(request: Request, responder: Responder, services: Services) -> None:
    press = _DraftPress(request, responder, services)
    drawn, state = DraftState.as_drawn(request.view), _as_typed(request, may_be_empty=True)
    if text := merged(drawn.markup, drawn.earlier, state.markup):
        await press.redraw(state.undone_to(text))
    else:
        await press.redraw(state, views.typed_over(drawn.earlier))


async def rewrite(request: Request, responder: Responder, services: Services) -> b.Card | None:
    """Asks the rewriter, but only if it is still the host that the button named."""
    press, rewriter = _DraftPress(request, responder, services), services.rewriter
    if press.is_on_card:
        state = DraftState.unpack(request.action["value"])
        if not rewriter or rewriter.host != state.rewriter:
            return b.notice(views.REWRITER_CHANGED)
        asking = b.notice(views.asking(rewriter.host, rewriter.seconds))
        return await with_notice_if_slow(_rewrite_card(press, rewriter, state), responder, asking)
    state = _as_typed(request).but(last_score=None)
    if not rewriter or rewriter.host != request.action["value"]:
        await press.redraw(state, views.said(views.REWRITER_CHANGED))
    else:
        await _rewrite_in_dialog(press, rewriter, state)
    return None


@dataclass(frozen=True)
class _DraftPress:
    """One press on a draft's card or dialog, with the steps that its listeners share."""

    request: Request
    responder: Responder
    services: Services

    @property
    def is_on_card(self) -> bool:
        return self.request.view.get("callback_id") != Dialog.DRAFT

    async def check(self, markup: str, rules: str | None) -> ToneResult:
        return await self.services.scorer.check(markup, rules, self.request.user)

    def card(
        self, state: DraftState, before: ToneResult, after: ToneResult, by: ChangedBy
    ) -> b.Card:
        changed = state.after(by).but(rewriter=self.services.rewriter_host)
        return changed_card(after, changed, before.score)

    async def dialog(self, state: DraftState, news: Sequence[b.Block] = ()) -> b.Block:
        """Checks the draft, and returns the dialog that shows the result."""
        result = await self.check(state.markup, state.rules) if state.markup else None
        return views.draft_dialog(state, result, news=news, rewriter=self.services.rewriter_host)

    async def show(self, view: b.Block) -> bool:
        """Draws the view unless a later press has redrawn the dialog, which this would undo."""
        return await self.responder.update_dialog(view, unless_changed=True)

    async def redraw(self, state: DraftState, news: Sequence[b.Block] = ()) -> None:
        await self.show(await self.dialog(state, news))

    async def change(self, state: DraftState, text: str, by: ChangedBy) -> None:
        changed = state.changed_to(text, by)
        await self.redraw(changed, () if changed.history else views.beyond_undo(state.markup))

    async def merge(self, wanted: str, by: ChangedBy) -> None:
        """Changes the text as drawn to `wanted`, and keeps what has been typed since."""
        state = _as_typed(self.request)
        if text := merged(DraftState.as_drawn(self.request.view).markup, wanted, state.markup):
            await self.change(state, text, by)
        else:
            await self.redraw(state, views.typed_over())


async def _rewrite_card(press: _DraftPress, rewriter: Rewriter, state: DraftState) -> b.Card:
    check = partial(press.check, rules=state.rules)
    before = await check(state.markup)
    try:
        return press.card(state, before, await rewriter.rewrite(before, check), "rewriter")
    except RewriteError as error:
        return b.notice(views.no_rewrite(str(error), before))


async def _rewrite_in_dialog(press: _DraftPress, rewriter: Rewriter, state: DraftState) -> None:
    check = partial(press.check, rules=state.rules)
    before = await check(state.markup)
    asking = views.said(views.asking(rewriter.host, rewriter.seconds))
    if not await press.show(views.draft_dialog(state, before, news=asking)):
        return
    try:
        news = views.rewrite_offer(before, await rewriter.rewrite(before, check))
    except RewriteError as error:
        news = views.said(views.no_rewrite(str(error), before))
    await press.show(views.draft_dialog(state, before, news=news, rewriter=rewriter.host))


def _as_typed(request: Request, *, may_be_empty: bool = False) -> DraftState:
    """The dialog's state with what is now in its box, which must not be empty or too long."""
    state = DraftState.as_typed(request.view, request.inputs)
    if not (state.markup.strip() or may_be_empty):
        raise InputError("Type or paste a text to check.")
    is_retyped = state.markup != DraftState.as_drawn(request.view).markup
    if is_retyped and (length := len(shown(state.markup))) > views.MAX_DRAFT:
        raise InputError(
            f"That is {length:,} characters, and this dialog takes {views.MAX_DRAFT:,}. "
            "Nothing was cut: check a part at a time."
        )
    return state
