"""Several threads as one report, and that report as a picture."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from bot.slack.people import People
from bot.slack.workspace import Asker
from core.counting.progress import Progress
from core.reporting.chart import draw
from core.reporting.report import Report, opening, thread_report
from core.text.markup import mentioned_users

# Its own thread: a queue of pictures then holds up no other work, and matplotlib, which keeps
# fonts for each thread that draws, keeps one set.
_DRAWING = ThreadPoolExecutor(1, "drawing")


async def report_of(
    threads: Sequence[Progress], asker: Asker, people: People, period: str = "", left_out: int = 0
) -> Report:
    mentioned = (user for each in threads for user in sorted(mentioned_users(opening(each))))
    names = await people.names(asker.workspace, [asker.user, *mentioned])
    return thread_report(threads, names, period, left_out)


async def picture_of(report: Report) -> bytes:
    return await asyncio.get_running_loop().run_in_executor(_DRAWING, draw, report)
