"""Mending a draft: Apply all on its card, and the dialog.

A press may come with words typed since the dialog was drawn, and none of them is ever lost.
"""

from collections.abc import Sequence
from functools import partial

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.rewriter.client import RewriteError
from bot.services import Services
from bot.slack.ids import Action, Dialog, Shortcut
from bot.views import blocks as b
from bot.views import draft as views
from bot.views.state.draft import DraftState, FixState
from bot.views.tone import mended_card
from core.errors import InputError
from core.text.edits import edited, merged
from core.text.markup import shown
from core.text.rich_text import as_edited

FEATURES = (Feature.DRAFTS,)


def register(router: Router) -> None:
    router.shortcut(Shortcut.CHECK_DRAFT, deferred(start_draft))
    router.action(Action.EDIT_DRAFT, deferred(edit_draft))
    router.action(Action.APPLY_FIX, deferred(apply_fix))
    router.action(Action.DROP_SENTENCE, deferred(apply_fix))
    router.action(Action.APPLY_ALL_FIXES, deferred(apply_all))
    router.action(Action.UNDO_DRAFT, deferred(undo))
    router.action(Action.REWRITE_DRAFT, deferred(rewrite))
    router.action(Action.USE_REWRITE, deferred(use_rewrite))
    router.submission(Dialog.DRAFT, check_again)


async def start_draft(request: Request, responder: Responder, services: Services) -> None:
    await responder.open_dialog(views.draft_dialog(DraftState(), rewriter=services.rewriter_host))


async def edit_draft(request: Request, responder: Responder, services: Services) -> None:
    card = DraftState.unpack(request.action["value"])
    state = DraftState(markup=as_edited(card.markup), rules=card.rules)
    if not (state.markup and services.scorer.is_quick(state.markup, state.rules)):
        # The trigger lasts three seconds, which a busy model might outlast.
        await responder.open_dialog(views.draft_dialog(state, rewriter=services.rewriter_host))
    if state.markup:
        view = await _checked(request, services, state)
        await (_redraw(responder, view) if responder.in_dialog else responder.open_dialog(view))


async def check_again(request: Request, responder: Responder, services: Services) -> b.Block:
    return await _checked(request, services, _as_typed(request))


async def apply_fix(request: Request, responder: Responder, services: Services) -> None:
    edit = FixState.unpack(request.action["value"]).edit
    await _change(request, responder, services, edited(_as_drawn(request).markup, [edit]))


async def use_rewrite(request: Request, responder: Responder, services: Services) -> None:
    await _change(request, responder, services, views.offered_rewrite(request.view))


async def apply_all(request: Request, responder: Responder, services: Services) -> b.Card | None:
    on_card = request.view.get("callback_id") != Dialog.DRAFT
    state = DraftState.unpack(request.action["value"]) if on_card else _as_typed(request)
    before = await services.scorer.check(state.markup, state.rules, request.user)
    if on_card:
        after = await services.scorer.check(before.mended or before.text, state.rules, request.user)
        return mended_card(after, state.rules, before.score)
    if before.mended:
        view = await _changed(request, services, state.but(last_score=before.score), before.mended)
    else:
        view = await _checked(request, services, state, views.said("No fix applies to this text."))
    await _redraw(responder, view)
    return None


async def undo(request: Request, responder: Responder, services: Services) -> None:
    drawn, state = _as_drawn(request), _as_typed(request, may_be_empty=True)
    if text := merged(drawn.markup, drawn.earlier, state.markup):
        view = await _checked(request, services, state.undone_to(text))
    else:
        view = await _checked(request, services, state, views.typed_over(drawn.earlier))
    await _redraw(responder, view)


async def rewrite(request: Request, responder: Responder, services: Services) -> None:
    state, rewriter = _as_typed(request).but(last_score=None), services.rewriter
    if not rewriter or rewriter.host != request.action["value"]:
        unsent = views.said("The rewriter has been changed or turned off, so nothing was sent.")
        await _redraw(responder, await _checked(request, services, state, unsent))
        return
    check = partial(services.scorer.check, rules=state.rules, user=request.user)
    before = await check(state.markup)
    waiting = views.said(f"Asking {rewriter.host}, for up to {rewriter.seconds:g} seconds…")
    if not await _redraw(responder, views.draft_dialog(state, before, news=waiting)):
        return
    try:
        news = views.rewrite_offer(before, await rewriter.rewrite(before, check))
    except RewriteError as error:
        instead = ", and the fixes below still apply" if before.fixes else ""
        news = views.said(f"{error} Your text is as it was{instead}.")
    await _redraw(responder, views.draft_dialog(state, before, news=news, rewriter=rewriter.host))


def _as_drawn(request: Request) -> DraftState:
    return DraftState.as_drawn(request.view)


def _as_typed(request: Request, *, may_be_empty: bool = False) -> DraftState:
    drawn = _as_drawn(request)
    typed = drawn.typed_in(request.inputs)
    if not (typed.strip() or may_be_empty):
        raise InputError("Type or paste a text to check.")
    if typed != drawn.markup and (length := len(shown(typed))) > views.MAX_DRAFT:
        raise InputError(
            f"That is {length:,} characters, and this dialog takes {views.MAX_DRAFT:,}. "
            "Nothing was cut: check a part at a time."
        )
    return drawn.retyped(typed)


async def _change(request: Request, responder: Responder, services: Services, wanted: str) -> None:
    """`wanted` was made from the text as drawn."""
    state = _as_typed(request)
    if text := merged(_as_drawn(request).markup, wanted, state.markup):
        await _redraw(responder, await _changed(request, services, state, text))
    else:
        await _redraw(responder, await _checked(request, services, state, views.typed_over()))


async def _changed(request: Request, services: Services, state: DraftState, text: str) -> b.Block:
    changed = state.changed_to(text)
    return await _checked(
        request, services, changed, () if changed.history else views.beyond_undo(state.markup)
    )


async def _checked(
    request: Request, services: Services, state: DraftState, news: Sequence[b.Block] = ()
) -> b.Block:
    result = (
        await services.scorer.check(state.markup, state.rules, request.user)
        if state.markup
        else None
    )
    return views.draft_dialog(state, result, news=news, rewriter=services.rewriter_host)


async def _redraw(responder: Responder, view: b.Block) -> bool:
    """Never over a later change, which a slow rewrite or a second click would otherwise undo."""
    return await responder.update_dialog(view, unless_changed=True)
