"""`/ratio agreement`, and the choice to share."""

from functools import partial

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router
from bot.services.reports import linked_threads, read, report_with
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.agreement import agreement_card
from bot.views.state import SharingState
from core.counting.agreement import agreements
from core.threads import ThreadRef


def register(app: Router) -> None:
    app.action(Action.SET_SHARING, set_sharing)


async def show_agreement(request: Request, bot: Services, link: str) -> b.Card:
    [ref] = linked_threads(request, link, 1, f"{bot.commands.ratio} agreement LINK")
    return await _card(request, bot, ref)


async def set_sharing(request: Request, bot: Services) -> None:
    state = SharingState.unpack(request.action["value"])
    ref = state.ref(request.workspace)
    await bot.store.set_sharing(ref, request.user, state.share)

    async def redraw() -> None:
        await request.replace(await _card(request, bot, ref))

    request.after_ack(redraw())


async def _card(request: Request, bot: Services, ref: ThreadRef) -> b.Card:
    thread = (await read(request, bot, ref)).thread  # which proves that they are in the channel
    progress = (await report_with(request, bot, thread)).progress
    others = await bot.store.others_labels(thread.ref, request.user)
    sharing = await bot.store.sharing(thread.ref)
    results = agreements(progress, others, sharing)
    return agreement_card(
        progress, results, request.user in sharing, partial(bot.link_to, thread.ref)
    )
