"""Publishing a person's Home tab."""

import asyncio

from bot.features import Commands
from bot.services.reports import Reports
from bot.slack.workspace import Asker
from bot.views.home import home_view
from core.counting.reports import Report
from core.storage.store import Store
from core.threads import ThreadRef

_THREADS = 10
_READ_SECONDS = 3


class Home:
    def __init__(self, store: Store, reports: Reports, commands: Commands) -> None:
        self._store = store
        self._reports = reports
        self._commands = commands

    async def publish(self, asker: Asker) -> None:
        threads = await self._store.recent_threads(asker.workspace.key, asker.user, _THREADS)
        reports = await asyncio.gather(*(self._report(asker, thread) for thread in threads))
        await asker.workspace.slack.client.views_publish(
            user_id=asker.user, view=home_view(reports, self._commands)
        )

    async def _report(self, asker: Asker, thread: ThreadRef) -> Report:
        try:
            async with asyncio.timeout(_READ_SECONDS):
                return await self._reports.refresh(asker, thread, fresh=False)
        except TimeoutError:
            return await self._reports.stored(asker, thread, "Slack is slow to answer.")
