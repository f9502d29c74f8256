"""Putting a thread from Slack together with a rater's stored labels."""

from datetime import UTC, datetime

from bot.dispatch.request import Request, Services
from bot.slack.client import SLACK_FAILURES, explain
from bot.slack.links import parse_links
from bot.slack.threads import DIRECT_MESSAGE, Reading, UnreadableError
from bot.views.ratio import Report
from core.counting.progress import Progress
from core.threads import Thread, ThreadRef


async def read(request: Request, bot: Services, ref: ThreadRef, *, fresh: bool = True) -> Reading:
    if request.is_from_group_message(ref.channel):
        raise UnreadableError(DIRECT_MESSAGE)
    return await bot.threads.read(ref, request.user, fresh=fresh)


async def report_on(
    request: Request, bot: Services, ref: ThreadRef, *, fresh: bool = True
) -> Report:
    """The asker's own figures show even where the thread cannot be read."""
    # Labels first: one given during the read may be for a reply that the read did not see.
    stored = await bot.store.ratings(ref, request.user)
    try:
        thread = (await read(request, bot, ref, fresh=fresh)).thread
    except UnreadableError as error:
        return await own_report(request, bot, ref, str(error))
    except SLACK_FAILURES as error:
        return await own_report(request, bot, ref, explain(error))
    if thread.ref != ref:
        return await report_with(request, bot, thread)
    progress = Progress(ref, request.user, stored, thread)
    if fresh:
        await _note_deletions(bot, progress)
    elif any(ts not in thread.positions and not r.reply_deleted for ts, r in stored.items()):
        return await report_on(request, bot, ref)  # a label for a reply newer than the reading
    return _report(bot, progress)


async def report_with(request: Request, bot: Services, thread: Thread) -> Report:
    stored = await bot.store.ratings(thread.ref, request.user)
    return _report(bot, Progress(thread.ref, request.user, stored, thread))


async def own_report(request: Request, bot: Services, ref: ThreadRef, problem: str) -> Report:
    ref = await bot.store.thread_of(ref, request.user)
    stored = await bot.store.ratings(ref, request.user)
    return _report(bot, Progress(ref, request.user, stored, None), problem)


def linked_threads(request: Request, text: str, expected: int, example: str) -> list[ThreadRef]:
    return [link.thread(request.workspace) for link in parse_links(text, expected, example)]


def _report(bot: Services, progress: Progress, problem: str | None = None) -> Report:
    return Report(progress, bot.link_to(progress.ref), datetime.now(UTC), problem)


async def _note_deletions(bot: Services, progress: Progress) -> None:
    """So that the running counts, which never read the thread, agree with the card."""
    for deleted in (True, False):
        changed = [
            ts
            for ts, rating in progress.stored.items()
            if (ts not in progress.ratings) == deleted and rating.reply_deleted != deleted
        ]
        if changed:
            await bot.store.flag_replies(progress.ref, changed, deleted=deleted)
