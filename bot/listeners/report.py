"""`/ratio report` with its export, and `/ratio compare`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime, timedelta

from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.services.tables import picture_of, table_of
from bot.slack.client import SLACK_FAILURES, explain
from bot.slack.ids import Action
from bot.views import blocks as b
from bot.views.report import comparison, no_threads, report_card, report_to_copy, still_reading
from bot.views.state.ratio import ReportState
from core.counting.reports import Report
from core.counting.table import Table
from core.errors import InputError
from core.threads import ThreadRef

FEATURES = (Feature.LABELS,)

MOST_THREADS = 20
RECENT = timedelta(days=90)
# The waits before each word of progress. There are few: a response URL works five times.
PROGRESS_SECONDS = (2.0, 15.0, 45.0)


def register(router: Router) -> None:
    router.subcommand(router.commands.ratio, "report", deferred(report))
    router.subcommand(router.commands.ratio, "compare", deferred(compare))
    router.action(Action.EXPORT_REPORT, deferred(export_report))
    router.action(Action.COPY_REPORT, deferred(copy_report))


async def report(request: Request, responder: Responder, services: Services) -> b.Card | None:
    example, left_out = f"{services.commands.ratio} report LINK LINK", None
    threads = list(dict.fromkeys(request.workspace.linked_threads(request.text, None, example)))
    if len(threads) > MOST_THREADS:
        raise InputError(f"A report holds {MOST_THREADS} threads, and that is {len(threads):,}.")
    threads = threads or await services.store.recent_threads(
        request.workspace.key, request.user, MOST_THREADS + 1, since=datetime.now(UTC) - RECENT
    )
    if not threads:
        return no_threads(RECENT.days, services.commands)
    if len(threads) > MOST_THREADS:
        left_out = f"These are the {MOST_THREADS} that you labelled last. For others: `{example}`."
    reports = await _read(request, services, threads[:MOST_THREADS], responder.replace, fresh=True)
    table = await table_of(reports, request.asker, services.people)
    await responder.replace(report_card(table, reports, left_out))
    return None


async def export_report(request: Request, responder: Responder, services: Services) -> b.Card:
    table = await _table_on_card(request, responder, services)
    picture, channel = await picture_of(table), await responder.direct_channel()
    upload = request.workspace.slack.client.files_upload_v2
    name = f"report-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    await upload(
        channel=channel,
        filename=f"{name}.png",
        content=picture,
        alt_txt=f"{table.title}: a stacked bar for each. The CSV has the same figures.",
        initial_comment=f"{table.title}, by your labels.",
    )
    try:  # apart, since a workspace may allow pictures and no other files
        await upload(channel=channel, filename=f"{name}.csv", content=table.as_csv())
    except SLACK_FAILURES as error:
        return b.notice(f"I sent you the picture, but not the CSV. {explain(error)}")
    return b.notice("I sent you the picture and the CSV in a direct message.")


async def copy_report(request: Request, responder: Responder, services: Services) -> b.Card:
    return report_to_copy(await _table_on_card(request, responder, services))


async def compare(request: Request, responder: Responder, services: Services) -> b.Card:
    threads = request.workspace.linked_threads(
        request.text, 2, f"{services.commands.ratio} compare LINK LINK"
    )
    reports = [await services.reports.refresh(request.asker, thread) for thread in threads]
    if reports[0].progress.ref == reports[1].progress.ref:
        raise InputError("Both links lead to the same thread. Give me two different ones.")
    for which, each in zip(("first", "second"), reports, strict=True):
        if not each.progress.counts.counted:
            raise InputError(
                f"You have no counted labels on the {which} thread. "
                "Only threads that you labelled yourself can be compared."
            )
    return comparison(await table_of(reports, request.asker, services.people), reports)


async def _table_on_card(request: Request, responder: Responder, services: Services) -> Table:
    """The card's own reads serve while they are kept, which spares Slack's rate limit."""
    threads = ReportState.unpack(request.action["value"]).refs(request.workspace.key)
    reports = await _read(request, services, threads, responder.tell, fresh=False)
    return await table_of(reports, request.asker, services.people)


async def _read(
    request: Request,
    services: Services,
    threads: Sequence[ThreadRef],
    show: Callable[[b.Card], Awaitable[None]],
    *,
    fresh: bool,
) -> list[Report]:
    done: list[Report] = []
    reading = asyncio.create_task(
        services.reports.refresh_all(request.asker, threads, done.append, fresh=fresh)
    )
    try:
        for seconds in PROGRESS_SECONDS:
            await asyncio.wait([reading], timeout=seconds)
            if not reading.done():
                await show(still_reading(len(done), len(threads)))
        return await reading
    finally:
        reading.cancel()
