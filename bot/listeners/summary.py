"""Posting a rater's summary into the thread: the one thing that is ever public."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.services.summaries import publish
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.ratio import posted_summary
from bot.views.state.ratio import RatioState
from core.errors import InputError

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.action(Action.POST_SUMMARY, deferred(post_summary))


async def post_summary(request: Request, responder: Responder, services: Services) -> b.Card:
    state = RatioState.of_card(request.action, request.inputs)
    ref = state.ref(request.workspace.key)
    async with services.summaries.lease(ref, request.user) as lease:
        copy = await services.threads.read(request.asker, ref, to_post=True)
        report = await services.reports.on(request.asker, copy.thread)
        if not report.progress.counts.counted:
            raise InputError("None of your labels on that thread count, so nothing was posted.")
        # The thread knows best: a post can land although its answer was lost.
        earlier = copy.summaries.get(request.user, lease.message_ts)
        card = posted_summary(report, state.lead)
        lease.message_ts = await publish(request.workspace.slack.client, ref, earlier, card)
    if lease.message_ts == earlier:
        return b.notice("Updated your summary in the thread.")
    return b.notice("Posted your summary in the thread. Pressing again updates it.")
