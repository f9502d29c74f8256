"""`/ratio forget`: deleting a person's own labels."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.forget import confirmation, forgotten
from bot.views.state import OnThread

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.subcommand(router.commands.ratio, "forget", deferred(ask_to_forget))
    router.action(Action.CONFIRM_FORGET, deferred(forget))
    router.action(Action.CANCEL_FORGET, deferred(cancel))


async def ask_to_forget(request: Request, responder: Responder, services: Services) -> b.Card:
    thread = None
    if request.text.strip():
        [linked] = request.workspace.linked_threads(
            request.text, 1, f"{services.commands.ratio} forget LINK"
        )
        thread = await services.store.thread_of(linked, request.user)
    return confirmation(
        (await services.store.holding(request.workspace.key, request.user, thread)).labels, thread
    )


async def forget(request: Request, responder: Responder, services: Services) -> None:
    state = OnThread.unpack(request.action["value"])
    thread = state.ref(request.workspace.key) if state.thread else None
    labels = await services.store.forget(
        workspace=request.workspace.key, rater=request.user, thread=thread
    )
    await responder.replace(forgotten(labels))


async def cancel(request: Request, responder: Responder, services: Services) -> None:
    await responder.replace(b.notice("Nothing was deleted."))
