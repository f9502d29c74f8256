"""Posting a rater's summary into the thread: the one thing that is ever public."""

from bot.dispatch.presses import once
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.services.summaries import locked_summary
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.state.ratio import RatioState
from bot.views.summary import posted_summary, public_summary, receipt
from core.errors import InputError

FEATURES = (Feature.LABELS,)

_NOTHING_COUNTS = "None of your labels on that thread count, so nothing was posted."


def register(router: Router) -> None:
    for action in (Action.POST_SUMMARY, Action.POST_WITH_REASONS):
        router.action(action, once(deferred(post_summary)))


async def post_summary(request: Request, responder: Responder, services: Services) -> b.Card:
    state = RatioState.of_card(request.action, request.inputs)
    ref = state.ref(request.workspace.key)
    # Check before locking, which would store the id of someone who may just have been forgotten.
    if not (await services.store.holding(ref.workspace, request.user, ref)).labels:
        raise InputError(_NOTHING_COUNTS)
    async with locked_summary(services.store, ref, request.user) as locked:
        copy = await services.threads.read(request.asker, ref, to_post=True)
        progress = await services.progress.with_thread(request.asker, copy.thread)
        if not progress.counts.counted:
            raise InputError(_NOTHING_COUNTS)
        with_reasons = request.action["action_id"] == Action.POST_WITH_REASONS
        summary = public_summary(progress, state.lead, with_reasons=with_reasons)
        card = posted_summary(progress, summary)
        posting = await locked.publish(request.workspace.slack.client, card, copy.summaries)
    return receipt(progress, summary, posting)
