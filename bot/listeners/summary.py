"""Posting a rater's summary into the thread: the one thing that is ever public."""

from bot.dispatch.presses import Presses
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.ratio import posted_summary
from bot.views.state.ratio import RatioState
from bot.views.summary import receipt
from core.errors import InputError

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.action(Action.POST_SUMMARY, Presses().guard(deferred(post_summary)))


async def post_summary(request: Request, responder: Responder, services: Services) -> b.Card:
    state = RatioState.of_card(request.action, request.inputs)
    ref = state.ref(request.workspace.key)
    async with services.summaries.lease(ref, request.user) as lease:
        copy = await services.threads.read(request.asker, ref, to_post=True)
        report = await services.reports.on(request.asker, copy.thread)
        if not report.progress.counts.counted:
            raise InputError("None of your labels on that thread count, so nothing was posted.")
        card, found_ts = posted_summary(report, state.lead), copy.summaries.get(request.user)
        updated = await lease.publish(request.workspace.slack.client, card, found_ts)
    return receipt(card, updated=updated)
