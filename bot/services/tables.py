"""Several threads as one table, and that table as a picture."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from bot.slack.people import People
from bot.slack.workspace import Asker
from core.counting.chart import draw
from core.counting.reports import Report
from core.counting.table import Table
from core.counting.thread_table import opening, thread_table
from core.text.markup import mentioned_users

# Its own thread: a queue of pictures then holds up no other work, and matplotlib, which keeps
# fonts for each thread that draws, keeps one set.
_DRAWING = ThreadPoolExecutor(1, "drawing")


async def table_of(reports: Sequence[Report], asker: Asker, people: People) -> Table:
    mentioned = (user for each in reports for user in sorted(mentioned_users(opening(each))))
    return thread_table(reports, await people.names(asker.workspace, [asker.user, *mentioned]))


async def picture_of(table: Table) -> bytes:
    return await asyncio.get_running_loop().run_in_executor(_DRAWING, draw, table)
