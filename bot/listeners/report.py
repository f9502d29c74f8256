"""`/ratio report` with its export, and `/ratio compare`."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from bot.dispatch.presses import once
from bot.dispatch.request import Request
from bot.dispatch.responder import Responder
from bot.dispatch.router import Router, deferred
from bot.features import Feature
from bot.services import Services
from bot.services.reports import picture_of, report_of
from bot.slack.client import SLACK_FAILURES, explain
from bot.slack.ids import Action
from bot.slack.links import has_link
from bot.views import blocks as b
from bot.views import report as views
from bot.views.state import place
from bot.views.state.ratio import ReportState
from core.counting.progress import Progress
from core.errors import InputError
from core.reporting.months import Month
from core.reporting.report import Report, unread_warning
from core.threads import ThreadRef, time_of

FEATURES = (Feature.LABELS,)

MOST_THREADS = 20
RECENT = timedelta(days=90)
# The waits before each line of progress. There are few: a response URL works five times.
PROGRESS_SECONDS = (2.0, 15.0, 45.0)


def register(router: Router) -> None:
    router.subcommand(router.commands.ratio, "report", deferred(show_report))
    router.subcommand(router.commands.ratio, "compare", deferred(compare))
    router.action(Action.EXPORT_REPORT, once(deferred(export_report)))
    router.action(Action.COPY_REPORT, once(deferred(copy_report)))


async def show_report(request: Request, responder: Responder, services: Services) -> b.Card:
    month = None
    if has_link(request.text):
        refs = _linked_threads(request, services)
    else:
        if request.text.strip():
            month = Month.parse(request.text, datetime.now(UTC).date())
        refs = await _own_threads(request, services, month)
    if not refs:
        when = f"from {month}" if month else f"in the last {RECENT.days} days"
        return views.no_threads(when, services.commands)
    threads = await _read(request, responder, services, refs[:MOST_THREADS], fresh=True)
    links = {ref: request.workspace.link_to(ref) for ref in refs[MOST_THREADS:]}
    state = ReportState(
        threads=tuple(place(each.ref) for each in threads),
        period=str(month or ""),
        left_out=len(links),
    )
    report = await report_of(threads, request.asker, services.people, state.period, state.left_out)
    left_out = views.left_out_note(links, services.commands)
    return views.report_card(report, threads, state, left_out)


async def export_report(request: Request, responder: Responder, services: Services) -> b.Card:
    report, threads = await _report_on_card(request, responder, services)
    picture, channel = await picture_of(report), await responder.direct_channel()
    upload = request.workspace.slack.client.files_upload_v2
    name, unread = f"report-{datetime.now(UTC):%Y%m%d-%H%M%S}", unread_warning(threads)
    await upload(
        channel=channel,
        filename=f"{name}.png",
        content=picture,
        alt_txt=f"{report.title}: a stacked bar for each. The CSV has the same figures.",
        initial_comment=" ".join([f"{report.title}, by your labels.", *unread]),
    )
    sent = "I sent you the picture and the CSV in a direct message."
    try:  # a separate upload, since a workspace may allow pictures and no other files
        await upload(channel=channel, filename=f"{name}.csv", content=report.as_csv())
    except SLACK_FAILURES as error:
        sent = f"I sent you the picture, but not the CSV. {explain(error)}"
    problems = dict.fromkeys(each.problem for each in threads if each.problem)
    return b.notice(" ".join([*(f"⚠️ {warning}" for warning in unread), *problems, sent]))


async def copy_report(request: Request, responder: Responder, services: Services) -> b.Card:
    report, _ = await _report_on_card(request, responder, services)
    return views.report_to_copy(report)


async def compare(request: Request, responder: Responder, services: Services) -> b.Card:
    refs = request.workspace.linked_threads(
        request.text, 2, f"{services.commands.ratio} compare LINK LINK"
    )
    threads = [await services.progress.read(request.asker, ref) for ref in refs]
    if threads[0].ref == threads[1].ref:
        raise InputError("Both links lead to the same thread. Give me two different ones.")
    for which, each in zip(("first", "second"), threads, strict=True):
        if not each.counts.counted:
            raise InputError(
                f"You have no counted labels on the {which} thread. "
                "Only threads that you labelled yourself can be compared."
            )
    return views.comparison(await report_of(threads, request.asker, services.people), threads)


def _linked_threads(request: Request, services: Services) -> list[ThreadRef]:
    example = f"{services.commands.ratio} report LINK LINK"
    refs = list(dict.fromkeys(request.workspace.linked_threads(request.text, None, example)))
    if len(refs) > MOST_THREADS:
        raise InputError(f"A report holds {MOST_THREADS} threads, and that is {len(refs):,}.")
    return refs


async def _own_threads(
    request: Request, services: Services, month: Month | None
) -> list[ThreadRef]:
    """Return the threads posted in that month, or else labelled lately, last labelled first."""
    labelled_at = await services.store.labelled_threads(request.workspace.key, request.user)
    if month:
        return [ref for ref in labelled_at if Month.of(time_of(ref.ts)) == month]
    return [ref for ref, at in labelled_at.items() if at >= datetime.now(UTC) - RECENT]


async def _report_on_card(
    request: Request, responder: Responder, services: Services
) -> tuple[Report, list[Progress]]:
    """Make the pressed card's report again, from cached reads if they are still there."""
    state = ReportState.unpack(request.action["value"])
    refs = state.refs(request.workspace.key)
    threads = await _read(request, responder, services, refs, fresh=False)
    report = await report_of(threads, request.asker, services.people, state.period, state.left_out)
    return report, threads


async def _read(
    request: Request,
    responder: Responder,
    services: Services,
    refs: Sequence[ThreadRef],
    *,
    fresh: bool,
) -> list[Progress]:
    done: list[Progress] = []
    reading = asyncio.create_task(
        services.progress.read_all(request.asker, refs, done.append, fresh=fresh)
    )
    try:
        for seconds in PROGRESS_SECONDS:
            await asyncio.wait([reading], timeout=seconds)
            if not reading.done():
                await responder.tell(views.still_reading(len(done), len(refs)))
        return await reading
    finally:
        reading.cancel()
