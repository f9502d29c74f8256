"""Sending a rater their labels as a CSV, by direct message."""

import asyncio

from bot.dispatch.presses import once
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.export import csv_comment, thread_csv
from bot.views.state.ratio import RatioState
from core.text.markup import mentioned_users
from core.threads import time_of

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.action(Action.EXPORT_CSV, once(deferred(export_csv)))


async def export_csv(request: Request, responder: Responder, services: Services) -> b.Card:
    workspace = request.workspace
    ref = RatioState.of_card(request.action, request.inputs).ref(workspace.key)
    progress = await services.progress.read(request.asker, ref)
    mentioned = (user for each in progress.replies for user in mentioned_users(each.whole))
    names = await services.people.names(workspace, mentioned)
    await workspace.slack.client.files_upload_v2(
        channel=await responder.direct_channel(),
        filename=f"labels-{ref.channel}-{time_of(ref.ts):%Y%m%d-%H%M%S}.csv",
        content=await asyncio.to_thread(thread_csv, progress, names),
        initial_comment=csv_comment(progress),
    )
    without_text = f" It lacks the replies' text. {progress.problem}" if progress.problem else ""
    return b.notice(f"I sent you the CSV in a direct message.{without_text}")
