"""`/ratio forget`: deleting a person's own labels."""

from bot.dispatch.presses import guarded_card, once
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.forget import confirmation, forgotten
from bot.views.state.labels import ForgetState

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.subcommand(router.commands.ratio, "forget", deferred(ask_to_forget))
    router.action(Action.CONFIRM_FORGET, once(deferred(forget)))
    router.action(Action.CANCEL_FORGET, deferred(cancel))


async def ask_to_forget(request: Request, responder: Responder, services: Services) -> b.Card:
    thread = None
    if request.text.strip():
        [linked] = request.workspace.linked_threads(
            request.text, 1, f"{services.commands.ratio} forget LINK"
        )
        thread = await services.store.thread_of(linked, request.user)
    holding = await services.store.holding(request.workspace.key, request.user, thread)
    return confirmation(*holding, thread)


async def forget(request: Request, responder: Responder, services: Services) -> None:
    """Delete only the labels that the question was about. If there are more by now, ask again."""
    asked, workspace = ForgetState.unpack(request.action["value"]), request.workspace.key
    thread = asked.ref(workspace) if asked.thread else None
    holding = await services.store.holding(workspace, request.user, thread)
    if asked.covers(*holding):
        labels = await services.store.forget(
            workspace=workspace, rater=request.user, thread=thread, up_to_version=asked.version
        )
        await responder.replace(forgotten(labels))
    else:
        await responder.replace(guarded_card(confirmation(*holding, thread, again=True), request))


async def cancel(request: Request, responder: Responder, services: Services) -> None:
    await responder.replace(b.notice("Nothing was deleted."))
