"""`/ratio agreement`, and the choice to share."""

from functools import partial

from bot.dispatch.presses import guarded_card, once
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.agreement import agreement_card
from bot.views.state.labels import SharingState
from core.counting.agreement import agreements
from core.threads import ThreadRef

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.subcommand(router.commands.ratio, "agreement", deferred(show_agreement))
    router.action(Action.SET_SHARING, once(set_sharing))


async def show_agreement(request: Request, responder: Responder, services: Services) -> b.Card:
    [ref] = request.workspace.linked_threads(
        request.text, 1, f"{services.commands.ratio} agreement LINK"
    )
    return await _card(request, services, ref)


async def set_sharing(request: Request, responder: Responder, services: Services) -> None:
    state = SharingState.unpack(request.action["value"])
    ref = state.ref(request.workspace.key)
    await services.store.set_sharing(ref, request.user, state.share)

    async def redraw() -> None:
        await responder.replace(guarded_card(await _card(request, services, ref), request))

    responder.after_ack(redraw())


async def _card(request: Request, services: Services, ref: ThreadRef) -> b.Card:
    # Reading it proves that they are in the channel.
    thread = (await services.threads.read(request.asker, ref)).thread
    progress = await services.progress.with_thread(request.asker, thread)
    others = await services.store.others_labels(thread.ref, request.user)
    sharing = await services.store.sharing(thread.ref)
    results = agreements(progress, others, sharing)
    link_to = partial(request.workspace.link_to, thread.ref)
    return agreement_card(progress, results, request.user in sharing, link_to)
