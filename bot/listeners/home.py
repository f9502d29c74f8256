"""The Home tab."""

import asyncio

from bot.dispatch.request import Request, Services
from bot.dispatch.router import Router, after_ack
from bot.services.reports import own_report, report_on
from bot.slack.ids import Event
from bot.views.home import home_view
from bot.views.ratio import Report
from core.threads import ThreadRef

_THREADS = 10
_READ_SECONDS = 3


def register(app: Router) -> None:
    app.event(Event.HOME_OPENED, after_ack(show_home))


async def show_home(request: Request, bot: Services) -> None:
    if request.body["event"].get("tab", "home") != "home":
        return
    threads = await bot.store.recent_threads(request.workspace, request.user, _THREADS)
    reports = await asyncio.gather(*(_report(request, bot, thread) for thread in threads))
    await bot.slack.client.views_publish(
        user_id=request.user, view=home_view(reports, bot.commands)
    )


async def _report(request: Request, bot: Services, thread: ThreadRef) -> Report:
    try:
        return await asyncio.wait_for(report_on(request, bot, thread, fresh=False), _READ_SECONDS)
    except TimeoutError:
        return await own_report(request, bot, thread, "Slack is slow to answer.")
