"""Sending a rater their labels as a CSV, by direct message."""

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router, after_ack
from bot.listeners.ratio import card_state
from bot.services.reports import report_on
from bot.slack.ids import Action
from bot.views import blocks as b
from core.counting.export import Row, to_csv
from core.counting.summary import utc_time
from core.text.markup import editable
from core.threads import Message, time_of


def register(app: Router) -> None:
    app.action(Action.EXPORT_CSV, after_ack(export_csv))


async def export_csv(request: Request, bot: Services) -> b.Card:
    report = await report_on(request, bot, card_state(request).ref(request.workspace))
    progress = report.progress
    replies = progress.replies or [Message(ts, None, "") for ts in sorted(progress.ratings)]
    rows = [
        Row(
            link=bot.link_to(progress.ref, reply.ts),
            time=utc_time(reply.sent_at),
            text="\n".join([editable(reply.text), *(f"[{name}]" for name in reply.files)]).strip(),
            label=mark.label if (mark := progress.mark(reply.ts)) else "",
        )
        for reply in replies
    ]
    await bot.slack.client.files_upload_v2(
        channel=await request.direct_channel(),
        filename=f"labels-{progress.ref.channel}-{time_of(progress.ref.ts):%Y%m%d-%H%M%S}.csv",
        content=to_csv(rows),
        initial_comment=f"Your labels on {report.coverage} in {b.link(report.url, 'this thread')}.",
    )
    without_text = f" It lacks the replies' text. {report.problem}" if report.problem else ""
    return b.notice(f"I sent you the CSV in a direct message.{without_text}")
