"""Sending a rater their labels as a CSV, by direct message."""

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.state.ratio import RatioState
from core.counting.export import Row, to_csv
from core.counting.summary import utc_time
from core.text.markup import editable
from core.threads import Message, time_of

FEATURES = (Feature.LABELS,)


def register(router: Router) -> None:
    router.action(Action.EXPORT_CSV, deferred(export_csv))


async def export_csv(request: Request, responder: Responder, services: Services) -> b.Card:
    report = await services.reports.refresh(
        request.asker, RatioState.of_card(request.action, request.inputs).ref(request.workspace.key)
    )
    progress = report.progress
    replies = progress.replies or [Message(ts, None, "") for ts in sorted(progress.ratings)]
    rows = [
        Row(
            link=request.workspace.link_to(progress.ref, reply.ts),
            time=utc_time(reply.sent_at),
            text="\n".join([editable(reply.text), *(f"[{name}]" for name in reply.files)]).strip(),
            label=progress.label_of(reply.ts) or "",
        )
        for reply in replies
    ]
    await request.workspace.slack.client.files_upload_v2(
        channel=await responder.direct_channel(),
        filename=f"labels-{progress.ref.channel}-{time_of(progress.ref.ts):%Y%m%d-%H%M%S}.csv",
        content=to_csv(rows),
        initial_comment=f"Your labels on {report.coverage} in {b.link(report.url, 'this thread')}.",
    )
    without_text = f" It lacks the replies' text. {report.problem}" if report.problem else ""
    return b.notice(f"I sent you the CSV in a direct message.{without_text}")
