"""The dialog in which a draft is edited and checked again."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Action, BlockId, Dialog
from bot.views import blocks as b
from bot.views.state.draft import DraftState
from bot.views.tone import draft_dialog
from core.errors import InputError

FEATURES = (Feature.DRAFTS,)


def register(router: Router) -> None:
    router.action(Action.EDIT_DRAFT, deferred(edit_draft))
    router.submission(Dialog.DRAFT, check_again)


async def edit_draft(request: Request, responder: Responder, services: Services) -> None:
    await responder.open_dialog(draft_dialog(DraftState.unpack(request.action["value"])))


async def check_again(request: Request, responder: Responder, services: Services) -> b.Block:
    text = request.inputs[BlockId.DRAFT][BlockId.DRAFT]["value"] or ""
    if not text.strip():
        raise InputError("Type or paste a text to check.")
    state = DraftState.unpack(request.view.get("private_metadata")).model_copy(
        update={"text": text}
    )
    return draft_dialog(state, await services.scorer.check(text, state.rules))
